"""Cuts a disc into wedges by the colours that lie round it."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from vizextract.geometry import Array, runs
from vizextract.reading.kinds.wedges.disc import Disc, Wedge, directions

RINGS, BAND_RINGS = 48, 21
REACHES = (np.arange(RINGS) + 0.5) / RINGS
STEP = 0.5  # pixels along the rim between two samples
MOST_STEPS = 4000
# Colours differ in levels of any one channel.
FLAT = 5  # within a slice, over one pixel
SAME = 7  # between two slices that are one
SEAM_CONTRAST = 16  # of a line between two slices of one colour
RINGING = 45  # how far compression moves the colour beside an edge
ON_SLICE = 30
# Lengths are in pixels along the rim.
THINNEST, THIN = 1.5, 5.0  # a slice; under the second it must have a colour of its own
WIDEST_SEAM = 0.07  # radii
WIDEST_BAND = 0.42  # radii: the outer part of a pie, where thin slices are widest
MOST_WEDGES = 40
THROUGH = 0.8  # the share of the way from the hole to the rim over which a seam or a thin slice must show


class _Run(NamedTuple):
    """Samples of one colour. They count on past the last, round the circle."""

    first: int
    last: int
    color: Array


def _apart(these: Array, those: Array) -> Array:
    return np.asarray(abs(these - those).max(axis=-1))


def colors_at(image: Array, points: Array) -> Array:
    """The colours at a (rows, columns, 2) grid of places, which may lie between pixels."""
    across, down = (points - 0.5).astype(np.float32).transpose(2, 0, 1)
    return cv2.remap(image, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)


def unrolled(image: Array, disc: Disc, reaches: Array, steps: int) -> Array:
    """(rings, steps, 3) colours."""
    return colors_at(image, disc.centre + reaches[:, None, None] * disc.radii * directions(np.arange(steps) / steps))


def _band(image: Array, disc: Disc, paper: Array) -> tuple[float, float]:
    """From which share of the radius to which the slices lie."""
    rings = unrolled(image, disc, REACHES, 180)
    inked = (_apart(rings, paper) > SAME).mean(axis=1)
    usable = min(RINGS - 2, int(RINGS * (1 - 3 / disc.radii.min())))
    outer = int(np.flatnonzero(inked[:usable] >= 0.9 * inked[RINGS // 3 : usable].max(initial=0))[-1])
    edge = np.median(rings[max(outer - 3, 0) : outer + 1], axis=0)
    telling = _apart(edge, paper) > SAME
    nearer = _apart(rings, edge) < np.minimum(_apart(rings, paper), 2 * ON_SLICE)
    alike = nearer[:outer, telling].mean(axis=1) if telling.any() else np.ones(outer)
    inner = np.flatnonzero(alike < 0.3)
    return float(inner[-1] + 1) / RINGS if len(inner) else 0.0, float(REACHES[outer])


def _off_line(color: Array, one: Array, other: Array) -> float:
    """How far a colour is from every mixture of two."""
    share = np.clip((color - one) @ (other - one) / max(float((other - one) @ (other - one)), 1), 0, 1)
    return float(_apart(color, one + share * (other - one)))


def _flat_runs(profile: Array, per_pixel: float) -> list[_Run]:
    reach = max(round(per_pixel / 2), 1)
    change = _apart(np.roll(profile, reach, axis=0), np.roll(profile, -reach, axis=0))
    origin = int(change.argmax())
    flat = origin + np.flatnonzero(np.roll(change, -origin) <= FLAT)
    return [
        _Run(int(run[0]), int(run[-1]), np.median(profile[run % len(profile)], axis=0))
        for run in runs(flat, 1)
        if len(run) + 2 * reach >= THINNEST * per_pixel
    ]


def _between(profile: Array, before: _Run, after: _Run) -> Array:
    """The samples from the end of one run to the start of the next."""
    return np.asarray(before.last + np.arange((after.first - before.last) % len(profile) + 1))


def _without_seams(found: list[_Run], paper: Array, per_pixel: float, radius: float) -> list[_Run]:
    """The runs that are neither lines between slices nor the fringes of edges."""
    widths = np.array([run.last - run.first for run in found]) / per_pixel
    colors, wide = np.array([run.color for run in found]), np.flatnonzero(widths >= THIN)
    narrow = widths < max(WIDEST_SEAM * radius, THIN)
    plain = (_apart(colors, paper) < 2 * SAME) | (colors.min(axis=1) > 255 - SAME) | (colors.max(axis=1) < 3 * SAME)
    repeats = ((_apart(colors[:, None], colors) < ON_SLICE) & narrow).sum(axis=1)
    seam = narrow & ((_apart(colors, paper) < SAME) | (plain & ((repeats > 1) | (widths < THIN))))
    wide, kept = wide[~seam[wide]], []
    for index, run in enumerate(found if len(wide) else ()):
        place = np.searchsorted(wide, index)
        before, after = colors[wide[place - 1]], colors[wide[place % len(wide)]]
        mixtures = ((before, after), (before, paper), (after, paper))
        blended = widths[index] < THIN / 2 and min(_off_line(run.color, *pair) for pair in mixtures) < RINGING
        fringe = blended or (widths[index] < THIN and _apart(np.array([before, after]), run.color).min() < 2 * SAME)
        if not (seam[index] or fringe):
            kept.append(run)
    return kept


def _runs_through(run: _Run, rays: Array, per_pixel: float) -> bool:
    """Whether a thin run has its colour all the way to the rim, as a word that lies along a ray does not."""
    if run.last - run.first > 3 * THIN * per_pixel:
        return True
    own = rays[len(rays) // 3 :, np.arange(run.first, run.last + 1) % rays.shape[1]]
    return bool((_apart(own, run.color) < ON_SLICE).any(axis=1).mean() > THROUGH - 0.1)


def _has_seam(rays: Array, per_pixel: float) -> bool:
    """Whether a line runs down (rings, steps, 3) samples of what is otherwise one colour."""
    color = np.median(rays[:, [0, -1]].reshape(-1, 3), axis=0)
    straying = (_apart(rays, color) > SEAM_CONTRAST).view(np.uint8)
    shares = cv2.dilate(straying, np.ones((1, 3), np.uint8)).mean(axis=0)
    line, blur = (shares > THROUGH + 0.1).sum(), (shares > 0.25).sum()  # a word is ragged, and wider than its core
    return bool(line and blur < 2 * line + THIN * per_pixel)


def _joined(found: list[_Run], profile: Array, rays: Array, per_pixel: float) -> list[_Run]:
    """Runs of one colour with no line between them are one slice, which text or noise has cut."""
    found = list(found)
    for index in reversed(range(len(found))):
        before, after = found[index - 1], found[index]
        gap = _between(profile, before, after) % len(profile)
        short = min(run.last - run.first for run in (before, after)) < 2 * THIN * per_pixel
        same = _apart(profile[gap[0]], profile[gap[-1]]) < SAME
        same |= _apart(before.color, after.color) < (3 * SAME if short else SAME)
        if len(found) > 1 and same and not _has_seam(rays[:, gap], per_pixel):
            longer = max(before, after, key=lambda run: run.last - run.first)
            last = before.last + len(gap) - 1 + after.last - after.first
            found[index - 1] = _Run(before.first, last, longer.color)
            del found[index]
    return found


def _cut(profile: Array, before: _Run, after: _Run) -> tuple[float, float]:
    """The sample at which one slice gives way to the next, and the width of the seam there."""
    places = _between(profile, before, after)
    gap = profile[places % len(profile)]
    strays = np.array([_off_line(color, gap[0], gap[-1]) for color in gap])
    if strays.max() < SEAM_CONTRAST:
        way = gap[-1] - gap[0]
        return float(places[0] - 0.5 + (1 - (gap - gap[0]) @ way / max(way @ way, 1)).clip(0, 1).sum()), 0.0
    seam = places[strays > strays.max() / 2]
    return float(seam[0] + seam[-1]) / 2, float(np.ptp(seam) + 1)


def sliced(image: Array, disc: Disc, paper: Array) -> Disc | None:
    """The disc with its hole and its wedges; None where its colours make no slices."""
    hole, outer = _band(image, disc, paper)
    inner = min(max(hole + 2 / RINGS, outer - WIDEST_BAND), outer)
    length = 2 * np.pi * disc.radius * (inner + outer) / 2
    steps = min(round(length / STEP), MOST_STEPS)
    per_pixel = steps / length * max(disc.radius / 250, 1)  # the edges of a large picture are often soft
    profile = np.median(unrolled(image, disc, np.linspace(inner, outer, BAND_RINGS), steps), axis=0)
    rays = unrolled(image, disc, np.linspace(min(max(hole + 2 / RINGS, 0.2), inner), outer, 30), steps)
    found = _flat_runs(profile, per_pixel)
    if not 2 <= len(found) <= 10 * MOST_WEDGES:
        return None
    found = _without_seams(found, paper, per_pixel, min(disc.radius, 250))
    found = _joined([run for run in found if _runs_through(run, rays, per_pixel)], profile, rays, per_pixel)
    if not 2 <= len(found) <= MOST_WEDGES:
        return None
    cuts, seams = np.transpose([_cut(profile, found[index - 1], run) for index, run in enumerate(found)]) / steps
    shares = (np.roll(cuts, -1) - cuts) % 1
    wedges = [
        Wedge(float(cut % 1), float(share), run.color) for cut, share, run in zip(cuts, shares, found, strict=True)
    ]
    return replace(disc, hole=hole, wedges=tuple(wedges), seam=float(np.median(seams) * length))
