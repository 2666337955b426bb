"""What the pipeline reads: an image, with whatever else its document says about it."""

from dataclasses import dataclass, field, fields
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box

Color = tuple[int, int, int, int]


class Style(NamedTuple):
    """`patterned` says that the fill is a pattern or a gradient, whose colour is only a stand-in."""

    fill: Color | None
    stroke: Color | None
    width: float
    dashes: tuple[float, ...]
    patterned: bool = False


@dataclass(frozen=True, eq=False)
class Shape:
    """One unbroken piece of a document's drawing. Pieces of one object share their `number`, which rises as they are
    drawn. It shows only within `window`, and within each of the polygons `masks`."""

    points: Array
    style: Style
    closed: bool
    number: int
    window: Box | None = None
    masks: tuple[Array, ...] = ()


@dataclass(frozen=True)
class Letters:
    """A document's own text: for each letter its centre, the start of its baseline, and its size.

    `directions` are unit vectors along the baseline, and `numbers` count their objects among the shapes.
    A letter is `doubtful` where its font may draw something else.
    """

    text: str = ""
    centres: Array = field(default_factory=lambda: np.empty((0, 2)))
    origins: Array = field(default_factory=lambda: np.empty((0, 2)))
    sizes: Array = field(default_factory=lambda: np.empty(0))
    directions: Array = field(default_factory=lambda: np.empty((0, 2)))
    numbers: Array = field(default_factory=lambda: np.empty(0, int))
    doubtful: Array = field(default_factory=lambda: np.empty(0, bool))

    def kept(self, which: Array) -> "Letters":
        text = "".join(letter for letter, kept in zip(self.text, which, strict=True) if kept)
        return Letters(text, *(getattr(self, part.name)[which] for part in fields(self)[1:]))


@dataclass(frozen=True, eq=False)
class Picture:
    """`image` shows the source's `region` at `zoom` pixels to its unit.

    Letters, shapes and the boxes of the `bitmaps` among them are in those pixels. On a page, `cores` are the boxes of
    the figure's own drawings: a chart elsewhere in the picture is a neighbour's.
    """

    image: Array
    region: Box
    zoom: float = 1.0
    page: int | None = None
    caption: str | None = None
    letters: Letters = Letters()
    shapes: tuple[Shape, ...] = ()
    bitmaps: tuple[Box, ...] = ()
    cores: tuple[Box, ...] = ()

    @classmethod
    def of(cls, image: Array) -> "Picture":
        return cls(image, Box(0, 0, *image.shape[1::-1]))

    def owns(self, area: Box) -> bool:
        return not self.cores or any(core.contains(area.centre) for core in self.cores)

    def from_source(self, box: Box) -> Box:
        return Box.around((box.quad - self.region[:2]) * self.zoom)
