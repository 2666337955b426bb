"""The parts of one chart, in the image's pixels."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role


@dataclass(frozen=True, eq=False)
class TextBox:
    """One line of text. `quad` runs clockwise from the top left of its first letter."""

    quad: Array
    role: Role

    @cached_property
    def box(self) -> Box:
        return Box.around(self.quad)

    @cached_property
    def em(self) -> float:
        return float(np.hypot(*(self.quad[3] - self.quad[0])))

    @cached_property
    def frame(self) -> Array:
        """The unit vectors along the text and down its letters, as columns."""
        down = (self.quad[3] - self.quad[0]) / self.em
        return np.array([[down[1], down[0]], [-down[0], down[1]]])

    def seen_from(self, other: "TextBox") -> Box:
        """This box in coordinates in which `other` is upright."""
        return Box.around(self.quad @ other.frame)


Block = tuple[TextBox, ...]  # lines that are read as one text


def block_box(block: Block) -> Box:
    return Box.around(np.vstack([line.quad for line in block]))


@dataclass(frozen=True)
class LegendEntry:
    swatch: Box
    text: Block


@dataclass(frozen=True, eq=False)
class Panel:
    """`x_ticks` and `y_ticks` are (n, 2) places that labelled ticks point at.

    `bars` holds the chances of a bar and of its being horizontal, as two coarse maps over the whole image.
    `found_area` is the network's own, where the user gives `area`. `exact` holds the coordinates of those ticks that
    come from a document's shapes.
    """

    area: Box
    box: Box
    texts: tuple[TextBox, ...]
    x_ticks: Array = field(repr=False)
    y_ticks: Array = field(repr=False)
    legend: tuple[LegendEntry, ...]
    bars: Array = field(repr=False)
    found_area: Box | None = None
    inset: Box | None = None
    exact: frozenset[float] = frozenset()
    worded: tuple[bool, bool] = False, False  # whether the level and the upright axis are labelled with words

    @property
    def in_rows(self) -> bool:
        """Whether words name its rows, so that its values run across."""
        return self.worded == (False, True)

    def with_role(self, *roles: Role) -> list[TextBox]:
        return [text for text in self.texts if text.role in roles]
