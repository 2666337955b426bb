"""Giving an axis other ticks, and the points their values by them."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series, Value
from vizextract.model.doubts import AxisName
from vizextract.model.stored import FURTHEST_PIXEL, PIXEL_DIGITS
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import scale_of
from vizextract.reading.values.measure import Frame
from vizextract.reading.values.printed import AGREES
from vizextract.reading.values.remeasure import frame_of, is_mirrored
from vizextract.web.edits import SetAxis
from vizextract.web.rows import Row, carried, placed, rows_of, scale_for, with_rows
from vizextract.web.typed import is_blank, number_of, text_of, value_of

UNEVEN = 0.01  # of the axis' length: how far a tick may lie from where the outer two put its value
SAME = 1e-6  # pixels
TICK_SLACK = 0.02  # pixels by which a tick's value may be rounded
DIGITS = 15  # that a float holds for sure


def axis_named(chart: Chart, name: AxisName) -> Axis:
    return getattr(chart, f"{name}_axis") or Axis(None, None)


def with_axis(chart: Chart, name: AxisName, axis: Axis) -> Chart:
    return replace(chart, **{f"{name}_axis": axis})  # type: ignore[arg-type]


def is_uneven(axis: Axis) -> bool:
    return isinstance(scale := scale_of(axis), Scale) and scale.crookedness > UNEVEN


def _multiplied(number: float, times: float) -> float:
    return float(f"{number * times:.{DIGITS}g}")


def _tick_at(pixel: float, scale: Scale) -> Value:
    """The shortest value that stands for the pixel."""
    value = float(scale.values(np.array([pixel]))[0])
    if scale.kind == "date":
        return scale.written(value)
    shortened = (float(f"{value:.{digits}g}") for digits in range(1, DIGITS + 1))
    return next((short for short in (0.0, *shortened) if abs(short - value) < TICK_SLACK * scale.step(value)), value)


def _check(edit: SetAxis, times: float) -> None:
    of_numbers = edit.scale in ("linear", "log")
    if edit.axis != "x" and not of_numbers:
        raise InputError("a y axis is linear or log")
    if not times or (times != 1 and not of_numbers):
        raise InputError("only an axis of numbers can be multiplied, and not by 0")
    if not edit.ticks or any(abs(pixel) > FURTHEST_PIXEL for pixel, _ in edit.ticks):
        raise InputError("an axis needs ticks that lie in the picture")


def _axis(old: Axis, edit: SetAxis, times: float) -> Axis:
    _check(edit, times)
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


def with_axis_set(chart: Chart, edit: SetAxis, models: Models) -> Chart:
    times, before = number_of(edit.times), chart
    chart = with_axis(chart, edit.axis, _axis(axis_named(chart, edit.axis), edit, times))
    for index, series in enumerate(before.series):
        if edit.axis in ("x", series.axis) and len(series.pixels):
            old, new = (frame_of(own, series.axis, is_mirrored(before, series)) for own in (before, chart))
            rows = _rescaled(series, edit.axis[0], old, new, 1.0 if edit.axis == "x" else times)
            after = _as_printed(with_rows(chart, index, rows, models, before).series[index], rows, new.y)
            if (old.signs == new.signs).all():  # no rank has changed, and the reader saw more than the points
                after = replace(after, relation=series.relation, spearman=series.spearman, confidence=series.confidence)
            chart = placed(chart, index, after)
    return chart
