"""Measures the error bars of markers and bars."""

import numpy as np

from vizextract.geometry import Array, sample
from vizextract.series import maps
from vizextract.series.track import Track
from vizextract.series.view import View

FLOOR = 0.35
GAP = 4  # pixels of the view that may be missing from a stem
CAP = np.array([2.6, 3.4])  # pixels to the side of a stem at which a cap shows
USUAL = 0.35  # a series has error bars when this share of its points do


def _ends(view: View, point: Array, direction: Array, hidden: float) -> list[float]:
    """How far from a point its error bar may end in one direction: at each cap, and where the stem stops."""
    chance, side = view.masks[maps.ERROR_BAR], direction[::-1]
    steps = np.arange(0.0, view.area.height / 2)
    stem = point + np.outer(steps, direction)
    inked = np.max([sample(chance, stem + side * shift) for shift in (-1, 0, 1)], axis=0) > FLOOR
    carried = np.flatnonzero(inked | (steps <= hidden) | (sample(view.masks[maps.MARKER], stem) > 0.5))
    carried = np.split(carried, np.flatnonzero(np.diff(carried) > GAP) + 1)[0]
    carried = carried[inked[carried]]
    if not len(carried) or carried[-1] < hidden + 1:
        return []
    wings = np.min([sample(chance, stem + side * shift) for shift in (*CAP, *-CAP)], axis=0)[: carried[-1] + 2]
    capped = np.flatnonzero((wings > FLOOR) & (steps[: len(wings)] > hidden * 0.6))
    caps = [float(run.mean()) for run in np.split(capped, np.flatnonzero(np.diff(capped) > 1) + 1) if len(run)]
    return caps if caps and caps[-1] > carried[-1] - 3 else [*caps, float(carried[-1])]


def _reach(view: View, point: Array, axis: int, hidden: float) -> tuple[float, float]:
    """The bar's ends. Where several bars share a stem, the most nearly symmetric pair is this point's."""
    before, after = (_ends(view, point, np.eye(2)[axis] * sign, hidden) for sign in (-1, 1))
    pairs = [(a, b) for a in before or [np.nan] for b in after or [np.nan]]
    back, forth = min(pairs, key=lambda pair: np.nan_to_num(abs(pair[0] - pair[1])) + 0.03 * np.nansum(pair))
    return point[axis] - back, point[axis] + forth


def measure_error_bars(view: View, track: Track, flat: bool) -> None:
    """Fill in the track's `x_errors` and `y_errors`, which here mean across and down the picture."""
    if track.mark == "line" or track.cloud is not None or not (view.masks[maps.ERROR_BAR] > 0.5).any():
        return
    hidden = 1.5 if track.mark == "bar" else track.size / 2
    for axis in [int(not flat)] if track.mark == "bar" else [0, 1]:
        ends = np.array([_reach(view, point, axis, hidden) for point in track.points])
        if np.isfinite(ends).any(axis=1).mean() >= USUAL * (1 if axis or flat else 2):
            setattr(track, "xy"[axis] + "_errors", ends)
