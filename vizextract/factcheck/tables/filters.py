"""Keeps the rows of a table that meet the user's conditions."""

import operator
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from vizextract.errors import VizExtractError
from vizextract.factcheck.tables.columns import Column, text_of
from vizextract.factcheck.tables.dates import is_date
from vizextract.factcheck.tables.days import years_of
from vizextract.factcheck.tables.grid import TEXT
from vizextract.geometry import Array

_CONDITION = re.compile(r"(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*)", re.DOTALL)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _levels(column: Column, text: str) -> tuple[Array, float]:
    """A column's numbers or days, and a typed value in the same terms. Against a bare year, a date is its year."""
    typed = Column(column.name, pd.Series([text], dtype=TEXT), column.kind, order=column.order)
    if column.kind == "date" and not is_date(text):
        return np.floor(years_of(column.days)), typed.numbers[0]
    if column.kind == "date":
        return (column.days if ":" in text else np.floor(column.days)), typed.days[0]
    return column.numbers, (typed if np.isfinite(typed.numbers[0]) else replace(typed, point=",")).numbers[0]


@dataclass(frozen=True)
class Condition:
    """`text` is as the user typed it. It holds for any of its `values`."""

    text: str
    column: str
    sign: str
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if not (found := _CONDITION.fullmatch(text.strip())):
            raise VizExtractError(f"a condition looks like region=North or year>=2000, not {text!r}")
        values = tuple(text_of(value).strip("'\"") for value in found[3].split("|"))
        return cls(text, found[1].strip("'\""), found[2], values)

    def holds(self, column: Column) -> Array:
        """For each of a column's cells."""
        if self.sign in _ORDERINGS:
            levels, bound = _levels(column, self.values[0])
            if column.kind == "text" or np.isnan(bound):
                raise VizExtractError(f"{self.text!r} must compare a column of numbers or dates with one of them")
            return np.asarray(_ORDERINGS[self.sign](levels, bound))
        if column.kind == "text":
            wanted = {value.lower() for value in self.values}
            codes = [code for code, label in [*enumerate(column.labels), (-1, "")] if label.lower() in wanted]
            equal = np.isin(column.codes, codes)
        else:
            equal = np.any([np.equal(*_levels(column, value)) for value in self.values], axis=0)
        return np.asarray(equal != (self.sign == "!="))


def kept_rows(length: int, conditions: list[tuple[Condition, Column]]) -> Array:
    kept = np.ones(length, bool)
    for condition, column in conditions:
        if not (kept := kept & condition.holds(column)).any():
            raise VizExtractError(f"no row is left by the condition {condition.text!r}")
    return np.flatnonzero(kept)
