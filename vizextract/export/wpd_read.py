"""Reads a WebPlotDigitizer project: a chart for each pair of axes."""

import io
import json
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from vizextract.errors import InputError
from vizextract.export.wpd_axes import Record, calibrated
from vizextract.export.wpd_series import ours, pixels_of, point_facts, series_of
from vizextract.export.wpd_write import KEPT
from vizextract.geometry import Box
from vizextract.inputs.documents import HEAD, kind_of, open_document
from vizextract.model.chart import Axis, Chart, Layout
from vizextract.model.doubts import Doubt
from vizextract.model.result import Result
from vizextract.model.stored import FURTHEST_PIXEL, validated
from vizextract.networks import Models
from vizextract.relations.report import Relations

PDF_ZOOM = 3.0  # at which that program draws a page
UNCHECKED = Doubt("imported", "It was read from a WebPlotDigitizer project, and not checked against the image.")
UNBOUND = Doubt("axis_unread", "Its data sets are bound to no axes.")
OVERRIDDEN = "Values that were typed into the project are not used; each point has the value of its pixel."


def _layout(axes: Record, datasets: list[Record], image: bytes | None) -> Layout:
    """The picture is the one that we noted, or else the whole page."""
    facts, knots = ours(axes), [{"x": knot["px"], "y": knot["py"]} for knot in axes.get("calibrationPoints", [])]
    pixels = pixels_of(knots + [point for dataset in datasets for point in dataset["data"]])
    if not (abs(pixels) < FURTHEST_PIXEL).all():
        raise InputError("a point lies far outside the image")
    if "region" in facts:
        return Layout(Box(*facts["region"]), facts["zoom"], Box(*facts["area"]))
    zoom = PDF_ZOOM if (kind_of(image[:HEAD]) == "pdf" if image else "page" in axes) else 1.0
    size = tuple(np.ceil(pixels.max(axis=0) / zoom + 1).tolist())
    with suppress(InputError), open_document(image or b"") as document:
        size = document.size(axes.get("page") or 1)
    return Layout(Box(0, 0, *size), zoom, Box.around(pixels))


def _chart(axes: Record, datasets: list[Record], image: bytes | None, models: Models) -> Chart:
    """`axes` has no type for the data sets that are bound to none."""
    facts, layout = {"page": axes.get("page")} | ours(axes), _layout(axes, datasets, image)
    x, y = Axis(facts.get("x_label"), None), Axis(facts.get("y_label"), None)
    chart = Chart(None, x, y, (), "uncalibrated", (UNBOUND,), layout.to_source(layout.area), layout, reader="person")
    if "type" in axes:
        chart = replace(calibrated(chart, axes), status="review", own_doubts=(UNCHECKED,))
    series = tuple(one for dataset in datasets for one in series_of(chart, dataset, models))
    typed = any(point_facts(point, dataset).get("overrides") for dataset in datasets for point in dataset["data"])
    kept: Record = {key: facts.get(key) for key in KEPT}
    if facts.get("y_scale") == "relative" and chart.y_axis.scale == "linear":
        kept["y_axis"] = replace(chart.y_axis, scale="relative")
    if facts.get("z_axis"):
        kept["z_axis"] = validated(Axis, facts["z_axis"], "axis")
    chart = replace(chart, series=series, notes=(OVERRIDDEN,) if typed else (), **kept)
    return validated(Chart, Relations().applied(chart, models).to_dict(), "chart")


def _bound(project: Record) -> Iterator[tuple[Record, list[Record]]]:
    """Each pair of axes with its data sets; then, for each page, the data sets that have none."""
    datasets, loose = defaultdict[str, list[Record]](list), defaultdict[Any, list[Record]](list)
    names = {axes["name"] for axes in project["axesColl"]}
    for dataset in (dataset for dataset in project.get("datasetColl", []) if dataset["data"]):
        place = tuple((key, dataset[key]) for key in ("file", "page") if key in dataset)
        (datasets[dataset["axesName"]] if dataset.get("axesName") in names else loose[place]).append(dataset)
    yield from ((axes, datasets[axes["name"]]) for axes in project["axesColl"])
    yield from (({"name": "", **dict(place)}, own) for place, own in loose.items())


def _results(project: Record, images: list[tuple[str, bytes]]) -> list[Result]:
    results, models = dict[object, Result](), Models()
    for axes, datasets in sorted(_bound(project), key=lambda pair: pair[0].get("file", 0)):
        file, facts = axes.get("file", 0), ours(axes)
        name, image = images[file] if images else (None, None)
        cut_out = facts.get("zoom", 1) != 1 or any(facts.get("region", ())[:2]) or bool(facts.get("page"))
        source, doi = (str(facts[key]) if facts.get(key) else None for key in ("source", "doi"))
        key = source if cut_out and source else file  # the figures of one document are one result again
        result = results.get(key) or Result(source or name, (), None, doi, None if cut_out else image)
        try:
            results[key] = replace(result, charts=(*result.charts, _chart(axes, datasets, image, models)))
        except InputError as error:
            errors = filter(None, [result.error, f"the axes {axes['name']!r} were left out: {error}"])
            results[key] = replace(result, error="; ".join(errors))
    if results and not any(result.charts for result in results.values()):
        raise InputError(next(iter(results.values())).error)
    return list(results.values())


def from_project(project: Record, images: list[tuple[str, bytes]]) -> list[Result]:
    """A result for each of its images, which are given with their names."""
    try:
        if project.get("version", [3])[0] != 4:
            raise InputError("only projects of WebPlotDigitizer 4 and 5 can be read")
        with np.errstate(all="ignore"):
            return _results(project, images)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"the WebPlotDigitizer project is damaged: {cause}") from error


def from_tar(content: bytes) -> list[Result]:
    """Nothing is unpacked to disk."""
    try:
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            streams = [(one.name, archive.extractfile(one)) for one in archive if one.isreg() and not one.issparse()]
            files = [(name.rpartition("/")[2], stream.read()) for name, stream in streams if stream]
        project = json.loads(dict(files)["wpd.json"])
    except (tarfile.TarError, KeyError, ValueError, RecursionError) as error:
        raise InputError("the archive is damaged, or holds no wpd.json") from error
    return from_project(project, [(name, image) for name, image in files if not name.endswith(".json")])
