"""Points that stand on whole numbers, such as years, get exactly those."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.model.chart import Series
from vizextract.reading.axes.scales import Scale

NEAR = 1.5  # pixels within which a mark is taken to stand on a whole number, beside the ticks' own error
NEAR_SHARE = 0.004  # of the axis' length, where that is more
EXACTLY = 0.1  # pixels, for a document's own shapes
BY_CHANCE = 0.01  # the most that it may be likely for so many marks to stand so near by chance
MOST_VERTICES = 0.7  # the share of a bare line's vertices that must, since some are only the tracer's
MOST_DODGE = 0.22  # of a step: markers further from it may be at quarters of it
CENTRED = 0.15  # of a step: how far the middle of a group of bars may lie from its whole number


def _offsets(series: Series) -> Array:
    x = np.array([x for x, _ in series.points], float)
    return np.asarray(x - x.round())


def _lanes(series: list[Series]) -> list[float]:
    """How far each series' marks stand beside the middles of their groups; zero unless those are whole numbers."""
    lanes = np.array([np.median(_offsets(one)) for one in series])
    slotted = np.array([one.bases is not None or bool(one.boxes) for one in series])
    lanes[~slotted & (slotted.any() | (abs(lanes).max() > MOST_DODGE))] = np.nan
    side_by_side = np.isfinite(lanes).sum() > 1 and abs(np.nanmin(lanes) + np.nanmax(lanes)) < 2 * CENTRED
    return [float(lane) for lane in np.nan_to_num(lanes) * side_by_side]


def _on_whole_numbers(series: Series, lane: float, reach: float) -> Series:
    near = abs(_offsets(series) - lane) < reach
    places = len({round(float(x or 0)) for (x, _), own in zip(series.points, near, strict=True) if own})
    enough = near.mean() >= MOST_VERTICES if series.mark == "line" else near.all()
    if not enough or min(2 * reach, 1) ** places > BY_CHANCE:
        return series
    pairs = zip(series.points, near, strict=True)
    return replace(series, points=tuple((float(round(float(x or 0))) if own else x, y) for (x, y), own in pairs))


def on_whole_numbers(series: list[Series], exact: list[bool], scale: Scale) -> list[Series]:
    """The series of one x axis. `exact` says which are a document's own shapes."""
    if scale.kind != "linear" or not all(one.points for one in series):
        return series
    rough = max(NEAR, NEAR_SHARE * np.ptp(scale.pixels)) + scale.residual
    reaches = [(EXACTLY if own and scale.grain < 1 else rough) * scale.precision for own in exact]
    return [*map(_on_whole_numbers, series, _lanes(series), reaches)]
