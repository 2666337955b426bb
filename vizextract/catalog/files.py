"""A file's rows: storing a reading, and following a file that changed or moved. A person's charts always stay."""

import hashlib
import json
import os
import stat
from collections import defaultdict
from dataclasses import dataclass
from sqlite3 import Row

from vizextract.catalog.database import Database, transaction
from vizextract.catalog.rows import put_chart
from vizextract.errors import InputError
from vizextract.export.tables import writable
from vizextract.geometry import Box
from vizextract.inputs.documents import MOST_BYTES
from vizextract.model.chart import Chart
from vizextract.model.result import Result

SAME_PLACE = 0.5  # the intersection over union from which two readings are of one chart


@dataclass(frozen=True)
class Reading:
    """`sha256` is None where the file could not be opened.

    `cut_off` is set where reading did not end: to the seconds that it was given, or to 0 after a crash.
    """

    path: str
    sha256: str | None
    result: Result
    cut_off: float | None = None


def hash_of(path: str) -> str:
    try:
        facts = os.stat(path)
        if not stat.S_ISREG(facts.st_mode):
            raise InputError("the folder cannot be listed" if stat.S_ISDIR(facts.st_mode) else "not a regular file")
        if facts.st_size > MOST_BYTES:
            raise InputError(f"the file has more than {MOST_BYTES // 10**6} MB")
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(error.strerror) from error


def _cell(path: str) -> str | bytes:
    """A name that is not text is kept as its bytes."""
    return path if writable(path) == path else os.fsencode(path)


def row_of(db: Database, path: str, sha256: str | None) -> Row | None:
    row: Row | None = db.execute("SELECT * FROM files WHERE path = ? AND sha256 IS ?", [_cell(path), sha256]).fetchone()
    return row


def _retire_others(db: Database, path: str, sha256: str | None) -> None:
    """Remove what a path held before, but for the charts that a person corrected."""
    select = "SELECT id FROM files WHERE path = ? AND sha256 IS NOT ?"
    for own in db.execute(select, [_cell(path), sha256]).fetchall():
        db.execute("DELETE FROM charts WHERE file_id = ? AND reader != 'person'", own)
        db.execute("UPDATE files SET replaced = 1, settings = NULL, error = NULL WHERE id = ?", own)
        db.execute("DELETE FROM files WHERE id = ? AND NOT EXISTS (SELECT 1 FROM charts WHERE file_id = files.id)", own)


def _holds(path: str, sha256: str) -> bool:
    try:
        return hash_of(path) == sha256
    except InputError:
        return os.path.exists(path)


def follow_move(db: Database, path: str, sha256: str, looked: dict[str, int]) -> Row | None:
    """Give `path` the rows of the same content that is no longer where it was.

    `looked` remembers the last row tried for each hash, so that many copies of a file do not each look at all others.
    """
    select = "SELECT id, path FROM files WHERE sha256 = ? AND id > ? ORDER BY id LIMIT 1"
    while other := db.execute(select, [sha256, looked.get(sha256, 0)]).fetchone():
        looked[sha256] = other["id"]
        if not _holds(os.fsdecode(other["path"]), sha256):
            with transaction(db):
                _retire_others(db, path, sha256)
                update = "UPDATE OR IGNORE files SET path = ?, replaced = 0 WHERE id = ? AND sha256 = ?"
                db.execute(update, [_cell(path), other["id"], sha256])
            return row_of(db, path, sha256)
    return None


def _overlap(chart: Chart, row: Row) -> float:
    one, other = chart.box, Box(*(row[f"box_{side}"] for side in Box._fields))
    a, b, both = (max(box.width, 0) * max(box.height, 0) for box in (one, other, one.clipped(other)))
    return both / (a + b - both) if both else 0.0


def _take_earlier(chart: Chart, earlier: list[Row]) -> Row | None:
    """Remove and return the row that is in a chart's place."""
    nearest = max(earlier, key=lambda row: _overlap(chart, row), default=None)
    if nearest is None or _overlap(chart, nearest) < SAME_PLACE:
        return None
    earlier.remove(nearest)
    return nearest


def _is_a_persons(row: Row) -> bool:
    return bool(row["reader"] == "person" or row["done"])


def _replace_charts(db: Database, file_id: int, charts: tuple[Chart, ...], models: str) -> None:
    """A chart in the place of an earlier one takes over its id, or yields to it if a person has been over it."""
    pages: defaultdict[int | None, list[Row]] = defaultdict(list)
    for row in db.execute("SELECT * FROM charts WHERE file_id = ? ORDER BY number", [file_id]):
        pages[row["page"]].append(row)
    corrected = []
    for number, chart in enumerate(charts, 1):
        same = _take_earlier(chart, pages[chart.page])
        if same and _is_a_persons(same):
            corrected.append((number, same["id"]))
        else:
            put_chart(db, chart, same["id"] if same else None, file_id=file_id, number=number, models=models, done=0)
    left = [row for rows in pages.values() for row in rows]
    corrected += enumerate((row["id"] for row in left if _is_a_persons(row)), len(charts) + 1)
    db.executemany("UPDATE charts SET number = ? WHERE id = ?", corrected)
    db.executemany("DELETE FROM charts WHERE id = ?", [[row["id"]] for row in left if not _is_a_persons(row)])


def store(db: Database, reading: Reading, settings: str) -> None:
    """Call in a transaction. A reading that failed outright leaves the charts of the same content as they were."""
    path, sha256, result = reading.path, reading.sha256, reading.result
    if sha256 is None:
        known = db.execute("SELECT 1 FROM files WHERE path = ? AND sha256 NOT NULL", [_cell(path)]).fetchone()
        if known or not os.path.isfile(path):
            return
    _retire_others(db, path, sha256)
    row = row_of(db, path, sha256)
    insert = "INSERT INTO files (path, sha256) VALUES (?, ?)"
    file_id = row["id"] if row else db.execute(insert, [_cell(path), sha256]).lastrowid or 0
    db.execute(
        "UPDATE files SET doi = coalesce(?, doi), error = ?, settings = ?, cut_off = ?, replaced = 0 WHERE id = ?",
        [*(text and writable(text) for text in (result.doi, result.error)), settings, reading.cut_off, file_id],
    )
    if result.charts or not result.error:
        _replace_charts(db, file_id, result.charts, json.loads(settings)["models"])
