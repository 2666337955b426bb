"""Reads a chart again as the kind that a person says it is, and keeps their edits."""

from dataclasses import replace

import numpy as np

from vizextract.api import Options, read
from vizextract.errors import InputError
from vizextract.geometry import Box
from vizextract.inputs.documents import Source
from vizextract.model.chart import Chart
from vizextract.model.hints import Hints, Kind
from vizextract.web.axis_edits import unread_axes
from vizextract.web.combining import have_same_pixels
from vizextract.web.corrections import as_a_persons, with_both_changes

WITHOUT_AXES = ("pie",)  # the kinds that a plot area says nothing about


def _shared(one: Box, other: Box) -> float:
    both = one.clipped(other)
    return max(both.width, 0) * max(both.height, 0)


def _reading(source: Source, chart: Chart, kind: Kind | None, options: Options) -> Chart | None:
    """The chart that is read in the place of this one. Its plot area is given only if none is found there."""
    layout = chart.layout
    area = Box(*np.maximum(layout.to_source(layout.area), 0).tolist())
    attempts = [Hints(kind=kind), Hints(region=layout.region, kind=kind)]
    if kind not in WITHOUT_AXES:
        attempts.append(Hints(region=layout.region, area=area, kind=kind))
    if kind == "heatmap" and not chart.series and not unread_axes(chart):  # its cells are read only along known axes
        attempts.insert(0, Hints(region=layout.region, calibration=(chart,), kind=kind))
    for hints in attempts:
        result = read(source, replace(options, pages=[chart.page or 1], hints=hints, llm=None))
        same = [one for one in result.charts if (one.layout.region, one.layout.zoom) == (layout.region, layout.zoom)]
        if here := [one for one in same if one.series and _shared(one.layout.area, layout.area) > 0]:
            return max(here, key=lambda one: _shared(one.layout.area, layout.area))
    return None


def read_again(source: Source, chart: Chart, as_read: Chart, kind: Kind, options: Options) -> tuple[Chart, Chart, str]:
    """The chart after a new reading, that reading alone, and what to tell the person.

    Their edits are whatever `chart` has changed in `as_read`.
    """
    if not (new := _reading(source, chart, kind, options)):
        raise InputError(f"it could not be read as {kind}; point at its marks instead")
    if as_read.reader == "person":  # as in a catalog, which keeps only the edited chart
        as_read = _reading(source, chart, None, options) or as_read
    new = replace(new, box=chart.box)  # a catalog knows its chart by this
    said = f"read again, with {len(new.series)} series"
    if have_same_pixels(as_read, chart, new):
        return with_both_changes(as_read, chart, new, options.tools()[0], options.relations, "mine"), new, said
    if chart.to_dict() == as_read.to_dict():
        return new, new, said
    title = new.title if chart.title == as_read.title else chart.title
    lost = "; its axes are others now, so only your title was kept, and Undo brings the rest back"
    return as_a_persons(replace(new, title=title), new.status), new, said + lost
