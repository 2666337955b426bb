"""Findings about which part of its source a series shows."""

import numpy as np

from vizextract.factcheck.findings import Distortion, Evidence, Finding
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.link_doubts import link_doubt
from vizextract.factcheck.judging.omissions import final_turn, largest_left_out
from vizextract.factcheck.judging.unseen import astray, by_chance, hidden
from vizextract.factcheck.linking.candidates import FEWEST, Fit
from vizextract.factcheck.wording import trend
from vizextract.geometry import Array
from vizextract.relations.trend import relation_of

CLEAR = 0.15  # of rho: a smaller change is no change, even across the threshold
UNREAD = 0.25  # of the source's points within a series' span may be missing from a reading that is not trusted


def changed(rho: float, other: float) -> bool:
    return relation_of(rho) != relation_of(other) and abs(rho - other) >= CLEAR


def _outside_the_plot(case: Case, fit: Fit, x: Array) -> Array:
    """Which x have no place on the chart, so that no reading can have missed them."""
    layout, gauge, key = case.chart.layout, fit.drawn.x_gauge, fit.candidate.key
    if gauge is None:
        return np.asarray(~np.isin(x, np.asarray(key.slots)) & np.isfinite(np.asarray(key.slots)).all())
    low, high = layout.area[int(layout.horizontal) :: 2]
    pixels = gauge(x) * gauge.error * np.sign(gauge.scale.slope)
    return np.asarray(((pixels < low) | (pixels > high)) & bool(case.chart.x_axis.ticks))


def _add_omission(
    case: Case, fit: Fit, kind: Distortion, at: int, message: str, unless: str | None, evidence: Evidence
) -> None:
    """A point that has a place on the chart may be drawn there, and only unread."""
    evident = _outside_the_plot(case, fit, fit.data[0][at : at + 1]).all() and case.trust.axis("x") is None
    doubt = None if evident else case.trust.values(fit.drawn.series)
    evidence.add(Finding(kind, fit.drawn.series.name, message), unless or doubt)


def _unread_ends(case: Case, fit: Fit, within: Array) -> str | None:
    """Why a series may go on, unread, over source points that have a place on the chart and no other series' cover."""
    x, y = fit.among(~within)
    placed = ~_outside_the_plot(case, fit, x)
    return None if hidden(case, fit, x[placed], y[placed]).all() else case.trust.marks(fit.drawn.series)


def _judge_largest(case: Case, fit: Fit, left: Array, unless: str | None, evidence: Evidence) -> bool:
    """Whether the largest bar is among those that are left out."""
    if largest := largest_left_out(case, fit, left):
        _add_omission(
            case, fit, "points_omitted", largest[0], f"{fit.drawn.name!r} leaves out {largest[1]}.", unless, evidence
        )
    return largest is not None


def _window(case: Case, fit: Fit, within: Array, unless: str | None, evidence: Evidence) -> None:
    (x, y), series = fit.data, fit.drawn.series
    part, whole = fit.rho(x[within], y[within]), fit.rho(x, y)
    spans = [f"{case.x_name(own[0])} to {case.x_name(own[-1])}" for own in (x[within], x)]
    if fit.drawn.axis.scale == "relative":  # a spectrum has no trend to change
        said = f"{fit.drawn.name!r} shows {spans[0]} of the source's {spans[1]}."
        beyond_the_plot = _outside_the_plot(case, fit, x[~within]).all()
        (evidence.notes if beyond_the_plot else evidence.doubts).append(said)
        return
    if not changed(part, whole):
        largest = largest_left_out(case, fit, ~within)
        at, what = largest or (len(x) - 1, final_turn(case, fit))
        said = f"{fit.drawn.name!r} shows {spans[0]} of the source's {spans[1]}"
        if what:
            _add_omission(case, fit, "cherry_picked_range", at, f"{said}, and so hides {what}.", unless, evidence)
        elif (unread := _unread_ends(case, fit, within)) is not None:
            evidence.doubts.append(f"{said}; the rest may be drawn but unread, as {unread}.")
        else:
            evidence.notes.append(f"{said}, with a like trend.")
        return
    plotted = ~_outside_the_plot(case, fit, x) | within
    evident = changed(fit.rho(x[plotted], y[plotted]), whole) and case.trust.axis("x") is None
    message = f"{fit.drawn.name!r} is {trend(part)} over the drawn {spans[0]}, "
    message += f"but {trend(whole)} over the source's {spans[1]}."
    evidence.add(
        Finding("cherry_picked_range", series.name, message), unless or (None if evident else case.trust.values(series))
    )


