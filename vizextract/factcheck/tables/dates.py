"""Dates as tables spell them. These work on whole columns at once, and forgive no OCR slips."""

import re

import numpy as np
import pandas as pd

from vizextract.errors import InputError
from vizextract.factcheck.tables.days import dates_of, days_from
from vizextract.geometry import Array

LONGEST_YEAR = 366  # days
MOSTLY = 0.5  # of a column's dates
PROBED = 200  # cells of a column that tell which rewrites it needs
_SLASHED = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b"
_REWRITES = {
    r"(?i)^(\d{4})[-/ ]?M(\d\d?)$": r"\1-\2-01",
    r"^(\d\d?)[-/.](\d{4})$": r"\2-\1-01",
    r"(?i)^([a-z]{3,9})\.?[-' ]+(\d\d)$": r"1 \1 \2",
    r"(?i)(\d)(?:st|nd|rd|th)\b": r"\1",
    r"(\d:\d\d(?:\.\d+)?) ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)$": r"\1",
    r"^(\d{4})[年/.] ?(\d\d?)[月/.] ?(\d\d?)日?": r"\1-\2-\3",
    **{rf"(?i)^(?:(\d{{4}})[-/ ]?Q{n}|Q{n}[-/ ]?(\d{{4}}))$": rf"\1\2-{3 * n - 2:02}-01" for n in range(1, 5)},
}
_DATELIKE = re.compile(
    r"(?i)\d{4}[-/年 ]?[QM]\d|Q\d[-/ ]?\d{4}|\d{4}[-/年]\d|\d{1,4}([-/.]) ?\d\d?\1 ?\d\d|\d\d?[-/]\d{4}"
    r"|(?=.*\d\d)[\w ,.-]*?(?<![a-z])(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
)


def is_date(text: str) -> bool:
    return bool(_DATELIKE.match(text)) and not re.fullmatch(r"\d{1,3}(\.\d\d\d?)*\.\d{3}", text)


def _parsed(texts: pd.Series) -> Array:
    days = days_from(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True, cache=False))
    rest = np.flatnonzero(np.isnan(days))
    rest = rest[[is_date(text) for text in texts.iloc[rest]]]
    if len(rest):
        days[rest] = days_from(pd.to_datetime(texts.iloc[rest], format="mixed", errors="coerce", utc=True))
    return days


def _in_order(texts: pd.Series, order: str) -> Array:
    texts = texts.str.replace(_SLASHED, r"\3-\2-\1" if order == "dmy" else r"\3-\1-\2", regex=True)
    texts = texts.str.replace(r"^([0-4]\d)-", r"20\1-", regex=True).str.replace(r"^([5-9]\d)-", r"19\1-", regex=True)
    return days_from(pd.to_datetime(texts, format="ISO8601", errors="coerce", cache=False))


def _monthly(days: Array) -> bool:
    """Whether dates are the first days of months, over more than a year."""
    dates = dates_of(days[np.isfinite(days)])
    return bool((dates == dates.astype("datetime64[M]")).all() and np.ptp(dates.astype(int)) > LONGEST_YEAR)


def days_of_texts(texts: pd.Series, order: str | None) -> Array:
    """NaN for what is no date. Raises `InputError` where day and month could be either way round."""
    for pattern, form in _REWRITES.items():
        if texts.iloc[:: len(texts) // PROBED + 1].str.count(pattern).any():
            texts = texts.str.replace(pattern, form, regex=True)
    if texts.str.match(_SLASHED).mean() < MOSTLY:
        return _parsed(texts)
    if not order and texts.str.match(r"\d\d?\.").any():  # 31.01.2024 always has its day first
        order = "dmy"
    readings = [_in_order(texts, one) for one in ([order] if order else ["dmy", "mdy"])]
    merits = [(np.isfinite(days).sum(), np.isfinite(days).any() and _monthly(days)) for days in readings]
    differ = np.flatnonzero(abs(readings[0] - readings[-1]) > 0)
    if len(differ) and merits[0] == merits[-1]:
        raise InputError(f"{texts.iloc[differ[0]]} may have its day or its month first; give --dates dmy or mdy")
    return readings[merits.index(max(merits))]
