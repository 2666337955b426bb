"""Finds bars. Inside this module bars are upright: flat ones are transposed."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from vizextract.geometry import Array, Box, brightest, dilated, opened, peaks, sample
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import solid
from vizextract.reading.scene.view import View

EMBEDDING_WEIGHT = 0.35
THIN = 8  # pixels of the view; thinner bars deserve a closer look
SLIVER = 2.2  # pixels of the view; edges nearer than this are one
EDGE = 0.45
BLANK_DOUBT = np.float32(0.3)  # taken off the facet network's chance of a bar where there is only paper
RULED = 0.96  # the share of the plot area that a grid line or frame crosses
OUTLINE = 130  # RGB levels from the paper
EVEN, PALEST = 12, 30  # RGB levels: the most that a patch of one colour varies, and the least it differs from the paper
COLOR_STEP = 35  # summed RGB levels of a step that is an edge with even chance
OUTLINE_WIDTH = 5.0  # pixels of the view; anything thinner may be an axis or an outline
STACK_GAP = 7  # pixels of the view between bars that stand on each other


@dataclass(frozen=True, eq=False)
class Bar:
    box: Box
    color: Array
    features: Array
    confidence: float  # how clear an edge it has at both ends


def expected_bars(view: View, image_size: Array) -> Array:
    """The facet network's chances of a bar and of its being flat, over the view."""
    step = np.array(view.panel.bars.shape[:0:-1]) / image_size
    matrix = np.column_stack([np.diag(step / view.zoom), view.to_image(np.full(2, 0.5)) * step - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.stack(
        [cv2.warpAffine(chance, matrix, view.image.shape[1::-1], flags=flags) for chance in view.panel.bars]
    )


def fill_under(view: View, points: Array) -> tuple[Array, Array]:
    """The colour and the features of the fill under some points."""
    clear = ~sample(view.written, points)
    points = points[clear] if clear.mean() > 0.15 else points
    pixels = sample(view.image, points)
    color = np.median(pixels, axis=0)
    blend = solid(
        np.array([color, pixels.mean(axis=0)])
    )  # hatching shows in the mean, and text is outvoted in the median
    embedding = np.median(view.traits(points)[:, maps.EMBEDDING], axis=0)
    return color, np.concatenate([blend[0] * 0.85, blend[1] * 0.45, embedding * EMBEDDING_WEIGHT])


def _edges(view: View, smooth: Array, axis: int) -> Array:
    """The chance of an edge across one array axis: the network's, or a step in colour."""

    def shifted(image: Array, by: int) -> Array:
        return np.roll(image, by, axis)

    learned = view.masks[maps.BAR_EDGE]
    learned = learned - np.minimum(shifted(learned, 3), shifted(learned, -3))
    step = cv2.transform(cv2.absdiff(shifted(smooth, 1), shifted(smooth, -1)).astype(np.float32), np.ones((1, 3)))
    seen = step / (step + COLOR_STEP)
    return np.asarray(np.maximum(learned, seen * 0.8) + 0.2 * np.minimum(learned, seen))


def outlined(view: View) -> Array:
    """The insides of white bars: rectangles of paper with a stroke all round that is no grid line or frame."""
    stroke = view.ink > OUTLINE
    rows, columns = view.area.slices
    ruled = [
        dilated((stroke[:, columns].mean(axis=1) > RULED)[None], 5)[0],
        dilated((stroke[rows].mean(axis=0) > RULED)[None], 5)[0],
    ]
    _, patches, facts, _ = cv2.connectedComponentsWithStats((~stroke).view(np.uint8), connectivity=4)
    facts[0] = 0, 0, 1, 1, 0  # the strokes themselves, which have no box where there are none
    left, top, width, height, size = facts.T
    free_sides = 4 - np.sum(
        [ruled[0][top], ruled[0][top + height - 1], ruled[1][left], ruled[1][left + width - 1]], axis=0
    )
    chosen = (
        (size > 0.85 * width * height)
        & (np.minimum(width, height) > 4)
        & (free_sides >= 3)
        & (size < view.plotted.sum() / 3)
    )
    return dilated(chosen.take(patches), 3)


def _insides(view: View, smooth: Array, expected: Array) -> Array:
    """The chance of a bar. A patch of one colour is judged as a whole, as the networks are surest near its rim."""
    blank = ~dilated(view.ink > PALEST, THIN + 1)
    chance = np.maximum(view.masks[maps.BAR], cv2.erode(expected, np.ones((9, 9), np.uint8)) - blank * BLANK_DOUBT)
    even = brightest(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))) < EVEN
    patches = cv2.connectedComponents((even & (view.ink > PALEST)).view(np.uint8), connectivity=4)[1]
    means = np.bincount(patches.ravel(), chance.ravel()) / np.bincount(patches.ravel()).clip(1)
    means[0] = 0
    chance = np.maximum(chance, dilated((means > 0.3).take(patches), 3) * np.float32(0.8))
    chance[outlined(view)] = 1
    mask, (height, width) = chance > 0.5, (round(side * RULED) for side in (view.area.height, view.area.width))
    frame = opened(mask, (1, width)) | opened(mask, (height, 1))  # a thick one passes for bars
    chance[frame & ~dilated(opened(mask & ~frame, (3, 3)), 2 * STACK_GAP + 1) & ~opened(mask, (THIN, THIN))] = 0
    for text in view.panel.with_role(Role.VALUE):  # a number hides the bar under it
        rows, columns = view.box(text.box).grown(2).slices
        if (patch := chance[rows, columns]).size:
            patch[:] = np.maximum(
                patch, np.maximum(np.minimum(patch[:1], patch[-1:]), np.minimum(patch[:, :1], patch[:, -1:]))
            )
    return np.asarray(chance * view.plotted)


