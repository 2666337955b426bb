"""What a person reviewing a catalog needs. Each function opens the catalog itself, so any thread may call it.

All raise `VizExtractError` for a catalog that cannot be used, and `UnknownChart` for an id that it lacks.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Row
from typing import NamedTuple

from vizextract.catalog.database import Database, Location, open_catalog, transaction
from vizextract.catalog.rows import put_chart, results_of
from vizextract.catalog.schema import AWAITING, CHARTS
from vizextract.errors import VizExtractError
from vizextract.model.chart import Chart
from vizextract.model.result import Result
from vizextract.model.stored import validated


class UnknownChart(VizExtractError):
    """No chart has this id. That of a removed chart is never given to another."""


class Queue(NamedTuple):
    """`total` counts all the charts that await review, however few `ids` were asked for."""

    ids: list[int]
    total: int


class Stored(NamedTuple):
    """`result` holds the one chart. `sha256` is that of the file as it was read, which may have changed since."""

    result: Result
    sha256: str
    done: bool
    file_id: int
    number: int  # among its file's charts, from 1


def awaiting_review(catalog: Location, after: int = 0, limit: int | None = None) -> Queue:
    """The doubtful and the half-corrected charts that nobody has marked done, by id, from the one past `after`."""
    waiting = f"FROM charts WHERE {AWAITING} AND NOT (SELECT replaced FROM files WHERE id = file_id)"
    with open_catalog(catalog) as db:
        rows = db.execute(
            f"SELECT id {waiting} AND id > ? ORDER BY id LIMIT ?", [after, -1 if limit is None else limit]
        )
        return Queue([row[0] for row in rows], db.execute(f"SELECT count(*) {waiting}").fetchone()[0])


def _row(db: Database, chart_id: int) -> Row:
    row: Row | None = db.execute(f"{CHARTS} WHERE charts.id = ?", [str(chart_id)]).fetchone()  # text cannot overflow
    if row is None:
        raise UnknownChart(f"the catalog has no chart {chart_id}")
    return row


def stored_chart(catalog: Location, chart_id: int) -> Stored:
    with open_catalog(catalog) as db:
        row = _row(db, chart_id)
        [result] = results_of(db, [row])
    result = replace(result, source=os.fsdecode(row["path"]))
    return Stored(result, row["sha256"], bool(row["done"]), row["file_id"], row["number"])


def save_correction(catalog: Location, chart_id: int, chart: Chart, done: bool = False) -> None:
    """Put a person's chart in the place of the stored one, for good. A chart that is done stays so."""
    chart = validated(Chart, replace(chart, reader="person").to_dict(), "chart")
    with open_catalog(catalog, "write") as db, transaction(db):
        row = _row(db, chart_id)
        facts = {name: row[name] for name in ("file_id", "number", "models")}
        put_chart(db, chart, row["id"], done=done or row["done"], **facts)


def set_done(catalog: Location, chart_id: int, done: bool) -> None:
    """Take a chart off the queue as it stands, or put it back."""
    with open_catalog(catalog, "write") as db, transaction(db):
        db.execute("UPDATE charts SET done = ? WHERE id = ?", [done, _row(db, chart_id)["id"]])


def remove_chart(catalog: Location, chart_id: int) -> None:
    with open_catalog(catalog, "write") as db, transaction(db):
        db.execute("DELETE FROM charts WHERE id = ?", [_row(db, chart_id)["id"]])


def hash_of_file(catalog: Location, file_id: int) -> str | None:
    with open_catalog(catalog) as db:
        row = db.execute("SELECT sha256 FROM files WHERE id = ?", [str(file_id)]).fetchone()
    return row[0] if row else None


def add_charts(catalog: Location, file_id: int, charts: Iterable[Chart]) -> list[int]:
    """Add charts that a person has found after a file's others. Returns their ids."""
    last = "SELECT coalesce(max(number), 0), max(id) FROM charts WHERE file_id = ?"
    models = "SELECT coalesce(json_extract(settings, '$.models'), '') FROM files WHERE id = ?"
    ids = []
    with open_catalog(catalog, "write") as db, transaction(db):
        facts = {"file_id": file_id, "models": db.execute(models, [file_id]).fetchone()[0], "done": 0}
        for chart in charts:
            number = db.execute(last, [file_id]).fetchone()[0] + 1
            put_chart(db, replace(chart, reader="person"), None, number=number, **facts)
            ids.append(db.execute(last, [file_id]).fetchone()[1])
    return ids
