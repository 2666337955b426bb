"""Finds bars from their tips. Lengths are in pixels of the view."""

from dataclasses import dataclass, replace

import numpy as np

from vizextract.geometry import Array, Box, sample
from vizextract.reading.kinds.bars.outlines import BREAK, FROM_MASK, Outlines
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import solid
from vizextract.reading.scene.keypoints import Crossing
from vizextract.reading.scene.view import View

EMBEDDING_WEIGHT = 0.35
OUTLINE_WIDTH = 5.0  # a bar that is shorter may show nothing but its outline
SURE_SLIVER = 0.75  # the same, for a bar of hardly any length
WHOLE = 0.65  # how whole the outline of a bar must be whose tip is faint
FILLED = 0.3  # the chance of a bar behind such a tip
MOST_VOTES = 24  # tips that have a say in the usual width
SAME_COLUMN, SAME_WIDTH = 0.3, 1.45  # widths between the middles of stacked bars, and the ratio of their widths
SURE_TIP = 0.55  # the chance from which a tip needs nothing else to speak for it
_GRID = np.dstack(np.meshgrid(np.linspace(-1, 1, 13), np.linspace(-1, 1, 17))).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Bar:
    """`across` is its middle on the independent axis, and `tip` and `foot` are its ends on the value axis."""

    across: float
    width: float
    tip: float
    foot: float
    confidence: float
    color: Array
    features: Array

    @property
    def length(self) -> float:
        return abs(self.tip - self.foot)


Stack = list[Bar]  # from the baseline outwards


def rectangle(across: float, width: float, ends: tuple[float, float], horizontal: bool) -> Box:
    corners = np.array([[across - width / 2, ends[0]], [across + width / 2, ends[1]]])
    return Box.around(corners[:, ::-1] if horizontal else corners)


def inside(box: Box, rim: float = 3.5) -> Array:
    """Places all over a box, clear of its outline."""
    return np.asarray(box.centre + _GRID * np.maximum(np.array([box.width, box.height]) / 2 - rim, 0.4))


def fill_under(view: View, points: Array) -> tuple[Array, Array]:
    """The colour and the features of the fill under some points."""
    clear = ~sample(view.written, points) & (sample(view.masks[maps.MARKER], points) < 0.5)
    points = points[clear] if clear.mean() > 0.15 else points
    pixels = sample(view.image, points)
    color = np.median(pixels, axis=0)
    blend = solid(np.array([color, pixels.mean(axis=0)]))  # hatching shows in the mean, and text not in the median
    embedding = np.median(view.traits(points[::3])[:, maps.EMBEDDING], axis=0)
    return color, np.concatenate([blend[0] * 0.85, blend[1] * 0.45, embedding * EMBEDDING_WEIGHT])


def _is_line(view: View, ends: Array) -> bool:
    return bool(sample(view.masks[maps.LINE], ends[:, None] + [(0, -1), (0, 0), (0, 1)]).max(axis=1).min() > 0.4)


def swatch_fills(view: View, without: set[int | None]) -> dict[int, tuple[Array, Array]]:
    """The colour and the features of the legend's entries."""
    boxes = {index: box for index, box in enumerate(view.swatches) if index not in without}
    if np.count_nonzero(view.masks[maps.LINE][view.plotted] > 0.5) > view.area.width / 4 > view.fills[maps.AREA].sum():
        ends = {index: box.centre + np.outer([-0.4, 0.4], (box.width, 0)) for index, box in boxes.items()}
        boxes = {index: boxes[index] for index, own in ends.items() if not _is_line(view, own)}
    return {index: fill_under(view, box.centre + _GRID * (box.width, box.height) / 4) for index, box in boxes.items()}


def _distinct(tips: list[Crossing]) -> list[Crossing]:
    kept: list[Crossing] = []
    for tip in tips:
        level = (other for other in kept if abs(other.along - tip.along) < BREAK and other.step == tip.step)
        if all(abs(other.across - tip.across) > 0.35 * (tip.width + other.width) for other in level):
            kept.append(tip)
    return kept


def outlined(outlines: Outlines, tips: list[Crossing]) -> list[Crossing]:
    """The tips that are sure or have a whole outline, each between its sides. A chart's bars share one width."""
    if not tips:
        return []
    rough = [outlines.fitted(tip, tip.width, 0.4) for tip in sorted(tips, key=lambda tip: -tip.chance)[:MOST_VOTES]]
    widths, weights = np.array([(tip.width, (tip.chance * (whole + 0.05)) ** 2) for tip, whole in rough]).T
    usual, found = float(np.quantile(widths, 0.5, weights=weights, method="inverted_cdf")), []
    for tip in tips:
        options = [outlines.fitted(tip, usual, 2)]
        if tip.chance > SURE_TIP and (options[0][1] < WHOLE or abs(np.log(tip.width / usual)) > np.log(SAME_WIDTH)):
            options.append(outlines.fitted(tip, tip.width))
        tip, whole = options[-1] if options[-1][1] > max(WHOLE, options[0][1] - 0.05) else options[0]
        if tip.chance > SURE_TIP or whole > WHOLE or (tip.chance > SURE_TIP / 2 and whole > WHOLE / 2):
            found.append((tip.chance != FROM_MASK, replace(tip, chance=(tip.chance + max(tip.chance, whole)) / 2)))
    return _distinct([tip for _, tip in sorted(found, key=lambda one: (not one[0], -one[1].chance))])


