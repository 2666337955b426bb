"""Findings about the axes, which need no source."""

import numpy as np

from vizextract import reasons
from vizextract.axes.dates import iso_date
from vizextract.axes.numbers import parse_number, rounded
from vizextract.axes.scales import Scale
from vizextract.axes.stored import scale_of
from vizextract.chart import Axis, Chart, Series
from vizextract.factcheck.agreement import FAR
from vizextract.factcheck.drawn import UNEVEN, Drawn, Gauge, categories, unevenness
from vizextract.factcheck.findings import Evidence, Finding, figure
from vizextract.factcheck.rows import listing
from vizextract.factcheck.trust import Trust
from vizextract.geometry import Array

FEWEST_TICKS = 4  # that can show uneven steps or a reversed order of years
EVEN = 1.1  # the ratio of tick steps below which they are the same
_TITLES = {"x": "x axis", "y": "y axis", "y2": "second y axis"}


def _axes(chart: Chart) -> dict[str, Axis]:
    return {"x": chart.x_axis, "y": chart.y_axis} | ({"y2": chart.y2_axis} if chart.y2_axis else {})


def _foot(chart: Chart, bars: list[Series], gauge: Gauge) -> float | None:
    """The value at which bars start; None where that is zero, or zero is on the plot."""
    along = int(not chart.layout.horizontal)
    edges = gauge.scale.values(np.array(chart.layout.area[along::2]))
    feet = [gauge.scale.values(one.bases[:, along]) for one in bars if one.bases is not None] or [edges]
    foot = float(min(np.concatenate(feet), key=abs))
    return None if np.prod(edges) < 0 or min(abs(foot), *abs(edges)) <= FAR * gauge.margin(0) else foot


def _truncation(chart: Chart, drawn: Drawn) -> str | None:
    """What bars that do not start at zero do to the picture; None if they do start there."""
    bars = [one for one in chart.series if one.mark == "bar" and one.axis == drawn.series.axis and len(one.pixels)]
    gauge, axis = drawn.y_gauge, chart.axis_of(drawn.series)
    if axis.scale != "linear" or not axis.ticks or not bars or (foot := _foot(chart, bars, gauge)) is None:
        return None
    tips = gauge.scale.values(np.concatenate([one.pixels[:, int(not chart.layout.horizontal)] for one in bars]))
    low, high = np.sort(abs(tips))[[0, -1]]
    said = f"Bars start at {figure(rounded(foot, 10 * gauge.margin(0)))}"
    if high - low <= gauge.margin(0) or low <= abs(foot) + gauge.scale.precision:
        return f"{said}, not at 0, so their lengths are out of proportion to their values."
    real, seen = (high - low) / low, (high - low) / (low - abs(foot))
    return f"{said}, so a difference of {real:.{int(real < 0.1)}%} looks like {seen:.0%}, {seen / real:.1f} times that."


def _bars_doubt(bars: list[Drawn], axis: str, trust: Trust) -> str | None:
    """Whether they are bars at all. That is plain where each category has one, or where they match the source."""
    slots = list(range(len(categories(trust.chart)))) if trust.chart.x_axis.scale == "category" else []
    reasons = [trust.marks(one.series) for one in bars]
    plain = axis in trust.confirmed or None in reasons or any(one.x.tolist() == slots for one in bars)
    return None if plain else reasons[0]


def _numbered(chart: Chart) -> Array:
    """The categories as numbers, where all are numbers in order."""
    numbers = np.array([parse_number(label or "") for label in categories(chart)], float)
    ordered = len(numbers) >= FEWEST_TICKS and abs(np.sign(np.diff(numbers)).sum()) == len(numbers) - 1
    return numbers if ordered else np.empty(0)


