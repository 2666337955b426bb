"""The `relative` scale of a y axis that has no values, as spectra are drawn."""

import re

import cv2
import numpy as np

from vizextract.geometry import Array, Box, regions
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Scale
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.layout.rules import framed_ends

# Lengths are in ems of the x axis' labels.
NEAREST, FURTHEST = 0.35, 2.5  # from the axis: the strip in which its values would stand
GLYPH = 0.35, 1.6  # the least and the most height of a digit
CORNER = 1.2  # at the axis' ends, where a panel's letter or the x axis' first label may stand
INK = 60  # grey levels from the paper
_ARBITRARY = re.compile(r"\ba\s?\.?\s?u\b|\barb|arbitrary|offset", re.IGNORECASE)


def _has_glyphs(image: Array, strip: Box, known: list[Box], em: float) -> bool:
    """Whether anything of the size of a digit stands in a strip, outside the `known` text."""
    rows, columns = strip.slices
    if not image[rows, columns].size:
        return False
    grey = cv2.cvtColor(image[rows, columns], cv2.COLOR_RGB2GRAY)
    for part in regions(abs(grey - np.median(grey)) > INK, 8):
        box = Box.around(np.column_stack(part[::-1]) + (columns.start, rows.start))
        sized = GLYPH[0] < box.height / em < GLYPH[1] and box.width > GLYPH[0] * em / 2
        if sized and not any(text.contains(box.centre) for text in known):
            return True
    return False


def relative_scale(image: Array, panel: Panel, fit: AxisFit, em: float) -> Scale | None:
    """From 0 at the bottom of the plot area to 1 at its top; None if the axis has values, or may have had."""
    area = panel.area
    if len(fit.ticks) > 2 or sum(parse_number(tick.text) is not None for tick in fit.ticks) > 1:
        return None
    if not fit.label and area.left < NEAREST * em:  # its values may have been cropped off
        return None
    labels = [text.box.grown(0.3 * text.em) for text in panel.with_role(Role.Y_LABEL)]
    left = max([area.left - FURTHEST * em, *(box.centre[0] for box in labels if box.centre[0] < area.left)])
    strip = Box(left, area.top + CORNER * em, area.left - NEAREST * em, area.bottom - CORNER * em)
    words = [text.box.grown(0.3 * em) for text in panel.with_role(Role.DIRECT, Role.LEGEND, Role.LETTER)]
    if not _ARBITRARY.search(fit.label or "") and _has_glyphs(image, strip, labels + words, em):
        return None
    if sum(text.box.centre[0] > area.left for text in panel.with_role(Role.Y_TICK)) > 2:  # inside, or on the right
        return None
    top, bottom = framed_ends(image, panel, 1)
    return Scale("relative", np.array([top or area.top, bottom or area.bottom]), np.array([1.0, 0.0]), agreeing=2)
