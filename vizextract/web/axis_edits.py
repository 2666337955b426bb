"""Giving an axis other ticks, and the points their values by them."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series, Value
from vizextract.model.stored import FURTHEST_PIXEL, PIXEL_DIGITS
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import pixel_of, scale_of
from vizextract.reading.values.measure import Frame
from vizextract.reading.values.printed import AGREES
from vizextract.reading.values.remeasure import is_mirrored
from vizextract.web.edits import AxisName, SetAxis
from vizextract.web.rows import (
    Row,
    carried,
    frame_for,
    placed,
    rows_of,
    scale_for,
    shortest_at,
    with_rows,
)
from vizextract.web.typed import is_blank, number_of, text_of, value_of

UNEVEN = 0.01  # of the axis' length: how far a tick may lie from where the outer two put its value
SAME = 1e-6  # pixels
TICK_SLACK = 0.02  # pixels by which a tick's value may be rounded
DIGITS = 15  # that a float holds for sure


def axis_named(chart: Chart, name: AxisName) -> Axis:
    return getattr(chart, f"{name}_axis") or Axis(None, None)


def with_axis(chart: Chart, name: AxisName, axis: Axis) -> Chart:
    return replace(chart, **{f"{name}_axis": axis})  # type: ignore[arg-type]


def unread_axes(chart: Chart) -> list[AxisName]:
    """The axes that lack a scale, of those without which there are no numbers."""
    needed: tuple[AxisName, ...] = () if any(one.mark == "pie" for one in chart.series) else ("x", "y")
    return [name for name in needed if axis_named(chart, name).scale is None]


def is_same_scale(one: Axis, other: Axis) -> bool:
    return (one.scale, one.ticks) == (other.scale, other.ticks)


def is_uneven(axis: Axis) -> bool:
    return isinstance(scale := scale_of(axis), Scale) and scale.crookedness > UNEVEN


def _multiplied(number: float, times: float) -> float:
    return float(f"{number * times:.{DIGITS}g}")


def _tick_at(pixel: float, scale: Scale) -> Value:
    """The shortest value that stands for the pixel."""
    if scale.kind == "date":
        return scale.written(float(scale.values(np.array([pixel]))[0]))
    return shortest_at(pixel, scale, TICK_SLACK)


def _check(chart: Chart, edit: SetAxis, times: float) -> None:
    if any(one.mark == "pie" for one in chart.series):
        raise InputError("a pie has no axes")
    of_numbers = edit.scale in ("linear", "log")
    of_cells = any(one.mark == "cell" for one in chart.series)
    further = {"x": ("date", "category"), "y": ("date", "category") if of_cells else ("relative",), "z": ()}[
        edit.axis[0]
    ]
    if not of_numbers and edit.scale not in further:
        raise InputError(f"the {edit.axis} axis is one of {', '.join(('linear', 'log', *further))}")
    if not times or (times != 1 and not of_numbers):
        raise InputError("only an axis of numbers can be multiplied, and not by 0")
    if not edit.ticks or any(abs(pixel) > FURTHEST_PIXEL for pixel, _ in edit.ticks):
        raise InputError("an axis needs ticks that lie in the picture")


def _axis(chart: Chart, edit: SetAxis, times: float) -> Axis:
    old = axis_named(chart, edit.axis)
    if edit.scale == "relative" and not edit.ticks:
        start, end = chart.layout.area[int(not chart.layout.horizontal) :: 2]
        edit = replace(
            edit, ticks=((start, 0.0), (end, 1.0)) if chart.layout.horizontal else ((end, 0.0), (start, 1.0))
        )
    _check(chart, edit, times)
    ticks = sorted(((round(pixel, PIXEL_DIGITS), typed) for pixel, typed in edit.ticks), key=lambda tick: tick[0])
    if edit.scale == "category":
        return replace(old, scale="category", precision=None, ticks=tuple((at, text_of(t) or None) for at, t in ticks))
    given = {pixel: value_of(typed, edit.scale) for pixel, typed in ticks if not is_blank(typed)}
    given = {pixel: value if isinstance(value, str) else _multiplied(value, times) for pixel, value in given.items()}
    scale = scale_of(Axis(None, edit.scale, ticks=tuple(given.items())))
    if not isinstance(scale, Scale):
        raise InputError("an axis needs two or more ticks with values")
    grain = before.grain if isinstance(before := scale_of(old), Scale) else 1.0
    filled = tuple((pixel, given[pixel] if pixel in given else _tick_at(pixel, scale)) for pixel, _ in ticks)
    old = replace(old, tick_labels=())
    axis = replace(old, scale=edit.scale, precision=float(f"{scale.precision * grain:.2g}"), ticks=filled)
    scale_of(axis)  # the filled ticks must be apart and in order too
    return axis


def _unchanged(places: Array, old: Scale | Categories | None, new: Scale | Categories | None) -> Array:
    """Which places have the same value on both scales."""
    if not (isinstance(old, Scale) and isinstance(new, Scale) and old.kind == new.kind):
        return np.zeros(len(places), bool)
    return np.asarray(abs(old.level(places) - new.level(places)) < SAME * old.precision)


def _rescaled(series: Series, name: str, old: Frame, new: Frame, times: float) -> list[Row]:
    (was, axis), (scale, _) = scale_for(old, name), scale_for(new, name)
    ends = [series.pixels] + ([series.bases] if series.bases is not None and name == "y" else [])
    same = np.all([_unchanged(old.skew.straightened(end)[:, axis], was, scale) for end in ends], axis=0)
    rows = [row if kept else carried(row, name, old, new) for row, kept in zip(rows_of(series), same, strict=True)]
    return [replace(row, printed=row.printed and _multiplied(row.printed, times)) for row in rows]


def _as_printed(series: Series, rows: list[Row], scale: Scale | None) -> Series:
    """Where a newly measured point agrees with the number printed at it, that number is the better one."""
    if not (scale and series.points):
        return series
    slack, points = 1 + AGREES * np.ptp(scale.pixels), list(series.points)
    for index, (row, (x, y)) in enumerate(zip(rows, series.points, strict=True)):
        if "y" not in row.known and row.printed is not None and abs(row.printed - y) <= slack * scale.step(y):
            points[index] = x, row.printed
    return replace(series, points=tuple(points))


def _value_after(value: float, old: Scale, new: Scale) -> float:
    """A value of one scale as the value of another at the same pixel."""
    pixel = pixel_of(value, old)
    return shortest_at(pixel, new, TICK_SLACK * new.grain) if np.isfinite(pixel) else value


def _with_times(series: Series, old: Frame, new: Frame) -> Series:
    """A survival curve's censor marks and numbers at risk, at the same places of its changed x axis."""
    before, after = old.x, new.x
    if not (isinstance(before, Scale) and isinstance(after, Scale)) or "date" in (before.kind, after.kind):
        return series
    censored = series.censored and tuple(_value_after(time, before, after) for time in series.censored)
    at_risk = series.at_risk and tuple((_value_after(time, before, after), count) for time, count in series.at_risk)
    return replace(series, censored=censored, at_risk=at_risk)


