"""Brings a catalog up to date with files: one transaction a file, in the order given."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from sqlite3 import Row
from typing import TYPE_CHECKING

from vizextract.batch.workers import WorkerError, Workers, in_order
from vizextract.catalog.database import Database, transaction
from vizextract.catalog.files import Reading, follow_move, hash_of, row_of, store
from vizextract.catalog.task import Task, read_content
from vizextract.errors import InputError
from vizextract.inputs.documents import read_all
from vizextract.model.result import Result

if TYPE_CHECKING:
    from vizextract.batch.cluster import Cluster


@dataclass(frozen=True)
class Unchanged:
    """A file that is in the catalog already, with the error that it gave then."""

    path: str
    error: str | None


@dataclass(frozen=True)
class _Unread:
    path: str
    sha256: str


def distinct(files: Iterable[str]) -> list[str]:
    """Absolute paths without links, so that a file is one row however it is named."""
    return list(dict.fromkeys(map(os.path.realpath, files)))


def _deserves_another_try(row: Row, timeout: float, retry: bool) -> bool:
    """A crash may have been no fault of the file's. A hang would only cost the same time again."""
    return bool(row["error"]) and (retry or (row["cut_off"] is not None and row["cut_off"] < timeout))


def _plan(
    db: Database, paths: Iterable[str], settings: str, timeout: float, retry: bool
) -> Iterator[_Unread | Reading | Unchanged]:
    looked: dict[str, int] = {}
    for path in paths:
        try:
            sha256 = hash_of(path)
        except InputError as error:
            yield Reading(path, None, Result(path, (), str(error)))
            continue
        row = row_of(db, path, sha256) or follow_move(db, path, sha256, looked)
        if row and row["settings"] == settings and not _deserves_another_try(row, timeout, retry):
            yield Unchanged(path, row["error"])
        else:
            yield _Unread(path, sha256)


def _read(workers: "Workers | Cluster", task: Task, job: _Unread | Reading | Unchanged) -> Reading | Unchanged:
    if not isinstance(job, _Unread):
        return job
    path, sha256 = job.path, job.sha256
    try:
        with open(path, "rb") as file:
            content = read_all(file)
        sha256 = hashlib.sha256(content).hexdigest()  # the file may have changed while it waited
        return Reading(path, sha256, workers.call(read_content, content, task))
    except OSError as error:
        return Reading(path, None, Result(path, (), error.strerror))
    except WorkerError as error:
        return Reading(path, sha256, Result(path, (), str(error)), workers.timeout if error.timed_out else 0)
    except InputError as error:
        return Reading(path, sha256, Result(path, (), str(error)))


def index_files(
    db: Database, paths: Iterable[str], task: Task, workers: "Workers | Cluster", jobs: int, retry: bool = False
) -> Iterator[Reading | Unchanged]:
    """What became of each file, once it is stored. With `retry`, every file that had an error is read again."""
    planned = _plan(db, paths, task.settings, workers.timeout, retry)
    for outcome in in_order(partial(_read, workers, task), planned, jobs):
        if isinstance(outcome, Reading):
            with transaction(db):
                store(db, outcome, task.settings)
        yield outcome
