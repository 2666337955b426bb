"""Applies the user's conditions to a table and to the chart alike."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vizextract.errors import VizExtractError
from vizextract.factcheck import names, units
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.places import FAR, closest
from vizextract.factcheck.tables.columns import Column, Sheet
from vizextract.factcheck.tables.days import days_of_numbers, is_year, moments_of, years_of
from vizextract.factcheck.tables.filters import Condition, kept_rows
from vizextract.geometry import Array
from vizextract.model.chart import Chart

LINE_SAMPLES = 2000  # places along a bare line at which a condition is tried


def _column(condition: Condition, chart: Chart, sheet: Sheet, key: Key) -> Column:
    """A condition may also name the x axis, whose values need not have a heading in the table."""
    try:
        return sheet.column(condition.column)
    except VizExtractError:
        if units.label_likeness(chart.x_axis.label, condition.column) >= names.SLIP:
            return key.column
        raise


def _as_cells(chart: Chart, key: Key, x: Array) -> Column | None:
    """Places on a numeric or date axis in the terms of the column of x; None where that writes days as numbers."""
    dated = chart.x_axis.scale == "date"
    if key.column.kind == "date":
        return Column("x", moments_of(x if dated else days_of_numbers(x)), "date", order=key.column.order)
    if dated and not is_year(np.nanmedian(key.column.numbers)):
        return None
    return Column("x", pd.Series(years_of(x) if dated else key.conversion.undo(x)), "number")


def _meets(chart: Chart, key: Key, drawn: Drawn, x: Array, conditions: list[Condition], rows: Array) -> Array:
    """Which x meet the conditions. One that the source has goes with its rows, whatever the reading's error."""
    kept, known = key.values[rows], np.unique(key.values[np.isfinite(key.values)])
    if drawn.x_gauge is None:
        return np.asarray(np.isin(x, kept) | np.isnan(x))
    near = known[closest(x, known)]
    stored = abs(drawn.x_gauge(near) - drawn.x_gauge(x)) <= FAR
    cells = _as_cells(chart, key, x)
    own = np.all([one.holds(cells) for one in conditions], axis=0) if cells else np.isin(near, kept)
    return np.asarray(np.where(stored, np.isin(near, kept), own))


def _slots_meet(labels: list[str], key: Key, conditions: list[Condition]) -> Array:
    """Which categories meet the conditions by their own labels. One that cannot be judged does."""
    cells = replace(key.column, cells=pd.Series(labels, dtype=object))
    values = None if cells.kind == "text" else cells.days if cells.kind == "date" else cells.numbers
    unknown = np.array([not label for label in labels]) if values is None else np.isnan(values)
    return np.asarray(np.all([one.holds(cells) for one in conditions], axis=0) | unknown)


def _part(chart: Chart, key: Key, drawn: Drawn, conditions: list[Condition]) -> Drawn:
    rows = kept_rows(len(key.values), [(one, key.column) for one in conditions])
    if not drawn.bare:
        kept = _meets(chart, key, drawn, key.places(drawn), conditions, rows)
        if drawn.x_gauge is None:
            labels = [str(drawn.series.points[at][0] or "") for at in drawn.index]
            kept &= np.isfinite(key.places(drawn)) | _slots_meet(labels, key, conditions)
        return drawn.only(kept)
    x = np.linspace(drawn.x[0], drawn.x[-1], LINE_SAMPLES)
    if not len(x := x[_meets(chart, key, drawn, x, conditions, rows)]):
        return drawn.only(np.zeros(len(drawn.x), bool))
    return drawn.between(x[0], x[-1])


def _ruled_out(drawn: Drawn, condition: Condition, column: Column) -> bool:
    """Whether a series bears the name of a group whose rows the condition leaves out."""
    if column.kind != "text" or not drawn.series.name:
        return False
    kept = set(np.unique(column.codes[condition.holds(column)]).tolist())
    own = [code for code, label in enumerate(column.labels) if label.casefold() == drawn.series.name.casefold()]
    return bool(own) and not kept.intersection(own)


def narrowed(
    chart: Chart, drawn: list[Drawn], sheet: Sheet, key: Key, where: list[str]
) -> tuple[list[Drawn], Sheet, Key]:
    """The drawn points, the rows and their x values that are left by some conditions."""
    if not where:
        return drawn, sheet, key
    conditions = [(one, _column(one, chart, sheet, key)) for one in map(Condition.parse, where)]
    rows = kept_rows(sheet.length, conditions)
    drawn = [
        one for one in drawn if not any(_ruled_out(one, *pair) for pair in conditions if pair[1] is not key.column)
    ] or drawn
    if on_x := [condition for condition, column in conditions if column is key.column]:
        drawn = [part for one in drawn if len((part := _part(chart, key, one, on_x)).x)]
    if not drawn:
        raise VizExtractError(f"nothing in the chart is left by the condition {on_x[0].text!r}")
    left = sheet.only(rows)
    return drawn, left, replace(key, column=left.columns[sheet.columns.index(key.column)], values=key.values[rows])
