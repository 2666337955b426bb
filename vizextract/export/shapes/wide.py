"""The wide table: x, and a column for each series."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from vizextract.export.cells import matrix_of
from vizextract.export.places import category_slots, iso_at, numbered
from vizextract.export.shapes.grids import Curve, branches, even_grid, merged_grid, round_step
from vizextract.export.shapes.rows import PLACE, Rows, Say, significant
from vizextract.export.shapes.shape import Shape
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series, Value
from vizextract.model.describing import series_names
from vizextract.reading.axes.stored import level_of

SMOOTH_POINTS = 50  # of a line, from which its vertices are no longer measurements of their own
FEWEST_BENDS, UNSHARED = 12, 1.25  # or so many points, if all lines together have this many times as many places
STEP_SHARE = 0.25  # of a line's stretches that are upright, from which it is a staircase
VALUE_DIGITS, PLACE_DIGITS = 10, 12  # significant ones that are kept after interpolation

Named = list[tuple[str, Series]]


def _distinct(names: Iterable[str]) -> list[str]:
    """A name that is taken, by an earlier column or one of the table's own, gets a number."""
    taken, counts, distinct = {"x", *PLACE}, Counter[str](), []
    for name in names:
        own = name
        while own in taken:
            counts[name] += 1
            own = f"{name} ({counts[name] + 1})"
        taken.add(own)
        distinct.append(own)
    return distinct


def _rows(x: Sequence[Value], columns: Sequence[tuple[str, Sequence[Any]]], axis: Axis) -> Rows:
    names = _distinct(name for name, _ in columns)
    return Rows({"x": x} | dict(zip(names, (cells for _, cells in columns), strict=True)), x_scale=axis.scale)


def _heat_map(chart: Chart, series: Series) -> Rows:
    """A column for each y."""
    matrix = matrix_of(chart, series)
    names = ["(no label)" if y is None else y if isinstance(y, str) else f"{y:.10g}" for y in matrix.y]
    columns = [[None if z != z else z for z in row] for row in matrix.z.tolist()]
    return _rows(matrix.x, list(zip(names, columns, strict=True)), chart.x_axis)


def _by_category(chart: Chart, named: Named) -> Rows:
    """Several points of a series in one category get a row each."""
    labels, slots = category_slots(chart)
    columns = []
    for _, series in named:
        columns.append(dict(zip(numbered(slots[chart.series.index(series)]), series.points, strict=True)))
    points = {key: point for column in reversed(columns) for key, point in column.items()}
    keys = sorted(points)
    values = [[column[key][1] if key in column else None for key in keys] for column in columns]
    x = [labels[key[0]] if points[key][0] is None else points[key][0] for key in keys]
    return _rows(x, list(zip((name for name, _ in named), values, strict=True)), chart.x_axis)


def _curves(chart: Chart, named: Named, axis: Axis) -> Iterator[Curve]:
    for name, series in named:
        places = np.array([level_of(x, axis.scale) for x, _ in series.points])
        values = np.array([y for _, y in series.points], float)
        curve = Curve(name, places, values, series.mark in ("line", "area"), chart.axis_of(series).scale == "log")
        yield from branches(curve, axis.precision or 0.0) if series.mark.startswith("line") else [curve.sorted()]


def _needs_even_grid(curves: list[Curve], axis: Axis) -> bool:
    """Whether the curves' vertices are only where their bends are, as in spectra. It would move a staircase's steps."""
    gaps = np.concatenate([np.diff(curve.places) for curve in curves])
    if not all(curve.joined for curve in curves) or axis.scale == "date" or not len(gaps):
        return False
    if np.mean(gaps == 0) >= STEP_SHARE:
        return False
    longest, pixel = max(len(curve.places) for curve in curves), axis.precision or 0.0
    if longest >= SMOOTH_POINTS:
        return True
    return longest >= FEWEST_BENDS and len(merged_grid(curves, pixel)[0]) > UNSHARED * longest


