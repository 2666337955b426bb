"""Opening a catalog."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Literal

from vizextract.catalog.schema import APPLICATION, MIGRATIONS, VERSION
from vizextract.errors import VizExtractError

Location = str | os.PathLike[str]
Database = sqlite3.Connection
Mode = Literal["read", "write", "create"]

PATIENCE = 60.0  # seconds to wait for another writer
_IDENTITY = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"


def without_authority(uri: str) -> str:
    """A file's URI as SQLite takes it. The server of a Windows share must be part of the path."""
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _connect(file: Path, how: str) -> Database:
    uri = f"{without_authority(file.as_uri())}?{how}"
    return sqlite3.connect(uri, timeout=PATIENCE, isolation_level=None, uri=True)


def _looking(file: Path) -> str:
    """How to open a database so that nothing is written, in it or beside it."""
    return "mode=ro" if os.path.exists(f"{file}-wal") else "mode=ro&immutable=1"


def _version(db: Database, path: Location) -> int:
    """A catalog's schema, or 0 for a database that is yet to be made one. Raises for one that is something else."""
    application, version, tables = db.execute(_IDENTITY).fetchone()
    if not (application or version or tables):
        return 0
    if application != APPLICATION:
        raise VizExtractError(f"{path} is a database of something else, not a catalog")
    if not 1 <= version <= VERSION:
        raise VizExtractError(f"the catalog {path} has schema {version}, and this vizextract reads up to {VERSION}")
    return int(version)


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def _migrate(db: Database, path: Location) -> None:
    """All steps or none. The version is asked inside the transaction, as another process may have been first."""
    with transaction(db):
        for statement in chain.from_iterable(MIGRATIONS[_version(db, path) :]):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {VERSION}")


def _create(db: Database, path: Location) -> None:
    if not db.execute("PRAGMA page_count").fetchone()[0]:
        db.execute("PRAGMA journal_mode = MEMORY")  # or a kill during the next step would leave a journal behind
    db.execute("PRAGMA journal_mode = WAL")
    _migrate(db, path)


def _inspect(file: Path, path: Location, mode: Mode) -> bool:
    """Whether the catalog is yet to be made. Raises, with the file untouched, where it cannot be one."""
    try:
        if file.is_file():
            with closing(_connect(file, _looking(file))) as db:
                return not _version(db, path)
        if file.exists():
            raise VizExtractError(f"{path} is not a file, so it cannot be a catalog")
        if mode != "create":
            raise VizExtractError(f"there is no catalog at {path}; vizextract index makes one")
        file.parent.mkdir(parents=True, exist_ok=True)
        return True
    except OSError as error:
        raise VizExtractError(f"cannot open the catalog {path}: {error.strerror}") from error
    except sqlite3.Error as error:
        raise VizExtractError(f"cannot open {path} as a catalog: {error}") from error


def _access(file: Path, mode: Mode, blank: bool) -> str:
    if blank and mode != "create":  # an empty catalog stands in for it
        return "mode=memory"
    writable = os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)
    return _looking(file) if mode == "read" and not writable else "mode=rwc"


@contextmanager
def open_catalog(path: Location, mode: Mode = "read") -> Iterator[Database]:
    """A reader sees the catalog as it was at its first query, whatever is indexed meanwhile.

    A writer brings an older catalog up to date. A reader leaves it as it is, so searches use only the first schema.
    """
    file = Path(os.path.realpath(path))
    blank = _inspect(file, path, mode)
    try:
        with closing(_connect(file, _access(file, mode, blank))) as db:
            db.row_factory = sqlite3.Row
            if blank:
                _create(db, path)
            elif mode != "read" and _version(db, path) < VERSION:
                _migrate(db, path)
            db.executescript("PRAGMA query_only = ON; BEGIN" if mode == "read" else "PRAGMA foreign_keys = ON")
            yield db
    except sqlite3.Error as error:
        raise VizExtractError(f"cannot {'read' if mode == 'read' else 'write'} the catalog {path}: {error}") from error
