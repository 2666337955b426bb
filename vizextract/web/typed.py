"""Numbers and dates as people type them."""

import math
import re
from contextlib import suppress

from vizextract.errors import InputError
from vizextract.export.shapes.shape import risk_table_fault
from vizextract.reading.axes.dates import ORDERS, days_of, iso_date, parse_dates
from vizextract.reading.axes.numbers import parse_number
from vizextract.web.edits import Typed

LARGEST = 1e100
# The reader of tick labels forgives what a recogniser gets wrong, such as "lol" for 101. Typed text is held to more.
_TYPED_NUMBER = re.compile(
    r"[-+−–]? ?[$€£¥₹]?[-−–]?(\d{1,3}([ \u00a0\u202f']\d{3})+([.,]\d+)?|[\d.,]*\d\.?)"  # digits, perhaps grouped
    r"([eE][-+−–]?\d+|( ?[×x*·] ?10)?(\^[-−–]?\d+|[⁻⁺]?[⁰¹²³⁴-⁹]+))?"  # a power of ten
    r" ?([kKMBGT]|bn|mn)? ?(%|°[CF]?|[$€£])?"
)


def is_blank(typed: Typed) -> bool:
    return typed is None or not str(typed).strip()


def text_of(typed: Typed) -> str:
    return f"{typed:.15g}" if isinstance(typed, float) else str("" if typed is None else typed).strip()


def number_of(typed: Typed) -> float:
    text, number = text_of(typed), math.nan
    if re.fullmatch(r"[-+\d.,]+ ?m", text):
        raise InputError(f"the m of {text} could be milli, million or a unit; write the number in full")
    if not _TYPED_NUMBER.fullmatch(text):
        raise InputError(f"{text!r} is not a number")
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


def number_on(typed: Typed, scale: str | None) -> float:
    """A number that has a place on such a scale."""
    if (number := number_of(typed)) <= 0 and scale == "log":
        raise InputError(f"{number:g} has no place on a log axis")
    return number


def value_of(typed: Typed, scale: str) -> float | str:
    return date_of(typed) if scale == "date" else number_on(typed, scale)


def _parts_of(typed: Typed) -> list[str]:
    """The parts of a list, which semicolons separate, or commas with a space after them."""
    return [part for part in re.split(r";|,\s", text_of(typed)) if part.strip()]


def numbers_on(typed: Typed, scale: str | None) -> tuple[float, ...]:
    return tuple(number_on(part, scale) for part in _parts_of(typed))


def numbers_at_risk(typed: Typed) -> tuple[tuple[float, int], ...]:
    pairs = [part.split(":") for part in _parts_of(typed)]
    if not all(len(pair) == 2 and re.fullmatch("[0-9]{1,9}", pair[1].strip()) for pair in pairs):
        raise InputError("write each time with its number at risk, like 0: 120; 12: 85")
    table = tuple((number_of(time), int(count)) for time, count in pairs)
    if table and (fault := risk_table_fault(table)):
        raise InputError(f"the numbers at risk {fault}")
    return table
