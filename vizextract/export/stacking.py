"""Where stacked areas start. Their points hold only their own heights."""

import numpy as np

from vizextract.errors import InputError
from vizextract.export.bar_layout import TOUCHING
from vizextract.geometry import Array
from vizextract.model.chart import Chart, Series
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of


def area_feet(chart: Chart, series: Series) -> Array:
    """The value at which each point's height begins: its pixel's value less that height, or zero if not stacked."""
    heights = np.array([y for _, y in series.points], float)
    try:
        scale = scale_of(chart.axis_of(series))
    except InputError:
        scale = None
    if not isinstance(scale, Scale) or len(series.pixels) != len(heights):
        return np.zeros(len(heights))
    tops = scale.values(series.pixels[:, int(not chart.layout.horizontal)])
    stacked = abs(tops - heights).max() > TOUCHING * scale.step(float(abs(tops).max()))
    return tops - heights if stacked else np.zeros(len(heights))
