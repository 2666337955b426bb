"""Finds the end of the bar that a place lies in."""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array
from vizextract.reading.pointing.scene import gaps
from vizextract.reading.scene.colors import hex_color

OTHER_FILL = 28  # RGB levels between a bar's fill and what lies beyond it, at least
OTHER_SHARE = 0.25  # and the same as a share of the fill's distance from the paper, since JPEG smears strong colours
PATTERNED = 30  # RGB levels by which the pixels of a hatched or dotted fill differ from their mean
NARROWEST = 3  # pixels
THIN = 0.008  # of the plot area's longer side: the widest outline, grid line or error bar
SAMPLED = 6  # times that width: how much of a bar, from the click towards its foot, shows its fill and its sides
WIDEST = 0.5  # of the plot area's longer side
GRID = 0.6  # of the ink of an empty bar's sides: a line across it that is fainter is not its end


@dataclass(frozen=True)
class Bar:
    tip: Array  # the middle of its far end
    width: float
    color: str


def _tolerance(fill: Array, paper: Array) -> float:
    return max(OTHER_FILL, OTHER_SHARE * float(gaps(fill, paper)))


def _sides(profile: Array, column: int, paper: Array) -> tuple[int, int] | None:
    """The first and the last column that have the colour of one, in a row of colours."""
    other = np.flatnonzero(gaps(profile, profile[column]) > _tolerance(profile[column], paper))
    before, after = other[other < column], other[other > column]
    return (int(before[-1]) + 1, int(after[0]) - 1) if len(before) and len(after) else None


def _nearest_fill(profile: Array, column: int, thin: int, paper: Array) -> tuple[int, int] | None:
    """The sides of the fill at a column, or of the one beside it if that column is on an outline or a stem."""
    nearby = sorted(
        range(max(column - thin, 0), min(column + thin + 1, len(profile))), key=lambda own: abs(own - column)
    )
    fills = [sides for own in nearby if (sides := _sides(profile, own, paper)) and sides[1] + 1 - sides[0] >= NARROWEST]
    if not fills:
        return None
    is_stem = fills[0][1] - fills[0][0] < thin and any(right - left > SAMPLED * thin for left, right in fills)
    left, right = max(fills, key=lambda sides: sides[1] - sides[0]) if is_stem else fills[0]
    return _sides(profile, (left + right) // 2, paper)


def _is_patterned(image: Array, column: int, row: int, thin: int) -> bool:
    """Whether the colours near a place vary both across and along the bar, as they do not at a line or an edge."""
    patch = image[max(row - 2 * thin, 0) : row + 1, max(column - thin, 0) : column + thin + 1]
    return min(np.median(gaps(patch, patch.mean(axis, keepdims=True)).mean(axis)) for axis in (0, 1)) > PATTERNED


def _last_row(rows: Array, fill: Array, thin: int, tolerance: float, outline: float | None) -> int | None:
    """How many rows have the fill, counting those of the thin lines that cross the bar."""
    apart = gaps(rows, fill)
    for row in np.flatnonzero(apart > tolerance).tolist():
        resumes = (apart[row : row + thin + 2] <= tolerance).any()
        if not resumes or (outline is not None and apart[row : row + thin + 1].max() > GRID * outline):
            return int(row)
    return None


def _edge(rows: Array, first: int, fill: Array, thin: int) -> float:
    """Where a bar ends, to a fraction of a row: in the middle of its outline, or where its fill gives way."""
    start = max(first - 1, 0)
    near, beyond = rows[start : first + thin + 1].astype(np.float32), rows[min(first + thin + 1, len(rows) - 1)]
    change = fill - beyond
    share = ((near - beyond) @ change / max(change @ change, 1)).clip(0, 1)
    foreign = gaps(near, beyond + share[:, None] * change)  # the ink that is no mixture of the two
    if foreign.max() > 2 * OTHER_FILL:
        return float(start + 0.5 + np.average(np.arange(len(near)), weights=foreign**2))
    return float(start + share.sum())


def _upright_bar(image: Array, column: int, row: int, foot: int, thin: int, paper: Array) -> Bar | None:
    """For an image in which bars grow downwards from the row `foot`."""
    is_patterned = _is_patterned(image, column, row, thin)
    even = cv2.GaussianBlur(np.ascontiguousarray(image), (0, 0), thin * 0.7) if is_patterned else image
    profile = np.median(even[max(row - SAMPLED * thin, min(foot + thin, row), 0) : row + 1], axis=0)
    if not (sides := _nearest_fill(profile, column, thin, paper)):
        return None
    left, right = sides
    fill, outline = np.median(profile[left : right + 1], axis=0), None
    tolerance, start = _tolerance(fill, paper), max(row - thin, min(foot + 1, row), 0)
    if gaps(fill, paper) <= OTHER_FILL:
        edges = profile[max(left - thin, 0) : left], profile[right : right + thin]
        outline = min(gaps(edge, fill).max(initial=0) for edge in edges)
    rows = np.median(even[start:, left : right + 1], axis=1)
    skipped = int((gaps(rows, fill) <= tolerance).argmax())
    if (first := _last_row(rows[skipped:], fill, 0 if is_patterned else thin, tolerance, outline)) is None:
        return None
    if is_patterned:  # the pattern ends at an outline, which the blur has hidden
        low = max(start + skipped + first - 2 * thin, 0)
        end = low + 0.5 + gaps(image[low : low + 4 * thin, left : right + 1].mean(axis=1), paper).argmax()
    else:
        end = start + _edge(rows, skipped + first, fill, thin)
    whole = np.median(even[max(foot, 0) : int(end) + 1], axis=0) if foot < end else profile
    if gaps(whole[(left + right) // 2], fill) <= tolerance:  # an error bar's stem fills few of these rows
        left, right = _sides(whole, (left + right) // 2, paper) or sides
    return Bar(np.array([(left + right + 1) / 2, end]), right + 1 - left, hex_color(fill[None]))


def find_bar(image: Array, at: Array, baseline: float, horizontal: bool, length: float, paper: Array) -> Bar | None:
    """The bar at a pixel, which grows away from `baseline`. `length` is the longer side of the plot area."""
    turned, (across, along) = (image.swapaxes(0, 1), at[::-1]) if horizontal else (image, at)
    rising = along < baseline
    if rising:
        turned, along, baseline = turned[::-1], len(turned) - along, len(turned) - baseline
    column, row = np.clip([across, along], 0, np.array(turned.shape[1::-1]) - 1).astype(int).tolist()
    bar = _upright_bar(turned, column, row, int(baseline), max(round(THIN * length), 2), paper)
    if bar is None or bar.width > WIDEST * length:
        return None
    tip = np.array([bar.tip[0], len(turned) - bar.tip[1] if rising else bar.tip[1]])
    return Bar(tip[::-1] if horizontal else tip, bar.width, bar.color)
