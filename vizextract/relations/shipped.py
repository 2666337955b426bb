"""The relations that every series and pair is given. A user's file of relations looks like this one.

x and y are arrays of values, in order of x.
"""

import numpy as np

from vizextract.geometry import Array
from vizextract.relations.trend import spearman

_SAMPLES = 128
_CLEAR = 0.2  # of a series' range
_SLACK = 0.01  # of a range; less may be an error of reading
_CORRELATED = 0.7  # Spearman's rho
_FEWEST_PERIODS, _FEWEST_FOR_PERIODS = 2.5, 12  # repeats; points
_ECHO = 0.6  # autocorrelation at the period, and more for few points
_NEIGHBOURS = 2  # on each side of a point
_FAR = 5  # usual steps between points


def _even(x: Array, y: Array) -> Array:
    """y at even steps of x, from 0 to 1."""
    return np.asarray((np.interp(np.linspace(x[0], x[-1], _SAMPLES), x, y) - y.min()) / (np.ptp(y) or 1))


def peak(x: Array, y: Array) -> bool:
    """It rises clearly to one top and falls clearly from it."""
    level = _even(x, y)
    top = int(level.argmax())
    rise, fall = level[: top + 1], level[top:][::-1]
    setback = max((np.maximum.accumulate(side) - side).max() for side in (rise, fall))
    return bool(level[top] - max(rise.min(), fall.min()) > _CLEAR > setback)


def curvature(x: Array, y: Array) -> str:
    """`convex` or `concave` where it bends clearly and one way; else `neither`."""
    level, steps = _even(x, y), np.linspace(0, 1, _SAMPLES)
    sag = level - np.polyval(np.polyfit(steps, level, 1), steps)
    bend = np.polyfit(steps, sag, 2)
    if len(x) < 3 or abs(bend[0]) / 4 < _CLEAR / 2 or np.polyval(bend, steps).var() < sag.var() / 2:
        return "neither"
    return "convex" if bend[0] > 0 else "concave"


def periodic(x: Array, y: Array) -> bool:
    """Apart from its trend it repeats, at least two and a half times."""
    level, steps = _even(x, y), np.arange(_SAMPLES)
    wave = level - np.polyval(np.polyfit(steps, level, 2), steps)
    if len(x) < _FEWEST_FOR_PERIODS or wave.std() < _CLEAR / 4:
        return False
    lags = np.arange(int(_SAMPLES / _FEWEST_PERIODS))
    echo = np.correlate(wave, wave, "full")[_SAMPLES - 1 + lags] / (_SAMPLES - lags) / wave.var()
    return bool(echo.min() < 0 and echo[np.argmax(echo < 0) :].max() > _ECHO + 2 / len(x))


def has_outliers(x: Array, y: Array) -> bool:
    """A point lies far from the median of its neighbours, against both their scatter and the range."""
    window = 2 * _NEIGHBOURS + 1
    if len(y) <= window:
        return False
    around = np.lib.stride_tricks.sliding_window_view(np.pad(y, _NEIGHBOURS, "edge"), window)
    misses = abs(y - np.median(around, axis=1))
    return bool(misses.max() > max(_CLEAR * np.ptp(y), _FAR * np.median(abs(np.diff(y)))))


def _together(x1: Array, y1: Array, x2: Array, y2: Array) -> tuple[Array, Array]:
    """Both series at the x of either, where they overlap."""
    x = np.union1d(x1, x2)
    slack = _SLACK * np.ptp(x)
    x = x[(x >= max(x1[0], x2[0]) - slack) & (x <= min(x1[-1], x2[-1]) + slack)]
    return np.interp(x, x1, y1), np.interp(x, x2, y2)


def crosses(x1: Array, y1: Array, x2: Array, y2: Array) -> bool:
    """Each is clearly above the other somewhere."""
    gaps, slack = np.subtract(*_together(x1, y1, x2, y2)), _SLACK * np.ptp(np.r_[y1, y2])
    return bool((gaps > slack).any() and (gaps < -slack).any())


def correlated(x1: Array, y1: Array, x2: Array, y2: Array) -> str:
    """`positively`, `negatively` or `not`, by Spearman's rho between them."""
    rho = spearman(*_together(x1, y1, x2, y2))
    return "positively" if rho > _CORRELATED else "negatively" if rho < -_CORRELATED else "not"
