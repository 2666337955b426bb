"""A chart's series as arrays, with the error of their reading."""

from dataclasses import dataclass, replace

import numpy as np

from vizextract.export.places import category_slots
from vizextract.factcheck.names import EXACT, likeness
from vizextract.factcheck.wording import series_name
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of
from vizextract.relations.report import arrays

# A reading is good to so many pixels plus so much of the plot's length.
ERROR_PIXELS, ERROR_SHARE = 1.5, 0.005
UNEVEN = 1.7  # the ratio of two tick steps, a pixel, from which they differ by design and not by misplaced labels
NOMINAL_LENGTH = 400.0  # pixels, of an axis that has no ticks


def unevenness(scale: Scale) -> float:
    slopes = abs(np.diff(scale.levels) / np.diff(scale.pixels))
    return float(slopes.max() / slopes.min())


@dataclass(frozen=True)
class Gauge:
    """Places values along an axis, in units of the reading's `error`, which is in pixels."""

    scale: Scale
    error: float

    def __call__(self, values: Array) -> Array:
        levels = np.log10(np.where(values > 0, values, 1e-300)) if self.scale.kind == "log" else values
        return np.asarray(self.scale.place(levels) * np.sign(self.scale.slope) / self.error)

    def values(self, places: Array) -> Array:
        return self.scale.values(places * self.error * np.sign(self.scale.slope))

    def margin(self, value: float) -> float:
        """The reading's error at a value, in the axis' units."""
        return self.scale.step(value) * self.error


def gauge_of(axis: Axis, length: float, values: Array) -> Gauge:
    scale = scale_of(axis)
    if not isinstance(scale, Scale):
        levels = np.log10(values.clip(1e-300)) if axis.scale == "log" else values
        ends, length = levels.min() + np.array([0, np.ptp(levels) or abs(levels.max()) or 1]), NOMINAL_LENGTH
        scale = Scale("log" if axis.scale == "log" else "linear", np.array([0, length]), ends)
    wobble = scale.crookedness * np.ptp(scale.pixels) if unevenness(scale) < UNEVEN else 0
    return Gauge(scale, ERROR_PIXELS + ERROR_SHARE * length + wobble)


@dataclass(frozen=True, eq=False)
class Drawn:
    """`x` is in order: days on a date axis, and slots from 0 on a category axis, which has no `x_gauge`."""

    number: int
    series: Series
    label: str | None
    x: Array
    y: Array
    x_gauge: Gauge | None
    y_gauge: Gauge

    @property
    def name(self) -> str:
        return series_name(self.series, self.number)

    @property
    def bare(self) -> bool:
        """Whether its points are the bends of a line, which need not be the data's."""
        return self.series.mark == "line" and self.x_gauge is not None and len(self.x) > 1


def categories(chart: Chart) -> list[str | None]:
    """The labels of a category axis' slots."""
    return [None if label is None else str(label) for label in category_slots(chart)[0]]


def _arrays(chart: Chart, index: int) -> tuple[Array, Array]:
    if chart.x_axis.scale != "category":
        return arrays(chart, chart.series[index])
    slots = np.array(category_slots(chart)[1][index], float)
    heights = np.array([y for _, y in chart.series[index].points])
    return np.sort(slots), heights[np.argsort(slots, kind="stable")]


def _one_of_many_colours(drawn: list[Drawn], labels: list[str | None]) -> bool:
    """Whether bars that were read as several series are one, coloured by category."""
    slots = np.concatenate([one.x for one in drawn])
    named = [(one.series.name, labels[int(one.x[0])]) for one in drawn if one.series.name]
    alone = len(set(slots)) == len(slots) and all(likeness(*pair) >= EXACT for pair in named)
    return alone and all(one.series.mark == "bar" for one in drawn)


def _joined(drawn: list[Drawn]) -> Drawn:
    x, y = np.concatenate([one.x for one in drawn]), np.concatenate([one.y for one in drawn])
    weakest = min(drawn, key=lambda one: one.series.status == "verified").series
    return replace(drawn[0], series=replace(weakest, name=None), x=np.sort(x), y=y[np.argsort(x)])


def drawn_series(chart: Chart) -> list[Drawn]:
    """The series that have numbers, without fitted and reference lines."""
    area, horizontal = chart.layout.area, chart.layout.horizontal
    x_length, y_length = (area.height, area.width) if horizontal else (area.width, area.height)
    data = [(n, one, *_arrays(chart, n - 1)) for n, one in enumerate(chart.series, 1) if one.points and not one.guide]
    data = [(n, one, x[known], y[known]) for n, one, x, y in data if (known := np.isfinite(x + y)).any()]
    if not data:
        return []
    slotted = chart.x_axis.scale == "category"
    across = None if slotted else gauge_of(chart.x_axis, x_length, np.concatenate([x for _, _, x, _ in data]))
    drawn = []
    for number, one, x, y in data:
        axis, heights = chart.axis_of(one), np.concatenate([y for _, other, _, y in data if other.axis == one.axis])
        drawn.append(Drawn(number, one, axis.label, x, y, across, gauge_of(axis, y_length, heights)))
    return [_joined(drawn)] if slotted and len(drawn) > 1 and _one_of_many_colours(drawn, categories(chart)) else drawn
