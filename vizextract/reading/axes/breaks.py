"""Axes that are not one straight scale: broken ones, ones whose step changes, and probability paper."""

from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import UNEVEN
from vizextract.reading.axes.scales import Scale

FEWEST_IN_RUN = 3  # ticks, of which any two would lie on a straight scale
STRAIGHT = 0.04  # of a step between ticks, beside a pixel: how far a tick may lie from its run
AT_TICK = 2.0  # pixels


def _is_straight(pixels: Array, levels: Array) -> bool:
    expected = pixels[0] + (levels - levels[0]) * np.ptp(pixels) / (levels[-1] - levels[0])
    return bool(abs(expected - pixels).max() < 1 + STRAIGHT * np.diff(pixels).min())


def _runs(scale: Scale) -> list[tuple[int, int]]:
    """The first and last tick of each longest straight stretch. Two stretches may share a tick."""
    runs, start, last = [], 0, len(scale.pixels) - 1
    while start < last:
        end = start + 1
        while end < last and _is_straight(scale.pixels[start : end + 2], scale.levels[start : end + 2]):
            end += 1
        if end - start + 1 >= FEWEST_IN_RUN:
            runs.append((start, end))
        start = end
    return runs


def is_probability(scale: Scale) -> bool:
    shares = scale.levels / (100 if scale.levels.max() > 1 else 1)
    if scale.kind != "linear" or len(shares) < 2 * FEWEST_IN_RUN or not ((shares > 0) & (shares < 1)).all():
        return False
    return _is_straight(scale.pixels, np.array([NormalDist().inv_cdf(share) for share in shares]))


def _up_to_break(scale: Scale, before: int, places: Array) -> Scale:
    """The scale with the runs on both sides of a break carried on to the marks that lie in it."""
    pixels, levels, after = scale.pixels, scale.levels, before + 1
    middle = pixels[[before, after]].mean()
    knots = np.array(
        [
            places[places < middle].max(initial=pixels[before] + 1),
            places[places >= middle].min(initial=pixels[after] - 1),
        ]
    )
    slopes = np.diff(levels) / np.diff(pixels)
    carried = levels[[before, after]] + (knots - pixels[[before, after]]) * slopes[[before - 1, after]]
    if knots[1] <= knots[0] or (carried[1] - carried[0]) * scale.slope <= 0:
        return scale
    return replace(scale, pixels=np.insert(pixels, after, knots), levels=np.insert(levels, after, carried))


def settled(scale: Scale, places: Array) -> Scale:
    """An uneven scale without its doubt, if straight runs of ticks vouch for all the `places` of its marks."""
    if UNEVEN not in scale.doubts:
        return scale
    sure = replace(scale, doubts=tuple(doubt for doubt in scale.doubts if doubt != UNEVEN))
    if is_probability(scale):
        return sure
    runs = _runs(scale)
    whole = len(runs) > 1 and runs[0][0] == 0 and runs[-1][1] == len(scale.pixels) - 1
    if not whole or any(start - end > 1 for (_, end), (start, _) in pairwise(runs)):
        return scale
    carried, in_break = scale, False
    for (_, end), (start, _) in reversed(list(pairwise(runs))):
        within = places[(places > scale.pixels[end] + AT_TICK) & (places < scale.pixels[start] - AT_TICK)]
        if len(within):
            carried, in_break = _up_to_break(carried, end, within), True
    return carried if in_break else sure
