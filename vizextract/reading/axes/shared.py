"""Axes that the panels of a figure share."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.axes.calibrate import Ruler, Rulers, repeats
from vizextract.reading.axes.minor_ticks import strokes_along
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.layout.panel import Panel

IN_LINE = 0.08  # of their length: the most that the ends of two panels with one axis differ
SAME_TICK, MOST = 0.3, 0.75  # ems between ticks at one place, and the share of them that must be
UNCONFIRMED = "is a neighbouring panel's, and no ticks or grid lines here confirm it"
TWO_AXES = "is one of two that this row of panels has, so some series may be on the other"


def in_line(a: Box, b: Box, axis: int) -> bool:
    """Whether two plot areas span the same stretch of one axis of the picture."""
    slack = IN_LINE * (a[axis + 2] - a[axis])
    return abs(a[axis] - b[axis]) < slack and abs(a[axis + 2] - b[axis + 2]) < slack


def _doubted(ruler: Ruler, doubt: str) -> Ruler:
    return replace(ruler, scale=ruler.scale and replace(ruler.scale, doubts=(*ruler.scale.doubts, doubt)))


def _ruled_alike(image: Array, panel: Panel, lender: Panel, ruler: Ruler, axis: int) -> bool:
    """Whether a panel has a tick or grid line at each of another's labels, and few where that one has none."""
    em, (low, high) = ruler.ticks[0].em, panel.area[axis::2]
    labelled = np.array([tick.pixel for tick in ruler.ticks if low + em < tick.pixel < high - em])
    own, theirs = (strokes_along(image, one, "left" if axis else "bottom", em) for one in (panel, lender))
    known = np.concatenate([labelled, [low, high], *theirs])
    near = [
        (abs(places[:, None] - labelled) < SAME_TICK * em, abs(places[:, None] - known) < SAME_TICK * em)
        for places in own
    ]
    return bool(len(labelled)) and any(a.any(axis=0).mean() > MOST and b.any(axis=1).mean() > MOST for a, b in near)


def _shared(image: Array, index: int, panels: list[Panel], rulers: list[Ruler], axis: int) -> Ruler:
    """Ticks come from the nearest panel below or to the left, unless this one names another quantity."""
    own, area = rulers[index], panels[index].area
    outward = [
        (panel, ruler)
        for panel, ruler in zip(panels, rulers, strict=True)
        if in_line(area, panel.area, axis)
        and (panel.area.top > area.centre[1] if axis == 0 else panel.area.right < area.centre[0])
    ]
    for lender, ruler in sorted(outward, key=lambda pair: area.gap(pair[0].area)):
        stray = len(own.ticks) < 2 and not any(parse_number(tick.text) is not None for tick in own.ticks)
        if stray and ruler.ticks and (ruler.scale or len(ruler.ticks) >= 2) and own.label in (None, ruler.label):
            own = ruler if _ruled_alike(image, panels[index], lender, ruler, axis) else _doubted(ruler, UNCONFIRMED)
        if own.label is None and [tick.text for tick in own.ticks] == [tick.text for tick in ruler.ticks]:
            own = replace(own, label=ruler.label)
    return own


def _has_twin(index: int, areas: list[Box], rulers: list[Rulers]) -> bool:
    """Whether a panel's row has a second y axis that the panel itself shows no labels for."""
    row = [(area, own) for area, own in zip(areas, rulers, strict=True) if in_line(area, areas[index], 1)]
    sides: dict[bool, Ruler] = {
        bool(line.box.left > area.centre[0]): ruler
        for area, own in row
        for ruler in (own.upright, own.second)
        if ruler and ruler.scale and ruler.ticks and (line := ruler.ticks[0].line)
    }
    left, right = (sides[side].scale if side in sides else None for side in (False, True))
    lacking = any(not own.upright.ticks or own.upright is sides.get(True) for _, own in row)
    return bool(left and right and lacking and not repeats(left, right) and not rulers[index].second)


def share_axes(image: Array, panels: list[Panel], rulers: list[Rulers]) -> list[Rulers]:
    areas, sides = [panel.area for panel in panels], [[own.across for own in rulers], [own.upright for own in rulers]]
    for axis, side in enumerate(sides):
        sides[axis] = side = [_shared(image, index, panels, side, axis) for index in range(len(areas))]
        labels = [ruler.label for ruler in side if ruler.label]
        alike = all(abs(area.width * area.height / areas[0].width / areas[0].height - 1) < 0.25 for area in areas)
        if len(labels) == 1 and alike:  # one for the figure
            sides[axis] = [replace(ruler, label=labels[0]) for ruler in side]
    uprights = [_doubted(own, TWO_AXES) if _has_twin(i, areas, rulers) else own for i, own in enumerate(sides[1])]
    return [
        Rulers(across, upright, own.second) for across, upright, own in zip(sides[0], uprights, rulers, strict=True)
    ]
