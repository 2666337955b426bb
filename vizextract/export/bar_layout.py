"""Where the bars and boxes of a replot stand: side by side, or on top of each other."""

from collections import defaultdict
from itertools import permutations
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array
from vizextract.model.chart import Chart, Series
from vizextract.reading.scene.track import SLOTTED

FILL = 0.8  # of the step between places
TOUCHING = 2.5  # pixels between the tip of one bar and the foot of the next


class Stand(NamedTuple):
    middles: Array
    widths: Array
    feet: Array


def _rests_on(upper: Series, lower: Series) -> bool:
    if upper.bases is None or lower.bases is None or len(lower.bases) != len(lower.pixels):
        return False
    tips = lower.pixels[np.hypot(*(lower.pixels - lower.bases).T) > TOUCHING]
    return any((np.hypot(*(tips - foot).T) < TOUCHING).any() for foot in upper.bases)


def _stacks(chart: Chart, slotted: list[int]) -> list[list[int]]:
    """The series that share each lane, from the bottom up."""
    stacks, floors = {index: [index] for index in slotted}, dict.fromkeys(slotted, 0)
    resting = [(a, b) for a, b in permutations(slotted, 2) if _rests_on(chart.series[a], chart.series[b])]
    for upper, lower in resting * len(slotted):
        floors[upper] = max(floors[upper], floors[lower] + 1)
        if stacks[upper] is not stacks[lower]:
            stacks |= dict.fromkeys(joined := stacks[upper] + stacks[lower], joined)
    return [sorted(stack, key=floors.__getitem__) for index, stack in stacks.items() if index == min(stack)]


def _piled(series: Series, slots: list[int], tops: dict[tuple[int, bool], float]) -> Array:
    """Puts bars on the `tops` of their slots, which are kept apart above and below zero, and gives their feet."""
    feet = []
    for slot, (_, y) in zip(slots, series.points, strict=True):
        feet.append(tops[slot, y > 0])
        tops[slot, y > 0] += y
    return np.array(feet)


def stands(chart: Chart, places: list[list[float]]) -> dict[int, Stand]:
    """For each series of bars or boxes, by its place in the chart's list."""
    slotted = [index for index, one in enumerate(chart.series) if one.mark in SLOTTED and one.points]
    log, stacks = chart.x_axis.scale == "log", _stacks(chart, slotted)
    levels = {index: np.log10(places[index]) if log else np.array(places[index], float) for index in slotted}
    steps = [np.median(np.diff(distinct)) for own in levels.values() if len(distinct := np.unique(own)) > 1]
    step = 1.0 if chart.x_axis.scale == "category" else float(min(steps, default=1))
    found = {}
    for lane, stack in enumerate(stacks):
        width, tops = FILL * step / len(stacks), defaultdict[tuple[int, bool], float](float)
        for index in stack:
            slots = np.round((levels[index] - levels[stack[0]][0]) / step).astype(int).tolist()
            feet = _piled(chart.series[index], slots, tops) if len(stack) > 1 else np.zeros(len(slots))
            left = levels[index] + (lane - len(stacks) / 2) * width
            left, right = (10**left, 10 ** (left + width)) if log else (left, left + width)
            found[index] = Stand((left + right) / 2, right - left, feet)
    return found
