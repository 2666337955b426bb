"""Finds bars and groups them into series. Inside this module bars are upright: flat ones are transposed."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import cv2
import numpy as np

from vizextract.facets.maps import Role
from vizextract.geometry import Array, Box, dilated, peaks, sample
from vizextract.series import maps
from vizextract.series.colors import hex_color, solid
from vizextract.series.grouping import group
from vizextract.series.track import Track
from vizextract.series.view import View

EMBEDDING_WEIGHT = 0.35
BASELINE_SLACK = 3.5  # pixels of the view
THIN = 8  # pixels of the view; thinner bars deserve a closer look
SLIVER = 2.2  # pixels of the view; edges nearer than this are one
EDGE = 0.45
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
    sureness: float  # how clear an edge it has at both ends


def expected_bars(view: View, image_size: Array) -> Array:
    """The facet network's chances of a bar and of its being flat, over the view."""
    step = np.array(view.panel.bars.shape[:0:-1]) / image_size
    matrix = np.column_stack([np.diag(step / view.zoom), view.to_image(np.full(2, 0.5)) * step - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.stack(
        [cv2.warpAffine(chance, matrix, view.image.shape[1::-1], flags=flags) for chance in view.panel.bars]
    )


def _fill(view: View, points: Array) -> tuple[Array, Array]:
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
    step = step / (step + COLOR_STEP)
    return np.asarray(np.maximum(learned, step * 0.8) + 0.2 * np.minimum(learned, step))


def _outlined(view: View) -> Array:
    """The insides of white bars: rectangles of paper with a stroke all round that is no grid line or frame."""
    stroke = view.ink > OUTLINE
    rows, columns = view.area.slices
    ruled = [
        dilated((stroke[:, columns].mean(axis=1) > 0.9)[None], 5)[0],
        dilated((stroke[rows].mean(axis=0) > 0.9)[None], 5)[0],
    ]
    _, patches, facts, _ = cv2.connectedComponentsWithStats((~stroke).view(np.uint8), connectivity=4)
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
    chosen[0] = False
    return dilated(chosen[patches], 3)


def _insides(view: View, smooth: Array, expected: Array) -> Array:
    """The chance of a bar. A patch of one colour is judged as a whole, as the networks are surest near its rim."""
    chance = np.maximum(view.masks[maps.BAR], cv2.erode(expected, np.ones((9, 9), np.uint8)))
    even = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2) < EVEN
    patches = cv2.connectedComponents((even & (view.ink > PALEST)).view(np.uint8), connectivity=4)[1]
    means = np.bincount(patches.ravel(), chance.ravel()) / np.bincount(patches.ravel()).clip(1)
    means[0] = 0
    chance = np.maximum(chance, dilated((means > 0.3)[patches], 3) * np.float32(0.8))
    chance[_outlined(view)] = 1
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
    pieces = []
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
    narrow = widths < 0.45 * np.quantile(widths, 0.7, weights=tall * widths + 1e-9, method="inverted_cdf")
    columns = [pieces[0]]
    for index, (left, right) in enumerate(pieces[1:], 1):
        level = abs(tall[index] - tall[index - 1]) < STACK_GAP + 0.1 * tall[index]
        if left - columns[-1][1] < SLIVER and level and narrow[index - 1 : index + 1].any():
            left = columns.pop()[0]
        columns.append((left, right))
    return columns


def find_bars(view: View, expected: Array, flat: bool) -> list[Bar]:
    """Cut the bar mask into columns, and each column into bars.

    `expected` helps inside bars so large that the mark network sees no edge.
    """
    smooth = cv2.medianBlur(view.image, 5)
    inside = _insides(view, smooth, expected)
    level, upright = _edges(view, smooth, 0), _edges(view, smooth, 1)
    inside, sides, ends = (inside.T, level.T, upright.T) if flat else (inside, upright, level)
    clear = ~(view.written.T if flat else view.written)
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
        for top, bottom in _pieces(
            inside[:, columns].mean(axis=1),
            (ends * clear)[:, columns].sum(axis=1) / (clear[:, columns].sum(axis=1) + 0.1 * len(columns)),
        ):
            sureness = float(
                min(ends[max(round(end) - 2, 0) : round(end) + 2, columns].mean(axis=1).max() for end in (top, bottom))
            )
            trim = min(2.0, (bottom - top) / 2)
            points = np.dstack(
                np.meshgrid(np.linspace(columns[0], columns[-1], 13) + 0.5, np.linspace(top + trim, bottom - trim, 17))
            )
            points = points.reshape(-1, 2)
            bars.append(Bar(Box(left, top, right, bottom), *_fill(view, points[:, ::-1] if flat else points), sureness))
    width = usual_width(bars) if bars else 0
    return [
        bar
        for bar in bars
        if bar.box.width > 0.5 * width and (bar.box.height > OUTLINE_WIDTH or bar.box.width < 1.3 * width)
    ]


def usual_width(bars: list[Bar]) -> float:
    widths, lengths = np.array([(bar.box.width, bar.box.height) for bar in bars]).T
    return float(np.quantile(widths, 0.5, weights=(np.abs(lengths) + 1) * np.sqrt(widths), method="inverted_cdf"))


def _stacks(bars: list[Bar], base: float) -> list[list[Bar]]:
    """The bars of each column that stand on the baseline or on each other, left to right."""
    stacks = []
    for _, column in groupby(bars, key=lambda bar: bar.box.left):
        stack, top, bottom = [], base, base
        for bar in sorted(column, key=lambda bar: abs(bar.box.centre[1] - base)):
            if bar.box.bottom > top - STACK_GAP and bar.box.top < bottom + STACK_GAP:
                stack.append(bar)
                top, bottom = min(top, bar.box.top), max(bottom, bar.box.bottom)
        stacks += [stack] if stack else []
    return stacks


def _baseline(bars: list[Bar], usual: float) -> float:
    """The level that most bars start from; among equals, the nearest to `usual`."""
    ends = np.array([end for bar in bars for end in (bar.box.top, bar.box.bottom)])
    together = np.abs(ends[:, None] - ends) < BASELINE_SLACK
    columns = np.repeat([bar.box.left for bar in bars], 2)
    best = (
        np.array([len(set(columns[row])) for row in together]) - 0.9 * np.abs(ends - usual) / (np.ptp(ends) + 1)
    ).argmax()
    return float(np.median(ends[together[best]]))


def _swatches(view: View) -> dict[int, Array]:
    grid = np.dstack(np.meshgrid(*[np.linspace(-0.25, 0.25, 7)] * 2)).reshape(-1, 2)
    return {
        index: _fill(view, box.centre + grid * (box.width, box.height))[1] for index, box in enumerate(view.swatches)
    }


def _alternates(labels: Array) -> bool:
    """Whether the looks of unstacked bars repeat like those of several series, and are not just decoration."""
    return bool((np.bincount(labels) >= 2).sum() >= 2 and (np.diff(labels) != 0).mean() > 0.6)


def bar_tracks(view: View, bars: list[Bar], flat: bool) -> list[Track]:
    base, width = _baseline(bars, view.area.left if flat else view.area.bottom), usual_width(bars)
    stacks = _stacks(bars, base)
    bars = [bar for stack in stacks for bar in stack]
    features, swatches = np.array([bar.features for bar in bars]), _swatches(view)
    thick = np.array([bar.box.height > OUTLINE_WIDTH for bar in bars])
    groups = group(features[thick | ~thick.any()], swatches, fewest=max(1.5 * (len(stacks) > 1), 0.06 * thick.sum()))
    labels, entries = groups.assign(features), groups.entries
    doubtful = ~thick & groups.unclear(features)
    for stack in stacks:  # a sliver of no clear look is part of the bar next to it
        for bar, neighbour in zip(stack, [*stack[1:2], *stack[:-1]], strict=False):
            if doubtful[bars.index(bar)]:
                labels[bars.index(bar)] = labels[bars.index(neighbour)]
    axis_parts = [stack for stack in stacks if all(doubtful[bars.index(bar)] for bar in stack)]
    stacked = sum(len({labels[bars.index(bar)] for bar in stack}) > 1 for stack in stacks) > 0.3 * len(stacks)
    if len(swatches) < 2 and not stacked and not _alternates(labels):
        labels, entries = np.zeros_like(labels), entries[:1]
    tight = np.median([b[0].box.left - a[0].box.right for a, b in pairwise(stacks)] or [np.inf]) < SLIVER
    ends: list[list[tuple[float, float, float]]] = [[] for _ in entries]
    start = 0
    for stack in stacks:
        own, start = labels[start : start + len(stack)], start + len(stack)
        if stack in axis_parts:
            continue
        if not stacked:
            own = np.full(len(stack), own[np.argmax([bar.box.height for bar in stack])])
        for label in np.unique(own):
            box = Box.around(np.vstack([bar.box.quad for bar, kind in zip(stack, own, strict=True) if kind == label]))
            foot, tip = sorted((box.top, box.bottom), key=lambda end: abs(end - base))
            foot = base if abs(foot - base) < BASELINE_SLACK or not stacked else foot
            count = round(box.width / width) if box.width > 1.7 * width and tight else 1  # equal neighbours that touch
            ends[label] += [(box.left + (part + 0.5) * box.width / count, tip, foot) for part in range(count)]
    tracks, colors = [], np.array([bar.color for bar in bars])
    for label, entry in enumerate(entries):
        if ends[label]:
            table = np.array(ends[label])
            tips, feet = (table[:, [end, 0] if flat else [0, end]] for end in (1, 2))
            confusion = float(groups.unclear(features[labels == label]).mean())
            color = hex_color(colors[labels == label])
            sureness = float(np.mean([bar.sureness for bar, kind in zip(bars, labels, strict=True) if kind == label]))
            tracks.append(Track("bar", tips, color, entry, width, feet, sureness=sureness, confusion=confusion))
    return tracks
