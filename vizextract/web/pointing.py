"""Puts what the reader finds at a person's click into their chart."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vizextract.errors import InputError
from vizextract.geometry import Array, along, distances
from vizextract.model.chart import Chart, Series
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import pixel_of
from vizextract.reading.pointing.bars import OTHER_FILL, Bar, find_bars
from vizextract.reading.pointing.curves import trace
from vizextract.reading.pointing.error_bars import end_at, ends_like
from vizextract.reading.pointing.markers import find_alike
from vizextract.reading.pointing.scene import gaps, view_of
from vizextract.reading.scene.colors import rgb
from vizextract.relations.report import Relations
from vizextract.web.bar_edits import baseline_for, is_stacked, restacked
from vizextract.web.corrections import as_a_persons, check_size
from vizextract.web.doubt_edits import settled_by_marks
from vizextract.web.edits import Pixel
from vizextract.web.end_edits import with_end_moved
from vizextract.web.gestures import Click, FindMarkers, SnapBar, SnapErrorBar, TraceCurve
from vizextract.web.point_edits import inside, new_row
from vizextract.web.rows import TABULAR, Row, frame_for, moved, rows_of, scale_for, with_rows
from vizextract.web.series_edits import with_empty_series

WITH_MARKERS = ("scatter", "line+marker")
SAME_MARKER = 0.6  # of its size: how far a marker may lie from the point that was read for it
OWN_LOOK = 0.6  # the share of a series' points that look like the clicked marker, if that is one of them
ON_LINE = 0.01  # of the plot area's longer side: how near a click is to a line that it means, or to an error bar's stem
ON_STEM = 0.03  # the same for the end of a cap
FAVOUR = 0.5  # times their distances, for the points of the series that a person is working on


class Pointed(NamedTuple):
    """`series` is the one that was added to, and `message` says what was found."""

    chart: Chart
    series: int | None
    message: str


def _length(chart: Chart) -> float:
    return max(chart.layout.area.width, chart.layout.area.height, 1)


def _pixel(place: Array) -> Pixel:
    return round(float(place[0]), 3), round(float(place[1]), 3)


def _in_order(chart: Chart, rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row.pixel[int(chart.layout.horizontal)])


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def _gathered(chart: Chart, owner: int, new: list[Row], leaving: dict[int, Array], models: Models) -> Chart:
    """The chart with new rows in one series, and without those of other series that `leaving` marks."""
    chart = with_rows(chart, owner, _in_order(chart, rows_of(chart.series[owner]) + new), models)
    for index in sorted((index for index in leaving if leaving[index].any()), reverse=True):
        left = [row for row, leaves in zip(rows_of(chart.series[index]), leaving[index], strict=True) if not leaves]
        chart = with_rows(chart, index, left, models)
    return chart


def _said(new: int, taken: int, thing: str) -> str:
    parts = [f"found {_count(new, f'more {thing}')}"] if new else []
    if taken:
        parts.append(f"took {_count(taken, thing)} of this look out of other series")
    return ", and ".join(parts)


def _owner(near: dict[int, Array]) -> int | None:
    """The series whose marks mostly are among those found. `near` says which of each one's marks is which of them."""
    owners = [index for index, own in near.items() if own.any(axis=1).mean() >= OWN_LOOK]
    return max(owners, key=lambda index: (near[index][:, 0].any(), near[index].sum()), default=None)


def _with_markers(image: Array, chart: Chart, click: FindMarkers, models: Models) -> Pointed:
    """The markers join the series that has their look. Those in a series of mostly another look leave it."""
    at = np.array(click.at)
    if not (found := find_alike(view_of(image, chart.layout.area, at[None], models), at, models)):
        raise InputError("no marker was found there; click on its middle, or use Add")
    marked = {index: one for index, one in enumerate(chart.series) if one.mark in WITH_MARKERS and len(one.pixels)}
    near = {index: distances(one.pixels, found.points) < SAME_MARKER * found.size for index, one in marked.items()}
    owner = _owner(near)
    if owner is None and len(found.points) == 1 and click.series in near:  # one that is overprinted looks like no other
        owner = click.series
    mixed = [index for index in near if _owner({index: near[index]}) is None]
    leaving = {
        index: np.asarray(near[index].any(axis=1)) for index in mixed if owner is None or near[index][:, 0].any()
    }
    is_read = np.any([np.zeros(len(found.points)), *(own.any(axis=0) for own in near.values())], axis=0)
    new = [Row(_pixel(point)) for point in found.points[~is_read]]
    taken = [row for n in leaving for row, leaves in zip(rows_of(marked[n]), leaving[n], strict=True) if leaves]
    if not new and not taken:
        raise InputError("every marker like that one has been read")
    if owner is None:
        chart, owner = with_empty_series(chart, "scatter", found.color), len(chart.series)
    if len({(chart.series[index].x_axis, chart.series[index].axis) for index in (owner, *leaving)}) > 1:
        taken = [Row(row.pixel) for row in taken]  # their values belong to other axes
    return Pointed(_gathered(chart, owner, taken + new, leaving, models), owner, _said(len(new), len(taken), "marker"))


