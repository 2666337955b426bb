"""Reads a WebPlotDigitizer project. As in that program, values are worked out from the pixels."""

import io
import json
import re
import tarfile
from dataclasses import replace
from datetime import datetime
from typing import Any, get_args

import numpy as np

from vizextract.axes.scales import EXACT, Scale
from vizextract.axes.stored import scale_of
from vizextract.chart import Axis, Chart, Layout, Mark, ScaleKind, Series, Value
from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.documents import kind_of
from vizextract.networks import Models
from vizextract.relations.report import Relations
from vizextract.result import Result
from vizextract.series.colors import hex_color
from vizextract.series.track import Track
from vizextract.text.captions import unit_of
from vizextract.values.remeasure import remeasure, skew_of

PDF_ZOOM = 3.0  # at which that program draws a page
UNCHECKED = "It was read from a WebPlotDigitizer project, and not checked against the image."
Record = dict[str, Any]


def _ours(record: Record) -> Record:
    return dict((record.get("metadata") or {}).get("vizextract") or {})


def _axis(label: str | None, pixels: Array, typed: list[Any], log: bool) -> Axis:
    values: list[Value]
    kind: ScaleKind = "date" if re.search("[/:]", str(typed[0])) else "log" if log else "linear"
    if kind == "date":
        parts = [list(map(int, re.findall(r"\d+", text))) for text in typed]
        values = [datetime(*own, *[1] * (3 - len(own))).isoformat() for own in parts]  # type: ignore[misc]
    else:
        values = [float(text) for text in typed]
    axis = Axis(label, kind, unit_of(label), None, tuple(sorted(zip(pixels.tolist(), values, strict=True))))
    scale = scale_of(axis)
    assert isinstance(scale, Scale)
    return replace(axis, precision=float(f"{scale.precision * EXACT:.2g}"))


def _label(point: Record) -> str | None:
    facts = point.get("metadata") or {}
    label = facts[0] if isinstance(facts, list) else facts.get("label")
    return None if label in (None, "") else str(label)


def _empty_chart(axes: Record, datasets: list[Record], zoom: float) -> Chart:
    """The axes alone. A tilted pair of axes is a skew."""
    knots, facts = axes["calibrationPoints"], _ours(axes)
    places = np.array([(knot["px"], knot["py"]) for knot in knots], float)
    up, paired = places[-1] - places[-2], axes["type"] == "XYAxes"
    flat = bool(abs(up[0]) > abs(up[1]))
    along = places[1] - places[0] if paired else up[::-1] * (1, -1)
    level, upright = (up, along) if flat else (along, up)
    tilted = not axes.get("noRotation") if paired else axes.get("isRotated")
    skew = (float(upright[0] / upright[1]), float(level[1] / level[0])) if tilted else (0.0, 0.0)
    points = [point for dataset in datasets for point in dataset["data"]]
    area = Box.around(np.vstack([places, *((point["x"], point["y"]) for point in points)]))
    layout = Layout(Box(0, 0, *np.ceil(np.array(area[2:]) * 1.2 / zoom).tolist()), zoom, area, flat, skew)
    chart = Chart(
        facts.get("title"),
        Axis(None, None),
        Axis(None, None),
        (),
        "review",
        (UNCHECKED,),
        layout.to_source(area),
        layout,
    )
    places, x_label = skew_of(chart).straightened(places), facts.get("x_label")
    y = _axis(
        facts.get("y_label"),
        places[-2:, int(not flat)],
        [k["dy"] for k in knots[-2:]],
        axes.get("isLogY", axes.get("isLog")),
    )
    x = Axis(x_label, "category", unit_of(x_label))
    if paired:
        x = _axis(x_label, places[:2, int(flat)], [knot["dx"] for knot in knots[:2]], axes["isLogX"])
    return replace(chart, x_axis=x, y_axis=y, page=axes.get("page"), reader="person")


