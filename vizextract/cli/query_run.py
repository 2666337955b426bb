"""What `vizextract query` does. NumPy and the exports are imported only for whole charts and files."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from vizextract.catalog.database import Database, open_catalog
from vizextract.catalog.listing import chart_lines, pair_lines, pair_record, record_of, value_of
from vizextract.catalog.opposites import find_opposites
from vizextract.catalog.search import Search, count_charts, find_charts
from vizextract.catalog.sql import run_sql
from vizextract.cli.messages import complain, plain
from vizextract.errors import VizExtractError

if TYPE_CHECKING:
    from vizextract.export.shapes.shape import Shape

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Request:
    search: Search
    opposites: bool
    count: bool
    sql: str | None
    limit: int | None
    as_json: bool
    output: Path | None
    shape: "Shape | None" = None

    def __post_init__(self) -> None:
        if self.shape and (self.sql is not None or self.count or self.opposites or (self.as_json and not self.output)):
            raise VizExtractError(
                "--table gives the charts that match, so it takes no --sql, --count, --opposites or --json"
            )
        if self.sql is not None and (self.search != Search() or self.opposites or self.count):
            raise VizExtractError("--sql takes no other search; put the conditions in the SQL")
        if self.count + self.opposites + bool(self.output) > 1:
            raise VizExtractError("choose one of --count, --opposites and --output")
        if self.output and self.sql is not None and (self.output.suffix.lower() != ".csv" or self.as_json):
            raise VizExtractError("the rows of --sql go either to a .csv file or, with --json, to standard output")


def _print(lines: Iterable[str], nothing: str = "") -> None:
    for line in lines:
        print("\t".join(map(plain, line.split("\t"))))
        nothing = ""
    if nothing:
        complain(nothing)


def _first(things: Iterable[Thing], limit: int | None) -> Iterator[Thing]:
    for number, thing in enumerate(things):
        if number == limit:
            complain(f"more than these {number} match; narrow the search, or raise --limit")
            return
        yield thing


def _charts(db: Database, request: Request) -> bool:
    if not (request.as_json or request.output or request.shape):
        found = _first(find_charts(db, request.search, request.limit and request.limit + 1), request.limit)
        _print((line for chart in found for line in chart_lines(db, chart)), "no chart matches")
        return True
    from vizextract.catalog.rows import results_of
    from vizextract.cli.writing import write_results

    has_rows = True
    if request.output or request.shape:
        results = results_of(db, find_charts(db, request.search, request.limit))
        has_rows = write_results(results, request.output, request.shape, [])
    if request.as_json:
        for result in results_of(db, find_charts(db, request.search, request.limit)):
            print(result.to_json())
    return has_rows


def _opposites(db: Database, request: Request) -> None:
    pairs = find_opposites(db, request.search)
    if request.as_json:
        for pair in islice(pairs, request.limit):
            print(json.dumps(pair_record(pair)))
    else:
        _print((line for pair in _first(pairs, request.limit) for line in pair_lines(pair)), "no pair matches")


def _sql(db: Database, statement: str, request: Request) -> None:
    rows = ([*map(value_of, row)] for row in islice(run_sql(db, statement), request.limit and request.limit + 1))
    if request.output:
        from vizextract.export.files import atomically
        from vizextract.export.sheets import write_rows

        with atomically(request.output) as file:
            write_rows(rows, file)
    elif request.as_json:
        names = next(rows)
        for row in rows:
            print(json.dumps(record_of(names, row)))
    else:
        _print("\t".join("" if cell is None else str(cell).replace("\t", " ") for cell in row) for row in rows)


def run(catalog: Path, request: Request) -> bool:
    """Returns False where charts match, and a table of them has no row."""
    if request.output:
        from vizextract.export.files import refuse_to_overwrite

        refuse_to_overwrite(request.output, [catalog])
    with open_catalog(catalog) as db:
        if request.sql is not None:
            _sql(db, request.sql, request)
        elif request.count:
            print(count_charts(db, request.search))
        elif request.opposites:
            _opposites(db, request)
        else:
            return _charts(db, request)
    return True
