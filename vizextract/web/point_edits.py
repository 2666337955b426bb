"""Moving, adding and deleting points."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.model.chart import Chart, Series
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import pixel_of
from vizextract.reading.values.measure import Frame
from vizextract.web.axis_edits import with_category_renamed
from vizextract.web.bar_edits import area_foot, is_stacked, new_bar, restacked
from vizextract.web.edits import (
    AddDetail,
    AddPoint,
    DeleteErrorBars,
    DeletePoints,
    MovePoint,
    Pixel,
    PointEdit,
    SetPooled,
    SetValue,
)
from vizextract.web.end_edits import value_at, with_box_part, with_end_moved, with_end_typed
from vizextract.web.rows import TABULAR, Row, frame_for, moved, placed, rows_of, scale_for, straightened, with_rows
from vizextract.web.table_edits import with_sum_checked, with_table_edited, z_typed
from vizextract.web.typed import text_of, value_of

NEW_BOX = (-0.1, -0.05, 0.0, 0.05, 0.1)  # of the plot area: where the parts of a new box lie, until they are dragged


def series_at(chart: Chart, index: int) -> Series:
    if not 0 <= index < len(chart.series):
        raise InputError(f"the chart has no series {index}")
    return chart.series[index]


def chosen(rows: list[Row], points: tuple[int, ...]) -> set[int]:
    if not all(0 <= point < len(rows) for point in points):
        raise InputError("the series has no such point")
    return set(points)


def inside(chart: Chart, pixel: Pixel) -> Pixel:
    region, zoom = chart.layout.region, chart.layout.zoom
    if not (0 <= pixel[0] <= region.width * zoom + 1 and 0 <= pixel[1] <= region.height * zoom + 1):
        raise InputError("that lies outside the picture")
    return pixel


def _gap_for(series: Series, at: Pixel, across: int) -> int:
    """A new point goes in order of x; on a line that doubles back, where it makes the shortest detour."""
    places = series.pixels[:, across]
    if (np.diff(places) >= 0).all() or not series.mark.startswith("line"):
        return int((places <= at[across]).sum())
    reach = np.hypot(*(series.pixels - at).T)
    detours = reach[:-1] + reach[1:] - np.hypot(*np.diff(series.pixels, axis=0).T)
    return int(np.argmin([reach[0], *detours, reach[-1]]))


def new_row(chart: Chart, index: int, at: Pixel, stacked: bool | None = None) -> Row:
    """A point of a series at a place, with the foot or the box that its mark needs."""
    series = chart.series[index]
    frame = frame_for(chart, series)
    if series.mark == "bar":
        return new_bar(chart, index, at, frame, stacked)
    if series.mark == "area" and (series.bases is not None or not len(series.pixels)):
        return Row(at, area_foot(chart, index, at, frame, is_stacked(chart, series) if stacked is None else stacked))
    if series.mark == "box":
        length = float(np.ptp(chart.layout.area[frame.axes[1] :: 2]))
        return Row(at, unscaled={"boxes": tuple(share * length for share in NEW_BOX)})
    return Row(at)


def with_point_added(chart: Chart, index: int, at: Pixel, models: Models, stacked: bool | None = None) -> Chart:
    series = series_at(chart, index)
    rows, gap = rows_of(series), _gap_for(series, inside(chart, at), int(chart.layout.horizontal))
    return with_rows(chart, index, [*rows[:gap], new_row(chart, index, at, stacked), *rows[gap:]], models)


def _moved_along(chart: Chart, row: Row, axis: int, to: float, frame: Frame) -> Row:
    """The row moved parallel to one axis, until it stands at that pixel of it."""
    step = np.zeros(2)
    step[axis] = to - straightened(row.pixel, frame)[axis]
    left, top = (row.pixel + step + step[::-1] * frame.skew.slopes).tolist()
    return moved(row, inside(chart, (left, top)), frame)


def _with_value(chart: Chart, row: Row, edit: SetValue, frame: Frame) -> Row:
    if not row.known:
        raise InputError("calibrate both axes before you type values")
    if edit.column == "z":
        return z_typed(chart, row, edit)
    if edit.column not in ("x", "y"):
        return with_end_typed(row, edit.column, edit.entry, edit.value, frame)
    scale, axis = scale_for(frame, edit.column)
    if isinstance(scale, Categories):
        return _moved_along(chart, row, axis, scale.pixels[scale.labels.index(text_of(edit.value))], frame)
    if scale is None:
        raise InputError("calibrate both axes before you type values")
    value = drawn = value_of(edit.value, scale.kind)
    if edit.column == "y" and row.base is not None and row.is_stacked(frame):
        drawn = float(value) + value_at(row.base, scale, axis, frame)
    after = replace(
        _moved_along(chart, row, axis, pixel_of(drawn, scale), frame), known=row.known | {edit.column: value}
    )
    if edit.column == "y" and row.boxes:  # only the median was typed
        return with_box_part(replace(after, boxes=row.boxes), "y", float(value))
    return after


def _with_point_changed(chart: Chart, edit: MovePoint | SetValue, models: Models) -> Chart:
    series = chart.series[edit.series]
    rows, frame = rows_of(series), frame_for(chart, series)
    old = rows[chosen(rows, (edit.point,)).pop()]
    if isinstance(edit, MovePoint):
        to = inside(chart, edit.to)
        new = with_end_moved(old, edit.end, edit.entry, to, frame) if edit.end else moved(old, to, frame)
    elif edit.column == "x" and isinstance(frame.x, Categories) and text_of(edit.value) not in frame.x.labels:
        [slot] = frame.x.slots(straightened(old.pixel, frame)[[frame.axes[0]]])
        return with_category_renamed(chart, series.x_axis, slot, text_of(edit.value), models)
    else:
        new = _with_value(chart, old, edit, frame)
    rows[edit.point] = new
    return restacked(with_rows(chart, edit.series, rows, models), edit.series, old, new, models)


def _with_detail(chart: Chart, edit: AddDetail, models: Models) -> Chart:
    series, at = chart.series[edit.series], inside(chart, edit.at)
    frame = frame_for(chart, series)
    across = frame.axes[0]
    if edit.what != "censored":
        point = int(abs(series.pixels[:, across] - at[across]).argmin())
        return _with_point_changed(chart, MovePoint(edit.series, point, at, edit.what), models)
    if not isinstance(frame.x, Scale) or frame.x.kind == "date":
        raise InputError("a censor mark needs an x axis of numbers")
    times = sorted([*(series.censored or ()), frame.x.number(value_at(at, frame.x, across, frame))])
    return placed(chart, edit.series, replace(series, censored=tuple(times), status="review"))


def with_points_edited(chart: Chart, edit: PointEdit, models: Models) -> Chart:
    series = series_at(chart, edit.series)
    if series.mark in TABULAR and isinstance(edit, AddPoint | MovePoint | SetValue):
        if isinstance(edit, AddPoint):
            inside(chart, edit.at)
        else:
            chosen(rows_of(series), (edit.point,))
        return with_sum_checked(with_table_edited(chart, edit, models), edit.series)
    if series.mark in TABULAR and not isinstance(edit, DeletePoints):
        raise InputError("a pie or a heat map has no such part")
    if isinstance(edit, AddPoint):
        return with_point_added(chart, edit.series, edit.at, models)
    if isinstance(edit, AddDetail):
        return _with_detail(chart, edit, models)
    if isinstance(edit, MovePoint | SetValue):
        return _with_point_changed(chart, edit, models)
    rows = rows_of(series)
    points = chosen(rows, edit.points)
    if isinstance(edit, DeletePoints):
        rows = [row for point, row in enumerate(rows) if point not in points]
    for point in points:
        if isinstance(edit, DeleteErrorBars):
            rows[point] = replace(rows[point], x_errors=None, y_errors=None)
        elif isinstance(edit, SetPooled):
            rows[point] = replace(rows[point], pooled=edit.pooled)
    return with_sum_checked(with_rows(chart, edit.series, rows, models), edit.series)
