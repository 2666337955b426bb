"""Gives pixels their values by a finished chart's axes, for marks that a person has placed."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np

from vizextract.model.chart import Chart, Series
from vizextract.networks import Models
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.skew import Skew
from vizextract.reading.axes.stored import scale_of
from vizextract.reading.scene.track import Track
from vizextract.reading.values.measure import Frame, measure

AT_EDGE = 4.0  # pixels


def skew_of(chart: Chart) -> Skew:
    return Skew(np.array(chart.layout.skew), chart.layout.area.quad[3])


def baseline_of(chart: Chart) -> float | None:
    """Where the unstacked bars start. Of bars that all start apart, only one at the plot area's edge is such a bar."""
    along = int(not chart.layout.horizontal)
    filled = [(one.pixels, one.bases) for one in chart.series if one.bases is not None]
    tips = {(*tip,) for ends, bases in filled for tip in ends[abs(ends - bases)[:, along] > AT_EDGE].tolist()}
    feet = Counter(foot[along] for _, bases in filled for foot in bases.tolist() if (*foot,) not in tips)
    if feet.total() == 1 or feet.total() > len(feet):
        return float(feet.most_common(1)[0][0])
    return next((foot for foot in feet for edge in chart.layout.area[along::2] if abs(foot - edge) < AT_EDGE), None)


def frame_of(chart: Chart, axis: str, mirrored: bool = False, x_axis: str = "x") -> Frame:
    """Raises `InputError` where the chart's ticks make no scale."""
    x = scale_of(getattr(chart, f"{x_axis}_axis") or chart.x_axis)
    y = scale_of(getattr(chart, f"{axis}_axis") or chart.y_axis)
    horizontal, y = chart.layout.horizontal, y if isinstance(y, Scale) else None
    y = replace(y, levels=-y.levels) if mirrored and y and y.kind == "linear" else y
    return Frame(x, y, horizontal, 0.0, skew_of(chart), baseline=baseline_of(chart))


def is_mirrored(chart: Chart, series: Series) -> bool:
    """Whether its bars count up on the negative side of the axis, as the left half of a diverging chart does."""
    if series.bases is None or not series.points or not (frame := frame_of(chart, series.axis)).y:
        return False
    drawn = frame.y.values(series.pixels[:, frame.axes[1]])
    return bool(min(y for _, y in series.points) >= 0 and drawn.mean() < -AT_EDGE * frame.y.precision)


def remeasure(
    chart: Chart,
    track: Track,
    axis: Literal["y", "y2", "y3"],
    models: Models,
    mirrored: bool = False,
    x_axis: Literal["x", "x2"] = "x",
) -> Series:
    """The series of a track in the chart's picture. Raises `InputError` where the chart's ticks make no scale."""
    unprinted = np.full(len(track.points), np.nan)
    return replace(
        measure(replace(track, exact=track.points), unprinted, frame_of(chart, axis, mirrored, x_axis), models),
        axis=axis,
        x_axis=x_axis,
    )