def _series(chart: Chart, dataset: Record, models: Models) -> Series:
    names, facts = [name.lower() for name in dataset.get("groupNames") or ["value"]], _ours(dataset)
    main = [point for point in dataset["data"] if not point.get("group")]
    main.sort(key=lambda point: point["y" if chart.layout.horizontal else "x"] * (facts.get("mark") != "line"))
    pixels = np.array([(point["x"], point["y"]) for point in main], float)
    others = {(point["tuple"], names[point["group"]]): point for point in dataset["data"] if point.get("group")}

    def ends(*groups: str) -> Array:
        found = [[others.get((point.get("tuple"), group), {}) for group in groups] for point in main]
        return np.array([[(end.get("x", np.nan), end.get("y", np.nan)) for end in own] for own in found], float)

    categorical, axis = chart.x_axis.scale == "category", int(not chart.layout.horizontal)
    mark = facts["mark"] if facts.get("mark") in get_args(Mark) else "bar" if categorical else "scatter"
    color = hex_color(np.array([(dataset.get("colorRGB") or [200, 0, 0])[:3]]))
    track = Track(mark, pixels, color, None, guide=bool(facts.get("guide")), name=facts.get("name", dataset["name"]))
    if mark == "box":
        track.boxes = np.concatenate([ends("lower", "q1"), pixels[:, None], ends("q3", "upper")], axis=1)
    for side, groups in ((1 - axis, ("left", "right")), (axis, ("lower", "upper"))):
        if set(groups) & set(names) and mark != "box":
            pairs = ends(*groups)[..., side]
            backwards = ((pairs - pixels[:, side, None]) * (1, -1) > 0).any(axis=1, keepdims=True)
            setattr(track, "xy"[side] + "_errors", np.where(backwards, pairs[:, ::-1], pairs))
    if categorical:
        slots = skew_of(chart).straightened(pixels)[:, 1 - axis].tolist()
        chart = replace(chart, x_axis=replace(chart.x_axis, ticks=tuple(zip(slots, map(_label, main), strict=True))))
    return remeasure(chart, track, "y", models)


def _chart(axes: Record, project: Record, zoom: float) -> Chart:
    datasets = [own for own in project["datasetColl"] if own["axesName"] == axes["name"] and own["data"]]
    chart, models = _empty_chart(axes, datasets, zoom), Models()
    chart = replace(chart, series=tuple(_series(chart, dataset, models) for dataset in datasets))
    return Relations().applied(chart, models)


def from_project(project: Record, images: list[tuple[str, bytes]]) -> list[Result]:
    """A result for each image, with a chart for each pair of axes."""
    try:
        if project.get("version", [3])[0] != 4:
            raise InputError("only projects of WebPlotDigitizer 4 and 5 can be read")
        results = []
        for file in sorted({axes.get("file", 0) for axes in project["axesColl"]}):
            name, image = images[file] if images else (None, None)
            zoom = PDF_ZOOM if image and kind_of(image[:1024]) == "pdf" else 1.0
            own = [axes for axes in project["axesColl"] if axes.get("file", 0) == file]
            charts = tuple(_chart(axes, project, zoom) for axes in own if axes["type"] in ("XYAxes", "BarAxes"))
            error = "axes other than XY and bar axes were left out" if len(charts) < len(own) else None
            results.append(Result(_ours(own[0]).get("source") or name, charts, error, content=image))
        return results
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise InputError(f"the WebPlotDigitizer project is damaged: {error!r}") from error


def from_tar(content: bytes) -> list[Result]:
    """Nothing is unpacked to disk."""
    try:
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            entries = [entry for entry in archive if entry.isreg() and not entry.issparse()]
            files = [(entry.name.rpartition("/")[2], archive.extractfile(entry).read()) for entry in entries]  # type: ignore[union-attr]
        project = json.loads(dict(files)["wpd.json"])
    except (tarfile.TarError, KeyError) as error:
        raise InputError("the archive is damaged, or holds no wpd.json") from error
    return from_project(project, [(name, image) for name, image in files if not name.endswith(".json")])