def _line_at(chart: Chart, ends: Array, active: int | None) -> int | None:
    """The line that passes through the first of two places, or else the second. Of several, it is the active one."""
    lines = {index: along(one.pixels) for index, one in enumerate(chart.series) if one.mark in ("line", "area")}
    away = {index: distances(ends, line).min(axis=1) / (ON_LINE * _length(chart)) for index, line in lines.items()}
    near = [index for index in away if away[index].min() < 1]
    return min(
        near, key=lambda index: (away[index][0] >= 1, index != active, away[index].clip(max=1).sum()), default=None
    )


def _spliced(rows: list[Row], stretch: list[Row], near: float) -> list[Row]:
    """A line's rows with a newly traced stretch in the place of theirs."""
    places, xs = np.array([row.pixel for row in rows]).reshape(-1, 2), [row.pixel[0] for row in stretch]
    goes_on = len(rows) > 1 and np.hypot(*(places[-1] - stretch[0].pixel)) < near
    if goes_on and ((np.diff(places[:, 0]) < 0).any() or xs[-1] < xs[0]):  # the curve loops back
        return rows + stretch[1:]
    low, high = min(xs) - 1, max(xs) + 1
    if (places[:, 0] > low - near).all():  # a click near the line's end means that end
        low -= near
    if (places[:, 0] < high + near).all():
        high += near
    kept = [row for row in rows if not low <= row.pixel[0] <= high]
    return sorted(kept + stretch[:: 1 if xs[0] <= xs[-1] else -1], key=lambda row: row.pixel[0])


def _with_curve(image: Array, chart: Chart, click: TraceCurve, models: Models) -> Pointed:
    ends = np.array([inside(chart, click.start), click.at])
    if not (traced := trace(view_of(image, chart.layout.area, ends, models), *ends)):
        raise InputError("no curve was found there; click two places on it, or use Add")
    points, color = traced
    if (index := _line_at(chart, points[[0, -1]], click.series)) is None:
        chart, index = with_empty_series(chart, "line", color), len(chart.series)
    frame = frame_for(chart, chart.series[index])
    if isinstance(frame.x, Categories) and not frame.horizontal:  # one point for each category that it passes
        points, reach = points[np.argsort(points[:, 0], kind="stable")], ON_STEM * _length(chart)
        slots = frame.x.pixels[(frame.x.pixels > points[0, 0] - reach) & (frame.x.pixels < points[-1, 0] + reach)]
        points = np.column_stack([slots, np.interp(slots, *points.T)]) if len(slots) else points
    stretch = [new_row(chart, index, _pixel(point)) for point in points]
    rows = _spliced(rows_of(chart.series[index]), stretch, ON_LINE * _length(chart))
    return Pointed(with_rows(chart, index, rows, models), index, f"traced {_count(len(points), 'point')}")


def _has_category_of(chart: Chart, series: Series, bar: Bar) -> bool:
    frame = frame_for(chart, series)
    if not isinstance(frame.x, Categories) or not len(series.pixels):
        return False
    slots = frame.x.slots(np.append(series.pixels[:, frame.axes[0]], bar.tip[frame.axes[0]]))
    return bool(slots[-1] in slots[:-1])


def _series_by_colour(chart: Chart, bar: Bar, active: int | None, stacked: bool) -> int | None:
    """The series of a bar's colour; of several, the active one. One with a bar beside it in its category is not."""
    unlike = {
        index: float(gaps(rgb(one.color), rgb(bar.color)))
        for index, one in enumerate(chart.series)
        if one.mark == "bar" and (stacked or not _has_category_of(chart, one, bar))
    }
    alike = [index for index in unlike if unlike[index] < min(min(unlike.values()) + OTHER_FILL, 3 * OTHER_FILL)]
    return min(alike, key=lambda index: (index != active, unlike[index]), default=None)


def _with_end_at(chart: Chart, index: int, point: int, tip: Array, models: Models) -> Chart:
    """The chart with one bar ending elsewhere. Its error bar stays where it is drawn, if that still holds the end."""
    rows, frame = rows_of(chart.series[index]), frame_for(chart, chart.series[index])
    old = rows[point]
    new = moved(old, _pixel(np.where(np.arange(2) == frame.axes[0], old.pixel, tip)), frame)
    ends = [pixel_of(end, frame.y) for end in old.y_errors or () if end is not None and frame.y]
    keeps_side = all((end - old.pixel[frame.axes[1]]) * (end - tip[frame.axes[1]]) > 0 for end in ends)
    rows[point] = new = replace(new, y_errors=old.y_errors if keeps_side else None)
    return restacked(with_rows(chart, index, rows, models), index, old, new, models)


