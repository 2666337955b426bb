"""Which doubts are left after an edit: those that were neither dismissed nor settled by it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import repeat

import numpy as np

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.model.chart import PER_POINT, Chart, Series
from vizextract.model.doubts import BY_A_PERSON, Doubt, of_series
from vizextract.web.axis_edits import unread_axes
from vizextract.web.edits import Dismiss
from vizextract.web.whiskers import whiskers_of

NEAR = 0.02  # of the plot area's longer side: how far outside a doubt's box an edit still counts as in it
MOST_STEPS = 50  # places on one bar, whisker or stretch of a line
COVERED = 0.6  # of the longer side of a box, that the edits in it must span to settle its doubt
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


def _marks(series: Series) -> list[tuple[object, ...]]:
    """For each point, its place and all its numbers."""
    columns = (getattr(series, name) or repeat(None) for name in ("points", *PER_POINT) if name != "unscaled")
    return list(zip(*series.pixels.T.tolist(), *columns, strict=False))


def _ink_of(chart: Chart, series: Series, changed: Array, step: float) -> Array:
    """(n, 2) places on those of a series' marks that have changed, about `step` apart."""
    points = np.flatnonzero(changed)
    starts, ends = [series.pixels[points]], [(series.pixels if series.bases is None else series.bases)[points]]
    if len(points) and (whiskers := [one[:3] for one in whiskers_of(chart, series) if changed[one[0]]]):
        starts.append(series.pixels[[point for point, _, _ in whiskers]])
        ends.append(starts[-1] + np.array(whiskers)[:, 1:])
    if series.mark.startswith("line") or series.mark == "area":
        joined = np.flatnonzero(changed[:-1] & changed[1:])
        starts, ends = [*starts, series.pixels[joined]], [*ends, series.pixels[joined + 1]]
    start, span = np.vstack(starts), np.vstack(ends) - np.vstack(starts)
    count = min(int(abs(span).max(initial=0) / step), MOST_STEPS) + 2
    return np.asarray(start + np.linspace(0, 1, count)[:, None, None] * span).reshape(-1, 2)


def _ink_beyond(chart: Chart, other: Chart, step: float) -> Array:
    """(n, 2) places on the marks that a chart has and another lacks."""
    unchanged = {mark for one in other.series if one not in chart.series for mark in _marks(one)}
    inks = [np.empty((0, 2))]
    for series in (one for one in chart.series if one not in other.series):
        inks.append(_ink_of(chart, series, np.array([mark not in unchanged for mark in _marks(series)], bool), step))
    return np.vstack(inks)


def _covers(ink: Array, box: Box, near: float) -> bool:
    """Whether edits reach across a box. One point settles a doubt about itself, and not one about its whole series."""
    within = ink[box.grown(near).contains(ink)]
    if not len(within):
        return False
    longer = int(box.height > box.width)
    return bool(np.ptp(within[:, longer]) + 4 * near >= COVERED * max(box.width, box.height))


def settled_by_marks(before: Chart, after: Chart) -> Chart:
    """The chart after an edit of its marks, without the doubts about the places that were edited."""
    if not any(doubt.box and not doubt.axis for doubt in after.doubts):
        return after
    near = NEAR * max(after.layout.area.width, after.layout.area.height, 1)
    added = _ink_beyond(after, before, near)
    edited = np.vstack([added, _ink_beyond(before, after, near)])

    def is_settled(doubt: Doubt) -> bool:
        if doubt.box is None or doubt.axis or any(doubt.code in codes for codes in SETTLED_BY.values()):
            return False
        if doubt.code.startswith("unexplained"):  # no deletion explains ink
            return _covers(added, doubt.box, near)
        is_untouched = doubt.series is not None and after.series[doubt.series] in before.series
        return not is_untouched and _covers(edited, doubt.box, near)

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
