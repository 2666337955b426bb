"""Adding, changing, merging and deleting series."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.model.chart import Chart, Series
from vizextract.networks import Models
from vizextract.overlay import SERIES_COLORS
from vizextract.reading.scene.track import SLOTTED
from vizextract.reading.values.remeasure import frame_of
from vizextract.web.edits import AddPoint, AddSeries, ChangeSeries, Merge, SeriesEdit
from vizextract.web.point_edits import chosen, series_at, with_points_edited
from vizextract.web.rows import Row, carried, placed, rows_of, with_rows


def _read_against(rows: list[Row], chart: Chart, old: Series, new: Series) -> list[Row]:
    """Rows of one series, for a series that may be on the other y axis."""
    before, after = frame_of(chart, old.axis), frame_of(chart, new.axis)
    return rows if old.axis == new.axis else [carried(row, "y", before, after) for row in rows]


def _begun(chart: Chart, edit: AddSeries, models: Models) -> Chart:
    index = len(chart.series)
    color = SERIES_COLORS[index % len(SERIES_COLORS)]
    empty = Series(None, edit.mark, color, "neutral", 0.0, 0.0, (), np.empty((0, 2)), "review")
    return with_points_edited(placed(chart, index, empty), AddPoint(index, edit.at), models)


def _changed(chart: Chart, edit: ChangeSeries, models: Models) -> Chart:
    old = series_at(chart, edit.series)
    if edit.mark and old.mark in SLOTTED:
        raise InputError(f"a series of the kind {old.mark} cannot become one of the kind {edit.mark}")
    if edit.axis == "y2" and not chart.y2_axis:
        raise InputError("the chart has no second y axis")
    name = old.name if edit.name is None else edit.name.strip() or None
    guide = old.guide if edit.guide is None else edit.guide
    new = replace(old, name=name, guide=guide, mark=edit.mark or old.mark, axis=edit.axis or old.axis)
    after = placed(chart, edit.series, new)
    if (new.mark, new.axis) == (old.mark, old.axis):
        return after
    return with_rows(after, edit.series, _read_against(rows_of(old), chart, old, new), models, chart)


def _merged(chart: Chart, edit: Merge, models: Models) -> Chart:
    giver, taker = series_at(chart, edit.series), series_at(chart, edit.into)
    if giver is taker:
        raise InputError("a series cannot be merged with itself")
    if giver.mark != taker.mark and {giver.mark, taker.mark} & set(SLOTTED):
        raise InputError(f"a series of the kind {giver.mark} cannot join one of the kind {taker.mark}")
    rows, across = rows_of(giver), int(chart.layout.horizontal)
    given = set(range(len(rows))) if edit.points is None else chosen(rows, edit.points)
    joined = rows_of(taker) + _read_against([rows[point] for point in sorted(given)], chart, giver, taker)
    if len(given) == len(rows):
        doubts = tuple(dict.fromkeys(taker.doubts + giver.doubts))
        chart = placed(chart, edit.into, replace(taker, name=taker.name or giver.name, doubts=doubts))
    chart = with_rows(chart, edit.into, sorted(joined, key=lambda row: row.pixel[across]), models)
    return with_rows(chart, edit.series, [row for point, row in enumerate(rows) if point not in given], models)


def with_series_edited(chart: Chart, edit: SeriesEdit, models: Models) -> Chart:
    if isinstance(edit, AddSeries):
        return _begun(chart, edit, models)
    if isinstance(edit, ChangeSeries):
        return _changed(chart, edit, models)
    if isinstance(edit, Merge):
        return _merged(chart, edit, models)
    series_at(chart, edit.series)
    return placed(chart, edit.series, None)
