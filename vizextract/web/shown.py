"""A chart with what the page needs to draw it, so that the page never turns a value into a pixel itself."""

from typing import Any

import numpy as np

from vizextract.axes.scales import Scale
from vizextract.chart import Chart, Series
from vizextract.values.remeasure import frame_of
from vizextract.web.axis_edits import axis_named, is_uneven
from vizextract.web.corrections import AXES, BY_A_PERSON, check_size
from vizextract.web.rows import place_of


def _whiskers(chart: Chart, series: Series) -> list[list[float]]:
    """For each end of an error bar and each part of a box: its point, and how far it lies from it across and down."""
    frame, whiskers = frame_of(chart, series.axis), []
    level, (across, along) = frame.skew.straightened(series.pixels), frame.axes
    for column, scale, axis in (series.x_errors, frame.x, across), (series.boxes or series.y_errors, frame.y, along):
        for point, ends in enumerate(column or () if isinstance(scale, Scale) else ()):
            for end in ends or ():
                if isinstance(scale, Scale) and np.isfinite(
                    reach := round(place_of(end, scale) - level[point, axis], 2)
                ):
                    whiskers.append([point, 0, reach] if axis else [point, reach, 0])
    return whiskers


def shown(chart: Chart) -> dict[str, Any]:
    check_size(chart)
    return {
        "chart": chart.to_dict(),
        "doubts": [reason for reason in chart.reasons if reason != BY_A_PERSON],
        "uneven": [name for name in AXES if is_uneven(axis_named(chart, name))],
        "whiskers": [_whiskers(chart, series) for series in chart.series],
    }
