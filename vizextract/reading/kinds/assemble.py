"""Puts together a chart of a kind that is read and checked as a whole, such as a pie or a heat map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vizextract.geometry import Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Axis, Chart, Layout, Series, Status
from vizextract.model.doubts import Doubt
from vizextract.reading.text.caption_facts import figure_number, sample_size

NO_AXIS = Axis(None, None)


def assembled(
    picture: Picture,
    area: Box,
    parts: Sequence[Box],
    title: str | None,
    x_axis: Axis = NO_AXIS,
    y_axis: Axis = NO_AXIS,
    series: tuple[Series, ...] = (),
    doubts: Sequence[Doubt] = (),
) -> Chart:
    """It is `uncalibrated` without points, and `verified` without doubts. `parts` lie round its `area`."""
    status: Status = "review" if doubts or any(one.doubts for one in series) else "verified"
    status = status if any(one.points for one in series) else "uncalibrated"
    layout = Layout(picture.region, picture.zoom, Box(*np.round(area, 1).tolist()))
    box = Box.around(np.vstack([area.quad, *(part.quad for part in parts)]))
    return Chart(
        title=title,
        x_axis=x_axis,
        y_axis=y_axis,
        series=tuple(replace(one, status=status) for one in series),
        status=status,
        own_doubts=tuple(doubts),
        box=layout.to_source(box.clipped(Box(0, 0, *picture.image.shape[1::-1]))),
        layout=layout,
        page=picture.page,
        figure=figure_number(picture.caption or ""),
        caption=picture.caption,
        sample_size=sample_size(picture.caption or ""),
    )
