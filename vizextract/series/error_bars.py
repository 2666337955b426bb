"""Measures the error bars of markers, bars and lines. Lengths are in pixels of the view."""

import numpy as np

from vizextract.geometry import Array, distances, peaks, sample
from vizextract.reasons import TANGLED_ERROR_BARS
from vizextract.series import maps
from vizextract.series.colors import rgb, saturated
from vizextract.series.grouping import APART
from vizextract.series.stems import CONTRAST, FAINT, FLANK, GAP, LIKELY, End, stem_ends
from vizextract.series.track import Track
from vizextract.series.view import View

STEM_INK = 120  # RGB levels of a stem that needs no word from the network
USUAL = 0.5  # a series has error bars when this share of its points do
TRIED = 5  # points of a series are looked at before all are
MOST_POINTS = 100  # among more, error bars cannot be told apart


def _own(view: View, ends: list[End], track: Track, others: list[Track]) -> list[float]:
    """Those ends that do not have another series' colour."""
    if not ends or not others or track.mark == "bar":
        return [end.reach for end in ends]
    looks = saturated(np.array([rgb(one.color) for one in (track, *others)]), view.paper)[:, :3]
    gaps = distances(saturated(np.array([end.color for end in ends]), view.paper)[:, :3], looks)
    foreign = (gaps[:, 1:].min(axis=1) < APART) & (gaps[:, 0] > gaps[:, 1:].min(axis=1) + APART / 2)
    return [end.reach for end, theirs in zip(ends, foreign, strict=True) if not theirs] or [end.reach for end in ends]


def _hidden(track: Track) -> float:
    """How much of a stem the mark itself covers."""
    return 1.5 if track.mark == "bar" else track.size / 2


def _reach(view: View, point: Array, axis: int, track: Track, others: list[Track]) -> tuple[float, float, bool]:
    """The bar's ends, and whether there was a choice. Of several on one stem, the most symmetric pair is taken."""
    hidden = _hidden(track)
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


def _stemmed(view: View, line: Array, width: float) -> Array | None:
    """A bare line's vertices, with one wherever a short upright stroke crosses it; None where few do."""
    x = np.arange(int(line[0, 0]) - 1, line[-1, 0] + 2) + 0.5
    if len(x) < GAP or (np.diff(line[:, 0]) < -GAP).any():
        return None

    def upright(points: Array) -> Array:
        here, left, right = (sample(view.ink, points + (shift, 0)) for shift in (0, -FLANK, FLANK))
        stroke = np.maximum(sample(view.masks[maps.ERROR_BAR], points), (here - np.maximum(left, right)) / STEM_INK)
        return np.asarray(stroke.clip(0, 1) - sample(view.masks[maps.LINE], points))

    path, lifts = np.column_stack([x, np.interp(x, *line.T)]), width / 2 + np.arange(3, 8, 2)
    crossed = np.min([upright(path + (0, sign * lift)) for lift in lifts for sign in (-1, 1)], axis=0)
    ruled = sample((view.ink[view.area.slices[0]] > CONTRAST).mean(axis=0)[None], path) > 0.8
    stems = path[peaks((crossed * ~ruled)[None].astype(np.float32), LIKELY, 2 * GAP + 1)[1]]
    if len(stems) < 3 or np.ptp(stems[:, 0]) < np.ptp(x) / 2:
        return None
    bends = line[abs(line[:, :1] - stems[:, 0]).min(axis=1) > GAP]
    between = (bends[:, 0] > stems[0, 0]) & (bends[:, 0] < stems[-1, 0])
    bends = bends[~between | (abs(np.interp(bends[:, 0], *stems.T) - bends[:, 1]) > 2)]
    return np.array(sorted(np.vstack([stems, bends]).tolist()))


def _are_error_bars(view: View, points: Array, ends: Array, axis: int, hidden: float) -> bool:
    """Steep lines, grid lines and neighbours give strokes too. Error bars are seen as such, or are all alike."""
    reaches = ends - points[:, axis, None]
    rows, sides = np.nonzero(np.isfinite(reaches))
    if len(set(rows)) < max(USUAL * len(points), min(2, len(points))):
        return False
    steps = np.sign(reaches[rows, sides]) * (hidden + (abs(reaches[rows, sides]) - hidden) * np.array([[0.3], [0.7]]))
    probes = (points[rows] + steps[..., None] * np.eye(2)[axis]).reshape(-1, 2)
    seen, lined = (sample(view.masks[kind], probes).mean() for kind in (maps.ERROR_BAR, maps.LINE))
    symmetric, one_way = (abs(reaches.sum(axis=1)) < GAP / 2).mean(), np.isfinite(reaches).mean(axis=0).max()
    return bool(seen > max(lined, LIKELY) or (lined < LIKELY and (symmetric > 0.6 or one_way > 0.85)))


def measure_error_bars(view: View, track: Track, others: list[Track], flat: bool) -> None:
    """Fill in the track's `x_errors` and `y_errors`, which here mean across and down the picture."""
    if track.mark == "box" or track.guide or len(track.points) > MOST_POINTS:
        return
    points = _stemmed(view, track.points, track.size) if track.mark == "line" else track.points
    if points is None:
        return
    points = points if track.exact is None else track.points
    for axis in [int(not flat)] if track.mark in ("bar", "line") else [0, 1]:
        if np.isnan([_reach(view, point, axis, track, [])[:2] for point in points[:: len(points) // TRIED + 1]]).all():
            continue
        table = np.array([_reach(view, point, axis, track, others) for point in points])
        ends = table[:, :2]
        if track.bases is not None:  # a thin bar is itself a stroke from its tip
            ends[np.isnan(ends[np.arange(len(ends)), (points > track.bases)[:, axis].astype(int)])] = np.nan
        if _are_error_bars(view, points, ends, axis, _hidden(track)):
            track.points = points
            setattr(track, "xy"[axis] + "_errors", ends)
            if table[:, 2].any() or len(set(np.isfinite(ends).sum(axis=1)) - {0}) > 1:
                track.doubts.append(TANGLED_ERROR_BARS)
