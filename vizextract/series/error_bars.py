"""Measures the error bars of markers and bars."""

import numpy as np

from vizextract.geometry import Array, sample
from vizextract.series import maps
from vizextract.series.track import Track
from vizextract.series.view import View

CONTRAST = 22  # RGB levels by which a stroke differs from both its sides
LIKELY = 0.25  # the network's mean chance along a stem that has no cap to show for itself
USUAL = 0.35  # a series has error bars when this share of its points do
TRIED = 5  # points of a series are looked at before all are
MOST_POINTS = 100  # among more, error bars cannot be told apart
# Lengths are in pixels of the view.
GAP = 4  # may be missing from a stem
FLANK = 3.0  # from a stroke to its sides
CAP = (-3.2, -2.2, 2.2, 3.2)  # from a stem to where its cap shows


def _stroke(view: View, points: Array, across: Array) -> Array:
    """The contrast of a thin stroke through each point, with `across` at right angles to it."""
    here, *sides = (sample(view.image, points + across * shift).astype(float) for shift in (0, -FLANK, FLANK))
    before, after = (here - side for side in sides)
    return np.asarray(np.minimum(abs(before), abs(after)).max(axis=1) * ((before * after).sum(axis=1) > 0))


def _ends(view: View, point: Array, direction: Array, hidden: float) -> list[float]:
    """How far from a point its error bar may end in one direction: at each cap, and where the stem stops."""
    side, steps = direction[::-1], np.arange(0.0, view.area.height / 2)
    stem = point + np.outer(steps, direction)
    stem = stem[view.area.grown(GAP).contains(stem)]
    if len(stem) <= hidden + GAP:
        return []
    steps, chance = steps[: len(stem)], sample(view.masks[maps.ERROR_BAR], stem)
    contrast = np.max([_stroke(view, stem + side * shift, side) for shift in (-1, 0, 1)], axis=0)
    grid = np.median(contrast[len(stem) * 3 // 4 :]) * (len(stem) > view.area.height / 4)
    inked = (contrast > CONTRAST + 1.3 * grid) | (chance > 0.5)
    carried = np.flatnonzero(inked | (steps <= hidden) | (sample(view.masks[maps.MARKER], stem) > 0.5))
    carried = np.split(carried, np.flatnonzero(np.diff(carried) > GAP) + 1)[0]
    carried = carried[inked[carried] & (carried > hidden)]
    if len(carried) < 2:
        return []
    stem = stem[: carried[-1] + GAP]
    wings = np.min([_stroke(view, stem + side * shift, direction) for shift in CAP], axis=0)
    capped = np.flatnonzero(
        (wings > max(CONTRAST, 0.45 * np.median(contrast[carried]))) & (steps[: len(stem)] > hidden + 1)
    )
    caps = [float(run.mean()) for run in np.split(capped, np.flatnonzero(np.diff(capped) > 1) + 1) if len(run)]
    if caps and caps[-1] > carried[-1] - GAP:
        return caps
    stem = stem[carried]
    other = sample(view.masks[maps.LINE], stem) + sample(view.masks[maps.MARKER], stem) + sample(view.written, stem)
    alone = len(carried) > 2 * GAP and other.mean() < 0.4 and carried[-1] < len(steps) - 2 * GAP and direction[1]
    return [*caps, float(carried[-1])] if chance[carried].mean() > LIKELY or (alone and not grid > CONTRAST) else []


def _reach(view: View, point: Array, axis: int, hidden: float) -> tuple[float, float, bool]:
    """The bar's ends, and whether there was a choice. Of several on one stem, the most symmetric pair is taken."""
    before, after = (_ends(view, point, np.eye(2)[axis] * sign, hidden) for sign in (-1, 1))
    pairs = [(a, b) for a in before or [np.nan] for b in after or [np.nan]]
    back, forth = min(pairs, key=lambda pair: np.nan_to_num(abs(pair[0] - pair[1])) + 0.03 * np.nansum(pair))
    return point[axis] - back, point[axis] + forth, len(pairs) > 1 and not abs(back - forth) < GAP / 2


def measure_error_bars(view: View, track: Track, flat: bool) -> None:
    """Fill in the track's `x_errors` and `y_errors`, which here mean across and down the picture."""
    if track.mark == "line" or len(track.points) > MOST_POINTS:
        return
    hidden = 1.5 if track.mark == "bar" else track.size / 2
    for axis in [int(not flat)] if track.mark == "bar" else [0, 1]:
        trial = track.points[:: len(track.points) // TRIED + 1]
        if np.isnan([_reach(view, point, axis, hidden)[:2] for point in trial]).all():
            continue
        table = np.array([_reach(view, point, axis, hidden) for point in track.points])
        ends = np.isfinite(table[:, :2])
        if ends.any(axis=1).mean() >= USUAL * (1 if axis or flat else 2):
            setattr(track, "xy"[axis] + "_errors", table[:, :2])
            if table[:, 2].any() or len(set(ends.sum(axis=1)) - {0}) > 1:
                track.doubts.append("some of its error bars overlap other marks, so their ends are uncertain")
