"""Finds the end of the bar that a place lies in, and the other bars with its fill."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.pointing.scene import gaps
from vizextract.reading.scene.colors import hex_color, rgb

Pattern = Literal["plain", "sparse", "dense"]

OTHER_FILL = 28  # RGB levels between a bar's fill and what lies beyond it, at least
OTHER_SHARE = 0.25  # and the same as a share of the fill's distance from the paper, since JPEG smears strong colours
PATTERNED = 30  # RGB levels by which the pixels of a hatched or dotted fill differ from their mean
PAPER = 0.9  # the quantile of the plot area's colours that is taken for the paper
NARROWEST = 3  # pixels
THIN = 0.008  # of the plot area's longer side: the widest outline, grid line or error bar
SAMPLED = 6  # times that width: how much of a bar, from the click towards its foot, shows its fill and its sides
WIDEST = 0.5  # of the plot area's longer side
SAME_WIDTH = 0.25  # the share by which the bars of one series may differ in width
SAME_LOOK = 30  # RGB levels between the looks of one series' bars
SPANNED = 0.85  # the share of an empty bar's width that its end covers at least
HATCH_STEP = 3  # times that width: a line across an empty bar that another follows so soon is a hatch
GRID = 0.6  # of the ink of an empty bar's sides: a line across it that is fainter is not its end


@dataclass(frozen=True)
class Bar:
    tip: Array  # the middle of its far end
    width: float
    color: str
    look: Array  # its mean colour, and how much that changes in each of four directions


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


def _last_row(rows: Array, fill: Array, thin: int, tolerance: float, outline: float | None, hatch: int) -> int | None:
    """How many rows have the fill, counting those of the thin lines that cross the bar."""
    apart = gaps(rows, fill)
    for row in np.flatnonzero(apart > tolerance).tolist():
        resumes = (apart[row : row + thin + 2] <= tolerance).any()
        is_line = outline is not None and apart[row : row + thin + 1].max() > GRID * outline
        is_hatch = (apart[row + thin : row + hatch] > tolerance).any()
        if not resumes or (is_line and not is_hatch):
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


def _look(inside: Array) -> Array:
    """Hatches that have one mean colour differ in their direction."""
    grey = inside.mean(axis=2)
    across, down = grey[:, 1:] - grey[:, :-1], grey[1:] - grey[:-1]
    slanted = grey[1:, 1:] - grey[:-1, :-1], grey[1:, :-1] - grey[:-1, 1:]
    changes = [abs(steps).mean() if steps.size else 0 for steps in (across, down, *slanted)]
    return np.array([*np.median(inside.mean(axis=0), axis=0), *changes])


def _has_sides(image: Array, left: int, right: int, end: float, thin: int, paper: Array) -> bool:
    """Whether something stands on both sides just below an end, as an empty bar's outline does."""
    rows = image[max(int(end) - 2 * thin, 0) : max(int(end) - thin, 1)].mean(axis=0)
    beside = rows[max(left - thin, 0) : left + 1], rows[right : right + thin + 1]
    return all(gaps(side, paper).max(initial=0) > OTHER_FILL for side in beside)


def _upright_bar(image: Array, column: int, row: int, foot: int, thin: int, paper: Array) -> Bar | None:
    """For an image in which bars grow downwards from the row `foot`."""
    if not _is_patterned(image, column, row, thin):
        return _filled_bar(image, column, row, foot, thin, paper, "plain")
    sparse = _filled_bar(image, column, row, foot, thin, paper, "sparse")  # most of a thin hatch is paper
    if sparse and sparse.width > 2 * thin and gaps(rgb(sparse.color), paper) <= OTHER_FILL:
        return sparse
    return _filled_bar(image, column, row, foot, thin, paper, "dense")


