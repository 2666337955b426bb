"""Panels that touch, which the facet network takes for one plot area."""

from itertools import pairwise

import numpy as np

from vizextract.geometry import Array, Box, brightest, runs
from vizextract.model.doubts import UNEVEN
from vizextract.reading.axes.fitting import fit_scale
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.ticks import Side, find_ticks
from vizextract.reading.layout.panel import Panel
from vizextract.reading.text.reader import Reader

DARK, RULED = 140, 0.93  # the grey level of a frame, and the share of a row that a shared one covers
THINNEST = 0.08  # of the whole area, for a panel
PROBES = 60  # places along a row
_SIDES: tuple[Side, Side] = "bottom", "left"


def _frames(image: Array, area: Box, axis: int) -> list[float]:
    """Where thin dark lines run right across the area."""
    rows, columns = area.slices
    part = image[rows, columns] if axis else image[rows, columns].swapaxes(0, 1)
    dark = (brightest(part[:, :: part.shape[1] // PROBES + 1]) < DARK).mean(axis=1) > RULED
    lines = [run.mean() + 0.5 for run in runs(np.flatnonzero(dark), 0.03 * len(dark)) if len(run) < 0.02 * len(dark)]
    return [(columns, rows)[axis].start + at for at in lines if THINNEST < at / len(dark) < 1 - THINNEST]


def split_area(panel: Panel, reader: Reader) -> list[Box]:
    """The area cut at frames across which the tick labels start again."""
    for axis, side in enumerate(_SIDES):
        if not (cuts := _frames(reader.image, panel.area, axis)):
            continue
        ticks = [tick for tick in find_ticks(panel, side, reader) if parse_number(tick.text) is not None]
        spans = list(pairwise([panel.area[axis], *cuts, panel.area[axis + 2]]))
        parts = [[tick for tick in ticks if start - 2 <= tick.pixel <= end + 2] for start, end in spans]
        whole, scales = fit_scale(ticks), [fit_scale(part) for part in parts if len(part) > 1]
        ways = {scale.slope > 0 if scale and UNEVEN not in scale.doubts else None for scale in scales}
        one_axis = whole and (UNEVEN in whole.doubts or whole.agreeing >= 0.7 * len(ticks))
        if all(parts) and ways in ({True}, {False}) and not one_axis:
            ends = ("left", "right") if axis == 0 else ("top", "bottom")
            return [panel.area._replace(**dict(zip(ends, span, strict=True))) for span in spans]
    return [panel.area]
