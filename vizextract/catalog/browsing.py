"""The list from which a person picks a catalog's charts."""

from sqlite3 import Row
from typing import Literal, NamedTuple

from vizextract.catalog.database import Location, open_catalog
from vizextract.catalog.schema import AWAITING, CHARTS
from vizextract.catalog.words import expression

Show = Literal["waiting", "done", "verified", "all"]

_TESTS = {"waiting": AWAITING, "done": "done", "verified": "status = 'verified'", "all": "1"}
_CURRENT = "FROM charts JOIN files ON files.id = file_id WHERE NOT replaced"
_WITH_WORDS = "charts.id IN (SELECT rowid FROM chart_words(:words)) OR instr(lower(path), lower(:text))"


class Listed(NamedTuple):
    """`total` counts all the charts that were found, and `waiting` all that await review."""

    rows: list[Row]
    more: bool
    total: int
    waiting: int


def browse(catalog: Location, show: Show, words: str, after: int, limit: int) -> Listed:
    """The charts past the id `after` that have all the words, or whose path holds them as they are written."""
    test = f"({_TESTS[show]}) AND ({_WITH_WORDS if words.strip() else 1})"
    values = {"words": expression(anywhere=words), "text": words.strip(), "after": after, "limit": limit + 1}
    with open_catalog(catalog) as db:
        select = f"{CHARTS} WHERE NOT replaced AND {test} AND charts.id > :after ORDER BY charts.id LIMIT :limit"
        rows = db.execute(select, values).fetchall()
        total, waiting = (
            db.execute(f"SELECT count(*) {_CURRENT} AND {own}", values).fetchone()[0] for own in (test, AWAITING)
        )
    return Listed(rows[:limit], len(rows) > limit, total, waiting)
