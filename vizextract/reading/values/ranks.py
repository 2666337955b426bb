"""Spearman's rho of measured marks, kept from ranking their noise."""

import numpy as np

from vizextract.geometry import Array, along
from vizextract.reading.scene.track import Track
from vizextract.relations.trend import spearman

TIE = 0.6  # pixels; marks nearer than this in height are level with each other
WOBBLE = 2.0  # pixels by which the trace of a level line strays, beyond half its width
EVEN = 0.1  # of their mean: the most that even steps differ


def levelled(heights: Array) -> Array:
    """Heights with those that cannot be told apart made equal, so that noise does not rank them."""
    order, evened, level = np.argsort(heights), heights.copy(), -np.inf
    for index in order:
        level = level if heights[index] - level < TIE else heights[index]
        evened[index] = level
    return evened


def rho_of(track: Track, x: Array, y: Array) -> float:
    """A line is sampled evenly first, as its bends are no fair sample of it."""
    steps = np.diff(x)
    if track.mark == "line" and np.ptp(track.points[:, 1]) < WOBBLE + track.size / 2:
        return 0.0
    if track.mark == "line" and (steps < -WOBBLE).any():  # it loops back
        return spearman(*along(np.column_stack([x, y])).T)
    if track.mark == "line" and len(steps) and np.ptp(steps) > EVEN * steps.mean():
        even = np.linspace(x[0], x[-1], 100)
        return spearman(even, levelled(np.interp(even, x, y)))
    return spearman(levelled(x), y)
