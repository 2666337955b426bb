"""A chart with what the page needs to draw it, so that the page never turns a value into a pixel itself."""

from typing import Any

import numpy as np

from vizextract.export.places import pixel_of
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import AXES, BY_A_PERSON
from vizextract.reading.axes.scales import Scale
from vizextract.web.axis_edits import axis_named, is_uneven
from vizextract.web.corrections import check_size
from vizextract.web.edits import BOX_PARTS
from vizextract.web.rows import frame_for


def _whiskers(chart: Chart, series: Series) -> list[tuple[int, float, float, str]]:
    """For each end of an error bar and part of a box: its point, how far across and down from it, and its name."""
    frame, whiskers = frame_for(chart, series), []
    level = frame.skew.straightened(series.pixels)
    y_names = BOX_PARTS if series.boxes else ("y_low", "y_high")
    kinds = (series.x_errors, ("x_low", "x_high"), frame.x), (series.boxes or series.y_errors, y_names, frame.y)
    for axis, (column, names, scale) in zip(frame.axes, kinds, strict=True):
        if not (column and isinstance(scale, Scale)):
            continue
        for point, ends in enumerate(column):
            for name, end in zip(names, ends or (), strict=False):
                if name != "y" and np.isfinite(reach := round(pixel_of(end, scale) - level[point, axis], 2)):
                    whiskers.append((point, 0.0, reach, name) if axis else (point, reach, 0.0, name))
    return whiskers


def shown(chart: Chart) -> dict[str, Any]:
    check_size(chart)
    return {
        "chart": chart.to_dict(),
        "doubts": [doubt.message for doubt in chart.doubts if doubt != BY_A_PERSON],
        "uneven": [name for name in AXES if is_uneven(axis_named(chart, name))],
        "whiskers": [_whiskers(chart, series) for series in chart.series],
    }