def _filled_bar(
    image: Array, column: int, row: int, foot: int, thin: int, paper: Array, pattern: Pattern
) -> Bar | None:
    is_patterned, hatch = pattern == "dense", HATCH_STEP * thin if pattern == "sparse" else 0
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
    strip = even[start:, left : right + 1]
    if outline is None:
        rows = np.median(strip, axis=1)
    else:  # only a line across all of an empty bar ends it, and an error bar's cap does not
        rows = np.quantile(strip, SPANNED if paper.mean() > 127 else 1 - SPANNED, axis=1)
    skipped = int((gaps(rows, fill) <= tolerance).argmax())
    if (first := _last_row(rows[skipped:], fill, 0 if is_patterned else thin, tolerance, outline, hatch)) is None:
        return None
    if is_patterned:  # the pattern ends at an outline, which the blur has hidden
        low = max(start + skipped + first - 2 * thin, 0)
        end = low + 0.5 + int(gaps(image[low : low + 4 * thin, left : right + 1].mean(axis=1), paper).argmax())
    else:
        end = start + _edge(rows, skipped + first, fill, thin)
    whole = np.median(even[max(foot, 0) : int(end) + 1], axis=0) if foot < end else profile
    if gaps(whole[(left + right) // 2], fill) <= tolerance:  # an error bar's stem fills few of these rows
        left, right = _sides(whole, (left + right) // 2, paper) or sides
    if outline is not None and not _has_sides(image, left, right, end, thin, paper):
        return None  # it is the paper between two bars
    margin, top = (right - left) // 6, max(int(end) - thin, row + 1)
    inside = image[max(min(foot + thin, row), top - SAMPLED * 4 * thin, 0) : top, left + margin : right + 1 - margin]
    return Bar(np.array([(left + right + 1) / 2, end]), right + 1 - left, hex_color(fill[None]), _look(inside))


def _bars_like(image: Array, bar: Bar, foot: int, columns: tuple[float, float], thin: int, paper: Array) -> list[Bar]:
    """The other bars between two columns that stand on the same row and have the same width and look."""
    found, reach, row = [bar], int(2 * bar.width) + 2 * thin, foot + 3 * thin
    column = int(columns[0])
    while column < columns[1] and row < len(image):
        left = max(column - reach, 0)
        other = _upright_bar(image[:, left : column + reach], column - left, row, foot, thin, paper)
        column += max(int(bar.width / 3), 1)
        if other is None or abs(other.width - bar.width) > max(SAME_WIDTH * bar.width, 1):
            continue
        other = replace(other, tip=other.tip + (left, 0))
        column = max(column, int(other.tip[0] + other.width / 2) + thin)
        is_new = all(abs(other.tip[0] - one.tip[0]) > bar.width / 2 for one in found)
        if is_new and np.linalg.norm(other.look - bar.look) < SAME_LOOK:
            found.append(other)
    return found[1:]


def find_bars(image: Array, at: Array, area: Box, baseline: float, horizontal: bool) -> list[Bar]:
    """The bar at a pixel, which grows away from `baseline`, and then those like it. Empty where there is none."""
    colors = image[area.slices][::4, ::4].reshape(-1, 3)
    paper = np.quantile(colors, PAPER, axis=0) if len(colors) else np.full(3, 255.0)
    turned, (across, along) = (image.swapaxes(0, 1), at[::-1]) if horizontal else (image, at)
    rising, length = along < baseline, max(area.width, area.height)
    if rising:
        turned, along, baseline = turned[::-1], len(turned) - along, len(turned) - baseline
    column, row = np.clip([across, along], 0, np.array(turned.shape[1::-1]) - 1).astype(int).tolist()
    thin = max(round(THIN * length), 2)
    bar = _upright_bar(turned, column, row, int(baseline), thin, paper)
    if bar is None or bar.width > WIDEST * length:
        return []
    first, last = np.clip(area[int(horizontal) :: 2], 0, turned.shape[1]).tolist()
    bars = [bar, *_bars_like(turned, bar, max(int(baseline), 0), (first, last), thin, paper)]
    tips = np.array([(one.tip[0], len(turned) - one.tip[1] if rising else one.tip[1]) for one in bars])
    return [replace(one, tip=tip[::-1] if horizontal else tip) for one, tip in zip(bars, tips, strict=True)]
