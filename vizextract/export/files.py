"""Writes and reads files safely."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from vizextract.errors import InputError, VizExtractError, warn_of_omissions
from vizextract.export.formats import WRITERS, results_in, write
from vizextract.export.shapes.shape import Shape
from vizextract.export.tables import Table
from vizextract.inputs.documents import read_all
from vizextract.model.result import Result

Location = str | os.PathLike[str]


def refuse_to_overwrite(path: Location, inputs: Iterable[Location | None]) -> None:
    if os.path.exists(path) and any(own and os.path.exists(own) and os.path.samefile(own, path) for own in inputs):
        raise VizExtractError(f"writing {path} would overwrite an input")


@contextmanager
def atomically(path: Location) -> Iterator[BinaryIO]:
    """A file that takes the path's place only once it is whole."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        if target.exists() and not target.is_file():
            raise VizExtractError(f"cannot write {path}: it is not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise VizExtractError(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "xb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise VizExtractError(f"cannot write {path}: {error.strerror or error}") from error


def write_file(results: Iterable[Result], path: Location, shape: Shape | None = None) -> Table | None:
    """Write the format that the path's extension names. For a table, returns it, with its messages."""

    def guarded() -> Iterator[Result]:
        for result in results:
            refuse_to_overwrite(path, [result.source])
            yield result

    if (suffix := Path(path).suffix.lower()) not in WRITERS:
        raise VizExtractError(f"cannot tell a format from the name {path}; end it in one of {', '.join(WRITERS)}")
    with atomically(path) as file:
        return write(guarded(), file, suffix, shape)


def save(results: Result | Iterable[Result], path: Location, table: str = "tidy", **facts: Any) -> None:
    """Write .csv, .xlsx, .parquet, .json, .jsonl, an .html report, or a WebPlotDigitizer project as .tar.

    `table` and the further keywords are those of `Shape`. Whatever a table lacks is raised as a `MissingDataWarning`.
    """
    if written := write_file([results] if isinstance(results, Result) else results, path, Shape(table, **facts)):
        warn_of_omissions(written.errors + written.messages)


@contextmanager
def reading(path: Location) -> Iterator[bytes]:
    """A file's content. Any `InputError` of the block is given the file's name."""
    try:
        with open(path, "rb") as file:
            content = read_all(file)
        yield content
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def load(path: Location) -> list[Result]:
    """The results in a .json or .jsonl file of ours, or in a WebPlotDigitizer project."""
    with reading(path) as content:
        return results_in(content)
