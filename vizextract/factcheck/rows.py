"""Filters and aggregates a table's rows as the user asks."""

import operator
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from vizextract.errors import VizExtractError
from vizextract.factcheck.columns import Column, Sheet, text_of
from vizextract.factcheck.names import words
from vizextract.factcheck.spelling import EPOCH, TEXT, is_date
from vizextract.geometry import Array

MOST_LISTED = 12
_CONDITION = re.compile(r"(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*)", re.DOTALL)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def listing(names: list[str]) -> str:
    more = len(names) - MOST_LISTED
    return ", ".join(map(repr, names[:MOST_LISTED])) + f" and {more} more" * (more > 0)


def column_named(sheet: Sheet, name: str) -> Column:
    exact = [column for column in sheet.columns if column.name == name]
    found = exact or [column for column in sheet.columns if words(column.name) == words(name)]
    if len(found) != 1:
        count = "several columns" if found else "no column"
        raise VizExtractError(f"the table has {count} {name!r}; it has {listing([c.name for c in sheet.columns])}")
    return found[0]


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
    column, sign = column_named(sheet, found[1].strip("'\"")), found[2]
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


def _dates(days: Array) -> Array:
    return np.asarray(np.floor(days - EPOCH).astype("datetime64[D]"))


def _days(dates: Array) -> Array:
    return np.asarray(np.where(np.isnat(dates), np.nan, dates.astype("datetime64[D]").astype(float) + EPOCH))


def years_of(days: Array) -> Array:
    """Dates as years with a fraction."""
    year = _dates(days).astype("datetime64[Y]")
    return np.asarray(year.astype(float) + 1970 + (days - _days(year)) / (_days(year + 1) - _days(year)))


def days_of_years(years: Array) -> Array:
    year = (np.floor(years) - 1970).astype("datetime64[Y]")
    return np.asarray(_days(year) + years % 1 * (_days(year + 1) - _days(year)))


def period_starts(days: Array, period: str | None) -> Array:
    """The first day of each date's period; weeks start on Monday."""
    if period in (None, "week", "day"):
        return days if period is None else days - days % (7 if period == "week" else 1)
    months = _dates(days).astype("datetime64[M]")
    return _days(months - months.astype(np.int64) % {"year": 12, "quarter": 3, "month": 1}[str(period)])


def aggregated(x: Array, y: Array, how: str) -> tuple[Array, Array]:
    values = pd.Series(y).groupby(x).agg(how)
    return values.index.to_numpy(float), values.to_numpy(float)
