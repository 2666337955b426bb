"""Where values lie along their axes, whether or not they have pixels."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

import numpy as np

from vizextract.model.chart import Chart, Value
from vizextract.reading.axes.dates import days_of
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import level_of

DAY = 86_400  # seconds
YEAR = 365.2425  # days


def moment_at(days: float) -> datetime:
    return datetime.min + timedelta(seconds=round(days * DAY))


def moment_of(date: Value) -> datetime:
    return moment_at(days_of(str(date)))


def number_or_year(value: Value) -> float:
    """An ISO date counts as its year, since an axis of years may be read as either. NaN for anything else."""
    number = level_of(value, "linear")
    return level_of(value, "date") / YEAR + 1 if np.isnan(number) else number


def days_of_year(year: float) -> float:
    return (year - 1) * YEAR


def pixel_of(value: Value, scale: Scale) -> float:
    """NaN where the value has no place on the scale."""
    return float(scale.place(np.array([level_of(value, scale.kind)]))[0])


def _numbered(labels: Iterable[Value]) -> list[tuple[Value, int]]:
    """Each label with its count so far, since a label may repeat or be missing."""
    seen: Counter[Value] = Counter()
    numbered = []
    for label in labels:
        seen[label] += 1
        numbered.append((label, seen[label]))
    return numbered


def category_slots(chart: Chart) -> tuple[list[Value], list[list[int]]]:
    """A category axis' labels, and the places among them of each series' points."""
    ticks = sorted(chart.x_axis.ticks, key=lambda tick: tick[0])
    pixels, labels = [pixel for pixel, _ in ticks], [label for _, label in ticks]
    known = {key: slot for slot, key in enumerate(_numbered(labels))}
    slots = []
    for series in chart.series:
        if ticks and series.points and len(series.pixels):
            slots.append(abs(series.pixels[:, int(chart.layout.horizontal), None] - pixels).argmin(axis=1).tolist())
        elif series.mark == "scatter":  # which may have many points in one category
            slots.append([known.setdefault((x, 1), len(known)) for x, _ in series.points])
        else:
            slots.append([known.setdefault(key, len(known)) for key in _numbered(x for x, _ in series.points)])
    return [label for label, _ in known], slots
