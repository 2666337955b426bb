"""Keeps the rows of a table that meet the user's conditions."""

import operator
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from vizextract.errors import VizExtractError
from vizextract.factcheck.tables.columns import Column, Sheet, text_of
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


def _holds(sheet: Sheet, condition: str) -> Array:
    if not (found := _CONDITION.fullmatch(condition.strip())):
        raise VizExtractError(f"a condition looks like region=North or year>=2000, not {condition!r}")
    column, sign = sheet.column(found[1].strip("'\"")), found[2]
    texts = [text_of(text).strip("'\"") for text in found[3].split("|")]
    if sign in _ORDERINGS:
        levels, bound = _levels(column, texts[0])
        if column.kind == "text" or np.isnan(bound):
            raise VizExtractError(f"{condition!r} must compare a column of numbers or dates with one of them")
        return np.asarray(_ORDERINGS[sign](levels, bound))
    if column.kind == "text":
        wanted = {text.lower() for text in texts}
        codes = [code for code, label in [*enumerate(column.labels), (-1, "")] if label.lower() in wanted]
        return np.asarray(np.isin(column.codes, codes) != (sign == "!="))
    return np.asarray(np.any([np.equal(*_levels(column, text)) for text in texts], axis=0) != (sign == "!="))


def filtered(sheet: Sheet, conditions: list[str]) -> Sheet:
    kept = np.ones(sheet.length, bool)
    for condition in conditions:
        if not (kept := kept & _holds(sheet, condition)).any():
            raise VizExtractError(f"no row is left by the condition {condition!r}")
    return sheet.only(np.flatnonzero(kept)) if conditions else sheet
