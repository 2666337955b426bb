"""The replot that a model describes and we draw. A description sets the look; the numbers are always the result's."""

import json
from collections.abc import Iterable
from dataclasses import replace
from threading import Lock
from typing import Annotated, Any, Literal

from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from pydantic import ConfigDict, Field, StringConstraints

from vizextract.export.places import moment_of
from vizextract.export.replot import draw_chart, png_of, x_places
from vizextract.llm import prompts
from vizextract.llm.forms import HEX_COLOR, LARGEST, Form, Invalid, Text
from vizextract.model.chart import Axis, Chart, Series
from vizextract.reading.axes.stored import level_of
from vizextract.reading.scene.track import SLOTTED

AREA = 38.0  # square inches
MARKERS = {"circle": "o", "square": "s", "triangle": "^", "triangle-down": "v", "diamond": "D", "plus": "+"}
MARKERS |= {"cross": "x", "star": "*", "pentagon": "p", "hexagon": "h"}
_MATPLOTLIB = Lock()  # its fonts are shared between figures, and not safe in threads

Ends = tuple[Text, Text] | None


class Look(Form):
    model_config = ConfigDict(extra="forbid")

    color: Annotated[str, StringConstraints(pattern=HEX_COLOR)]
    line: Literal["solid", "dashed", "dotted", "dashdot"] | None = None
    marker: Text | None = None
    hollow: bool | None = None


class Description(Form):
    model_config = ConfigDict(extra="forbid")

    aspect: float = Field(1.4, ge=0.2, le=8)
    x_range: Ends = None
    y_range: Ends = None
    y2_range: Ends = None
    grid: bool = False
    legend: Literal["best", "upper left", "upper right", "lower left", "lower right"] | None = None
    series: list[Look]


def request_for(chart: Chart) -> str:
    """The prompt that asks for a description of this chart."""
    lines = [
        json.dumps({"name": one.name, "mark": one.mark, "first": one.points[0], "last": one.points[-1]})
        for one in chart.series
    ]
    return prompts.DESCRIBE.format(series="\n".join(lines), count=len(lines), markers=json.dumps([*MARKERS]))


def _limits(name: str, ends: tuple[str, str], axis: Axis, values: list[float]) -> list[float]:
    """The described range, widened so that no point can be hidden outside it."""
    levels = [level_of(end, axis.scale) for end in ends]
    if not all(abs(level) <= LARGEST for level in levels) or levels[0] == levels[1]:
        raise Invalid(f"{name}_range needs two different values that a {axis.scale} axis can have")
    dated = axis.scale == "date"
    places = [date2num(moment_of(end)) for end in ends] if dated else [*map(float, ends)]
    return [min(places + values), max(places + values)][:: 1 if places[0] < places[1] else -1]


def _set_ranges(left: Axes, right: Axes, chart: Chart, description: Description) -> None:
    def heights(side: str) -> list[float]:
        return [y for one in chart.series if one.axis == side for _, y in one.points]

    x, y = (left.set_ylim, left.set_xlim) if chart.layout.horizontal else (left.set_xlim, left.set_ylim)
    ranges: list[tuple[str, Any, Ends, Axis | None, list[float]]] = [
        ("x", x, description.x_range, chart.x_axis, [place for own in x_places(chart) for place in own]),
        ("y", y, description.y_range, chart.y_axis, heights("y")),
        ("y2", right.set_ylim, description.y2_range, chart.y2_axis, heights("y2")),
    ]
    for name, set_limits, ends, axis, values in ranges:
        if ends and axis and axis.scale != "category":
            set_limits(*_limits(name, ends, axis, values))


def _set_looks(artists: Iterable[Any], looks: list[tuple[Series, Look]]) -> None:
    """A look changes the marks that a series has, and neither adds nor removes any."""
    lines = [artist for artist in artists if isinstance(artist, Line2D)]
    lined = [(series, look) for series, look in looks if series.mark not in SLOTTED]
    if len(lines) != len(lined):  # boxes have lines of their own
        return
    for line, (series, look) in zip(lines, lined, strict=True):
        line.set(clip_on=False, zorder=3)  # or the frame hides a point at the end of a range
        if look.line and series.mark != "scatter":
            line.set_linestyle(look.line)
        if look.marker and series.mark != "line":
            line.set(marker=MARKERS[look.marker], markerfacecolor="none" if look.hollow else look.color)


def draw(chart: Chart, description: Description) -> bytes:
    """A PNG file. Raises `Invalid` for a description that does not fit the chart."""
    if len(description.series) != len(chart.series):
        raise Invalid(f"series needs exactly {len(chart.series)} objects, not {len(description.series)}")
    if any(look.marker and look.marker not in MARKERS for look in description.series):
        raise Invalid(f"each marker must be null or one of {', '.join(MARKERS)}")
    looks = list(zip(chart.series, description.series, strict=True))
    with _MATPLOTLIB:
        height = (AREA / description.aspect) ** 0.5
        figure = Figure((height * description.aspect, height), layout="constrained")
        colored = tuple(replace(series, color=look.color) for series, look in looks)
        draw_chart(figure.add_subplot(), replace(chart, series=colored))
        left, right = figure.axes[0], figure.axes[-1]
        for axes, side in zip(figure.axes, ("y", "y2"), strict=False):
            _set_looks(axes.lines, [(series, look) for series, look in looks if series.axis == side])
        _set_ranges(left, right, chart, description)
        left.grid(description.grid)
        if legend := right.get_legend():
            _set_looks(legend.legend_handles, [(series, look) for series, look in looks if series.name])
            legend.set_loc(description.legend or "best")
        try:
            return png_of(figure)
        except (ValueError, OverflowError) as error:
            raise Invalid(f"drawing it failed: {error}") from None
