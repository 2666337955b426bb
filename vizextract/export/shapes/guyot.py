"""Patients from a Kaplan-Meier curve, by the method of Guyot, Ades, Ouwens and Welton (2012).

Between two times with known numbers at risk, each drop of the curve gives a number of events, and the number of
censored patients is adjusted until the right number is left. The method spreads the censored evenly. Where the chart
has censor marks, we put them at the marks instead.
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from vizextract.export.shapes.shape import RiskTable
from vizextract.geometry import Array

FINEST_DROP = 0.5  # of one patient's share, into which a sloping stretch of the curve is cut
MOST_CUTS = 5000  # of a whole curve
MOST_ADJUSTMENTS = 30  # of the number censored in one interval


@dataclass
class Patients:
    """`left` are still at risk, and `survival` is the Kaplan-Meier estimate from the events so far.

    `shortfall` is the most by which the curve left fewer at risk than the table has.
    """

    left: int
    survival: float = 1.0
    events: list[float] = field(default_factory=list)
    censored: list[float] = field(default_factory=list)
    shortfall: int = 0


def falling(times: Array, survival: Array) -> Array:
    """The nearest curve that never rises. A point counts by the time that it spans, so a spike counts little."""
    if (np.diff(survival) <= 0).all():
        return survival
    from scipy.optimize import isotonic_regression

    spans = np.abs(np.gradient(times))
    return np.asarray(isotonic_regression(survival, weights=spans + 1e-6 * (spans.max() or 1), increasing=False).x)


def drops_of(times: Array, survival: Array, size: int) -> Array:
    """(n, 2): the times at which a curve falls, and its heights after that. A sloping stretch becomes small steps."""
    times = np.maximum.accumulate(np.concatenate([times[:1], times]).clip(0))
    survival = np.concatenate([[1.0], falling(times[1:], survival).clip(0, 1)])
    finest, drops = max(FINEST_DROP / size, 1 / MOST_CUTS), [np.empty((0, 2))]
    for index in np.flatnonzero(np.diff(survival) < 0):
        (start, end), (high, low) = times[index : index + 2], survival[index : index + 2]
        count = int(np.ceil((high - low) / finest)) if end > start else 1
        cuts = np.arange(1, count + 1) / count
        drops.append(np.column_stack([start + (cuts - 0.5 / count) * (end - start), high + cuts * (low - high)]))
    return np.concatenate(drops)


def _censoring_times(count: int, start: float, end: float, marks: Array) -> Array:
    shares = (np.arange(count) + 0.5) / max(count, 1)
    if len(marks):
        return np.asarray(marks[(shares * len(marks)).astype(int)])
    return start + shares * (end - start)


def _through(before: Patients, drops: Array, censoring: Array) -> Patients:
    """The events and censorings of one interval. A patient who is censored at an event's time was at risk of it."""
    after, gone = Patients(before.left, before.survival), 0
    for (time, height), earlier in zip(drops.tolist(), np.searchsorted(censoring, drops[:, 0]).tolist(), strict=True):
        leaving = min(earlier - gone, after.left - 1)  # one must stay, for the curve falls again
        if leaving < 0 or after.survival <= 0:
            break
        gone, after.left = gone + leaving, after.left - leaving
        events = max(round(after.left * (1 - height / after.survival)), 0)
        after.survival *= 1 - events / after.left
        after.left -= events
        after.events += [time] * events
    last = min(len(censoring) - gone, after.left)
    after.censored, after.left = censoring[: gone + last].tolist(), after.left - last
    return after


def _matched(before: Patients, drops: Array, marks: Array, start: float, end: float, wanted: int) -> Patients:
    """The interval, with the number censored that leaves most nearly the `wanted` number at risk."""
    tried: dict[int, Patients] = {}
    count = min(len(marks), max(before.left - wanted, 0))
    while count not in tried and len(tried) < MOST_ADJUSTMENTS:
        tried[count] = _through(before, drops, _censoring_times(count, start, end, marks))
        count = max(count + tried[count].left - wanted, 0)
    best = min(tried.values(), key=lambda one: (abs(one.left - wanted), one.left < wanted))
    if (surplus := best.left - wanted) > 0:
        last_drop = drops[-1, 0] if len(drops) else start
        best.censored += [float(max(last_drop, marks[-1]) if len(marks) else (last_drop + end) / 2)] * surplus
        best.left = wanted
    best.shortfall = wanted - best.left
    return best


def _extend(patients: Patients, interval: Patients) -> None:
    patients.left, patients.survival = interval.left, interval.survival
    patients.events += interval.events
    patients.censored += interval.censored
    patients.shortfall = max(patients.shortfall, interval.shortfall)


def reconstruct(times: Array, survival: Array, at_risk: RiskTable, censor_marks: Array) -> Patients:
    """`survival` falls from 1. `at_risk` starts at the curve's start, and may hold nothing more."""
    patients = Patients(int(at_risk[0][1]))
    drops, marks, finish = drops_of(times, survival, patients.left), np.sort(censor_marks), float(times.max())
    bounds = [-np.inf, *(time for time, _ in at_risk[1:])]
    drops_in = np.split(drops, np.searchsorted(drops[:, 0], bounds[1:]))
    marks_in = np.split(marks, np.searchsorted(marks, bounds[1:]))
    for index, ((start, _), (end, wanted)) in enumerate(pairwise(at_risk)):
        if start > finish:
            break
        _extend(patients, _matched(patients, drops_in[index], marks_in[index], start, min(end, finish), wanted))
    start = at_risk[-1][0]
    if start <= finish:
        censoring = marks_in[-1]
        if not len(marks) and start > at_risk[0][0]:  # at the mean rate of the earlier intervals
            count = round(len(patients.censored) * (finish - start) / (start - at_risk[0][0]))
            censoring = _censoring_times(min(count, patients.left), start, finish, marks)
        _extend(patients, _through(patients, drops_in[-1], censoring))
    patients.censored += [finish] * patients.left
    patients.left = 0
    return patients
