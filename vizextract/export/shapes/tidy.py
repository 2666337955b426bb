"""The tidy table: a row for each point."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from vizextract.export.places import spreads
from vizextract.export.shapes.rows import PLACE, Columns, Rows, Say, reasons_for
from vizextract.export.shapes.shape import Shape
from vizextract.model.chart import Chart, Series
from vizextract.model.describing import series_names

SPREADS = ("x_low", "x_high", "y_low", "y_high", "y_q1", "y_q3")
COLUMNS: Columns = {
    **PLACE, "title": "string", "x_label": "string", "y_label": "string", "series_number": "Int64", "series": "string",
    "mark": "string", "guide": "bool", "relation": "string", "status": "string", "x_scale": "string", "x": "object",
    "y": "float64", **dict.fromkeys(SPREADS, "float64"), "error_bars": "string", "sample_size": "string",
    "doi": "string", "x_unit": "string", "y_unit": "string", "y_scale": "string", "y_category": "string",
    "z": "float64", "z_label": "string", "z_unit": "string", "pooled": "bool", "samples": "string",
    "outliers": "string", "censored": "string", "at_risk": "string", "reasons": "string",
}  # fmt: skip


def _as_json(lists: Sequence[Sequence[Any]]) -> list[str | None]:
    return [json.dumps(list(members)) if members else None for members in lists]


def _by_corner(series: Series, entries: Sequence[Any], times: Sequence[float]) -> list[str | None]:
    """Hands each entry to the last point that is not later than its time."""
    corners = np.maximum.accumulate([x if isinstance(x, float | int) else 0.0 for x, _ in series.points])
    handed = defaultdict(list)
    for entry, index in zip(entries, np.searchsorted(corners, times, side="right") - 1, strict=True):
        handed[max(int(index), 0)].append(entry)
    return _as_json([handed[index] for index in range(len(corners))])


def _points(series: Series, categories_on_y: bool) -> dict[str, Sequence[Any]]:
    indices = range(len(series.points))
    own: dict[str, Sequence[Any]] = {"x": [x for x, _ in series.points]}
    own["y_category" if categories_on_y else "y"] = [y for _, y in series.points]
    if series.x_errors or series.y_errors or series.boxes:
        own |= zip(SPREADS, zip(*(spreads(series, index) for index in indices), strict=True), strict=True)
    if series.z:
        own["z"] = series.z
    if series.pooled:
        own["pooled"] = [index in series.pooled for index in indices]
    if series.samples:
        own["samples"] = _as_json(series.samples)
    if series.outliers:
        own["outliers"] = _as_json(series.outliers)
    if series.censored:
        own["censored"] = _by_corner(series, series.censored, series.censored)
    if series.at_risk:
        own["at_risk"] = _by_corner(series, series.at_risk, [time for time, _ in series.at_risk])
    return own


def tidy_rows(chart: Chart, _shape: Shape, _say: Say) -> Iterator[Rows]:
    for number, (series, name) in enumerate(zip(chart.series, series_names(chart), strict=True), 1):
        if not series.points:
            continue
        x_axis, y_axis = chart.x_axis_of(series), chart.axis_of(series)
        shared = {
            "title": chart.title, "error_bars": chart.error_bars,
            "sample_size": series.sample_size or chart.sample_size,
            "series_number": number, "series": name, "mark": series.mark, "guide": series.guide, "pooled": False,
            "relation": series.relation, "status": series.status, "reasons": reasons_for(chart, series),
            "x_label": x_axis.label, "x_unit": x_axis.unit, "x_scale": x_axis.scale,
            "y_label": y_axis.label, "y_unit": y_axis.unit, "y_scale": y_axis.scale,
        }  # fmt: skip
        if series.z and chart.z_axis:
            shared |= {"z_label": chart.z_axis.label, "z_unit": chart.z_axis.unit}
        yield Rows(_points(series, y_axis.scale in ("category", "date")), shared, x_axis.scale)
