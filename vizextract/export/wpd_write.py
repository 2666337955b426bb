"""Writes a WebPlotDigitizer project. That program works values out from pixels, so each point is put at its value."""

import io
import json
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import Image

from vizextract.errors import InputError
from vizextract.export.places import DAY, category_slots, spreads
from vizextract.export.wpd_axes import Calibration, Record
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series, Value
from vizextract.model.result import Result
from vizextract.model.stored import plain
from vizextract.reading.axes.dates import days_of
from vizextract.reading.axes.stored import pixel_of
from vizextract.reading.scene.colors import rgb

FOLDER = "vizextract"
GROUPS = ("value", "left", "right", "lower", "upper", "q1", "q3")  # a point, then its `spreads`
KEPT = ("title", "page", "panel", "figure", "caption", "error_bars", "sample_size")  # of a chart, in the metadata
POINT_DETAILS = ("samples", "outliers", "z")  # which that program cannot compute, so they are a point's metadata
SERIES_DETAILS = ("censored", "at_risk")
_SIDES = {"x": "", "x2": " top", "y": "", "y2": " right", "y3": " third"}
_EPOCH = days_of("1970")


def _along_x(axes: Calibration, series: Series) -> list[float]:
    """Each point's pixel along the x axis. Categories that have none are spread over the plot area."""
    chart, side = axes.chart, int(axes.chart.layout.horizontal)
    if axes.x:
        return [pixel_of(x, axes.x) for x, _ in series.points]
    if len(series.pixels) and series.mark != "pie":
        return list(map(float, series.pixels[:, side]))
    (labels, slots), (start, end) = category_slots(chart), chart.layout.area[side::2]
    return [start + (slot + 0.5) / len(labels) * (end - start) for slot in slots[chart.series.index(series)]]


def _stated(axes: Calibration, x: Value, y: Value) -> Record:
    """A point's values as that program stores them. Its dates are milliseconds."""
    if axes.x is None:
        return {"value": [y], "metadata": {"label": x or ""}}
    return {"value": [round((days_of(str(x)) - _EPOCH) * DAY * 1000) if axes.x.kind == "date" else x, y]}


def _details(series: Series, index: int) -> Record:
    details = {name: plain(getattr(series, name)[index]) for name in POINT_DETAILS if getattr(series, name)}
    return details if series.pooled is None else details | {"pooled": index in series.pooled}


def _data(axes: Calibration, series: Series, along: list[float]) -> Iterator[Record]:
    """Each point, and each end of its error bars or box, with its place in `GROUPS`."""
    for index, ((x, y), place) in enumerate(zip(series.points, along, strict=True)):
        left, right, *heights = spreads(series, index)
        sideways = [(end, y, pixel_of(end, axes.x) if axes.x else np.nan) for end in (left, right)]
        ends = [(x, y, place), *sideways, *((x, end, place) for end in heights)]
        for group, (across, up, at) in enumerate(ends):
            if np.isfinite([at, height := pixel_of(up, axes.y)]).all():
                pixel = axes.pixel(at, height)
                point = {"x": pixel[0], "y": pixel[1], **_stated(axes, across, up), "tuple": index, "group": group}
                if not group and (details := _details(series, index)):
                    point["metadata"] = point.get("metadata", {}) | details
                yield point


def _grouped(data: list[Record]) -> Record:
    """A data set names only the groups that it uses, and none if it has only points."""
    used = sorted({point["group"] for point in data})
    if len(used) < 2:
        return {"data": [{key: own for key, own in point.items() if key not in ("tuple", "group")} for point in data]}
    data = [point | {"group": used.index(point["group"])} for point in data]
    return {"data": data, "groupNames": [GROUPS[group] for group in used]}


def _dataset(axes: Calibration | None, series: Series) -> Record:
    if axes:
        along = _along_x(axes, series)
        points, keep_order = _grouped(list(_data(axes, series, along))), along != sorted(along)
    else:
        points, keep_order = {"data": [{"x": x, "y": y} for x, y in series.pixels.tolist()]}, True
    facts = {key: getattr(series, key) for key in ("name", "mark", "guide", "status")}
    facts |= {key: plain(getattr(series, key)) for key in SERIES_DETAILS if getattr(series, key) is not None}
    keys = [*(["label"] if axes and not axes.x else []), *(_details(series, 0) if axes else ())]
    return {
        "colorRGB": [*rgb(series.color).astype(int).tolist(), 255],
        "metadataKeys": keys,
        **points,
        "metadata": {"vizextract": facts | {"keep_order": keep_order}},
        "autoDetectionData": None,
    }


