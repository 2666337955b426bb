"""Files as grids of cells, told apart by content."""

import csv
import io
import json
import math
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes as decodings
from pyarrow import csv as arrow_csv
from python_calamine import CalamineSheet, SheetTypeEnum, load_workbook

from vizextract.errors import InputError
from vizextract.factcheck.spelling import TEXT

MOST_CELLS = 50_000_000
MOST_COLUMNS = 5000
MOST_UNPACKED = 1_000_000_000  # bytes of a workbook
SAMPLE = 100_000  # letters at the start of a text that tell its layout
SAMPLE_ROWS = 300
BLOCK = 1 << 24  # bytes that are parsed at once
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # in order; among more, a short table is often misjudged
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file; save it as a plain .xlsx",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF": "a PDF, not a table",
    b"\x89PNG": "an image, not a table",
    b"\xff\xd8\xff": "an image, not a table",
    b"SQLite format 3": "a database, which is read only from its path",
}


@dataclass(frozen=True)
class Grid:
    """Cells as they were stored. Unless it is `headed`, the header is somewhere among the rows."""

    cells: pd.DataFrame
    headed: bool = True
    separator: str | None = None


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(f"it has more than {MOST_CELLS:,} cells or {MOST_COLUMNS:,} columns")


def from_frame(frame: pd.DataFrame) -> Grid:
    check_size(*frame.shape)
    counting = isinstance(frame.index, pd.RangeIndex) and frame.index.start == 0 and frame.index.name is None
    frame = frame if counting else frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame.columns]
    return Grid(frame.set_axis(names, axis=1))


def _ragged(rows: Collection[Sequence[Any]]) -> pd.DataFrame:
    check_size(len(rows), width := max(map(len, rows), default=0))
    return pd.DataFrame([[*row, *[None] * (width - len(row))] for row in rows], dtype=object)


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _layout(text: str) -> tuple[str, int]:
    """The separator that splits most rows alike, and their width. A comma may be a decimal mark, so it yields."""
    merits = {(",", 1): 0.0}
    for separator, weight in {"\t": 2.2, ";": 2.1, "|": 2.0, ",": 1.0, " ": 0.3}.items():
        widths = Counter(map(len, islice(_rows(io.StringIO(text[:SAMPLE], None), separator), SAMPLE_ROWS)))
        merits |= {(separator, width): weight * count for width, count in widths.items() if width > 1}
    return max(merits, key=merits.__getitem__)


def _delimited(text: str) -> Grid:
    """Arrow reads the rows of the usual width. The others, such as titles and notes, are put back in their places."""
    separator, width = _layout(text)
    check_size(text.count("\n"), width)
    text = re.sub(r"(?m)^ +| +(?= |\r?$)", "", text) if separator == " " else text
    names, odd, content = [str(index) for index in range(width)], {}, (text + "\n").encode()

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = next(_rows([row.text], separator), [])
        check_size(len(odd), len(odd[row.number - 1]))
        return "skip"

    cells = arrow_csv.read_csv(
        io.BytesIO(content),
        arrow_csv.ReadOptions(use_threads=False, block_size=min(len(content) + 1, BLOCK), column_names=names),
        arrow_csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, "string")),
    ).to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    if odd:
        check_size(rows := len(cells) + len(odd), max(map(len, odd.values())))
        others = _ragged(odd.values()).set_axis(list(odd)).rename(columns=str)
        cells = pd.concat([cells.set_axis(pd.RangeIndex(rows).delete(list(odd))), others.astype(TEXT)])
        cells = cells.sort_index().astype(TEXT).fillna("")
    return Grid(cells, headed=False, separator=separator)


def _from_json(text: str) -> Grid:
    lines = re.match(r"\s*\{[^\n]*\}\s*\n\s*\{", text)
    data = json.loads(f"[{','.join(filter(str.strip, text.split(chr(10))))}]" if lines else text)
    if isinstance(data, dict) and isinstance(data.get("columns"), list) and "data" in data:
        return from_frame(pd.DataFrame(data["data"], data.get("index"), data["columns"]))
    if isinstance(data, dict):
        nested = [
            part for part in data.values() if part and isinstance(part, list) and isinstance(part[0], dict | list)
        ]
        data = max(nested, key=len, default=data)
    if isinstance(data, dict):
        simple = not any(isinstance(part, dict | list) for part in data.values())
        return from_frame(pd.DataFrame({"value": data} if simple else data))
    if data and isinstance(data[0], list):
        return Grid(_ragged(data), headed=False)
    deep = data and isinstance(data[0], dict) and any(isinstance(part, dict) for part in data[0].values())
    return from_frame(pd.json_normalize(data) if deep else pd.DataFrame(data))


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


def _text(content: bytes, encoding: str | None) -> str:
    readings: Iterable[Any] = [] if encoding else decodings(content, threshold=math.inf, cp_isolation=ENCODINGS)
    likeliest = min(readings, key=lambda one: ENCODINGS.index(one.encoding), default="\0")
    decoded = content.decode(encoding) if encoding else likeliest
    if "\0" in (text := str(decoded).removeprefix("\ufeff").rstrip("\x1a")):
        raise InputError("it holds bytes that are not text in UTF-8, UTF-16 or cp1252; for another give --encoding")
    if not text.strip():
        raise InputError("the file is empty")
    return text


def from_bytes(content: bytes, sheet: str | int | None, encoding: str | None) -> dict[str | None, Grid]:
    """The grids of a file, by the names of their sheets."""
    for start, what in _UNREAD.items():
        if content.startswith(start):
            raise InputError(f"it is {what}")
    kind = "Excel workbook" if content.startswith(b"PK\3\4") else "table"
    try:
        if kind != "table":
            return _workbook(content, sheet)
        if sheet is not None:
            raise InputError("only a workbook has sheets")
        if content.startswith(b"PAR1"):
            return {None: _parquet(content)}
        text = _text(content, encoding)
        return {None: _from_json(text) if re.match(r'\s*(\{\s*["}]|\[\s*[\[\]{])', text) else _delimited(text)}
    except InputError:
        raise
    except Exception as error:  # each parser has its own errors for a damaged file
        raise InputError(" ".join(f"not a readable {kind}: {error}".split())) from error
