"""A WebPlotDigitizer data set as series. As in that program, values are worked out from the pixels."""

from dataclasses import replace
from typing import get_args

import numpy as np

from vizextract.export.wpd_axes import Record
from vizextract.export.wpd_write import GROUPS
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Mark, Series
from vizextract.networks import Models
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.track import Track
from vizextract.reading.values.remeasure import remeasure

USUAL_COLOR = (200, 0, 0)  # that program's


def ours(record: Record) -> Record:
    """What vizextract noted in a project that it wrote."""
    return dict((record.get("metadata") or {}).get("vizextract") or {})


def pixels_of(points: list[Record]) -> Array:
    return np.array([(point["x"], point["y"]) for point in points], float).reshape(-1, 2)


def point_facts(point: Record, dataset: Record) -> Record:
    """Old projects hold them as a list, in the order of the data set's keys."""
    facts = point.get("metadata") or {}
    pairs = zip(dataset.get("metadataKeys") or ["label"], facts, strict=False) if isinstance(facts, list) else None
    return {key.lower(): fact for key, fact in pairs or facts.items()}


def _error_ends(pairs: Array, axis: Axis) -> Array:
    """The pixels of the low and high ends, in the order of pixels."""
    scale = scale_of(axis)
    pairs = pairs[:, ::-1] if isinstance(scale, Scale) and scale.slope < 0 else pairs
    return np.where(pairs[:, :1] > pairs[:, 1:], pairs[:, ::-1], pairs)


def _series(chart: Chart, dataset: Record, name: str | None, groups: dict[str, list[Record]], models: Models) -> Series:
    facts, side, main = ours(dataset), int(chart.layout.horizontal), groups["value"]
    main = main if facts.get("keep_order") else sorted(main, key=lambda point: point["xy"[side]])
    pixels, categorical = pixels_of(main), chart.x_axis.scale == "category"

    def ends(*names: str) -> Array:
        """(points, names, 2) pixels; NaN where a point lacks that group."""
        known = [{point.get("tuple"): (point["x"], point["y"]) for point in groups.get(own, [])} for own in names]
        return np.array([[own.get(point.get("tuple"), (np.nan, np.nan)) for own in known] for point in main], float)

    mark: Mark = facts["mark"] if facts.get("mark") in get_args(Mark) else "bar" if categorical else "scatter"
    color = hex_color(np.array([(dataset.get("colorRGB") or USUAL_COLOR)[:3]]))
    track = Track(mark, pixels, color, None, guide=bool(facts.get("guide")), name=name)
    boxes = np.concatenate([ends("lower", "q1"), pixels[:, None], ends("q3", "upper")], axis=1)
    track.boxes = boxes if np.isfinite(boxes).all() else None
    for along, axis, names in ((side, chart.x_axis, ("left", "right")), (1 - side, chart.y_axis, ("lower", "upper"))):
        if set(names) & set(groups) and track.boxes is None:
            setattr(track, f"{'xy'[along]}_errors", _error_ends(ends(*names)[..., along], axis))
    if categorical:  # a slot for the moment, as each point has its own label
        chart = replace(chart, x_axis=replace(chart.x_axis, ticks=((0.0, None),)))
    series = remeasure(chart, track, "y", models)
    if not categorical:
        return series
    labels = [point_facts(point, dataset).get("label") for point in main]
    pairs = zip(labels, series.points, strict=True)
    return replace(series, points=tuple((None if x in (None, "") else str(x), y) for x, (_, y) in pairs))


def _name(dataset: Record) -> str | None:
    """We make names unique when we write them. That is undone, unless the data set was renamed since."""
    facts = ours(dataset)
    as_written = facts and dataset["name"].startswith(facts.get("name") or "Series ")
    return facts.get("name") if as_written else dataset["name"]


def series_of(chart: Chart, dataset: Record, models: Models) -> list[Series]:
    """Groups that are named like ours are error bars or boxes. Any other group is a series of its own."""
    names, name = dataset.get("groupNames") or ["value"], _name(dataset)
    spreads: dict[str, list[Record]] = {}
    others: dict[str, list[Record]] = {}
    for point in dataset["data"]:
        group = names[point["group"]] if point.get("group") else "value"
        if (key := group.strip().lower()) in GROUPS[1:] or group == "value":
            spreads.setdefault(key, []).append(point)
        else:
            others.setdefault(group, []).append(point)
    found = [_series(chart, dataset, name, spreads, models)] if "value" in spreads else []
    others |= {} if found else spreads
    return found + [_series(chart, dataset, f"{name} ({key})", {"value": own}, models) for key, own in others.items()]
