"""Groups bars into series. Inside this module bars are upright: flat ones are transposed."""

from itertools import groupby, pairwise

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.series.bars import OUTLINE_WIDTH, SLIVER, STACK_GAP, Bar, fill_under, usual_width
from vizextract.series.colors import hex_color
from vizextract.series.grouping import group
from vizextract.series.track import Track
from vizextract.series.view import View

GREY = 12  # RGB levels between the channels of a colour that has no hue
BASELINE_SLACK = 3.5  # pixels of the view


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


def _is_axis(stack: list[Bar], width: float) -> bool:
    """A thick axis shows between bars as grey slivers that are not a bar's width."""
    slivers = all(bar.box.height < 1.4 * OUTLINE_WIDTH and np.ptp(bar.color) < GREY for bar in stack)
    return slivers and abs(stack[0].box.width - width) > 0.06 * width + 1


def _baseline(bars: list[Bar], usual: float) -> float:
    """The level that most bars start from; among equals, the nearest to `usual`."""
    bars = [bar for bar in bars if bar.box.height > 1.3 * OUTLINE_WIDTH] or bars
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
        index: fill_under(view, box.centre + grid * (box.width, box.height))[1]
        for index, box in enumerate(view.swatches)
    }


def _alternates(labels: Array) -> bool:
    """Whether the looks of unstacked bars repeat like those of several series, and are not just decoration."""
    return bool((np.bincount(labels) >= 2).sum() >= 2 and (np.diff(labels) != 0).mean() > 0.6)


def bar_tracks(view: View, bars: list[Bar], flat: bool) -> list[Track]:
    base, width = _baseline(bars, view.area.left if flat else view.area.bottom), usual_width(bars)
    stacks = _stacks(bars, base)
    stacks = [stack for stack in stacks if not _is_axis(stack, width)] or stacks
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
    stacked = sum(len({labels[bars.index(bar)] for bar in stack}) > 1 for stack in stacks) > 0.3 * len(stacks)
    if len(swatches) < 2 and not stacked and not _alternates(labels):
        labels, entries = np.zeros_like(labels), entries[:1]
    tight = np.median([b[0].box.left - a[0].box.right for a, b in pairwise(stacks)] or [np.inf]) < SLIVER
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
