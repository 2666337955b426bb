"""Findings about values that differ from the source's."""

import numpy as np

from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.differences import differences
from vizextract.factcheck.judging.labels import witnesses
from vizextract.factcheck.judging.link_doubts import link_doubt
from vizextract.factcheck.judging.selection import changed
from vizextract.factcheck.linking.assignment import Assignment
from vizextract.factcheck.linking.candidates import FEWEST, Fit
from vizextract.factcheck.linking.places import FAR, REACH, nearest, path_of
from vizextract.factcheck.wording import figure, trend
from vizextract.geometry import Array

STRAYS = 0.15  # of a series' marks may be something else that was taken for one, such as a legend's key
LOST_DIGIT = 9.5  # the least ratio of a number to itself without its last digit, less the reading's error
SHORT_STRETCH, STRAY_TRACE = 0.03, 5.0  # over so small a share of its points, a trace may stray by so many errors
NARROW = 6.0  # errors, the width of a peak that a reading may cut off
MOST_DIGITS = 9  # decimals of a rounded value


def worst(case: Case, fit: Fit, among: Array) -> str:
    """The largest of some differences, in words."""
    found, gauge = fit.agreement, fit.drawn.y_gauge
    gaps = np.where(np.isfinite(found.distances), found.distances, abs(gauge(found.drawn) - gauge(found.source)))
    at = int(np.where(among, gaps, -1).argmax())
    drawn = f"{figure(found.drawn[at])} (± {figure(float(f'{gauge.margin(found.drawn[at]):.2g}'))})"
    theirs = "the source has"
    if fit.drawn.cloud:
        theirs = f"the source's nearest point, at {case.x_name(fit.candidate.data[0][found.counterparts[at]])}, has"
    return f"at {case.x_name(found.x[at])} it is drawn at {drawn} and {theirs} {figure(found.source[at])}"


def _borrowed(case: Case, fit: Fit) -> Array:
    """Which compared points lie on the source of another drawn series, so that the two may have been mixed up."""
    others = [one for one in case.linking.fits if one is not fit and one.drawn.series.axis == fit.drawn.series.axis]
    lines = [case.placed(fit.drawn, *one.data) for one in others]
    lines = [path_of(line) if fit.drawn.bare else line for line in lines]
    if not lines or fit.drawn.filled:
        return np.zeros(len(fit.agreement.x), bool)
    return np.asarray(nearest(case.placed(fit.drawn, fit.agreement.x, fit.agreement.drawn), np.vstack(lines))[0] <= 1)


def _cut_corners(case: Case, fit: Fit) -> Array:
    """Which wrong points of a bare line make up a narrow peak or trough of the source, that the line passes under.

    A reading often cuts such a corner, and hardly ever adds one.
    """
    found, cut = fit.agreement, np.zeros(len(fit.agreement.x), bool)
    x, y = case.placed(fit.drawn, found.x, found.source).T
    heights, edges = fit.drawn.y_gauge(found.drawn), np.flatnonzero(np.diff(found.distances > FAR, prepend=0, append=0))
    for start, end in edges.reshape(-1, 2):
        around, own = slice(max(start - 1, 0), end + 1), heights[start:end]
        inside = y[around].min() - FAR <= own.min() and own.max() <= y[around].max() + FAR
        cut[start:end] = inside and np.ptp(x[around]) < NARROW
    return cut


def _provable(case: Case, fit: Fit) -> Array:
    """Which compared points are wrong beyond what a stray mark or a mix-up of marks or categories explains."""
    found, key = fit.agreement, fit.candidate.key
    wrong = (found.distances > FAR) & ~_borrowed(case, fit)
    if key.slots is not None:
        wrong &= ~np.isin(found.x, key.slots[key.guessed])
    if fit.drawn.bare:
        reach = STRAY_TRACE if wrong.mean() < SHORT_STRETCH else REACH  # a trace strays further than a marker
        wrong &= (found.distances > reach) & ~_cut_corners(case, fit)
    strays = (wrong.sum() < max(STRAYS * len(wrong), FEWEST + 1)) and not fit.drawn.bare
    if fit.drawn.cloud:  # a point that was moved leaves its own place empty
        x, y = fit.among(~found.shown)
        return np.asarray(wrong & (not strays or not case.covered(fit, x, y, FAR).all()))
    if strays:
        marks = case.placed(fit.drawn, found.x, found.drawn)
        wrong &= nearest(case.placed(fit.drawn, found.x, found.source), marks)[0] > FAR
    return np.asarray(wrong & ~case.covered(fit, found.x, found.source, FAR))


