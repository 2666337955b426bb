"""A pie as geometry, which can be redrawn. Angles are turns clockwise from the top."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vizextract.geometry import Array, Box

OUTSIDE = -1  # the owner of a pixel that is on no wedge


def directions(turns: Array | float) -> Array:
    return np.stack([np.sin(2 * np.pi * turns), -np.cos(2 * np.pi * turns)], axis=-1)


def turns_of(across: Array, down: Array) -> Array:
    return np.asarray(np.arctan2(across, -down) / (2 * np.pi) % 1)


def turns_apart(these: Array | float, those: Array | float) -> Array:
    return np.asarray(abs((np.subtract(these, those) + 0.5) % 1 - 0.5))


@dataclass(frozen=True, eq=False)
class Wedge:
    """`offset` is how far it is pulled out of the pie, in pixels."""

    start: float
    share: float
    color: Array
    offset: Array = field(default_factory=lambda: np.zeros(2))

    @property
    def middle(self) -> float:
        return (self.start + self.share / 2) % 1

    def miss(self, turn: float) -> float:
        """How far a direction lies outside the wedge."""
        return max(float(turns_apart(turn, self.middle)) - self.share / 2, 0.0)


@dataclass(frozen=True, eq=False)
class Disc:
    """`radii` are across and down. A pie that is tilted shows a side wall that is `wall` pixels high.

    `hole` is a share of the radius, and `seam` the width in pixels of the line or gap between two wedges.
    """

    centre: Array
    radii: Array
    hole: float = 0.0
    wedges: tuple[Wedge, ...] = ()
    seam: float = 0.0
    wall: float = 0.0
    hatched: bool = False

    @property
    def rough(self) -> bool:
        """Whether its slices are hatched or pulled apart, and so measured less well."""
        return self.hatched or any(wedge.offset.any() for wedge in self.wedges)

    @property
    def radius(self) -> float:
        return float(self.radii[0])

    @property
    def tilted(self) -> bool:
        return bool(self.radii[1] != self.radii[0])

    @property
    def shares(self) -> Array:
        return np.array([wedge.share for wedge in self.wedges])

    @cached_property
    def box(self) -> Box:
        arcs = [self.at(wedge, 1, wedge.start + wedge.share * np.linspace(0, 1, 30)) for wedge in self.wedges]
        box = Box.around(np.vstack([*arcs, self.centre - self.radii, self.centre + self.radii]))
        return box._replace(bottom=box.bottom + self.wall)

    def at(self, wedge: Wedge, reach: float, turns: Array | None = None) -> Array:
        """The points of a wedge at a share of the radius: on its middle line, or in other directions."""
        way = directions(wedge.middle if turns is None else turns)
        return np.asarray(self.centre + wedge.offset + way * self.radii * reach)

    def polar(self, points: Array) -> tuple[Array, Array]:
        """The directions of (..., 2) points, and their distances in radii."""
        across, down = np.moveaxis((points - self.centre) / self.radii, -1, 0)
        return turns_of(across, down), np.hypot(across, down)

    def owners(self, points: Array) -> Array:
        """The redrawn pie: the index of the wedge at each of (..., 2) points."""
        owners, unmoved = np.full(points.shape[:-1], OUTSIDE, np.int16), self.polar(points)
        for index, wedge in enumerate(self.wedges):
            turns, reach = self.polar(points - wedge.offset) if wedge.offset.any() else unmoved
            owners[((turns - wedge.start) % 1 < wedge.share) & (reach <= 1) & (reach >= self.hole)] = index
        return owners
