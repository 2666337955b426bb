"""Groups bars into series. Inside this module bars are upright: flat ones are transposed."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.bars.bars import (
    OUTLINE,
    OUTLINE_WIDTH,
    PALEST,
    SLIVER,
    STACK_GAP,
    Bar,
    fill_under,
    usual_width,
)
from vizextract.reading.kinds.bars.lanes import by_lanes
from vizextract.reading.kinds.bars.stacks import recut
from vizextract.reading.kinds.grouping import Groups, group
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View

BASELINE_SLACK = 3.5  # pixels of the view
MANY = 15  # bars of one width, among which a few wider ones can only be equal neighbours
MERGED = Doubt("merged_bars", "some of its bars touch with no edge between them, and were given one height")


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


def _is_axis(stack: list[Bar], view: View, horizontal: bool) -> bool:
    """A thick axis shows between bars as slivers, in rows that are inked right across the plot."""
    box = Box.around(np.vstack([bar.box.quad for bar in stack]))
    ink, across = (view.ink.T, view.area.slices[0]) if horizontal else (view.ink, view.area.slices[1])
    rows = ink[box.grown(-0.8).slices[0], across]
    grey = box.height < 1.5 * OUTLINE_WIDTH and all(np.ptp(bar.color) < PALEST for bar in stack)
    return (
        box.height < 2 * OUTLINE_WIDTH and bool(rows.size) and bool((rows > (PALEST if grey else OUTLINE)).mean() > 0.8)
    )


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


def _fills(view: View) -> list[tuple[Array, Array]]:
    grid = np.dstack(np.meshgrid(*[np.linspace(-0.25, 0.25, 7)] * 2)).reshape(-1, 2)
    return [fill_under(view, box.centre + grid * (box.width, box.height)) for box in view.swatches]


def bars_in_legend(view: View) -> dict[int, Array]:
    return {index: features for index, (_, features) in enumerate(_fills(view))}


def _alternates(labels: Array) -> bool:
    """Whether the looks of unstacked bars repeat like those of several series, and are not just decoration."""
    return bool((np.bincount(labels) >= 2).sum() >= 2 and (np.diff(labels) != 0).mean() > 0.6)


def labelled(view: View, stacks: list[list[Bar]]) -> tuple[Groups, dict[Bar, int], bool]:
    """The series, which one each bar belongs to, and whether they are stacked."""
    bars, swatches = [bar for stack in stacks for bar in stack], bars_in_legend(view)
    thick = [bar for bar in bars if bar.box.height > OUTLINE_WIDTH] or bars
    fewest = max(1.5 * (len(stacks) > 1), 0.06 * len(thick))
    groups, features = (
        group(np.array([bar.features for bar in thick]), swatches, fewest, view.prior, "bars"),
        np.array([bar.features for bar in bars]),
    )
    labels = dict(zip(bars, groups.assign(features).tolist(), strict=True))
    solid = set(thick)
    clear = solid | {bar for bar, unclear in zip(bars, groups.unclear(features), strict=True) if not unclear}
    stacked = np.mean([len({labels[bar] for bar in stack if bar in solid}) > 1 for stack in stacks]) > 0.2
    for stack in stacks:
        longest = max(stack, key=lambda bar: bar.box.height)
        for bar, neighbour in zip(stack, [*stack[1:2], *stack[:-1]], strict=False):
            if not stacked or bar not in clear:  # an outline, or a sliver of no clear look
                labels[bar] = labels[neighbour if stacked else longest]
    listed = max(len(swatches), view.prior.count or 0, len(set(groups.entries) - {None}))
    if listed < 2 and not stacked and not _alternates(np.array([labels[stack[0]] for stack in stacks])):
        labels = dict.fromkeys(bars, 0)
    return groups, labels, bool(stacked)


def _same_parting(one: dict[Bar, int], other: dict[Bar, int]) -> bool:
    return (
        len({(one[bar], label) for bar, label in other.items()})
        == len(set(other.values()))
        == len({one[bar] for bar in other})
    )


def bar_tracks(view: View, bars: list[Bar], horizontal: bool) -> list[Track]:
    usual = view.area.left if horizontal else view.area.bottom
    base, width = _baseline(bars, usual), usual_width(bars)
    stacks = [stack for stack in _stacks(bars, base) if not _is_axis(stack, view, horizontal)]
    if not stacks:
        return []
    if cut := recut(view, stacks, _fills(view), horizontal):
        stacks, base = cut, _baseline([replace(own[0], box=own[0].box.joined(own[-1].box)) for own in cut], usual)
    groups, labels, stacked = labelled(view, stacks)
    if (lanes := by_lanes(view, stacks, bars_in_legend(view), horizontal)) and not _same_parting(labels, lanes[1]):
        (groups, labels), stacked = lanes, False
    tight = np.median([b[0].box.left - a[0].box.right for a, b in pairwise(stacks)] or [np.inf]) < SLIVER
    tracks, columns = [], {stack[0].box.left: stack for stack in stacks}
    for label, entry in enumerate(groups.entries):
        pieces = [own for stack in stacks if (own := [bar for bar in stack if labels.get(bar) == label])]
        if not pieces:
            continue
        ends = []
        for box in (Box.around(np.vstack([bar.box.quad for bar in own])) for own in pieces):
            foot, tip = sorted((box.top, box.bottom), key=lambda end: abs(end - base))
            grounded = not any(abs(bar.box.centre[1] - base) < abs(foot - base) for bar in columns[box.left])
            foot = base if not stacked or (grounded and abs(foot - base) < BASELINE_SLACK) else foot
            count = round(box.width / width) if box.width > 1.7 * width and tight else 1  # equal neighbours that touch
            ends += [(box.left + (part + 0.5) * box.width / count, tip, foot) for part in range(count)]
        tips, feet = (np.array(ends)[:, [end, 0] if horizontal else [0, end]] for end in (1, 2))
        mains = [max(own, key=lambda bar: bar.box.height) for own in pieces]
        track = Track("bar", tips, hex_color(np.array([bar.color for bar in mains])), entry, width, feet)
        track.confidence, track.doubts = float(np.mean([bar.confidence for bar in mains])), groups.doubts(label)
        track.margin, track.nearest = groups.margin(label), groups.nearest(label)
        if len(ends) > len(pieces) and (len(pieces) < MANY or len(ends) > 1.2 * len(pieces)):
            track.doubts.append(MERGED)
        track.confusion = float(groups.unclear(np.array([bar.features for bar in mains])).mean())
        tracks.append(track)
    return tracks
