"""Between the scales that measure and the `Axis` that a result keeps."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.model.chart import Axis, Value
from vizextract.model.stored import PIXEL_DIGITS
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.axes.dates import days_of, iso_date
from vizextract.reading.axes.scales import EXACT, Categories, Scale
from vizextract.reading.text.captions import unit_of

NOISE = 1e-12  # of an axis' range: the rounding error of a value


def axis_of(fit: AxisFit, scale: Scale | Categories | None) -> Axis:
    values: list[Value]
    if isinstance(scale, Scale):
        pixels, numbers = scale.pixels.tolist(), scale.values(scale.pixels)
        numbers[abs(numbers) < NOISE * np.ptp(numbers) * (scale.kind == "linear")] = 0
        timed = bool(abs(numbers - numbers.round()).max() > 1e-4)
        values = [
            iso_date(v, min(scale.precision, 0.1) if timed else 1) if scale.kind == "date" else float(f"{v:.12g}")
            for v in numbers
        ]
    elif scale:
        pixels, values = scale.pixels.tolist(), list(scale.labels)
    else:
        pixels, values = [tick.pixel for tick in fit.ticks], [tick.text for tick in fit.ticks]
    ticks = tuple((round(pixel, PIXEL_DIGITS), value) for pixel, value in zip(pixels, values, strict=True))
    if isinstance(scale, Scale):
        precision = float(f"{scale.precision * scale.grain:.2g}")
        labels = tuple((round(float(tick.pixel), PIXEL_DIGITS), tick.text) for tick in fit.ticks)
        return Axis(fit.label, scale.kind, unit_of(fit.label) or scale.unit, precision, ticks, labels)
    return Axis(fit.label, "category" if scale else None, unit_of(fit.label), None, ticks)


def level_of(value: Value, scale: str | None) -> float:
    """A value on its axis' straight form: itself, its logarithm or its days. NaN where it has no place there."""
    try:
        number = days_of(str(value)) if scale == "date" else float("nan" if value is None else value)
    except ValueError:
        return np.nan
    return number if scale != "log" else float(np.log10(number)) if number > 0 else np.nan


def pixel_of(value: Value, scale: Scale) -> float:
    """NaN where the value has no place on the scale."""
    return float(scale.place(np.array([level_of(value, scale.kind)]))[0])


def scale_of(axis: Axis) -> Scale | Categories | None:
    """Raises `InputError` for ticks that make no scale."""
    ticks = sorted(axis.ticks, key=lambda tick: tick[0])
    pixels = np.array([pixel for pixel, _ in ticks])
    if axis.scale is None or not ticks:
        return None
    if axis.scale == "category":
        return Categories(pixels, [None if label is None else str(label) for _, label in ticks])
    levels = np.array([level_of(value, axis.scale) for _, value in ticks])
    if not np.isfinite(levels).all():
        raise InputError(f"{ticks[int(np.isfinite(levels).argmin())][1]!r} has no place on a {axis.scale} axis")
    if len(ticks) < 2 or not np.diff(pixels).all() or abs(np.sign(np.diff(levels)).sum()) < len(ticks) - 1:
        raise InputError("an axis needs two or more ticks at different places, with their values in order")
    scale = Scale(axis.scale, pixels, levels, agreeing=len(ticks))
    return replace(scale, grain=EXACT if axis.precision and axis.precision < scale.precision / 10 else 1.0)
