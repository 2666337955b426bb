"""Axes that cross at the origin, whose quadrants the facet network takes for panels."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, runs
from vizextract.reading.axes.fitting import fit_scale
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox
from vizextract.reading.text.reader import Reader

FEWEST = 3  # labels of each axis
AGREEING = 0.75  # the share of those in line that must lie on one scale
INK, RULED = 50, 0.95  # grey levels from the paper, and the share of a row that an axis line covers
# Lengths are in ems.
IN_LINE = 0.6
TO_AXIS = 1.5  # from the labels to their axis' line
INSIDE = 2.0  # from the ends of one axis to the other, where they cross


def _labels(texts: list[TextBox], axis: int, reader: Reader) -> list[TextBox]:
    """The fullest row or column of tick labels, if it is one scale that passes through zero."""
    own = [text for text in texts if text.role == (Role.Y_TICK if axis else Role.X_TICK)]
    edges = np.array([text.box.right if axis else text.box.top for text in own])
    rows = [
        [own[i] for i in np.flatnonzero(abs(edges - edge) < IN_LINE * text.em)]
        for text, edge in zip(own, edges, strict=True)
    ]
    fullest: list[TextBox] = max(rows, key=len, default=[])
    row = sorted(fullest, key=lambda text: text.box.centre[axis])
    if len(row) < FEWEST:
        return []
    scale = fit_scale([Tick(line.box.centre[axis], tuple(reader.readings(line)), False, line.em) for line in row])
    sound = scale and scale.kind == "linear" and scale.agreeing >= max(FEWEST, AGREEING * len(row))
    return row if sound else []


def _axis_line(ink: Array, labels: list[TextBox], axis: int) -> tuple[float, float, float] | None:
    """The place and the two ends of the line that runs beside all the labels. `ink` has its rows along that axis."""
    first, last = (int(line.box.centre[axis]) for line in (labels[0], labels[-1]))
    edge, em = np.median([line.box.right if axis else line.box.top for line in labels]), labels[0].em
    start = max(int(edge if axis else edge - TO_AXIS * em), 0)
    band = ink[start : int(start + TO_AXIS * em) + 1]
    if not band.size or (shares := band[:, first:last].mean(axis=1)).max() < RULED:
        return None
    line = max(runs(np.flatnonzero(band[shares.argmax()]), 3), key=len)
    return start + float(shares.argmax()), float(min(line[0], first)), float(max(line[-1], last))


def crossed_area(panels: list[Panel], reader: Reader) -> Box | None:
    """The one plot area that a pair of crossing axes spans, if the panels are only parts of it."""
    texts = [text for panel in panels for text in panel.texts]
    ticks = [text for text in texts if text.role in (Role.X_TICK, Role.Y_TICK)]
    if not ticks:
        return None
    em, span = ticks[0].em, Box.around(np.vstack([panel.area.quad for panel in panels]))
    if sum(bool(span.grown(-em).contains(text.box.centre)) for text in ticks) < 2:
        return None
    row, column = (_labels(texts, axis, reader) for axis in (0, 1))
    if not row or not column or len(row) + len(column) < AGREEING * len(ticks):
        return None
    grey = cv2.cvtColor(reader.image, cv2.COLOR_RGB2GRAY)
    ink = abs(grey - np.median(grey[::4, ::4])) > INK
    level, upright = _axis_line(ink, row, 0), _axis_line(ink.T, column, 1)
    if not level or not upright:
        return None
    (y, left, right), (x, top, bottom) = level, upright
    area = Box(left, top, right, bottom)
    crossing = area.grown(em).contains(np.array([x, y])) and max(x - left, bottom - y) > INSIDE * em
    whole = any(abs(np.subtract(panel.area, area)).max() < INSIDE * em for panel in panels) and len(panels) == 1
    parts = all(area.contains(panel.area.centre) for panel in panels)
    return area if crossing and parts and not whole else None
