"""The columns that may stand for a chart's x axis."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from vizextract.axes.dates import ORDERS, parse_dates
from vizextract.axes.numbers import parse_number
from vizextract.chart import Chart
from vizextract.errors import InputError
from vizextract.factcheck import names
from vizextract.factcheck.columns import Column, Sheet
from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.links import Links
from vizextract.factcheck.rows import column_named, days_of_years, period_starts, years_of
from vizextract.factcheck.spelling import EPOCH, TEXT, days_from, days_of_texts, is_date
from vizextract.geometry import Array
from vizextract.matching import match

COVERED = 0.4  # of the drawn x values or categories must be found in a column
MOST_KEYS = 4
MOST_LABELS = 200_000  # of a column of categories
MOST_COMPARED = 30_000  # pairs of labels that are searched for slips
EXCEL_EPOCH = EPOCH - 25569
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum|all|average")
_MONTHS = [name.lower() for name in calendar.month_name]


@dataclass(frozen=True, eq=False)
class Key:
    """`values` holds each row's x. On a category axis `slots` holds each category's, or NaN where it was not found.

    `guessed` slots were placed by their neighbours or a loose name. The x of an axis that is not `ordered` only
    tells categories apart.
    """

    column: Column
    values: Array
    coverage: float
    slots: Array | None = None
    guessed: Array = field(default_factory=lambda: np.zeros(0, int))
    ordered: bool = True
    factor: float = 1.0

    def places(self, drawn: Drawn) -> Array:
        return drawn.x if self.slots is None else self.slots[drawn.x.astype(int)]


def _as_days(numbers: Array) -> Array:
    """Numbers that stand for dates: years, such as 202401 or 20240131, or a spreadsheet's or Unix's count."""
    middle = np.nanmedian(numbers[:: len(numbers) // 1000 + 1])
    if 1000 <= middle < 3000:
        return days_of_years(np.where(abs(numbers - 2000) <= 1000, numbers, np.nan))
    if 1e5 < middle < 3e5 or 1e7 < middle < 3e7:
        whole = pd.Series(numbers if middle > 1e7 else numbers * 100 + 1).round().astype("Int64").astype(TEXT)
        return days_from(pd.to_datetime(whole, format="%Y%m%d", errors="coerce"))
    return numbers + EXCEL_EPOCH if middle < 1e5 else numbers / (86400 if middle < 1e11 else 864e5) + EPOCH


def _on_scale(chart: Chart, drawn: list[Drawn], column: Column, period: str | None) -> Iterator[Key]:
    dated, x, gauge = chart.x_axis.scale == "date", np.concatenate([one.x for one in drawn]), drawn[0].x_gauge
    if column.kind == "text" or gauge is None or (column.kind == "date" and not dated and not 999 < x.mean() < 3000):
        return
    values, scales = column.days if column.kind == "date" else column.numbers, [1.0]
    if not np.isfinite(values).any():
        return
    if column.kind == "date" or dated:
        values = period_starts(values if column.kind == "date" else _as_days(values), period)
        values = values if dated else years_of(values)
    else:
        scales = names.factors(names.magnitude(chart.x_axis.label), names.magnitude(column.name))
    ends, places = np.array([np.fmin.reduce(values), np.fmax.reduce(values)]), gauge(x)
    for factor in scales:
        low, high = gauge(ends * factor)
        if (coverage := float(np.mean((places > low - 2) & (places < high + 2)))) >= COVERED:
            yield Key(column, values * factor, coverage, factor=factor)
            return


def _between(slots: Array, known: Array) -> Array:
    """Slots without a counterpart filled from the `known` values, where just as many lie between their neighbours."""
    slots, found = slots.copy(), np.flatnonzero(np.isfinite(slots))
    if len(found) < 2 or abs(np.sign(np.diff(slots[found])).sum()) < len(found) - 1:
        return slots
    known = known if slots[found[0]] < slots[found[-1]] else known[::-1]
    at = np.array([np.flatnonzero(known == value)[0] for value in slots[found]])
    for slot in np.flatnonzero(np.isnan(slots)):
        pair = slice(start := int(np.clip(np.searchsorted(found, slot) - 1, 0, len(found) - 2)), start + 2)
        place = at[start] + slot - found[start]
        if np.ptp(at[pair]) == np.ptp(found[pair]) and 0 <= place < len(known):
            slots[slot] = known[place]
    return slots


def _keyed(column: Column, values: Array, slots: Array, ordered: bool, loose: Array | bool = False) -> Key:
    known = np.sort(pd.unique(values[np.isfinite(values)]))
    slots = np.where(np.isin(slots, known), slots, np.nan)
    filled = _between(slots, known)
    guessed = np.flatnonzero((np.isnan(slots) | loose) & np.isfinite(filled))
    return Key(column, values, float(np.isfinite(slots).sum()), filled, guessed, ordered)


def _label_days(labels: list[str], order: str | None) -> Iterator[Array]:
    yield from (np.array(parse_dates(labels, one), float) for one in ORDERS)
    try:
        yield days_of_texts(pd.Series([label if is_date(label) else "" for label in labels], dtype=TEXT), order)
    except InputError:  # both orders were tried above
        return


def _by_value(labels: list[str], column: Column, period: str | None) -> Iterator[Key]:
    numbers = [np.array([parse_number(label, point) for label in labels], float) for point in ".,"]
    if column.kind == "date":
        days = period_starts(column.days, period)
        yield from (_keyed(column, days, own, True) for own in _label_days(labels, column.order))
        yield _keyed(column, np.floor(years_of(days)), numbers[0], True)
        return
    months = [
        [n for n, name in enumerate(_MONTHS) if len(text) > 2 and name.startswith(text.lower())] for text in labels
    ]
    for own in (*numbers, np.array([found[0] if found else None for found in months], float)):
        yield _keyed(column, column.numbers, own, True)


def _by_name(labels: list[str], column: Column) -> Key:
    codes = {label.lower(): code for code, label in enumerate(column.labels)}
    slots = np.array([codes.get(label.lower()) for label in labels], float)
    loose, left = np.zeros(len(labels), bool), np.flatnonzero(np.isnan(slots))
    free = sorted(set(range(len(column.labels))) - set(slots.tolist()))
    if 0 < len(left) * len(free) <= MOST_COMPARED:
        pairs = [[(labels[slot], column.labels[code]) for code in free] for slot in left]
        alike = np.array([[names.likeness(*pair) or names.garbled(*pair) * 0.6 for pair in row] for row in pairs])
        for row, place in match(1 - alike, 0.5).items():
            if (alike[row] == alike[row, place]).sum() == 1:
                slots[left[row]], loose[left[row]] = free[place], alike[row, place] < names.EXACT
    timely = all(any(map(str.isdigit, text)) or text[:3].title() in calendar.month_abbr[:] for text in labels)
    ordered = timely and bool((np.diff(slots[np.isfinite(slots)]) > 0).all())
    totals = [code for label, code in codes.items() if _TOTAL.fullmatch(label) and code not in slots]
    return _keyed(column, np.where(np.isin(column.codes, [-1, *totals]), np.nan, column.codes), slots, ordered, loose)


def _on_slots(chart: Chart, column: Column, period: str | None) -> Iterator[Key]:
    labels = [label or "" for label in categories(chart)]
    keys = [] if column.kind == "text" else list(_by_value(labels, column, period))
    if column.kind == "text" or not any(key.coverage for key in keys) and column.variety <= 20 * len(labels):
        keys += [_by_name(labels, column)] if column.variety <= MOST_LABELS else []
    best = max(keys, key=lambda key: key.coverage, default=None)
    if best and (coverage := best.coverage / max(sum(map(bool, labels)), 1)) >= COVERED:
        yield Key(best.column, best.values, coverage, best.slots, best.guessed, best.ordered)


def keys_for(chart: Chart, drawn: list[Drawn], sheet: Sheet, links: Links) -> Iterator[Key]:
    """The likeliest first: by name, then dates, then from the left. One with the axis' very name rules out the rest."""
    columns = [column_named(sheet, links.x)] if links.x else list(sheet.columns)
    columns.sort(key=lambda column: (-names.likeness(chart.x_axis.label, column.name), column.kind != "date"))
    slotted, named = chart.x_axis.scale == "category", False
    for column in columns:
        exact = names.likeness(chart.x_axis.label, column.name) >= names.SLIP
        if named and not exact and column.kind != "date":
            continue
        for key in _on_slots(chart, column, links.period) if slotted else _on_scale(chart, drawn, column, links.period):
            named = named or exact
            yield key
