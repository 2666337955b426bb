"""Puts right lines whose traces took each other's way where they meet, as alike lines' often do."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from vizextract.geometry import Array, runs
from vizextract.llm.placing import Placing
from vizextract.llm.snapping import on_line
from vizextract.model.doubts import Doubt
from vizextract.reading.scene.track import Track

MEETING = 0.3  # of a model's usual error: the gap within which two traces meet
STEP = 0.5  # pixels between the places where two traces are compared
LEAST_GAIN = 3  # points that an exchange must bring onto their line
MOST_LINES, MOST_EXCHANGES = 12, 10
DOUBT = Doubt("model_only", "where it meets another line, its way on was chosen on the model's word alone")


def _meetings(a: Track, b: Track, slack: float) -> Iterator[float]:
    """The x of the nearest approach in each stretch where two traces meet."""
    x = np.arange(max(a.points[0, 0], b.points[0, 0]) + 1, min(a.points[-1, 0], b.points[-1, 0]) - 1, STEP)
    gaps = abs(np.interp(x, *a.points.T) - np.interp(x, *b.points.T))
    for stretch in runs(np.flatnonzero(gaps < slack), 1):
        yield float(x[stretch[gaps[stretch].argmin()]])


def _spliced(head: Track, tail: Track, x: float, like: Track) -> Track:
    joint = [x, np.interp(x, *head.points.T)]
    points = np.vstack([head.points[head.points[:, 0] < x], joint, tail.points[tail.points[:, 0] > x]])
    doubts = [*dict.fromkeys([*like.doubts, DOUBT])]
    return replace(like, points=points, x_errors=None, y_errors=None, doubts=doubts)


def _best_exchange(lines: list[Track], curves: list[Array], placing: Placing) -> tuple[Track, Track, float] | None:
    points, starts = np.vstack(curves), np.cumsum([0, *map(len, curves[:-1])])
    near = {line: on_line(points, line, placing) for line in lines}

    def landed(rows: dict[Track, Array]) -> int:
        """With each of the model's lines on the trace that suits it best."""
        return int(np.add.reduceat(np.array([*rows.values()], int), starts, axis=1).max(axis=0).sum())

    best, most = None, landed(near) + LEAST_GAIN - 1
    for a, b in combinations(lines, 2):
        for x in _meetings(a, b, MEETING * placing.error[1]):
            before = points[:, 0] < x
            count = landed(near | {a: np.where(before, near[a], near[b]), b: np.where(before, near[b], near[a])})
            best, most = ((a, b, x), count) if count > most else (best, most)
    return best


def uncrossed(tracks: list[Track], curves: list[Array], placing: Placing) -> list[Track]:
    """`curves` are the pixels of the model's bare lines. A trace's name goes with its longer part."""
    curves = [curve for curve in curves if len(curve)]
    for _ in range(MOST_EXCHANGES):
        lines = [t for t in tracks if t.mark == "line" and t.exact is None and (np.diff(t.points[:, 0]) > -1).all()]
        if not curves or not 1 < len(lines) <= MOST_LINES or not (found := _best_exchange(lines, curves, placing)):
            break
        a, b, x = found
        first, second = (a, b) if x > (a.points[[0, -1], 0] + b.points[[0, -1], 0]).mean() / 2 else (b, a)
        changed = {first: _spliced(a, b, x, first), second: _spliced(b, a, x, second)}
        tracks = [changed.get(track, track) for track in tracks]
    return tracks
