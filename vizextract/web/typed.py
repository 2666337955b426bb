"""Numbers and dates as people type them."""

import math
from contextlib import suppress

from vizextract.errors import InputError
from vizextract.reading.axes.dates import ORDERS, days_of, iso_date, parse_dates
from vizextract.reading.axes.numbers import parse_number
from vizextract.web.edits import Typed

LARGEST = 1e100


def is_blank(typed: Typed) -> bool:
    return typed is None or not str(typed).strip()


def text_of(typed: Typed) -> str:
    return f"{typed:.15g}" if isinstance(typed, float) else str("" if typed is None else typed).strip()


def number_of(typed: Typed) -> float:
    text, number = text_of(typed), math.nan
    try:
        number = float(text)
    except ValueError:
        readings = [reading for point in ".," if (reading := parse_number(text, point)) is not None]
        if "," in text and len(set(readings)) > 1:
            raise InputError(f"{text} could be {readings[0]:g} or {readings[1]:g}; write one of those") from None
        number = readings[0] if readings else number
    if not abs(number) < LARGEST:
        raise InputError(f"{text!r} is not a number" if math.isnan(number) else f"{text} is too large")
    return number


def date_of(typed: Typed) -> str:
    """As ISO text, with a time only where it has one."""
    text = text_of(typed)
    readings = {day for order in ORDERS for day in parse_dates([text], order) if day is not None}
    with suppress(ValueError):
        readings = {days_of(text)}
    if len(readings) != 1:
        cause = "could have the day or the month first" if readings else "is not a date"
        raise InputError(f"{text!r} {cause}; write it like 2024-03-31")
    [days] = readings
    return iso_date(days, precision=1 if days.is_integer() else 0)


def value_of(typed: Typed, scale: str) -> float | str:
    """A value that has a place on such a scale."""
    if scale == "date":
        return date_of(typed)
    if (number := number_of(typed)) <= 0 and scale == "log":
        raise InputError(f"{number:g} has no place on a log axis")
    return number
