"""Finds the end of the error bar that a place lies on, and the ends of others that are drawn like it."""

from dataclasses import dataclass

import numpy as np

from vizextract.geometry import Array, runs
from vizextract.reading.pointing.scene import gaps

FAINTEST = 25  # RGB levels between a stem and what lies on both sides of it
THIN = 0.007  # of the plot area's longer side: the widest stem or cap
WIDEST_CAP, LARGEST_MARKER = (
    12,
    4,
)  # times that width, from the stem to a cap's end and from a point to its marker's edge
INKED = 0.4  # of the stem's contrast
LONGEST_BARE = 4  # times the clicked one: a longer stem without a cap is more likely an outline or a line
SYMMETRIC = 0.3  # the share by which the two halves of an error bar without caps may differ
SAME_CAP = 0.35  # the share by which the caps of one series may differ in width


@dataclass(frozen=True)
class End:
    """`reach` is how far it lies from its point, and `cap` how far its cap stands out, both in pixels."""

    reach: float
    cap: float


def _strip(image: Array, point: Array, axis: int, way: int, thin: int) -> tuple[Array, float]:
    """The pixels that lead away from a point along an axis, as rows. Also how far the first row's middle is from it."""
    turned, (across, along) = (image, point) if axis else (image.swapaxes(0, 1), point[::-1])
    columns = np.clip(int(across) + np.arange(-WIDEST_CAP * thin, WIDEST_CAP * thin + 1), 0, turned.shape[1] - 1)
    first = int(np.clip(along, 0, len(turned) - 1))
    return turned[first::way, columns].astype(np.float32), (first + 0.5 - along) * way


def _stem_ink(strip: Array, column: int, thin: int) -> Array:
    """For each row, how far a column's colour is from that on both its sides."""
    sides = (gaps(strip[:, column], strip[:, column + way * (thin + 1)]) for way in (-1, 1))
    return np.asarray(np.minimum(*sides))


def _ends(strip: Array, seen: slice, thin: int) -> list[End]:
    """The caps on the stem that runs through some rows, from the point outwards; or its bare end."""
    middle = strip.shape[1] // 2
    inks = {column: _stem_ink(strip, column, thin)[seen] for column in range(middle - thin, middle + thin + 1)}
    column = max(inks, key=lambda own: np.sqrt(inks[own]).sum())
    on_stem = np.flatnonzero(inks[column] > max(FAINTEST, inks[column].max(initial=0) / 2)) + seen.start
    if len(on_stem) < 2:
        return []
    behind = np.median(strip[on_stem][:, [column - thin - 1, column + thin + 1]].reshape(-1, 3), axis=0)
    contrast = np.median(strip[on_stem, column], axis=0) - behind
    ink = (strip - behind) @ contrast / max(contrast @ contrast, 1)
    inked = ink[:, column - 1 : column + 2].max(axis=1) > INKED
    stem = next((run for run in runs(np.flatnonzero(inked), 2) if run[-1] >= on_stem[0]), on_stem)
    left, right = (np.cumprod(side > INKED, axis=1).sum(axis=1) for side in (ink[:, column::-1], ink[:, column:]))
    arms, width = np.minimum(left, right), np.median((left + right)[on_stem])
    is_cap = (left + right > width + max(thin, 2)) & (abs(left - right) <= np.maximum(arms / 2, 2))
    is_cap &= (arms < (WIDEST_CAP - 1) * thin) | (np.arange(len(ink)) > stem[-1] - thin)  # a grid line is no cap
    caps = [run for run in runs(stem[is_cap[stem]], 1) if len(run) <= thin + 1 and run[0] > stem[0]]
    ends = []
    for run in caps:
        rows = np.arange(max(run[0] - 1, 0), min(run[-1] + 2, len(ink)))
        arm = int(arms[run].max())
        weights = ink[rows][:, [column - arm + 1, column + arm - 1]].clip(0).sum(axis=1) + 1e-6
        ends.append(End(float(np.average(rows, weights=weights)), arm))
    is_capped = ends and stem[-1] - ends[-1].reach <= thin
    return ends if is_capped else [*ends, End(stem[-1] + 0.5, 0.0)]


def _thin(length: float) -> int:
    return max(round(THIN * length), 2)


def end_at(image: Array, point: Array, at: Array, axis: int, length: float) -> End | None:
    """The end of a point's error bar that a click means. `length` is the longer side of the plot area."""
    thin, clicked = _thin(length), abs(at[axis] - point[axis])
    strip, offset = _strip(image, point, axis, 1 if at[axis] > point[axis] else -1, thin)
    ends = _ends(strip, slice(max(int(clicked) - 3 * thin, 0), int(clicked) + thin), thin)
    ahead = [end for end in ends if end.reach > clicked - 2 * thin]
    if not ahead:
        return None
    best = min(ahead, key=lambda end: abs(end.reach - clicked))
    return End(best.reach + offset, best.cap)


def _end_like(image: Array, point: Array, axis: int, way: int, like: End, length: float) -> End | None:
    """The first end on one side of a point that is drawn like another."""
    thin = _thin(length)
    strip, offset = _strip(image, point, axis, way, thin)
    ends = _ends(strip, slice(0, (LARGEST_MARKER + 1) * thin), thin)
    shortest = thin if like.cap else LARGEST_MARKER * thin  # a marker's corner may pass for a short stem
    same = (end for end in ends if abs(end.cap - like.cap) <= max(SAME_CAP * like.cap, 1) and end.reach > shortest)
    return next((End(end.reach + offset, end.cap) for end in same), None)


def ends_like(image: Array, point: Array, axis: int, way: int, like: End, length: float) -> dict[int, End]:
    """A point's ends that are drawn like one that lies on the side `way` of its own point, by their sides."""
    same, opposite = (_end_like(image, point, axis, side, like, length) for side in (way, -way))
    if not like.cap:
        same = same if same and same.reach < LONGEST_BARE * like.reach else None
        is_mirror = same and opposite and abs(opposite.reach - same.reach) < SYMMETRIC * same.reach
        opposite = opposite if is_mirror else None
    return {side: end for side, end in ((way, same), (-way, opposite)) if end}
