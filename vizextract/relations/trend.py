"""The trend of a series by its rank correlation."""

from typing import Literal

import numpy as np

from vizextract.geometry import Array
from vizextract.relations import THRESHOLD

Relation = Literal["increasing", "decreasing", "neutral"]
RELATIONS: tuple[Relation, ...] = ("increasing", "decreasing", "neutral")


def _ranks(values: Array) -> Array:
    """Ranks with ties averaged; `scipy.stats` would cost a second to import."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[inverse])


def spearman(x: Array, y: Array) -> float:
    """Spearman's rho; 0 where either side is constant."""
    if len(x) < 2 or not np.ptp(x) or not np.ptp(y):
        return 0.0
    return float(np.corrcoef(_ranks(x), _ranks(y))[0, 1])


def relation_of(rho: float, threshold: float = THRESHOLD) -> Relation:
    return "increasing" if rho > threshold else "decreasing" if rho < -threshold else "neutral"
