"""Cuts stacked bars by the legend's colours, which finds thin and faintly edged parts."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, distances
from vizextract.reading.kinds.areas.tints import cuts_between
from vizextract.reading.kinds.bars.bars import OUTLINE_WIDTH, Bar, Stack, rectangle
from vizextract.reading.scene.colors import solid
from vizextract.reading.scene.view import View

# Colours are compared in the units of `solid`.
DISTINCT, FURTHEST, FITS = 0.9, 2.0, 0.45  # between swatches; the most that a row costs; and what rows usually may
IN_WORDS = 0.3  # the weight of a row that is written on
SEVERAL = 0.3  # the share of the stacks that must have more than one part


def _costs(view: View, whole: Bar, colors: Array, horizontal: bool) -> Array:
    """How unlike each colour each row of a stack is, from its foot on. A number may cover most of a row."""
    where = rectangle(whole.across, max(whole.width - 4, 1), (whole.tip, whole.foot), horizontal).slices
    patch, worded = (
        (own.swapaxes(0, 1) if horizontal else own)[:: 1 if whole.tip > whole.foot else -1]
        for own in (view.image[where], view.written[where])
    )
    patch = patch[:, :: patch.shape[1] // 24 + 1]
    if not patch.size:
        return np.zeros((len(colors), 1))
    gaps = np.sort(distances(solid(patch.reshape(-1, 3)), colors).reshape(*patch.shape[:2], -1), axis=1)
    return np.asarray(
        np.minimum(gaps[:, patch.shape[1] // 4], FURTHEST).T * np.where(worded.mean(axis=1) > 0.6, IN_WORDS, 1)
    )


def _cut(costs: Array) -> tuple[float, Array]:
    """What the best cut into the colours in their order costs, and its rows from the first to the last."""
    rows = np.r_[0, cuts_between(costs[..., None])[:, 0], costs.shape[1]]
    layers = np.searchsorted(rows[1:-1], np.arange(costs.shape[1]) + 0.5)
    return float(costs[layers, np.arange(costs.shape[1])].sum()), rows


def recut(view: View, stacks: list[Stack], fills: list[tuple[Array, Array]], horizontal: bool) -> list[Stack]:
    """`fills` are the swatches' colours and features. The stacks stay as they are unless they hold those in order."""
    colors = solid(np.reshape([color for color, _ in fills], (-1, 3)))
    if len(fills) < 2 or (distances(colors, colors) + DISTINCT * np.eye(len(fills))).min() < DISTINCT:
        return stacks
    wholes = [
        replace(max(stack, key=lambda bar: bar.length), tip=stack[-1].tip, foot=stack[0].foot) for stack in stacks
    ]
    costs = [_costs(view, whole, colors, horizontal) for whole in wholes]
    options = {step: [_cut(own[::step]) for own in costs] for step in (1, -1)}
    step = min(options, key=lambda way: sum(cost for cost, _ in options[way]))
    several = np.mean([(np.diff(rows) > OUTLINE_WIDTH).sum() > 1 for _, rows in options[step]])
    if several < SEVERAL or any(cost > FITS * rows[-1] + 4 * FURTHEST for cost, rows in options[step]):
        return stacks
    cut = []
    for whole, stack, (_, rows) in zip(wholes, stacks, options[step], strict=True):
        ends = np.interp(rows, [0, rows[-1]], [whole.foot, whole.tip])
        parts = [
            replace(whole, foot=foot, tip=tip, color=color, features=features)
            for foot, tip, (color, features) in zip(ends, ends[1:], fills[::step], strict=False)
            if abs(tip - foot) > 0.6
        ]
        cut.append([replace(parts[0], foot=whole.foot), *parts[1:]] if parts else stack)
    return cut
