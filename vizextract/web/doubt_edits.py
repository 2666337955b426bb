"""Which doubts are left after an edit: those that were neither dismissed nor settled by it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import repeat

import numpy as np

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import BY_A_PERSON, Doubt, of_series
from vizextract.web.axis_edits import unread_axes
from vizextract.web.edits import Dismiss
from vizextract.web.whiskers import whiskers_of

NEAR = 0.02  # of the plot area's longer side: how far outside a box of ink a new mark still counts as in it
MOST_STEPS = 50  # places on one bar, whisker or stretch of a line
COVERED = 0.6  # the share of a box's longer side, or of the points in it, that edits must reach to settle its doubt
VALUES, BESIDE_VALUES = ("points", "z"), ("x_errors", "y_errors", "boxes", "outliers", "samples")  # fields of a series
ABOUT_NAMES = ("not_in_legend", "name_guessed", "swatch", "unlisted")
SETTLED_BY = {"guide": ("guides",), "axis": ("which_axis",), "name": ABOUT_NAMES}  # a field of a series, and codes


def can_dismiss(chart: Chart, doubt: Doubt) -> bool:
    """An axis without a scale stays in doubt until it has one."""
    return doubt != BY_A_PERSON and doubt.axis not in unread_axes(chart)


def without_doubts(chart: Chart, goes: Callable[[Doubt], bool]) -> Chart:
    """`goes` is asked of each doubt as the chart lists it."""
    series = tuple(
        replace(one, doubts=tuple(doubt for doubt in one.doubts if not goes(of_series(one.name, index, doubt))))
        for index, one in enumerate(chart.series)
    )
    return replace(chart, series=series, own_doubts=tuple(doubt for doubt in chart.own_doubts if not goes(doubt)))


def accepted(chart: Chart) -> Chart:
    return without_doubts(chart, lambda doubt: can_dismiss(chart, doubt))


def dismissed(chart: Chart, edit: Dismiss) -> Chart:
    named = [doubt for doubt in chart.doubts if doubt.message == edit.message and edit.box in (None, doubt.box)]
    if not named:
        raise InputError("the chart has no such doubt")
    if not can_dismiss(chart, named[0]):
        raise InputError("that doubt stays until its axis has a scale")
    return without_doubts(chart, lambda doubt: doubt == named[0])


def _marks(series: Series, fields: tuple[str, ...]) -> list[tuple[object, ...]]:
    """For each point, its place and its numbers in some fields."""
    columns = (getattr(series, name) or repeat(None) for name in fields)
    return list(zip(*series.pixels.T.tolist(), *columns, strict=False))


def _changes(chart: Chart, other: Chart, fields: tuple[str, ...]) -> dict[Series, Array]:
    """For each series that a chart has and another lacks, which of its points differ in place or in those fields."""
    unchanged = {mark for one in other.series if one not in chart.series for mark in _marks(one, fields)}
    edited = (one for one in chart.series if one not in other.series)
    return {one: np.array([mark not in unchanged for mark in _marks(one, fields)], bool) for one in edited}


def _ink_of(chart: Chart, series: Series, moved: Array, whiskered: Array, step: float) -> Array:
    """(n, 2) places, about `step` apart, on some of a series' marks and on some of its error bars."""
    starts, ends = [series.pixels[moved]], [(series.pixels if series.bases is None else series.bases)[moved]]
    if whiskered.any() and (whiskers := [one[:3] for one in whiskers_of(chart, series) if whiskered[one[0]]]):
        starts.append(series.pixels[[point for point, _, _ in whiskers]])
        ends.append(starts[-1] + np.array(whiskers)[:, 1:])
    if series.mark.startswith("line") or series.mark == "area":
        joined = np.flatnonzero(moved[:-1] & moved[1:])
        starts, ends = [*starts, series.pixels[joined]], [*ends, series.pixels[joined + 1]]
    start, span = np.vstack(starts), np.vstack(ends) - np.vstack(starts)
    count = min(int(abs(span).max(initial=0) / step), MOST_STEPS) + 2
    return np.asarray(start + np.linspace(0, 1, count)[:, None, None] * span).reshape(-1, 2)


def _covers(ink: Array, box: Box, near: float) -> bool:
    """Whether new marks reach across a box of ink."""
    within = ink[box.grown(near).contains(ink)]
    if not len(within):
        return False
    return bool(np.ptp(within[:, int(box.height > box.width)]) + 4 * near >= COVERED * max(box.width, box.height))


def _share_changed(changes: dict[Series, Array], box: Box) -> float:
    changed = np.concatenate([[], *(own[box.contains(series.pixels)] for series, own in changes.items())])
    return float(changed.mean()) if len(changed) else 0.0


def settled_by_marks(before: Chart, after: Chart) -> Chart:
    """The chart after an edit of its marks, without the doubts about those marks.

    Ink is explained by new marks on it. Any other doubt goes once most of the points in its box have changed, so one
    point settles a doubt about itself, and not one about its whole series.
    """
    if not any(doubt.box and not doubt.axis for doubt in after.doubts):
        return after
    near = NEAR * max(after.layout.area.width, after.layout.area.height, 1)
    (moved, gone), (whiskered, bared) = (
        (_changes(after, before, fields), _changes(before, after, fields)) for fields in (VALUES, BESIDE_VALUES)
    )
    inks = (_ink_of(after, series, moved[series], whiskered[series], near) for series in moved)
    ink = np.vstack([np.empty((0, 2)), *inks])

    def is_settled(doubt: Doubt) -> bool:
        if doubt.box is None or doubt.axis or any(doubt.code in codes for codes in SETTLED_BY.values()):
            return False
        if doubt.code.startswith("unexplained"):
            return _covers(ink, doubt.box, near)
        if doubt.series is not None and after.series[doubt.series] not in moved:
            return False
        is_beside = any(word in doubt.code for word in ("error_bar", "box"))
        changes = (whiskered, bared) if is_beside else (moved, gone)
        return max(_share_changed(own, doubt.box.grown(1)) for own in changes) >= COVERED

    return without_doubts(after, is_settled)


def settled_by_fields(before: Chart, after: Chart, index: int) -> Chart:
    """The chart after a series was named, or given an axis or a role, without the doubts about that."""
    old, new = before.series[index], after.series[index]
    codes = [code for name, own in SETTLED_BY.items() if getattr(old, name) != getattr(new, name) for code in own]

    def is_settled(doubt: Doubt) -> bool:
        if doubt.code == "legend_entry_unused":
            return new.name is not None and repr(new.name) in doubt.message
        return doubt.code in codes and doubt.series in (index, None)

    return without_doubts(after, is_settled)
