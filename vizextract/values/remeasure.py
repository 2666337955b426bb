"""Gives pixels their values by a finished chart's axes, for marks that a person has placed."""

from dataclasses import replace
from typing import Literal

import numpy as np

from vizextract.axes.scales import Scale
from vizextract.axes.skew import Skew
from vizextract.axes.stored import scale_of
from vizextract.chart import Chart, Series
from vizextract.networks import Models
from vizextract.series.track import Track
from vizextract.values.measure import Frame, measure


def skew_of(chart: Chart) -> Skew:
    return Skew(np.array(chart.layout.skew), chart.layout.area.quad[3])


def remeasure(chart: Chart, track: Track, axis: Literal["y", "y2"], models: Models) -> Series:
    """The series of a track in the chart's picture. Raises `InputError` where the chart's ticks make no scale."""
    x, y = scale_of(chart.x_axis), scale_of(chart.y2_axis if axis == "y2" and chart.y2_axis else chart.y_axis)
    flat = chart.layout.horizontal
    feet = [foot for one in chart.series if one.bases is not None for foot in one.bases[:, int(not flat)].tolist()]
    baseline = max(feet, key=feet.count, default=None)
    frame = Frame(x, y if isinstance(y, Scale) else None, flat, 0.0, skew_of(chart), baseline=baseline)
    unprinted = np.full(len(track.points), np.nan)
    return replace(measure(replace(track, exact=track.points), unprinted, frame, models), axis=axis)
