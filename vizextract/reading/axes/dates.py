"""Printed dates, as days since the start of the year 1."""

import re
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise

FINE = 1 / (24 * 60)  # days: where a pixel is under a minute, times have seconds
_ISO = ("%Y-%m-%d", "%Y-%m", "%Y/%m/%d", "%Y/%m", "%m/%Y", "%m-%Y")
_NAMED = (
    "%b%Y",
    "%B%Y",
    "%b-%Y",
    "%Y%b",
    "%Y-%b",
    "%b%d,%Y",
    "%B%d,%Y",
    "%d%b%Y",
    "%d%B%Y",
    "%d-%b-%Y",
    "%b'%y",
    "%b’%y",
    "%d-%b-%y",
)
ORDERS = (("%m/%d/%Y", "%m/%d/%y"), ("%d/%m/%Y", "%d/%m/%y", "%d.%m.%Y", "%d-%m-%Y"))  # the ticks' spacing decides
_YEARLESS = ("%b", "%B", "%b%d", "%d%b")
_LEAP_YEAR = 2000
# A recogniser may take a colon for a point, and lose the space after a whole date.
_TIME = re.compile(
    r"(?:^|(?<=[ T])|(?<=\d{4}[-/]\d\d[-/]\d\d))(?P<hour>\d\d?)"
    r"(?:(?P<mark>[:.])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r" ?(?:(?P<half>[aApP])\.?[mM]\.?)?$"
)
_DAY_AND_HOUR = re.compile(r"(\d\d)-(\d\d) ?(\d\d)(?::(\d\d))?")  # as matplotlib writes a day or two
_DAY_ALONE = re.compile(r"[A-Z][a-z]{2}[- ]?\d\d?|\d\d?[- ]?[A-Z][a-z]{2}")  # stands for its midnight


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


def _split_time(text: str) -> tuple[str, float | None]:
    """A label without the time of day at its end, and that time in hours."""
    found = _TIME.search(text := text.strip())
    if not found or not (found["minute"] or found["half"]) or (found["mark"] == "." and not found.start()):
        return text, None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] in "pP")
    return text[: found.start()].rstrip("T, "), hour + int(found["minute"] or 0) / 60 + int(found["second"] or 0) / 3600


def _days(moment: datetime) -> float:
    return (moment - datetime.min) / timedelta(days=1)


def days_of(iso: str) -> float:
    """The days of an ISO date, month or year. Raises `ValueError` for other text."""
    return _days(datetime.fromisoformat(iso + {4: "-01-01", 7: "-01"}.get(len(iso), "")).replace(tzinfo=None))


def parse_dates(texts: list[str], order: tuple[str, ...]) -> list[float | None]:
    """The days of an axis' labels, in drawn order. A bare month takes its year from its neighbours."""
    split = [_split_time(text) for text in texts]
    texts, hours = ["".join(day.split()) for day, _ in split], [time for _, time in split]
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
    days = [_days(moment) + (time or 0) / 24 if moment else None for moment, time in zip(moments, hours, strict=True)]
    for step in (1, -1):
        for before, index in pairwise(range(len(texts))[::step]):
            if days[index] is None and not texts[index] and None not in (near := days[before], time := hours[index]):
                days[index] = near + step * (step * (time / 24 - near) % 1 or 1)  # type: ignore[operator]
    return days


def _since_first_midnight(moments: list[list[int]]) -> list[float | None]:
    """The hours of labels that have a month, a day, an hour and a minute, but no year."""
    year = _LEAP_YEAR + all(parts[:2] != [2, 29] for parts in moments)
    try:
        days = [_days(datetime(year, month, day, hour, minute)) for month, day, hour, minute in moments]
    except ValueError:
        return [None] * len(moments)
    return [round((day - int(days[0])) % 365 * 24, 6) for day in days]


def parse_times(texts: list[str]) -> list[float | None]:
    """The hours of labels such as `6:30` or `3 pm`, in drawn order. They count on past 24 after midnight.

    Those of a stopwatch, such as `45:30`, come out in the unit of their first part.
    """
    if all(found := [_DAY_AND_HOUR.fullmatch(text.strip()) for text in texts]) and len(texts) > 2:
        return _since_first_midnight([[int(part or 0) for part in own.groups()] for own in found if own])
    hours = [time if not day or _DAY_ALONE.fullmatch(day) else None for day, time in map(_split_time, texts)]
    if sum(time is not None for time in hours) < max(2, len(texts) / 2):
        return [None] * len(texts)
    hours = [
        0.0 if time is None and _DAY_ALONE.fullmatch(text) else time for text, time in zip(texts, hours, strict=True)
    ]
    known = [time for time in hours if time is not None]
    falls = sum(after <= before for before, after in pairwise(known))
    if max(known) > 24 or (falls > len(known) / 2 and len(set(known)) == len(known)):  # a stopwatch, or an upright axis
        return hours
    last = -1.0
    for index, time in enumerate(hours):
        if time is not None:
            hours[index] = last = time + 24 * ((last - time) // 24 + 1)
    return hours


def iso_date(days: float, precision: float) -> str:
    """The date, with its time only where a pixel is well under a day."""
    days = min(max(days, 0), _days(datetime.max) - 2)
    if precision < FINE:
        return (datetime.min + timedelta(seconds=round(days * 86400))).isoformat(timespec="seconds")
    if precision < 0.2:
        return (datetime.min + timedelta(minutes=round(days * 24 * 60))).isoformat(timespec="minutes")
    return (datetime.min + timedelta(days=round(days))).date().isoformat()
