"""Parts a slice's label into its name and its number, and holds those numbers against the slices."""

import re
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array
from vizextract.reading.axes.numbers import parse_number

_DIGITS = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?"
_PERCENT = re.compile(r"[(\[]?(?<![\d.,])(?P<number>\d{1,3}(?:[.,]\d+)?) ?%[)\]]?\*?")
_AMOUNT = re.compile(
    rf"(?:^|(?<=[\s:;,(=]))[(\[]?(?:[nN] ?= ?)?[$€£¥]?(?P<number>(?:{_DIGITS}) ?(?:[kKMB]|bn|mn)?)"
    r"(?: ?[^\s\d()]{{1,4}})?[)\]]?$"
)
_CUT_SHORT = re.compile(r"\s\d[\d,]*(?:(?:\.\d*)?…|\.\d+\.)$")  # a number that the chart's layout cut off
_STRAY_SPACE = re.compile(r"(?<=[\d.]) (?=[\d.]+ ?%)")
SAME_PERCENTAGE = 0.5
_JOINTS = " ,;:=-–—−•·_~"


class Wording(NamedTuple):
    """`step` is the value of the number's last digit."""

    name: str
    number: float | None = None
    step: float = 1.0


def _bare(name: str) -> str:
    name = " ".join(name.split()).strip(_JOINTS)
    return name[:-1].rstrip(_JOINTS) if name.endswith("(") else name


def _taken(text: str, found: re.Match[str] | None) -> Wording:
    digits = found["number"] if found else ""
    number = parse_number(digits) if parse_number(digits) is not None else parse_number(digits, ",")
    if not found or number is None:
        return Wording(_bare(text))
    whole = float(re.sub(r"\D", "", digits))
    return Wording(_bare(f"{text[: found.start()]} {text[found.end() :]}"), number, number / whole if whole else 0.1)


def with_percentage(text: str, shares: Array | None = None) -> Wording:
    """A label without its last percentage. A stray space in that is closed where only so it is one of `shares`."""
    text = _CUT_SHORT.sub("", re.sub(r"\.{2,}$", "…", text))
    options = [
        _taken(own, next(reversed(list(_PERCENT.finditer(own))), None)) for own in (text, _STRAY_SPACE.sub("", text))
    ]
    if shares is None:
        return options[0]
    fitting = (
        one for one in options if one.number and abs(100 * shares - one.number).min() < one.step / 2 + SAME_PERCENTAGE
    )
    return next(fitting, options[0])


def with_amount(text: str) -> Wording:
    """A label without the number at its end, such as a count or a sum of money."""
    return _taken(text, _AMOUNT.search(text))


def misses(wordings: list[Wording], shares: Array, whole: float | None = None) -> Array:
    """How far each share is from its printed number, beyond that number's rounding; NaN where there is none.

    `whole` is what the numbers are parts of. Without it, it is what fits most of them.
    """
    numbers = np.array([one.number for one in wordings], float)
    steps, known = np.array([one.step for one in wordings]), np.isfinite(numbers)
    if not known.any() or not numbers[known].max():
        return np.full(len(shares), np.nan)
    wholes = (
        [whole]
        if whole
        else [numbers[known].sum() / shares[known].sum(), *(numbers[numbers > 0] / shares[numbers > 0])]
    )
    options = [(abs(numbers / own - shares) - steps / own / 2).clip(0) for own in wholes]
    return np.asarray(min(options, key=lambda option: np.sqrt(option[known]).sum()))
