"""Draws a chart's extracted data afresh, with matplotlib. Text is never taken for mathtext."""

import io
import math
import warnings
from collections import Counter
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure

from vizextract.axes.dates import days_of
from vizextract.chart import Axis, Chart, Series, Value

SIZE = (6.0, 4.2)  # inches
MARKERS = "os^Dv<>Ph*"
MOST_LABELS = 30  # of categories


def literal(text: str | None) -> str:
    """Text that matplotlib shows as it is."""
    return (text or "").replace("$", r"\$")


def _slots(chart: Chart) -> tuple[list[Value], list[list[float]]]:
    """A category axis' labels, and the places among them of each series' points."""
    if chart.x_axis.ticks and all(len(series.pixels) for series in chart.series):
        pixels, labels = zip(*chart.x_axis.ticks, strict=True)
        along = [series.pixels[:, int(chart.layout.horizontal), None] for series in chart.series]
        return list(labels), [abs(own - pixels).argmin(axis=1).tolist() for own in along]
    places = {x: None for series in chart.series for x, _ in series.points}
    numbers = {x: float(number) for number, x in enumerate(places)}
    return list(places), [[numbers[x] for x, _ in series.points] for series in chart.series]


def x_places(chart: Chart) -> list[list[float]]:
    """Where each series' points lie along the replot's x axis."""
    if chart.x_axis.scale == "category":
        return _slots(chart)[1]
    if chart.x_axis.scale == "date":
        moments = [[datetime.min + timedelta(days_of(str(x))) for x, _ in series.points] for series in chart.series]
        return [date2num(own).tolist() for own in moments]
    return [[float(x or 0) for x, _ in series.points] for series in chart.series]


def _stacked(bars: list[Series], axis: int) -> bool:
    """Bars are stacked where those of two series stand at one place."""
    places = Counter(place for series in bars for place in set(series.pixels[:, axis].round().tolist()))
    return len(bars) > 1 and any(count > 1 for count in places.values())


def _draw_slotted(axes: Axes, chart: Chart, series: Series, x: Any, tops: Counter[tuple[float, bool]]) -> None:
    flat, y = chart.layout.horizontal, [value for _, value in series.points]
    kin = [other for other in chart.series if other.mark == series.mark]
    lanes = 1 if series.mark == "bar" and _stacked(kin, int(flat)) else len(kin)
    step = 1.0 if chart.x_axis.scale == "category" or len(set(x)) < 2 else float(np.median(np.diff(np.unique(x))))
    width, places = 0.8 * step / lanes, np.round(x, 6).tolist()
    x += (kin.index(series) % lanes - (lanes - 1) / 2) * width
    look: dict[str, Any] = {"facecolor": series.color, "edgecolor": "#333333", "linewidth": 0.5}
    if series.boxes:
        numbers = [dict(zip(("whislo", "q1", "med", "q3", "whishi"), box, strict=True)) for box in series.boxes]
        axes.bxp(
            numbers, x, widths=0.85 * width, orientation="horizontal" if flat else "vertical", patch_artist=True,
            boxprops=look, showfliers=False, manage_ticks=False, label=literal(series.name),
        )  # fmt: skip
        return
    sides = [(place, value > 0) for place, value in zip(places, y, strict=True)]
    feet = [tops[side] if lanes == 1 else 0 for side in sides]
    tops.update(dict(zip(sides, y, strict=True)))  # type: ignore[arg-type]
    (axes.barh if flat else axes.bar)(x, y, width, feet, label=literal(series.name), **look)


def _draw_errors(axes: Axes, chart: Chart, series: Series, x: Any) -> None:
    y, flat = np.array([value for _, value in series.points]), chart.layout.horizontal
    for bars, at, middle, upright in ((series.y_errors, x, y, not flat), (series.x_errors, y, x, flat)):
        if bars:
            ends = np.array([bar or (None, None) for bar in bars], float).T
            color = "#333333" if series.mark == "bar" else series.color
            (axes.vlines if upright else axes.hlines)(at, *np.where(np.isnan(ends), middle, ends), color, linewidth=1)


def _set_axis(axes: Axes, name: str, axis: Axis) -> None:
    axes.set(**{f"{name}label": literal(axis.label), f"{name}scale": "log" if axis.scale == "log" else "linear"})
    if axis.scale == "date":
        getattr(axes, f"{name}axis").set_major_locator(locator := AutoDateLocator())
        getattr(axes, f"{name}axis").set_major_formatter(ConciseDateFormatter(locator))


def draw_chart(axes: Axes, chart: Chart) -> None:
    """Draw on plain axes: never inverted, and bars from zero."""
    flat, right = chart.layout.horizontal, axes.twinx() if chart.y2_axis else axes
    tops: Counter[tuple[float, bool]] = Counter()
    for index, (series, places) in enumerate(zip(chart.series, x_places(chart), strict=True)):
        own, x, y = right if series.axis == "y2" else axes, np.array(places, float), [y for _, y in series.points]
        if not y:
            continue
        if series.mark in ("bar", "box"):
            _draw_slotted(own, chart, series, x, tops)
        else:
            own.plot(
                *((y, x) if flat else (x, y)), color=series.color, label=literal(series.name),
                linestyle="" if series.mark == "scatter" else "--" if series.guide else "-",
                marker="" if series.mark == "line" else MARKERS[index % len(MARKERS)],
                markersize=5 - 2 * (len(y) > 200),
            )  # fmt: skip
        _draw_errors(own, chart, series, x)
    x_name, y_name = "yx" if flat else "xy"
    _set_axis(axes, x_name, chart.x_axis), _set_axis(axes, y_name, chart.y_axis)  # type: ignore[func-returns-value]
    if chart.y2_axis:
        _set_axis(right, "y", chart.y2_axis)
    if chart.x_axis.scale == "category":
        labels = [literal(str(label or "")) for label in _slots(chart)[0]]
        step, turned = len(labels) // MOST_LABELS + 1, not flat and sum(map(len, labels)) > 50
        slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if turned else {}
        getattr(axes, f"set_{x_name}ticks")(range(0, len(labels), step), labels[::step], **slant)
        axes.yaxis.set_inverted(flat)
    axes.set_title(literal(chart.title), wrap=True)
    named = [pair for own in {axes: 0, right: 0} for pair in zip(*own.get_legend_handles_labels(), strict=True)]
    if named:
        right.legend(*zip(*named, strict=True), fontsize="small")


def replot(*charts: Chart) -> Figure:
    columns = min(max(len(charts), 1), 2)
    rows = max(math.ceil(len(charts) / columns), 1)
    figure = Figure((SIZE[0] * columns, SIZE[1] * rows), layout="constrained")
    for number, chart in enumerate(charts, 1):
        draw_chart(figure.add_subplot(rows, columns, number), chart)
    return figure


def png_of(figure: Figure) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of letters that the font lacks, and of long labels
        figure.savefig(file := io.BytesIO(), format="png", dpi=100)
    return file.getvalue()
