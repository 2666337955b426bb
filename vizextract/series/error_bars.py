"""Measures the error bars of markers, bars and lines. Lengths are in pixels of the view."""

from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, distances, peaks, runs, sample
from vizextract.reasons import TANGLED_ERROR_BARS
from vizextract.series import maps
from vizextract.series.colors import rgb, saturated
from vizextract.series.grouping import APART
from vizextract.series.track import Track
from vizextract.series.view import View

CONTRAST, FAINT = 22, 8  # RGB levels by which a stroke differs from both its sides
STEM_INK = 120  # RGB levels of a stem that needs no word from the network
LIKELY = 0.25  # the network's mean chance along a stem that has no cap to show for itself
USUAL = 0.35  # a series has error bars when this share of its points do
TRIED = 5  # points of a series are looked at before all are
MOST_POINTS = 100  # among more, error bars cannot be told apart
GAP = 4  # may be missing from a stem
FLANK = 3  # from a stroke to its sides
CAP = np.array([-3, -2, 2, 3])  # from a stem to where its cap shows
_ACROSS = np.arange(-FLANK - 1, FLANK + 2)


class End(NamedTuple):
    """How far from its point an error bar may end, and the colour of the ink there."""

    reach: float
    color: Array


def _ridge(here: Array, before: Array, after: Array) -> Array:
    """The contrast of a thin stroke between two sides."""
    before, after = here - before, here - after
    return np.asarray(np.minimum(abs(before), abs(after)).max(axis=-1) * ((before * after).sum(axis=-1) > 0))


