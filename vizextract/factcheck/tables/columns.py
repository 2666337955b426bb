"""A table's columns, each of which can be seen as numbers, dates or labels. Each view is made when first needed."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from vizextract.errors import InputError, VizExtractError
from vizextract.factcheck.names import words
from vizextract.factcheck.tables.dates import days_of_texts, is_date
from vizextract.factcheck.tables.days import days_from
from vizextract.factcheck.tables.grid import TEXT
from vizextract.factcheck.tables.numbers import MISSING, is_number, numbers_of
from vizextract.factcheck.wording import listing
from vizextract.geometry import Array

Kind = Literal["number", "date", "text", "empty"]

SAMPLE = 400  # cells that tell a column's kind
MAJORITY = 0.6  # of those cells
LARGEST = 1e150  # of numbers, so that squares do not overflow


def text_of(cell: Any) -> str:
    """A cell as a person sees it."""
    if isinstance(cell, str):
        return " ".join(unicodedata.normalize("NFC", cell).split())
    if cell is None or cell is pd.NA or cell is pd.NaT or (isinstance(cell, Real) and cell != cell):
        return ""
    if isinstance(cell, datetime):
        return cell.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def kind_of(cell: Any) -> Kind:
    text = text_of(cell)
    if MISSING.fullmatch(text):
        return "empty"
    return "number" if is_number(text) else "date" if is_date(text) else "text"


def common_kind(cells: list[Any]) -> Kind:
    kinds: list[Kind] = [kind for kind in map(kind_of, cells) if kind != "empty"]
    candidates: tuple[Kind, ...] = ("number", "date")
    return next((one for one in candidates if kinds.count(one) >= MAJORITY * len(kinds)), "text") if kinds else "empty"


def sample_of(cells: pd.Series) -> list[Any]:
    if len(cells) > SAMPLE:
        cells = cells[cells.notna() & (cells != "")] if cells.dtype == TEXT else cells.dropna()
    return list(cells.iloc[np.unique(np.linspace(0, len(cells) - 1, min(SAMPLE, len(cells))).astype(int))])


@dataclass(frozen=True, eq=False)
class Column:
    """`point` is the decimal mark of its text, and `order` that of day and month, where it was given."""

    name: str
    cells: pd.Series
    kind: Kind
    point: str = "."
    order: str | None = None

    @cached_property
    def _distinct(self) -> tuple[Array, pd.Series]:
        """Each row's place among the distinct cells, which are in order of first appearance; -1 for none."""
        cells = self.cells
        if cells.dtype == object:
            cells = cells.map(lambda cell: cell if isinstance(cell, Real | Decimal | date) else text_of(cell))
        codes, distinct = pd.factorize(cells)
        return codes, pd.Series(distinct)

    def _spread(self, values: Array) -> Array:
        return np.asarray(np.append(values, np.nan)[self._distinct[0]])

    def _texts(self) -> pd.Series:
        distinct = self._distinct[1]
        return distinct.str.strip() if distinct.dtype == TEXT else distinct.map(text_of).astype(TEXT)

    @property
    def variety(self) -> int:
        return len(self._distinct[1])

    @cached_property
    def _labelled(self) -> tuple[Array, list[str]]:
        texts = self._texts().str.replace(r"\s+", " ", regex=True)
        codes, _ = pd.factorize(texts.str.normalize("NFKC").str.lower().str.rstrip(".").where(texts != ""))
        first = np.unique(codes, return_index=True)[1][int((codes < 0).any()) :]
        return np.append(codes, -1)[self._distinct[0]], texts.iloc[first].str.normalize("NFC").tolist()

    @property
    def codes(self) -> Array:
        """Each row's place in `labels`, which ignore letter case and stray spaces; -1 for an empty cell."""
        return self._labelled[0]

    @property
    def labels(self) -> list[str]:
        return self._labelled[1]

    @cached_property
    def _by_code(self) -> tuple[Array, Array]:
        order = np.argsort(self.codes.astype(np.int16 if len(self.labels) < 2**15 else np.int64), kind="stable")
        return order, np.searchsorted(self.codes[order], np.arange(len(self.labels) + 1))

    def rows(self, code: int) -> Array:
        order, starts = self._by_code
        return order[starts[code] : starts[code + 1]]

    @cached_property
    def numbers(self) -> Array:
        if pd.api.types.is_numeric_dtype(self.cells):
            numbers = self.cells.to_numpy(float, na_value=np.nan)
        else:
            numbers, distinct = numbers_of(self._texts(), self.point), self._distinct[1]
            if distinct.dtype != TEXT:  # a stored number has no decimal mark
                stored = distinct.map(lambda cell: isinstance(cell, Real | Decimal)).to_numpy(bool)
                numbers = np.where(stored, distinct.astype(object).where(stored).to_numpy(float), numbers)
            numbers = self._spread(numbers)
        return np.asarray(np.where(abs(numbers) < LARGEST, numbers, np.nan))

    @cached_property
    def unread(self) -> str | None:
        """A cell that is neither a number nor a usual sign for a missing one."""
        if pd.api.types.is_numeric_dtype(self.cells):
            return None
        codes, distinct = self._distinct
        texts = map(text_of, distinct.iloc[np.unique(codes[np.isnan(self.numbers) & (codes >= 0)])])
        return next((text for text in texts if not MISSING.fullmatch(text)), None)

    @cached_property
    def days(self) -> Array:
        if pd.api.types.is_datetime64_any_dtype(self.cells):
            return days_from(self.cells)
        try:
            return self._spread(days_of_texts(self._texts(), self.order))
        except InputError as error:
            raise InputError(f"in the column {self.name!r}, {error}") from None


@dataclass(frozen=True, eq=False)
class Sheet:
    """`title` is the text above the header. A sheet that is not `terminated` comes from text without a last newline."""

    name: str | None
    columns: tuple[Column, ...]
    title: str = ""
    terminated: bool = True
    empty: tuple[str, ...] = ()  # the names of the columns that hold nothing

    @property
    def length(self) -> int:
        return len(self.columns[0].cells)

    def column(self, name: str) -> Column:
        """The one that a user named, in any case or spacing."""
        exact = [column for column in self.columns if column.name == name]
        found = exact or [column for column in self.columns if words(column.name) == words(name)]
        if len(found) != 1:
            count = "several columns" if found else "no column"
            raise VizExtractError(f"the table has {count} {name!r}; it has {listing([c.name for c in self.columns])}")
        return found[0]

    def only(self, rows: Array) -> "Sheet":
        return replace(self, columns=tuple(replace(one, cells=one.cells.iloc[rows]) for one in self.columns))
