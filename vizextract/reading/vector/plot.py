"""One plot area while its pieces are being read."""

from dataclasses import dataclass, field

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Color, Style
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.ticks import Side
from vizextract.reading.scene.track import Track
from vizextract.reading.vector.frames import Frame
from vizextract.reading.vector.markers import Marker
from vizextract.reading.vector.pieces import Piece, unowned
from vizextract.reading.vector.words import Word


@dataclass(eq=False)
class Found:
    """A series, with the pieces that draw it and its look: a line's `pen`, one of its markers, or a filled `patch`."""

    track: Track
    pieces: list[Piece]
    pen: Style | None = None
    marker: Marker | None = None
    patch: Style | None = None
    texture: Array | None = None  # of a patch that is hatched
    markers: list[Marker] = field(default_factory=list)
    is_survival: bool = False  # it is a staircase that never turns back


@dataclass(eq=False)
class Plot:
    """`ticks` holds, for each side, the place of each label's tick. `words` are those in or near the area.

    `beside` are the pieces further to its left and right, since a forest plot's marks may lie beyond its axis.
    """

    frame: Frame
    em: float
    image: Array
    ticks: dict[Side, list[float | None]]
    pieces: list[Piece] = field(default_factory=list)
    beside: list[Piece] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    found: list[Found] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    grid: set[tuple[Color | None, float, tuple[float, ...]]] = field(default_factory=set)  # its pens
    horizontal: bool = False

    @property
    def area(self) -> Box:
        return self.frame.area

    def free(self) -> list[Piece]:
        return unowned(self.pieces)

    def lines(self, direction: int) -> list[Piece]:
        """The level or the upright lines that have no owner yet."""
        return [piece for piece in self.pieces if piece.owner is None and piece.direction == direction]

    def labelled(self, axis: int) -> Array:
        """The places of the labelled ticks along one axis of the picture."""
        sides: tuple[Side, Side] = ("left", "right") if axis else ("bottom", "top")
        return np.array([place for side in sides for place in self.ticks[side] if place is not None])

    def has_scale(self, axis: int) -> bool:
        sides: tuple[Side, Side] = ("left", "right") if axis else ("bottom", "top")
        return any(self.frame.rulers[side].numbers for side in sides)
