"""Correcting pies and heat maps, whose numbers are not measured from their points' places."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.model.chart import Chart
from vizextract.model.doubts import Doubt
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories
from vizextract.reading.axes.stored import scale_of
from vizextract.web.axis_edits import axis_named, with_category_renamed
from vizextract.web.edits import AddPoint, AxisName, MovePoint, Pixel, SetValue
from vizextract.web.rows import Row, placed, rows_of, with_rows
from vizextract.web.typed import is_blank, number_of, number_on, text_of

WHOLE = 100.0  # percent
ROUNDING = 0.5  # percent by which a slice's printed share may be rounded


def with_sum_checked(chart: Chart, index: int) -> Chart:
    """The chart with a doubt about a pie for as long as its slices do not make a whole."""
    if index >= len(chart.series) or (pie := chart.series[index]).mark != "pie":
        return chart
    total, doubts = sum(share for _, share in pie.points), [one for one in pie.doubts if one.code != "pie_sum"]
    if abs(total - WHOLE) > ROUNDING * np.sqrt(len(pie.points)):
        doubts.append(Doubt("pie_sum", f"its slices add up to {total:.4g}%"))
    return placed(chart, index, replace(pie, doubts=tuple(doubts)))


def _with_slice(chart: Chart, rows: list[Row], at: Pixel) -> list[Row]:
    """A new slice has the share that the others leave. Slices run clockwise from the top."""

    def turn(pixel: Pixel) -> float:
        across, down = pixel - chart.layout.area.centre
        return float(np.arctan2(across, -down) % (2 * np.pi))

    left = max(round(WHOLE - sum(float(row.known["y"] or 0) for row in rows), 6), 0.0)
    place = sum(turn(row.pixel) < turn(at) for row in rows)
    return [*rows[:place], Row(at, known={"x": None, "y": left}), *rows[place:]]


def _with_cell(chart: Chart, rows: list[Row], at: Pixel) -> list[Row]:
    """A new cell stands in the nearest column and row, and has no value yet."""
    centre = []
    for side, axis in enumerate((chart.x_axis, chart.y_axis)):
        places = [pixel for pixel, _ in axis.ticks] if axis.scale == "category" else [row.pixel[side] for row in rows]
        centre.append(min(places or [at[side]], key=lambda place: abs(place - at[side])))
    new = Row((centre[0], centre[1]))
    if any(np.allclose(row.pixel, new.pixel, atol=0.5) for row in rows):
        raise InputError("that cell has been read; type its value in the table")
    return sorted([*rows, new], key=lambda row: row.pixel[::-1])


def _slice_typed(row: Row, edit: SetValue) -> Row:
    if edit.column == "x":
        return replace(row, known=row.known | {"x": text_of(edit.value) or None})
    if edit.column != "y":
        raise InputError("a slice has only a label and a share")
    if not 0 <= (share := number_of(edit.value)) <= WHOLE:
        raise InputError("a slice's share lies between 0 and 100%")
    return replace(row, known=row.known | {"y": share})


def z_typed(chart: Chart, row: Row, edit: SetValue) -> Row:
    if not chart.z_axis:
        raise InputError("the chart has no colour bar")
    return replace(row, z=None if is_blank(edit.value) else number_on(edit.value, chart.z_axis.scale))


def _with_label(chart: Chart, row: Row, edit: SetValue, models: Models) -> Chart:
    """A cell's label is that of its whole column or row."""
    name: AxisName = "x" if edit.column == "x" else "y"
    if edit.column not in ("x", "y") or not isinstance(scale := scale_of(axis_named(chart, name)), Categories):
        raise InputError("a cell keeps its place; correct its axis instead")
    [slot] = scale.slots(np.array([row.pixel[name == "y"]]))
    return with_category_renamed(chart, name, slot, text_of(edit.value), models)


def with_table_edited(chart: Chart, edit: AddPoint | MovePoint | SetValue, models: Models) -> Chart:
    """The series and the point must exist, and any place must lie in the picture."""
    rows, is_pie = rows_of(chart.series[edit.series]), chart.series[edit.series].mark == "pie"
    if isinstance(edit, AddPoint):
        rows = (_with_slice if is_pie else _with_cell)(chart, rows, edit.at)
    elif isinstance(edit, MovePoint):
        raise InputError("a slice or a cell is corrected by typing its value")
    elif is_pie:
        rows[edit.point] = _slice_typed(rows[edit.point], edit)
    elif edit.column == "z":
        rows[edit.point] = z_typed(chart, rows[edit.point], edit)
    else:
        return _with_label(chart, rows[edit.point], edit, models)
    return with_rows(chart, edit.series, rows, models)
