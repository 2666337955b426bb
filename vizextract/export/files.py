"""Saves results in the format that a file's extension names, and loads them."""

import json
import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from vizextract.errors import InputError, VizExtractError
from vizextract.export import tables, wpd_read, wpd_write
from vizextract.export.report import write_report
from vizextract.inputs.documents import read_all
from vizextract.result import Result

Writer = Callable[[Iterable[Result], BinaryIO], None]
Location = str | os.PathLike[str]

_VISIBLE = re.compile(r"\S")


def _write_json(results: Iterable[Result], file: BinaryIO) -> None:
    file.write(b"[")
    for index, result in enumerate(results):
        file.write(b",\n" * bool(index) + result.to_json().encode())
    file.write(b"]\n")


def _write_lines(results: Iterable[Result], file: BinaryIO) -> None:
    file.writelines(result.to_json().encode() + b"\n" for result in results)


WRITERS: dict[str, Writer] = {
    ".csv": tables.write_csv,
    ".xlsx": tables.write_xlsx,
    ".parquet": tables.write_parquet,
    ".json": _write_json,
    ".jsonl": _write_lines,
    ".html": write_report,
    ".tar": wpd_write.write_project,
}


def writer_for(path: Location) -> Writer:
    if Path(path).suffix.lower() not in WRITERS:
        raise VizExtractError(f"cannot tell a format from the name {path}; end it in one of {', '.join(WRITERS)}")
    return WRITERS[Path(path).suffix.lower()]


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


def save(results: Result | Iterable[Result], path: Location) -> None:
    """Write .csv, .xlsx, .parquet, .json, .jsonl, an .html report, or a WebPlotDigitizer project as .tar."""

    def guarded() -> Iterator[Result]:
        for result in [results] if isinstance(results, Result) else results:
            refuse_to_overwrite(path, [result.source])
            yield result

    write = writer_for(path)
    with atomically(path) as file:
        write(guarded(), file)


def _records(content: bytes) -> list[Any]:
    """The values of a JSON file, or of several one after another. An outer array stands for its members."""
    text, decoder = content.decode(json.detect_encoding(content)), json.JSONDecoder()
    records, end = [], 0
    while found := _VISIBLE.search(text, end):
        record, end = decoder.raw_decode(text, found.start())
        records += record if isinstance(record, list) else [record]
    if not end:
        raise InputError("the file is empty")
    return records


def _results(content: bytes) -> list[Result]:
    if content[257:262] == b"ustar":
        return wpd_read.from_tar(content)
    try:
        records = _records(content)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and error.pos:
            raise InputError(f"the JSON is damaged or cut short at line {error.lineno}, column {error.colno}") from None
        raise InputError("neither a result in JSON nor a WebPlotDigitizer project") from None
    if len(records) == 1 and isinstance(records[0], dict) and {"axesColl", "wpd"} & set(records[0]):
        return wpd_read.from_project(records[0], [])
    return [Result.from_dict(record) for record in records]


def load(path: Location) -> list[Result]:
    """The results in a .json or .jsonl file of ours, or in a WebPlotDigitizer project."""
    try:
        with open(path, "rb") as file:
            results = _results(read_all(file))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return results