def _interpolable(curves: list[Curve], say: Say) -> list[Curve]:
    kept = [curve for curve in curves if curve.joined or np.diff(curve.places).all()]
    if crowded := [repr(curve.name) for curve in curves if not any(curve is own for own in kept)]:
        say(f"No column for {', '.join(crowded)}: several points share an x, so --step cannot interpolate.")
    if apart := [repr(curve.name) for curve in kept if not curve.joined]:
        say(f"The values of {', '.join(apart)} are interpolated between separate marks.")
    return kept


def _values(column: Array) -> list[float | None]:
    return [None if value != value else significant(value, VALUE_DIGITS) for value in column.tolist()]


def _written(grid: Array, axis: Axis) -> list[Value]:
    if axis.scale == "date":
        return [iso_at(days) for days in grid.tolist()]
    return [significant(x, PLACE_DIGITS) + 0.0 for x in (10**grid if axis.scale == "log" else grid).tolist()]


def _by_number(chart: Chart, named: Named, axis: Axis, step: float | None, say: Say) -> Rows | None:
    curves, pixel = list(_curves(chart, named, axis)), axis.precision or 0.0
    if step:
        curves = _interpolable(curves, say)
    elif _needs_even_grid(curves, axis):
        step = round_step(curves, pixel)
    if not curves:
        return None
    if step:
        reach = max(min(pixel, step / 2), step * 1e-9)
        grid = even_grid(curves, step, reach)
        columns = [curve.at(grid, reach) for curve in curves]
    else:
        grid, columns = merged_grid(curves, pixel)
    if not len(grid):
        say(f"No rows: no multiple of the step {step:g} lies within its series. Give a smaller --step.")
        return None
    named_columns = [(curve.name, _values(column)) for curve, column in zip(curves, columns, strict=True)]
    return _rows(_written(grid, axis), named_columns, axis)


def _tell_losses(chart: Chart, named: Named, say: Say) -> None:
    """A wide table has no place for a status, nor for what stands beside the points."""
    if doubtful := [repr(name) for name, series in named if series.status != "verified"]:
        say(f"Not verified: {', '.join(doubtful)}. {' '.join(chart.reasons)}".strip())
    beside = {
        "error bars": any(series.y_errors or series.x_errors for _, series in named),
        "quartiles": any(series.boxes for _, series in named),
        "single observations": any(series.samples for _, series in named),
        "colour values": any(series.z and series.mark != "cell" for _, series in named),
    }
    if lost := [name for name, present in beside.items() if present]:
        say(f"Its {' and '.join(lost)} are not in a wide table; --table tidy has them.")


def wide_rows(chart: Chart, shape: Shape, say: Say) -> Iterator[Rows]:
    """Series on a second x axis get rows of their own, below the others."""
    names = [
        f"{name} (guide)" if series.guide else name
        for name, series in zip(series_names(chart), chart.series, strict=True)
    ]
    named = [(name, series) for name, series in zip(_distinct(names), chart.series, strict=True) if series.points]
    _tell_losses(chart, named, say)
    if len({series.x_axis for _, series in named}) > 1:
        second = ", ".join(repr(name) for name, series in named if series.x_axis == "x2")
        say(f"The last rows, which hold {second}, have the x of its second x axis.")
    cells = [series for _, series in named if series.mark == "cell"]
    if shape.step and named and (cells or chart.x_axis.scale == "category"):
        say("--step does not apply to categories or to a heat map, so it is not used.")
    yield from (_heat_map(chart, series) for series in cells)
    for side in ("x", "x2"):
        own = [(name, series) for name, series in named if series.x_axis == side and series.mark != "cell"]
        if not own:
            continue
        axis = chart.x_axis_of(own[0][1])
        if axis.scale == "category":
            yield _by_category(chart, own)
        elif rows := _by_number(chart, own, axis, shape.step, say):
            yield rows
