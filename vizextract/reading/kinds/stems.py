"""Follows a thin stroke from a mark to its caps. Lengths are in pixels of the view."""

from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, brightest, runs, sample
from vizextract.reading.scene import maps
from vizextract.reading.scene.view import View

CONTRAST, FAINT = 22, 8  # RGB levels by which a stroke differs from both its sides
LIKELY = 0.25  # the network's mean chance along a stem that has no cap to show for itself
GAP = 4  # may be missing from a stem
FLANK = 3  # from a stroke to its sides
CAP = np.array([-3, -2, 2, 3])  # from a stem to where its cap shows
_ACROSS = np.arange(-FLANK - 1, FLANK + 2)


class End(NamedTuple):
    """How far from its point an error bar may end, and the colour of the ink there."""

    reach: float
    color: Array


def _ridge(here: Array, before: Array, after: Array) -> Array:
    """The contrast of a thin stroke between two sides."""
    before, after = here - before, here - after
    return np.asarray(brightest(np.minimum(abs(before), abs(after))) * (np.einsum("...i,...i", before, after) > 0))


def _band(view: View, line: Array, direction: Array) -> Array:
    """The colours across (..., 2) places on a stroke."""
    return sample(view.image, line[..., None, :] + np.outer(_ACROSS, direction[::-1])).astype(np.float32)


def _contrast(band: Array) -> Array:
    return brightest(_ridge(band[..., FLANK:-FLANK, :], band[..., : -2 * FLANK, :], band[..., 2 * FLANK :, :]))


def has_stem(view: View, points: Array, direction: Array, hidden: float, least: float) -> Array:
    """Whether any stroke leaves each of (n, 2) marks in one direction. Only those that pass need following."""
    starts = points[:, None] + np.outer(int(hidden) + 1 + np.arange(2 * GAP), direction)
    seen = sample(view.masks[maps.ERROR_BAR], starts) > LIKELY
    if direction[1]:  # level strokes are mostly lines and grids, so there the network must agree
        seen |= _contrast(_band(view, starts, direction)) > least
    return np.asarray(seen.sum(axis=1) >= 2)


def stem_ends(view: View, point: Array, direction: Array, hidden: float, least: float) -> list[End]:
    """Where a stroke from a point may end in one direction: at each cap, and where the stem stops."""
    way = int(abs(direction).argmax())
    room = (view.area.grown(GAP)[way + 2 * int(direction[way] > 0)] - point[way]) * direction[way]
    steps = np.arange(int(min(room, view.area.height / 2)))
    if len(steps) <= hidden + GAP:
        return []
    line = point + np.outer(np.arange(-FLANK, len(steps) + FLANK), direction)
    band, stem = _band(view, line, direction), line[FLANK:-FLANK]
    lined, marked, chance = (sample(view.masks[kind], stem) for kind in (maps.LINE, maps.MARKER, maps.ERROR_BAR))
    contrast = _contrast(inner := band[FLANK:-FLANK])
    far = np.sort(contrast[len(stem) * 3 // 4 :])
    grid = far[len(far) // 2] * (len(stem) > view.area.height / 4)
    inked = (contrast > least + 1.3 * grid) | (chance > 0.5)
    carried = runs(np.flatnonzero(inked | (steps <= hidden) | (marked > 0.5)), GAP)[0]
    carried = carried[inked[carried] & (carried > hidden)]
    if len(carried) < 2:
        return []
    wings = band[: carried[-1] + GAP + 2 * FLANK, CAP + FLANK + 1]
    spread = _ridge(wings[FLANK:-FLANK], wings[: -2 * FLANK], wings[2 * FLANK :]).min(axis=1)
    capped = (spread > max(least, 0.45 * contrast[carried].mean())) & (steps[: len(spread)] > hidden + 1)
    caps = [
        End(float(run.mean()), wings[FLANK + run[spread[run].argmax()]].mean(axis=0))
        for run in runs(np.flatnonzero(capped), 1)
    ]
    if caps and caps[-1].reach > carried[-1] - GAP:
        return caps
    other = (lined + marked + sample(view.written, stem))[carried]
    alone = len(carried) > 2 * GAP and other.mean() < 0.4 and carried[-1] < len(steps) - 2 * GAP and direction[1]
    tip = inner[carried[-2:]].reshape(-1, 3)
    end = End(float(carried[-1]), tip[abs(tip - view.paper).sum(axis=1).argmax()])
    return [*caps, end] if chance[carried].mean() > LIKELY or (alone and not grid > CONTRAST) else []
