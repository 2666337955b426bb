"""Files as grids of cells, told apart by content."""

import io
import json
import math
import re
import zipfile
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes as decodings
from python_calamine import CalamineSheet, SheetTypeEnum, load_workbook

from vizextract.errors import InputError
from vizextract.factcheck.tables.delimited import from_delimited
from vizextract.factcheck.tables.grid import Grid, check_size, from_frame, padded

MOST_UNPACKED = 1_000_000_000  # bytes of a workbook
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{])')
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}\s*[\r\n]\s*\{")
_WRAPPING = re.compile(r"\A(?:\s*(?:```|//|#)[^\r\n]*)+")  # a code fence or comments above pasted text
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file; save it as a plain .xlsx",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF": "a PDF, not a table",
    b"\x89PNG": "an image, not a table",
    b"\xff\xd8\xff": "an image, not a table",
    b"SQLite format 3": "a database, which is read only from its path",
}


def _from_list(rows: list[Any]) -> Grid:
    """Of rows, or of records."""
    first = rows[0] if rows else None
    if isinstance(first, list):
        return Grid(padded(rows), headed=False)
    nested = isinstance(first, dict) and any(isinstance(part, dict) for part in first.values())
    return from_frame(pd.json_normalize(rows) if nested else pd.DataFrame(rows))


def _from_object(data: dict[str, Any]) -> Grid:
    """pandas' `split` form, a wrapper around a list of rows, columns by name, or single values by name."""
    if isinstance(data.get("columns"), list) and "data" in data:
        return from_frame(pd.DataFrame(data["data"], data.get("index"), data["columns"]))
    lists = [part for part in data.values() if part and isinstance(part, list) and isinstance(part[0], dict | list)]
    if lists:
        return _from_list(max(lists, key=len))
    columned = any(isinstance(part, dict | list) for part in data.values())
    return from_frame(pd.DataFrame(data if columned else {"value": data}))


def _from_json(text: str) -> Grid:
    if _JSON_LINES.match(text):
        text = "[" + ",".join(filter(str.strip, re.split("[\r\n]", text))) + "]"
    data = json.loads(text)
    return _from_object(data) if isinstance(data, dict) else _from_list(data)


def _worksheet(sheet: CalamineSheet) -> Grid:
    check_size(sheet.height, sheet.width)
    cells = np.fromiter(chain.from_iterable(sheet.iter_rows(empty_as_none=True)), object)
    return Grid(pd.DataFrame(cells.reshape(-1, sheet.width or 1), dtype=object, copy=False), headed=False)


def _workbook(content: bytes, chosen: str | int | None) -> dict[str | None, Grid]:
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MOST_UNPACKED:
        raise InputError(f"it unpacks to more than {MOST_UNPACKED // 10**6} MB")
    book = load_workbook(io.BytesIO(content))
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if chosen is not None:
        known = {str(number): name for number, name in enumerate(names, 1)}
        known |= {name.strip().casefold(): name for name in names}
        if (key := str(chosen).strip().casefold()) not in known:
            raise InputError(f"it has no sheet {chosen!r}, only {', '.join(names)}")
        names = [known[key]]
    return {name: _worksheet(book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}


def _parquet(content: bytes) -> Grid:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(io.BytesIO(content))
    check_size(file.metadata.num_rows, file.metadata.num_columns)
    return from_frame(file.read().to_pandas(date_as_object=False))


def _decoded(content: bytes) -> str:
    """In the first of `ENCODINGS` that fits. The library's own ranking takes some short UTF-8 tables for cp1252."""
    fitting = decodings(content, threshold=math.inf, cp_isolation=ENCODINGS)
    return str(min(fitting, key=lambda one: ENCODINGS.index(one.encoding), default="\0"))


def _text(content: bytes, encoding: str | None) -> str:
    text = (content.decode(encoding) if encoding else _decoded(content)).removeprefix("\ufeff").rstrip("\x1a")
    if "\0" in text:
        raise InputError("it holds bytes that are not text in UTF-8, UTF-16 or cp1252; for another give --encoding")
    if not text.strip():
        raise InputError("the file is empty")
    return text


def from_bytes(content: bytes, sheet: str | int | None, encoding: str | None) -> dict[str | None, Grid]:
    """The grids of a file, by the names of their sheets."""
    for start, what in _UNREAD.items():
        if content.startswith(start):
            raise InputError(f"it is {what}")
    zipped = content.startswith(b"PK\3\4")
    try:
        if zipped:
            return _workbook(content, sheet)
        if sheet is not None:
            raise InputError("only a workbook has sheets")
        if content.startswith(b"PAR1"):
            return {None: _parquet(content)}
        text = _text(content, encoding)
        if _JSON.match(pasted := _WRAPPING.sub("", text)):
            return {None: _from_json(pasted.rstrip().removesuffix("```"))}
        return {None: from_delimited(text)}
    except InputError:
        raise
    except Exception as error:  # each parser has its own errors for a damaged file
        kind = "Excel workbook" if zipped else "table"
        raise InputError(" ".join(f"not a readable {kind}: {error}".split())) from error
