"""Stated claims, against the chart and against the source."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.factcheck import names, units
from vizextract.factcheck.claims import Claim
from vizextract.factcheck.conversions import conversions
from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.courses import Course, aligned, as_drawn, as_stored
from vizextract.factcheck.judging.link_doubts import link_doubt
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.linking.candidates import FEWEST, FITS, LIKELY, Fit
from vizextract.factcheck.tables.numbers import is_number
from vizextract.factcheck.wording import figure, listing, trend
from vizextract.model.chart import Chart
from vizextract.reading.axes.numbers import parse_number
from vizextract.relations.trend import relation_of, spearman

MARGIN = 0.05  # of rho; a reading this near the claimed relation does not refute it
_SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_CORRELATED = {"increasing": "move together", "decreasing": "move against each other", "neutral": "are unrelated"}


@dataclass(frozen=True)
class Subject:
    """What a name in a claim stands for: a series, or one `category` of it."""

    drawn: Drawn
    fit: Fit | None
    category: str | None = None

    @property
    def name(self) -> str:
        return (
            repr(self.category or self.drawn.series.name) if self.category or self.drawn.series.name else "the series"
        )

    @property
    def backed(self) -> bool:
        """Whether the source has the drawn values, and so can stand in for them without the reading's error."""
        return self.fit is not None and self.fit.share >= FITS


@dataclass(frozen=True)
class Answer:
    """Whether a claim `holds`, and the `facts` that say so. It is `close` where the reading's error could turn it."""

    holds: bool
    facts: str
    close: bool = False


def _subjects(name: str, chart: Chart, all_series: list[Subject]) -> list[Subject]:
    """By a series' name or its column's; if it is alone, also by the axis, the title or one of its categories."""

    def alike(one: Subject) -> float:
        texts = [one.drawn.series.name, one.fit.candidate.name if one.fit and one.fit.share >= LIKELY else None]
        texts += [one.drawn.label, chart.title] * (len(all_series) == 1)
        return max(names.likeness(text, name) for text in texts)

    if not name:
        return all_series
    best = max(map(alike, all_series), default=0)
    if best < names.SLIP and len(all_series) == 1 and chart.x_axis.scale == "category":
        labels = [label for label in categories(chart) if names.likeness(label, name) >= names.SLIP]
        if labels:
            return [replace(all_series[0], category=label) for label in labels]
    return [one for one in all_series if alike(one) == best > 0]


def _ranked(claim: Claim, rho: float, noisy: bool, facts: str) -> Answer:
    near = noisy and len({relation_of(rho - MARGIN), relation_of(rho + MARGIN)}) > 1
    return Answer(relation_of(rho) == claim.relation, facts, near and relation_of(rho) != claim.relation)


def _trend(claim: Claim, name: str, course: Course) -> Answer:
    if len(course.x) < 2:
        raise VizExtractError("it covers fewer than two points")
    rho = spearman(course.x, course.y)
    answer = _ranked(claim, rho, bool(course.error.any()), f"{name} is {trend(rho)}")
    return replace(answer, close=True) if 0 < np.ptp(course.y) <= course.error.max() else answer


def _correlation(claim: Claim, both: str, first: Course, second: Course) -> Answer:
    first, second = aligned(first, second)
    if len(first.x) < FEWEST:
        raise VizExtractError("the two series share too few points")
    rho = spearman(first.y, second.y)
    facts = f"{both} {_CORRELATED[relation_of(rho)]} (rank correlation {rho:+.2f})"
    return _ranked(claim, rho, bool(first.error.any() or second.error.any()), facts)


def _comparison(claim: Claim, name: str, first: Course, other: str | None, second: Course) -> Answer:
    """It must hold at every point. `other` names the second course, unless that is a plain number."""
    if not len(first.x):
        raise VizExtractError("it covers no point that can be compared")
    leads = (first.y - second.y) * (1 if claim.relation.startswith(">") else -1)
    errors = np.hypot(first.error, second.error)
    at = int((leads + errors).argmin())
    facts = f"{name} is {figure(first.y[at])}" + (f" and {other} {figure(second.y[at])}" if other else "")
    place = f"at {first.x_name(first.x[at])} " if len(first.x) > 1 else ""
    holds = bool(_SIGNS[claim.relation](first.y, second.y).all())
    close = bool((abs(leads) < errors).any()) and not (leads < -errors).any()
    return Answer(holds, place + facts + (", the nearest that it comes to failing" if holds and place else ""), close)


