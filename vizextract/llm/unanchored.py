"""A chart from a model's reading alone, where no axis was found to tie it to the picture."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Box, along
from vizextract.inputs.picture import Picture
from vizextract.llm.forms import Extraction, ReadAxis, ReadSeries
from vizextract.model.chart import Axis, Chart, Layout, Series, Value
from vizextract.model.doubts import Doubt
from vizextract.networks import Models
from vizextract.reading.axes.dates import iso_date
from vizextract.reading.axes.stored import level_of
from vizextract.reading.text.captions import unit_of
from vizextract.relations.judge import judge
from vizextract.relations.trend import spearman

REASON = "Its numbers rest on the model's word alone, as no {missing} found to measure them by."
STEP = 0.005  # of the range of the data, between the samples of a line


def _axis(read: ReadAxis) -> Axis:
    return Axis(read.label or None, read.scale, unit_of(read.label))


def _written(x: str, level: float, scale: str) -> Value:
    if scale == "date":
        return iso_date(level, precision=float(level % 1 == 0))
    return x if scale == "category" else float(x)


def _series(read: ReadSeries, chart: Extraction, models: Models) -> Series:
    scale, (xs, ys) = chart.x_axis.scale, zip(*read.points, strict=True)
    levels = np.arange(len(xs)) if scale == "category" else np.array([level_of(x, scale) for x in xs])
    rho, places = spearman(levels, np.array(ys)), np.column_stack([levels, ys])
    places = (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-300)
    verdict = judge(rho, along(places, STEP) if read.mark.startswith("line") else places, False, models)
    points = tuple((_written(x, level, scale), y) for x, level, y in zip(xs, levels.tolist(), ys, strict=True))
    return Series(
        read.name or None, read.own_mark, read.color, verdict.relation, round(rho, 3) + 0.0, verdict.confidence,
        points, pixels=np.empty((0, 2)), status="review", axis=read.axis,
    )  # fmt: skip


def unanchored(read: Extraction, picture: Picture, local: Chart | None, models: Models) -> Chart:
    """`local` is what was found of the chart, if anything. The series have no pixels."""
    layout = local.layout if local else Layout(picture.region, picture.zoom, Box(0, 0, *picture.image.shape[1::-1]))
    blank, reason = Axis(None, None), REASON.format(missing="axes were" if local else "chart was")
    found = local or Chart(None, blank, blank, (), "review", (), picture.region, layout, None, picture.page)
    return replace(
        found,
        title=found.title or read.title or None,
        x_axis=_axis(read.x_axis),
        y_axis=_axis(read.y_axis),
        y2_axis=_axis(read.y2_axis) if read.y2_axis and not read.horizontal else None,
        series=tuple(_series(one, read, models) for one in read.series),
        status="review",
        own_doubts=(Doubt("model_only", reason, box=layout.area), *found.own_doubts),
        layout=replace(layout, horizontal=read.horizontal),
        caption=picture.caption,
    )
