"""Cuts stacked bars by the legend's colours, which finds thin and faintly edged parts. Here bars are upright."""

import numpy as np

from vizextract.geometry import Array, Box, distances, runs
from vizextract.reading.kinds.bars.bars import OUTLINE_WIDTH, STACK_GAP, Bar
from vizextract.reading.scene.colors import solid
from vizextract.reading.scene.view import View

# Colours are compared in the units of `solid`.
DISTINCT, FURTHEST, FITS = 0.9, 2.0, 0.45  # between swatches; the most that a row costs; and what rows usually may
THINNEST = 1  # row


def _costs(view: View, box: Box, colors: Array, horizontal: bool) -> Array:
    """How unlike each colour each row of a bar is. A quarter of the row is enough, as a number may cover the rest."""
    inset = min(2, box.width / 3)
    patch = (view.image.swapaxes(0, 1) if horizontal else view.image)[
        box._replace(left=box.left + inset, right=box.right - inset).slices
    ]
    patch = patch[:, :: patch.shape[1] // 24 + 1]
    if not patch.size:
        return np.empty((0, len(colors)))
    gaps = np.sort(distances(solid(patch.reshape(-1, 3)), colors).reshape(*patch.shape[:2], -1), axis=1)
    return np.asarray(np.minimum(gaps[:, patch.shape[1] // 4], FURTHEST))


def _whole(view: View, box: Box, colors: Array, horizontal: bool) -> Box:
    """A stack grown over any end that has a legend's colour and was missed, as under a printed number."""
    top, bottom = max(round(view.area[1 - horizontal]), 0), view.area[3 - horizontal] + 1
    fitting = (
        np.flatnonzero(_costs(view, box._replace(top=top, bottom=bottom), colors, horizontal).min(axis=1) < FITS) + top
    )
    for run in (run for run in runs(fitting, STACK_GAP + 1) if run[0] < box.bottom and run[-1] > box.top):
        start, end = (run[0] < box.top - STACK_GAP), (run[-1] > box.bottom + STACK_GAP)
        box = box._replace(top=run[0] if start else box.top, bottom=run[-1] + 1 if end else box.bottom)
    return box


def _cuts(costs: Array) -> tuple[float, list[int]]:
    """The cheapest rows at which each colour gives way to the next, from 0 to the last row, and what that costs."""
    sums = np.vstack([np.zeros(costs.shape[1]), costs.cumsum(axis=0)])
    totals, starts = sums[:, 0], []
    for own in sums.T[1:]:
        starts.append(totals - own)
        totals = np.minimum.accumulate(starts[-1]) + own
    cuts = [len(costs)]
    for start in reversed(starts):
        best = np.flatnonzero(start[: cuts[0] + 1] < start[: cuts[0] + 1].min() + 1e-6)
        cuts.insert(0, int(best[len(best) // 2]))  # the middle of an outline, which is unlike either colour
    return float(totals[-1]), [0, *cuts]


def recut(
    view: View, stacks: list[list[Bar]], fills: list[tuple[Array, Array]], horizontal: bool
) -> list[list[Bar]] | None:
    """`fills` are the swatches' colours and features. None unless the bars are stacks of them, in order."""
    colors = solid(np.reshape([color for color, _ in fills], (-1, 3)))
    if len(fills) < 2 or (distances(colors, colors) + DISTINCT * np.eye(len(fills))).min() < DISTINCT:
        return None
    boxes = [Box.around(np.vstack([bar.box.quad for bar in stack])) for stack in stacks]
    if distances(colors, solid(view.paper[None])).min() > 1.5 * FITS:
        boxes = [_whole(view, box, colors, horizontal) for box in boxes]
    costs = [_costs(view, box, colors, horizontal) for box in boxes]
    options = {step: [_cuts(own[:, ::step]) for own in costs] for step in (1, -1)}
    step = min(options, key=lambda way: sum(cost for cost, _ in options[way]))
    several = np.mean([(np.diff(cuts) > OUTLINE_WIDTH).sum() > 1 for _, cuts in options[step]])
    if several < 0.3 or any(
        cost > FITS * len(own) + 4 * FURTHEST for (cost, _), own in zip(options[step], costs, strict=True)
    ):
        return None
    whole = []
    for box, stack, (_, cuts) in zip(boxes, stacks, options[step], strict=True):
        rows = np.interp(cuts, [0, max(cuts[-1], 1)], [box.top, box.bottom])
        confidence = max(bar.confidence for bar in stack)
        parts = zip(rows, rows[1:], fills[::step], strict=False)
        whole.append(
            [Bar(box._replace(top=a, bottom=b), *fill, confidence) for a, b, fill in parts if b - a > THINNEST / 2]
            or stack
        )
    return whole
