"""Relations for `vizextract infer --relations` and `python -m training learned --relations`."""

import numpy as np


def rebounds(x, y):
    """It falls by a third of its range, and later rises by as much."""
    fall = np.maximum.accumulate(y) - y
    rise = np.maximum.accumulate(y[::-1])[::-1] - y
    return np.minimum(fall, rise).max() > np.ptp(y) / 3


def higher_half(x, y):
    """The half of the x range in which the curve lies higher on average, if clearly so."""
    level = np.interp(np.linspace(x[0], x[-1], 100), x, y)
    lead = (level[50:].mean() - level[:50].mean()) / (np.ptp(y) or 1)
    return "second" if lead > 0.2 else "first" if lead < -0.2 else "neither"


def overtakes(x1, y1, x2, y2):
    """The first series starts below the second and ends above it."""
    return y1[0] < y2[0] and y1[-1] > y2[-1]
