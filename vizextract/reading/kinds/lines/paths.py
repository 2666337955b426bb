"""Paths from left to right through a map of costs."""

from collections.abc import Callable
from itertools import combinations

import cv2
import numpy as np

from vizextract.geometry import Array, along, distances, runs
from vizextract.matching import swap_costs

TOUCH, RUN_UP = 3.5, 14  # pixels: lines this near have met, and this much either side shows their directions
STRAIGHT = 0.9  # pixels by which a line may stray from its simplified form
IDENTITY_WEIGHT = 0.02  # against the squares of bends, in radians
ROUNDING = 1e-3  # of a path's cost
MOST_VERTICES = 250
NOISY = 0.12  # turns for each pixel across
MOST_TURNS = 6  # of one pass of a loop


def _entry(entering: Array, upto: Array, above: Array, exit_row: int, total: float) -> int:
    """The row at which the path enters a column that it leaves at a known `total`. Most often that is close by."""
    for row in (exit_row, max(exit_row - 1, 0), min(exit_row + 1, len(upto) - 1)):
        if entering.item(row) + upto.item(max(row, exit_row)) - above.item(min(row, exit_row)) < total + ROUNDING:
            return row
    climb = np.concatenate([upto[exit_row] - above[:exit_row], upto[exit_row:] - above[exit_row]])
    return int((entering + climb).argmin())


def cheapest_path(cost: Array) -> Array:
    """The (n, 2) pixels of the cheapest path, which may start and end anywhere and climb any height in a column."""
    columns = np.ascontiguousarray(cost.T)
    after = np.cumsum(columns, axis=1)
    before, zero = after - columns, np.zeros(len(cost), np.float32)
    totals = np.zeros((len(columns) + 1, len(cost)), np.float32)  # of the best path that leaves each pixel, if below 0
    for entering, leaving, upto, above in zip(totals, totals[1:], after, before, strict=False):
        falling = np.minimum.accumulate(entering - above) + upto
        rising = np.minimum.accumulate((entering + upto)[::-1])[::-1] - above
        np.minimum(np.minimum(falling, rising), zero, out=leaving)
    x, y = map(int, np.unravel_index(totals.argmin(), totals.shape))
    pixels = []
    while x > 0 and (total := totals.item(x, y)) < 0:
        x -= 1
        start = _entry(totals[x], after[x], before[x], y, total)
        pixels += [(x, row) for row in (range(y, start + 1) if start >= y else range(y, start - 1, -1))]
        y = start
    return np.array(pixels[::-1], int).reshape(-1, 2)


def heights(path: Array, columns: Array) -> Array:
    return np.asarray(np.interp(columns, path[:, 0], path[:, 1]))


def meetings(a: Array, b: Array) -> list[Array]:
    columns = np.arange(max(a[0, 0], b[0, 0]), min(a[-1, 0], b[-1, 0]))
    gaps = heights(a, columns) - heights(b, columns)
    return runs(columns[(abs(gaps) < TOUCH) | (gaps * np.r_[gaps[1:], gaps[-1:]] < 0)], RUN_UP / 2)


def untangle(paths: list[Array], identities: Callable[[Array], Array]) -> list[Array]:
    """Where two paths of one look meet, swap their tails if both then bend less and keep their identity.

    `identities` gives features of (n, 2) places, which are alike along one line.
    """
    paths = list(paths)
    for i, j in combinations(range(len(paths)), 2):
        for run in meetings(paths[i], paths[j]):
            a, b, middle = paths[i], paths[j], run.mean()
            probes = np.array([run[0] - RUN_UP, run[0], run[-1], run[-1] + RUN_UP])
            if probes[0] < max(a[0, 0], b[0, 0]) or probes[-1] > min(a[-1, 0], b[-1, 0]):
                continue
            (a_in, a_out), (b_in, b_out) = (np.arctan(np.diff(heights(p, probes))[::2] / RUN_UP) for p in (a, b))
            bending = (a_in - b_out) ** 2 + (b_in - a_out) ** 2 - (a_in - a_out) ** 2 - (b_in - b_out) ** 2
            before, after = (identities(np.array([(x, heights(p, x)) for p in (a, b)])) for x in probes[[0, -1]])
            if bending + IDENTITY_WEIGHT * swap_costs(distances(before, after) ** 2)[0, 1] < 0:
                paths[i] = np.vstack([a[a[:, 0] <= middle], b[b[:, 0] > middle]])
                paths[j] = np.vstack([b[b[:, 0] <= middle], a[a[:, 0] > middle]])
    return paths


def _continued(a: Array, b: Array) -> Array | None:
    """Path `a` and then `b`, if `b` goes on from the end of `a` without a corner."""
    tail = 3 * RUN_UP
    if min(len(a), len(b)) < 2 * tail or max(turns(a), turns(b)) > MOST_TURNS:
        return None
    gaps = distances(a[-tail:], b[:tail])
    last, first = np.unravel_index(gaps.argmin(), gaps.shape)
    a, b = a[: len(a) - tail + last + 1], b[first:]
    return np.vstack([a, b]) if gaps.min() < 2 * RUN_UP and (a[-1] - a[-tail]) @ (b[tail] - b[0]) > 0 else None


