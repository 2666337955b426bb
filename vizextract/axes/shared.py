"""Axes that the panels of a figure share."""

from dataclasses import replace

from vizextract.axes.calibrate import Ruler, Rulers
from vizextract.axes.numbers import parse_number
from vizextract.geometry import Box

IN_LINE = 0.08  # of their length: the most that the ends of two panels with one axis differ


def in_line(a: Box, b: Box, axis: int) -> bool:
    """Whether two plot areas span the same stretch of one axis of the picture."""
    slack = IN_LINE * (a[axis + 2] - a[axis])
    return abs(a[axis] - b[axis]) < slack and abs(a[axis + 2] - b[axis + 2]) < slack


def _shared(index: int, areas: list[Box], rulers: list[Ruler], axis: int) -> Ruler:
    """Ticks come from the nearest panel below or to the left, unless this one names another quantity."""
    own, area = rulers[index], areas[index]
    outward = [
        other
        for other, box in enumerate(areas)
        if in_line(area, box, axis) and (box.top > area.centre[1] if axis == 0 else box.right < area.centre[0])
    ]
    for donor in (rulers[other] for other in sorted(outward, key=lambda other: area.gap(areas[other]))):
        stray = len(own.ticks) < 2 and not any(parse_number(tick.text) is not None for tick in own.ticks)
        if stray and (donor.scale or len(donor.ticks) >= 2) and own.label in (None, donor.label):
            own = replace(donor, label=own.label or donor.label)
        if own.label is None and [tick.text for tick in own.ticks] == [tick.text for tick in donor.ticks]:
            own = replace(own, label=donor.label)
    return own


def share_axes(areas: list[Box], rulers: list[Rulers]) -> list[Rulers]:
    sides = [[own.across for own in rulers], [own.upright for own in rulers]]
    for axis, side in enumerate(sides):
        sides[axis] = side = [_shared(index, areas, side, axis) for index in range(len(areas))]
        labels = {ruler.label for ruler in side} - {None}
        alike = all(abs(area.width * area.height / areas[0].width / areas[0].height - 1) < 0.25 for area in areas)
        if len(labels) == 1 and alike and sum(ruler.label is not None for ruler in side) == 1:  # one for the figure
            sides[axis] = [replace(ruler, label=next(iter(labels))) for ruler in side]
    return [Rulers(across, upright, own.second) for across, upright, own in zip(*sides, rulers, strict=True)]
