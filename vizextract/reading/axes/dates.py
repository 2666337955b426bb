"""Printed dates, as days since the start of the year 1."""

import re
from datetime import datetime, timedelta
from functools import cache

_ISO = ("%Y-%m-%d", "%Y-%m", "%Y/%m/%d", "%Y/%m", "%Y-%m-%d%H:%M", "%m/%Y", "%m-%Y")
_NAMED = ("%b%Y", "%B%Y", "%b-%Y", "%Y%b", "%Y-%b", "%b%d,%Y", "%B%d,%Y", "%d%b%Y", "%d%B%Y", "%d-%b-%Y")
ORDERS = (("%m/%d/%Y", "%m/%d/%y"), ("%d/%m/%Y", "%d/%m/%y", "%d.%m.%Y", "%d-%m-%Y"))  # the ticks' spacing decides
_YEARLESS = ("%b", "%B", "%b%d", "%d%b")
_LEAP_YEAR = 2000


def _outline(text: str) -> str:
    """The runs of digits and letters, and what parts them."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))


@cache
def _by_outline(formats: tuple[str, ...]) -> dict[str, list[str]]:
    """Trying every format on every label would take longer than the networks do."""
    outlines = [_outline(datetime(_LEAP_YEAR, 1, 1).strftime(pattern)) for pattern in formats]
    return {outline: [p for p, own in zip(formats, outlines, strict=True) if own == outline] for outline in outlines}


def _parse(text: str, formats: tuple[str, ...]) -> datetime | None:
    for pattern in _by_outline(formats).get(_outline(text), ()):
        try:
            return datetime.strptime(text, pattern)
        except ValueError:
            continue
    return None


def _days(moment: datetime) -> float:
    return (moment - datetime.min) / timedelta(days=1)


def days_of(iso: str) -> float:
    """The days of an ISO date, month or year. Raises `ValueError` for other text."""
    return _days(datetime.fromisoformat(iso + {4: "-01-01", 7: "-01"}.get(len(iso), "")).replace(tzinfo=None))


def parse_dates(texts: list[str], order: tuple[str, ...]) -> list[float | None]:
    """The days of an axis' labels, in drawn order. A bare month takes its year from its neighbours."""
    texts = ["".join(text.split()) for text in texts]
    if all(re.fullmatch(r"\d*", text) for text in texts):
        return [None] * len(texts)
    moments = [_parse(text, ("%Y", *_ISO, *_NAMED, *order)) for text in texts]
    yearless = tuple(f"%Y {pattern}" for pattern in _YEARLESS)
    for step in (1, -1):
        known = None
        for index in range(len(texts))[::step]:
            if not moments[index] and known and (bare := _parse(f"{_LEAP_YEAR} {texts[index]}", yearless)):
                wrapped = ((bare.month, bare.day) <= (known.month, known.day)) == (step > 0)
                moments[index] = _parse(f"{known.year + step * wrapped} {texts[index]}", yearless)
            known = moments[index] or known
    return [_days(moment) if moment else None for moment in moments]


def iso_date(days: float, precision: float) -> str:
    """The date, with its time only where a pixel is well under a day."""
    days = min(max(days, 0), _days(datetime.max) - 2)
    if precision < 0.2:
        return (datetime.min + timedelta(minutes=round(days * 24 * 60))).isoformat(timespec="minutes")
    return (datetime.min + timedelta(days=round(days))).date().isoformat()
