"""A series taken apart into its points, and put together again with only the changed ones measured."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, TypeGuard

import numpy as np

from vizextract.geometry import Array
from vizextract.model.chart import PER_POINT, Axis, Chart, Series, Value
from vizextract.model.stored import PIXEL_DIGITS
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import pixel_of, scale_of
from vizextract.reading.scene.track import Track
from vizextract.reading.values.measure import Frame
from vizextract.reading.values.remeasure import frame_of, is_mirrored, remeasure
from vizextract.relations.trend import relation_of, spearman
from vizextract.web.edits import LISTS, Pixel

Ends = tuple[float | None, ...]
STILL = 2e-3  # pixels; a smaller step is only rounding
TABULAR = ("pie", "cell")  # the marks whose numbers are not measured from their places
RESCALED = 0.005  # pixels by which a number may stray when its axis changes; so little that changing back restores it
BESIDE = {"x": ("x_errors",), "y": ("y_errors", "boxes", "outliers", "samples")}  # the fields that each axis measures


@dataclass(frozen=True)
class Row:
    """`known` holds those of x and y that stand as they are. The others are measured."""

    pixel: Pixel
    base: Pixel | None = None
    known: dict[str, Value] = field(default_factory=dict, hash=False)
    x_errors: Ends | None = None
    y_errors: Ends | None = None
    boxes: Ends | None = None
    printed: float | None = None
    outliers: tuple[float, ...] | None = None
    samples: tuple[float, ...] | None = None
    z: float | None = None
    unscaled: dict[Any, Ends] | None = field(default=None, hash=False)
    pooled: bool = False

    def without(self, name: str) -> "Row":
        return replace(self, known={key: value for key, value in self.known.items() if key != name})

    def is_stacked(self, frame: Frame) -> bool:
        return self.base is not None and self.base[frame.axes[1]] != frame.baseline


def rows_of(series: Series) -> list[Row]:
    columns: dict[str, Any] = {name: getattr(series, name) for name in PER_POINT if getattr(series, name)}
    if series.bases is not None:
        columns["base"] = [*map(tuple, series.bases.tolist())]
    if series.points:
        columns["known"] = [{"x": x, "y": y} for x, y in series.points]
    pooled = set(series.pooled or ())
    return [
        Row((left, top), pooled=point in pooled, **{name: column[point] for name, column in columns.items()})
        for point, (left, top) in enumerate(series.pixels.tolist())
    ]


def frame_for(chart: Chart, series: Series, mirrored: bool | None = None) -> Frame:
    return frame_of(chart, series.axis, is_mirrored(chart, series) if mirrored is None else mirrored, series.x_axis)


def scale_for(frame: Frame, column: str) -> tuple[Scale | Categories | None, int]:
    """The scale of a column such as `x` or `y_low`, and which coordinate of a pixel runs along it."""
    return (frame.x, frame.axes[0]) if column.startswith("x") else (frame.y, frame.axes[1])


def straightened(pixel: Pixel, frame: Frame) -> Array:
    return np.asarray(frame.skew.straightened(np.array([pixel], float))[0])


def _has_numbers(scale: Scale | Categories | None) -> TypeGuard[Scale]:
    return isinstance(scale, Scale) and scale.kind != "date"


def shortest_at(pixel: float, scale: Scale, slack: float) -> float:
    """The value with the fewest digits that lies within `slack` pixels of a place on a scale of numbers."""
    low, high = sorted(scale.values(np.array([pixel - slack, pixel + slack])).tolist())
    if not 0 < high - low < math.inf:
        return low
    digits = math.ceil(-math.log10(high - low))
    shorter = round((low + high) / 2, digits - 1)
    return (shorter if low <= shorter <= high else round((low + high) / 2, digits)) + 0.0


def _pixels_of(numbers: Ends, scale: Scale) -> list[float]:
    """In rising order for an error bar or a box, with NaN for a missing end."""
    return [pixel_of(number, scale) for number in numbers][:: 1 if scale.slope > 0 else -1]


def _numbers_at(pixels: list[float], scale: Scale, exact: bool = False) -> Ends:
    """The reverse of `_pixels_of`. Unless they are `exact`, they are rounded as the reader's are."""
    numbers: list[float | None] = []
    for pixel, value in zip(pixels, scale.values(np.array(pixels)).tolist(), strict=True):
        if not math.isfinite(value):
            numbers.append(None)
        else:
            numbers.append(shortest_at(pixel, scale, RESCALED * scale.grain) if exact else scale.number(value))
    return tuple(numbers[:: 1 if scale.slope > 0 else -1])


def carried(row: Row, name: str, old: Frame, new: Frame, step: float = 0.0) -> Row:
    """The row with its x or y to be measured again, `step` pixels further on, and the numbers beside it following.

    Those that the new axis has no numbers for are kept as distances from the point.
    """
    (before, axis), (after, _) = scale_for(old, name), scale_for(new, name)
    changes: dict[str, Any] = {}
    for own in (own for own in BESIDE[name] if getattr(row, own) and _has_numbers(before)):
        assert isinstance(before, Scale)
        pixels = [pixel + step for pixel in _pixels_of(getattr(row, own), before)]
        if _has_numbers(after):
            changes[own] = _numbers_at(pixels, after, exact=not step)
        else:
            reaches = np.subtract(pixels, straightened(row.pixel, old)[axis]).round(PIXEL_DIGITS).tolist()
            ends = tuple(reach if math.isfinite(reach) else None for reach in reaches)
            changes |= {own: None, "unscaled": (changes.get("unscaled") or row.unscaled or {}) | {own: ends}}
    return replace(row.without(name), **changes)


