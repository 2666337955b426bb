"""A chart's series as arrays, with the error of their reading."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from vizextract.export.places import category_slots, x_numbers
from vizextract.factcheck.gauges import Gauge, gauge_of, pie_gauge
from vizextract.factcheck.names import EXACT, likeness
from vizextract.factcheck.wording import series_name
from vizextract.geometry import Array
from vizextract.model.chart import PER_POINT, Axis, Chart, Series


@dataclass(frozen=True, eq=False)
class Drawn:
    """`x` is in order: days on a date axis, and slots from 0 on a category axis, which has no `x_gauge`.

    `axis` is that of its values, and `index` holds each point's place in `series`.
    """

    number: int
    series: Series
    axis: Axis
    index: Array
    x: Array
    y: Array
    x_gauge: Gauge | None
    y_gauge: Gauge

    @property
    def name(self) -> str:
        return series_name(self.series, self.number)

    @property
    def label(self) -> str | None:
        return self.axis.label

    @property
    def bare(self) -> bool:
        """Whether its points are the bends of a line, which need not be the data's."""
        return self.series.mark in ("line", "area") and self.x_gauge is not None and len(self.x) > 1

    @cached_property
    def cloud(self) -> bool:
        """Whether it may have any number of points at one x."""
        single = self.x_gauge is None and len(set(self.x.tolist())) == len(self.x)
        return self.series.mark == "scatter" and not single and not self.series.samples

    @property
    def filled(self) -> bool:
        """Whether its marks have places of their own, so that no other series hides them or passes for them."""
        return self.series.mark in ("bar", "box", "pie")

    @property
    def summaries(self) -> tuple[str, ...]:
        """The aggregates of raw rows that its own look suggests, the likeliest first."""
        if self.series.boxes:
            return ("median",)
        return ("mean", "median") if self.series.samples or self.series.y_errors else ()

    def only(self, kept: Array) -> "Drawn":
        return replace(self, index=self.index[kept], x=self.x[kept], y=self.y[kept])

    def between(self, start: float, end: float) -> "Drawn":
        """A bare line's stretch from one x to another."""
        ends = np.clip([start, end], self.x[0], self.x[-1])
        inner, near = (self.x > ends[0]) & (self.x < ends[1]), np.searchsorted(self.x, ends).clip(max=len(self.x) - 1)
        parts = (self.index, self.index[near]), (self.x, ends), (self.y, np.interp(ends, self.x, self.y))
        index, x, y = (np.concatenate([outer[:1], own[inner], outer[1:]]) for own, outer in parts)
        return replace(self, index=index, x=x, y=y)


def categories(chart: Chart) -> list[str | None]:
    """The labels of a category axis' slots."""
    return [None if label is None else str(label) for label in category_slots(chart)[0]]


def _one_of_many_colours(drawn: list[Drawn], labels: list[str | None]) -> bool:
    """Whether bars or boxes that were read as several series are one, coloured by category."""
    slots = np.concatenate([one.x for one in drawn])
    named = [(one.series.name, labels[int(one.x[0])]) for one in drawn if one.series.name]
    alone = len(set(slots)) == len(slots) and all(likeness(*pair) >= EXACT for pair in named)
    return alone and len({(one.series.mark, one.series.axis) for one in drawn}) == 1 and drawn[0].filled


def _joined(drawn: list[Drawn]) -> Drawn:
    """One series with the points and the doubts of all."""
    members = [one.series for one in drawn]
    fields: dict[str, Any] = {"name": None, "doubts": tuple(doubt for one in members for doubt in one.doubts)}
    for name in ("points", *PER_POINT):
        lists = [getattr(one, name) for one in members]
        fields[name] = sum(lists, ()) if all(lists) else None
    for name in ("pixels", "bases"):
        arrays = [getattr(one, name) for one in members]
        fields[name] = None if any(array is None for array in arrays) else np.vstack(arrays)
    weakest = min(members, key=lambda one: one.status == "verified")
    starts = np.cumsum([0, *(len(one.points) for one in members)])
    index = np.concatenate([one.index + start for one, start in zip(drawn, starts, strict=False)])
    x, y = np.concatenate([one.x for one in drawn]), np.concatenate([one.y for one in drawn])
    return replace(drawn[0], series=replace(weakest, **fields), index=index, x=x, y=y).only(np.argsort(x))


def drawn_series(chart: Chart) -> list[Drawn]:
    """The series on the first x axis that have numbers, without heat maps and fitted or reference lines."""
    data = []
    for number, (series, x) in enumerate(zip(chart.series, map(np.array, x_numbers(chart)), strict=True), 1):
        if series.points and not series.guide and series.mark != "cell" and series.x_axis == "x":
            y = np.array([y for _, y in series.points], float)
            order = np.argsort(x, kind="stable")
            if len(index := order[np.isfinite(x + y)[order]]):
                data.append((number, series, index, x[index], y[index]))
    if not data:
        return []
    slotted = chart.x_axis.scale == "category"
    across = None if slotted else gauge_of(chart, "x", np.concatenate([x for *_, x, _ in data]))
    drawn = []
    for number, series, index, x, y in data:
        heights = np.concatenate([y for _, other, *_, y in data if other.axis == series.axis])
        gauge = pie_gauge() if series.mark == "pie" else gauge_of(chart, series.axis, heights)
        drawn.append(Drawn(number, series, chart.axis_of(series), index, x, y, across, gauge))
    return [_joined(drawn)] if slotted and len(drawn) > 1 and _one_of_many_colours(drawn, categories(chart)) else drawn
