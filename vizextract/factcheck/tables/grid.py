"""Cells as a file or a database stores them, and the limits on their number."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from vizextract.errors import InputError
from vizextract.geometry import Array

TEXT = "string[pyarrow]"  # the type of a column of text
MOST_CELLS = 50_000_000
MOST_COLUMNS = 5000


@dataclass(frozen=True)
class Grid:
    """Cells as they were stored. Unless it is `headed`, the header is somewhere among the rows.

    `widths` holds the number of cells in each row of delimited text, and `terminated` says that it ends in a newline.
    """

    cells: pd.DataFrame
    headed: bool = True
    separator: str | None = None
    widths: Array | None = None
    terminated: bool = True


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(f"it has more than {MOST_CELLS:,} cells or {MOST_COLUMNS:,} columns")


def from_frame(frame: pd.DataFrame) -> Grid:
    check_size(*frame.shape)
    counting = isinstance(frame.index, pd.RangeIndex) and frame.index.start == 0 and frame.index.name is None
    frame = frame if counting else frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame.columns]
    return Grid(frame.set_axis(names, axis=1))


def padded(rows: Collection[Sequence[Any]]) -> pd.DataFrame:
    """Rows of any lengths as a frame."""
    check_size(len(rows), width := max(map(len, rows), default=0))
    return pd.DataFrame([[*row, *[None] * (width - len(row))] for row in rows], dtype=object)