def _with_colour_bar(chart: Chart, axis: Axis) -> Chart:
    before, after = scale_of(axis_named(chart, "z")), scale_of(axis)
    if not (isinstance(before, Scale) and isinstance(after, Scale)):
        raise InputError("the chart has no colour bar that was read")
    series = list(chart.series)
    for index, one in enumerate(series):
        if one.z:
            z = tuple(None if value is None else _value_after(value, before, after) for value in one.z)
            series[index] = replace(one, z=z, status="review")
    return replace(chart, z_axis=axis, series=tuple(series))


def with_axis_replaced(chart: Chart, name: AxisName, axis: Axis, models: Models, times: float = 1.0) -> Chart:
    """The chart with another axis, and its points measured by that. `times` multiplies the printed numbers."""
    if name == "z":
        return _with_colour_bar(chart, axis)
    before, chart = chart, with_axis(chart, name, axis)
    for index, series in enumerate(before.series):
        if name in (series.x_axis, series.axis) and len(series.pixels):
            old, new = (frame_for(own, series, is_mirrored(before, series)) for own in (before, chart))
            prints_y = name == series.axis and series.mark != "cell"
            rows = _rescaled(series, name[0], old, new, times if prints_y else 1.0)
            after = with_rows(chart, index, rows, models, before).series[index]
            after = after if series.mark == "cell" else _as_printed(after, rows, new.y)
            if (old.signs == new.signs).all():  # no rank has changed, and the reader saw more than the points
                after = replace(after, relation=series.relation, spearman=series.spearman, confidence=series.confidence)
            chart = placed(chart, index, _with_times(after, old, new) if name == series.x_axis else after)
    return chart


def with_axis_set(chart: Chart, edit: SetAxis, models: Models) -> Chart:
    times = number_of(edit.times)
    return with_axis_replaced(chart, edit.axis, _axis(chart, edit, times), models, times)


def with_category_renamed(chart: Chart, name: AxisName, slot: int, label: str, models: Models) -> Chart:
    axis = axis_named(chart, name)
    ticks = sorted(axis.ticks, key=lambda tick: tick[0])
    ticks[slot] = ticks[slot][0], label or None
    return with_axis_replaced(chart, name, replace(axis, ticks=tuple(ticks)), models)
