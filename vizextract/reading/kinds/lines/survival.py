"""Survival curves: steps that never turn back, with their censor marks. Lengths are in pixels of the view."""

from itertools import pairwise

import cv2
import numpy as np

from vizextract.geometry import Array, along, distances, peaks, runs, sample
from vizextract.reading.kinds.kind import Scene
from vizextract.reading.scene.colors import APART, hues, rgb
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View

TURN_BACK = 5.0  # the most that a traced survival curve may seem to
STRAIGHT = 1.2  # the most that a tread or a riser leans
STEPPED = 0.5  # the share of a curve's width that is treads, and of its height that is risers
SPIKE = 3  # half the width of a censor mark
STANDS_OUT, INKED = 1.6, 0.3  # how far such a mark reaches past its line at least, and its share of the line's strength


def _profile(points: Array) -> Array:
    """A curve with one height in each column, without the spikes that censor marks leave in it."""
    x = np.arange(points[0, 0], points[-1, 0] + 1)
    y = np.interp(x, np.maximum.accumulate(points[:, 0]), points[:, 1]).astype(np.float32)
    y = np.median(np.lib.stride_tricks.sliding_window_view(np.pad(y, SPIKE, "edge"), 2 * SPIKE + 1), axis=1)
    return np.column_stack([x, y])


def _turns_back(path: Array) -> float:
    y = path[:, 1] * np.sign(path[-1, 1] - path[0, 1])
    return float((np.maximum.accumulate(y) - y).max())


def _is_stepped(path: Array) -> bool:
    rises = abs(path[4:, 1] - path[:-4, 1])
    level = np.mean(rises < 0.3) > STEPPED and rises[rises > 2 * STRAIGHT].sum() > STEPPED * rises.sum()
    risers = np.count_nonzero(np.diff(rises > 2 * STRAIGHT)) // 2
    return bool(level and risers > 1 and _turns_back(path) < TURN_BACK)


def _corners(path: Array) -> Array:
    """A profile as treads and risers that go one way. Steps too small to see are spread evenly."""
    way = np.sign(path[-1, 1] - path[0, 1]) or 1
    x, y = path[:, 0], np.maximum.accumulate(path[:, 1] * way) * way
    level = np.flatnonzero(np.r_[True, abs(y[2:] - y[:-2]) < STRAIGHT / 2, True])
    treads = [(run[0], run[-1], float(np.median(y[run]))) for run in runs(level, 1)]
    corners = [(x[0], treads[0][2])]
    for (_, last, _), (first, _, height) in pairwise(treads):
        cuts = np.linspace(last, first, max(round((first - last) / (2 * SPIKE)), 1) + 1)
        for start, end in pairwise(cuts):
            riser, reached = x[0] + (start + end) / 2, height if end == first else float(y[round(end)])
            corners += [(riser, corners[-1][1]), (riser, reached)] if abs(reached - corners[-1][1]) > STRAIGHT else []
    return np.array([*corners, (x[-1], corners[-1][1])])


def _censor_marks(view: View, curve: Track, others: list[Track]) -> Array:
    """Upright strokes of a curve's colour that stand out of it on the side where its riser would not be."""
    x = np.arange(int(curve.points[0, 0]), curve.points[-1, 0] + 2) + 0.5
    heights = np.array([np.interp(x + shift, *curve.points.T) for shift in (-SPIKE, 0, SPIKE)])
    color, strengths = rgb(curve.color), []
    for rows in (heights.min(axis=0) - curve.size / 2 - STANDS_OUT, heights.max(axis=0) + curve.size / 2 + STANDS_OUT):
        probes = np.column_stack([x, rows])
        beside = np.minimum(*(sample(view.ink, probes + (way * 3, 0)) for way in (-1, 1)))
        unlike = distances(hues(sample(view.image, probes), view.paper), hues(color[None], view.paper))[:, 0]
        for other in others:
            unlike[distances(probes, along(other.points)).min(axis=1) < other.size / 2 + 1] = np.inf
        strengths.append((sample(view.ink, probes) - beside) / np.linalg.norm(color - view.paper) * (unlike < APART))
    strength = np.where(np.ptp(heights, axis=0) < 1, np.max(strengths, axis=0), np.min(strengths, axis=0))
    found = peaks(cv2.GaussianBlur(strength[None].astype(np.float32), (3, 1), 0.5), INKED, 3)[1]
    found = found[np.diff(found, prepend=-9) > 2]
    return np.column_stack([x[found], heights[1, found]])


def read_survival(scene: Scene) -> None:
    curves = [track for track in scene.tracks if track.mark == "line" and not track.guide]
    paths = [_profile(curve.points) for curve in curves if np.ptp(curve.points[:, 0]) > 4 * SPIKE]
    if not curves or len(paths) < len(curves) or not all(curve.points[-1, 0] > curve.points[0, 0] for curve in curves):
        return
    if np.mean([_is_stepped(path) for path in paths]) < 1 / 3 or max(map(_turns_back, paths)) > 2 * TURN_BACK:
        return
    for curve, path in zip(curves, paths, strict=True):
        curve.points, curve.stepped = _corners(path), True
    for curve in curves:
        marks = _censor_marks(scene.view, curve, [other for other in curves if other is not curve])
        curve.censored = marks if len(marks) else None
