"""Axes that the panels of a figure share."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.calibrate import AxisFit, AxisFits, repeats
from vizextract.reading.axes.minor_ticks import strokes_along
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.layout.panel import Panel

IN_LINE = 0.08  # of their length: the most that the ends of two panels with one axis differ
SAME_TICK, MOST = 0.3, 0.75  # ems between ticks at one place, and the share of them that must be
UNCONFIRMED = Doubt("shared_axis", "is a neighbouring panel's, and no ticks or grid lines here confirm it")
TWO_AXES = Doubt("which_axis", "is one of two that this row of panels has, so some series may be on the other")


def in_line(a: Box, b: Box, axis: int) -> bool:
    """Whether two plot areas span the same stretch of one axis of the picture."""
    slack = IN_LINE * (a[axis + 2] - a[axis])
    return abs(a[axis] - b[axis]) < slack and abs(a[axis + 2] - b[axis + 2]) < slack


def _doubted(fit: AxisFit, doubt: Doubt) -> AxisFit:
    return replace(fit, scale=fit.scale and replace(fit.scale, doubts=(*fit.scale.doubts, doubt)))


def _ruled_alike(image: Array, panel: Panel, lender: Panel, fit: AxisFit, axis: int) -> bool:
    """Whether a panel has a tick or grid line at each of another's labels, and few where that one has none."""
    em, (low, high) = fit.ticks[0].em, panel.area[axis::2]
    labelled = np.array([tick.pixel for tick in fit.ticks if low + em < tick.pixel < high - em])
    own, theirs = (strokes_along(image, one, "left" if axis else "bottom", em) for one in (panel, lender))
    known = np.concatenate([labelled, [low, high], *theirs])
    near = [
        (abs(places[:, None] - labelled) < SAME_TICK * em, abs(places[:, None] - known) < SAME_TICK * em)
        for places in own
    ]
    return bool(len(labelled)) and any(a.any(axis=0).mean() > MOST and b.any(axis=1).mean() > MOST for a, b in near)


def _shared(image: Array, index: int, panels: list[Panel], fits: list[AxisFit], axis: int) -> AxisFit:
    """Ticks come from the nearest panel below or to the left, unless this one names another quantity."""
    own, area = fits[index], panels[index].area
    outward = [
        (panel, fit)
        for panel, fit in zip(panels, fits, strict=True)
        if in_line(area, panel.area, axis)
        and (panel.area.top > area.centre[1] if axis == 0 else panel.area.right < area.centre[0])
    ]
    for lender, fit in sorted(outward, key=lambda pair: area.gap(pair[0].area)):
        stray = len(own.ticks) < 2 and not any(parse_number(tick.text) is not None for tick in own.ticks)
        if stray and fit.ticks and (fit.scale or len(fit.ticks) >= 2) and own.label in (None, fit.label):
            own = fit if _ruled_alike(image, panels[index], lender, fit, axis) else _doubted(fit, UNCONFIRMED)
        if own.label is None and [tick.text for tick in own.ticks] == [tick.text for tick in fit.ticks]:
            own = replace(own, label=fit.label)
    return own


def _has_twin(index: int, areas: list[Box], fits: list[AxisFits]) -> bool:
    """Whether a panel's row has a second y axis that the panel itself shows no labels for."""
    row = [(area, own) for area, own in zip(areas, fits, strict=True) if in_line(area, areas[index], 1)]
    sides: dict[bool, AxisFit] = {
        bool(line.box.left > area.centre[0]): fit
        for area, own in row
        for fit in (own.upright, own.second)
        if fit and fit.scale and fit.ticks and (line := fit.ticks[0].line)
    }
    left, right = (sides[side].scale if side in sides else None for side in (False, True))
    lacking = any(not own.upright.ticks or own.upright is sides.get(True) for _, own in row)
    return bool(left and right and lacking and not repeats(left, right) and not fits[index].second)


def share_axes(image: Array, panels: list[Panel], fits: list[AxisFits]) -> list[AxisFits]:
    areas, sides = [panel.area for panel in panels], [[own.across for own in fits], [own.upright for own in fits]]
    for axis, side in enumerate(sides):
        sides[axis] = side = [_shared(image, index, panels, side, axis) for index in range(len(areas))]
        labels = [fit.label for fit in side if fit.label]
        alike = all(abs(area.width * area.height / areas[0].width / areas[0].height - 1) < 0.25 for area in areas)
        if len(labels) == 1 and alike:  # one for the figure
            sides[axis] = [replace(fit, label=labels[0]) for fit in side]
    uprights = [_doubted(own, TWO_AXES) if _has_twin(i, areas, fits) else own for i, own in enumerate(sides[1])]
    return [
        replace(own, across=across, upright=upright)
        for across, upright, own in zip(sides[0], uprights, fits, strict=True)
    ]
