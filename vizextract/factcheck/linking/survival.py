"""The Kaplan-Meier curve of a table with a row for each patient."""

import re

import numpy as np

from vizextract.factcheck import names
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.tables.columns import Column
from vizextract.geometry import Array

_EVENT = re.compile(r"event|status|death|dead|died|observed|relapse|failure")


def is_curve(drawn: Drawn) -> bool:
    """Whether a series is a line that only falls or only rises, to within the reading's error."""
    if not drawn.bare:
        return False
    steps = np.diff(drawn.y_gauge(drawn.y))
    return bool((steps <= 1).all() or (steps >= -1).all())


def holds_events(column: Column) -> bool:
    """Whether a column says if each patient had the event: 1 against 0, or 2 against 1 as in R."""
    if not any(map(_EVENT.fullmatch, names.words(column.name))) or column.variety > 2:
        return False
    return set(np.unique(column.numbers[np.isfinite(column.numbers)]).tolist()) in ({0, 1}, {1, 2}, {1})


def kaplan_meier(times: Array, events: Array) -> tuple[Array, Array]:
    """The corners of the curve, from time 0 to the last patient. `times` are in order, and `events` true or false."""
    steps, counts = np.unique(times[events], return_counts=True)
    at_risk = len(times) - np.searchsorted(times, steps)
    levels = np.append(1, np.cumprod(1 - counts / at_risk))
    return np.concatenate([[min(times[0], 0)], np.repeat(steps, 2), times[-1:]]), np.repeat(levels, 2)
