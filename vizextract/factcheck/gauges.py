"""Measures along an axis in units of the reading's error."""

from dataclasses import dataclass

import numpy as np

from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import level_of, scale_of

# A reading is good to so many pixels plus so much of the plot's length.
ERROR_PIXELS, ERROR_SHARE = 1.5, 0.005
PIE_ERROR = 0.75  # percentage points
COLOUR_ERROR = 0.02  # of a colour bar's range
UNEVEN = 1.7  # the ratio of two tick steps, a pixel, from which they differ by design and not by misplaced labels
NOMINAL_LENGTH = 400.0  # pixels, of an axis that has no ticks
TINY = 1e-300  # stands for zero and less on a log axis


def unevenness(scale: Scale) -> float:
    slopes = abs(np.diff(scale.levels) / np.diff(scale.pixels))
    return float(slopes.max() / slopes.min())


@dataclass(frozen=True)
class Gauge:
    """Places values along an axis, in units of the reading's `error`, which is in pixels.

    Where the gauge is `pictured`, those are the picture's own pixels.
    """

    scale: Scale
    error: float
    pictured: bool = False

    def __call__(self, values: Array) -> Array:
        return np.asarray(self.pixels(values) * np.sign(self.scale.slope) / self.error)

    def pixels(self, values: Array) -> Array:
        return self.scale.place(np.log10(np.maximum(values, TINY)) if self.scale.kind == "log" else values)

    def values(self, places: Array) -> Array:
        return self.scale.values(places * self.error * np.sign(self.scale.slope))

    def margin(self, value: float) -> float:
        """The reading's error at a value, in the axis' units."""
        return self.scale.step(value) * self.error

    def beyond(self, values: Array, low: Array, high: Array) -> Array:
        """How many errors some values lie outside their intervals."""
        return np.asarray(abs(self(values) - self(np.clip(values, low, high))))


def _spanning(axis: Axis, values: Array) -> Scale:
    """A scale of the nominal length over some values."""
    levels = np.log10(values.clip(TINY)) if axis.scale == "log" else values
    ends = levels.min() + np.array([0, np.ptp(levels) or abs(levels.max()) or 1])
    return Scale("log" if axis.scale == "log" else "linear", np.array([0, NOMINAL_LENGTH]), ends)


def gauge_of(chart: Chart, name: str, values: Array) -> Gauge:
    """For the axis x, y, y2 or y3, which holds the given values."""
    axis, area = getattr(chart, f"{name}_axis") or chart.y_axis, chart.layout.area
    level = (name == "x") != chart.layout.horizontal
    ends = np.array([area.left, area.right] if level else [area.bottom, area.top])
    if axis.scale == "relative":
        scale = Scale("linear", np.sort(ends), np.argsort(ends).astype(float))
    elif isinstance(ticked := scale_of(axis), Scale):
        scale = ticked
    else:
        return Gauge(_spanning(axis, values), ERROR_PIXELS + ERROR_SHARE * NOMINAL_LENGTH)
    wobble = scale.crookedness * np.ptp(scale.pixels) if unevenness(scale) < UNEVEN else 0
    return Gauge(scale, float(ERROR_PIXELS + ERROR_SHARE * np.ptp(ends) + wobble), pictured=True)


def pie_gauge() -> Gauge:
    return Gauge(Scale("linear", np.array([0.0, 100.0]), np.array([0.0, 100.0])), PIE_ERROR)


def colour_gauge(axis: Axis, values: Array) -> Gauge:
    """For a colour bar, which spans at least its ticks and the values that were read with it."""
    known = np.append(values, [level_of(value, "linear") for _, value in axis.ticks])
    return Gauge(_spanning(axis, known[np.isfinite(known)]), COLOUR_ERROR * NOMINAL_LENGTH)