def _inversion(chart: Chart, name: str, axis: Axis) -> str | None:
    """Horizontal bars may be listed in either order, and years over bars count only where they run back evenly."""
    scale, flat = scale_of(axis), chart.layout.horizontal
    level = name == "x" or flat
    if isinstance(scale, Scale):
        inverted = scale.slope < 0 if level else scale.slope > 0
    else:
        years = _numbered(chart) if scale else np.empty(0)
        inverted = bool(len(years) and 3000 > years[0] > years[-1] > 1000 and not np.ptp(np.diff(years)))
    if not inverted or (name == "x" and flat):
        return None
    ends = [figure(value) if isinstance(value, float) else value for _, value in sorted(axis.ticks, key=lambda t: t[0])]
    first, last = ("on the left", "on the right") if level else ("at the top", "at the bottom")
    return f"The {_TITLES[name]} runs from {ends[0]} {first} to {ends[-1]} {last}, so a rise looks like a fall."


def _steps(chart: Chart, axis: Axis) -> Scale | None:
    """An axis' scale. Under a line, numbered categories imply one, unless they grow like those of a log axis."""
    scale = scale_of(axis)
    if isinstance(scale, Scale) or scale is None:
        return scale
    numbers, lined = _numbered(chart), any(one.mark.startswith("line") and not one.guide for one in chart.series)
    if not lined or not len(numbers):
        return None
    logarithmic = numbers.min() > 0 and unevenness(Scale("log", scale.pixels, np.log10(numbers))) < UNEVEN
    return None if logarithmic else Scale("linear", scale.pixels, numbers)


def _uneven(name: str, scale: Scale) -> str:
    slopes, values = abs(np.diff(scale.levels) / np.diff(scale.pixels)), scale.values(scale.pixels)
    texts = [iso_date(value, 1) if scale.kind == "date" else figure(value) for value in values]
    wide, tight = (
        " to ".join(texts[at : at + 2][:: 1 if scale.slope > 0 else -1]) for at in (slopes.argmin(), slopes.argmax())
    )
    return f"The {_TITLES[name]} is uneven: {tight} is drawn {unevenness(scale):.1f} times as tightly as {wide}."


def _one_slip(scale: Scale) -> bool:
    """Whether an axis is even but for one inner label, which may be misread."""
    rest = [[np.delete(part, at) for part in (scale.pixels, scale.levels)] for at in range(1, len(scale.pixels) - 1)]
    return len(scale.pixels) < FEWEST_TICKS or any(
        unevenness(Scale("linear", pixels, levels)) < EVEN for pixels, levels in rest
    )


def _judge_axis(name: str, axis: Axis, drawn: list[Drawn], trust: Trust, evidence: Evidence) -> None:
    chart, unless, before = trust.chart, trust.axis(name, excused=reasons.UNEVEN), len(evidence.doubts)
    bars = [one for one in drawn if one.series.mark == "bar" and one.series.axis == name]
    if bars and (message := _truncation(chart, bars[0])):
        evidence.accuse(Finding("truncated_axis", None, message), unless or _bars_doubt(bars, name, trust))
    if message := _inversion(chart, name, axis):
        evidence.accuse(Finding("inverted_axis", None, message), unless)
    if (scale := _steps(chart, axis)) and unevenness(scale) >= UNEVEN:
        slip = "one misread label would explain it" if _one_slip(scale) and name not in trust.confirmed else None
        evidence.accuse(Finding("uneven_ticks", None, _uneven(name, scale)), unless or slip)
    if len(evidence.doubts) == before:
        open_ones = [text for text in trust.about(name) if unless or reasons.SECOND_UNREAD in text]
        evidence.doubts += [text for text in open_ones if reasons.UNEVEN not in text]


def judge_axes(drawn: list[Drawn], trust: Trust, evidence: Evidence) -> None:
    """A second axis that no series uses, such as one in other units, is no finding."""
    chart = trust.chart
    for name, axis in _axes(chart).items():
        _judge_axis(name, axis, drawn, trust, evidence)
    left, right = ([one.name for one in drawn if one.series.axis == side] for side in ("y", "y2"))
    if chart.y2_axis and left and right:
        message = f"Two y axes are used, for {listing(left)} on the left and {listing(right)} on the right, "
        message += "so slopes and crossings depend on the scales chosen."
        evidence.accuse(Finding("dual_axis", None, message), None if chart.y2_axis.label else trust.axis("y2"))
