"""The table for a meta-analysis: a row for each group, with its mean, standard deviation and size."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from vizextract.export.bar_layout import stands
from vizextract.export.places import category_slots, x_numbers
from vizextract.export.shapes.rows import PLACE, Columns, Rows, Say, reasons_for
from vizextract.export.shapes.shape import ErrorBars, Shape, error_bars_of
from vizextract.export.shapes.sizes import caption_size, given_sizes
from vizextract.export.shapes.summaries import Summary, of_error_bar, of_observations, of_quartiles
from vizextract.model.chart import Axis, Chart, Series, Value
from vizextract.model.describing import series_names

COLUMNS: Columns = {
    **PLACE, "series": "string", "x": "object", "group": "string", "mean": "float64", "sd": "float64", "n": "Int64",
    "se": "float64", "method": "string", "note": "string", "y_low": "float64", "y_high": "float64",
    "x_label": "string", "y_label": "string", "y_unit": "string", "status": "string", "reasons": "string",
    "doi": "string",
}  # fmt: skip
SLACK_PIXELS = 3.0  # by which two measurements of one value may differ
UNEQUAL_ARMS = 0.2  # of an error bar's longer arm, from which its two arms are not equal
UNEQUAL_MEANS = 0.1  # of the observations' SD, from which their mean is not the one drawn
MOST_BAND_POINTS = 50  # of a line without markers whose errors are still those of groups

NO_MEANING = "The meaning of the error bars is not known; give --error-bars SD, SEM or CI95."
NO_SIZE = "The group's size is not known; give --n."
NO_BAR = "No error bar was read, so there is no sd; add one with vizextract serve if it is drawn."
LOPSIDED = "The error bar's arms are unequal, so it is not a mean with an SD, an SEM or a t interval."
ESTIMATE = "This is an effect estimate of a forest plot, with its interval in y_low and y_high."
OTHER_CENTRE = "The drawn summary is not the mean of the observations read; it may be a median, or some may be hidden."


@dataclass(frozen=True)
class Group:
    """What a chart shows of one group. `y` and the `ends` of its error bar are measured from a stacked bar's foot."""

    series: int
    x: Value
    y: float | None
    ends: tuple[float | None, float | None] = (None, None)
    observations: tuple[float, ...] = ()
    box: tuple[float, float, float, float, float] | None = None
    estimate: bool = False
    median: bool = False


def _shows_groups(chart: Chart, series: Series) -> bool:
    if series.mark in ("pie", "cell", "area") or chart.axis_of(series).scale not in ("linear", "log"):
        return False
    if series.samples or series.boxes or chart.x_axis_of(series).scale == "category":
        return True
    if series.mark == "line":
        stepped = len({x for x, _ in series.points}) < len(series.points)
        return bool(series.y_errors) and len(series.points) <= MOST_BAND_POINTS and not stepped
    return series.mark != "scatter" or bool(series.y_errors)


def _strips(chart: Chart, index: int) -> list[Group]:
    """Bare dots that crowd in categories are single observations. Empty for any other series."""
    series = chart.series[index]
    if series.mark != "scatter" or chart.x_axis.scale != "category" or series.y_errors or series.samples:
        return []
    strips = defaultdict(list)
    for slot, (x, y) in zip(category_slots(chart)[1][index], series.points, strict=True):
        strips[slot, x].append(y)
    if len(strips) == len(series.points):
        return []
    return [
        Group(index, x, None, observations=tuple(strips[slot, x])) for slot, x in sorted(strips, key=lambda s: s[0])
    ]


def _summarised(chart: Chart, index: int) -> Iterator[Group]:
    series = chart.series[index]
    may_be_stacked = series.bases is not None and series.y_errors and len(chart.series) > 1
    stand = stands(chart, x_numbers(chart)).get(index) if may_be_stacked else None
    for place, (x, y) in enumerate(series.points):
        if place in (series.pooled or ()):
            continue
        foot = float(stand.feet[place]) if stand else 0.0
        low, high = (series.y_errors and series.y_errors[place]) or (None, None)
        ends = (None if low is None else low - foot, None if high is None else high - foot)
        observations = series.samples[place] if series.samples else ()
        box = series.boxes[place] if series.boxes else None
        yield Group(
            index, x, y, ends, observations, box, estimate=series.pooled is not None, median=series.mark == "box"
        )


def _groups(chart: Chart, say: Say) -> list[Group]:
    groups: list[Group] = []
    others = []
    for index, (series, name) in enumerate(zip(chart.series, series_names(chart), strict=True)):
        if series.guide or not series.points:
            continue
        if not _shows_groups(chart, series):
            others.append(repr(name))
            continue
        groups += _strips(chart, index) or _summarised(chart, index)
        if series.pooled:
            say("Its pooled estimates are left out, since they are not groups; --table tidy has them.")
    if others:
        say(f"No rows for {', '.join(others)}: no means, boxes or observations of groups. Use --table tidy or wide.")
    return groups


