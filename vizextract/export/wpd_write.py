"""Writes a WebPlotDigitizer project. That program works values out from pixels, so each point is put at its value."""

import io
import json
import tarfile
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from vizextract.axes.scales import Scale
from vizextract.axes.stored import level_of, scale_of
from vizextract.chart import Axis, Chart, Series, Value
from vizextract.export.tables import spreads
from vizextract.geometry import Array
from vizextract.result import Result
from vizextract.series.colors import rgb
from vizextract.values.remeasure import skew_of

FOLDER = "vizextract"
GROUPS = ("value", "left", "right", "lower", "upper", "q1", "q3")  # a point, then its `spreads`
DATE = "%Y/%m/%d %H:%M:%S"


def _straight(axis: Axis) -> Scale | None:
    scale = scale_of(axis)
    return (
        replace(scale, pixels=scale.pixels[[0, -1]], levels=scale.levels[[0, -1]]) if isinstance(scale, Scale) else None
    )


def _pixel(chart: Chart, x: float, y: float) -> dict[str, float]:
    """The pixel that lies at `x` along the chart's x axis and at `y` along its y axis."""
    skew, place = skew_of(chart), np.array([y, x] if chart.layout.horizontal else [x, y])
    (lean, rise), corner = skew.slopes, skew.corner
    across, down = np.linalg.solve([[1, -lean], [-rise, 1]], place - corner) + corner
    return {"x": float(across), "y": float(down)}


def _typed(scale: Scale, end: int) -> str:
    value = float(scale.values(scale.pixels)[end])
    return (datetime.min + timedelta(days=value)).strftime(DATE) if scale.kind == "date" else f"{value:.12g}"


def _axes(chart: Chart, x: Scale | None, y: Scale) -> dict[str, Any]:
    def point(along_x: float, along_y: float, dx: str, dy: str) -> dict[str, Any]:
        pixel = _pixel(chart, along_x, along_y)
        return {"px": pixel["x"], "py": pixel["y"], "dx": dx, "dy": dy, "dz": None}

    level, start = chart.layout.area.quad[3][:: 1 if chart.layout.horizontal else -1]
    ys = [point(start, y.pixels[end], _typed(x, 0) if x else "0", _typed(y, end)) for end in (1, 0)]
    if x is None:
        return {
            "type": "BarAxes",
            "isLog": y.kind == "log",
            "isRotated": any(chart.layout.skew),
            "calibrationPoints": ys,
        }
    xs = [point(x.pixels[end], level, _typed(x, end), _typed(y, 1)) for end in (0, 1)]
    logs = {"isLogX": x.kind == "log", "isLogY": y.kind == "log"}
    upright = not any(chart.layout.skew) and not chart.layout.horizontal
    return {"type": "XYAxes", **logs, "noRotation": upright, "calibrationPoints": xs + ys}


def _data(chart: Chart, series: Series, x: Scale | None, y: Scale) -> list[dict[str, Any]]:
    def place(scale: Scale, value: Value) -> Array:
        return np.asarray(scale.place(np.array([level_of(value, scale.kind)]))[0])

    data = []
    for index, (label, value) in enumerate(series.points):
        left, right, *levels = spreads(series, index)
        ends = [(label, value), (left, value), (right, value), *((label, level) for level in levels)]
        for group, (across, up) in enumerate(ends):
            if up is not None and (across is not None or (x is None and group not in (1, 2))):
                slot = place(x, across) if x else series.pixels[index, int(chart.layout.horizontal)]
                facts = {"value": [across, up]} if x else {"value": [up], "metadata": {"label": label or ""}}
                if np.isfinite([slot, height := place(y, up)]).all():
                    data.append({**_pixel(chart, float(slot), float(height)), **facts, "tuple": index, "group": group})
    return data


def _dataset(chart: Chart, series: Series, x: Scale | None, y: Scale | None) -> dict[str, Any]:
    data = _data(chart, series, x, y) if y else [{"x": across, "y": down} for across, down in series.pixels.tolist()]
    used = sorted({point.get("group", 0) for point in data})
    for point in data:
        if len(used) > 1:
            point["group"] = used.index(point["group"])
        else:
            point.pop("group", None), point.pop("tuple", None)
    return {
        "colorRGB": [*rgb(series.color).astype(int).tolist(), 255],
        "metadataKeys": ["label"] if y and not x else [],
        "data": data,
        **({"groupNames": [GROUPS[group] for group in used]} if len(used) > 1 else {}),
        "metadata": {"vizextract": {key: getattr(series, key) for key in ("name", "mark", "guide", "status")}},
        "autoDetectionData": None,
    }


def _add_chart(project: dict[str, Any], chart: Chart, source: str | None, number: int, file: int) -> None:
    x = _straight(chart.x_axis)
    for axis in (chart.y_axis, *([chart.y2_axis] if chart.y2_axis else [])):
        y = _straight(axis) if chart.x_axis.scale and all(len(one.pixels) for one in chart.series) else None
        name = f"Chart {number}" + " right" * (axis is chart.y2_axis) if y else ""
        facts = {"source": source, "title": chart.title, "x_label": chart.x_axis.label, "y_label": axis.label}
        if y:
            project["axesColl"].append(
                {"name": name, **_axes(chart, x, y), "metadata": {"vizextract": facts}, "file": file}
            )
        for rank, series in enumerate(chart.series, 1):
            if chart.axis_of(series) is axis:
                own = series.name or f"Series {rank}"
                own += f" ({number}.{rank})" * any(own == other["name"] for other in project["datasetColl"])
                project["datasetColl"].append(
                    {"name": own, "axesName": name, **_dataset(chart, series, x, y), "file": file}
                )


def write_project(results: Iterable[Result], file: BinaryIO) -> None:
    project: dict[str, Any] = {"version": [4, 2], "axesColl": [], "datasetColl": [], "measurementColl": []}
    images: list[str] = []
    with tarfile.open(fileobj=file, mode="w", format=tarfile.USTAR_FORMAT) as archive:

        def add(name: str, content: bytes) -> None:
            entry = tarfile.TarInfo(f"{FOLDER}/{name}")
            entry.size, entry.type, entry.mode = (
                (len(content), tarfile.REGTYPE, 0o644) if name else (0, tarfile.DIRTYPE, 0o755)
            )
            archive.addfile(entry, io.BytesIO(content))

        add("", b"")
        number = 0
        for result in results:
            for picture, charts in result.pictures():
                Image.fromarray(picture).save(image := io.BytesIO(), "PNG")
                images.append(f"chart-{len(images) + 1}.png")
                add(images[-1], image.getvalue())
                for chart in charts:
                    _add_chart(project, chart, result.source, number := number + 1, len(images) - 1)
        add("info.json", json.dumps({"version": [4, 0], "json": "wpd.json", "images": images}).encode())
        add("wpd.json", json.dumps(project).encode())
