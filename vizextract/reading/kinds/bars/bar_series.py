"""Groups bars, and the bodies of boxes, into series."""

import numpy as np

from vizextract.geometry import Array, distances
from vizextract.matching import match
from vizextract.reading.kinds.bars.bars import OUTLINE_WIDTH, Bar, Stack
from vizextract.reading.kinds.bars.lanes import by_lanes
from vizextract.reading.kinds.grouping import Groups, group
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View

ALTERNATING = 0.6  # the share of neighbours that differ in look, from which the looks are those of series
STACKED = 0.2  # the share of the columns with several looks, from which a chart is stacked
ORDER_WEIGHT = 2.0  # the cost of a stack's part being a whole stack away from where its series usually is


def _alternates(labels: Array) -> bool:
    """Whether the looks of unstacked bars repeat like those of several series, and are not just decoration."""
    return bool((np.bincount(labels) >= 2).sum() >= 2 and (np.diff(labels) != 0).mean() > ALTERNATING)


def _each_its_own_label(view: View, bars: list[Bar], horizontal: bool) -> bool:
    labels = view.panel.y_ticks[:, 1] if horizontal else view.panel.x_ticks[:, 0]
    labels = (labels - view.origin[int(horizontal)]) * view.zoom[int(horizontal)]
    return all(abs(labels - bar.across).min(initial=np.inf) < bar.width / 3 for bar in bars)


def _once_a_stack(groups: Groups, stacks: list[Stack], labels: dict[Bar, int]) -> None:
    """A series has one part in a stack. Thin parts show little of their look, so their order decides."""
    ranks: dict[int, list[float]] = {label: [] for label in range(len(groups.centres))}
    for stack in stacks:
        for rank, bar in enumerate(stack):
            if bar.length > OUTLINE_WIDTH:
                ranks[labels[bar]].append(rank / max(len(stack) - 1, 1))
    usual = np.array([np.mean(own or [0.5]) for own in ranks.values()])
    for stack in (stack for stack in stacks if 1 < len(stack) <= len(usual)):
        clear = np.array([min(bar.length / OUTLINE_WIDTH, 1) ** 2 for bar in stack])
        cost = distances(np.array([bar.features for bar in stack]), groups.centres) ** 2 * clear[:, None]
        cost += ORDER_WEIGHT * abs(np.linspace(0, 1, len(stack))[:, None] - usual)
        labels |= {stack[row]: label for row, label in match(cost).items() if stack[row].length < 2 * OUTLINE_WIDTH}


def _same_parting(one: Array, other: Array) -> bool:
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


def labelled(
    view: View, stacks: list[Stack], swatches: dict[int, Array], horizontal: bool
) -> tuple[Groups, dict[Bar, int]]:
    """The series, and which one each bar belongs to."""
    bars = [bar for stack in stacks for bar in stack]
    thick = [bar for bar in bars if bar.length > OUTLINE_WIDTH] or bars
    fewest = max(1.5 * (len(stacks) > 1), 0.06 * len(thick))
    groups = group(np.array([bar.features for bar in thick]), swatches, fewest, view.prior, "bars")
    found = groups.assign(np.array([bar.features for bar in bars]))
    labels = dict(zip(bars, found.tolist(), strict=True))
    if np.mean([len({labels[bar] for bar in stack}) > 1 for stack in stacks]) > STACKED:
        _once_a_stack(groups, stacks, labels)
        return groups, labels
    listed = max(len(swatches), view.prior.count or 0, len(set(groups.entries) - {None}))
    if listed < 2 and (not _alternates(found) or _each_its_own_label(view, bars, horizontal)):
        found = np.full(len(bars), np.bincount(found).argmax())
    if (lanes := by_lanes(view, bars, swatches, horizontal)) and not _same_parting(found, lanes[1]):
        groups, found = lanes
    return groups, dict(zip(bars, found.tolist(), strict=True))


def track_of(bars: list[Bar], groups: Groups, label: int, horizontal: bool) -> Track:
    tips, feet = (np.array([(bar.across, getattr(bar, end)) for bar in bars]) for end in ("tip", "foot"))
    order, shown = -1 if horizontal else 1, [bar for bar in bars if bar.length > OUTLINE_WIDTH] or bars
    color, width = hex_color(np.array([bar.color for bar in shown])), float(np.median([bar.width for bar in bars]))
    track = Track("bar", tips[:, ::order], color, groups.entries[label], width, feet[:, ::order])
    track.confidence, track.doubts = float(np.mean([bar.confidence for bar in bars])), groups.doubts(label)
    track.weakness = 1 - min(bar.confidence for bar in bars)
    track.margin, track.nearest = groups.margin(label), groups.nearest(label)
    if len(groups.entries) > 1:
        track.confusion = float(groups.unclear(np.array([bar.features for bar in shown])).mean())
    return track
