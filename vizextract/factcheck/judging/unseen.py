"""What may have become of source points that a reading does not show."""

from dataclasses import replace

import numpy as np

from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.linking.agreement import agreement
from vizextract.factcheck.linking.candidates import Fit
from vizextract.factcheck.linking.places import FAR, REACH, nearest, path_of
from vizextract.factcheck.wording import figure
from vizextract.geometry import Array

LONE = 0.05  # of a series' points; so few that it lacks may have been changed rather than left out
CHANCE = 0.8  # of a series' agreement; where it keeps that much when it is shifted, the agreement shows nothing
MOST_HIDDEN = 200_000  # points; of more, none is looked for under other marks


def _off_course(case: Case, fit: Fit, x: Array, y: Array) -> Array:
    """Which points lie far from the line through a series' marks."""
    return np.asarray(nearest(case.placed(fit.drawn, x, y), path_of(case.ink(fit.drawn)))[0] > REACH)


def hidden(case: Case, fit: Fit, x: Array, y: Array) -> Array:
    """Which points could not be seen if they were drawn truly: bars of no height, and what another series covers."""
    gauge = fit.drawn.y_gauge
    if fit.drawn.series.mark in ("bar", "pie"):
        return np.asarray((abs(y) <= FAR * gauge.margin(0)) & (gauge.scale.kind == "linear"))
    if len(x) > MOST_HIDDEN:
        return np.zeros(len(x), bool)
    covered = case.covered(fit, x, y, FAR)
    return covered & ~_off_course(case, fit, x, y) if fit.drawn.bare else covered


def _in_line(case: Case, fit: Fit, x: Array, marks: Array) -> Array:
    """Which x have one of some marks above or below them."""
    places = case.placed(fit.drawn, x, np.zeros(len(x)))
    return np.asarray(nearest(places * (1, 0), marks * (1, 0))[0] <= 1)


def _spare_marks(case: Case, fit: Fit) -> Array:
    """The marks that do not quite fit their counterparts, or share them."""
    found = fit.agreement
    _, twins, counts = np.unique(found.counterparts, return_inverse=True, return_counts=True)
    spare = (found.distances > 1) | ((counts[twins] > 1) & (len(found.x) > found.shown.sum()))
    return case.placed(fit.drawn, found.x[spare], found.drawn[spare])


def _has_cover(case: Case, fit: Fit, x: Array) -> Array:
    """At which x a marker of another value may lie unseen: under one of the scatter's, or on the line's course."""
    if fit.drawn.cloud:
        return _in_line(case, fit, x, case.ink(fit.drawn))
    across = case.placed(fit.drawn, x, np.zeros(len(x)))[:, 0]
    course = fit.drawn.y_gauge.values(np.interp(across, *case.ink(fit.drawn).T))
    return case.covered(fit, x, course, FAR)


def _maybe_changed(case: Case, fit: Fit, x: Array, y: Array, doubted: bool) -> Array:
    drawn, found = fit.drawn, fit.agreement
    lone = len(x) <= max(LONE * found.shown.sum(), 1)
    if drawn.bare:
        return np.full(len(x), lone)
    suspect = _in_line(case, fit, x, _spare_marks(case, fit))
    if lone:
        suspect |= _has_cover(case, fit, x)
    marks = case.placed(drawn, found.x, found.drawn)
    suspect &= nearest(case.placed(drawn, x, y), marks)[0] > FAR  # a nearer one may lie under its neighbour
    if doubted and not drawn.cloud:
        suspect |= _off_course(case, fit, x, y)
    return suspect


def astray(case: Case, fit: Fit, left: Array, doubt: str | None) -> str | None:
    """A doubt where the points that seem `left` out may as well be drawn with other values."""
    x, y = fit.among(left)
    suspects = np.flatnonzero(_maybe_changed(case, fit, x, y, doubt is not None))
    if not len(suspects):
        return None
    said = f"{fit.drawn.name!r} does not show the source's {figure(y[suspects[0]])} at {case.x_name(x[suspects[0]])}"
    return f"{said}, and the reading cannot tell whether it was left out or changed."


def by_chance(fit: Fit) -> bool:
    """Whether the source is so dense that the series would agree with it in another place too."""
    gauge = fit.drawn.y_gauge
    moved = [replace(fit.drawn, y=gauge.values(gauge(fit.drawn.y) + shift)) for shift in (-REACH, REACH)]
    return all(agreement(one, fit.candidate.key, *fit.data).share >= CHANCE * fit.share for one in moved)