def _scaled(row: Row, frame: Frame) -> Row:
    """The row with numbers for those of its distances that now have an axis of numbers."""
    changes: dict[str, Any] = {}
    for name, reaches in (row.unscaled or {}).items():
        scale, axis = scale_for(frame, name)
        if _has_numbers(scale):
            start = float(straightened(row.pixel, frame)[axis])
            changes[name] = _numbers_at([math.nan if reach is None else start + reach for reach in reaches], scale)
    left = {name: reaches for name, reaches in (row.unscaled or {}).items() if name not in changes}
    return replace(row, unscaled=left or None, **changes) if changes else row


def moved(row: Row, to: Pixel, frame: Frame) -> Row:
    steps = straightened(to, frame) - straightened(row.pixel, frame)
    for name, axis in zip("xy", frame.axes, strict=True):
        if abs(steps[axis]) > STILL:
            row = carried(row, name, frame, frame, steps[axis])
            row = replace(row, printed=None) if name == "y" else row
    if row.base is not None:
        row = replace(row, base=(row.base[0], to[1]) if frame.horizontal else (to[0], row.base[1]))
    return replace(row, pixel=to)


def placed(chart: Chart, index: int, series: Series | None) -> Chart:
    """The chart with a series at that place, which may be one past the last; or with none there."""
    return replace(chart, series=(*chart.series[:index], *([series] if series else []), *chart.series[index + 1 :]))


def _measured(chart: Chart, index: int, rows: list[Row], models: Models, mirrored: bool) -> Series:
    """The series with every value taken from its rows' pixels."""
    old, pixels = chart.series[index], np.array([row.pixel for row in rows], float)
    bases = None if rows[0].base is None else np.array([row.base or row.pixel for row in rows], float)
    bare: dict[str, Any] = dict.fromkeys(PER_POINT)
    chart = placed(
        chart, index, replace(old, pooled=None, points=(), pixels=pixels, bases=bases, **bare)
    )  # its feet count too
    track = Track(old.mark, pixels, old.color, None, bases=bases, guide=old.guide, name=old.name, doubts=[*old.doubts])
    new = remeasure(chart, track, old.axis, models, mirrored, old.x_axis)
    return replace(new, censored=old.censored, at_risk=old.at_risk, doubts=old.doubts)


def _with_known(series: Series, rows: list[Row]) -> Series:
    """The series with whatever its rows say in place of what was measured."""
    pairs = zip(rows, series.points, strict=False)  # there are none before both axes have a scale
    points: Any = tuple((row.known.get("x", x), row.known.get("y", y)) for row, (x, y) in pairs)
    columns: dict[str, Any] = {name: tuple(getattr(row, name) for row in rows) for name in PER_POINT}
    columns = {name: column for name, column in columns.items() if column.count(None) < len(rows)}
    if "boxes" in columns:  # a box whose numbers were never known is flat
        columns["boxes"] = tuple(row.boxes or (y,) * 5 for row, (_, y) in zip(rows, points, strict=False))
    for name in set(LISTS) & set(columns):
        columns[name] = tuple(numbers or () for numbers in columns[name])
    pooled = tuple(point for point, row in enumerate(rows) if row.pooled)
    return replace(series, points=points, pooled=pooled or None, **columns)


def _labels_at(pixels: Array, axis: Axis) -> list[Value]:
    """The values of some pixels of a heat map's axis."""
    scale = scale_of(axis)
    if isinstance(scale, Scale):
        return [scale.written(value) for value in scale.values(pixels)]
    return [scale.labels[slot] for slot in scale.slots(pixels)] if scale else [None] * len(pixels)


def _tabulated(chart: Chart, old: Series, rows: list[Row]) -> Series:
    """A pie or a heat map with other rows."""
    pixels = np.array([row.pixel for row in rows], float)
    points: Any = tuple(
        zip(_labels_at(pixels[:, 0], chart.x_axis), _labels_at(pixels[:, 1], chart.y_axis), strict=True)
    )
    bare: dict[str, Any] = dict.fromkeys(PER_POINT)
    series = _with_known(replace(old, points=points, pixels=pixels, status="review", **bare), rows)
    if old.mark == "cell":
        return replace(series, z=tuple(row.z for row in rows))
    rho = spearman(np.arange(len(rows)), np.array([share for _, share in series.points]))
    return replace(series, spearman=round(rho, 3) + 0.0, relation=relation_of(rho))


def with_rows(chart: Chart, index: int, rows: list[Row], models: Models, was: Chart | None = None) -> Chart:
    """The chart with these as a series' points, or without the series. `was` is the chart before its axes changed."""
    if not rows:
        return placed(chart, index, None)
    if chart.series[index].mark in TABULAR:
        return placed(chart, index, _tabulated(chart, chart.series[index], rows))
    was = was or chart
    mirrored = is_mirrored(was, was.series[index])
    series = _measured(chart, index, rows, models, mirrored)
    frame = frame_for(chart, series, mirrored)
    series = _with_known(series, [_scaled(row, frame) for row in rows] if series.points else rows)
    if series.printed and series.points:  # printed numbers rank finer than pixels do, as for the reader
        rho = spearman(series.pixels[:, frame.axes[0]] * frame.signs[0], np.array([y for _, y in series.points]))
        series = replace(series, spearman=round(rho, 3) + 0.0, relation=relation_of(rho))
    return placed(chart, index, series)