def _columns(tips: list[Crossing]) -> list[list[Crossing]]:
    """Tips that stand in one line and face one way, each from the baseline outwards."""
    columns: list[list[Crossing]] = []
    for tip in tips:
        for column in columns:
            first = column[0]
            in_line = abs(first.across - tip.across) < max(SAME_COLUMN * first.width, 1.5)
            if in_line and first.heading == tip.heading and abs(np.log(first.width / tip.width)) < np.log(SAME_WIDTH):
                column.append(tip)
                break
        else:
            columns.append([tip])
    ordered = (sorted(column, key=lambda tip: tip.along * tip.step) for column in columns)
    return sorted(ordered, key=lambda column: column[0].across)


def _stack(outlines: Outlines, column: list[Crossing], in_front: list[Box]) -> Stack:
    weights = [tip.chance**2 for tip in column]
    across, width = np.average([(tip.across, tip.width) for tip in column], axis=0, weights=weights)
    stack: Stack = []
    for tip in column:
        foot = outlines.end(tip, -tip.step)
        if stack and (foot - stack[-1].tip) * tip.step < BREAK:
            foot = stack[-1].tip
        empty = outlines.filling(tip, foot) < FILLED * (1 + bool(stack)) or abs(tip.along - foot) < 1
        if empty and tip.chance < SURE_TIP + 0.1:
            continue
        points = inside(rectangle(across, width, (tip.along, foot), tip.horizontal))
        shown = ~np.any([np.zeros(len(points)), *(box.grown(1).contains(points) for box in in_front)], axis=0)
        fill = fill_under(outlines.view, points[shown] if shown.any() else points)
        stack.append(Bar(across, width, tip.along, foot, tip.chance, *fill))
    return stack


def _is_same_ink(stack: Stack, other: Stack) -> bool:
    """Whether a stack lies mostly within another as wide, as when a bar's foot passes for a tip too."""
    (low, high), (start, end) = (sorted((own[0].foot, own[-1].tip)) for own in (stack, other))
    in_line = abs(stack[0].across - other[0].across) < SAME_COLUMN * other[0].width < stack[0].width / 2.5
    return in_line and min(high, end) - max(low, start) > (high - low) / 2


def find_stacks(outlines: Outlines, tips: list[Crossing]) -> list[Stack]:
    """In the order of the independent axis. A narrow bar in front of a wide one is a stack of its own."""
    stacks = []
    for column in _columns(tips):
        first = column[0]
        narrower = [t for t in tips if t.width * SAME_WIDTH < first.width and abs(t.across - first.across) < t.width]
        boxes = [rectangle(t.across, t.width, (t.along, t.along - t.step * t.length), t.horizontal) for t in narrower]
        stacks.append(_stack(outlines, column, boxes))
    kept: list[Stack] = []
    for stack in sorted(filter(None, stacks), key=lambda own: -sum(bar.length * bar.confidence for bar in own)):
        if not any(_is_same_ink(stack, other) for other in kept):
            kept.append(stack)
    return sorted(kept, key=lambda stack: stack[0].across)


def on_baseline(stacks: list[Stack], usual: float) -> tuple[list[Stack], float]:
    """The level that most stacks start from, and the stacks with those feet exactly on it.

    Among equally common levels, the nearest to `usual` is taken.
    """
    feet, weights = np.array([(stack[0].foot, stack[0].confidence) for stack in stacks]).T
    together = abs(feet[:, None] - feet) < OUTLINE_WIDTH
    best = (together @ weights - 0.6 * abs(feet - usual) / (np.ptp(np.r_[feet, usual]) + 1)).argmax()
    base = float(np.median(feet[together[best]]))
    grounded = []
    for first, *others in stacks:
        through = (first.tip - base) * (first.foot - base) < 0 and first.length > OUTLINE_WIDTH  # into a neighbour
        if not others and abs(first.tip - base) < BREAK / 2 and first.confidence < SURE_SLIVER:  # a piece of the axis
            continue
        if abs(first.foot - base) < 2 * OUTLINE_WIDTH or through:
            grounded.append([replace(first, foot=base), *others])
        elif first.confidence > SURE_TIP:
            grounded.append([first, *others])
    tall = [stack[0] for stack in grounded if abs(stack[-1].tip - base) > OUTLINE_WIDTH]
    beneath = [
        stack
        for stack in grounded
        if stack[0] not in tall and any(abs(bar.across - stack[0].across) < 0.7 * bar.width for bar in tall)
    ]
    return [stack for stack in grounded if stack not in beneath], base
