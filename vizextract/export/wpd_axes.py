"""A chart's axes as WebPlotDigitizer's calibration, and back. That program knows only straight scales."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np

from vizextract.errors import InputError
from vizextract.export.places import moment_at
from vizextract.geometry import Array, Box
from vizextract.model.chart import Axis, Chart, Layout, ScaleKind, Value
from vizextract.reading.axes.scales import EXACT, Scale
from vizextract.reading.axes.stored import level_of, scale_of
from vizextract.reading.text.captions import unit_of
from vizextract.reading.values.remeasure import skew_of

Record = dict[str, Any]


def _straight(axis: Axis, values: list[Value], ends: tuple[float, ...]) -> Scale:
    """The scale through an axis' outer ticks. Without ticks, one that spreads the values between two pixels."""
    if isinstance(scale := scale_of(axis), Scale):
        return replace(scale, pixels=scale.pixels[[0, -1]], levels=scale.levels[[0, -1]])
    levels = [level for value in values if np.isfinite(level := level_of(value, axis.scale))] or [0.0]
    low, high = min(levels), max(levels)
    span = np.array([low, high if high > low else low + max(abs(low) / 2, 1)])
    pixels = np.array([ends[0], ends[1] + (ends[0] == ends[1])])
    order = np.argsort(pixels)
    return Scale(axis.scale if axis.scale in ("log", "date") else "linear", pixels[order], span[order])


def _typed(scale: Scale, end: int) -> str:
    value = float(scale.values(scale.pixels)[end])
    if scale.kind != "date":
        return f"{value:.12g}"
    return moment_at(value).isoformat(" ").replace("-", "/")


@dataclass(frozen=True)
class Calibration:
    """`x` is None for categories, which that program calls bar axes."""

    chart: Chart
    x: Scale | None
    y: Scale

    @classmethod
    def of(cls, chart: Chart, x_axis: Axis, y_axis: Axis) -> "Calibration":
        sharing = [one for one in chart.series if chart.x_axis_of(one) is x_axis and chart.axis_of(one) is y_axis]
        points = [point for one in sharing for point in one.points]
        area, horizontal, (lean, rise) = chart.layout.area, chart.layout.horizontal, chart.layout.skew
        x_ends, y_ends = (area[1::2], area[::2]) if horizontal else (area[::2], area[::-2])
        y = _straight(y_axis, [value for _, value in points], y_ends)
        if x_axis.scale != "category":
            return cls(chart, _straight(x_axis, [value for value, _ in points], x_ends), y)
        square = replace(
            chart.layout, skew=(-rise, rise) if horizontal else (lean, -lean)
        )  # bars are read at right angles
        return cls(replace(chart, layout=square), None, y)

    def pixel(self, x: float, y: float) -> list[float]:
        """The pixel that lies at `x` along the chart's x axis and at `y` along its y axis."""
        skew, level = skew_of(self.chart), (y, x) if self.chart.layout.horizontal else (x, y)
        (lean, rise), offset = skew.slopes, level - skew.corner
        return [*map(float, np.linalg.solve([[1, -lean], [-rise, 1]], offset) + skew.corner)]

    def record(self) -> Record:
        x, y, layout = self.x, self.y, self.chart.layout

        def knot(along_x: float, along_y: float, dx: str, dy: str) -> Record:
            return dict(zip(("px", "py", "dx", "dy", "dz"), (*self.pixel(along_x, along_y), dx, dy, None), strict=True))

        level, start = layout.area.quad[3][:: 1 if layout.horizontal else -1]
        low, high = np.argsort(y.levels)
        ys = [knot(start, y.pixels[end], _typed(x, 0) if x else "0", _typed(y, end)) for end in (low, high)]
        if x is None:
            return {"type": "BarAxes", "isLog": y.kind == "log", "isRotated": any(layout.skew), "calibrationPoints": ys}
        xs = [knot(x.pixels[end], level, _typed(x, end), _typed(y, low)) for end in (0, 1)]
        logs = {"isLogX": x.kind == "log", "isLogY": y.kind == "log"}
        upright = not any(layout.skew) and not layout.horizontal
        return {"type": "XYAxes", **logs, "noRotation": upright, "calibrationPoints": xs + ys}


def _date(text: str) -> str:
    """Of `yyyy/mm/dd hh:ii:ss`, or of its start."""
    if not re.match(r"\s*\d+/", text):
        raise InputError(f"the time {text!r} has no date")
    parts: list[Any] = list(map(int, re.findall(r"\d+", text)))
    if fraction := re.search(r":\d+:\d+(\.\d+)", text):
        parts[6] = int(float(fraction[1]) * 1e6)
    return datetime(*parts, *[1] * (3 - len(parts))).isoformat()


def _number(typed: Any) -> float:
    """That program takes the number that a text starts with, so `60%` is 60. A comma would cut it short there."""
    found = re.fullmatch(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(?:[^\d,^.\s].*)?", str(typed))
    if not found:
        raise InputError(f"the calibration value {typed!r} is not a plain number")
    return float(found[1])


def _axis(label: str | None, pixels: Array, typed: list[Any], log: bool) -> Axis:
    kind: ScaleKind = "date" if re.search("[/:]", str(typed[0])) else "log" if log else "linear"
    values: list[Value] = [_date(text) if kind == "date" else _number(text) for text in typed]
    axis = Axis(label, kind, unit_of(label), None, tuple(sorted(zip(pixels.tolist(), values, strict=True))))
    scale = scale_of(axis)
    assert isinstance(scale, Scale)
    return replace(axis, precision=float(f"{scale.precision * EXACT:.2g}"))


def calibrated(chart: Chart, axes: Record) -> Chart:
    """The chart with the scales of a project's axes, and its plot area grown to hold them. A tilt becomes a skew."""
    if axes["type"] not in ("XYAxes", "BarAxes"):
        raise InputError("only XY and bar axes can be read")
    knots, paired = axes["calibrationPoints"], axes["type"] == "XYAxes"
    places = np.array([(knot["px"], knot["py"]) for knot in knots], float).reshape(4 if paired else 2, 2)
    up = places[-1] - places[-2]
    horizontal, along = bool(abs(up[0]) > abs(up[1])), places[1] - places[0] if paired else up[::-1] * (1, -1)
    (run, rise), (lean, height) = (up, along) if horizontal else (along, up)
    if not run or not height or abs(lean * rise) >= abs(run * height):
        raise InputError("its calibration points do not span two directions")
    tilted = not axes.get("noRotation") if paired else axes.get("isRotated")
    skew = (float(lean / height) + 0.0, float(rise / run) + 0.0) if tilted else (0.0, 0.0)
    area = chart.layout.area.joined(Box.around(places))
    chart = replace(chart, layout=Layout(chart.layout.region, chart.layout.zoom, area, horizontal, skew))
    places, label = skew_of(chart).straightened(places), chart.x_axis.label
    x = Axis(label, "category", unit_of(label))
    if paired:
        x = _axis(label, places[:2, int(horizontal)], [knot["dx"] for knot in knots[:2]], axes.get("isLogX", False))
    log = axes.get("isLogY" if paired else "isLog", False)
    y = _axis(chart.y_axis.label, places[-2:, int(not horizontal)], [knot["dy"] for knot in knots[-2:]], log)
    if y.scale == "date":
        raise InputError("dates can be read only on the x axis")
    return replace(chart, x_axis=x, y_axis=y, box=chart.layout.to_source(area))