def stem_ends(view: View, point: Array, direction: Array, hidden: float, least: float = CONTRAST) -> list[End]:
    """Where a stroke from a point may end in one direction: at each cap, and where the stem stops."""
    way = int(abs(direction).argmax())
    room = (view.area.grown(GAP)[way + 2 * int(direction[way] > 0)] - point[way]) * direction[way]
    steps = np.arange(int(min(room, view.area.height / 2)))
    if len(steps) <= hidden + GAP:
        return []
    line = point + np.outer(np.arange(-FLANK, len(steps) + FLANK), direction)
    band = sample(view.image, (line[:, None] + np.outer(_ACROSS, direction[::-1])).reshape(-1, 2))
    band, stem = band.reshape(len(line), -1, 3).astype(np.float32), line[FLANK:-FLANK]
    inner, (lined, marked, _, _, chance) = band[FLANK:-FLANK], sample(view.masks.transpose(1, 2, 0), stem).T
    contrast = _ridge(inner[:, FLANK:-FLANK], inner[:, : -2 * FLANK], inner[:, 2 * FLANK :]).max(axis=1)
    grid = np.median(contrast[len(stem) * 3 // 4 :]) * (len(stem) > view.area.height / 4)
    inked = (contrast > least + 1.3 * grid) | (chance > 0.5)
    carried = np.flatnonzero(inked | (steps <= hidden) | (marked > 0.5))
    carried = runs(carried, GAP)[0]
    carried = carried[inked[carried] & (carried > hidden)]
    if len(carried) < 2:
        return []
    wings = band[: carried[-1] + GAP + 2 * FLANK, CAP + FLANK + 1]
    spread = _ridge(wings[FLANK:-FLANK], wings[: -2 * FLANK], wings[2 * FLANK :]).min(axis=1)
    capped = (spread > max(least, 0.45 * np.median(contrast[carried]))) & (steps[: len(spread)] > hidden + 1)
    caps = [
        End(float(run.mean()), wings[FLANK + run[spread[run].argmax()]].mean(axis=0))
        for run in runs(np.flatnonzero(capped), 1)
    ]
    if caps and caps[-1].reach > carried[-1] - GAP:
        return caps
    other = (lined + marked + sample(view.written, stem))[carried]
    alone = len(carried) > 2 * GAP and other.mean() < 0.4 and carried[-1] < len(steps) - 2 * GAP and direction[1]
    tip = inner[carried[-2:]].reshape(-1, 3)
    end = End(float(carried[-1]), tip[abs(tip - view.paper).sum(axis=1).argmax()])
    return [*caps, end] if chance[carried].mean() > LIKELY or (alone and not grid > CONTRAST) else []


def _own(view: View, ends: list[End], track: Track, others: list[Track]) -> list[float]:
    """Those ends that do not have another series' colour."""
    if not ends or not others or track.mark == "bar":
        return [end.reach for end in ends]
    looks = saturated(np.array([rgb(one.color) for one in (track, *others)]), view.paper)[:, :3]
    gaps = distances(saturated(np.array([end.color for end in ends]), view.paper)[:, :3], looks)
    foreign = (gaps[:, 1:].min(axis=1) < APART) & (gaps[:, 0] > gaps[:, 1:].min(axis=1) + APART / 2)
    return [end.reach for end, theirs in zip(ends, foreign, strict=True) if not theirs] or [end.reach for end in ends]


def _reach(view: View, point: Array, axis: int, track: Track, others: list[Track]) -> tuple[float, float, bool]:
    """The bar's ends, and whether there was a choice. Of several on one stem, the most symmetric pair is taken."""
    hidden = 1.5 if track.mark == "bar" else track.size / 2
    before, after = (
        _own(view, stem_ends(view, point, np.eye(2)[axis] * sign, hidden), track, others) for sign in (-1, 1)
    )
    for ends, opposite, sign in ((before, after, -1), (after, before, 1)):  # a faint end, where symmetry expects one
        if opposite and not any(abs(a - b) < GAP / 2 for a in before for b in after):
            faint = stem_ends(view, point, np.eye(2)[axis] * sign, hidden, FAINT)
            ends += [end.reach for end in faint if min(abs(end.reach - other) for other in opposite) < GAP / 2]
    pairs = [(a, b) for a in before or [np.nan] for b in after or [np.nan]]
    back, forth = min(pairs, key=lambda pair: np.nan_to_num(abs(pair[0] - pair[1])) + 0.03 * np.nansum(pair))
    return point[axis] - back, point[axis] + forth, len(pairs) > 1 and not abs(back - forth) < GAP / 2


def _add_stemmed_points(view: View, track: Track) -> bool:
    """Give a bare line a vertex wherever a short upright stroke crosses it. Returns whether there are some."""
    x = np.arange(int(track.points[0, 0]) - 1, track.points[-1, 0] + 2) + 0.5
    if len(x) < GAP or (np.diff(track.points[:, 0]) < -GAP).any():
        return False
    path, lifts = np.column_stack([x, np.interp(x, *track.points.T)]), track.size / 2 + np.arange(2, 7, 2)

    def upright(points: Array) -> Array:
        here, left, right = (sample(view.ink, points + (shift, 0)) for shift in (0, -FLANK, FLANK))
        return np.maximum(sample(view.masks[maps.ERROR_BAR], points), (here - np.maximum(left, right)) / STEM_INK)

    above, below = (np.min([upright(path + (0, sign * lift)) for lift in lifts], axis=0).clip(0) for sign in (-1, 1))
    ruled = sample(view.ink[view.area.slices[0]].mean(axis=0)[None], path) > 0.5 * STEM_INK * np.minimum(above, below)
    crossed = (np.minimum(above, below) * ~ruled).astype(np.float32)
    stems = path[peaks(crossed[None], 2 * LIKELY, 2 * GAP + 1)[1]]
    if len(stems) < 3 or np.ptp(stems[:, 0]) < np.ptp(x) / 2:
        return False
    bends = track.points[abs(track.points[:, :1] - stems[:, 0]).min(axis=1) > GAP]
    bends = bends[
        (abs(np.interp(bends[:, 0], *stems.T) - bends[:, 1]) > 2)
        | (abs(bends[:, 0] - stems[:, 0].mean()) > np.ptp(stems[:, 0]) / 2)
    ]
    if track.exact is None:
        track.points = np.array(sorted(np.vstack([stems, bends]).tolist()))
    return True


def measure_error_bars(view: View, track: Track, others: list[Track], flat: bool) -> None:
    """Fill in the track's `x_errors` and `y_errors`, which here mean across and down the picture."""
    if track.mark == "box" or track.guide or len(track.points) > MOST_POINTS:
        return
    if track.mark == "line" and not _add_stemmed_points(view, track):
        return
    for axis in [int(not flat)] if track.mark in ("bar", "line") else [0, 1]:
        trial = track.points[:: len(track.points) // TRIED + 1]
        if np.isnan([_reach(view, point, axis, track, [])[:2] for point in trial]).all():
            continue
        table = np.array([_reach(view, point, axis, track, others) for point in track.points])
        ends = np.isfinite(table[:, :2])
        if ends.any(axis=1).mean() >= USUAL * (1 if axis or flat else 2):
            setattr(track, "xy"[axis] + "_errors", table[:, :2])
            if table[:, 2].any() or len(set(ends.sum(axis=1)) - {0}) > 1:
                track.doubts.append(TANGLED_ERROR_BARS)
