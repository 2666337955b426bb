"""Where values lie along their axes, whether or not they have pixels."""

from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import datetime, time, timedelta
from typing import TypeVar

import numpy as np

from vizextract.model.chart import Chart, Series, Value
from vizextract.reading.axes.dates import days_of
from vizextract.reading.axes.stored import level_of

Key = TypeVar("Key", bound=Hashable)

DAY = 86_400  # seconds
YEAR = 365.2425  # days


def moment_at(days: float) -> datetime:
    return datetime.min + timedelta(milliseconds=round(days * DAY * 1000))


def iso_at(days: float) -> str:
    """The ISO date, with its time unless that is midnight."""
    moment = moment_at(days)
    return moment.date().isoformat() if moment.time() == time.min else moment.isoformat()


def moment_of(date: Value) -> datetime:
    return moment_at(days_of(str(date)))


def number_or_year(value: Value) -> float:
    """An ISO date counts as its year, since an axis of years may be read as either. NaN for anything else."""
    number = level_of(value, "linear")
    return level_of(value, "date") / YEAR + 1 if np.isnan(number) else number


def days_of_year(year: float) -> float:
    return (year - 1) * YEAR


def spreads(series: Series, index: int) -> tuple[float | None, ...]:
    """A point's x_low, x_high, y_low, y_high, y_q1 and y_q3. A box has its whiskers as y_low and y_high."""
    x, y = ((bars and bars[index]) or (None, None) for bars in (series.x_errors, series.y_errors))
    low, q1, _, q3, high = series.boxes[index] if series.boxes else (y[0], None, None, None, y[1])
    return *x, low, high, q1, q3


def numbered(labels: Iterable[Key]) -> list[tuple[Key, int]]:
    """Each label with its count so far, since a label may repeat or be missing."""
    seen: Counter[Key] = Counter()
    counted = []
    for label in labels:
        seen[label] += 1
        counted.append((label, seen[label]))
    return counted


def category_slots(chart: Chart) -> tuple[list[Value], list[list[int]]]:
    """A category axis' labels, and the places among them of each series' points."""
    ticks = sorted(chart.x_axis.ticks, key=lambda tick: tick[0])
    pixels, labels = [pixel for pixel, _ in ticks], [label for _, label in ticks]
    known = {key: slot for slot, key in enumerate(numbered(labels))}
    slots = []
    for series in chart.series:
        if ticks and series.points and len(series.pixels) and series.mark != "pie":
            slots.append(abs(series.pixels[:, int(chart.layout.horizontal), None] - pixels).argmin(axis=1).tolist())
        elif series.mark == "scatter":  # which may have many points in one category
            slots.append([known.setdefault((x, 1), len(known)) for x, _ in series.points])
        else:
            slots.append([known.setdefault(key, len(known)) for key in numbered(x for x, _ in series.points)])
    return [label for label, _ in known], slots


def x_numbers(chart: Chart) -> list[list[float]]:
    """Each series' x as numbers: the places of categories, the days of dates, and other values as they are."""
    slots = category_slots(chart)[1] if chart.x_axis.scale == "category" else []
    numbers = []
    for index, series in enumerate(chart.series):
        scale = chart.x_axis_of(series).scale
        if scale == "category":
            numbers.append([float(slot) for slot in (slots[index] if slots else range(len(series.points)))])
        else:
            numbers.append([days_of(str(x)) if scale == "date" else float(x or 0) for x, _ in series.points])
    return numbers
