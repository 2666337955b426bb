"""Findings about the values and names of the drawn series."""

from dataclasses import replace

import numpy as np

from vizextract.factcheck import names
from vizextract.factcheck.drawn import categories
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.absence import judge_missing
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.colours import judge_marker_colours
from vizextract.factcheck.judging.differences import differences
from vizextract.factcheck.judging.distributions import judge_boxes, judge_numbers_at_risk, judge_observations
from vizextract.factcheck.judging.error_bars import judge_error_bars
from vizextract.factcheck.judging.labels import misprint
from vizextract.factcheck.judging.meaning import judge_conversion, other_quantity
from vizextract.factcheck.judging.mismatch import judge_mismatch, worst
from vizextract.factcheck.judging.selection import judge_selection
from vizextract.factcheck.linking.assignment import Assignment
from vizextract.factcheck.linking.candidates import FEWEST, FITS, SURVIVAL, Fit
from vizextract.factcheck.linking.lines import vertical_distances
from vizextract.factcheck.linking.places import FAR, NEAR_MISSES
from vizextract.factcheck.links import AGGREGATES
from vizextract.factcheck.wording import counted, listing

STEEP_MISS = 4.0  # errors by which a steep line may pass above or below a source point
DETAILS = judge_error_bars, judge_boxes, judge_observations, judge_numbers_at_risk, judge_marker_colours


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


def _is_the_rest(case: Case, fit: Fit) -> bool:
    """Whether the one slice that the source lacks is called `Other`, and the others are shares of all of it."""
    unmatched, y = fit.agreement.unmatched, fit.data[1]
    if fit.drawn.series.mark != "pie" or len(unmatched) != 1 or fit.agreement.shown.all():
        return False
    label = categories(case.chart)[int(fit.drawn.x[unmatched[0]])]
    return bool(names.REST.fullmatch(label or "")) and bool(np.isclose(y.sum(), 100))


def _judge_meaning(case: Case, fit: Fit, evidence: Evidence) -> None:
    drawn, candidate, search, found = fit.drawn, fit.candidate, case.linking.search, fit.agreement
    chosen = search.links.y or candidate.aggregate in ("count", SURVIVAL)
    if not chosen and (candidate.picks or (search.alone and candidate.by == "values")):
        labels = [drawn.label] if candidate.picks and not search.alone else [drawn.series.name, drawn.label]
        labels = [label for label in labels if not names.likeness(label, candidate.name if candidate.picks else None)]
        if doubt := other_quantity(labels, candidate.y, case.chart.title, search.sheet.title):
            evidence.doubts.append(doubt)
    proper = fit.conversion.proper
    source = (
        proper(fit.conversion.undo(found.source)) if proper and fit.conversion.basis == "conflict" else found.source
    )
    listed = differences(case, fit, "value", found.drawn, source, source != found.source)
    unless = case.trust.axis(drawn.series.axis)
    judge_conversion(
        drawn.series.name, f"The values of {drawn.name!r}", fit.conversion, "--factor", unless, evidence, listed
    )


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
    if len(found.unmatched) and not _is_the_rest(case, fit):
        evidence.doubts.append(_uncompared(case, fit))
    if len(found.distances):
        judge_selection(case, fit, evidence)
        _judge_meaning(case, fit, evidence)
        for judge in DETAILS:
            judge(case, fit, evidence)
    if cell := fit.candidate.y.unread:
        evidence.notes.append(
            f"Cells of {fit.candidate.y.name!r} that are not numbers, such as {cell!r}, were left out."
        )
    if fit.drawn.series.x_errors or fit.drawn.series.censored:
        unchecked = "error bars along x" if fit.drawn.series.x_errors else "marks of censoring"
        evidence.notes.append(f"The {unchecked} of {name!r} were not checked.")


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
    if fits:
        judge_conversion(
            None, "The x values", case.linking.search.key.conversion, "--x-factor", case.trust.axis("x"), evidence
        )
    agreeing = sum(fit.agreement.agreeing for fit in fits)
    named = len(case.linking.search.measures) == 1 or all(fit.candidate.by != "values" for fit in fits)
    if fits and not evidence.doubts and not evidence.findings and agreeing < FEWEST - named:
        evidence.doubts.append(f"Only {counted(agreeing, 'value')} could be compared with the source.")
