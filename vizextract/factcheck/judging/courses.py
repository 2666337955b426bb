"""A series as values over time, or over whatever its x is, from the chart or from the source."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from vizextract.errors import VizExtractError
from vizextract.factcheck import names
from vizextract.factcheck.claims import Period
from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.linking.candidates import Fit
from vizextract.factcheck.tables.columns import Column, common_kind
from vizextract.factcheck.tables.days import SECONDS_A_DAY, days_of_numbers, is_year, period_starts, years_of
from vizextract.factcheck.tables.grid import TEXT
from vizextract.factcheck.wording import figure
from vizextract.geometry import Array
from vizextract.model.chart import Chart
from vizextract.reading.axes.dates import iso_date

LINE_SAMPLES = 400  # evenly spaced, that stand for a bare line
SUB_YEAR = 0.6  # years between points, below which a year is a stretch of x and not one value
_LONGEST = {"year": 366, "quarter": 92, "month": 31, "day": 1}  # days


def _column(texts: list[str]) -> Column:
    return Column("the claim's period", pd.Series(texts, dtype=TEXT), common_kind(texts))


def _named_days(text: str) -> tuple[float, float]:
    """The first and the last moment of a year, a quarter, a month or a day."""
    typed, parts = _column([text]), len(re.findall(r"\d+|[^\W\d]+", text))
    length = "year" if typed.kind == "number" else "quarter" if "q" in text.lower() else "month" if parts < 3 else "day"
    start = days_of_numbers(typed.numbers) if typed.kind == "number" else typed.days
    return float(start[0]), float(period_starts(start + _LONGEST[length], length)[0] - 1 / SECONDS_A_DAY)


@dataclass(frozen=True)
class Course:
    """`x` is in order, and holds numbers, days, or places among `labels`. The errors are `slack` and `error`."""

    x: Array
    y: Array
    kind: Literal["number", "date", "label"]
    error: Array
    slack: float = 0.0
    labels: tuple[str, ...] = ()

    def only(self, kept: Array) -> "Course":
        return replace(self, x=self.x[kept], y=self.y[kept], error=self.error[kept])

    def x_name(self, x: float) -> str:
        if self.kind == "number":
            return figure(x)
        return iso_date(x, 1) if self.kind == "date" else self.labels[int(x)]

    def span(self, text: str) -> tuple[float, float] | None:
        """The first and the last x that a word such as `2015` or `March` stands for."""
        if self.kind == "label":
            alike = [names.likeness(label, text) for label in self.labels]
            best = max(alike, default=0)
            return (alike.index(best),) * 2 if best and alike.count(best) == 1 else None
        typed = _column([text])
        if typed.kind == "date" or (typed.kind == "number" and self.kind == "date" and is_year(typed.numbers[0])):
            days = np.array(_named_days(text))
            first, last = days if self.kind == "date" else years_of(days)
            return (first, last) if np.isfinite(first) else None
        if typed.kind != "number" or self.kind == "date":
            return None
        number = float(typed.numbers[0])
        monthly = not self.slack and is_year(number) and len(self.x) > 1 and np.median(np.diff(self.x)) < SUB_YEAR
        return number, float(np.nextafter(number + 1, 0)) if monthly else number

    def during(self, period: Period | None) -> "Course":
        """Raises `VizExtractError` for an end that has no place on the x axis."""
        if period is None:
            return self
        kept = np.ones(len(self.x), bool)
        for text, side in ((period.start, 1), (period.end, -1)):
            if text is None:
                continue
            if not (span := self.span(text)):
                raise VizExtractError(f"{text!r} has no place on the x axis")
            first, last = span[0], max(span[0], span[1] - 2 * self.slack)  # 1 January may be read a little early
            near, far = (first, last)[::side]
            kept &= side * (self.x - far) > self.slack if period.strict else side * (self.x - near) >= -self.slack
        return self.only(kept)


def _over_labels(labels: list[str], slots: Array, y: Array, error: Array) -> Course:
    """Categories that are all numbers or dates count as such."""
    column = _column(labels)
    if column.kind in ("number", "date"):
        x = (column.numbers if column.kind == "number" else column.days)[slots.astype(int)]
        if np.isfinite(x).all():
            return Course(x, y, column.kind, error).only(np.argsort(x, kind="stable"))
    return Course(slots, y, "label", error, labels=tuple(labels)).only(np.argsort(slots, kind="stable"))


def as_drawn(chart: Chart, drawn: Drawn) -> Course:
    x, y = drawn.x, drawn.y
    if drawn.bare:
        x = np.linspace(x[0], x[-1], LINE_SAMPLES)
        y = np.interp(x, drawn.x, drawn.y)
    error = np.array([drawn.y_gauge.margin(value) for value in y])
    if drawn.x_gauge is None:
        return _over_labels([label or "" for label in categories(chart)], x, y, error)
    slack = float(x[1] - x[0]) / 2 if drawn.bare else drawn.x_gauge.margin(float(np.median(x)))
    return Course(x, y, "date" if chart.x_axis.scale == "date" else "number", error, slack)


def as_stored(chart: Chart, fit: Fit, chosen: Array) -> Course:
    """Some of the source's points, in the chart's units."""
    (x, y), key = fit.among(chosen), fit.candidate.key
    if key.slots is None:
        return Course(x, y, "date" if chart.x_axis.scale == "date" else "number", np.zeros(len(x)))
    if key.ordered and key.column.kind != "text" and _column([one or "" for one in categories(chart)]).kind != "text":
        dated = key.column.kind == "date" and not is_year(x[0])
        return Course(x, y, "date" if dated else "number", np.zeros(len(x)))
    if key.ordered and key.column.kind == "text":
        return _over_labels(key.column.labels, x, y, np.zeros(len(x)))
    points, slots = np.nonzero(x[:, None] == key.slots)
    return _over_labels([label or "" for label in categories(chart)], slots, y[points], np.zeros(len(points)))


def aligned(first: Course, second: Course) -> tuple[Course, Course]:
    """Two courses at the x that both have."""
    if not len(first.x) or not len(second.x):
        return first.only(np.zeros(0, int)), second.only(np.zeros(0, int))
    near = np.searchsorted((second.x[1:] + second.x[:-1]) / 2, first.x)
    shared = abs(second.x[near] - first.x) <= first.slack + second.slack
    return first.only(shared), second.only(near[shared])
