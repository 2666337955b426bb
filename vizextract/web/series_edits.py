"""Adding, changing, merging and deleting series."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.model.chart import Chart, Mark, Series
from vizextract.networks import Models
from vizextract.overlay import SERIES_COLORS
from vizextract.web.bar_edits import with_stacking
from vizextract.web.edits import AddSeries, ChangeSeries, Merge, SeriesEdit
from vizextract.web.point_edits import chosen, series_at, with_point_added
from vizextract.web.rows import TABULAR, Row, carried, frame_for, placed, rows_of, with_rows
from vizextract.web.typed import numbers_at_risk, numbers_on

OF_POINTS = ("line", "line+marker", "scatter")  # the marks that can become each other


def _read_against(rows: list[Row], chart: Chart, old: Series, new: Series) -> list[Row]:
    """Rows of one series, for a series that may be on other axes."""
    before, after = frame_for(chart, old, False), frame_for(chart, new, False)
    if old.axis != new.axis:
        rows = [carried(row, "y", before, after) for row in rows]
    return rows if old.x_axis == new.x_axis else [carried(row, "x", before, after) for row in rows]


def with_empty_series(chart: Chart, mark: Mark, color: str | None = None) -> Chart:
    """The chart with one more series, which is yet to be given its rows."""
    index = len(chart.series)
    color = color or SERIES_COLORS[index % len(SERIES_COLORS)]
    return placed(chart, index, Series(None, mark, color, "neutral", 0.0, 0.0, (), np.empty((0, 2)), "review"))


def _with_survival(chart: Chart, series: Series, edit: ChangeSeries) -> Series:
    if edit.censored is not None:
        times = sorted(numbers_on(edit.censored, chart.x_axis_of(series).scale))
        series = replace(series, censored=tuple(times) or None, status="review")
    if edit.at_risk is not None:
        series = replace(series, at_risk=numbers_at_risk(edit.at_risk) or None, status="review")
    return series


def _changed(chart: Chart, edit: ChangeSeries, models: Models) -> Chart:
    old = series_at(chart, edit.series)
    if edit.mark and old.mark not in OF_POINTS:
        raise InputError(f"a series of the kind {old.mark} cannot become one of the kind {edit.mark}")
    for name, words in ("y2", "second y"), ("y3", "third y"), ("x2", "second x"):
        if name in (edit.axis, edit.x_axis) and not getattr(chart, f"{name}_axis"):
            raise InputError(f"the chart has no {words} axis")
    new = replace(
        _with_survival(chart, old, edit),
        name=old.name if edit.name is None else edit.name.strip() or None,
        guide=old.guide if edit.guide is None else edit.guide,
        mark=edit.mark or old.mark,
        axis=edit.axis or old.axis,
        x_axis=edit.x_axis or old.x_axis,
    )
    after = placed(chart, edit.series, new)
    if (new.mark, new.axis, new.x_axis) != (old.mark, old.axis, old.x_axis):
        after = with_rows(after, edit.series, _read_against(rows_of(old), chart, old, new), models, chart)
    return after if edit.stacked is None else with_stacking(after, edit.series, edit.stacked, models)


def _split(chart: Chart, edit: Merge, models: Models) -> Chart:
    giver, index = series_at(chart, edit.series), len(chart.series)
    rows = rows_of(giver)
    given = chosen(rows, edit.points or ())
    if len(given) in (0, len(rows)):
        raise InputError("select some of the series' points, and not all, to make a new series of them")
    color = SERIES_COLORS[index % len(SERIES_COLORS)]
    chart = placed(chart, index, replace(giver, name=None, color=color, doubts=(), censored=None, at_risk=None))
    chart = with_rows(chart, index, [rows[point] for point in sorted(given)], models)
    return with_rows(chart, edit.series, [row for point, row in enumerate(rows) if point not in given], models)


def _merged(chart: Chart, edit: Merge, models: Models) -> Chart:
    if series_at(chart, edit.series).mark in TABULAR:
        raise InputError("a pie or a heat map is one series")
    if edit.into is None:
        return _split(chart, edit, models)
    giver, taker = series_at(chart, edit.series), series_at(chart, edit.into)
    if giver is taker:
        raise InputError("a series cannot be merged with itself")
    if giver.mark != taker.mark and not {giver.mark, taker.mark} <= set(OF_POINTS):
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
        if any(one.mark == "pie" for one in chart.series):
            raise InputError("a pie is one series; add a slice to it instead")
        return with_point_added(with_empty_series(chart, edit.mark), len(chart.series), edit.at, models, edit.stacked)
    if isinstance(edit, ChangeSeries):
        return _changed(chart, edit, models)
    if isinstance(edit, Merge):
        return _merged(chart, edit, models)
    series_at(chart, edit.series)
    return placed(chart, edit.series, None)
