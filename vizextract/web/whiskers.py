"""Where the numbers that stand beside a series' points lie in the picture."""

import math
from typing import Any

import numpy as np

from vizextract.model.chart import Chart, Series
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import level_of, pixel_of
from vizextract.web.edits import BOX_PARTS, LISTS
from vizextract.web.rows import frame_for, scale_for

DIGITS = 2  # of a pixel
_PARTS = {"x_errors": ("x_low", "x_high"), "y_errors": ("y_low", "y_high"), "boxes": BOX_PARTS}


def whiskers_of(chart: Chart, series: Series) -> list[tuple[Any, ...]]:
    """For each end of an error bar and part of a box: its point, how far across and down from it, and its name.

    An observation or an outlier has its place in its list too.
    """
    whiskers: list[tuple[Any, ...]] = []
    for name in (name for name in (*_PARTS, *LISTS) if getattr(series, name)):
        frame = frame_for(chart, series)
        (scale, axis), level = scale_for(frame, name), frame.skew.straightened(series.pixels)
        if not isinstance(scale, Scale):
            continue
        column = [numbers or () for numbers in getattr(series, name)]
        ends = [(point, entry) for point, numbers in enumerate(column) for entry in range(len(numbers))]
        places = scale.place(np.array([level_of(number, scale.kind) for numbers in column for number in numbers]))
        reaches = (places - level[[point for point, _ in ends], axis]).round(DIGITS).tolist()
        for (point, entry), reach in zip(ends, reaches, strict=True):
            part = (name, entry) if name in LISTS else (_PARTS[name][entry],)
            if part != ("y",) and math.isfinite(reach):
                whiskers.append((point, 0.0, reach, *part) if axis else (point, reach, 0.0, *part))
    return whiskers


def censor_marks(chart: Chart, series: Series) -> list[tuple[float, float]]:
    """The pixels of a survival curve's censor marks."""
    if not series.censored or not len(series.pixels) or not isinstance(scale := frame_for(chart, series).x, Scale):
        return []
    places = [place for time in series.censored if np.isfinite(place := pixel_of(time, scale))]
    return [(round(x, DIGITS), round(float(np.interp(x, *series.pixels.T)), DIGITS)) for x in places]
