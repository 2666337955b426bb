"""The columns that may stand for a chart's x axis."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd

from vizextract.factcheck import names, units
from vizextract.factcheck.conversions import Conversion, conversions
from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.gauges import Gauge
from vizextract.factcheck.linking.candidates import FITS
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.places import FAR
from vizextract.factcheck.linking.slots import on_slots
from vizextract.factcheck.links import Links
from vizextract.factcheck.tables.columns import Column, Sheet
from vizextract.factcheck.tables.days import days_of_numbers, is_year, period_starts, years_of
from vizextract.factcheck.tables.filters import Condition
from vizextract.factcheck.tables.grid import TEXT
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart

COVERED = 0.4  # of the drawn x values or categories must be found in a column
NARROWED = 0.01  # of them, where a condition on that column keeps a part
SAME_SPAN = 0.8  # of a column's values must lie along the chart too, for units that do not explain the match
LEVELS = " / "  # between the outer and the inner label of a category
MOST_LEVEL_LABELS = 200  # of a column that may hold one level of the categories
MOST_LEVELS = 4  # columns that are tried as levels


def _least_coverage(column: Column, links: Links) -> float:
    """A table may hold only the part of the chart that a condition on its x values keeps."""
    narrowed = any(names.words(Condition.parse(text).column) == names.words(column.name) for text in links.where)
    return NARROWED if narrowed else COVERED


def on_scale(axis: Axis, gauge: Gauge, x: Array, column: Column, links: Links) -> Iterator[Key]:
    """The column in each unit of a numeric or date axis in which it spans enough of the drawn `x`."""
    dated = axis.scale == "date"
    if column.kind == "text" or (column.kind == "date" and not (dated or is_year(x.mean()))):
        return
    values, tried = column.days if column.kind == "date" else column.numbers, [Conversion()]
    if not np.isfinite(values).any():
        return
    if column.kind == "date" or dated:
        days = period_starts(values if column.kind == "date" else days_of_numbers(values), links.period)
        values = days if dated else years_of(days)
    elif links.x_factor:
        tried = [Conversion(links.x_factor, basis="option")]
    else:
        tried = conversions(units.axis_unit(axis), units.unit_in(column.name))
    ends, places = np.array([np.fmin.reduce(values), np.fmax.reduce(values)]), gauge(x)
    for conversion in tried:
        low, high = np.sort(gauge(conversion(ends)))
        coverage = float(np.mean((places > low - FAR) & (places < high + FAR)))
        suspect = conversion.suspect and conversion.changes
        if coverage >= _least_coverage(column, links) and not (suspect and np.ptp(places) < SAME_SPAN * (high - low)):
            yield Key(column, conversion(values), coverage, conversion=conversion)


def on_categories(labels: list[str], column: Column, links: Links) -> Iterator[Key]:
    if (key := on_slots(labels, column, links.period)) and key.coverage >= _least_coverage(column, links):
        yield key


def with_levels(chart: Chart, sheet: Sheet) -> Sheet:
    """For categories in two levels, the sheet with the two columns that hold them joined into one."""
    labels = [label for label in categories(chart) if label] if chart.x_axis.scale == "category" else []
    if not labels or not all(LEVELS in label for label in labels):
        return sheet
    best, most = sheet, COVERED
    few = [column for column in sheet.columns if column.variety <= MOST_LEVEL_LABELS]
    if any(LEVELS.strip() in label for column in few if column.kind == "text" for label in column.labels):
        whole = [key.coverage for one in few if one.kind == "text" and (key := on_slots(labels, one, None))]
        if max(whole) >= FITS:
            return sheet
    for outer, inner in permutations(sorted(few, key=lambda column: column.variety)[:MOST_LEVELS], 2):
        texts = [
            pd.Series([*one.labels, ""], dtype=TEXT).take(one.codes).reset_index(drop=True) for one in (outer, inner)
        ]
        joined = Column(outer.name + LEVELS + inner.name, texts[0] + LEVELS + texts[1], "text")
        key = on_slots(labels, joined, None)
        if key and (found := key.coverage - len(key.guessed) / len(labels) / 2) > most:
            rest = (column for column in sheet.columns if column not in (outer, inner))
            best, most = replace(sheet, columns=(joined, *rest)), found
    return best


def keys_for(chart: Chart, drawn: list[Drawn], sheet: Sheet, links: Links) -> Iterator[Key]:
    """The likeliest first: by name, then dates, then from the left. One with the axis' very name rules out the rest."""
    axis, gauge, x = chart.x_axis, drawn[0].x_gauge, np.concatenate([one.x for one in drawn])
    labels = [] if gauge else [label or "" for label in categories(chart)]
    columns = [sheet.column(links.x)] if links.x else list(sheet.columns)
    columns.sort(key=lambda column: (-units.label_likeness(axis.label, column.name), column.kind != "date"))
    named, suspects = False, []
    for column in columns:
        exact = units.label_likeness(axis.label, column.name) >= names.SLIP
        if exact or not named or column.kind == "date":
            for key in on_scale(axis, gauge, x, column, links) if gauge else on_categories(labels, column, links):
                named = named or exact
                if key.conversion.basis == "unexplained" and not exact:
                    suspects.append(key)
                else:
                    yield key
    yield from suspects
