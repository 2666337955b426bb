"""Refuses delimited text whose rows have lost or gained cells, since their numbers would be read wrongly."""

import re

import numpy as np
import pandas as pd

from vizextract.errors import InputError
from vizextract.factcheck.names import TOTAL
from vizextract.factcheck.tables.grid import Grid

_SPLIT_NUMBER = re.compile(r"(?:^|,)\W{0,2}[\d.]*\d,\d")  # two cells that may be the halves of 12,5 or 1,200
MOST_EXAMINED = 100  # rows that are too wide


def _check_last(grid: Grid, header: int | None, data: pd.DataFrame) -> None:
    """Some programs leave out empty cells at a row's end, so a short last row is cut only if no other is as short."""
    widths, last = np.asarray(grid.widths)[data.index], int(data.index[-1])
    others = widths[:-1] if len(widths) > 1 or header is None else np.asarray(grid.widths)[[header]]
    if not len(others) or TOTAL.fullmatch(str(data.iloc[-1, 0]).strip()):
        return
    if widths[-1] < others.min():
        raise InputError(f"row {last + 1} is cut short: it has {widths[-1]} of {others.min()} cells")


def _check_width(grid: Grid, header: int, data: pd.DataFrame) -> None:
    width = int(np.flatnonzero(grid.cells.loc[header].str.strip() != "").max(initial=0)) + 1
    spilled = data[(data.iloc[:, width:] != "").any(axis=1)]
    for number, row in spilled.iloc[:MOST_EXAMINED].iterrows():
        if _SPLIT_NUMBER.search(",".join(row)):
            raise InputError(
                f"row {number + 1} has more values than the header has names; if its numbers hold commas, "
                "quote them or part the cells with semicolons"
            )


def check_rows(grid: Grid, header: int | None, data: pd.DataFrame) -> None:
    """`header` and the index of `data` are row numbers from 0."""
    if grid.separator == "," and header is not None:
        _check_width(grid, header, data)
    if grid.separator != " ":  # spaces leave no trace of an empty cell
        _check_last(grid, header, data)
