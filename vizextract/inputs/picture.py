"""What the pipeline reads: an image, with whatever else its document says about it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box

Color = tuple[int, int, int, int]


class Style(NamedTuple):
    fill: Color | None
    stroke: Color | None
    width: float
    dashes: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Shape:
    """One unbroken piece of a document's drawing. Pieces of one object share their `number`."""

    points: Array
    style: Style
    closed: bool
    number: int


@dataclass(frozen=True)
class Letters:
    """A document's own text: for each letter its centre, the start of its baseline, and its size."""

    text: str = ""
    centres: Array = field(default_factory=lambda: np.empty((0, 2)))
    origins: Array = field(default_factory=lambda: np.empty((0, 2)))
    sizes: Array = field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True, eq=False)
class Picture:
    """`image` shows the source's `region` at `zoom` pixels to its unit. Letters and shapes are in those pixels."""

    image: Array
    region: Box
    zoom: float = 1.0
    page: int | None = None
    caption: str | None = None
    letters: Letters = Letters()
    shapes: tuple[Shape, ...] = ()

    @classmethod
    def of(cls, image: Array) -> "Picture":
        return cls(image, Box(0, 0, *image.shape[1::-1]))

    def from_source(self, box: Box) -> Box:
        return Box.around((box.quad - self.region[:2]) * self.zoom)
