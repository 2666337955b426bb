"""Measures a drawn series against a source's. Distances are in units of the reading's error."""

from dataclasses import dataclass

import numpy as np

from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.keys import Key
from vizextract.geometry import Array, along

FAR = 2.0  # errors; a value further off is wrong, and one between 1 and this is left open
REACH = 3.0  # errors within which a neighbour is looked for
STEP = 0.25  # errors between the samples of a line
MOST_EXACT = 4000  # source points; more are merged where they cannot be told apart
MOST_SAMPLES = 200_000  # of a line
OVERSHOOT = 0.15  # of a source's range: how far a curve through its points may swing beyond them
LINE_END = 3.0  # times the error, where a bare line ends; a tip is often read short or long
NEEDLE = 2.5  # the slope of both flanks of a sharp peak
STEPPED = 0.85  # of a line's width
SLOT = 100.0  # errors between two categories
BLOCK = 128


@dataclass(frozen=True, eq=False)
class Agreement:
    """`x`, `drawn`, `source`, its place among the `counterparts` and `misses` have an entry for each comparison.

    `foreign` are the drawn points that have no counterpart, and `shown` tells the source's points that have one.
    """

    x: Array
    drawn: Array
    source: Array
    counterparts: Array
    misses: Array
    foreign: Array
    shown: Array

    @property
    def agreeing(self) -> int:
        return int((self.misses <= 1).sum())

    @property
    def share(self) -> float:
        return self.agreeing / max(len(self.misses) + len(self.foreign), 1)