def _with_bars(image: Array, chart: Chart, click: SnapBar, models: Models) -> Pointed:
    """The clicked bar is measured anew. Those like it join its series, unless that has them or bars are stacked."""
    barred = {index: one for index, one in enumerate(chart.series) if one.mark == "bar" and len(one.pixels)}
    frame = frame_for(chart, next(iter(barred.values()), with_empty_series(chart, "bar").series[-1]))
    bars = find_bars(image, np.array(click.at), chart.layout.area, baseline_for(chart, frame), frame.horizontal)
    if not bars:
        raise InputError("no bar was found there; click inside it, or use Add")
    stacked, across = any(is_stacked(chart, one) for one in barred.values()), frame.axes[0]
    tips = np.array([bar.tip for bar in bars[: 1 if stacked else None]])
    near = {n: abs(one.pixels[:, across, None] - tips[:, across]) < bars[0].width / 2 for n, one in barred.items()}
    owner = None if stacked else _owner(near)
    if len(tips) == 1 and owner is None:
        there = [index for index in near if near[index].any() and not stacked]
        owner = there[0] if there else _series_by_colour(chart, bars[0], click.series, stacked)
    if owner is None:
        chart, owner = with_empty_series(chart, "bar", bars[0].color), len(chart.series)
    own = near.get(owner, np.zeros((0, len(tips)), bool))
    if own[:, 0].any():
        chart = _with_end_at(chart, owner, int(own[:, 0].argmax()), tips[0], models)
    new = [new_row(chart, owner, _pixel(tip)) for tip in tips[~own.any(axis=0)]]
    leaving = {n: np.asarray(near[n][:, ~own.any(axis=0)].any(axis=1)) for n in near if n != owner and not stacked}
    owner_after = owner - sum(index < owner and leaving[index].all() for index in leaving)
    message = _said(len(new), 0, "bar") or "found the bar's end"
    return Pointed(_gathered(chart, owner, new, leaving, models), int(owner_after), message)


def _point_of_error_bar(chart: Chart, click: SnapErrorBar) -> tuple[int, int, int]:
    """The series and the point whose error bar a click is on, and which coordinate of a pixel runs along that."""
    reach, found = ON_STEM * _length(chart), []
    for index, series in enumerate(chart.series):
        steps, frame = abs(series.pixels - click.at), frame_for(chart, series)
        for name, axis in zip("xy", frame.axes, strict=True):
            has_numbers = isinstance(scale_for(frame, name)[0], Scale) and (name == "y" or series.bases is None)
            beside, ahead = steps[:, 1 - axis], steps[:, axis]
            costs = np.where((beside < reach) & (ahead > beside), beside + ON_STEM * ahead + 1, np.inf)
            if has_numbers and np.isfinite(costs).any():
                cost = costs.min() * (FAVOUR if index == click.series else 1) / (1 if name == "y" else FAVOUR)
                found.append((float(cost), index, int(costs.argmin()), axis))
    if not found:
        raise InputError("no point stands in line with that place; add the point first")
    return min(found)[1:]


def _with_error_bars(image: Array, chart: Chart, click: SnapErrorBar, models: Models) -> Pointed:
    index, point, axis = _point_of_error_bar(chart, click)
    series: Series = chart.series[index]
    rows, frame, length = rows_of(series), frame_for(chart, series), _length(chart)
    name = "xy"[frame.axes.index(axis)]
    scale, _ = scale_for(frame, name)
    assert isinstance(scale, Scale)

    def is_high(way: int) -> bool:
        return way * scale.slope > 0

    def with_end(row: Row, way: int, reach: float) -> Row:
        to = _pixel(np.add(row.pixel, np.eye(2)[axis] * way * reach))
        return with_end_moved(row, f"{name}_{'high' if is_high(way) else 'low'}", None, to, frame)

    step = click.at[axis] - rows[point].pixel[axis]
    clicked = end_at(image, series.pixels[point], np.array(click.at), axis, length)
    rows[point] = with_end(rows[point], 1 if step > 0 else -1, clicked.reach if clicked else abs(step))
    way, more = 1 if step > 0 else -1, 0
    for other, place in enumerate(series.pixels if clicked and not series.boxes else ()):
        assert clicked
        for side, end in ends_like(image, place, axis, way, clicked, length).items():
            if (getattr(rows[other], f"{name}_errors") or (None, None))[is_high(side)] is None:
                rows[other], more = with_end(rows[other], side, end.reach), more + 1
    message = "found the error bar's end" if clicked else "no error bar is drawn there, so the end is where you clicked"
    return Pointed(
        with_rows(chart, index, rows, models), index, message + (f", and {more} more like it" if more else "")
    )


def pointed(image: Array, chart: Chart, click: Click, models: Models, relations: Relations) -> Pointed:
    """The chart with what a click shows in its picture, as a person's. Raises `InputError` if that is nothing."""
    check_size(chart)
    inside(chart, click.at)
    if any(one.mark in TABULAR for one in chart.series):
        raise InputError("a pie or a heat map is corrected in its table")
    if isinstance(click, FindMarkers):
        found = _with_markers(image, chart, click, models)
    elif isinstance(click, TraceCurve):
        found = _with_curve(image, chart, click, models)
    elif isinstance(click, SnapBar):
        found = _with_bars(image, chart, click, models)
    else:
        found = _with_error_bars(image, chart, click, models)
    after = as_a_persons(settled_by_marks(chart, found.chart))
    return found._replace(chart=relations.applied(after, models))
