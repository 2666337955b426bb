"""Moving, adding and deleting points."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.export.bar_layout import TOUCHING
from vizextract.export.places import pixel_of
from vizextract.model.chart import Chart, Series
from vizextract.model.stored import PIXEL_DIGITS
from vizextract.networks import Models
from vizextract.reading.axes.scales import Scale
from vizextract.reading.values.measure import Frame
from vizextract.web.edits import BOX_PARTS, AddPoint, DeletePoints, Pixel, PointEdit, SetValue
from vizextract.web.rows import Row, frame_for, moved, rows_of, scale_for, straightened, with_rows
from vizextract.web.typed import is_blank, number_of, value_of

ON_STACK = 0.02  # of the plot area: how near a new bar is put to another's middle, to be stacked on it


def series_at(chart: Chart, index: int) -> Series:
    if not 0 <= index < len(chart.series):
        raise InputError(f"the chart has no series {index}")
    return chart.series[index]


def chosen(rows: list[Row], points: tuple[int, ...]) -> set[int]:
    if not all(0 <= point < len(rows) for point in points):
        raise InputError("the series has no such point")
    return set(points)


def _inside(chart: Chart, pixel: Pixel) -> Pixel:
    region, zoom = chart.layout.region, chart.layout.zoom
    if not (0 <= pixel[0] <= region.width * zoom + 1 and 0 <= pixel[1] <= region.height * zoom + 1):
        raise InputError("that lies outside the picture")
    return pixel


def _foot(chart: Chart, at: Pixel, frame: Frame) -> Pixel:
    """Where a new bar starts: on the stack that it is put over, or else where the others do, or at zero."""
    across, along = frame.axes
    foot = frame.baseline
    if foot is None:
        if frame.y is None:
            raise InputError("calibrate the y axis before you add a bar, so that it has somewhere to start")
        zero, (low, high) = pixel_of(0, frame.y), chart.layout.area[along::2]
        foot = round(zero if low <= zero <= high else float(frame.y.pixels[frame.y.levels.argmin()]), PIXEL_DIGITS)
    reach, place = ON_STACK * np.ptp(chart.layout.area[across::2]), at[across]
    for tip in (tip for one in chart.series if one.bases is not None for tip in one.pixels.tolist()):
        if abs(tip[across] - at[across]) < reach and min(foot, at[along]) < tip[along] < max(foot, at[along]):
            foot, place = tip[along], tip[across]
    return (foot, place) if frame.horizontal else (place, foot)


def _gap_for(series: Series, at: Pixel, across: int) -> int:
    """A new point goes in order of x; on a line that doubles back, where it makes the shortest detour."""
    places = series.pixels[:, across]
    if (np.diff(places) >= 0).all() or not series.mark.startswith("line"):
        return int((places <= at[across]).sum())
    reach = np.hypot(*(series.pixels - at).T)
    detours = reach[:-1] + reach[1:] - np.hypot(*np.diff(series.pixels, axis=0).T)
    return int(np.argmin([reach[0], *detours, reach[-1]]))


def _added(chart: Chart, series: Series, rows: list[Row], at: Pixel, frame: Frame) -> list[Row]:
    row, gap = Row(at), _gap_for(series, at, frame.axes[0])
    if series.mark == "bar":
        foot = _foot(chart, at, frame)
        row = Row((at[0], foot[1]) if frame.horizontal else (foot[0], at[1]), foot)
    return [*rows[:gap], row, *rows[gap:]]


def _with_end(row: Row, column: str, number: float | None) -> Row:
    if row.boxes and column in BOX_PARTS:
        name, ends, place = "boxes", list(row.boxes), BOX_PARTS.index(column)
        if number is None:
            raise InputError("a box needs all its five numbers")
    elif column.endswith(("low", "high")):
        name, place = f"{column[0]}_errors", int(column.endswith("high"))
        ends = list(getattr(row, name) or (None, None))
    else:
        raise InputError("only a box has quartiles")
    ends[place] = number
    if (given := [end for end in ends if end is not None]) != sorted(given):
        raise InputError(f"{number:g} would put the ends out of order")
    return replace(row, **{name: tuple(ends) if given else None})  # type: ignore[arg-type]


def _scale_of_end(row: Row, end: str, frame: Frame) -> tuple[Scale, int]:
    scale, axis = scale_for(frame, end)
    if not (row.known and isinstance(scale, Scale)) or scale.kind == "date":
        raise InputError("an error bar needs an axis of numbers")
    return scale, axis


def _value_at(pixel: Pixel, scale: Scale, axis: int, frame: Frame) -> float:
    return float(scale.values(straightened(pixel, frame)[[axis]])[0])


def _with_end_moved(row: Row, end: str, to: Pixel, frame: Frame) -> Row:
    scale, axis = _scale_of_end(row, end, frame)
    return _with_end(row, end, scale.number(_value_at(to, scale, axis, frame)))


def _with_value(chart: Chart, row: Row, edit: SetValue, frame: Frame) -> Row:
    if not row.known:
        raise InputError("calibrate both axes before you type values")
    if edit.column not in ("x", "y"):
        _scale_of_end(row, edit.column, frame)
        return _with_end(row, edit.column, None if is_blank(edit.value) else number_of(edit.value))
    scale, axis = scale_for(frame, edit.column)
    if not isinstance(scale, Scale):
        raise InputError("a category is changed on its axis, or by moving the point")
    value = drawn = value_of(edit.value, scale.kind)
    if edit.column == "y" and row.base is not None and row.base[axis] != frame.baseline:  # a stacked bar
        drawn = float(value) + _value_at(row.base, scale, axis, frame)
    step = np.zeros(2)
    step[axis] = pixel_of(drawn, scale) - straightened(row.pixel, frame)[axis]
    left, top = (row.pixel + step + step[::-1] * frame.skew.slopes).tolist()
    after = replace(moved(row, _inside(chart, (left, top)), frame), known=row.known | {edit.column: value})
    if edit.column == "y" and row.boxes:  # only the median was typed
        return _with_end(replace(after, boxes=row.boxes), "y", float(value))
    return after


def _restacked(chart: Chart, index: int, old: Row, new: Row, models: Models) -> Chart:
    """The bars that stood on a bar's old end stand on its new one."""
    along = int(not chart.layout.horizontal)
    if old.base is None or abs(old.base[along] - old.pixel[along]) < TOUCHING:
        return chart
    for number, other in enumerate(chart.series):
        feet = np.empty((0, 2)) if other.bases is None else other.bases
        on_it = np.flatnonzero(abs(feet - old.pixel).max(axis=1) < TOUCHING)
        if number != index and len(on_it) and old.pixel[along] != new.pixel[along]:
            rows = rows_of(other)
            for point in on_it:
                left, top = np.where(np.arange(2) == along, new.pixel, rows[point].base or new.pixel).tolist()
                rows[point] = replace(rows[point].without("y"), base=(left, top))
            chart = with_rows(chart, number, rows, models)
    return chart


def with_points_edited(chart: Chart, edit: PointEdit, models: Models) -> Chart:
    series = series_at(chart, edit.series)
    rows, frame = rows_of(series), frame_for(chart, series)
    if isinstance(edit, AddPoint):
        return with_rows(chart, edit.series, _added(chart, series, rows, _inside(chart, edit.at), frame), models)
    if isinstance(edit, DeletePoints):
        gone = chosen(rows, edit.points)
        return with_rows(chart, edit.series, [row for point, row in enumerate(rows) if point not in gone], models)
    old = rows[chosen(rows, (edit.point,)).pop()]
    if isinstance(edit, SetValue):
        new = _with_value(chart, old, edit, frame)
    else:
        to = _inside(chart, edit.to)
        new = _with_end_moved(old, edit.end, to, frame) if edit.end else moved(old, to, frame)
    rows[edit.point] = new
    return _restacked(with_rows(chart, edit.series, rows, models), edit.series, old, new, models)
