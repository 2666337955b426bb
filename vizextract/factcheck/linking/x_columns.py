"""The columns that may stand for a chart's x axis."""

from collections.abc import Iterator

import numpy as np

from vizextract.factcheck import names, units
from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.places import FAR
from vizextract.factcheck.linking.slots import on_slots
from vizextract.factcheck.links import Links
from vizextract.factcheck.tables.columns import Column, Sheet
from vizextract.factcheck.tables.days import days_of_numbers, is_year, period_starts, years_of
from vizextract.model.chart import Chart

COVERED = 0.4  # of the drawn x values or categories must be found in a column


def _on_scale(chart: Chart, drawn: list[Drawn], column: Column, period: str | None) -> Key | None:
    """The column in the units of a numeric or date axis, if it spans enough of the drawn points."""
    dated, x, gauge = chart.x_axis.scale == "date", np.concatenate([one.x for one in drawn]), drawn[0].x_gauge
    timed = dated or is_year(x.mean())
    if column.kind == "text" or gauge is None or (column.kind == "date" and not timed):
        return None
    values, factors = column.days if column.kind == "date" else column.numbers, [1.0]
    if not np.isfinite(values).any():
        return None
    if column.kind == "date" or dated:
        days = period_starts(values if column.kind == "date" else days_of_numbers(values), period)
        values = days if dated else years_of(days)
    else:
        factors = units.factors(units.magnitude(chart.x_axis.label), units.magnitude(column.name))
    ends, places = np.array([np.fmin.reduce(values), np.fmax.reduce(values)]), gauge(x)
    for factor in factors:
        low, high = gauge(ends * factor)
        if (coverage := float(np.mean((places > low - FAR) & (places < high + FAR)))) >= COVERED:
            return Key(column, values * factor, coverage)
    return None


def _key(chart: Chart, drawn: list[Drawn], column: Column, period: str | None) -> Key | None:
    if chart.x_axis.scale != "category":
        return _on_scale(chart, drawn, column, period)
    key = on_slots([label or "" for label in categories(chart)], column, period)
    return key if key and key.coverage >= COVERED else None


def keys_for(chart: Chart, drawn: list[Drawn], sheet: Sheet, links: Links) -> Iterator[Key]:
    """The likeliest first: by name, then dates, then from the left. One with the axis' very name rules out the rest."""
    columns = [sheet.column(links.x)] if links.x else list(sheet.columns)
    columns.sort(key=lambda column: (-names.likeness(chart.x_axis.label, column.name), column.kind != "date"))
    named = False
    for column in columns:
        exact = names.likeness(chart.x_axis.label, column.name) >= names.SLIP
        if (exact or not named or column.kind == "date") and (key := _key(chart, drawn, column, links.period)):
            named = named or exact
            yield key
