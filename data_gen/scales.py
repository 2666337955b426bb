"""Random axes: a range, its ticks and the way their labels are written."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from random import Random
from typing import Any

import numpy as np

from data_gen import words
from vizextract.geometry import Array

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass
class Scale:
    """An axis from position 0 to position 1. `low` and `high` are exponents on a log axis, and years for dates."""

    kind: str
    low: float
    high: float
    ticks: list[tuple[float, str]] = field(default_factory=list)
    minor: list[float] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    multiplier: str = ""
    places: Array = field(default_factory=lambda: np.empty(0))  # the value at which each category stands
    groups: list[tuple[float, float, str]] = field(default_factory=list)  # the outer level: its two ends, and its name

    def __post_init__(self) -> None:
        self.places = self.places if len(self.places) else np.arange(len(self.names))

    def position(self, value: Any) -> Any:
        return (value - self.low) / (self.high - self.low)

    def values(self, positions: Array) -> list[Any]:
        values = self.low + positions * (self.high - self.low)
        if self.kind == "category":
            return [self.names[int(abs(self.places - value).argmin())] for value in values]
        if self.kind == "date":
            return [date.fromordinal(round((value - 1) * 365.2425) + 1).isoformat() for value in values]
        return list((10**values if self.kind == "log" else values).tolist())


def _number_format(rng: Random, step: float, largest: float) -> Callable[[float], str]:
    decimals = len(f"{step:.8f}".rstrip("0").split(".")[1])
    minus, point = rng.choice("-−"), rng.choice("." * 14 + ",··")
    group = rng.choice(["", "", ",", ",", " "]) if point == "." else ""
    unit, suffix = 1.0, ""
    if step >= 1000 and rng.random() < 0.3:
        unit, suffix = (1e6, "M") if largest > 2e6 else (1e3, rng.choice("kK"))
    pattern = rng.choice(["{}"] * 14 + ["{}%", "{}%", "${}"])
    trim, bare = unit > 1 or rng.random() < 0.3, rng.random() < 0.06

    def write(value: float) -> str:
        text = f"{abs(value) / unit:,.{3 if trim else decimals}f}" if unit > 1 else f"{abs(value):,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if trim and "." in text else text
        text = text[1:] if bare and text.startswith("0.") else text
        text = text.replace(",", group).replace(".", point) + (suffix if value else "")
        return (minus if value < 0 else "") + pattern.format(text)

    return write


def linear_scale(rng: Random, count: int, padding: float, zero: str = "any", years: bool = False) -> Scale:
    """`zero` is where the value 0 lies: at the `start`, `inside`, or `any`where."""
    step = rng.choice([1, 1, 2, 2, 2.5, 5, 5]) * 10.0 ** rng.choice([-3, -2, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5])
    first = {"start": 0, "inside": -rng.randint(1, max(1, count - 2))}.get(zero)
    if years:
        step = rng.choice([1, 2, 5, 10])
        first = rng.randint(1900, 2000) // step
    elif first is None:
        first = rng.choice([0, 0, 0, rng.randint(1, 12), -rng.randint(1, count)])
    values = (first + np.arange(count)) * step
    before, after = (padding * step * count * rng.uniform(0.3, 1.5) for _ in "ab")
    scale = Scale("linear", values[0] - (0 if zero == "start" and rng.random() < 0.7 else before), values[-1] + after)
    power = math.floor(math.log10(abs(values).max())) if step >= 1e4 and rng.random() < 0.3 else 0
    if power:
        scale.multiplier = rng.choice([f"1e{power}", "×10" + str(power).translate(_RAISED)])
    write = "{:.0f}".format if years else _number_format(rng, step / 10**power, abs(values).max() / 10**power)
    scale.ticks = [(scale.position(value), write(value / 10**power)) for value in values]
    parts = rng.choice([2, 2, 4, 5])
    scale.minor = list(scale.position(np.arange((first - 1) * parts, (first + count) * parts) * step / parts))
    return scale


def log_scale(rng: Random, padding: float) -> Scale:
    decades, first = (
        rng.choice([1, 2, 2, 3, 3, 4, 5, 7]),
        rng.choice([rng.randint(-19, 14)] * 4 + [-3, -2, -1, 0, 0, 1]),
    )
    scale = Scale("log", first - padding * rng.uniform(0, 6), first + decades + padding * rng.uniform(0, 6))
    plain = first >= -4 and first + decades <= 6 and rng.random() < 0.55
    point, trim = rng.choice("....·"), rng.choice("----0")
    pattern = rng.choice(["10"] * 7 + [rng.choice(["{}×10", "{} × 10", "{}x10", "{}.0x10"]), "1E{:+03}", "1e{}"])
    for power in range(first, first + decades + 1):
        for factor in (1, 2, 5) if (plain or pattern.startswith("{")) and decades <= 2 else (1,):
            raised = (
                pattern.format(factor) + str(power).translate(_RAISED) if "10" in pattern else pattern.format(power)
            )
            written = np.format_float_positional(round(factor * 10.0**power, 9), trim=trim)  # type: ignore[arg-type]
            label = written.replace(".", point) if plain else raised
            if (position := scale.position(power + math.log10(factor))) <= 1:
                scale.ticks.append((position, label))
    powers = range(first - 1, first + decades + 1)
    scale.minor = [scale.position(power + math.log10(factor)) for power in powers for factor in range(1, 10)]
    return scale


def date_scale(rng: Random, count: int, padding: float) -> Scale:
    year, step = rng.randint(1960, 2022), rng.choice([1, 2, 3, 6, 12, 24])
    pattern = rng.choice(["%Y-%m", "%b %Y", "%Y-%m-%d", "%m/%Y"])
    months = [index * step for index in range(count)]
    slack = padding * months[-1] / 12
    scale = Scale("date", year - slack, year + months[-1] / 12 + slack)
    for month in months:
        label = date(year + month // 12, month % 12 + 1, 1).strftime(pattern)
        scale.ticks.append((scale.position(year + month / 12), label))
    return scale


def category_scale(rng: Random, names: list[str], padded: bool, two_levels: bool = False) -> Scale:
    """In `two_levels`, the first few names are repeated in each of some groups, where their number allows it."""
    count, slack = len(names), rng.choice([0.5, 0.5, 0.6, 1.0]) if padded else rng.choice([0.5, 0.5, 0.02])
    sizes = [size for size in range(2, 7) if two_levels and count % size == 0 and 1 < count // size < 7]
    size = rng.choice(sizes or [count])
    places = np.arange(count) + np.arange(count) // size * rng.choice([0, 0.5, 1])
    scale = Scale("category", -slack, places[-1] + slack, names=names, places=places)
    scale.ticks = [(scale.position(place), names[index % size]) for index, place in enumerate(places)]
    if sizes:
        outer = words.categories(rng, count // size)
        scale.names = [f"{group} / {name}" for group in outer for name in names[:size]]
        ends = scale.position(places.reshape(-1, size)[:, [0, -1]] + (-0.4, 0.4))
        scale.groups = [(first, last, name) for (first, last), name in zip(ends, outer, strict=True)]
    return scale


def share_scale(rng: Random, padding: float) -> Scale:
    """From none to all, as for survival."""
    whole, count = rng.choice([1, 1, 100]), rng.choice([3, 5, 6, 6, 11])
    scale = Scale("linear", -whole * padding * rng.randrange(2), whole * (1 + rng.choice([0, 0.03, 0.05, 0.1])))
    write = _number_format(rng, whole / (count - 1), whole)
    scale.ticks = [(scale.position(value), write(value)) for value in np.linspace(0, whole, count)]
    return scale
