"""Finds the labels of a category axis in a column, as numbers, dates or names."""

import calendar
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from vizextract.errors import InputError
from vizextract.factcheck import names
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.tables.columns import Column
from vizextract.factcheck.tables.dates import days_of_texts, is_date
from vizextract.factcheck.tables.days import period_starts, years_of
from vizextract.factcheck.tables.grid import TEXT
from vizextract.geometry import Array
from vizextract.matching import match
from vizextract.reading.axes.dates import ORDERS, parse_dates
from vizextract.reading.axes.numbers import parse_number

MOST_LABELS = 200_000  # of a column of categories
MOST_COMPARED = 30_000  # pairs of labels that are searched for slips
MOST_A_SLOT = 20  # distinct numbers or dates for each category, up to which they are also tried as names
LEAST_LIKENESS = 0.5  # of a label and a name that are paired
GARBLED = 0.6  # the likeness that a badly read name is given
_MONTHS = [name.lower() for name in calendar.month_name]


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
    """Its coverage is still a count of slots."""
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


def _month(label: str) -> int | None:
    return next(
        (n for n, name in enumerate(_MONTHS) if len(label) >= names.SHORTEST_WORD and name.startswith(label.lower())),
        None,
    )


def _by_value(labels: list[str], column: Column, period: str | None) -> Iterator[Key]:
    numbers = [np.array([parse_number(label, point) for label in labels], float) for point in ".,"]
    if column.kind == "date":
        days = period_starts(column.days, period)
        yield from (_keyed(column, days, own, True) for own in _label_days(labels, column.order))
        yield _keyed(column, np.floor(years_of(days)), numbers[0], True)
        return
    for own in (*numbers, np.array([_month(label) for label in labels], float)):
        yield _keyed(column, column.numbers, own, True)


def _by_name(labels: list[str], column: Column) -> Key:
    codes = {label.lower(): code for code, label in enumerate(column.labels)}
    slots = np.array([codes.get(label.lower()) for label in labels], float)
    loose, left = np.zeros(len(labels), bool), np.flatnonzero(np.isnan(slots))
    free = sorted(set(range(len(column.labels))) - set(slots.tolist()))
    if 0 < len(left) * len(free) <= MOST_COMPARED:
        pairs = [[(labels[slot], column.labels[code]) for code in free] for slot in left]
        alike = np.array([[names.likeness(*pair) or names.garbled(*pair) * GARBLED for pair in row] for row in pairs])
        for row, place in match(1 - alike, 1 - LEAST_LIKENESS).items():
            if (alike[row] == alike[row, place]).sum() == 1:
                slots[left[row]], loose[left[row]] = free[place], alike[row, place] < names.EXACT
    timely = all(any(map(str.isdigit, text)) or text[:3].title() in calendar.month_abbr[:] for text in labels)
    ordered = timely and bool((np.diff(slots[np.isfinite(slots)]) > 0).all())
    totals = [code for label, code in codes.items() if names.TOTAL.fullmatch(label) and code not in slots]
    return _keyed(column, np.where(np.isin(column.codes, [-1, *totals]), np.nan, column.codes), slots, ordered, loose)


def on_slots(labels: list[str], column: Column, period: str | None) -> Key | None:
    """The reading of a column that holds most of the labels. An unread label is empty."""
    keys = [] if column.kind == "text" else list(_by_value(labels, column, period))
    worded = column.kind == "text" or (
        not any(k.coverage for k in keys) and column.variety <= MOST_A_SLOT * len(labels)
    )
    if worded and column.variety <= MOST_LABELS:
        keys.append(_by_name(labels, column))
    best = max(keys, key=lambda key: key.coverage, default=None)
    return best and replace(best, coverage=best.coverage / max(sum(map(bool, labels)), 1))
