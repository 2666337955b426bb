"""Finds the table in a grid of cells: its header, its rows of data, and how it spells numbers."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from vizextract.errors import InputError
from vizextract.factcheck.columns import Column, Kind, Sheet, common_kind, kind_of, sample_of, text_of
from vizextract.factcheck.formats import Grid
from vizextract.factcheck.spelling import TEXT, decimal_marks

HEAD, FOOT = 120, 60  # rows searched for the header and for footnotes
SPARSE = 0.4  # of a column of labels; with more cells empty, each label stands for the rows below it too
_FOOTNOTE = re.compile(
    r"(?i)[*†‡©¹²³]|#\s|\(\w\)|\[\w\]|(sources?|notes?|footnotes?|quelle|fuente|data|updated)\s*\d*:"
)
_YEAR = re.compile(r"(1[5-9]|2[01])\d\d")
_UNIT = re.compile(r"|[(\[].*[)\]]|\W{1,3}\w?")

Row = list[str]


def _texts(cells: pd.DataFrame) -> list[Row]:
    return [[text_of(cell) for cell in row] for row in cells.to_numpy(object)]


def _is_data(row: Row, kinds: list[Kind]) -> bool:
    pairs = [(kind_of(cell), kind) for cell, kind in zip(row, kinds, strict=True) if kind in ("number", "date")]
    return sum(own == kind for own, kind in pairs) > sum(own == "text" for own, _ in pairs)


def _are_years(row: Row, below: Row) -> bool:
    """Whether a row of numbers is a header of years."""
    figures = [(cell, under) for cell, under in zip(row, below, strict=True) if kind_of(cell) == "number"]
    years = [cell for cell, _ in figures]
    ordered = sorted(set(years)) in (years, years[::-1]) and all(map(_YEAR.fullmatch, years))
    return len(years) > 1 and ordered and not all(_YEAR.fullmatch(under) for _, under in figures)


def _header(rows: list[Row]) -> tuple[int, int]:
    """The rows from and to which the header runs. They are the same where there is none."""
    body = [row for row in rows if sum(map(bool, row)) > 1] or rows
    kinds = [common_kind(list(cells)) for cells in zip(*body[len(body) // 4 or len(body) > 1 :], strict=True)]
    used = [index for index in range(len(kinds)) if 2 * sum(bool(row[index]) for row in body) > len(body)]
    needed = [index for index in used[1:] if kinds[index] != "text"] or used[1:] or used
    wide = [index for index, row in enumerate(rows) if sum(bool(row[place]) for place in needed) > 0.75 * len(needed)]
    for index in wide:
        row, below = rows[index], rows[min(index + 1, len(rows) - 1)]
        if _are_years(row, below):
            return index, index + 1
        if not _is_data(row, kinds) and _is_data(below, kinds):
            units = index - 1 in wide and all(map(_UNIT.fullmatch, row[1:]))
            return index - units, index + 1
    first = wide[0] if wide else 0
    numeric = all(kind_of(cell) != "text" for cell in rows[first]) and all(rows[first][place] for place in used)
    return first, first + (not numeric and not any(decimal_marks(rows[first])))


def _footnotes(rows: list[Row]) -> int:
    """How many of the last rows are no data."""
    count = 0
    for row in rows[:0:-1]:
        cells = list(filter(None, row)) or [""]
        wordy = all(kind_of(cell) in ("text", "empty") for cell in cells) and (len(cells) == 1 or len(cells[0]) > 20)
        if not (_FOOTNOTE.match(cells[0]) or wordy and len(row) > 1):
            break
        count += 1
    return count


def _filled(cells: pd.DataFrame) -> Any:
    text = all(kind == TEXT for kind in cells.dtypes)
    blank = cells.apply(lambda column: column.str.strip(" \t\u00a0-=") == "") if text else cells.isna()
    return ~blank.to_numpy(bool, na_value=True)


def _framed(grid: Grid) -> tuple[list[str], pd.DataFrame, str]:
    """The names, the data and the title of a grid whose header has to be found."""
    cells = grid.cells[_filled(grid.cells).any(axis=1)]
    if len(cells) < 2:
        return [], cells, ""
    cells = cells.iloc[: len(cells) - _footnotes(_texts(cells.iloc[-FOOT:]))]
    start, end = _header(head := _texts(cells.iloc[:HEAD]))
    names = [" ".join(row[index] for row in head[start:end]).strip() for index in range(cells.shape[1])]
    data, last = cells.iloc[end:], max((index for index, name in enumerate(names) if name), default=len(names))
    if grid.separator == "," and last + 1 < len(names):
        spilled = data.index[data.iloc[:, last + 1].str.fullmatch(r"[\d.]+").fillna(False)]
        if len(spilled):
            raise InputError(f"row {spilled[0] + 1} has more values than the header; quote numbers that hold a comma")
    return names, data, " ".join(cell for row in head[:start] for cell in row if cell)


def _with_points(columns: list[Column], separator: str | None) -> list[Column]:
    """Each column with its decimal mark: its own numbers', else the table's, else the only one that is likely."""
    seen = [decimal_marks(cell for cell in sample_of(column.cells) if isinstance(cell, str)) for column in columns]
    seen = [found if column.kind == "number" else ([], []) for column, found in zip(columns, seen, strict=True)]
    shared, marked = {mark for marks, _ in seen for mark in marks}, []
    for column, (marks, open_ones) in zip(columns, seen, strict=True):
        own = set(marks) or shared
        usual = separator == "," or (separator != ";" and not any("," in text for text in open_ones))
        if open_ones and len(own) != 1 and (marks or not usual):
            raise InputError(
                f"in the column {column.name!r}, {open_ones[0]} can be read two ways; give --decimal . or ,"
            )
        marked.append(replace(column, point=max(sorted(own, reverse=True), key=marks.count, default=".")))
    return marked


def _carried_down(column: Column) -> Column:
    """Merged cells and pivot tables give a label only on the first of its rows."""
    if column.kind != "text" or column.codes[0] < 0 or (empty := column.codes < 0).mean() < SPARSE:
        return column
    return replace(column, cells=column.cells.iloc[np.maximum.accumulate(np.where(empty, 0, np.arange(len(empty))))])


def tidy(name: str | None, grid: Grid, point: str | None, order: str | None) -> Sheet | None:
    """None where the grid holds no data."""
    names, data, title = (list(map(text_of, grid.cells.columns)), grid.cells, "") if grid.headed else _framed(grid)
    columns = []
    for index, heading in enumerate(names):
        cells = data.iloc[:, index].infer_objects()
        cells = cells.astype(TEXT) if isinstance(cells.dtype, pd.StringDtype) else cells
        if (kind := common_kind(sample_of(cells))) != "empty":
            columns.append(Column(heading or f"column {index + 1}", cells, kind, point or ".", order))
    if not columns:
        return None
    columns = columns if point else _with_points(columns, grid.separator)
    return Sheet(name, (_carried_down(columns[0]), *columns[1:]), title)


def turned(sheet: Sheet) -> Sheet | None:
    """The table in long form, for one that has x along its header and a series in each row."""
    valued = [column for column in sheet.columns if column.kind == "number"]
    headed = [column for column in valued if kind_of(column.name) != "text"]
    valued = headed if len(headed) > 1 else valued
    if len(valued) < 2:
        return None
    rows = np.tile(np.arange(sheet.length), len(valued))
    kept = [replace(column, cells=column.cells.iloc[rows]) for column in sheet.columns if column not in valued]
    names = [column.name for column in valued]
    headings = pd.Series(names, dtype=TEXT).repeat(sheet.length)
    values = pd.Series(np.concatenate([column.numbers for column in valued]))
    across = Column("the header", headings, common_kind(names), order=valued[0].order)
    return replace(sheet, columns=(across, *kept, Column("value", values, "number")))
