"""Measures a line without markers, whose bends need not be at the source's x, against the source's points."""

import numpy as np

from vizextract.factcheck.linking.places import FAR, closest, nearest, path_of
from vizextract.geometry import Array

OVERSHOOT = 0.15  # of a source's range: how far a curve through its points may swing beyond them
LINE_END = 3.0  # times the error, where a bare line ends; a tip is often read short or long
NEEDLE = 2.5  # the slope of both flanks of a sharp peak
STEPPED = 0.85  # of a line's width
SWAY = 0.2  # errors to either side of a source point within which a line's height is taken


def is_stepped(line: Array) -> bool:
    """Whether a line runs level for nearly all of its width."""
    run, rise = abs(np.diff(line, axis=0)).T
    return bool(run[(rise <= 1) & (run > FAR)].sum() > STEPPED * run.sum())


def _needles(source: Array) -> Array:
    """The peaks and troughs so sharp that their flanks merge, and a line seems to end there."""
    run, rise = np.diff(source, axis=0).T
    steep = np.sign(rise) * (abs(rise) > NEEDLE * run)
    return np.asarray(np.pad(steep, (1, 0)) * np.pad(steep, (0, 1)) < 0)


def _bend_distances(line: Array, source: Array, bends: Array, counterparts: Array) -> Array:
    """How far some of a line's bends lie from the source's line, or from where the corner of a step may be."""
    distances = nearest(line[bends], path_of(source))[0]
    if not is_stepped(line):
        return distances
    treads = source[(counterparts[:, None] + (-1, 1)).clip(0, len(source) - 1), 1]
    return np.asarray(np.minimum(distances, abs(treads - line[bends, 1:]).min(axis=1, initial=np.inf)))


def _spanned(line: Array, source: Array) -> Array:
    """Which source points lie along a straight stretch that runs from one source point to another."""
    anchored, x = nearest(line, source)[0] <= 1, source[:, 0]
    after = np.searchsorted(line[:, 0], x).clip(1, len(line) - 1)
    clear = np.minimum(abs(x - line[after - 1, 0]), abs(x - line[after, 0])) > 1
    return np.asarray(anchored[after - 1] & anchored[after] & clear)


def _swinging(line: Array, source: Array) -> Array:
    """Which bends lie further above or below the source points on both sides than a curve through those would."""
    right = np.searchsorted(source[:, 0], line[:, 0]).clip(max=len(source) - 1)
    sides = source[[(right - 1).clip(0), right], 1]
    swing = np.maximum(line[:, 1] - sides.max(axis=0), sides.min(axis=0) - line[:, 1])
    return np.asarray(swing > FAR + OVERSHOOT * np.ptp(sides, axis=0))


def _within(x: Array, points: Array, margin: float) -> Array:
    return np.asarray((x > points[0, 0] - margin) & (x < points[-1, 0] + margin))


def against_line(line: Array, source: Array) -> tuple[Array, Array, Array]:
    """Which source points a bare line shows, their distances from it, and which of its bends have no counterpart."""
    x, distances = source[:, 0], np.full(len(source), np.inf)
    inside = _within(x, line, FAR)
    distances[inside] = nearest(source[inside], path_of(line))[0]
    inside &= (distances <= FAR) | _within(x, line, 1)
    level = closest(line[:, 0], x)
    between = abs(x[level] - line[:, 0]) > FAR
    beside = ~between & inside[level]  # a peak that is drawn too high still passes through the true value's place
    np.maximum.at(distances, level[beside], _bend_distances(line, source, beside, level[beside]))
    distances[~_within(x, line, -FAR) | _needles(source)] /= LINE_END
    shown = inside & ~((distances > 1) & _spanned(line, source))
    unmatched = ~_within(line[:, 0], source, FAR) | (between & _swinging(line, source))
    return shown, distances[shown], unmatched


def vertical_distances(line: Array, source: Array) -> Array:
    """How far source points lie above or below a line, which passes close beside nearly any value where it is steep.

    Its ends have no flank, and count as 0.
    """
    x, y = source.T
    heights = np.interp(x[:, None] + np.linspace(-SWAY, SWAY, 9), *line.T)
    return np.where(_within(x, line, -SWAY), abs(y - y.clip(heights.min(axis=1), heights.max(axis=1))), 0)
