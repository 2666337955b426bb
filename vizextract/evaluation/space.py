"""Puts found and true points where they can be compared: both axes straight, and the true data's range as the unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vizextract.evaluation.texts import bare, edits
from vizextract.evaluation.truth import TrueSeries, Truth
from vizextract.export.places import number_or_year
from vizextract.geometry import Array
from vizextract.model.chart import Point, Value

FAR = 5.0  # ranges; points further off, and those that have no place, are put here
LEAST_RANGE = 0.1  # of the largest value: a flat series would otherwise ask for more than pixels can show
LABEL_EDITS = 2
FROM_ZERO = ("bar", "area", "pie")  # the marks that are measured from zero


def category_places(found: Sequence[Value], true: Sequence[Value]) -> Array:
    """The place of each found label among the true ones. As many labels as there are true ones go by their order."""
    index = {bare(label): place for place, label in enumerate(true)}
    places = np.array([index.get(bare(label), np.nan) if label is not None else np.nan for label in found], float)
    if len(found) == len(true):
        return places if len(set(places[np.isfinite(places)])) == len(true) else np.arange(len(true), dtype=float)
    numbers = np.array([number_or_year(label) for label in true])
    for row in (row for row, label in enumerate(found) if label is not None and np.isnan(places[row])):
        if len(true) > 1 and (np.diff(numbers) > 0).all() and np.isfinite(number := number_or_year(found[row])):
            knots = np.pad(numbers, 1, "reflect", reflect_type="odd")
            places[row] = np.interp(number, knots, np.arange(-1, len(true) + 1))
        elif min(costs := [edits(found[row], label) for label in true]) <= LABEL_EDITS:
            places[row] = np.argmin(costs)
    known, rows = np.flatnonzero(np.isfinite(places)), np.arange(len(found))
    shifts = np.interp(rows, known, places[known] - known).round() if len(known) else 0
    return np.where(np.isnan(places), rows + shifts, places)


@dataclass(frozen=True)
class Space:
    """That of one true series."""

    truth: Truth
    series: TrueSeries

    def _straight(self, values: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.where([self.truth.x_scale == "log", self.truth.y_scale == "log"], np.log10(values), values)

    @cached_property
    def _extent(self) -> tuple[Array, Array]:
        """The lowest corner and the ranges of all the chart's data; with two y axes, of this series alone."""
        group = [self.series] if "dual-axis" in self.truth.tags else self.truth.series
        levels = self._straight(np.vstack([self.truth.values(series) for series in group]))
        levels = levels[np.isfinite(levels).all(axis=1)]
        if not len(levels):
            return np.zeros(2), np.ones(2)
        ranges = np.ptp(levels, axis=0)
        if self.truth.y_scale != "log":
            ranges[1] = max(ranges[1], abs(levels[:, 1]).max() * (1 if self.series.mark in FROM_ZERO else LEAST_RANGE))
        return levels.min(axis=0), np.where(ranges > 0, ranges, 1)

    def _scaled(self, values: Array) -> Array:
        corner, ranges = self._extent
        return np.asarray(np.nan_to_num((self._straight(values) - corner) / ranges, nan=FAR).clip(-FAR, FAR))

    @cached_property
    def true(self) -> Array:
        return self._scaled(self.truth.values(self.series))

    def placed(self, points: Sequence[Point]) -> Array:
        """Points as an (n, 2) array."""
        labels = [x for x, _ in points]
        if self.truth.x_scale == "category":
            x = category_places(labels, [label for label, _ in self.series.points])
        else:
            x = np.array([number_or_year(label) for label in labels])
        return self._scaled(np.column_stack([x, [number_or_year(y) for _, y in points]]))

    def heights(self, values: Sequence[float]) -> Array:
        return self._scaled(np.column_stack([np.ones(len(values)), values]))[:, 1]

    def compared(self, points: Sequence[Point]) -> Array:
        """Found points as they are judged. On a relative axis they are first shifted and stretched onto the truth."""
        if self.truth.y_scale != "relative":
            return self.placed(points)
        x, y = self.placed(points)[:, 0], np.array([number_or_year(y) for _, y in points])
        order = np.argsort(x, kind="stable")
        shared = self.true[(self.true[:, 0] >= x.min()) & (self.true[:, 0] <= x.max())]
        ours = np.interp(shared[:, 0], x[order], y[order])
        if len(shared) < 2 or not ours.std() > 0:
            return self.placed(points)
        stretch = shared[:, 1].std() / ours.std()
        return np.column_stack([x, (y * stretch + np.median(shared[:, 1] - ours * stretch)).clip(-FAR, FAR)])
