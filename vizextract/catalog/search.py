"""Finding charts by their words, relations and status. Imports nothing heavy."""

from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Row
from typing import Any

from vizextract.catalog.database import Database
from vizextract.catalog.schema import CHARTS
from vizextract.catalog.words import expression
from vizextract.errors import VizExtractError

TRENDS = ("increasing", "decreasing", "neutral")
STATUSES = ("verified", "review", "uncalibrated")
_NAMED = "SELECT 1 FROM json_each(series.relations) WHERE key = :relation COLLATE NOCASE"
_BY_WORDS = "chart_words(:chart) CROSS JOIN charts ON charts.id = chart_words.rowid"
_HOLDS = "value NOT IN (0, 'neither', 'not')"
_SAYS = "iif(type IN ('true', 'false'), type, CAST(value AS TEXT)) = :label COLLATE NOCASE"


@dataclass(frozen=True)
class Search:
    """Every word given must be there. `series`, `x`, `y` and `relation` must all be true of one series.

    `relation` is a trend, the name of a relation function that holds, or name=value.
    """

    words: str = ""
    title: str = ""
    caption: str = ""
    series: str = ""
    x: str = ""
    y: str = ""
    relation: str = ""
    status: str = ""

    def values(self) -> dict[str, Any]:
        """The parameters of the SQL below."""
        relation, _, label = (part.strip().lower() for part in self.relation.partition("="))
        return {
            "chart": expression(anywhere=self.words, title=self.title, caption=self.caption),
            "series": expression(name=self.series, x=self.x, y=self.y),
            "relation": relation,
            "label": label,
            "status": self.status.strip().lower(),
        }

    def check(self, db: Database) -> None:
        """A misspelt relation or status must not pass for one that no chart has."""
        values = self.values()
        if values["status"] not in ("", *STATUSES):
            raise VizExtractError(f"unknown status {self.status!r}; choose one of {', '.join(STATUSES)}")
        known = f"SELECT 1 FROM series WHERE EXISTS ({_NAMED}) LIMIT 1"
        if values["relation"] not in ("", *TRENDS) and not db.execute(known, values).fetchone():
            names = "SELECT DISTINCT key FROM (SELECT relations FROM series LIMIT 1000), json_each(relations)"
            choices = ", ".join([*TRENDS, *(row[0] for row in db.execute(names))])
            raise VizExtractError(f"no series has a relation named {self.relation!r}; choose one of {choices}")

    def series_test(self) -> str:
        """SQL that is true of a row of `series` that was asked for, or nothing."""
        values, tests = self.values(), []
        if values["series"]:  # the + keeps SQLite from going through all these series for each chart
            tests.append("+series.id IN (SELECT rowid FROM series_words(:series))")
        if values["relation"] in TRENDS:
            tests.append("NOT guide AND relation = :relation")
        elif values["relation"]:
            tests.append(f"NOT guide AND EXISTS ({_NAMED} AND {_SAYS if values['label'] else _HOLDS})")
        return " AND ".join(tests)

    def ids(self) -> str:
        """SQL for the charts' ids in order. It starts from a text index where it can, and stops at a LIMIT."""
        values, series = self.values(), self.series_test()
        tests = ["charts.status = :status"] if values["status"] else []
        source, order = (_BY_WORDS, "chart_words.rowid") if values["chart"] else ("charts", "charts.id")
        if values["series"] and not values["chart"]:
            tests.append(f"charts.id IN (SELECT chart_id FROM series WHERE {series.removeprefix('+')})")
        elif series:
            tests.append(f"EXISTS (SELECT 1 FROM series WHERE chart_id = charts.id AND {series})")
        return f"SELECT charts.id FROM {source} WHERE {' AND '.join(tests) or 1} ORDER BY {order}"


def find_charts(db: Database, search: Search, limit: int | None = None) -> Iterator[Row]:
    """Rows of charts with their files, by file and in reading order. A limit takes the charts indexed first."""
    search.check(db)
    select = f"{CHARTS} WHERE charts.id IN ({search.ids()} LIMIT :limit) ORDER BY file_id, number"
    return db.execute(select, search.values() | {"limit": -1 if limit is None else limit})


def count_charts(db: Database, search: Search) -> int:
    search.check(db)
    return int(db.execute(f"SELECT count(*) FROM ({search.ids()})", search.values()).fetchone()[0])
