"""Finds bars and groups them into series. Inside this module bars are upright: flat ones are transposed."""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array, Box, regions, sample
from vizextract.series import maps
from vizextract.series.colors import hex_color, solid
from vizextract.series.grouping import group
from vizextract.series.track import Track
from vizextract.series.view import View

EMBEDDING_WEIGHT = 0.35
BASELINE_SLACK = 3.5  # pixels of the view
THIN = 8  # pixels of the view; thinner bars deserve a closer look
FILLED = 0.6  # the least share of its rectangle that a bar fills


@dataclass(frozen=True, eq=False)
class Bar:
    box: Box
    color: Array
    features: Array


def expected_bars(view: View, image_size: Array) -> Array:
    """The facet network's chances of a bar and of its being flat, over the view."""
    step = np.array(view.panel.bars.shape[:0:-1]) / image_size
    matrix = np.column_stack([np.diag(step / view.zoom), view.to_image(np.full(2, 0.5)) * step - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.stack([cv2.warpAffine(chance, matrix, view.image.shape[1::-1], flags=flags) for chance in view.panel.bars])


def _fill(view: View, points: Array) -> tuple[Array, Array]:
    """The colour and the features of the fill under some points."""
    points = points[:: len(points) // 200 + 1]
    pixels = sample(view.image, points)
    color = np.median(pixels, axis=0)
    blend = solid(np.array([color, pixels.mean(axis=0)]))  # hatching shows in the mean, and text is outvoted in the median
    embedding = np.median(view.traits(points)[:, maps.EMBEDDING], axis=0)
    return color, np.concatenate([blend[0] * 0.85, blend[1] * 0.45, embedding * EMBEDDING_WEIGHT])


def _edge(profile: Array, inner: int, step: int) -> float:
    """The middle of the edge that lies just beyond the pixel `inner`."""
    places = (inner + step * np.arange(-1, 4)).clip(0, len(profile) - 1)
    weights = profile[places] ** 2 * [0.5, 1, 1, 1, 0.5]
    return float(np.average(places + 0.5, weights=weights)) if weights.sum() > 0.05 else inner + 0.5 + step / 2


def find_bars(view: View, expected: Array, flat: bool) -> list[Bar]:
    """`expected` helps inside bars so large that the mark network sees no edge."""
    inside = np.maximum(view.masks[maps.BAR], cv2.erode(expected, np.ones((9, 9), np.uint8)))
    edges, mask = view.masks[maps.BAR_EDGE], (inside > 0.45) & (view.masks[maps.BAR_EDGE] < 0.4) & view.plotted
    edges, mask = (edges.T, mask.T) if flat else (edges, mask)
    bars = []
    for rows, columns in regions(mask):
        across, down = (np.flatnonzero((n := np.bincount(cells)) >= 0.4 * n.max()) for cells in (columns, rows))
        left, right, top, bottom = across[0], across[-1], down[0], down[-1]
        if len(rows) < max(4, FILLED * (right - left + 1) * (bottom - top + 1)):
            continue
        vertical, level = edges[:, left : right + 1].mean(axis=1), edges[top : bottom + 1].mean(axis=0)
        box = Box(_edge(level, left, -1), _edge(vertical, top, -1), _edge(level, right, 1), _edge(vertical, bottom, 1))
        core = Box(left, top, right, bottom).grown(-min(2, (right - left) // 2, (bottom - top) // 2))
        points = np.column_stack([columns, rows])
        points = points[core.contains(points)] if core.contains(points).any() else points
        bars.append(Bar(box, *_fill(view, (points[:, ::-1] if flat else points) + 0.5)))
    if not bars:
        return []
    width = usual_width(bars)
    return [bar for bar in bars if bar.box.width > 0.5 * width]


def usual_width(bars: list[Bar]) -> float:
    widths, lengths = np.array([(bar.box.width, bar.box.height) for bar in bars]).T
    return float(np.quantile(widths, 0.5, weights=np.abs(lengths) + 1, method="inverted_cdf"))


def _stacks(bars: list[Bar]) -> list[list[Bar]]:
    """Bars that stand on each other, left to right."""
    stacks: list[list[Bar]] = []
    for bar in sorted(bars, key=lambda bar: bar.box.centre[0]):
        if stacks and bar.box.centre[0] < max(other.box.right for other in stacks[-1]) - 0.2 * bar.box.width:
            stacks[-1].append(bar)
        else:
            stacks.append([bar])
    return stacks


def _baseline(bars: list[Bar], usual: float) -> float:
    """The level that most bars start from; among equals, the nearest to `usual`."""
    ends = np.array([end for bar in bars for end in (bar.box.top, bar.box.bottom)])
    together = np.abs(ends[:, None] - ends) < BASELINE_SLACK
    best = (together.sum(axis=1) - 2 * np.abs(ends - usual) / (np.ptp(ends) + 1)).argmax()
    return float(np.median(ends[together[best]]))


def _swatches(view: View) -> dict[int, Array]:
    grid = np.dstack(np.meshgrid(*[np.linspace(-0.25, 0.25, 7)] * 2)).reshape(-1, 2)
    return {index: _fill(view, box.centre + grid * (box.width, box.height))[1] for index, box in enumerate(view.swatches)}


def _alternates(labels: Array) -> bool:
    """Whether the looks of unstacked bars repeat like those of several series, and are not just decoration."""
    return bool((np.bincount(labels) >= 2).sum() >= 2 and (np.diff(labels) != 0).mean() > 0.6)


def bar_tracks(view: View, bars: list[Bar], flat: bool) -> list[Track]:
    stacks = _stacks(bars)
    bars = [bar for stack in stacks for bar in stack]
    features, swatches = np.array([bar.features for bar in bars]), _swatches(view)
    groups = group(features, swatches, fewest=max(1.5 if len(stacks) > 1 else 0, 0.06 * len(bars)))
    labels, entries = groups.assign(features), groups.entries
    stacked = sum(len({labels[bars.index(bar)] for bar in stack}) > 1 for stack in stacks) > 0.3 * len(stacks)
    if len(swatches) < 2 and not stacked and not _alternates(labels):
        labels, entries = np.zeros_like(labels), entries[:1]
    base, width = _baseline(bars, view.area.left if flat else view.area.bottom), usual_width(bars)
    ends: list[list[tuple[float, float, float]]] = [[] for _ in entries]
    start = 0
    for stack in stacks:
        own, start = labels[start : start + len(stack)], start + len(stack)
        if not stacked:
            own = np.full(len(stack), own[np.argmax([bar.box.height for bar in stack])])
        for label in np.unique(own):
            box = Box.around(np.vstack([bar.box.quad for bar, kind in zip(stack, own, strict=True) if kind == label]))
            foot, tip = sorted((box.top, box.bottom), key=lambda end: abs(end - base))
            foot = base if abs(foot - base) < BASELINE_SLACK or not stacked else foot
            count = max(1, round(box.width / width)) if box.width > 1.7 * width else 1  # equal neighbours that touch
            ends[label] += [(box.left + (part + 0.5) * box.width / count, tip, foot) for part in range(count)]
    tracks, colors = [], np.array([bar.color for bar in bars])
    for label, entry in enumerate(entries):
        if ends[label]:
            table = np.array(ends[label])
            tips, feet = (table[:, [end, 0] if flat else [0, end]] for end in (1, 2))
            tracks.append(Track("bar", tips, hex_color(colors[labels == label]), entry, width, feet))
    return tracks
