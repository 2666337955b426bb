"""Makes a sheet of a grid of cells: each column with its name, its kind and its decimal mark."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vizextract.errors import InputError
from vizextract.factcheck.tables.columns import Column, Sheet, common_kind, kind_of, sample_of, text_of
from vizextract.factcheck.tables.grid import TEXT, Grid
from vizextract.factcheck.tables.header import framed
from vizextract.factcheck.tables.numbers import decimal_marks

SPARSE = 0.4  # of a column of labels; with more cells empty, each label stands for the rows below it too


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
    names, data, title = (list(map(text_of, grid.cells.columns)), grid.cells, "") if grid.headed else framed(grid)
    columns, empty = [], []
    for index, heading in enumerate(names):
        cells = data.iloc[:, index].infer_objects()
        cells = cells.astype(TEXT) if isinstance(cells.dtype, pd.StringDtype) else cells
        if (kind := common_kind(sample_of(cells))) != "empty":
            columns.append(Column(heading or f"column {index + 1}", cells, kind, point or ".", order))
        else:
            empty.append(heading)
    if not columns:
        return None
    columns = columns if point else _with_points(columns, grid.separator)
    return Sheet(name, (_carried_down(columns[0]), *columns[1:]), title, grid.terminated, tuple(empty))


def turned(sheet: Sheet, stub: int = 0) -> Sheet | None:
    """The table in long form, for one that has x along its header and a series in each row.

    The first `stub` columns are kept as they are, even if they hold numbers.
    """
    valued = [column for column in sheet.columns[stub:] if column.kind == "number"]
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
