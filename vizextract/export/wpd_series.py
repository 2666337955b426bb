"""A WebPlotDigitizer data set as series. As in that program, values are worked out from the pixels."""

import re
from dataclasses import replace
from typing import get_args

import numpy as np

from vizextract.export.places import DAY, moment_at
from vizextract.export.wpd_axes import Record
from vizextract.export.wpd_write import POINT_DETAILS, SERIES_DETAILS
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Mark, Series
from vizextract.networks import Models
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.track import Track
from vizextract.reading.values.remeasure import remeasure, skew_of

USUAL_COLOR = (200, 0, 0)  # that program's
MINUTE = 60  # seconds
_SPREAD_NAMES = {
    "lower": r"low(er)?|min(imum)?|minus|bottom|lcl|-\s*(sd|sem?|ci|err(or)?)",
    "upper": r"upper|high(er)?|max(imum)?|plus|top|ucl|\+\s*(sd|sem?|ci|err(or)?)",
    "q1": r"q1|(lower|first) quartile",
    "q3": r"q3|(upper|third) quartile",
    "left": "left",
    "right": "right",
}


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


def _with_details(series: Series, dataset: Record, points: list[Record]) -> Series:
    """What we wrote beside the points comes back as it was written."""
    if not (facts := ours(dataset)) or not series.points:
        return series
    noted, keys = [point_facts(point, dataset) for point in points], dataset.get("metadataKeys") or ()
    details = {name: facts[name] for name in SERIES_DETAILS if name in facts}
    for name in set(POINT_DETAILS) & set(keys):
        details[name] = tuple(own.get(name, None if name == "z" else ()) for own in noted)
    if "pooled" in keys:
        details["pooled"] = tuple(index for index, own in enumerate(noted) if own.get("pooled"))
    return replace(series, **details)


def _with_seconds(series: Series, chart: Chart) -> Series:
    """A reading gives times to the minute, which is too coarse for an axis of seconds or minutes."""
    scale = scale_of(chart.x_axis)
    if not isinstance(scale, Scale) or scale.precision * DAY >= MINUTE or not series.points:
        return series
    days = scale.values(skew_of(chart).straightened(series.pixels)[:, int(chart.layout.horizontal)])
    if scale.precision * DAY >= 1:
        days = np.round(days * DAY) / DAY
    times = [moment_at(day).isoformat() for day in days.tolist()]
    return replace(series, points=tuple((time, y) for time, (_, y) in zip(times, series.points, strict=True)))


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
    series = _with_details(remeasure(chart, track, "y", models), dataset, main)
    if chart.x_axis.scale == "date":
        return _with_seconds(series, chart)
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


def _spread_named(group: str) -> str | None:
    """Which end of an error bar or part of a box a group's name stands for, if any."""
    name = re.sub(r"[ _]+(bound|limit|ci|error|whisker|end)$", "", group.strip().lower())
    return next((key for key, names in _SPREAD_NAMES.items() if re.fullmatch(names, name)), None)


def series_of(chart: Chart, dataset: Record, models: Models) -> list[Series]:
    """The first group that is no end of an error bar or box holds the points. Any other is a series of its own."""
    names, name = dataset.get("groupNames") or ["value"], _name(dataset)
    groups: dict[int, list[Record]] = {}
    for point in dataset["data"]:
        groups.setdefault(point.get("group") or 0, []).append(point)
    main = next((number for number in sorted(groups) if not _spread_named(names[number])), None)
    parts, others = dict[str, list[Record]](), []
    for number, points in sorted(groups.items()):
        key = "value" if number == main else _spread_named(names[number])
        if main is not None and key and key not in parts:
            parts[key] = points
        else:
            others.append(_series(chart, dataset, f"{name} ({names[number]})", {"value": points}, models))
    return [_series(chart, dataset, name, parts, models), *others] if parts else others
