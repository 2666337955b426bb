"""Grouped bars and boxes, whose place in each group tells their series more surely than their look."""

import numpy as np

from vizextract.geometry import Array, distances
from vizextract.matching import match
from vizextract.reading.kinds.bars.bars import OUTLINE_WIDTH, Bar
from vizextract.reading.kinds.grouping import STRANGER, Groups
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene.view import View

BETWEEN = 0.25  # of a bar's width, by which the gaps between groups exceed those within
OFF_CENTRE = 0.6  # of a bar's width, from a group's middle to its label's
ORDER_WEIGHT = 0.1  # the cost of each place by which a lane and its legend entry differ in their order


def _lane_count(view: View, bars: list[Bar], horizontal: bool, role: Role) -> int:
    """How many bars stand round each label, where all labels have equally many and stand at their middles."""
    texts = view.panel.with_role(role)
    labels = [view.box(text.box).centre[int(horizontal)] for text in texts]
    if len(labels) < 2 or len(bars) < 4:
        return 0
    places, width = np.array([bar.across for bar in bars]), np.median([bar.width for bar in bars])
    gaps = np.diff(places)
    for count in (count for count in range(2, len(bars) // 2 + 1) if len(bars) % count == 0):
        between, middles = np.arange(1, len(bars)) % count == 0, places.reshape(-1, count).mean(axis=1)
        centred = (abs(middles[:, None] - labels).min(axis=1) < OFF_CENTRE * width).all()
        own_labels = len(labels) >= len(bars) and (abs(places[:, None] - labels).min(axis=1) < width / 3).all()
        if centred and not own_labels and gaps[between].min() > gaps[~between].max() + BETWEEN * width:
            return count
    return 0


def by_lanes(view: View, bars: list[Bar], swatches: dict[int, Array], horizontal: bool) -> tuple[Groups, Array] | None:
    """The series and each bar's, where the bars stand in equal groups and the legend lists no more than those hold."""
    count = _lane_count(view, bars, horizontal, Role.Y_TICK if horizontal else Role.X_TICK)
    if not (count or horizontal or view.panel.with_role(Role.X_TICK)):
        count = _lane_count(view, bars, horizontal, Role.GROUP)
    if not count or len(swatches) > count:
        return None
    lanes = [
        [bar for bar in bars[lane::count] if bar.length > OUTLINE_WIDTH] or bars[lane::count] for lane in range(count)
    ]
    centres, pairs = np.array([np.median([bar.features for bar in lane], axis=0) for lane in lanes]), {}
    if swatches:
        cost = distances(centres, np.array(list(swatches.values()))) ** 2
        cost += abs(np.subtract.outer(np.arange(count), np.arange(len(swatches)))) * ORDER_WEIGHT * (not horizontal)
        pairs = match(cost, np.inf if len(swatches) == count else STRANGER**2)
    entries = [list(swatches)[pairs[lane]] if lane in pairs else None for lane in range(count)]
    return Groups(centres, entries), np.arange(len(bars)) % count
