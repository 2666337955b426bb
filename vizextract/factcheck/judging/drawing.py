"""Findings about the axes, which need no source."""

import numpy as np

from vizextract.factcheck.drawn import UNEVEN, Drawn, categories, unevenness
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.truncation import judge_truncation
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.tables.days import is_year
from vizextract.factcheck.wording import figure, listing
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart
from vizextract.model.doubts import AXES, AxisName
from vizextract.reading.axes.dates import iso_date
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of

FEWEST_TICKS = 4  # that can show uneven steps or a reversed order of years
EVEN = 1.1  # the ratio of tick steps below which they are the same
_TITLES = {"x": "x axis", "y": "y axis", "y2": "second y axis"}


def _numbered(chart: Chart) -> Array:
    """The categories as numbers, where all are numbers in order."""
    numbers = np.array([parse_number(label or "") for label in categories(chart)], float)
    ordered = len(numbers) >= FEWEST_TICKS and abs(np.sign(np.diff(numbers)).sum()) == len(numbers) - 1
    return numbers if ordered else np.empty(0)


def _inversion(chart: Chart, name: str, axis: Axis) -> str | None:
    """Horizontal bars may be listed in either order, and years over bars count only where they run back evenly."""
    scale, horizontal = scale_of(axis), chart.layout.horizontal
    level = name == "x" or horizontal
    if isinstance(scale, Scale):
        inverted = scale.slope < 0 if level else scale.slope > 0
    else:
        years = _numbered(chart) if scale else np.empty(0)
        inverted = bool(len(years) and all(map(is_year, years)) and years[0] > years[-1] and not np.ptp(np.diff(years)))
    if not inverted or (name == "x" and horizontal):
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


def _judge_axis(name: AxisName, axis: Axis, drawn: list[Drawn], trust: Trust, evidence: Evidence) -> None:
    chart, unless, before = trust.chart, trust.axis(name, excused="uneven_axis"), len(evidence.doubts)
    judge_truncation(name, drawn, trust, unless, evidence)
    if message := _inversion(chart, name, axis):
        evidence.add(Finding("inverted_axis", None, message), unless)
    if (scale := _steps(chart, axis)) and unevenness(scale) >= UNEVEN:
        slip = "one misread label would explain it" if _one_slip(scale) and name not in trust.confirmed else None
        evidence.add(Finding("uneven_ticks", None, _uneven(name, scale)), unless or slip)
    if len(evidence.doubts) == before:
        open_ones = [doubt for doubt in trust.about(name) if unless or doubt.code == "second_axis_unread"]
        evidence.doubts += [doubt.message for doubt in open_ones if doubt.code != "uneven_axis"]


def judge_axes(drawn: list[Drawn], trust: Trust, evidence: Evidence) -> None:
    """A second axis that no series uses, such as one in other units, is no finding."""
    chart = trust.chart
    for name, axis in zip(AXES, (chart.x_axis, chart.y_axis, chart.y2_axis), strict=True):
        if axis:
            _judge_axis(name, axis, drawn, trust, evidence)
    left, right = ([one.name for one in drawn if one.series.axis == side] for side in ("y", "y2"))
    if chart.y2_axis and left and right:
        message = f"Two y axes are used, for {listing(left)} on the left and {listing(right)} on the right, "
        message += "so slopes and crossings depend on the scales chosen."
        evidence.add(Finding("dual_axis", None, message), None if chart.y2_axis.label else trust.axis("y2"))
