"""Whether the fields of stored charts agree with each other, which their types alone do not say."""

import math
import re
from collections.abc import Iterable, Iterator

from vizextract.errors import InputError
from vizextract.model.chart import Chart, Series
from vizextract.model.stored import FURTHEST_PIXEL
from vizextract.reading.axes.stored import level_of

MOST_ZOOM = 1000.0


def _series_faults(chart: Chart, series: Series) -> Iterator[str]:
    if not re.fullmatch("#[0-9a-fA-F]{6}", series.color):
        yield f"the colour {series.color!r} is not like #1f77b4"
    if series.mark != "cell" or chart.y_axis.scale not in ("category", "date"):
        yield from (f"the y value {y!r} is not a number" for _, y in series.points if not isinstance(y, float | int))
    elif chart.y_axis.scale == "date":
        yield from (f"the y value {y!r} is not a date" for _, y in series.points if math.isnan(level_of(y, "date")))
    scale = chart.x_axis_of(series).scale
    for x, _ in series.points if scale != "category" else ():
        if not math.isfinite(level_of(x, scale)) or isinstance(x, str) != (scale == "date"):
            yield f"the x value {x!r} has no place on a {scale or 'plain'} axis"


def _faults(chart: Chart) -> Iterator[str]:
    layout = chart.layout
    if not 1 / MOST_ZOOM <= layout.zoom <= MOST_ZOOM or max(map(abs, layout.region + layout.area)) > FURTHEST_PIXEL:
        yield "its layout is out of range"
    if abs(math.prod(layout.skew) - 1) < 1e-6:
        yield "its axes are parallel"
    if chart.page is not None and chart.page < 1:
        yield "pages count from 1"
    if any(not 0 <= index < len(chart.series) for pair in chart.pairs for index in pair.series):
        yield "a pair names a series that it lacks"
    for series in chart.series:
        yield from _series_faults(chart, series)


def check_charts(charts: Iterable[Chart]) -> None:
    for number, chart in enumerate(charts, 1):
        if fault := next(_faults(chart), None):
            raise InputError(f"not a valid result: in chart {number}, {fault}")
