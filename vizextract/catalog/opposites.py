"""Pairs of charts that show the same two quantities with opposite trends."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, product
from sqlite3 import Row

from vizextract.catalog.database import Database
from vizextract.catalog.search import Search

_Sides = tuple[list[Row], list[Row]]  # series that increase, and series that decrease
_Y_LABEL = """CASE axis WHEN 'y' THEN y_label WHEN 'y2' THEN y2_label
    ELSE (SELECT json_extract(json, '$.y3_axis.label') FROM records WHERE chart_id = charts.id) END"""


def _pairs(rows: Iterable[Row]) -> Iterator[tuple[Row, Row]]:
    """A chart with both trends says nothing as a whole, so its series are compared only with those of their name."""
    groups: defaultdict[str | None, _Sides] = defaultdict(lambda: ([], []))
    for _, found in groupby(rows, lambda row: row["chart_id"]):
        own = list(found)
        named = [(" ".join(row["name"].casefold().split()), row) for row in own if row["name"]]
        whole = [(None, own[0])] if len({row["relation"] for row in own}) == 1 else []
        for name, row in (*named, *whole):
            rising, falling = groups[name]
            (falling if row["relation"] == "decreasing" else rising).append(row)
    seen = set()
    for name in sorted(groups, key=lambda name: name is None):
        for up, down in product(*groups[name]):
            charts = frozenset((up["chart_id"], down["chart_id"]))
            if len(charts) == 2 and charts not in seen:
                yield up, down
            if name is not None:
                seen.add(charts)


def find_opposites(db: Database, search: Search) -> Iterator[tuple[Row, Row]]:
    """For each pair of charts that both fit the search, a series that increases and one that decreases."""
    search.check(db)
    rows = db.execute(
        f"""
        SELECT chart_id, path, page, figure, panel, title, name, x_label, {_Y_LABEL} AS y_label,
            relation, spearman, series.status, quantities
        FROM series JOIN charts ON charts.id = chart_id JOIN files ON files.id = file_id
        WHERE quantities NOT NULL AND relation != 'neutral' AND NOT guide AND NOT replaced
            AND chart_id IN ({search.ids()}) AND {search.series_test() or 1}
        ORDER BY quantities, chart_id, series.number
        """,
        search.values(),
    )
    for _, own in groupby(rows, lambda row: row["quantities"]):
        yield from _pairs(own)
