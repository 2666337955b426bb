"""The places that the mark network points at: the tips of bars, levels, and the ends of error bars."""

from dataclasses import dataclass

import numpy as np

from vizextract.geometry import Array, peaks, sample
from vizextract.reading.scene import maps
from vizextract.reading.scene.view import View

FLOOR = 0.22  # the least height of a bump that counts
FAINT = 0.1  # and that of a tip or a level, which the picture may yet confirm
SAME_TIP = 0.4, 3.0  # two bumps this near are one: in widths across, and in pixels along


def bumps(view: View, channel: int, floor: float = FLOOR) -> tuple[Array, Array]:
    """The (n, 2) tops of a fine channel's bumps in the plot, and their heights, highest first."""
    heat = view.fine[channel]
    rows, columns = peaks(heat, floor, 3)
    order = np.argsort(-heat[rows, columns])
    cells = np.column_stack([columns, rows])[order] + 0.5
    shifts = []
    for step in np.eye(2):  # a Gaussian is a parabola in its logarithm
        before, top, after = (np.log(sample(heat, cells + way * step) + 1e-4) for way in (-1, 0, 1))
        shifts.append(((before - after) / (2 * np.minimum(before + after - 2 * top, -1e-4))).clip(-0.5, 0.5))
    points = (cells + np.column_stack(shifts)) * 2
    plotted = sample(view.plotted, points)
    return points[plotted], sample(heat, cells)[plotted]


@dataclass(frozen=True)
class Crossing:
    """A tip or a level: a stroke or an edge that runs across the value axis. `heading` indexes maps.SIDES."""

    point: Array
    chance: float
    heading: int
    width: float
    length: float  # of its bar or box

    @property
    def horizontal(self) -> bool:
        """Whether the value axis is."""
        return self.heading > 1

    @property
    def step(self) -> int:
        """1 where it faces rising pixels, and -1 where it faces falling ones."""
        return 1 if self.heading % 2 else -1

    @property
    def across(self) -> float:
        return float(self.point[int(self.horizontal)])

    @property
    def along(self) -> float:
        return float(self.point[int(not self.horizontal)])


def crossings(view: View, channel: int) -> list[Crossing]:
    """The tips or the levels, surest first."""
    points, chances = bumps(view, channel, FAINT)
    traits, found = view.traits(points), list[Crossing]()
    sizes = maps.USUAL_MARKER * np.exp(traits[:, [maps.LOG_WIDTH, maps.LOG_LENGTH]])
    kept = np.zeros(len(points), bool)
    for index, (point, chance, (width, length)) in enumerate(zip(points, chances, sizes, strict=True)):
        heading = int(traits[index, maps.HEADING].argmax())
        reach = (SAME_TIP[0] * width, SAME_TIP[1])[:: -1 if heading > 1 else 1]
        if not (abs(points[kept] - point) < reach).all(axis=1).any():
            kept[index] = True
            found.append(Crossing(point, float(chance), heading, float(width), float(length)))
    return found


def one_way(found: list[Crossing], horizontal: bool | None = None) -> list[Crossing]:
    """Those on the given value axis; by default, on that of most."""
    if horizontal is None:
        horizontal = sum(one.chance**2 * (2 * one.horizontal - 1) for one in found) > 0
    return [one for one in found if one.horizontal == horizontal]
