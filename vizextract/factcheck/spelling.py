"""Numbers and dates as tables spell them. These work on whole columns at once, and forgive no OCR slips."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from vizextract.errors import InputError
from vizextract.geometry import Array

TEXT = "string[pyarrow]"
EPOCH = 719162  # the days from the year 1 to 1970
MISSING = re.compile(r"(?i)|[-–—.…:?*x]+|n\.?/?[ad]\.?|nan|null|none|nil|missing|#[a-z/0]+[!?]?|\[[a-z]\]")
_MARKS = r"\s*(?:[*†‡¹²³⁴⁵]+|\[\w{1,6}\]|\([a-zA-Z]{1,4}\.?\))$|^(?:[A-Z]{0,2}\$|USD|EUR|GBP|CHF)|(?:USD|EUR|GBP|CHF)$"
_NOISE = "[\\s\u00a0\u202f\u2009'’\"$€£¥₹%]"
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{0}]\d{{2,3}})*[{0}]\d{{3}}(?:[{1}]\d*)?"
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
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


def _bare(texts: pd.Series) -> pd.Series:
    texts = texts.str.replace(_MARKS, "", regex=True).str.normalize("NFKC").str.replace(_NOISE, "", regex=True)
    return texts.str.replace(r"^[−–]|^\((.*)\)$", r"-\1", regex=True)


def _floats(texts: pd.Series) -> Array:
    return np.array(texts.str.removeprefix("+").astype("float64[pyarrow]").to_numpy(float, na_value=np.nan))


def numbers_of(texts: pd.Series, point: str) -> Array:
    """NaN for what is no number. `point` is the decimal mark."""
    simple = texts.str.fullmatch(_NUMBER.replace(r"\.", f"[{point}]")).to_numpy(bool, na_value=False)
    numbers = _floats(texts.where(simple).str.replace(point, ".", regex=False))
    group, rest = "," if point == "." else ".", _bare(texts[~simple])
    rest = rest.where(rest.str.fullmatch(_GROUPED.format(group, point)) | ~rest.str.contains(group, regex=False))
    rest = rest.str.replace(group, "", regex=False).str.replace(point, ".", regex=False)
    numbers[~simple] = _floats(rest.where(rest.str.fullmatch(_NUMBER).fillna(False)))
    return numbers


def is_number(text: str) -> bool:
    bare = re.sub(_NOISE, "", unicodedata.normalize("NFKC", re.sub(_MARKS, "", text)))
    return bool(re.fullmatch(r"[-+−–(]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\)?", bare)) and not is_date(text)


def is_date(text: str) -> bool:
    return bool(_DATELIKE.match(text)) and not re.fullmatch(r"\d{1,3}(\.\d\d\d?)*\.\d{3}", text)


def decimal_marks(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """The decimal mark of each number that shows one beyond doubt, and the numbers like 1,234 that go with either."""
    marks, open_ones = [], []
    for text in filter(is_number, texts):
        bare = re.sub(r"[^\d.,]", "", re.sub(rf"{_MARKS}|[eE][-+]?\d+$", "", text))
        if _EITHER.fullmatch(bare):
            open_ones.append(text)
        elif signs := re.findall("[.,]", bare):
            marks.append(signs[-1] if signs.count(signs[-1]) == 1 else ".,".replace(signs[-1], ""))
    return marks, open_ones


def days_from(moments: pd.Series) -> Array:
    """Days since the start of the year 1, by the local clock."""
    ticks = moments.dt.tz_localize(None).to_numpy("datetime64[s]")
    return np.asarray(np.where(np.isnat(ticks), np.nan, ticks.astype(float) / 86400 + EPOCH))


def _parsed(texts: pd.Series) -> Array:
    days = days_from(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True, cache=False))
    rest = np.flatnonzero(np.isnan(days))
    if len(rest := rest[[is_date(text) for text in texts.iloc[rest]]]):
        days[rest] = days_from(pd.to_datetime(texts.iloc[rest], format="mixed", errors="coerce", utc=True))
    return days


def _in_order(texts: pd.Series, order: str) -> Array:
    texts = texts.str.replace(_SLASHED, r"\3-\2-\1" if order == "dmy" else r"\3-\1-\2", regex=True)
    texts = texts.str.replace(r"^([0-4]\d)-", r"20\1-", regex=True).str.replace(r"^([5-9]\d)-", r"19\1-", regex=True)
    return days_from(pd.to_datetime(texts, format="ISO8601", errors="coerce", cache=False))


def _monthly(days: Array) -> bool:
    """Whether dates are the first days of months, over more than a year."""
    dates = (days[np.isfinite(days)] - EPOCH).astype("datetime64[D]")
    return bool((dates == dates.astype("datetime64[M]")).all() and np.ptp(dates.astype(int)) > 366)


def days_of_texts(texts: pd.Series, order: str | None) -> Array:
    """NaN for what is no date. Raises `InputError` where day and month could be either way round."""
    for pattern, form in _REWRITES.items():
        if texts.iloc[:: len(texts) // 200 + 1].str.count(pattern).any():
            texts = texts.str.replace(pattern, form, regex=True)
    if texts.str.match(_SLASHED).mean() < 0.5:
        return _parsed(texts)
    dotted = bool(texts.str.match(r"\d\d?\.").any())
    readings = [_in_order(texts, one) for one in ([order] if order else ["dmy"] if dotted else ["dmy", "mdy"])]
    merits = [(np.isfinite(days).sum(), np.isfinite(days).any() and _monthly(days)) for days in readings]
    differ = np.flatnonzero(abs(readings[0] - readings[-1]) > 0)
    if len(differ) and merits[0] == merits[-1]:
        raise InputError(f"{texts.iloc[differ[0]]} may have its day or its month first; give --dates dmy or mdy")
    return readings[merits.index(max(merits))]
