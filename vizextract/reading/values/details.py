"""What a series may have beside its points: observations, outliers, pooled estimates and a survival curve's counts."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.model.chart import Series
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.scene.track import Track


def _lists(places: list[Array] | None, scale: Scale, axis: int) -> tuple[tuple[float, ...], ...] | None:
    if places is None:
        return None
    return tuple(tuple(map(scale.number, np.sort(scale.values(own[:, axis])))) for own in places)


def with_details(series: Series, track: Track, x: Scale | Categories | None, y: Scale, axis: int) -> Series:
    """`axis` is the coordinate of a pixel that y measures."""
    samples, outliers = _lists(track.samples, y, axis), _lists(track.outliers, y, axis)
    series = replace(series, samples=samples, outliers=outliers, pooled=track.pooled)
    if samples and not track.summed:  # on a log axis, the mean of the places is not that of the values
        means = (y.number(float(np.mean(own))) for own in samples)
        series = replace(series, points=tuple((at, mean) for (at, _), mean in zip(series.points, means, strict=True)))
    if isinstance(x, Scale) and track.censored is not None:
        series = replace(series, censored=tuple(map(x.number, x.values(track.censored[:, 0]))))
    if isinstance(x, Scale) and track.at_risk is not None:
        times = map(x.number, x.values(track.at_risk[:, 0]))
        series = replace(series, at_risk=tuple(zip(times, map(int, track.at_risk[:, 1]), strict=True)))
    return series