def _slack(axis: Axis, value: float) -> float:
    pixel = (axis.precision or 0.0) * (abs(value) * math.log(10) if axis.scale == "log" else 1)
    return SLACK_PIXELS * pixel


def _of_drawn(group: Group, axis: Axis, bars: ErrorBars | None, n: int | None) -> Summary:
    """From a box, or from a mean and its error bar."""
    if group.box:
        return of_quartiles(*group.box[1:4], n)._replace(note=None if n else NO_SIZE)
    if group.median:
        return Summary(None, None, n, "median only", note=f"Only its median, {group.y:g}, was read, and no quartiles.")
    if group.estimate:
        return Summary(group.y, None, None, "effect estimate", note=ESTIMATE)
    arms = [abs(end - group.y) for end in group.ends if end is not None and group.y is not None]
    if group.y is None or not arms:
        return Summary(group.y, None, n, "mean only", note=NO_BAR)
    if max(arms) - min(arms) > max(UNEQUAL_ARMS * max(arms), _slack(axis, group.y)):
        return Summary(group.y, None, n, "mean only", note=LOPSIDED)
    if not bars:
        return Summary(group.y, None, n, "mean only", note=NO_MEANING if n else f"{NO_MEANING} {NO_SIZE}")
    return of_error_bar(group.y, sum(arms) / len(arms), bars, n)._replace(note=None if n else NO_SIZE)


def _summary(group: Group, axis: Axis, bars: ErrorBars | None, n: int | None) -> Summary:
    """Single observations come first, unless the group's size shows that they are not all there."""
    drawn = _of_drawn(group, axis, bars, n)
    if not group.observations:
        return drawn
    observed = of_observations(group.observations)
    if n and n != observed.n:
        chosen = observed if drawn.sd is None else drawn
        return chosen._replace(note=f"The number of observations read is not n = {n}; some may be hidden.")
    if group.y is not None and not group.median and observed.mean is not None:
        allowed = max(_slack(axis, group.y), UNEQUAL_MEANS * (observed.sd or 0.0))
        if abs(observed.mean - group.y) > allowed:
            return observed._replace(note=OTHER_CENTRE)
    return observed if observed.sd is not None else observed._replace(note="One observation gives no sd.")


def _names(chart: Chart, groups: list[Group]) -> list[list[str]]:
    """What each group may be called, first by its own name: `Series / x`, or what of that tells it from the rest."""
    series_called, counts, names = series_names(chart), Counter[int](), []
    for group in groups:
        counts[group.series] += 1
        x = f"Group {counts[group.series]}" if group.x is None else group.x
        names.append([series_called[group.series], x if isinstance(x, str) else f"{x:.10g}"])
    if len(counts) == 1:
        return [[x, f"{series} / {x}", series] for series, x in names]
    return [[series if group.x is None and counts[group.series] == 1 else f"{series} / {x}", series, x]
            for group, (series, x) in zip(groups, names, strict=True)]  # fmt: skip


def _meaning(chart: Chart, shape: Shape, say: Say) -> ErrorBars | None:
    given, stated = error_bars_of(shape.error_bars), error_bars_of(chart.error_bars)
    if given and stated and given != stated:
        say(f"Its caption says that the error bars are {stated}, but {given} was given and is used.")
    return given or stated


def _sizes(chart: Chart, groups: list[Group], shape: Shape, names: list[list[str]], say: Say) -> list[int | None]:
    given, stated = given_sizes(shape.n, names, say), caption_size(chart.sample_size)
    if stated and set(given) - {None, stated}:
        say(f"Its caption says n = {stated}, but --n was given and is used.")
    own = [caption_size(chart.series[group.series].sample_size) for group in groups]
    return [size or its or stated for size, its in zip(given, own, strict=True)]


def group_rows(chart: Chart, shape: Shape, say: Say) -> Iterator[Rows]:
    groups = _groups(chart, say)
    if not groups:
        return
    names, bars = _names(chart, groups), _meaning(chart, shape, say)
    summaries = [
        _summary(group, chart.axis_of(chart.series[group.series]), bars, size)
        for group, size in zip(groups, _sizes(chart, groups, shape, names, say), strict=True)
    ]
    for note, count in Counter(summary.note for summary in summaries if summary.note).items():
        say(f"{count} of {len(groups)} groups: {note}")
    for index, members in groupby(range(len(groups)), lambda place: groups[place].series):
        series, places = chart.series[index], list(members)
        x_axis, y_axis = chart.x_axis_of(series), chart.axis_of(series)
        own = {name: [getattr(summaries[place], name) for place in places] for name in Summary._fields}
        own["x"], own["group"] = [groups[place].x for place in places], [names[place][0] for place in places]
        own["y_low"], own["y_high"] = ([groups[place].ends[end] for place in places] for end in (0, 1))
        shared = {"series": series_names(chart)[index], "status": series.status, "reasons": reasons_for(chart, series)}
        yield Rows(
            own, shared | {"x_label": x_axis.label, "y_label": y_axis.label, "y_unit": y_axis.unit}, x_axis.scale
        )
