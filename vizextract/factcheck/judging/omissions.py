"""Points whose absence misleads even though the trend stays: the largest bar, and a sharp final turn."""

import numpy as np

from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.linking.candidates import FEWEST, Fit
from vizextract.factcheck.linking.places import FAR
from vizextract.factcheck.wording import figure
from vizextract.geometry import Array
from vizextract.relations.trend import relation_of

LAST_STEPS, LAST_SHARE = 3, 0.1  # of a series are its final stretch, whichever is more
TURN = 0.25  # of the drawn values' range, that a sharp turn covers at least
UNUSUAL = 1.5  # times the largest move that way, over as many steps, among the drawn values
SUMMED = 0.02  # a value is the others' total if it lies within this share of their sum


def largest_left_out(case: Case, fit: Fit, left: Array) -> tuple[int, str] | None:
    """The place of the largest bar or slice, if it is among those `left` out, and the words for it."""
    (x, y), mark, gauge = fit.data, fit.drawn.series.mark, fit.drawn.y_gauge
    sizes, shown = abs(y), fit.agreement.shown
    if mark not in ("bar", "pie"):
        return None
    totals = ~shown & np.isclose(y, y.sum() - y, rtol=SUMMED) & (len(y) > FEWEST)
    at = int(np.where(totals, -np.inf, sizes).argmax())
    if not left[at] or np.diff(gauge(np.array([sizes[shown].max(), sizes[at]])))[0] <= FAR:
        return None
    return at, f"the largest {'slice' if mark == 'pie' else 'bar'}, {figure(y[at])} at {case.x_name(x[at])}"


def final_turn(case: Case, fit: Fit) -> str | None:
    """The words for a sharp move against the trend, with which the source ends after the series has."""
    (x, y), shown = fit.data, np.flatnonzero(fit.agreement.shown)
    if fit.drawn.cloud or shown[-1] == len(y) - 1 or len(shown) < FEWEST:
        return None
    start = max(shown[-1], len(y) - 1 - max(LAST_STEPS, int(LAST_SHARE * len(y))))
    places, drawn = fit.drawn.y_gauge(y), slice(shown[0], shown[-1] + 1)
    relation = relation_of(fit.rho(x[drawn], y[drawn]))
    for sign, word, trend in ((-1, "fall", "decreasing"), (1, "rise", "increasing")):
        turn = start + int((sign * places[start:-1]).argmin())
        move, before, steps = sign * (places[-1] - places[turn]), sign * places[drawn], len(y) - 1 - turn
        usual = max((before[lag:] - before[:-lag]).max() for lag in {1, min(steps, len(before) - 1)})
        if relation != trend and move > max(TURN * np.ptp(before), UNUSUAL * usual, FAR):
            ends = [f"{figure(y[at])} at {case.x_name(x[at])}" for at in (turn, -1)]
            return f"a sharp final {word}, from {ends[0]} to {ends[1]}"
    return None
