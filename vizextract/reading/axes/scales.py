"""Scales from pixels to values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.dates import iso_date
from vizextract.reading.axes.numbers import Notation, rounded

Kind = Literal["linear", "log", "date", "relative"]

EXACT = 0.02  # pixels to which a document's own coordinates are good


@dataclass(frozen=True, eq=False)
class Scale:
    """Straight between its knots and beyond them. `levels` are values, their logarithms on a log scale, or days."""

    kind: Kind
    pixels: Array
    levels: Array
    factor: float = 1.0
    agreeing: int = 0  # how many labels lie on it
    residual: float = 0.0  # their root mean square distance from it, in pixels
    doubts: tuple[Doubt, ...] = ()
    grain: float = 1.0  # the least step that means anything, in pixels
    notation: Notation = Notation()
    unit: str | None = None  # where the labels themselves bear one
    worded: bool = False  # its labels are more than numbers, so marks that stand only at them are in categories

    def level(self, pixels: Array) -> Array:
        piece = np.clip(np.searchsorted(self.pixels, pixels) - 1, 0, len(self.pixels) - 2)
        slopes = np.diff(self.levels) / np.diff(self.pixels)
        return np.asarray(self.levels[piece] + (pixels - self.pixels[piece]) * slopes[piece])

    def values(self, pixels: Array) -> Array:
        level = self.level(pixels)
        return (10.0 ** level.clip(-300, 300) if self.kind == "log" else level) * self.factor

    def place(self, levels: Array) -> Array:
        """The pixels of some levels."""
        order = np.argsort(self.levels)
        return Scale("linear", self.levels[order], self.pixels[order]).level(levels)

    @property
    def crookedness(self) -> float:
        """How far a knot lies from the straight line between the outer two, as a share of their distance."""
        straight = self.pixels[0] + (self.levels - self.levels[0]) / self.slope
        return float(abs(straight - self.pixels).max() / np.ptp(self.pixels))

    @property
    def slope(self) -> float:
        return float((self.levels[-1] - self.levels[0]) / (self.pixels[-1] - self.pixels[0]))

    @property
    def precision(self) -> float:
        """The value of one pixel; in decades on a log scale."""
        return abs(self.slope * (1 if self.kind == "log" else self.factor))

    def step(self, value: float) -> float:
        """How much a value changes in one pixel."""
        return self.precision * (abs(value) * float(np.log(10)) if self.kind == "log" else 1)

    def number(self, value: float) -> float:
        return rounded(float(value), self.step(value) * self.grain)

    def written(self, value: float) -> float | str:
        return iso_date(value, self.precision) if self.kind == "date" else self.number(value)


@dataclass(frozen=True)
class Categories:
    """The slots' pixels in drawn order, and their labels; None where a label is not drawn."""

    pixels: Array
    labels: list[str | None]
    doubts: tuple[Doubt, ...] = ()

    def slots(self, pixels: Array) -> Array:
        return np.asarray(np.searchsorted((self.pixels[1:] + self.pixels[:-1]) / 2, pixels))
