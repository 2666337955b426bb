"""One panel or one spot of a picture, cut out and enlarged so that it can be read."""

from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from vizextract.geometry import Array, Box
from vizextract.model.chart import Chart
from vizextract.model.describing import axes_of
from vizextract.model.doubts import Doubt

MARGIN = 0.04  # of a panel's longer side, which is shown round it
NEARLY_WHOLE = 0.6  # of a picture's area, from which a panel is shown with all of the picture
LEAST_SIDE = 900  # pixels to which the longer side of a small picture is enlarged


def panel_box(picture: Array, chart: Chart) -> Box:
    """The part of the picture that shows a chart with its labels."""
    layout, whole = chart.layout, Box(0, 0, *picture.shape[1::-1])
    box = Box.around((chart.box.quad - layout.region[:2]) * layout.zoom).joined(layout.area)
    box = box.grown(MARGIN * max(box.width, box.height)).clipped(whole)
    is_part = min(box.width, box.height) > 1 and box.width * box.height < NEARLY_WHOLE * whole.width * whole.height
    return box if is_part else whole


def cut_out(picture: Array, chart: Chart, box: Box) -> tuple[Array, Chart]:
    """A part of the picture, and the chart with its marks, doubts and plot area moved into that part for drawing."""
    left, top, right, bottom = (round(side) for side in box)
    if (left, top, right, bottom) == (0, 0, *picture.shape[1::-1]):
        return picture, chart
    corner = np.array([left, top])

    def moved(doubts: tuple[Doubt, ...]) -> tuple[Doubt, ...]:
        return tuple(replace(doubt, box=doubt.box and Box.around(doubt.box.quad - corner)) for doubt in doubts)

    series = tuple(
        replace(
            one,
            pixels=one.pixels - corner,
            bases=None if one.bases is None else one.bases - corner,
            doubts=moved(one.doubts),
        )
        for one in chart.series
    )
    axes = {}
    for name, axis in axes_of(chart).items():
        shift = corner[int(name.startswith("y") != chart.layout.horizontal)] if name != "z" else 0
        axes[f"{name}_axis"] = replace(axis, ticks=tuple((pixel - shift, value) for pixel, value in axis.ticks))
    layout = replace(chart.layout, area=Box.around(chart.layout.area.quad - corner))
    changes: dict[str, Any] = {"series": series, "own_doubts": moved(chart.own_doubts), "layout": layout, **axes}
    return picture[top:bottom, left:right], replace(chart, facets=None, **changes)


def enlarged(picture: Array) -> Image.Image:
    image = Image.fromarray(picture)
    zoom = LEAST_SIDE / max(image.size)
    size = (max(round(image.width * zoom), 1), max(round(image.height * zoom), 1))
    return image.resize(size, Image.Resampling.LANCZOS) if zoom > 1 else image
