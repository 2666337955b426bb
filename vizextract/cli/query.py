"""`vizextract query`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from vizextract.cli import options as shared
from vizextract.cli.index import CATALOG
from vizextract.errors import VizExtractError

if TYPE_CHECKING:
    from vizextract.catalog.database import Database
    from vizextract.catalog.search import Search

Thing = TypeVar("Thing")

LISTED = 50  # charts or pairs that are printed as text, unless --limit says otherwise


@dataclass(frozen=True)
class _Wanted:
    as_json: bool
    output: Path | None
    limit: int | None


def _print(lines: Iterable[str], nothing: str = "") -> None:
    from vizextract.cli.messages import complain, plain

    for line in lines:
        print("\t".join(map(plain, line.split("\t"))))
        nothing = ""
    if nothing:
        complain(nothing)


def _first(things: Iterable[Thing], limit: int | None) -> Iterator[Thing]:
    from vizextract.cli.messages import complain

    for number, thing in enumerate(things):
        if number == (limit or LISTED):
            complain(f"more than these {number} match; narrow the search, or raise --limit")
            return
        yield thing


def _charts(db: "Database", search: "Search", wanted: _Wanted) -> None:
    from vizextract.catalog.listing import chart_lines
    from vizextract.catalog.search import find_charts

    if not (wanted.as_json or wanted.output):
        found = _first(find_charts(db, search, (wanted.limit or LISTED) + 1), wanted.limit)
        _print((line for chart in found for line in chart_lines(db, chart)), "no chart matches")
        return
    from vizextract.catalog.rows import results_of
    from vizextract.export.files import save

    if wanted.output:
        save(results_of(db, find_charts(db, search, wanted.limit)), wanted.output)
    for result in results_of(db, find_charts(db, search, wanted.limit)) if wanted.as_json else ():
        print(result.to_json())


def _opposites(db: "Database", search: "Search", wanted: _Wanted) -> None:
    from vizextract.catalog.listing import pair_lines, pair_record
    from vizextract.catalog.opposites import find_opposites

    pairs = find_opposites(db, search)
    if wanted.as_json:
        for pair in islice(pairs, wanted.limit):
            print(json.dumps(pair_record(pair)))
    else:
        _print((line for pair in _first(pairs, wanted.limit) for line in pair_lines(pair)), "no pair matches")


def _sql(db: "Database", statement: str, wanted: _Wanted) -> None:
    from vizextract.catalog.listing import record_of, value_of
    from vizextract.catalog.sql import run_sql

    rows = ([*map(value_of, row)] for row in islice(run_sql(db, statement), wanted.limit and wanted.limit + 1))
    if wanted.output:
        from vizextract.export.files import atomically
        from vizextract.export.tables import write_rows

        with atomically(wanted.output) as file:
            write_rows(rows, file)
    elif wanted.as_json:
        names = next(rows)
        for row in rows:
            print(json.dumps(record_of(names, row)))
    else:
        _print("\t".join("" if cell is None else str(cell).replace("\t", " ") for cell in row) for row in rows)


def query(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="In title, caption, axes or legend; ozo* is a prefix."),
    ] = None,
    db: Annotated[Path, typer.Option(help="The catalog.")] = CATALOG,
    title: Annotated[str, typer.Option(metavar="WORDS", help="In the title.")] = "",
    caption: Annotated[str, typer.Option(metavar="WORDS", help="In the caption.")] = "",
    series: Annotated[str, typer.Option(metavar="WORDS", help="In a series' name.")] = "",
    x: Annotated[str, typer.Option("--x", metavar="WORDS", help="In the x label; time also finds dates.")] = "",
    y: Annotated[str, typer.Option("--y", metavar="WORDS", help="In the label of that series' y axis.")] = "",
    relation: Annotated[
        str, typer.Option(help="Of that series: increasing, decreasing, neutral, or a function's NAME[=VALUE].")
    ] = "",
    status: Annotated[str, typer.Option(help="Of the chart: verified, review or uncalibrated.")] = "",
    opposites: Annotated[
        bool, typer.Option("--opposites", help="List pairs of charts of the same quantities with opposite trends.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of charts.")] = False,
    sql: Annotated[str | None, typer.Option(help="Run this SQL instead. It may only read.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**12, help=f"At most so many. A list in text stops at {LISTED}.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a file, pair or row.")] = False,
    output: shared.Output = None,
) -> None:
    """Find charts in a catalog by their words, relations and status."""
    from vizextract.catalog.database import open_catalog
    from vizextract.catalog.search import Search, count_charts

    search = Search(" ".join(words or ()), title, caption, series, x, y, relation, status)
    wanted = _Wanted(as_json, output, limit)
    with shared.one_line_errors(), open_catalog(db) as catalog:
        if sql is not None and (search != Search() or opposites or count):
            raise VizExtractError("--sql takes no other search; put the conditions in the SQL")
        if count + opposites + bool(output) > 1:
            raise VizExtractError("choose one of --count, --opposites and --output")
        if output and sql is not None and (output.suffix.lower() != ".csv" or as_json):
            raise VizExtractError("the rows of --sql go either to a .csv file or, with --json, to standard output")
        if output:
            from vizextract.export.files import refuse_to_overwrite

            refuse_to_overwrite(output, [db])
        if sql is not None:
            _sql(catalog, sql, wanted)
        elif count:
            print(count_charts(catalog, search))
        else:
            (_opposites if opposites else _charts)(catalog, search, wanted)
