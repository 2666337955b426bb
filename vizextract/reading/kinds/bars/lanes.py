"""Grouped bars, whose place in each group tells their series more surely than their look. Here bars are upright."""

import numpy as np

from vizextract.geometry import Array, distances
from vizextract.matching import match
from vizextract.reading.kinds.bars.bars import OUTLINE_WIDTH, Bar
from vizextract.reading.kinds.grouping import STRANGER, Groups
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene.view import View

BETWEEN = 0.25  # of a bar's width, by which the gaps between groups exceed those within
OFF_CENTRE = 0.6  # of a bar's width, from a group's middle to its label's


def _clusters(view: View, stacks: list[list[Bar]], horizontal: bool) -> list[list[list[Bar]]]:
    """The stacks round each label, where all labels have equally many and stand at their middles."""
    labels = [
        view.box(text.box).centre[int(horizontal)]
        for text in view.panel.with_role(Role.Y_TICK if horizontal else Role.X_TICK)
    ]
    tall = [stack for stack in stacks if sum(bar.box.height for bar in stack) > 2 * OUTLINE_WIDTH]
    if len(labels) < 2 or len(tall) < 4:
        return []
    sides = np.array([stack[0].box[::2] for stack in tall])
    gaps, width = sides[1:, 0] - sides[:-1, 1], np.median(np.diff(sides))
    for count in (count for count in range(2, len(tall) // 2 + 1) if len(tall) % count == 0):
        between = np.arange(1, len(tall)) % count == 0
        middles = sides.reshape(-1, 2 * count).mean(axis=1)
        centred = (abs(middles[:, None] - labels).min(axis=1) < OFF_CENTRE * width).all()
        if centred and gaps[between].min() > gaps[~between].max() + BETWEEN * width:
            return [tall[start : start + count] for start in range(0, len(tall), count)]
    return []


def by_lanes(
    view: View, stacks: list[list[Bar]], swatches: dict[int, Array], horizontal: bool
) -> tuple[Groups, dict[Bar, int]] | None:
    """The series and each bar's, where the bars stand in equal groups and the legend lists no more than those hold."""
    lanes = list(zip(*_clusters(view, stacks, horizontal), strict=True))
    if not lanes or len(swatches) > len(lanes):
        return None
    looks = [[max(stack, key=lambda bar: bar.box.height).features for stack in lane] for lane in lanes]
    centres, pairs = np.median(looks, axis=1), {}
    if swatches:
        cost = distances(centres, np.array(list(swatches.values()))) ** 2
        cost += abs(np.subtract.outer(np.arange(len(lanes)), np.arange(len(swatches)))) * 0.1 * (not horizontal)
        pairs = match(cost, np.inf if len(swatches) == len(lanes) else STRANGER**2)
    entries = [list(swatches)[pairs[lane]] if lane in pairs else None for lane in range(len(lanes))]
    return Groups(centres, entries), {bar: label for label, lane in enumerate(lanes) for stack in lane for bar in stack}