def _gaps(case: Case, fit: Fit, within: Array, unless: str | None, evidence: Evidence) -> None:
    (x, y), name, series, shown = fit.data, fit.drawn.name, fit.drawn.series, fit.agreement.shown.copy()
    missing = np.flatnonzero(within & ~shown)
    shown[missing] = hidden(case, fit, x[missing], y[missing])
    if count := int(shown[missing].sum()):
        evidence.notes.append(
            f"{name!r} would be hidden at {count:,} of the source's points, so they were not compared."
        )
    if not (left := int((within & ~shown).sum())):
        return
    part, whole, doubt = fit.rho(x[shown], y[shown]), fit.rho(x[within], y[within]), case.trust.values(series)
    said = f"{name!r} leaves out {left:,} of the {within.sum():,} points that the source has within its span"
    sparse = left > within.sum() / 2
    if not changed(part, whole) and not changed(whole, everything := fit.rho(x, y)):
        whole = everything  # the gaps and the window may change it only together
    if changed(part, whole) and changed(fit.rho(fit.agreement.x, fit.agreement.source), whole):
        evident = fit.drawn.x_gauge is None and _outside_the_plot(case, fit, x[within & ~shown]).all()
        message = f"{said}. It is {trend(part)} as shown, but {trend(whole)} in the source."
        evidence.add(Finding("points_omitted", series.name, message), unless or (None if evident else doubt))
    elif _judge_largest(case, fit, within & ~shown, unless, evidence):
        return
    elif changed_point := astray(case, fit, within & ~shown, doubt):
        evidence.doubts.append(changed_point)
    elif left > UNREAD * within.sum() and doubt:
        evidence.doubts.append(f"{said}; they may be drawn but unread, as {doubt}.")
    elif sparse and (by_chance(fit) or (len(fit.drawn.x) if fit.drawn.bare else shown.sum()) <= FEWEST):
        evidence.doubts.append(f"{said}, and the rest are too few to confirm it; try --period and --aggregate.")
    else:
        evidence.notes.append(f"{said}, which does not change its trend.")


def judge_selection(case: Case, fit: Fit, evidence: Evidence) -> None:
    """Showing a part is honest unless, by the source's values, it changes the relation or hides what matters most."""
    x, shown, unless = fit.candidate.data[0], fit.agreement.shown, link_doubt(case, fit)
    if shown.all() or not shown.any():
        return
    if sum(other.candidate.identity == fit.candidate.identity for other in case.linking.fits) > 1:
        unless = unless or "another drawn series shows a part of the same values"
    if len(fit.agreement.unmatched):
        unless = unless or "some of its points have no counterpart in the source"
    if not fit.candidate.key.ordered or fit.drawn.series.mark == "pie":
        said = f"{fit.drawn.name!r} shows {shown.sum():,} of the source's {len(x):,} values"
        placed = ~shown & np.isin(x, np.asarray(fit.candidate.key.slots))
        unread = None if hidden(case, fit, *fit.among(placed)).all() else case.trust.marks(fit.drawn.series)
        if _judge_largest(case, fit, ~shown, unless, evidence):
            return
        if unread:
            evidence.doubts.append(f"{said}; the rest may be drawn but unread, as {unread}.")
        else:
            evidence.notes.append(f"{said}.")
        return
    within = (x >= x[shown][0]) & (x <= x[shown][-1])
    if not within.all():
        _window(case, fit, within, unless, evidence)
    _gaps(case, fit, within, unless, evidence)
