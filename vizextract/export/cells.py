"""A heat map's cells as a matrix."""

from typing import NamedTuple

import numpy as np

from vizextract.export.places import numbered
from vizextract.geometry import Array
from vizextract.model.chart import Chart, Series, Value
from vizextract.reading.axes.stored import level_of

LINE_GAP = 0.25  # of the widest gap between cells' centres, within which two cells are in one row or column


class Matrix(NamedTuple):
    """`z` is (len(y), len(x)), with NaN for a cell that has no value."""

    x: list[Value]
    y: list[Value]
    z: Array


def _lines(values: list[Value], scale: str | None, pixels: Array) -> tuple[list[Value], Array]:
    """The columns or the rows, and the place of each cell among them. Labels may repeat or be missing."""
    if scale == "category" and len(pixels):
        distinct = np.unique(pixels)
        gaps = np.diff(distinct)
        starts = distinct[1:][gaps > LINE_GAP * gaps.max()] if len(gaps) else gaps
        places = np.searchsorted(starts, pixels, side="right")
        return [values[first] for first in np.unique(places, return_index=True)[1]], places
    labels = list(dict.fromkeys(values))
    if scale != "category":
        labels.sort(key=lambda value: level_of(value, scale))
    place_of = {label: place for place, label in enumerate(labels)}
    return labels, np.array([place_of[value] for value in values])


def matrix_of(chart: Chart, series: Series) -> Matrix:
    """Numbers and dates rise along it, and categories are in drawn order. No cell is lost to a repeated label."""
    xs, columns = _lines([x for x, _ in series.points], chart.x_axis.scale, series.pixels[:, 0])
    ys, rows = _lines([y for _, y in series.points], chart.y_axis.scale, series.pixels[:, 1])
    if len(np.unique(rows * len(xs) + columns)) < len(rows):
        keys = [(column, count) for (column, _), count in numbered(zip(columns.tolist(), rows.tolist(), strict=True))]
        place_of = {key: place for place, key in enumerate(sorted(set(keys)))}
        xs, columns = [xs[column] for column, _ in place_of], np.array([place_of[key] for key in keys])
    z = np.full((len(ys), len(xs)), np.nan)
    z[rows, columns] = np.array(series.z, float) if series.z else np.nan
    return Matrix(xs, ys, z)
