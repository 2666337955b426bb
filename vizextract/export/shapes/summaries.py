"""A group's mean and standard deviation, from what a chart shows of it."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from vizextract.export.shapes.rows import significant
from vizextract.export.shapes.shape import ErrorBars


class Summary(NamedTuple):
    """`method` says where the numbers come from, and `note` what is missing or doubtful."""

    mean: float | None
    sd: float | None
    n: int | None
    method: str
    se: float | None = None
    note: str | None = None


def _with_both_spreads(mean: float, sd: float | None, se: float | None, n: int | None, method: str) -> Summary:
    if n and sd is None and se is not None:
        sd = se * math.sqrt(n)
    if n and se is None and sd is not None:
        se = sd / math.sqrt(n)
    return Summary(mean, sd and significant(sd), n, method, se and significant(se))


def of_observations(values: Sequence[float]) -> Summary:
    sd = statistics.stdev(values) if len(values) > 1 else None
    return _with_both_spreads(significant(statistics.fmean(values), 9), sd, None, len(values), "observations")


def of_quartiles(q1: float, median: float, q3: float, n: int | None) -> Summary:
    """Equations 14 and 16 of Wan, Wang, Liu and Tong (2014). They need no whiskers, whose meaning varies."""
    sd = None
    if n and n > 1:
        sd = (q3 - q1) / (2 * statistics.NormalDist().inv_cdf((0.75 * n - 0.125) / (n + 0.25)))
    return _with_both_spreads(significant((q1 + median + q3) / 3, 9), sd, None, n, "box (Wan 2014)")


def of_error_bar(mean: float, length: float, bars: ErrorBars, n: int | None) -> Summary:
    """`length` is from the mean to one end. A confidence interval is taken to follow Student's t."""
    if bars.kind == "SD":
        return _with_both_spreads(mean, length / bars.size, None, n, str(bars))
    if bars.kind == "SEM":
        return _with_both_spreads(mean, None, length / bars.size, n, str(bars))
    if not n or n < 2:
        return Summary(mean, None, n, str(bars))
    from scipy.special import stdtrit

    return _with_both_spreads(mean, None, length / float(stdtrit(n - 1, 0.5 + bars.size / 200)), n, str(bars))
