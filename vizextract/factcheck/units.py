"""The magnitudes and units that labels and column names state."""

import re

from vizextract.factcheck.names import EXACT, MAGNITUDES, likeness
from vizextract.reading.text.captions import unit_of

_DERIVED = re.compile(r"%|\b(?:per(?:cent)?|share|index|change|growth|cumulative|log|rolling|moving|adjusted)\b")
_POWER = re.compile(r"(?:[(\[×x$] ?|\bin )1((?:,?0){2,})(?!\d)|\b1((?:,?0){2,})s\b")


def magnitude(*texts: str | None) -> float | None:
    """What one unit stands for, by the first of some labels that says: 1000 for `Sales (thousands)`."""
    for text in filter(None, texts):
        text = re.sub(r"\bper (?!cent)\S+", "", text.replace("_", " ").casefold())
        if power := _POWER.search(text):
            return float("1" + (power[1] or power[2]).replace(",", ""))
        for pattern, size in MAGNITUDES.items():
            if re.search(pattern, text):
                return size
    return None


def other_units(label: str | None, column: str) -> bool:
    """Whether both state a unit, and the two differ by more than a magnitude."""
    units = [unit_of(text) or "" for text in (label, column)]
    return all(units) and not any(map(magnitude, units)) and likeness(*units) < EXACT


def derived(label: str | None, column: str) -> bool:
    """Whether a label speaks of something worked out from a column's values, such as their growth."""
    return bool(set(_DERIVED.findall((label or "").lower())) - set(_DERIVED.findall(column.lower().replace("_", " "))))


def factors(drawn: float | None, stored: float | None) -> list[float]:
    """What the table's values may have to be multiplied by, given the magnitudes stated; the likeliest first.

    Where one side states none it may be in any usual unit, as ticks such as `40%` and `2K` are read as plain numbers.
    """
    stated = float(f"{(stored or 1) / (drawn or 1):.6g}")
    if drawn and stored:
        return [stated]
    return list(dict.fromkeys([1.0, stated, 1e2, 1e-2, 1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9]))
