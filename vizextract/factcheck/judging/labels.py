"""The numbers printed on marks, against the marks and against the source."""

import re

import numpy as np

from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.gauges import PIE_ERROR
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.linking.candidates import HALF, Fit
from vizextract.factcheck.linking.places import FAR
from vizextract.factcheck.wording import figure
from vizextract.geometry import Array
from vizextract.model.chart import Chart, Series

_CONFUSED = {"0": "689", "1": "7", "3": "8", "5": "6", "6": "058", "7": "1", "8": "0369", "9": "08"}


def _printed(series: Series) -> tuple[Array, Array]:
    """The labels of a series' labelled marks, and the values of those marks. A label's sign is not always printed."""
    labels, heights = np.array(series.printed or (), float), np.array([y for _, y in series.points])
    known = np.flatnonzero(np.isfinite(labels))
    return np.copysign(labels[known], heights[known]), heights[known]


def _rounding(labels: Array) -> Array:
    """Half of each label's last significant digit."""
    parts = [f"{label:.11e}".split("e") for label in abs(labels)]
    return np.array([0.5001 * 10.0 ** (int(power) - len(digits.rstrip("0")) + 2) for digits, power in parts])


def _apart(drawn: Drawn, labels: Array, values: Array) -> Array:
    """How many errors lie between values and the nearest numbers that would be printed as those labels."""
    slack = np.minimum(_rounding(labels), max(_rounding(labels).min(initial=0.5), 0.5))
    return np.asarray(abs(drawn.y_gauge(np.clip(values, labels - slack, labels + slack)) - drawn.y_gauge(values)))


def misreadings(label: float) -> Array:
    """What may have been printed where a label was read: a digit confused, lost or gained, or the point moved."""
    text = f"{abs(label):.10f}".rstrip("0").rstrip(".")
    others = [text[:at] + digit + text[at + 1 :] for at, own in enumerate(text) for digit in _CONFUSED.get(own, "")]
    others += ["1" + text, text + "1", text[1:]]
    numbers = [float(other) for other in others if re.fullmatch(r"\d+\.?\d*", other)]
    return np.asarray(np.copysign([*numbers, *(abs(label) * 10.0 ** np.arange(-9, 10))], label))


def _against_source(fit: Fit) -> tuple[Array, Array, Array, Array]:
    """The labels, their marks' values, the source's values for those marks or NaN, and which labels give these."""
    labels, heights = _printed(fit.drawn.series)
    known = dict(zip(fit.agreement.drawn.tolist(), fit.agreement.source.tolist(), strict=True))
    source = np.array([known.get(height, np.nan) for height in heights.tolist()])
    return labels, heights, source, abs(labels - source) <= _rounding(labels)


def _misprinted_slice(fit: Fit) -> str | None:
    """A slice's label may give the source's value or its share."""
    labels = fit.drawn_at(np.array(fit.drawn.series.printed, float))
    known = np.flatnonzero(np.isfinite(labels))
    labels, stored = labels[known], fit.candidate.data[1][fit.agreement.counterparts[known]]
    gaps = [abs(labels - values) - _rounding(labels) for values in (stored, fit.conversion(stored))]
    if not len(wrong := np.flatnonzero((gaps[0] > 0) & (gaps[1] > PIE_ERROR))):
        return None
    label, value = labels[wrong[0]], stored[wrong[0]]
    return f"A slice is labelled {label:.10g}, which is neither the source's {value:.10g} nor its share."


def misprint(fit: Fit) -> str | None:
    """A doubt for a label that only nearly gives the source's value."""
    if fit.drawn.series.mark == "pie":
        return _misprinted_slice(fit) if fit.drawn.series.printed else None
    labels, heights, source, same = _against_source(fit)
    wrong = np.flatnonzero((labels == heights) & ~same & np.isfinite(source))
    if not len(wrong):
        return None
    said = f"A label of {fit.drawn.name!r} reads {labels[wrong[0]]:.10g} where the source has {source[wrong[0]]:.10g}."
    return f"{said} The mark is too near to tell a wrong label from a misread one."


def witnesses(fit: Fit) -> Array:
    """Which labels side with the source against their own marks."""
    labels, heights, _, same = _against_source(fit)
    return np.asarray(same & (_apart(fit.drawn, labels, heights) > FAR))


def _totals(chart: Chart) -> list[float]:
    """The heights of the stacks, which a label may belong to instead."""
    stacks: dict[object, float] = {}
    for x, y in (point for series in chart.series for point in series.points):
        stacks[x] = stacks.get(x, 0) + y
    return list(stacks.values())


def _judge_slices(drawn: Drawn, trust: Trust, evidence: Evidence) -> None:
    """A pie's labels may be percentages or amounts, so they are held only to their proportions."""
    labels, shares = _printed(drawn.series)
    if len(labels) < 2 or labels.sum() <= 0:
        return
    scale = shares.sum() / labels.sum()
    gaps = (abs(labels * scale - shares) - _rounding(labels).min() * scale) / PIE_ERROR
    if gaps.max() <= FAR:
        return
    at, unless = int(gaps.argmax()), trust.marks(drawn.series)
    others = np.arange(len(labels)) != at
    expected = shares[at] * labels[others].sum() / (shares[others].sum() or 1)
    if (abs(misreadings(labels[at]) - expected) * scale <= PIE_ERROR).any():
        unless = "one misread digit would explain it"
    message = f"The slice labelled {labels[at]:.10g} takes up {shares[at]:.1f}% of the pie, "
    message += f"although its label is {labels[at] * scale:.1f}% of the whole."
    evidence.add(Finding("label_mismatch", drawn.series.name, message), unless)


def judge_labels(drawn: Drawn, fit: Fit | None, trust: Trust, evidence: Evidence) -> None:
    chart, series = trust.chart, drawn.series
    if series.mark == "pie":
        _judge_slices(drawn, trust, evidence)
        return
    labels, heights = _printed(series)
    if not len(labels) or not (wrong := _apart(drawn, labels, heights) > FAR).any():
        return
    witnessed = witnesses(fit) if fit else np.zeros(len(labels), bool)
    every = np.concatenate([np.equal(*_printed(one)) for one in chart.series if one.points])
    beside = [y for one in chart.series if one is not series for _, y in one.points]
    elsewhere = np.array(beside + _totals(chart) * (len(chart.series) > 1))

    def doubt(at: int) -> str | None:
        if witnessed[at]:
            return trust.axis(series.axis)
        if every.mean() < HALF:
            return "most labels differ from their marks, so they may give another quantity"
        if (_apart(drawn, guesses := misreadings(labels[at]), np.full(len(guesses), heights[at])) <= 1).any():
            return "one misread digit would explain it"
        if (abs(drawn.y_gauge(elsewhere) - drawn.y_gauge(labels[at : at + 1])) <= 1).any():
            return "the label may belong to another mark"
        stacked = [one for one in chart.series if one.mark == series.mark == "bar"]  # which may share their edges
        return next(filter(None, map(trust.marks, [series, *stacked])), None) or trust.axis(series.axis)

    at = min(np.flatnonzero(wrong).tolist(), key=lambda index: doubt(index) is not None)
    message = f"In {drawn.name!r}, the mark labelled {labels[at]:.10g} is drawn at {figure(heights[at])}"
    more = f", and {wrong.sum() - 1} more differ from their labels" * int(wrong.sum() > 1)
    evidence.add(Finding("label_mismatch", series.name, f"{message}{more}."), doubt(at))
