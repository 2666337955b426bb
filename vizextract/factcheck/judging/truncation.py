"""The finding that bars do not start at zero."""

import numpy as np

from vizextract.factcheck.drawn import categories
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.gauges import Gauge, gauge_of
from vizextract.factcheck.judging.trust import MARKS_IN_PLACE, Trust
from vizextract.factcheck.linking.places import FAR
from vizextract.factcheck.wording import figure
from vizextract.model.chart import Chart, Series
from vizextract.reading.axes.numbers import rounded

SMALL = 0.1  # a difference below this share is given with a decimal
# Codes of doubts about how many bars there are, and not about whether they are bars.
_STILL_BARS = (
    *MARKS_IN_PLACE,
    *"unexplained_ink unexplained_marks legend_entry_unused not_in_legend missing_mark merged_bars uneven".split(),
)


def _foot(chart: Chart, bars: list[Series], gauge: Gauge) -> float | None:
    """The value at which bars start; None where that is zero, or zero is on the plot."""
    along = int(not chart.layout.horizontal)
    edges = gauge.scale.values(np.array(chart.layout.area[along::2]))
    feet = [gauge.scale.values(one.bases[:, along]) for one in bars if one.bases is not None] or [edges]
    foot = float(min(np.concatenate(feet), key=abs))
    return None if np.prod(edges) < 0 or min(abs(foot), *abs(edges)) <= FAR * gauge.margin(0) else foot


def _truncation(chart: Chart, bars: list[Series], gauge: Gauge) -> str | None:
    """What bars that do not start at zero do to the picture; None if they do start there."""
    if (foot := _foot(chart, bars, gauge)) is None:
        return None
    tips = gauge.scale.values(np.concatenate([one.pixels[:, int(not chart.layout.horizontal)] for one in bars]))
    low, high = np.sort(abs(tips))[[0, -1]]
    said = f"Bars start at {figure(rounded(foot, 10 * gauge.margin(0)))}"
    if high - low <= gauge.margin(0) or low <= abs(foot) + gauge.scale.precision:
        return f"{said}, not at 0, so their lengths are out of proportion to their values."
    real, seen = (high - low) / low, (high - low) / (low - abs(foot))
    return (
        f"{said}, so a difference of {real:.{int(real < SMALL)}%} looks like {seen:.0%}, {seen / real:.1f} times that."
    )


def _bars_doubt(bars: list[Series], axis: str, trust: Trust) -> str | None:
    """Whether they are bars at all. That is plain where each category has one, or where they match the source."""
    slots = len(categories(trust.chart)) if trust.chart.x_axis.scale == "category" else None
    reasons = [trust.marks(one, _STILL_BARS) for one in bars]
    plain = axis in trust.confirmed or None in reasons or any(len(one.pixels) == slots for one in bars)
    return None if plain else reasons[0]


def judge_truncation(axis: str, trust: Trust, unless: str | None, evidence: Evidence) -> None:
    chart = trust.chart
    bars = [one for one in chart.series if one.mark == "bar" and one.axis == axis and len(one.pixels) and not one.guide]
    if not bars or chart.axis_of(bars[0]).scale != "linear" or not chart.axis_of(bars[0]).ticks:
        return
    if message := _truncation(chart, bars, gauge_of(chart, axis, np.empty(0))):
        evidence.add(Finding("truncated_axis", None, message), unless or _bars_doubt(bars, axis, trust))