def looped(paths: list[Array]) -> list[Array | None]:
    """Joins paths that turn back into each other. A path that has become part of an earlier one is None."""
    whole: list[Array | None] = list(paths)
    for i, j in [*combinations(range(len(paths)), 2)] * 2:
        a, b = whole[i], whole[j]
        for first, second in () if a is None or b is None else ((a, b[::-1]), (b[::-1], a), (a, b), (b, a)):
            if (both := _continued(first, second)) is not None:
                whole[i], whole[j] = both, None
                break
    return whole


def _steadied(path: Array) -> Array:
    """The path without the wobble of its pixels. Where it skips a gap or bends sharply, it stays put."""
    mean = cv2.blur(path.astype(np.float32), (1, 7), borderType=cv2.BORDER_REPLICATE)
    pull = mean - path
    lasting = cv2.blur(pull, (1, 3), borderType=cv2.BORDER_REPLICATE)  # a zigzag's pulls cancel, and a tip's do not
    wobbles = (np.hypot(*pull.T) < 1.3) | ((np.hypot(*lasting.T) < 0.8) & (np.hypot(*pull.T) < TOUCH))
    return np.where(wobbles[:, None], cv2.blur(mean, (1, 3), borderType=cv2.BORDER_REPLICATE), path)


def _simplified(path: Array, slack: float) -> Array:
    return cv2.approxPolyDP(path.astype(np.float32), slack, False)[:, 0].astype(float)


def turns(path: Array) -> int:
    """How often a path changes between rising and falling."""
    return int(np.count_nonzero(np.diff(np.sign(np.diff(_simplified(_steadied(path), STRAIGHT)[:, 1])))))


def is_noise(*pieces: Array) -> bool:
    """Whether the pieces of a path turn up and down so often that it can only be measured data."""
    return bool(sum(map(turns, pieces)) > NOISY * (pieces[-1][-1, 0] - pieces[0][0, 0]) > NOISY * 100)


def _even_steps(path: Array) -> Array | None:
    """The x of every vertex, where the path's bends show that it was drawn through evenly spaced data."""
    corners = _simplified(_steadied(path), 2 * STRAIGHT)
    bends = np.abs(np.diff(np.arctan2(*np.diff(corners, axis=0).T[::-1])))
    start, span = path[0, 0], np.ptp(path[:, 0])
    if (bends > 0.3).sum() < 8:
        return None
    counts = np.arange(len(bends) * 0.6, min(MOST_VERTICES, span / 2.5), 0.05)
    phases = np.outer(counts, 2 * np.pi * (corners[1:-1, 0] - start) / span).astype(np.float32)
    echo = (np.cos(phases) @ bends + 1j * (np.sin(phases) @ bends)) / bends.sum()
    if not len(echo) or abs(echo).max() < 0.4 + 1.5 / np.sqrt(len(bends)):
        return None
    best = abs(echo).argmax()
    step = span / counts[best]
    return np.asarray(np.arange(start + np.angle(echo[best]) / (2 * np.pi) * step, start + span + step / 2, step))


def vertices(path: Array) -> Array:
    """The data points of a polyline, or enough points to redraw a smooth curve."""
    corners = _simplified(_steadied(path), STRAIGHT)
    upright = abs(np.diff(corners, axis=0)).min(axis=1) < 2 * STRAIGHT  # as in a step chart
    if (np.diff(corners[:, 0]) < -TOUCH).any() or upright.all() or (steps := _even_steps(path)) is None:
        return corners
    points = np.column_stack([steps, heights(corners, steps)])
    nearest = corners[abs(steps[:, None] - corners[:, 0]).argmin(axis=1)]  # a knee's own height is not its flank's
    at_corner = abs(nearest[:, 0] - steps) < min(TOUCH, (steps[1] - steps[0]) / 8)
    points[at_corner, 1] = nearest[at_corner, 1]
    for index, x in enumerate(steps[1:-1], 1):  # a sharp tip is the path's extreme, which interpolation would cut off
        near = path[abs(path[:, 0] - x) <= min(1.6, (steps[1] - steps[0]) / 3), 1]
        sides = heights(corners, x + np.array([-0.5, 0.5]) * (steps[1] - steps[0]))
        if len(near) and (near.min() < sides.min() or near.max() > sides.max()):
            points[index, 1] = near.min() if sides.min() - near.min() > near.max() - sides.max() else near.max()
    missed = distances(corners, along(points, 2)).min(axis=1) > TOUCH
    return corners if missed.mean() > 0.15 or abs(steps[[0, -1]] - path[[0, -1], 0]).max() > 2 * TOUCH else points
