"""A series taken apart into its points, and put together again with only the changed ones measured."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from vizextract.export.places import pixel_of
from vizextract.geometry import Array
from vizextract.model.chart import PER_POINT, Chart, Series, Value
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.scene.track import Track
from vizextract.reading.values.measure import Frame
from vizextract.reading.values.remeasure import frame_of, is_mirrored, remeasure
from vizextract.relations.trend import relation_of, spearman
from vizextract.web.edits import Pixel

Ends = tuple[float | None, ...]
STILL = 2e-3  # pixels; a smaller step is only rounding


@dataclass(frozen=True)
class Row:
    """`known` holds those of x and y that stand as they are. The others are measured."""

    pixel: Pixel
    base: Pixel | None = None
    known: dict[str, Value] = field(default_factory=dict)
    x_errors: Ends | None = None
    y_errors: Ends | None = None
    boxes: Ends | None = None
    printed: float | None = None
    outliers: tuple[float, ...] | None = None
    samples: tuple[float, ...] | None = None
    z: float | None = None

    def without(self, name: str) -> "Row":
        return replace(self, known={key: value for key, value in self.known.items() if key != name})


def rows_of(series: Series) -> list[Row]:
    none = [None] * len(series.pixels)
    bases = none if series.bases is None else series.bases.tolist()
    known = [{"x": x, "y": y} for x, y in series.points] or [{} for _ in none]
    extras = [getattr(series, name) or none for name in PER_POINT]
    return [Row(*parts) for parts in zip(series.pixels.tolist(), bases, known, *extras, strict=False)]


def frame_for(chart: Chart, series: Series) -> Frame:
    return frame_of(chart, series.axis, is_mirrored(chart, series), series.x_axis)


def scale_for(frame: Frame, column: str) -> tuple[Scale | Categories | None, int]:
    """The scale of a column such as `x` or `y_low`, and which coordinate of a pixel runs along it."""
    return (frame.x, frame.axes[0]) if column.startswith("x") else (frame.y, frame.axes[1])


def straightened(pixel: Pixel, frame: Frame) -> Array:
    return np.asarray(frame.skew.straightened(np.array([pixel], float))[0])


def _carried(ends: Ends | None, old: Scale | Categories | None, new: Scale | Categories | None, step: float) -> Any:
    if ends is None or not isinstance(old, Scale) or not isinstance(new, Scale) or new.kind == "date":
        return None
    values = new.values(np.array([pixel_of(end, old) + step for end in ends])).tolist()
    numbers = tuple(new.number(value) if np.isfinite(value) else None for value in values)
    return numbers if (old.slope > 0) == (new.slope > 0) else numbers[::-1]


def carried(row: Row, name: str, old: Frame, new: Frame, step: float = 0.0) -> Row:
    """The row with its x or y to be measured again, `step` pixels further on, and its error bars and box following."""
    if name == "x":
        return replace(row.without("x"), x_errors=_carried(row.x_errors, old.x, new.x, step))
    errors, boxes = (_carried(ends, old.y, new.y, step) for ends in (row.y_errors, row.boxes))
    return replace(row.without("y"), y_errors=errors, boxes=boxes)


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
    chart = placed(chart, index, replace(old, points=(), pixels=pixels, bases=bases, **bare))  # its feet count too
    track = Track(old.mark, pixels, old.color, None, bases=bases, guide=old.guide, name=old.name, doubts=[*old.doubts])
    return remeasure(chart, track, old.axis, models, mirrored, old.x_axis)


def _with_known(series: Series, rows: list[Row]) -> Series:
    """The series with whatever its rows say in place of what was measured."""
    pairs = zip(rows, series.points, strict=False)  # there are none before both axes have a scale
    points: Any = tuple((row.known.get("x", x), row.known.get("y", y)) for row, (x, y) in pairs)
    columns: dict[str, Any] = {name: tuple(getattr(row, name) for row in rows) for name in PER_POINT}
    columns = {name: column for name, column in columns.items() if column.count(None) < len(rows)}
    if "boxes" in columns:  # a box whose numbers were never known is flat
        columns["boxes"] = tuple(row.boxes or (y,) * 5 for row, (_, y) in zip(rows, points, strict=False))
    return replace(series, points=points, **columns)


def with_rows(chart: Chart, index: int, rows: list[Row], models: Models, was: Chart | None = None) -> Chart:
    """The chart with these as a series' points, or without the series. `was` is the chart before its axes changed."""
    if not rows:
        return placed(chart, index, None)
    was = was or chart
    series = _with_known(_measured(chart, index, rows, models, is_mirrored(was, was.series[index])), rows)
    if series.printed and series.points:  # printed numbers rank finer than pixels do, as for the reader
        frame = frame_of(chart, series.axis)
        rho = spearman(series.pixels[:, frame.axes[0]] * frame.signs[0], np.array([y for _, y in series.points]))
        series = replace(series, spearman=round(rho, 3) + 0.0, relation=relation_of(rho))
    return placed(chart, index, series)
