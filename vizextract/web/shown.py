"""A chart with what the page needs to draw it, so that the page never turns a value into a pixel itself."""

from typing import Any

import numpy as np

from vizextract.model.chart import Chart
from vizextract.model.doubts import BY_A_PERSON, Doubt
from vizextract.model.stored import plain
from vizextract.web.axis_edits import axis_named, is_uneven
from vizextract.web.bar_edits import is_stacked
from vizextract.web.corrections import check_size
from vizextract.web.doubt_edits import can_dismiss
from vizextract.web.edits import AXIS_NAMES
from vizextract.web.whiskers import censor_marks, whiskers_of

VERSION = 2  # of these keys; the page asks again for a chart that it has stored with other ones
MOST_IN_DOUBT = 3  # points in a doubt's box, for the doubt to be about one of them


def _point_of(chart: Chart, doubt: Doubt) -> dict[str, int] | None:
    """The point that a doubt is about, where its box holds only a few."""
    if doubt.box is None or doubt.axis:
        return None
    found = [
        (float(np.hypot(*(one.pixels[point] - doubt.box.centre))), index, point)
        for index, one in enumerate(chart.series)
        if doubt.series in (index, None)
        for point in np.flatnonzero(doubt.box.contains(one.pixels))[: MOST_IN_DOUBT + 1].tolist()
    ]
    if not 0 < len(found) <= MOST_IN_DOUBT:
        return None
    _, series, point = min(found)
    return {"series": series, "point": point}


def shown(chart: Chart) -> dict[str, Any]:
    check_size(chart)
    doubts = [doubt for doubt in chart.doubts if doubt != BY_A_PERSON]
    return {
        "version": VERSION,
        "chart": chart.to_dict(),
        "doubts": [doubt.message for doubt in doubts],
        "doubt_details": [
            plain(one) | {"near": _point_of(chart, one), "dismissible": can_dismiss(chart, one)} for one in doubts
        ],
        "uneven": [name for name in AXIS_NAMES if is_uneven(axis_named(chart, name))],
        "whiskers": [whiskers_of(chart, series) for series in chart.series],
        "censored": [censor_marks(chart, series) for series in chart.series],
        "stacked": [is_stacked(chart, series) for series in chart.series],
    }