def nearest(points: Array, others: Array) -> tuple[Array, Array]:
    """Each point's distance to the nearest other, which is infinite beyond `REACH` in x, and which one that is."""
    own, order = np.argsort(points[:, 0], kind="stable"), np.argsort(others[:, 0], kind="stable")
    gaps, which, others = np.full(len(points), np.inf), np.zeros(len(points), int), others[order]
    for block in np.array_split(own, len(own) // BLOCK + 1) if len(own) else ():
        start, end = np.searchsorted(others[:, 0], points[block[[0, -1]], 0] + (-REACH, REACH))
        if end > start:
            near = others[start:end]
            squares = (points[block, :1] - near[:, 0]) ** 2 + (points[block, 1:] - near[:, 1]) ** 2
            gaps[block], which[block] = np.sqrt(squares.min(axis=1)), order[start + squares.argmin(axis=1)]
    return gaps, which


def path_of(points: Array) -> Array:
    """Samples of the line through some points."""
    length = np.hypot(*np.diff(points, axis=0).T).sum()
    return np.vstack([points, along(points, max(STEP, length / MOST_SAMPLES))]) if length else points


def placed(drawn: Drawn, key: Key, x: Array, y: Array) -> Array:
    """Values as (n, 2) places. Those far outside the plot are drawn in, so that no distance overflows."""
    if drawn.x_gauge:
        across = drawn.x_gauge(x)
    else:
        slots = np.unique(np.asarray(key.slots)[np.isfinite(np.asarray(key.slots))])
        across = SLOT * (np.searchsorted(slots, x) - 0.5 * ~np.isin(x, slots))
    return np.column_stack([across, drawn.y_gauge(y)]).clip(-1e5, 1e5)


def _merged(points: Array) -> tuple[Array, Array]:
    """One of each group of points that cannot be told apart, in their order, and each point's group."""
    if len(points) <= MOST_EXACT:
        return np.arange(len(points)), np.arange(len(points))
    cells = np.round(points * 2).astype(np.int64) @ np.array([10**6, 1])
    _, first, groups = np.unique(cells, return_index=True, return_inverse=True)
    return np.sort(first), np.argsort(np.argsort(first))[groups]


def _closest(values: Array, known: Array) -> Array:
    """The place of the nearest among the ordered `known`."""
    return np.asarray(np.searchsorted((known[1:] + known[:-1]) / 2, values))


def _marks(marks: Array, source: Array, scattered: bool) -> tuple[Array, Array, Array, Array]:
    """Which marks have a counterpart, those counterparts, their distances, and which source points are shown."""
    misses, which = nearest(marks, source)
    lost = misses > 1
    if scattered:
        for index in np.flatnonzero(misses > REACH):
            gaps = np.hypot(*(source - marks[index]).T)
            misses[index], which[index] = gaps.min(), gaps.argmin()
        paired = np.ones(len(marks), bool)
    else:
        level = _closest(marks[:, 0], source[:, 0])
        which = np.where(misses > FAR, level, which)
        paired = ~lost | (abs(source[which, 0] - marks[:, 0]) <= 1)
        misses = np.hypot(*(source[which] - marks).T)
    shown = nearest(source, marks)[0] <= 1
    shown[which[paired & ((misses <= FAR) | (not scattered))]] = True
    return paired, which[paired], misses[paired], shown


def _is_stepped(line: Array) -> bool:
    """Whether a line runs level for nearly all of its width."""
    run, rise = abs(np.diff(line, axis=0)).T
    return bool(run[(rise <= 1) & (run > FAR)].sum() > STEPPED * run.sum())


def _needles(source: Array) -> Array:
    """The peaks and troughs so sharp that their flanks merge, and a line seems to end there."""
    run, rise = np.diff(source, axis=0).T
    steep = np.sign(rise) * (abs(rise) > NEEDLE * run)
    return np.asarray(np.pad(steep, (1, 0)) * np.pad(steep, (0, 1)) < 0)


def _line(line: Array, source: Array) -> tuple[Array, Array, Array]:
    """Which source points a bare line shows, their distances from it, and which of its vertices have no counterpart.

    A straight stretch from one source point to another does not show those that it passes by.
    """
    inside = (source[:, 0] > line[0, 0] - FAR) & (source[:, 0] < line[-1, 0] + FAR)
    misses = np.full(len(source), np.inf)
    misses[inside] = nearest(source[inside], path_of(line))[0]
    inside &= (misses <= FAR) | ((source[:, 0] > line[0, 0] - 1) & (source[:, 0] < line[-1, 0] + 1))
    level = _closest(line[:, 0], source[:, 0])
    between = abs(source[level, 0] - line[:, 0]) > FAR
    beside = ~between & inside[level]  # a peak that is drawn too high still passes through the true value's place
    treads = source[(level[beside, None] + (-1, 1)).clip(0, len(source) - 1), 1]  # where a step's corner may be
    corners = np.where(_is_stepped(line), abs(treads - line[beside, 1:]).min(axis=1, initial=np.inf), np.inf)
    np.maximum.at(misses, level[beside], np.minimum(nearest(line[beside], path_of(source))[0], corners))
    misses[(source[:, 0] < line[0, 0] + FAR) | (source[:, 0] > line[-1, 0] - FAR) | _needles(source)] /= LINE_END
    anchored = nearest(line, source)[0] <= 1
    after = np.searchsorted(line[:, 0], source[:, 0]).clip(1, len(line) - 1)
    passed = (misses > 1) & anchored[after - 1] & anchored[after]
    passed &= np.minimum(abs(source[:, 0] - line[after - 1, 0]), abs(source[:, 0] - line[after, 0])) > 1
    beyond = (line[:, 0] < source[0, 0] - FAR) | (line[:, 0] > source[-1, 0] + FAR)
    right = np.searchsorted(source[:, 0], line[:, 0]).clip(max=len(source) - 1)
    ends = source[[(right - 1).clip(0), right], 1]
    swing = np.maximum(line[:, 1] - ends.max(axis=0), ends.min(axis=0) - line[:, 1])
    shown = inside & ~passed
    return shown, misses[shown], beyond | (between & (swing > FAR + OVERSHOOT * np.ptp(ends, axis=0)))


def is_bare(drawn: Drawn) -> bool:
    """Whether its points are the bends of a line, which need not be the data's."""
    return drawn.series.mark == "line" and drawn.x_gauge is not None and len(drawn.x) > 1


def agreement(drawn: Drawn, key: Key, x: Array, y: Array) -> Agreement:
    """`x`, in order, and `y` are the source's, in the chart's units."""
    own_x, points = key.places(drawn), placed(drawn, key, x, y)
    kept, groups = _merged(points)
    known = np.isfinite(own_x)
    marks, source, x, y = placed(drawn, key, own_x[known], drawn.y[known]), points[kept], x[kept], y[kept]
    if is_bare(drawn):
        shown, misses, foreign = _line(marks, source)
        heights = drawn.y_gauge.values(np.interp(source[shown, 0], *marks.T))
        return Agreement(x[shown], heights, y[shown], kept[shown], misses, np.flatnonzero(foreign), shown[groups])
    paired, which, misses, shown = _marks(marks, source, drawn.series.mark == "scatter" and key.slots is None)
    known[known] = paired
    return Agreement(own_x[known], drawn.y[known], y[which], kept[which], misses, np.flatnonzero(~known), shown[groups])
