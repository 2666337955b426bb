"""Printed numbers."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺˙", "0123456789-+.")
_LOOKALIKES = str.maketrans("−–—‒Oo〇lI|’'", "----000111  ")
# What a suffix multiplies by, where nothing says that it is a unit.
MAGNITUDES: Mapping[str, float] = {
    **dict.fromkeys(("k", "K", "Tsd"), 1e3),
    **dict.fromkeys(("m", "M", "mn", "Mio", "mio"), 1e6),
    **dict.fromkeys(("B", "bn", "G", "Mrd"), 1e9),
    **dict.fromkeys(("T", "tn"), 1e12),
}
_POWER = re.compile(
    r"(?:(?P<factor>.*?)[×x*·])?(?P<base>10|2|e)\^?"
    r"(?P<power>[-⁻⁺]?[⁰¹²³⁴-⁹]{1,2}(?:˙[⁰¹²³⁴-⁹]+)?|(?<=\^)-?\d\d?|⁻\d\d?)"
)
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)[$€£¥₹]?(?P<late_sign>-?)(?P<digits>[\d.,]*\d\.?)(?:[eE](?P<power>[-+]?\d{1,2}))?(?:%|°[CF]?|[$€£*])?"
)
# A suffix does not start with a letter that passes for a digit, as in 1O0.
_SUFFIXED = re.compile(
    r"(?P<number>.*?[\dOo]\.?) ?(?P<suffix>(?![OoIl])[^\W\d⁰¹²³⁴-⁹]{1,4}(?:/[a-zA-Z]{1,3})?|×)\.?[%$€£*]?"
)


class Notation(NamedTuple):
    """How an axis writes its numbers: its decimal mark, and what each suffix multiplies by."""

    point: str = "."
    suffixes: Mapping[str, float] = MAGNITUDES

    def parse(self, text: str) -> float | None:
        return parse_number(text, self.point, self.suffixes)


def _plain(digits: str, point: str) -> float | None:
    group = re.escape("," if point == "." else ".")
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    found = re.fullmatch(rf"({whole})(?:{re.escape(point)}(\d*))?", digits)
    return float(f"0{re.sub(group, '', found[1])}.{found[2] or 0}") if found else None


def _bare(text: str, point: str) -> float | None:
    text = "".join(text.translate(_LOOKALIKES).split())
    if power := _POWER.fullmatch(text):
        factor = _bare(power["factor"], point) if power["factor"] else 1.0
        base = math.e if power["base"] == "e" else float(power["base"])
        return None if factor is None else factor * math.pow(base, float(power["power"].translate(_RAISED)))
    found = _NUMBER.fullmatch(text.replace("·", "."))
    value = _plain(found["digits"], point) if found else None
    if found is None or value is None:
        return None
    return (-1 if "-" in found["sign"] + found["late_sign"] else 1) * value * 10.0 ** int(found["power"] or 0)


def split_suffix(text: str) -> tuple[str, str]:
    """`50` and `K` of `50 K`. The suffix is empty where the text is no number with letters after it."""
    found = _SUFFIXED.fullmatch(text.strip())
    if found and any(_bare(found["number"], point) is not None for point in ".,"):
        return found["number"], found["suffix"].replace("µ", "μ")
    return text, ""


def parse_number(text: str, point: str = ".", suffixes: Mapping[str, float] = MAGNITUDES) -> float | None:
    """The value of text such as `-1,200.5`, `$3k`, `40%`, `1e6`, `2⁸` or `2×10⁻³`. `point` is the decimal mark."""
    value, factor = _bare(text, point), 1.0
    if value is None:
        number, suffix = split_suffix(text)
        if suffix not in suffixes:
            return None
        value, factor = _bare(number, point), suffixes[suffix]
    return float(f"{value * factor:.15g}") if value is not None and math.isfinite(value * factor) else None


def rounded(value: float, precision: float) -> float:
    """`value` without digits that lie far below `precision`."""
    return round(value, 1 - math.floor(math.log10(precision * 2))) + 0.0 if precision > 0 else value
