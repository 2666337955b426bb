"""Finds the table in a grid of cells: its title, its header, its rows of data and its footnotes."""

import re
from typing import Any

import pandas as pd

from vizextract.factcheck.tables.columns import Kind, common_kind, kind_of, text_of
from vizextract.factcheck.tables.grid import TEXT, Grid
from vizextract.factcheck.tables.numbers import decimal_marks
from vizextract.factcheck.tables.ragged import check_rows

HEAD, FOOT = 120, 60  # rows searched for the header and for footnotes
FILLED = 0.75  # of the columns of data have a cell in a header or a row of data
SENTENCE = 20  # letters, from which a first cell is no label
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


def _columns(rows: list[Row]) -> tuple[list[Kind], list[int]]:
    """Each column's kind, judged below the likely header, and the places of those that most rows fill."""
    body = [row for row in rows if sum(map(bool, row)) > 1] or rows
    lower = body[max(len(body) // 4, 1) :] or body
    kinds = [common_kind(list(cells)) for cells in zip(*lower, strict=True)]
    return kinds, [index for index in range(len(kinds)) if 2 * sum(bool(row[index]) for row in body) > len(body)]


def _header(rows: list[Row]) -> tuple[int, int]:
    """The rows from and to which the header runs. They are the same where there is none."""
    kinds, used = _columns(rows)
    needed = [index for index in used[1:] if kinds[index] != "text"] or used[1:] or used
    wide = [index for index, row in enumerate(rows) if sum(bool(row[place]) for place in needed) > FILLED * len(needed)]
    for index in wide:
        row, below = rows[index], rows[min(index + 1, len(rows) - 1)]
        if _are_years(row, below):
            return index, index + 1
        if not _is_data(row, kinds) and _is_data(below, kinds):
            only_units = index - 1 in wide and all(map(_UNIT.fullmatch, row[1:]))
            return (index - 1 if only_units else index), index + 1
    first = wide[0] if wide else 0
    numeric = all(kind_of(cell) != "text" for cell in rows[first]) and all(rows[first][place] for place in used)
    headless = numeric or any(decimal_marks(rows[first]))
    return first, (first if headless else first + 1)


def _footnotes(rows: list[Row]) -> int:
    """How many of the last rows are no data."""
    count = 0
    for row in rows[:0:-1]:
        cells = list(filter(None, row)) or [""]
        wordy = all(kind_of(cell) in ("text", "empty") for cell in cells) and (
            len(cells) == 1 or len(cells[0]) > SENTENCE
        )
        if not (_FOOTNOTE.match(cells[0]) or wordy and len(row) > 1):
            break
        count += 1
    return count


def _filled(cells: pd.DataFrame) -> Any:
    text = all(kind == TEXT for kind in cells.dtypes)
    blank = cells.apply(lambda column: column.str.strip(" \t\u00a0-=") == "") if text else cells.isna()
    return ~blank.to_numpy(bool, na_value=True)


def _meant_header(rows: list[Row], start: int, end: int) -> int | None:
    """The row that was meant as the header. Where rows of numbers are wider than it, it was taken for a title."""
    figures = [cell for cell in rows[start][1:] if kind_of(cell) == "number" and not _YEAR.fullmatch(cell)]
    if start and (start == end or len(figures) > 1) and sum(map(bool, rows[start - 1])) > 1:
        return start - 1
    return start if start < end else None


def framed(grid: Grid) -> tuple[list[str], pd.DataFrame, str]:
    """The names, the data and the title of a grid whose header has to be found."""
    cells = grid.cells[_filled(grid.cells).any(axis=1)]
    if len(cells) < 2:
        return [], cells, ""
    cells = cells.iloc[: len(cells) - _footnotes(_texts(cells.iloc[-FOOT:]))]
    start, end = _header(head := _texts(cells.iloc[:HEAD]))
    names = [" ".join(row[index] for row in head[start:end]).strip() for index in range(cells.shape[1])]
    data = cells.iloc[end:]
    if grid.widths is not None and len(data):
        header = _meant_header(head, start, end)
        check_rows(
            grid, None if header is None else cells.index[header], data if header == start else cells.iloc[start:]
        )
    return names, data, " ".join(cell for row in head[:start] for cell in row if cell)
