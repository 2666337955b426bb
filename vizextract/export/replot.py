"""Draws a chart's extracted data afresh, with matplotlib. Text is never taken for mathtext."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize, to_hex, to_rgb
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure

from vizextract.export.bar_layout import stands
from vizextract.export.cells import matrix_of
from vizextract.export.marks import Placed, draw_series
from vizextract.export.places import category_slots, moment_of, x_numbers
from vizextract.export.stacking import area_feet
from vizextract.export.tables import writable
from vizextract.model.chart import Axis, Chart, Series, Value

SIZE = (6.0, 4.2)  # inches
MARKERS = "os^Dv<>Ph*"
MOST_LABELS = 30  # of categories
LEVEL_LETTERS, TITLE_LETTERS = 50, 60  # that fit along the x axis, and in a line of the title
ALIKE, PALE = 0.12, 0.85  # from 0 to 1: the most by which alike colours differ, and the least of a pale one's channels
THIRD_AXIS = 65  # points from the second y axis to the third
RISK_TOP, RISK_ROW = 42, 12  # points from the x axis down to the numbers at risk, and between their rows


class _ShownFigure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows a plain figure only once pyplot has been used."""
        return png_of(self)


def literal(text: str | None) -> str:
    """Text that matplotlib shows as it is."""
    return writable(text or "").replace("$", r"\$")


def _dates(values: Sequence[Value]) -> list[float]:
    return list(date2num([moment_of(value) for value in values]).tolist())


def x_places(chart: Chart) -> list[list[float]]:
    """Where each series' points lie along the replot's x axis."""
    return [
        _dates([x for x, _ in series.points]) if chart.x_axis_of(series).scale == "date" else numbers
        for series, numbers in zip(chart.series, x_numbers(chart), strict=True)
    ]


def _set_axis(axes: Axes, name: str, axis: Axis) -> None:
    label = f"{axis.label or ''} (relative)".strip() if axis.scale == "relative" else axis.label
    axes.set(**{f"{name}label": literal(label)})
    if axis.scale == "log":
        axes.set(**{f"{name}scale": "log"})
    if axis.scale == "date":
        getattr(axes, f"{name}axis").set_major_locator(locator := AutoDateLocator())
        getattr(axes, f"{name}axis").set_major_formatter(ConciseDateFormatter(locator))


def _set_categories(axes: Axes, name: str, categories: Sequence[Value]) -> None:
    """On an upright axis they run from the top."""
    labels = [literal(None if label is None else str(label)) for label in categories]
    step, turned = len(labels) // MOST_LABELS + 1, name == "x" and sum(map(len, labels)) > LEVEL_LETTERS
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if turned else {}
    getattr(axes, f"{name}axis").set_ticks(range(0, len(labels), step), labels[::step], **slant)
    if name == "y":
        axes.yaxis.set_inverted(True)


def _color_bar(axes: Axes, chart: Chart) -> Normalize | None:
    """Draws it, if the chart has values of colour, and gives its scale."""
    values = [z for series in chart.series if series.points for z in series.z or () if z is not None]
    if not values:
        return None
    axis = chart.z_axis or Axis(None, "linear")
    colors = (LogNorm if axis.scale == "log" and min(values) > 0 else Normalize)(min(values), max(values))
    axes.figure.colorbar(ScalarMappable(colors), ax=axes, label=literal(axis.label))
    return colors


def _draw_pie(axes: Axes, series: Series) -> None:
    """Clockwise from the top. Slices that fall short of the whole leave a gap."""
    shares = np.array([y for _, y in series.points], float).clip(0)
    labels = [literal(f"{x or ''} {y:g}%".strip()) for x, y in series.points]
    if shares.any():
        whole = max(shares.sum() * (1 + 1e-6), 100)
        axes.pie(shares / whole, labels=labels, normalize=False, startangle=90, counterclock=False)


def _draw_heat_map(axes: Axes, chart: Chart, series: Series) -> None:
    matrix, places = matrix_of(chart, series), []
    for name, axis, values in (("x", chart.x_axis, matrix.x), ("y", chart.y_axis, matrix.y)):
        _set_axis(axes, name, axis)
        if axis.scale == "category" or len(set(values)) < len(values):
            places.append(np.arange(len(values), dtype=float))
            _set_categories(axes, name, values)
        else:
            places.append(np.array(_dates(values) if axis.scale == "date" else values, float))
    axes.pcolormesh(*places, matrix.z, norm=_color_bar(axes, chart), shading="nearest", rasterized=True)


