"""Where a model's values lie in the picture, by a calibrated chart's axes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vizextract.export.places import days_of_year, number_or_year
from vizextract.geometry import Array
from vizextract.llm.forms import ReadSeries
from vizextract.llm.texts import ALIKE, likeness
from vizextract.matching import match
from vizextract.model.chart import Chart
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import level_of, scale_of
from vizextract.reading.scene.track import Track
from vizextract.reading.values.remeasure import skew_of

# A model's usual error in x and in y, as shares of the plot area. PlotExtract's mean errors are 3%, and 1% to 2.6%.
ERROR = (0.035, 0.025)
OVERHANG = 3  # of those errors: the furthest outside the plot area that a point can be meant
OUT_OF_ORDER = 1e-7  # of a label's likeness, for the square of the number of places


def _slots(categories: Categories, labels: list[str]) -> Array:
    """With a point for each category, their order decides between labels that repeat or were not read."""
    rows = {label: [likeness(label, own) for own in categories.labels] for label in set(labels)}
    scores, order = np.array([rows[label] for label in labels]), np.arange(len(labels))
    if len(labels) == len(categories.labels):
        pairs = match(OUT_OF_ORDER * (order[:, None] - order) ** 2 - scores * (scores > ALIKE))
        return np.asarray(categories.pixels[[pairs[row] for row in range(len(labels))]])
    return np.where(scores.max(axis=1) > ALIKE, categories.pixels[scores.argmax(axis=1)], np.nan)


def _level(value: str, kind: str) -> float:
    """An axis of years is a linear one to one reader, and one of dates to another."""
    if kind == "linear":
        return number_or_year(value)
    level = level_of(value, kind)
    return days_of_year(level_of(value, "linear")) if kind == "date" and np.isnan(level) else level


@dataclass(frozen=True)
class Placing:
    """`baseline` is where the bars that were found start."""

    chart: Chart
    baseline: float | None

    @property
    def x(self) -> int:
        """Which coordinate of a pixel is x."""
        return int(self.chart.layout.horizontal)

    @cached_property
    def error(self) -> Array:
        """A model's usual error across and down, in pixels."""
        area = self.chart.layout.area
        return np.array([area.width, area.height]) * ERROR[:: -1 if self.x else 1]

    @cached_property
    def _x_scale(self) -> Scale | Categories | None:
        return scale_of(self.chart.x_axis)

    @cached_property
    def foot(self) -> float:
        """Where a bar starts."""
        scale, (low, high) = scale_of(self.chart.y_axis), self.chart.layout.area[1 - self.x :: 2]
        zero = scale.place(np.zeros(1))[0] if isinstance(scale, Scale) and scale.kind == "linear" else high
        return float(np.clip(zero, low, high)) if self.baseline is None else self.baseline

    def _along_x(self, values: list[str]) -> Array:
        if isinstance(scale := self._x_scale, Categories):
            return _slots(scale, values)
        assert scale
        return scale.place(np.array([_level(value, scale.kind) for value in values]))

    def pixels(self, series: ReadSeries) -> Array:
        """The (n, 2) places of those of its points that can be in the plot. Bars are as if none were stacked."""
        axis = self.chart.y2_axis if series.axis == "y2" else self.chart.y_axis
        if not axis or not isinstance(scale := scale_of(axis), Scale):
            return np.empty((0, 2))
        x = self._along_x([x for x, _ in series.points])
        y = scale.place(np.array([level_of(y, scale.kind) for _, y in series.points]))
        level, area = np.column_stack([x, y][:: -1 if self.x else 1]), self.chart.layout.area
        points = 2 * level - skew_of(self.chart).straightened(level)
        inside = area.grown(OVERHANG * self.error.max()).contains(points)
        return np.asarray(np.clip(points, area[:2], area[2:])[inside] if series.mark == "bar" else points[inside])

    def comparable(self, track: Track) -> Array:
        """A track's points as `pixels` would give them: bars unstacked, and in the middle of their categories."""
        points = track.points.astype(float)
        if track.bases is not None:
            points[:, 1 - self.x] += self.foot - track.bases[:, 1 - self.x]
        if isinstance(scale := self._x_scale, Categories) and track.mark != "line":
            points[:, self.x] = scale.pixels[scale.slots(points[:, self.x])]
        return points
