"""Boxes, single observations and numbers at risk, against the source's statistics or its raw rows."""

import numpy as np

from vizextract.factcheck.findings import Difference, Evidence
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.differences import differences, report
from vizextract.factcheck.judging.link_doubts import link_doubt
from vizextract.factcheck.linking.candidates import HALF, SURVIVAL, Fit
from vizextract.factcheck.linking.places import FAR, closest
from vizextract.factcheck.wording import figure
from vizextract.geometry import Array

FENCE = 1.5  # interquartile ranges, within which Tukey's whiskers end
TAILS = (0, 0.01, 0.025, 0.05, 0.1)  # of the observations, that other whiskers leave out at each end
_PARTS = ("low whisker", "lower quartile", "median", "upper quartile", "high whisker")


def _quantile_span(values: Array, level: float) -> tuple[float, float]:
    """The least and the greatest of the usual definitions of a quantile."""
    methods = ("linear", "weibull", "hazen", "inverted_cdf", "averaged_inverted_cdf")
    quantiles = [float(np.quantile(values, level, method=method)) for method in methods]  # type: ignore[call-overload]
    return min(quantiles), max(quantiles)


def _tukey(values: Array) -> Array:
    """The spans of both whiskers' ends: the outermost values within the fences, by any definition of the quartiles."""
    q1, q3 = (np.array(_quantile_span(values, level)) for level in (0.25, 0.75))
    reach = FENCE * (q3[::-1] - q1)
    low = [min(values[values >= fence].min(), q1[1]) for fence in q1 - reach]
    high = [max(values[values <= fence].max(), q3[0]) for fence in q3[::-1] + reach]
    return np.sort([low, high])


def _from_rows(fit: Fit, drawn: Array) -> Array:
    """For each box and each of its five numbers, the span that it may have, by the whiskers that fit best."""
    groups = [fit.conversion(fit.candidate.observations[at]) for at in fit.agreement.counterparts]
    inner = np.array([[_quantile_span(group, level) for level in (0.25, 0.5, 0.75)] for group in groups])
    whiskers = [np.array([_tukey(group) for group in groups])]
    whiskers += [
        np.array([[_quantile_span(group, at) for at in (tail, 1 - tail)] for group in groups]) for tail in TAILS
    ]
    best = min(whiskers, key=lambda ends: (fit.drawn.y_gauge.beyond(drawn[:, ::4], *ends.transpose(2, 0, 1)) > 1).sum())
    return np.concatenate([best[:, :1], inner, best[:, 1:]], axis=1)


def _from_columns(case: Case, fit: Fit) -> Array:
    columns, unknown = case.statistics(fit), np.full(len(fit.agreement.x), np.nan)
    choices = [
        [columns[name] for name in own if name in columns]
        for own in (("low", "min"), ("Q1",), (), ("Q3",), ("high", "max"))
    ]
    values = np.column_stack([fit.conversion(fit.stored_at(own[0])) if own else unknown for own in choices])
    return np.stack([values, values], axis=2)


def judge_boxes(case: Case, fit: Fit, evidence: Evidence) -> None:
    """The medians are the series' own values, and are judged with those."""
    series, name = fit.drawn.series, fit.drawn.name
    if not series.boxes:
        return
    drawn = np.column_stack([fit.drawn_at(part) for part in np.array(series.boxes, float).T])
    spans = _from_rows(fit, drawn) if fit.candidate.aggregate else _from_columns(case, fit)
    if np.isnan(spans).all():
        evidence.notes.append(
            f"Only the medians of {name!r} were checked, as the source gives no quartiles or raw rows."
        )
        return
    source = np.clip(drawn, spans[..., 0], spans[..., 1])
    wrong = abs(fit.drawn.y_gauge(drawn) - fit.drawn.y_gauge(source)) > FAR
    unless = link_doubt(case, fit) or case.trust.values(series)
    for places, what in (((1, 3), "quartiles"), ((0, 4), "whiskers")):
        listed = [
            one
            for at in places
            for one in differences(case, fit, _PARTS[at], drawn[:, at], source[:, at], wrong[:, at])
        ]
        if what == "whiskers" and (wrong[:, ::4].mean() >= HALF or not fit.candidate.aggregate):
            unless = unless or "they may follow another rule than the source's"
        report(series.name, f"The {what} of {name!r} differ from the source", listed, unless, evidence)


def judge_observations(case: Case, fit: Fit, evidence: Evidence) -> None:
    """Each drawn observation or outlier must be in the source, and each of the source's must be drawn or hidden."""
    series, name, gauge, marks = fit.drawn.series, fit.drawn.name, fit.drawn.y_gauge, fit.agreement.marks
    lists = series.samples or series.outliers
    if not lists or not any(lists) or marks is None:
        return
    if not fit.candidate.aggregate:
        evidence.notes.append(f"The single observations of {name!r} were not checked, as the source has no raw rows.")
        return
    listed: list[Difference] = []
    for at, (mark, counterpart) in enumerate(zip(fit.drawn.index[marks], fit.agreement.counterparts, strict=True)):
        drawn, source = np.sort(lists[mark]), np.sort(fit.conversion(fit.candidate.observations[counterpart]))
        near, here = source[closest(drawn, source)], np.arange(len(marks)) == at
        for ours, theirs in np.column_stack([drawn, near])[abs(gauge(drawn) - gauge(near)) > FAR]:
            listed += differences(case, fit, "observation", here * ours, here * theirs, here)
        if series.samples and len(drawn):
            unseen = source[abs(gauge(source) - gauge(drawn[closest(source, drawn)])) > FAR]
            if len(unseen):
                place = case.x_name(fit.agreement.x[at])
                evidence.doubts.append(
                    f"{name!r} does not show the source's observation {figure(unseen[0])} at {place}."
                )
    unless = link_doubt(case, fit) or case.trust.values(series)
    report(series.name, f"{name!r} shows observations that the source lacks", listed, unless, evidence)


def judge_numbers_at_risk(case: Case, fit: Fit, evidence: Evidence) -> None:
    """A patient who leaves at one of the table's very times may be counted there or not."""
    series, name, candidate = fit.drawn.series, fit.drawn.name, fit.candidate
    if not series.at_risk:
        return
    if candidate.aggregate != SURVIVAL:
        evidence.notes.append(
            f"The numbers at risk of {name!r} were not checked, as the source has no row for each patient."
        )
        return
    times, listed = candidate.key.values[candidate.rows], []
    for time, count in series.at_risk:
        if not (times > time).sum() <= count <= (most := int((times >= time).sum())):
            listed.append(Difference(name, "number at risk", time, count, most, 0))
    unless = link_doubt(case, fit) or case.trust.values(series)
    if len(listed) == 1:
        unless = unless or "one misread number would explain it"
    report(series.name, f"The numbers at risk of {name!r} differ from the source", listed, unless, evidence)
