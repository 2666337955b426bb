"""Draws a chart's extracted data afresh, with matplotlib. Text is never taken for mathtext."""

import io
import math
import textwrap
import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure

from vizextract.export.bar_layout import Stand, stands
from vizextract.export.places import category_slots, moment_of
from vizextract.export.tables import writable
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series

SIZE = (6.0, 4.2)  # inches
MARKERS = "os^Dv<>Ph*"
OUTLINE = "#333333"
MOST_LABELS = 30  # of categories
LEVEL_LETTERS, TITLE_LETTERS = 50, 60  # that fit along the x axis, and in a line of the title
BOX_FILL = 0.85  # of a bar's width
CROWD = 200  # points, from which markers are drawn smaller


class _ShownFigure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows a plain figure only once pyplot has been used."""
        return png_of(self)


def literal(text: str | None) -> str:
    """Text that matplotlib shows as it is."""
    return writable(text or "").replace("$", r"\$")


def x_places(chart: Chart) -> list[list[float]]:
    """Where each series' points lie along the replot's x axis."""
    if chart.x_axis.scale == "category":
        return [[float(slot) for slot in slots] for slots in category_slots(chart)[1]]
    if chart.x_axis.scale == "date":
        return [date2num([moment_of(x) for x, _ in series.points]).tolist() for series in chart.series]
    return [[float(x or 0) for x, _ in series.points] for series in chart.series]


def _draw_slotted(axes: Axes, series: Series, y: Array, stand: Stand, flat: bool) -> Any:
    look: dict[str, Any] = {"facecolor": series.color, "edgecolor": OUTLINE, "linewidth": 0.5}
    if not series.boxes:
        return (axes.barh if flat else axes.bar)(stand.middles, y, stand.widths, stand.feet, **look)
    numbers = [dict(zip(("whislo", "q1", "med", "q3", "whishi"), box, strict=True)) for box in series.boxes]
    return axes.bxp(
        numbers, stand.middles, widths=BOX_FILL * stand.widths, orientation="horizontal" if flat else "vertical",
        patch_artist=True, boxprops=look, medianprops={"color": OUTLINE}, showfliers=False, manage_ticks=False,
    )["boxes"][0]  # fmt: skip


def _draw_line(axes: Axes, series: Series, places: tuple[Array, ...], marker: str) -> Any:
    return axes.plot(
        *places, color=series.color, linestyle="" if series.mark == "scatter" else "--" if series.guide else "-",
        marker="" if series.mark == "line" else marker, markersize=3 if len(series.points) > CROWD else 5,
    )[0]  # fmt: skip


def _draw_errors(axes: Axes, series: Series, x: Array, y: Array, flat: bool) -> None:
    for bars, at, middle, upright in ((series.y_errors, x, y, not flat), (series.x_errors, y, x, flat)):
        if bars:
            ends = np.array([bar or (None, None) for bar in bars], float).T
            color = OUTLINE if series.mark == "bar" else series.color
            low, high = np.where(np.isnan(ends), middle, ends)
            (axes.vlines if upright else axes.hlines)(at, low, high, color, linewidth=1)


def _set_axis(axes: Axes, name: str, axis: Axis) -> None:
    axes.set(**{f"{name}label": literal(axis.label)})
    if axis.scale == "log":
        axes.set(**{f"{name}scale": "log"})
    if axis.scale == "date":
        getattr(axes, f"{name}axis").set_major_locator(locator := AutoDateLocator())
        getattr(axes, f"{name}axis").set_major_formatter(ConciseDateFormatter(locator))


def _set_categories(axes: Axes, chart: Chart) -> None:
    flat = chart.layout.horizontal
    labels = [literal(None if label is None else str(label)) for label in category_slots(chart)[0]]
    step, turned = len(labels) // MOST_LABELS + 1, not flat and sum(map(len, labels)) > LEVEL_LETTERS
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if turned else {}
    (axes.yaxis if flat else axes.xaxis).set_ticks(range(0, len(labels), step), labels[::step], **slant)
    axes.yaxis.set_inverted(flat)


def _draw_series(axes: Axes, series: Series, x: Array, stand: Stand | None, marker: str, flat: bool) -> Any:
    """Gives what stands for it in the legend."""
    y = np.array([y for _, y in series.points])
    if stand:
        drawn, x, y = _draw_slotted(axes, series, y, stand, flat), stand.middles, y + stand.feet
    else:
        drawn = _draw_line(axes, series, (y, x) if flat else (x, y), marker)
    _draw_errors(axes, series, x, y, flat)
    return drawn


def draw_chart(axes: Axes, chart: Chart) -> None:
    """Draw on plain axes: never inverted, and bars from zero."""
    flat, right = chart.layout.horizontal, axes.twinx() if chart.y2_axis else axes
    places, named = x_places(chart), []
    slotted = stands(chart, places)
    for index, series in enumerate(chart.series):
        if series.points:
            own, marker = right if series.axis == "y2" else axes, MARKERS[index % len(MARKERS)]
            drawn = _draw_series(own, series, np.array(places[index]), slotted.get(index), marker, flat)
            named += [(drawn, literal(series.name))] if series.name else []
    axes.set_title(literal(textwrap.fill(chart.title or "", TITLE_LETTERS)))
    if not any(places):
        axes.text(0.5, 0.5, "No numbers were read", ha="center", transform=axes.transAxes)
        for empty in (axes, right):
            empty.set(xticks=[], yticks=[])
        return
    _set_axis(axes, "y" if flat else "x", chart.x_axis)
    _set_axis(axes, "x" if flat else "y", chart.y_axis)
    if chart.y2_axis:
        _set_axis(right, "y", chart.y2_axis)
    if chart.x_axis.scale == "category":
        _set_categories(axes, chart)
    if named:
        right.legend(*zip(*named, strict=True), fontsize="small")


def replot(*charts: Chart) -> Figure:
    columns = min(max(len(charts), 1), 2)
    rows = max(math.ceil(len(charts) / columns), 1)
    figure = _ShownFigure((SIZE[0] * columns, SIZE[1] * rows), layout="constrained")
    for number, chart in enumerate(charts, 1):
        draw_chart(figure.add_subplot(rows, columns, number), chart)
    return figure


def png_of(figure: Figure) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of letters that the font lacks, and of long labels
        figure.savefig(file := io.BytesIO(), format="png", dpi=100)
    return file.getvalue()
