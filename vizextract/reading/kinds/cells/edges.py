"""Finds the edges of a heat map, and the rows and columns of its cells."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, brightest, opened, runs
from vizextract.reading.kinds.grounds import differences

# Colours differ in levels of any one channel.
INK = 5  # from the paper
EDGE = 5  # between two cells
GREY = 12  # between the channels of a frame or a backdrop
FRAME_STEP = 18
EDGE_REACH = 0.03  # of the area's size, from a side as first found to the map's; four pixels are added
WIDEST_BORDER = 0.06  # of the area's size
WIDEST_GAP = 6  # pixels between two cells
SMALLEST_CELL = 3.0  # pixels
OFF_PITCH = 0.2  # the most by which the distance between two edges differs from a whole number of cells


def _side(shares: Array, rough: int, reach: int) -> int:
    """The far end of a map near a place, from the share of each row that is coloured."""
    filled = np.flatnonzero(shares > 0.3)
    reached = [run for run in runs(filled, WIDEST_GAP) if run[0] < rough - reach]
    if reached and (reached[-1][-1] >= rough - 2 or shares[max(reached[-1][-1] - 2, 0)] > 0.9):
        return int(reached[-1][-1]) + 1
    inside = np.flatnonzero(shares[: rough + reach] > 0.02)
    return int(inside[-1]) + 1 if len(inside) and inside[-1] > rough - 2 * reach else rough


def _border(part: Array) -> int:
    """How many of the first rows are a frame or a grey backdrop."""
    rows = part[: round(WIDEST_BORDER * len(part)) + 4, :: part.shape[1] // 60 + 1].astype(np.int16)
    usual = np.median(rows, axis=1)
    plain = (np.ptp(usual, axis=1) < GREY) & (np.quantile(abs(rows - usual[:, None]).max(axis=2), 0.75, axis=1) < GREY)
    depth = int(np.argmin(plain)) if not plain.all() else min(4, len(rows) - 1)
    steps = np.median(abs(np.diff(rows[: depth + 2], axis=0)).max(axis=2), axis=1)
    return int(np.flatnonzero(steps > FRAME_STEP)[-1]) + 1 if (steps > FRAME_STEP).any() else 0


def map_area(image: Array, rough: Box, paper: Array, bars: list[Box]) -> Box:
    """The coloured part of a plot area, inside its frame."""
    mask = opened(differences(image, paper) > INK, (5, 5))
    sides = [max(round(side), 0) for side in rough]
    for bar in bars:
        mask[bar.grown(3).slices] = False
        if bar.height > bar.width and rough.centre[0] < bar.left < rough.right + 1:
            sides[2] = round(bar.left - 4)
    for axis in (1, 0):
        rows, columns = Box(*sides).slices
        band = mask[:, columns] if axis else mask[rows].T
        if not band.size:
            return rough
        shares, reach = band.mean(axis=1), 4 + round(EDGE_REACH * (sides[axis + 2] - sides[axis]))
        sides[axis] = len(shares) - _side(shares[::-1], len(shares) - sides[axis], reach)
        sides[axis + 2] = _side(shares, sides[axis + 2], reach)
    part = image[Box(*sides).slices]
    if min(part.shape[:2]) < 4 * WIDEST_GAP:
        return rough
    turned = part.swapaxes(0, 1)
    return Box(*np.add(sides, [_border(turned), _border(part), -_border(turned[::-1]), -_border(part[::-1])]).tolist())


def _edges(part: Array, lettered: Array) -> Array:
    """The places between the columns of an image at which its colour steps."""
    steps = brightest(cv2.absdiff(part[:, 1:], part[:, :-1])).astype(np.float32)
    clear = ~(lettered[:, 1:] | lettered[:, :-1])
    strength = (np.minimum(steps, 4 * EDGE) * clear).sum(axis=0) / np.maximum(clear.sum(axis=0), 1)
    floor = float(np.quantile(strength, 0.3))
    found = np.flatnonzero(strength > max(2.5 * floor + 0.6, 0.12 * strength.max()))
    sharp = [run for run in runs(found, 1) if len(run) <= WIDEST_GAP + 2]
    if sum(map(len, sharp)) < 0.8 * len(found):
        return np.empty(0)
    places = np.array([np.average(run, weights=strength[run]) + 1 for run in sharp])
    gaps = np.diff(places)
    gapped = len(gaps) > 1 and np.quantile(gaps, 0.8) > 2 * WIDEST_GAP  # then edges close together are one gap's
    return np.array([run[[0, -1]].mean() for run in runs(places, WIDEST_GAP + 1)]) if gapped else places


def cell_edges(part: Array, lettered: Array, label_pitch: float = np.inf) -> Array | None:
    """The edges of the columns of a map, from its left; None where it has no even columns.

    `lettered` marks the pixels of text. Columns are no wider than `label_pitch`, even where they look alike.
    """
    width, edges = part.shape[1], _edges(part, lettered)
    knots = np.r_[0, edges[(edges > 2) & (edges < width - 2)], width]
    gaps = np.diff(knots)
    if len(gaps) < 2 and label_pitch == np.inf:
        return None
    whole = gaps[1:-1] if len(gaps) > 3 else gaps[gaps > gaps.max() / 3]
    for pitch in sorted({min(float(gap), label_pitch) for gap in np.quantile(whole, [0.5, 0.25, 0], method="lower")})[
        ::-1
    ]:
        counts = (gaps / pitch).round()
        pitch = gaps[counts > 0].sum() / max(counts.sum(), 1)
        off = abs(gaps - counts * pitch) > max(OFF_PITCH * pitch, 1.1)
        off[[0, -1]] &= gaps[[0, -1]] > pitch
        if (
            pitch >= SMALLEST_CELL
            and gaps[off].sum() < 0.08 * width
            and 0 < counts.sum() <= 3 * len(gaps) + width / label_pitch
        ):
            inner = [
                np.linspace(start, end, int(count) + 1)[:-1]
                for start, end, count in zip(knots, knots[1:], counts, strict=False)
            ]
            return np.r_[np.concatenate(inner), knots[1:][counts > 0][-1]]
    return None
