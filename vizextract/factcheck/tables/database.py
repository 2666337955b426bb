"""The rows of one query, from a database that is opened so that it cannot be changed."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from vizextract.errors import InputError
from vizextract.factcheck.tables.grid import Grid, check_size

CHUNK = 200_000  # rows
CONNECT_SECONDS, QUERY_SECONDS = 10, 300
_PRAGMAS = ("data_version", "page_size")  # that SQLite's full-text and R-tree tables ask for
_ONLY_READS = "a query must be one statement that only reads"


def _statement(query: str | None) -> str:
    if not query or not query.strip():
        raise InputError("a database needs a query, such as --query 'SELECT * FROM sales'")
    return query.strip().rstrip(";")


def _fetched(cursor: Any) -> Grid:
    names, parts = [column[0] for column in cursor.description or ()], []
    while rows := cursor.fetchmany(CHUNK):
        parts.append(pd.DataFrame.from_records(rows, columns=range(len(names)), coerce_float=True))
        check_size(sum(map(len, parts)), len(names))
    if not parts:
        raise InputError("the query gave no rows")
    return Grid(pd.concat(parts, ignore_index=True).set_axis(names, axis=1))


def _authorise(action: int, name: str | None, *_: str | None) -> int:
    """A connection that is read-only could still attach a file, or copy the database to one.

    Writing is left to the connection to refuse, since virtual tables such as `json_each` prepare writes that never run.
    """
    refused = action == sqlite3.SQLITE_ATTACH or (action == sqlite3.SQLITE_PRAGMA and name not in _PRAGMAS)
    return sqlite3.SQLITE_DENY if refused else sqlite3.SQLITE_OK


def from_sqlite(path: str, query: str | None) -> Grid:
    statement, deadline = _statement(query), time.monotonic() + QUERY_SECONDS
    try:
        with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True)) as connection:
            connection.execute("PRAGMA query_only = ON")
            connection.set_authorizer(_authorise)
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
            return _fetched(connection.execute(statement))
    except (sqlite3.Error, ValueError) as error:
        raise InputError(_ONLY_READS if re.search("authoriz|readonly", str(error)) else str(error)) from None


def _from_postgres(url: Any, statement: str) -> Grid:
    try:
        import psycopg
    except ImportError:
        raise InputError("PostgreSQL needs the extra postgres: pip install '.[postgres]'") from None
    settings = url.translate_connect_args(username="user", database="dbname") | dict(url.query)
    settings["client_encoding"] = "UTF8"  # the query is sent in it, whatever the database stores
    try:
        with closing(psycopg.connect(**{"connect_timeout": CONNECT_SECONDS} | settings)) as connection:
            connection.read_only = True  # and never committed
            connection.execute(f"SET LOCAL statement_timeout = {QUERY_SECONDS * 1000}")
            with connection.cursor("vizextract") as cursor:  # a named cursor takes a single SELECT and nothing else
                return _fetched(cursor.execute(statement.encode()))
    except (psycopg.Error, TypeError, ValueError) as error:
        message = " ".join(str(error).partition("\n")[0].split())
        for secret in filter(None, (url.password, settings.get("password"), settings.get("sslpassword"))):
            message = re.sub(rf"(?<!\w){re.escape(str(secret))}(?!\w)", "***", message)
        misworded = isinstance(error, psycopg.errors.SyntaxError)
        raise InputError(f"{message} ({_ONLY_READS})" if misworded else message) from None


def from_url(text: str, query: str | None) -> Grid:
    from sqlalchemy.engine import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise InputError("not a database URL, such as postgresql://user@host/name or sqlite:///file.db") from None
    kind = url.get_backend_name().lower()
    if kind == "sqlite":
        return from_sqlite(url.database or "", query)
    if kind not in ("postgresql", "postgres"):
        raise InputError("only sqlite:// and postgresql:// URLs are read; save other data as a file first")
    if text.count("@") > 1 or re.search(r"password=.*@", text):  # a part of the password would be taken for the host
        raise InputError("write an @ in a password or a user's name as %40")
    return _from_postgres(url, _statement(query))
