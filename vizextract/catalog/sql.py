"""A user's own SQL, which may only read."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from vizextract.catalog.database import Database
from vizextract.errors import VizExtractError

STEPS = 1_000_000  # of SQLite's machine between chances for Ctrl-C
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_DESCRIBING = ("table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list")
_ASKING = ("user_version", "application_id", "data_version", "page_size", "integrity_check", "quick_check")


def _allowed(action: int, subject: str | None, argument: str | None) -> bool:
    if action == sqlite3.SQLITE_PRAGMA:
        return str(subject).lower() in _DESCRIBING or (str(subject).lower() in _ASKING and argument is None)
    # SQLite asks the second of these as it opens a virtual table, and lets no statement do it.
    return action in _READING or (action, subject) == (sqlite3.SQLITE_UPDATE, "sqlite_master")


def run_sql(db: Database, statement: str) -> Iterator[tuple[Any, ...]]:
    """The columns' names, and then the rows."""
    refused = []

    def authorize(action: int, subject: str | None, argument: str | None, *_: str | None) -> int:
        if _allowed(action, subject, argument):
            return sqlite3.SQLITE_OK
        refused.append(action)
        return sqlite3.SQLITE_DENY

    db.set_authorizer(authorize)
    db.set_progress_handler(lambda: 0, STEPS)
    try:
        cursor = db.execute(statement)
        if cursor.description is None:
            raise VizExtractError("the SQL holds no query")
        yield tuple(column[0] for column in cursor.description)
        yield from map(tuple, cursor)
    except (sqlite3.Error, ValueError) as error:
        raise VizExtractError("the SQL may only read" if refused else f"the SQL failed: {error}") from error
