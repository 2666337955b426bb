"""Compares a found series' points with the true ones. Both are (n, 2) arrays in the units of `space`."""

from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, along, dilated
from vizextract.matching import match
from vizextract.reading.scene.track import SLOTTED

MOST_MARKERS = 300  # in one series; of more, most are buried, and cannot be paired one to one
CELLS = 10  # to a tolerance, in the grid on which curves are compared
MOST_SAMPLES = 300_000  # along a curve
CURVES = ("line", "area")  # the marks that are compared along their length, and not point by point
GRID = 1000  # points of the interpolation comparison, as in the PlotExtract paper


def _covered(points: Array, by: Array, tolerance: float) -> float:
    """The share of `points` that lie within the tolerance of one of `by`. A grid keeps this linear in their number."""
    low = np.maximum(points.min(axis=0), by.min(axis=0)) - 2 * tolerance
    high = np.minimum(points.max(axis=0), by.max(axis=0)) + 2 * tolerance
    if (high < low).any():
        return 0.0
    asked, marked = (
        ((own[((own >= low) & (own <= high)).all(axis=1)] - low) * CELLS / tolerance).astype(int)
        for own in (points, by)
    )
    grid = np.zeros(((high - low) * CELLS / tolerance).astype(int) + 1, bool)
    grid[tuple(marked.T)] = True
    return float(dilated(grid, 2 * CELLS + 1)[tuple(asked.T)].sum() / len(points))


def _traced(line: Array, tolerance: float) -> Array:
    """In the line's own order, so that it may loop back."""
    return along(line, max(tolerance / CELLS, float(np.hypot(*np.diff(line, axis=0).T).sum()) / MOST_SAMPLES))


def point_f1(found: Array, true: Array, mark: str, tolerance: float, sampled: bool = False) -> float:
    """F1 of the points that agree within the tolerance on both axes; for a line, of its length."""
    if not len(found):
        return 0.0
    if mark in CURVES and sampled:
        return _covered(true, _traced(found, tolerance), tolerance)
    if mark in CURVES or len(true) > MOST_MARKERS:
        found, true = (_traced(one, tolerance) if mark in CURVES else one for one in (found, true))
        precision, recall = _covered(found, true, tolerance), _covered(true, found, tolerance)
        return 2 * precision * recall / (precision + recall or 1)
    slots = np.diff(np.unique(true[:, 0])) if mark in SLOTTED else ()  # a bar may be anywhere in its slot
    reach = max(tolerance, float(np.median(slots)) / 2) if len(slots) else tolerance
    gaps = (abs(found[:, None] - true) / (reach, tolerance)).max(axis=2)
    return 2 * len(match(np.where(gaps < 1, gaps, np.inf))) / (len(found) + len(true))


def _at_opposite_ends(left: list[Array], xs: tuple[Array, Array]) -> bool:
    """Whether what is left is the beginning of one set and the end of the other."""
    begins = [x[own].max() < x[~own].min() for x, own in zip(xs, left, strict=True)]
    ends = [x[own].min() > x[~own].max() for x, own in zip(xs, left, strict=True)]
    return bool((begins[0] and ends[1]) or (begins[1] and ends[0]))


def pointwise(found: Array, true: Array) -> Array:
    """PlotExtract's pointwise comparison: the (pairs, 2) absolute errors of the points that it pairs, nearest first."""
    ranges = np.ptp(np.vstack([found, true]), axis=0)
    distance = np.linalg.norm((found[:, None] - true) / np.where(ranges > 0, ranges, 1), axis=2)
    left, errors = [np.ones(len(found), bool), np.ones(len(true), bool)], list[Array]()
    while len(errors) < min(distance.shape) and not (errors and _at_opposite_ends(left, (found[:, 0], true[:, 0]))):
        row, column = np.unravel_index(distance.argmin(), distance.shape)
        errors.append(abs(found[row] - true[column]))
        distance[row] = distance[:, column] = np.inf
        left[0][row] = left[1][column] = False
    return np.reshape(errors, (-1, 2))


class Interpolated(NamedTuple):
    mae_y: float | None  # None where the two do not overlap
    mae_dx: float


def interpolated(found: Array, true: Array) -> Interpolated:
    """PlotExtract's interpolation comparison: the mean gap where both have data, and the mean miss of the two ends."""
    found, true = (one[np.argsort(one[:, 0], kind="stable")] for one in (found, true))
    miss = float(abs(found[[0, -1], 0] - true[[0, -1], 0]).mean())
    start, end = max(found[0, 0], true[0, 0]), min(found[-1, 0], true[-1, 0])
    if start >= end:
        return Interpolated(None, miss)
    grid = np.linspace(start, end, GRID)
    return Interpolated(float(abs(np.interp(grid, *found.T) - np.interp(grid, *true.T)).mean()), miss)
