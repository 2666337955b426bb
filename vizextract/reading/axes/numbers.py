"""Printed numbers."""

import math
import re

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺˙", "0123456789-+.")
_LOOKALIKES = str.maketrans("−–—‒Oo〇lI|’'", "----000111  ")
_FACTORS = {"": 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "m": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9, "G": 1e9, "T": 1e12}
_POWER = re.compile(
    r"(?:(?P<factor>.*?)[×x*·])?10\^?(?P<power>[-⁻⁺]?[⁰¹²³⁴-⁹]{1,2}(?:˙[⁰¹²³⁴-⁹]+)?|(?<=\^)-?\d\d?|⁻\d\d?)"
)
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)[$€£¥₹]?(?P<late_sign>-?)(?P<digits>[\d.,]*\d\.?)(?:[eE](?P<power>[-+]?\d{1,2}))?"
    r"(?P<factor>[kKMmBGT]|bn|mn)?(?:%|°[CF]?|[$€£*])?"
)


def _plain(digits: str, point: str) -> float | None:
    group = re.escape("," if point == "." else ".")
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
    found = re.fullmatch(rf"({whole})(?:{re.escape(point)}(\d*))?", digits)
    return float(f"0{re.sub(group, '', found[1])}.{found[2] or 0}") if found else None


def parse_number(text: str, point: str = ".") -> float | None:
    """The value of text such as `-1,200.5`, `$3k`, `40%`, `1e6` or `2×10⁻³`, where `point` is the decimal mark."""
    text = "".join(text.translate(_LOOKALIKES).split())
    if power := _POWER.fullmatch(text):
        factor = parse_number(power["factor"], point) if power["factor"] else 1.0
        return None if factor is None else float(f"{factor * 10 ** float(power['power'].translate(_RAISED)):.15g}")
    found = _NUMBER.fullmatch(text.replace("·", "."))
    value = _plain(found["digits"], point) if found else None
    if found is None or value is None:
        return None
    sign = -1 if "-" in found["sign"] + found["late_sign"] else 1
    value = float(f"{sign * value * 10.0 ** int(found['power'] or 0) * _FACTORS[found['factor'] or '']:.15g}")
    return value if math.isfinite(value) else None


def rounded(value: float, precision: float) -> float:
    """`value` without digits that lie far below `precision`."""
    return round(value, 1 - math.floor(math.log10(precision * 2))) + 0.0 if precision > 0 else value