def _reading_doubt(case: Case, fit: Fit) -> str | None:
    """Bars share their edges, so one series of them is only as good as the others that differ from the source."""
    siblings = [one for one in case.linking.fits if one.drawn.series.mark == fit.drawn.series.mark == "bar"]
    doubts = [case.trust.values(one.drawn.series) for one in (fit, *siblings) if one is fit or one.share < 1]
    return next(filter(None, doubts), None)


def _only_rounding(fit: Fit) -> bool:
    """Whether every difference lies within half of the last digit that the source gives."""
    found, gauge, stored = fit.agreement, fit.drawn.y_gauge, fit.candidate.data[1][fit.agreement.counterparts]
    enough = (n for n in range(MOST_DIGITS) if np.allclose(stored, stored.round(n), rtol=1e-12, atol=0))
    slack = abs(fit.conversion.factor) * 10.0 ** -next(enough, MOST_DIGITS) / 2
    gaps = gauge(found.drawn) - gauge(found.drawn.clip(found.source - slack, found.source + slack))
    return bool((abs(gaps[found.distances > FAR]) <= 1).all()) and not fit.drawn.cloud


def _cut_short(case: Case, fit: Fit) -> bool:
    """Whether the only difference is that the last cell of a file without a last newline has too few digits."""
    sheet, found, off = case.linking.search.sheet, fit.agreement, fit.agreement.distances > FAR
    if sheet.terminated or fit.candidate.y is not sheet.columns[-1] or fit.candidate.aggregate:
        return False
    last = fit.candidate.rows_by_x[found.counterparts[off]] == sheet.length - 1
    return bool(last.all() and (abs(found.drawn[off]) >= LOST_DIGIT * abs(found.source[off])).all())


def judge_mismatch(case: Case, assignment: Assignment, fit: Fit, evidence: Evidence) -> None:
    found, name, series = fit.agreement, fit.drawn.name, fit.drawn.series
    provable, off = _provable(case, fit), found.distances > FAR
    witnessed = witnesses(fit).any() and case.trust.axis(series.axis) is None
    unless = link_doubt(case, fit) or (None if witnessed else _reading_doubt(case, fit))
    if assignment.twin and case.chart.status != "verified":
        unless = unless or "the reader may have given it another series' name"
    if _only_rounding(fit):
        unless = unless or "the source's values may be rounded"
    if _cut_short(case, fit):
        unless = unless or "the source's file may be cut short in its last number"
    if not provable.any():
        slip = "cut a corner or followed another line" if fit.drawn.bare else "mixed up marks or labels"
        unless = unless or f"the reader may have {slip} there"
    message = f"{name!r} differs from the source at {off.sum():,} of {len(off):,} points: "
    message += worst(case, fit, provable if provable.any() else off) + "."
    message += f" Its values are those of {assignment.twin.candidate}." if assignment.twin else ""
    listed = differences(case, fit, "value", found.drawn, found.source, off)
    evidence.add(Finding("value_mismatch", series.name, message), unless, listed)
    drawn = fit.rho(found.x, found.drawn)
    source = fit.rho(*(fit.data if fit.drawn.cloud else fit.among(found.shown)))
    if changed(drawn, source) and unless is None and series.mark != "pie":
        message = f"{name!r} is drawn {trend(drawn)}, but is {trend(source)} in the source."
        evidence.add(Finding("relation_mismatch", series.name, message), unless)