def _in_units_of(first: Drawn, second: Drawn, course: Course) -> Course:
    """Series on two axes can be compared only where both state units that convert."""
    if first.series.axis == second.series.axis:
        return course
    conversion = conversions(units.axis_unit(first.axis), units.axis_unit(second.axis))[0]
    if not all(conversion.units) or conversion.basis != "stated":
        raise VizExtractError("the two series are on axes with different units")
    return replace(course, y=conversion(course.y), error=course.error * conversion.factor)


def _answer(claim: Claim, subjects: list[Subject], course_of: Callable[[Subject], Course]) -> Answer:
    """Raises `VizExtractError` with the reason where the claim cannot be tested."""
    courses = []
    for one in subjects:
        course = course_of(one)
        if one.category:
            span = course.span(one.category)
            course = course.only(course.x == span[0] if span else np.zeros(0, int))
        courses.append(course.during(claim.period))
    first, second, name = courses[0], courses[-1], subjects[0].name
    if claim.kind == "trend":
        return _trend(claim, name, first)
    if claim.kind == "correlation":
        return _correlation(claim, f"{name} and {subjects[1].name}", first, second)
    if len(subjects) == 1:
        level = np.full(len(first.x), parse_number(claim.other), float)
        return _comparison(claim, name, first, None, replace(first, y=level, error=np.zeros(len(level))))
    second = _in_units_of(subjects[0].drawn, subjects[1].drawn, second)
    if not (all(one.category for one in subjects) and len(first.x) == len(second.x) == 1):
        first, second = aligned(first, second)
    return _comparison(claim, name, first, subjects[1].name, second)


def _record(claim: Claim, subject: Subject, where: str, answer: Answer, unless: str | None, evidence: Evidence) -> None:
    unless = unless or ("that is within the reading's error" if answer.close else None)
    if not answer.holds:
        message = f"The claim {claim.text!r} is false {where}: {answer.facts}."
        evidence.add(Finding("claim_mismatch", subject.drawn.series.name, message), unless)
    elif unless:
        evidence.doubts.append(f"The claim {claim.text!r} seems true {where}, but {unless}.")
    else:
        evidence.notes.append(f"The claim {claim.text!r} is true {where}: {answer.facts}.")


def _judge(claim: Claim, subjects: list[Subject], trust: Trust, case: Case | None, evidence: Evidence) -> None:
    chart, backed = trust.chart, all(one.backed for one in subjects)

    def shown(one: Subject) -> Course:
        return as_stored(chart, one.fit, one.fit.agreement.shown) if one.fit and backed else as_drawn(chart, one.drawn)

    def stored(one: Subject) -> Course:
        assert one.fit
        return as_stored(chart, one.fit, np.ones(len(one.fit.data[0]), bool))

    unread = None if backed else next(filter(None, (trust.values(one.drawn.series) for one in subjects)), None)
    sides = [("in the chart", shown, unread)]
    if case and len(fits := [one.fit for one in subjects if one.fit]) == len(subjects):
        sides.append(("in the source", stored, next(filter(None, (link_doubt(case, fit) for fit in fits)), None)))
    for where, course_of, unless in sides:
        try:
            _record(claim, subjects[0], where, _answer(claim, subjects, course_of), unless, evidence)
        except VizExtractError as error:
            evidence.doubts.append(f"The claim {claim.text!r} cannot be tested {where}, as {error}.")


def judge_claims(claims: list[Claim], drawn: list[Drawn], trust: Trust, case: Case | None, evidence: Evidence) -> None:
    fits = {fit.drawn: fit for fit in (case.linking.fits if case else ()) if not fit.ambiguous}
    all_series = [Subject(one, fits.get(one)) for one in (case.linking.drawn if case else drawn)]
    for claim in claims:
        subjects = _subjects(claim.name, trust.chart, all_series)
        others = _subjects(claim.other, trust.chart, all_series) if claim.other else []
        numeric = claim.kind == "comparison" and is_number(claim.other) and parse_number(claim.other) is not None
        if numeric and not (is_number(claim.name) and others):  # 2020>2019 compares two series, and Sales>2019 does not
            others = []
        unknown = claim.name if not subjects or (claim.name and len(subjects) > 1) else None
        unknown = claim.other if claim.other and len(others) != 1 and not numeric else unknown
        if unknown is not None:
            known = listing([one.drawn.name for one in all_series]) or "that were read"
            evidence.doubts.append(
                f"In the claim {claim.text!r}, {unknown!r} fits no single one of the series {known}."
            )
            continue
        for subject in subjects:
            _judge(claim, [subject, *others], trust, case, evidence)