def _cells_as_points(chart: Chart) -> Chart:
    """That program has no colour scale, so each cell of a heat map becomes a labelled point on an axis of z."""
    cells = next((series for series in chart.series if series.mark == "cell" and series.points and series.z), None)
    if cells is None:
        return chart
    values = zip(cells.points, cells.z or (), strict=True)
    points = tuple((f"{x} / {y}", z) for (x, y), z in values if z is not None)
    series = replace(cells, mark="scatter", points=points, pixels=np.empty((0, 2)), z=None, printed=None)
    z_axis = chart.z_axis or Axis(None, "linear")
    x_axis, y_axis = Axis(None, "category"), Axis(z_axis.label, z_axis.scale, z_axis.unit)
    return replace(chart, series=(series,), x_axis=x_axis, y_axis=y_axis, z_axis=None)


class _Project:
    def __init__(self) -> None:
        self.axes: list[Record] = []
        self.datasets: dict[str, Record] = {}
        self._charts = 0

    def add(self, result: Result, chart: Chart, file: int) -> None:
        """Each x axis makes a pair with each y axis. A series without numbers is bound to none."""
        self._charts += 1
        facts = {key: getattr(chart, key) for key in KEPT} | {"source": result.source, "doi": result.doi}
        facts |= {"region": chart.layout.region, "zoom": chart.layout.zoom, "area": chart.layout.area}
        pairs: dict[str, Calibration] = {}
        for rank, series in enumerate(chart.series, 1):
            x_axis, axis = chart.x_axis_of(series), chart.axis_of(series)
            pair = f"Chart {self._charts}{_SIDES[series.x_axis]}{_SIDES[series.axis]}" if series.points else ""
            if pair and pair not in pairs:
                pairs[pair] = Calibration.of(chart, x_axis, axis)
                labels = {"x_label": x_axis.label, "y_label": axis.label, "y_scale": axis.scale}
                metadata = {"vizextract": facts | labels | {"z_axis": plain(chart.z_axis)}}
                self.axes.append({"name": pair, **pairs[pair].record(), "metadata": metadata, "file": file})
            name = series.name or f"Series {rank}"
            while name in self.datasets:
                name += f" ({self._charts}.{rank})"
            self.datasets[name] = {"name": name, "axesName": pair, **_dataset(pairs.get(pair), series), "file": file}

    def record(self) -> Record:
        return {
            "version": [4, 2],
            "axesColl": self.axes,
            "datasetColl": [*self.datasets.values()],
            "measurementColl": [],
        }


def _pictures(result: Result) -> Iterator[tuple[Array, list[Chart]]]:
    try:
        yield from result.pictures()
    except InputError as error:
        raise InputError(f"a WebPlotDigitizer project needs the image {result.source or 'itself'}: {error}") from error


def _add(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    entry = tarfile.TarInfo(f"{FOLDER}/{name}")
    entry.size, entry.type, entry.mode = (len(content), tarfile.REGTYPE, 0o644) if name else (0, tarfile.DIRTYPE, 0o755)
    archive.addfile(entry, io.BytesIO(content))


def write_project(results: Iterable[Result], file: BinaryIO) -> None:
    project, images = _Project(), list[str]()
    with tarfile.open(fileobj=file, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        _add(archive, "", b"")
        for result in results:
            for picture, charts in _pictures(result):
                for chart in charts:
                    project.add(result, _cells_as_points(chart), len(images))
                Image.fromarray(picture).save(image := io.BytesIO(), "PNG")
                images.append(f"chart-{len(images) + 1}.png")
                _add(archive, images[-1], image.getvalue())
        _add(archive, "info.json", json.dumps({"version": [4, 0], "json": "wpd.json", "images": images}).encode())
        _add(archive, "wpd.json", json.dumps(project.record()).encode())
