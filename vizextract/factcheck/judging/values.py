"""Findings about the values and names of the drawn series."""

from dataclasses import replace

import numpy as np

from vizextract.factcheck import names
from vizextract.factcheck.drawn import categories
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.absence import judge_missing
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.labels import misprint
from vizextract.factcheck.judging.mismatch import judge_mismatch, worst
from vizextract.factcheck.judging.selection import judge_selection
from vizextract.factcheck.linking.assignment import Assignment
from vizextract.factcheck.linking.candidates import FEWEST, FITS, Fit
from vizextract.factcheck.linking.lines import vertical_distances
from vizextract.factcheck.linking.places import FAR
from vizextract.factcheck.links import AGGREGATES
from vizextract.factcheck.wording import listing

STEEP_MISS = 4.0  # errors by which a steep line may pass above or below a source point
NEAR_MISSES = 0.1  # of a series' points may lie between one error and `FAR`, as the tail of the reading's scatter


def _ambiguity(case: Case, fit: Fit) -> str:
    search, candidate, x = case.linking.search, fit.candidate, fit.candidate.repeats[0]
    rows = candidate.rows[candidate.key.values[candidate.rows] == x]
    parting = [one.name for one in search.groups if one.kind == "text" and np.ptp(one.codes[rows])]
    said = f"The source has {len(rows):,} rows for {fit.drawn.name!r} at {case.x_name(x)}"
    said += f", which differ in {listing(parting)}" * bool(parting)
    for how in AGGREGATES:
        if (tried := search.fit(fit.drawn, replace(candidate, aggregate=how))) and tried.share >= FITS:
            return f"{said}; their {how} matches the chart, so add --aggregate {how}."
    return f"{said}; add --where or --aggregate."


def _swapped(case: Case, assignment: Assignment) -> Assignment | None:
    """The other series under whose name this one's values are found, where that one's are misplaced too."""
    if assignment.twin is None or assignment.twin.share < FITS:
        return None
    others = [one for one in case.linking.assignments if one is not assignment and one.twin]
    return next(
        (one for one in others if one.fit and one.fit.candidate.identity == assignment.twin.candidate.identity), None
    )


def _uncompared(case: Case, fit: Fit) -> str:
    chart, drawn, count = case.chart, fit.drawn, len(fit.agreement.unmatched)
    first = drawn.x[fit.agreement.unmatched[0]]
    place = case.x_name(first) if drawn.x_gauge else repr(categories(chart)[int(first)] or f"category {first + 1:.0f}")
    others = f", nor for {count - 1} more of its points" * (count > 1)
    return f"The source has no value for {drawn.name!r} at {place}{others}."


def _loose(case: Case, fit: Fit) -> str | None:
    near, in_chart = fit.agreement.distances > 1, sum(len(one.agreement.x) for one in case.linking.fits)
    if near.sum() <= NEAR_MISSES * max(len(near), in_chart / 2):
        return None
    return f"{fit.drawn.name!r} is too near the source to call wrong, and too far to confirm: {worst(case, fit, near)}."


def _steep(case: Case, fit: Fit) -> str | None:
    if not (drawn := fit.drawn).bare:
        return None
    line, source = case.placed(drawn, drawn.x, drawn.y), case.placed(drawn, fit.agreement.x, fit.agreement.source)
    off = vertical_distances(line, source) > STEEP_MISS
    return f"{drawn.name!r} is too steep to confirm: {worst(case, fit, off)}." if off.any() else None


def _judge_fit(case: Case, assignment: Assignment, fit: Fit, evidence: Evidence) -> None:
    found, name = fit.agreement, fit.drawn.name
    if fit.ambiguous:
        evidence.doubts.append(_ambiguity(case, fit))
        return
    if other := _swapped(case, assignment):
        message = f"The series drawn as {name!r} has the source's values of {other.drawn.name!r}."
        unless = case.trust.values(fit.drawn.series) or case.trust.values(other.drawn.series)
        loose = "the two names are unlike the source's" if fit.candidate.named < names.SLIP else None
        evidence.add(Finding("names_swapped", fit.drawn.series.name, message), unless or loose)
        return
    if (found.distances > FAR).any():
        judge_mismatch(case, assignment, fit, evidence)
    elif doubt := _loose(case, fit) or _steep(case, fit) or misprint(fit):
        evidence.doubts.append(doubt)
    if len(found.unmatched):
        evidence.doubts.append(_uncompared(case, fit))
    if len(found.distances):
        judge_selection(case, fit, evidence)
    if cell := fit.candidate.y.unread:
        evidence.notes.append(
            f"Cells of {fit.candidate.y.name!r} that are not numbers, such as {cell!r}, were left out."
        )
    if fit.factor != 1 and not case.linking.search.links.factor:
        evidence.notes.append(
            f"The source's values for {name!r} were multiplied by {fit.factor:g} to be in the chart's units."
        )


def judge_values(case: Case, evidence: Evidence) -> None:
    evidence.doubts += case.linking.rivals
    for assignment in case.linking.assignments:
        if assignment.fit:
            _judge_fit(case, assignment, assignment.fit, evidence)
        elif assignment.doubt:
            evidence.doubts.append(assignment.doubt)
        else:
            judge_missing(case, assignment.drawn, evidence)
    fits = case.linking.fits
    agreeing, named = sum(fit.agreement.agreeing for fit in fits), all(fit.candidate.by != "values" for fit in fits)
    if fits and not evidence.doubts and not evidence.findings and agreeing < FEWEST - named:
        evidence.doubts.append(f"Only {agreeing} value{'s' * (agreeing != 1)} could be compared with the source.")
