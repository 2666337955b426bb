"""From a chart and a person's edit to the corrected chart."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.model.chart import PER_POINT, PER_SERIES, Chart, Series, Status
from vizextract.model.doubts import BY_A_PERSON, UNEVEN, of_axis
from vizextract.networks import Models
from vizextract.reading.text.captions import unit_of
from vizextract.relations.report import Relations
from vizextract.web.axis_edits import axis_named, is_uneven, unread_axes, with_axis, with_axis_set
from vizextract.web.combining import Side, combined
from vizextract.web.doubt_edits import accepted, dismissed, settled_by_fields, settled_by_marks
from vizextract.web.edits import AXIS_NAMES, Accept, ChangeSeries, Dismiss, Edit, PointEdit, SetAxis, SetText, Turn
from vizextract.web.point_edits import with_points_edited
from vizextract.web.series_edits import with_series_edited

MOST_POINTS, MOST_SERIES, MOST_TICKS = 100_000, 200, 500
LONGEST_LINE = 5e6  # pixels


def check_size(chart: Chart) -> None:
    """Raises `InputError` for a chart that is past the limits on editing."""
    ticks = max(len(axis_named(chart, name).ticks) for name in AXIS_NAMES)
    points = sum(max(len(one.pixels), len(one.points)) for one in chart.series)
    if points > MOST_POINTS or len(chart.series) > MOST_SERIES or ticks > MOST_TICKS:
        raise InputError(f"at most {MOST_POINTS:,} points, {MOST_SERIES} series and {MOST_TICKS} ticks can be edited")
    lines = (one.pixels for one in chart.series if one.mark.startswith("line"))
    if sum(abs(np.diff(pixels, axis=0)).sum() for pixels in lines) > LONGEST_LINE:
        raise InputError("the chart's lines are too long to edit")
    if any(len(one.points) > len(one.pixels) for one in chart.series):
        raise InputError("the chart does not say where its points are drawn")


def _with_text(chart: Chart, edit: SetText) -> Chart:
    text = edit.text.strip() or None
    if edit.part == "title":
        return replace(chart, title=text)
    return with_axis(chart, edit.part, replace(axis_named(chart, edit.part), label=text, unit=unit_of(text)))


def _turned(chart: Chart) -> Chart:
    if chart.series or chart.y2_axis or chart.x_axis.scale or chart.y_axis.scale:
        raise InputError("only a chart without series or scales can be turned")
    layout = replace(chart.layout, horizontal=not chart.layout.horizontal)
    return replace(chart, x_axis=chart.y_axis, y_axis=chart.x_axis, layout=layout)


def _recalibrated(chart: Chart, edit: SetAxis, models: Models) -> Chart:
    """The old doubts about the axis go with its old ticks."""
    chart = with_axis_set(chart, edit, models)
    doubts = [doubt for doubt in chart.own_doubts if doubt.axis != edit.axis]
    if is_uneven(axis_named(chart, edit.axis)):
        doubts.append(of_axis(edit.axis, UNEVEN))
    return replace(chart, own_doubts=tuple(doubts))


def _edited(chart: Chart, edit: Edit, models: Models) -> Chart:
    if isinstance(edit, Accept):
        return accepted(chart)
    if isinstance(edit, Dismiss):
        return dismissed(chart, edit)
    if isinstance(edit, SetAxis):
        return _recalibrated(chart, edit, models)
    if isinstance(edit, SetText):
        return _with_text(chart, edit)
    if isinstance(edit, Turn):
        return _turned(chart)
    if isinstance(edit, PointEdit):
        return settled_by_marks(chart, with_points_edited(chart, edit, models))
    after = with_series_edited(chart, edit, models)
    return (
        settled_by_fields(chart, after, edit.series)
        if isinstance(edit, ChangeSeries)
        else settled_by_marks(chart, after)
    )


def _keeps_numbers(edit: Edit) -> bool:
    if isinstance(edit, ChangeSeries):
        return replace(edit, name=None, guide=None) == ChangeSeries(edit.series)
    return isinstance(edit, SetText | Accept | Dismiss)


def as_a_persons(chart: Chart, status: Status | None = None) -> Chart:
    """The chart marked as a person's. Without a `status`, its numbers have changed, so it is not verified."""
    check_size(chart)
    status = status or ("uncalibrated" if unread_axes(chart) else "review")
    doubts = [doubt for doubt in chart.own_doubts if doubt != BY_A_PERSON]
    if status == "review":
        doubts.append(BY_A_PERSON)
    return replace(chart, status=status, own_doubts=tuple(doubts), reader="person")


def corrected(chart: Chart, edit: Edit, models: Models | None = None, relations: Relations | None = None) -> Chart:
    """The chart after an edit, marked as a person's. It stays `verified` only if no number changed.

    Raises `InputError` for an edit that cannot be made.
    """
    check_size(chart)
    models = models or Models()
    after = as_a_persons(_edited(chart, edit, models), chart.status if _keeps_numbers(edit) else None)
    return after if isinstance(edit, SetText | Accept | Dismiss) else (relations or Relations()).applied(after, models)


def _numbers(series: Series) -> tuple[object, ...]:
    return tuple(getattr(series, name) for name in ("points", *PER_POINT, *PER_SERIES) if name != "unscaled")


def no_surer_than(chart: Chart, read: Chart | None) -> Chart:
    """A chart that a person hands in, with only those numbers `verified` that were so in the chart as it was `read`."""
    checked = {_numbers(one) for one in (read.series if read else ()) if one.status == "verified"}
    series = tuple(
        replace(one, status="review") if one.status == "verified" and _numbers(one) not in checked else one
        for one in chart.series
    )
    same = read and read.status == "verified" and [*map(_numbers, series)] == [*map(_numbers, read.series)]
    return as_a_persons(
        replace(chart, series=series), None if chart.status == "verified" and not same else chart.status
    )


def with_both_changes(
    base: Chart, mine: Chart, theirs: Chart, models: Models, relations: Relations, prefer: Side | None = None
) -> Chart:
    """One chart with the changes that each of two has made to `base`. Raises `Clash` as `combined` does."""
    for chart in base, mine, theirs:
        check_size(chart)
    if mine.to_dict() == base.to_dict():
        return theirs
    both = relations.applied(combined(base, mine, theirs, models, prefer), models)
    if mine.status == theirs.status == "verified":
        return no_surer_than(both, theirs)
    return as_a_persons(both)
