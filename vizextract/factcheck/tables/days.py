"""Arithmetic on dates, which are counted in days since the start of the year 1."""

import numpy as np
import pandas as pd

from vizextract.factcheck.tables.grid import TEXT
from vizextract.geometry import Array

EPOCH = 719162  # the days from the year 1 to 1970
EXCEL_EPOCH = EPOCH - 25569
SECONDS_A_DAY = 86400
FIRST_YEAR, END_YEAR = 1000, 3000  # numbers from the one to the other may be years
LAST_SERIAL = 1e5  # the greatest number that is taken for a spreadsheet's count of days
LAST_SECOND = 1e11  # and for Unix time in seconds, not milliseconds
SAMPLED = 1000  # numbers that tell the form of a column of dates


def days_from(moments: pd.Series) -> Array:
    """By the local clock."""
    ticks = moments.dt.tz_localize(None).to_numpy("datetime64[s]")
    return np.asarray(np.where(np.isnat(ticks), np.nan, ticks.astype(float) / SECONDS_A_DAY + EPOCH))


def dates_of(days: Array) -> Array:
    return np.asarray(np.floor(days - EPOCH).astype("datetime64[D]"))


def moments_of(days: Array) -> pd.Series:
    return pd.Series(((days - EPOCH) * SECONDS_A_DAY).round().astype("datetime64[s]"))


def _days(dates: Array) -> Array:
    return np.asarray(np.where(np.isnat(dates), np.nan, dates.astype("datetime64[D]").astype(float) + EPOCH))


def is_year(number: float) -> bool:
    return bool(FIRST_YEAR <= number < END_YEAR)


def years_of(days: Array) -> Array:
    """Dates as years with a fraction."""
    year = dates_of(days).astype("datetime64[Y]")
    return np.asarray(year.astype(float) + 1970 + (days - _days(year)) / (_days(year + 1) - _days(year)))


def _days_of_years(years: Array) -> Array:
    year = (np.floor(years) - 1970).astype("datetime64[Y]")
    return np.asarray(_days(year) + years % 1 * (_days(year + 1) - _days(year)))


def period_starts(days: Array, period: str | None) -> Array:
    """The first day of each date's period; weeks start on Monday."""
    if period in (None, "week", "day"):
        return days if period is None else days - days % (7 if period == "week" else 1)
    months = dates_of(days).astype("datetime64[M]")
    return _days(months - months.astype(np.int64) % {"year": 12, "quarter": 3, "month": 1}[str(period)])


def days_of_numbers(numbers: Array) -> Array:
    """Numbers that stand for dates, in the form that their median suggests."""
    middle = np.nanmedian(numbers[:: len(numbers) // SAMPLED + 1])
    if is_year(middle):
        return _days_of_years(np.where((numbers >= FIRST_YEAR) & (numbers < END_YEAR), numbers, np.nan))
    if is_year(middle / 100) or is_year(middle / 10_000):  # 202401 or 20240131
        digits = pd.Series(numbers * 100 + 1 if is_year(middle / 100) else numbers).round().astype("Int64").astype(TEXT)
        return days_from(pd.to_datetime(digits, format="%Y%m%d", errors="coerce"))
    if middle < LAST_SERIAL:
        return numbers + EXCEL_EPOCH
    seconds = numbers if middle < LAST_SECOND else numbers / 1000  # Unix time, which may be in milliseconds
    return np.asarray(seconds / SECONDS_A_DAY + EPOCH)