def _pieces(filled: Array, edges: Array) -> list[tuple[float, float]]:
    """The stretches of a profile that are filled, cut at the peaks of `edges`."""
    level = np.concatenate([[0], filled, [0]])
    crossings = np.flatnonzero(np.diff(level > 0.5))
    ends = crossings - 0.5 + (0.5 - level[crossings]) / np.diff(level)[crossings]
    tops = peaks(edges[None].astype(np.float32), EDGE, 5)[1]
    around = (tops[:, None] + [-1, 0, 1]).clip(0, len(edges) - 1)
    cuts = ((around + 0.5) * edges[around] ** 2).sum(axis=1) / (edges[around] ** 2).sum(axis=1)
    pieces: list[tuple[float, float]] = []
    for start, end in ends.reshape(-1, 2):
        if end - start > 2 * SLIVER:  # a visible edge is more exact than the end of the mask
            start, end = (next(iter(cuts[abs(cuts - side) < SLIVER]), side) for side in (start, end))
        bounds = [start]
        for cut in cuts[(cuts > start) & (cuts < end - SLIVER)]:
            bounds += [cut] if cut - bounds[-1] > SLIVER else []
        pieces += pairwise([*bounds, end])
    return pieces


def _whole_columns(pieces: list[tuple[float, float]], heights: Array) -> list[tuple[float, float]]:
    """Rejoin the narrow strips that hatching and thick outlines cut a bar into."""
    if not pieces:
        return []
    tall = np.array([np.median(heights[int(left) : int(right) + 1]) for left, right in pieces])
    widths = np.diff(pieces)[:, 0]
    narrow = widths < 0.6 * np.quantile(widths, 0.7, weights=tall * widths + 1e-9, method="inverted_cdf")
    columns = [pieces[0]]
    for index, (left, right) in enumerate(pieces[1:], 1):
        level = abs(tall[index] - tall[index - 1]) < STACK_GAP + 0.1 * tall[index]
        if left - columns[-1][1] < SLIVER and level and narrow[index - 1 : index + 1].any():
            left = columns.pop()[0]
        columns.append((left, right))
    return columns


def find_bars(view: View, expected: Array, horizontal: bool) -> list[Bar]:
    """Cut the bar mask into columns, and each column into bars.

    `expected` helps inside bars so large that the mark network sees no edge.
    """
    smooth = cv2.medianBlur(view.image, 5)
    inside = _insides(view, smooth, expected)
    level, upright = _edges(view, smooth, 0), _edges(view, smooth, 1)
    stems = dilated(view.masks[maps.ERROR_BAR] > 0.5, 5)
    (level if horizontal else upright)[stems] = 0
    inside, sides, ends = (inside.T, level.T, upright.T) if horizontal else (inside, upright, level)
    clear = ~(view.written.T if horizontal else view.written)
    mask = inside > 0.5
    heights, side_lengths = mask.sum(axis=0), (sides * (dilated(mask, 3) & (sides > 0.25) & clear)).sum(axis=0)
    before, after = np.roll(heights, 2), np.roll(heights, -2)
    jump = abs(before - after)  # touching bars of one colour differ only in height
    taller = np.maximum(before, after) + 1
    cuts = side_lengths / np.where(jump > 6, np.maximum(np.minimum(1.3 * jump + 4, taller), taller / 5), taller)
    bars = []
    for left, right in _whole_columns(_pieces(cv2.blur(inside, (1, 3)).max(axis=0), cuts), heights):
        inset = min(2.0, (right - left) / 2 - 0.6)
        columns = np.arange(round(left + inset), max(round(right - inset), round(left + inset) + 1)).clip(
            0, mask.shape[1] - 1
        )
        beside_text = (ends * clear)[:, columns].sum(axis=1) / (clear[:, columns].sum(axis=1) + 0.1 * len(columns))
        right_across = np.sort(ends[:, columns], axis=1)[:, len(columns) // 5]
        for top, bottom in _pieces(inside[:, columns].mean(axis=1), np.maximum(beside_text, right_across)):
            confidence = float(
                min(ends[max(round(end) - 2, 0) : round(end) + 2, columns].mean(axis=1).max() for end in (top, bottom))
            )
            trim = min(2.0, (bottom - top) / 2)
            points = np.dstack(
                np.meshgrid(np.linspace(columns[0], columns[-1], 13) + 0.5, np.linspace(top + trim, bottom - trim, 17))
            )
            points = points.reshape(-1, 2)
            bars.append(
                Bar(
                    Box(left, top, right, bottom),
                    *fill_under(view, points[:, ::-1] if horizontal else points),
                    confidence,
                )
            )
    width = usual_width(bars) if bars else 0
    return [
        bar
        for bar in bars
        if bar.box.width > 0.5 * width
        and (bar.box.height > OUTLINE_WIDTH or bar.box.width < 1.3 * width)
        and (bar.confidence > EDGE or bar.box.height > 3 * STACK_GAP or np.linalg.norm(bar.color - view.paper) > PALEST)
    ]


def usual_width(bars: list[Bar]) -> float:
    widths, lengths = np.array([(bar.box.width, bar.box.height) for bar in bars]).T
    return float(np.quantile(widths, 0.5, weights=(np.abs(lengths) + 1) * np.sqrt(widths), method="inverted_cdf"))
