"""Measures a drawn series against a source's. Distances are in units of the reading's error."""

from dataclasses import dataclass

import numpy as np

from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.lines import against_line
from vizextract.factcheck.linking.places import FAR, REACH, closest, nearest, placed
from vizextract.geometry import Array

MOST_EXACT = 4000  # source points; more are merged where they cannot be told apart


@dataclass(frozen=True, eq=False)
class Agreement:
    """`x`, `drawn`, `source`, its place among the `counterparts` and `distances` have an entry for each comparison.

    So has `marks`, the places among the drawn points, except for a bare line, which is compared between its points too.
    `unmatched` are the drawn points that have no counterpart, and `shown` tells the source's points that have one.
    """

    x: Array
    drawn: Array
    source: Array
    counterparts: Array
    distances: Array
    unmatched: Array
    shown: Array
    marks: Array | None = None

    @property
    def agreeing(self) -> int:
        return int((self.distances <= 1).sum())

    @property
    def share(self) -> float:
        return self.agreeing / max(len(self.distances) + len(self.unmatched), 1)


def _merged(points: Array) -> tuple[Array, Array]:
    """One of each group of points that cannot be told apart, in their order, and each point's group."""
    if len(points) <= MOST_EXACT:
        return np.arange(len(points)), np.arange(len(points))
    cells = np.round(points * 2).astype(np.int64) @ np.array([10**6, 1])
    _, first, groups = np.unique(cells, return_index=True, return_inverse=True)
    return np.sort(first), np.argsort(np.argsort(first))[groups]


def _marks(marks: Array, source: Array, scattered: bool) -> tuple[Array, Array, Array, Array]:
    """Which marks have a counterpart, those counterparts, their distances, and which source points are shown."""
    distances, which = nearest(marks, source)
    lost = distances > 1
    if scattered:
        for index in np.flatnonzero(distances > REACH):
            gaps = np.hypot(*(source - marks[index]).T)
            distances[index], which[index] = gaps.min(), gaps.argmin()
        paired = np.ones(len(marks), bool)
    else:
        level = closest(marks[:, 0], source[:, 0])
        which = np.where(distances > FAR, level, which)
        paired = ~lost | (abs(source[which, 0] - marks[:, 0]) <= 1)
        distances = np.hypot(*(source[which] - marks).T)
    shown = nearest(source, marks)[0] <= 1
    shown[which[paired & ((distances <= FAR) | (not scattered))]] = True
    return paired, which[paired], distances[paired], shown


def agreement(drawn: Drawn, key: Key, x: Array, y: Array) -> Agreement:
    """`x`, in order, and `y` are the source's, in the chart's units."""
    own_x, points = key.places(drawn), placed(drawn, key, x, y)
    kept, groups = _merged(points)
    known = np.isfinite(own_x)
    marks, source, x, y = placed(drawn, key, own_x[known], drawn.y[known]), points[kept], x[kept], y[kept]
    if drawn.bare:
        shown, distances, unmatched = against_line(marks, source)
        heights = drawn.y_gauge.values(np.interp(source[shown, 0], *marks.T))
        return Agreement(x[shown], heights, y[shown], kept[shown], distances, np.flatnonzero(unmatched), shown[groups])
    paired, which, distances, shown = _marks(marks, source, drawn.cloud and key.slots is None)
    known[known] = paired
    own, unmatched = np.flatnonzero(known), np.flatnonzero(~known)
    return Agreement(own_x[own], drawn.y[own], y[which], kept[which], distances, unmatched, shown[groups], own)
