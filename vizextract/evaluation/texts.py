"""Compares texts, and turns those that stand for numbers into them."""

import math
from unicodedata import normalize

from vizextract.axes.stored import level_of
from vizextract.chart import Value

YEAR = 365.2425  # days


def bare(text: Value) -> str:
    """Without what a picture does not show for sure: spacing, the kind of dash, and compatibility forms."""
    text = f"{text:.12g}" if isinstance(text, float) else text or ""
    return "".join(normalize("NFKC", text).replace("−", "-").split())


def edits(one: Value, other: Value) -> int:
    """The Levenshtein distance."""
    second = bare(other)
    above = list(range(len(second) + 1))
    for letter in bare(one):
        row = [above[0] + 1]
        for place, against in enumerate(second):
            row.append(min(above[place] + (letter != against), above[place + 1] + 1, row[-1] + 1))
        above = row
    return above[-1]


def number_of(value: Value) -> float:
    """A number, or an ISO date as a year, since an axis of years may be read as either. NaN for anything else."""
    number = level_of(value, "linear")
    return 1 + (level_of(value, "date") - 1) / YEAR if math.isnan(number) else number
