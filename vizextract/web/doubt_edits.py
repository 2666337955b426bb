"""Which doubts are left after an edit: those that were neither dismissed nor settled by it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.geometry import Array, Box, along
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import BY_A_PERSON, Doubt, of_series
from vizextract.web.axis_edits import unread_axes
from vizextract.web.edits import Dismiss
from vizextract.web.rows import Row, rows_of
from vizextract.web.whiskers import whiskers_of

NEAR = 0.02  # of the plot area's longer side: how far outside a doubt's box an edit still counts as in it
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


def _ink_of(chart: Chart, series: Series, unchanged: set[Row]) -> list[Array]:
    """Places on a series' marks, but for those of the unchanged rows."""
    rows = rows_of(series)
    changed = {point for point, row in enumerate(rows) if row not in unchanged}
    ink = [np.array([rows[point].pixel, rows[point].base or rows[point].pixel]) for point in changed]
    ends = whiskers_of(chart, series) if changed else []
    ink += [series.pixels[point] + [(0, 0), (across, down)] for point, across, down, *_ in ends if point in changed]
    if series.mark.startswith("line") or series.mark == "area":
        ink += [series.pixels[point : point + 2] for point in changed if point + 1 in changed]
    return ink


def _ink_beyond(chart: Chart, other: Chart, step: float) -> Array:
    """(n, 2) places on the marks that a chart has and another lacks."""
    unchanged = {row for one in other.series if one not in chart.series for row in rows_of(one)}
    strokes = [ink for one in chart.series if one not in other.series for ink in _ink_of(chart, one, unchanged)]
    return np.vstack([np.empty((0, 2)), *(along(stroke, step) for stroke in strokes)])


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
