"""From a chart and a person's edit to the corrected chart."""

from dataclasses import replace
from operator import attrgetter

import numpy as np

from vizextract.errors import InputError
from vizextract.model.chart import Chart, Status
from vizextract.model.doubts import AXES, BY_A_PERSON, UNEVEN, AxisName, of_axis
from vizextract.networks import Models
from vizextract.reading.text.captions import unit_of
from vizextract.relations.report import Relations
from vizextract.web.axis_edits import axis_named, is_uneven, with_axis, with_axis_set
from vizextract.web.edits import Accept, ChangeSeries, Edit, PointEdit, SetAxis, SetText, Turn
from vizextract.web.point_edits import with_points_edited
from vizextract.web.series_edits import with_series_edited

MOST_POINTS, MOST_SERIES, MOST_TICKS = 100_000, 200, 500
LONGEST_LINE = 5e6  # pixels


def check_size(chart: Chart) -> None:
    """Raises `InputError` for a chart that is past the limits on editing."""
    ticks = max(len(axis_named(chart, name).ticks) for name in AXES)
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


def _is_unread(chart: Chart, name: AxisName) -> bool:
    return name != "y2" and axis_named(chart, name).scale is None


def _accepted(chart: Chart) -> Chart:
    """Only the reasons for an axis that has no scale are left."""
    unread = [name for name in AXES if _is_unread(chart, name)]
    doubts = tuple(doubt for doubt in chart.own_doubts if doubt.axis in unread)
    return replace(chart, own_doubts=doubts, series=tuple(replace(one, doubts=()) for one in chart.series))


def _recalibrated(chart: Chart, edit: SetAxis, models: Models) -> Chart:
    """The old doubts about the axis go with its old ticks."""
    chart = with_axis_set(chart, edit, models)
    doubts = [doubt for doubt in chart.own_doubts if doubt.axis != edit.axis]
    if is_uneven(axis_named(chart, edit.axis)):
        doubts.append(of_axis(edit.axis, UNEVEN))
    return replace(chart, own_doubts=tuple(doubts))


def _edited(chart: Chart, edit: Edit, models: Models) -> Chart:
    if isinstance(edit, Accept):
        return _accepted(chart)
    if isinstance(edit, SetAxis):
        return _recalibrated(chart, edit, models)
    if isinstance(edit, SetText):
        return _with_text(chart, edit)
    if isinstance(edit, Turn):
        return _turned(chart)
    if isinstance(edit, PointEdit):
        return with_points_edited(chart, edit, models)
    return with_series_edited(chart, edit, models)


def _keeps_numbers(edit: Edit) -> bool:
    return isinstance(edit, SetText | Accept) or (isinstance(edit, ChangeSeries) and not (edit.mark or edit.axis))


def corrected(chart: Chart, edit: Edit, models: Models | None = None, relations: Relations | None = None) -> Chart:
    """The chart after an edit, marked as a person's. It stays `verified` only if no number changed.

    Raises `InputError` for an edit that cannot be made.
    """
    check_size(chart)
    models = models or Models()
    after = _edited(chart, edit, models)
    check_size(after)
    status: Status = "uncalibrated" if any(_is_unread(after, name) for name in AXES) else "review"
    status = chart.status if _keeps_numbers(edit) else status
    doubts = [doubt for doubt in after.own_doubts if doubt != BY_A_PERSON]
    doubts += [BY_A_PERSON] * (status == "review")
    after = replace(after, status=status, own_doubts=tuple(doubts), reader="person")
    return after if isinstance(edit, SetText | Accept) else (relations or Relations()).applied(after, models)


def no_surer_than(chart: Chart, read: Chart) -> Chart:
    """A chart that a person hands in, with only those numbers `verified` that were so in the chart as it was `read`."""
    numbers = attrgetter("points", "x_errors", "y_errors", "boxes")
    checked = {numbers(one) for one in read.series if one.status == "verified"}
    series = tuple(
        replace(one, status="review") if one.status == "verified" and numbers(one) not in checked else one
        for one in chart.series
    )
    same = read.status == "verified" and [*map(numbers, series)] == [*map(numbers, read.series)]
    status = "review" if chart.status == "verified" and not same else chart.status
    doubts = dict.fromkeys([*chart.own_doubts, *[BY_A_PERSON] * (status == "review")])
    return replace(chart, series=series, status=status, own_doubts=tuple(doubts), reader="person")
