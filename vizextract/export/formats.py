"""The formats that results are written in, by their extensions, and those that they are read back from."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO

from vizextract.errors import InputError, VizExtractError
from vizextract.export import sheets, wpd_read, wpd_write
from vizextract.export.report import write_report
from vizextract.export.shapes.shape import Shape
from vizextract.export.tables import Table
from vizextract.model.result import Result

_VISIBLE = re.compile(r"\S")
_TAR_MAGIC = slice(257, 262)


def _write_json(results: Iterable[Result], file: BinaryIO) -> None:
    file.write(b"[")
    for index, result in enumerate(results):
        if index:
            file.write(b",\n")
        file.write(result.to_json().encode())
    file.write(b"]\n")


def _write_lines(results: Iterable[Result], file: BinaryIO) -> None:
    file.writelines(result.to_json().encode() + b"\n" for result in results)


TABLE_WRITERS: dict[str, Callable[[Table, BinaryIO], None]] = {
    ".csv": sheets.write_csv,
    ".xlsx": sheets.write_xlsx,
    ".parquet": sheets.write_parquet,
}
RESULT_WRITERS: dict[str, Callable[[Iterable[Result], BinaryIO], None]] = {
    ".json": _write_json,
    ".jsonl": _write_lines,
    ".html": write_report,
    ".tar": wpd_write.write_project,
}
WRITERS = TABLE_WRITERS | RESULT_WRITERS


def write(results: Iterable[Result], file: BinaryIO, suffix: str, shape: Shape | None = None) -> Table | None:
    """Write the format of a suffix in `WRITERS`. For a table, returns it, with its messages about what it lacks."""
    if suffix in TABLE_WRITERS:
        TABLE_WRITERS[suffix](table := Table(results, shape), file)
        return table
    if shape and shape.table != "tidy":
        raise VizExtractError(f"--table {shape.table} needs one of {', '.join(TABLE_WRITERS)}, not {suffix}")
    RESULT_WRITERS[suffix](results, file)
    return None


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


def results_in(content: bytes) -> list[Result]:
    if content[_TAR_MAGIC] == b"ustar":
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
