"""Where a chart's points lie along its x axis, whether or not they have pixels."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from vizextract.axes.dates import days_of
from vizextract.chart import Chart, Value


def moment_of(date: Value) -> datetime:
    return datetime.min + timedelta(seconds=round(days_of(str(date)) * 86400))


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
