"""Findings about the axes, which need no source."""

import re

import numpy as np

from vizextract.factcheck import units
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.gauges import UNEVEN, unevenness
from vizextract.factcheck.judging.spacing import numbered_categories, uneven_steps
from vizextract.factcheck.judging.truncation import judge_truncation
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.tables.days import is_year
from vizextract.factcheck.wording import AXIS_TITLES, figure, listing, series_name
from vizextract.model.chart import Axis, Chart
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of

SURE_TICKS = 4  # on one scale, that show its direction and its ends whatever the other labels say
SAME_SCALE = 0.02  # of an axis' range
# Quantities that their fields draw backwards.
_REVERSED = re.compile(
    r"(?i)wave ?numbers?|raman shift|1/cm|cm ?\^?[-−⁻][1¹]|binding energy|\bb\.? ?e\.? \(ev"
    r"|chemical shift|δ.*ppm|^\(?ppm\)?$|\bf[12] \(ppm"
    r"|depth|below (the )?(surface|ground|sea)|^pressure.*(hpa|mb|dbar)"
    r"|\brank|^(league |chart |finishing )?(position|place)$|\bpace\b|hearing (level|loss|threshold)"
    r"|(apparent|absolute) magnitude|\bmag\b|right ascension|effective temperature|\bteff\b"
    r"|(years?|yrs?|days|months) (ago|before|b\.?p\b|bce?\b)|(?-i:\b(ka|Ma|kyr|Myr|[Mm]ya)\b)"
)
_RANKING = re.compile(r"(?i)\brank|standings|league (table|position)")


def _is_conventional(chart: Chart, name: str, axis: Axis) -> bool:
    return bool(_REVERSED.search(axis.label or "") or (name != "x" and _RANKING.search(chart.title or "")))


def _inversion(chart: Chart, name: str, axis: Axis) -> str | None:
    """Horizontal bars may be listed in either order, and years over bars count only where they run back evenly."""
    scale, horizontal = scale_of(axis), chart.layout.horizontal
    level = name.startswith("x") or horizontal
    if isinstance(scale, Scale):
        inverted = scale.slope < 0 if level else scale.slope > 0
    else:
        years = numbered_categories(chart) if scale and name == "x" else np.empty(0)
        inverted = bool(len(years) and all(map(is_year, years)) and years[0] > years[-1] and not np.ptp(np.diff(years)))
    if not inverted or (name == "x" and horizontal) or _is_conventional(chart, name, axis):
        return None
    ends = [figure(value) if isinstance(value, float) else value for _, value in sorted(axis.ticks, key=lambda t: t[0])]
    first, last = ("on the left", "on the right") if level else ("at the top", "at the bottom")
    return f"The {AXIS_TITLES[name]} runs from {ends[0]} {first} to {ends[-1]} {last}, so a rise looks like a fall."


def _labels_agree(chart: Chart, name: str) -> bool:
    """Whether the numbers printed on the marks bear an axis out: all of them, and at least two different ones."""
    series = [one for one in chart.series if one.axis == name and one.printed and one.points]
    pairs = [(label, y) for one in series for label, (_, y) in zip(one.printed or (), one.points, strict=True)]
    return all(label in (y, None) for label, y in pairs) and len({label for label, _ in pairs} - {None}) > 1


def _judge_axis(name: str, axis: Axis, trust: Trust, evidence: Evidence) -> None:
    chart, before = trust.chart, len(evidence.doubts)
    excused = ["uneven_axis", "second_axis_unread"]
    if len(axis.ticks) >= SURE_TICKS and axis.scale:
        excused += ["unread_tick_labels", "ticks_not_found"]
    if _labels_agree(chart, name):
        excused += ["faint_signs", "readers_differ", "unread_tick_labels", "two_ticks"]
    unless, inversion, uneven = (
        trust.axis(name, excused),
        _inversion(chart, name, axis),
        uneven_steps(name, axis, trust),
    )
    if inversion and uneven:
        evidence.doubts.append(
            f"The labels of the {AXIS_TITLES[name]} run backwards in uneven steps, so they may be other text."
        )
        return
    if (inversion or uneven) and axis.scale == "date" and name.startswith("y"):
        evidence.doubts.append(f"The {AXIS_TITLES[name]} was read as dates, which may be the categories of bars.")
        return
    judge_truncation(name, trust, unless, evidence)
    if inversion:
        evidence.add(Finding("inverted_axis", None, inversion), unless)
    if uneven:
        evidence.add(Finding("uneven_ticks", None, uneven.message), uneven.unless)
    if len(evidence.doubts) == before:
        scale = scale_of(axis)
        harmless = name in trust.confirmed or (isinstance(scale, Scale) and unevenness(scale) < UNEVEN)
        settled = ("uneven_axis", "odd_tick_label") if uneven else ("uneven_axis",) if harmless else ()
        evidence.doubts += [doubt.message for doubt in trust.about(name) if doubt.code not in settled]


def _is_one_scale(first: Axis, second: Axis) -> bool:
    """Whether two axes give the same values in two units, such as °C and °F."""
    symbols, scales = (
        [units.unit_in(axis.label).symbol for axis in (first, second)],
        (scale_of(first), scale_of(second)),
    )
    if not (symbols[0] and symbols[1] and isinstance(scales[0], Scale) and isinstance(scales[1], Scale)):
        return False
    if symbols[0] == symbols[1] or not (ratio := units.ratio(symbols[0], symbols[1])):
        return False
    ours, theirs = (scale.values(scales[1].pixels) for scale in (scales[0], scales[1]))
    return bool(np.allclose(ours * ratio[0] + ratio[1], theirs, rtol=0, atol=SAME_SCALE * np.ptp(theirs)))


def _judge_second_axis(name: str, axis: Axis, trust: Trust, evidence: Evidence) -> None:
    """An axis that no series uses, such as one in other units, is no finding."""
    chart = trust.chart
    data = [(series_name(one, number), one.axis) for number, one in enumerate(chart.series, 1) if not one.guide]
    left, right = ([series for series, own in data if own == side] for side in ("y", name))
    if _is_one_scale(chart.y_axis, axis):
        return
    if left and right:
        message = f"Two y axes are used, one for {listing(left)} and another for {listing(right)}, "
        message += "so slopes and crossings depend on the scales chosen."
        plain = axis.label or len(axis.ticks) >= SURE_TICKS
        evidence.add(Finding("dual_axis", None, message), None if plain else trust.axis(name))
    elif chart.status != "verified":
        evidence.doubts.append("There are two y axes, but series were found for only one of them.")


def judge_axes(trust: Trust, evidence: Evidence) -> None:
    """A heat map's rows may run either way and in any steps, and a pie has no axes."""
    chart = trust.chart
    if any(one.mark in ("cell", "pie") for one in chart.series):
        evidence.doubts += [doubt.message for name in (*AXIS_TITLES, "z") for doubt in trust.about(name)]
        return
    for name in AXIS_TITLES:
        axis = getattr(chart, f"{name}_axis")
        if name in ("x", "y") or (axis and any(name in (one.axis, one.x_axis) for one in chart.series)):
            _judge_axis(name, axis, trust, evidence)
        if axis and name in ("y2", "y3"):
            _judge_second_axis(name, axis, trust, evidence)