def _draw_at_risk(axes: Axes, chart: Chart) -> None:
    """Below the x axis, a row for each arm in its colour."""
    arms = [series for series in chart.series if series.at_risk and series.points]
    for row, series in enumerate(arms):
        for time, count in series.at_risk or ():
            axes.annotate(
                str(count), (time, 0), (0, -RISK_TOP - row * RISK_ROW), ("data", "axes fraction"), "offset points",
                color=series.color, ha="center", fontsize="small",
            )  # fmt: skip


def _layers(axes: Axes, chart: Chart) -> dict[tuple[str, str], Axes]:
    """Axes for each pair of an x and a y axis that the chart has, with their labels and scales."""
    horizontal = chart.layout.horizontal
    x_name, y_name = ("y", "x") if horizontal else ("x", "y")
    layers = {("x", "y"): axes}
    _set_axis(axes, x_name, chart.x_axis)
    _set_axis(axes, y_name, chart.y_axis)
    for name, axis in (("y2", chart.y2_axis), ("y3", chart.y3_axis)):
        if axis:
            layers["x", name] = axes.twiny() if horizontal else axes.twinx()
            _set_axis(layers["x", name], y_name, axis)
    if chart.y2_axis and chart.y3_axis:
        layers["x", "y3"].spines["top" if horizontal else "right"].set_position(("outward", THIRD_AXIS))
    for name in dict.fromkeys(series.axis for series in chart.series if series.x_axis == "x2" and chart.x2_axis):
        under = layers.get(("x", name), axes)
        layers["x2", name] = under.twinx() if horizontal else under.twiny()
        _set_axis(layers["x2", name], x_name, chart.x2_axis or chart.x_axis)
    return layers


def _draw_on_axes(axes: Axes, chart: Chart) -> None:
    places, layers, colors, named = x_places(chart), _layers(axes, chart), _color_bar(axes, chart), []
    slotted, horizontal = stands(chart, places), chart.layout.horizontal
    for index, series in enumerate(chart.series):
        if not series.points:
            continue
        x, feet = np.array(places[index]), np.zeros(len(series.points))
        if stand := slotted.get(index):
            x, feet = stand.middles, stand.feet
        elif series.mark == "area":
            feet = area_feet(chart, series)
        layer = layers.get((series.x_axis, series.axis)) or layers.get(("x", series.axis), axes)
        drawn = draw_series(Placed(layer, series, x, feet, horizontal, MARKERS[index % len(MARKERS)], stand, colors))
        if series.name:
            named.append((drawn, literal(series.name)))
    if chart.x_axis.scale == "category":
        _set_categories(axes, "y" if horizontal else "x", category_slots(chart)[0])
    _draw_at_risk(axes, chart)
    if named:
        [*layers.values()][-1].legend(*zip(*named, strict=True), fontsize="small")


def draw_chart(axes: Axes, chart: Chart) -> None:
    """Draw on plain axes: never inverted, and bars from zero."""
    axes.set_title(literal(textwrap.fill(chart.title or "", TITLE_LETTERS)))
    first = next((series for series in chart.series if series.points), None)
    if first is None:
        axes.text(0.5, 0.5, "No numbers were read", ha="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
    elif first.mark == "pie":
        _draw_pie(axes, first)
    elif first.mark == "cell":
        _draw_heat_map(axes, chart, first)
    else:
        _draw_on_axes(axes, chart)


def _told_apart(chart: Chart) -> Chart:
    """The chart in a palette of ours, if its own colours are alike or too pale; hatching and dashes are not redrawn."""
    colors = [np.array(to_rgb(series.color)) for series in chart.series if not series.guide]
    pale = any(min(to_rgb(series.color)) > PALE for series in chart.series if series.mark not in ("bar", "box"))
    if not pale and all(abs(one - other).max() > ALIKE for one, other in combinations(colors[:MOST_LABELS], 2)):
        return chart
    series = (replace(one, color=to_hex(f"C{index}")) for index, one in enumerate(chart.series))
    return replace(chart, series=tuple(series))


def replot(*charts: Chart) -> Figure:
    columns = min(max(len(charts), 1), 2)
    rows = max(math.ceil(len(charts) / columns), 1)
    figure = _ShownFigure((SIZE[0] * columns, SIZE[1] * rows), layout="constrained")
    for number, chart in enumerate(charts, 1):
        draw_chart(figure.add_subplot(rows, columns, number), _told_apart(chart))
    return figure


def png_of(figure: Figure) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of letters that the font lacks, and of long labels
        figure.savefig(file := io.BytesIO(), format="png", dpi=100)
    return file.getvalue()
