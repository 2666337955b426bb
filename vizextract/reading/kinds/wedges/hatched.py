"""Cuts a pie whose slices are hatched or dotted, by the lines between them."""

from dataclasses import replace

import cv2
import numpy as np

from vizextract.geometry import Array, brightest, runs
from vizextract.reading.kinds.wedges.disc import Disc, Wedge
from vizextract.reading.kinds.wedges.slices import MOST_STEPS, MOST_WEDGES, REACHES, STEP, unrolled

DARK = 150  # grey levels of a line
UNBROKEN = 0.95  # the share of a line that must be dark
WIDEST_LINE = 5.0  # pixels; a wider dark run is a slice
NARROWEST = 0.008  # turns between two cuts
PATTERN, ROUGH = 30, 0.07  # hatching is so many levels from its slice's mean, in so much of every ring


def _dark(image: Array, disc: Disc, reaches: Array, steps: int) -> Array:
    return np.asarray(brightest(unrolled(image, disc, reaches, steps)) < DARK)


def _ring_at(image: Array, disc: Disc, reaches: Array) -> float | None:
    """The outermost of some shares of the radius at which a dark line runs all the way round."""
    dark = cv2.dilate(_dark(image, disc, reaches, 120).view(np.uint8), np.ones((4, 1), np.uint8))
    whole = np.flatnonzero(dark.mean(axis=1) > UNBROKEN)
    return float(reaches[whole[-1]]) if len(whole) else None


def _is_patterned(rings: Array) -> bool:
    """Text leaves some rings of a slice clear, and a pattern leaves none."""
    marked = abs(rings - np.median(rings, axis=1, keepdims=True)).max(axis=2) > PATTERN
    strokes = (marked[:, 1:] & ~marked[:, :-1]).sum(axis=1)
    return rings.shape[1] > 20 and bool(np.quantile(marked.mean(axis=1) * (strokes >= 2), 0.15) > ROUGH)


def hatched(image: Array, disc: Disc) -> Disc | None:
    """The disc with wedges of their patterns' mean colours; None unless it is outlined and a slice has a pattern."""
    pixel = 1 / disc.radius
    if _ring_at(image, disc, 1 + np.arange(-4, 3, 0.7) * pixel) is None:
        return None
    hole = _ring_at(image, disc, np.arange(0.25, 0.88, 0.7 * pixel)) or 0.0
    reaches = REACHES[(max(hole + 3 * pixel, 0.2) < REACHES) & (1 - 4 * pixel > REACHES)]
    if len(reaches) < 4:
        return None
    steps = min(round(2 * np.pi * disc.radius / STEP), MOST_STEPS)
    per_pixel = steps / (2 * np.pi * disc.radius * reaches.mean())
    dark = cv2.dilate(_dark(image, disc, reaches, steps).view(np.uint8), np.ones((1, 5), np.uint8)).mean(axis=0)
    origin, places = int(dark.argmin()), []
    for run in runs(origin + np.flatnonzero(np.roll(dark, -origin) > UNBROKEN), NARROWEST * steps):
        places += [run[0] + 3, run[-1] - 3] if np.ptp(run) > (WIDEST_LINE + 2) * per_pixel else [run.mean()]
    if not 2 <= len(places) <= MOST_WEDGES:
        return None
    rings, cuts = unrolled(image, disc, reaches, steps), np.array([*places, places[0] + steps])
    parts = [rings[:, np.arange(int(start), int(end) + 1) % steps] for start, end in zip(cuts, cuts[1:], strict=False)]
    if not any(_is_patterned(part[:, 8:-8]) for part in parts if part.shape[1] > 16):
        return None
    wedges = [
        Wedge(float(start / steps % 1), float(width / steps), part.mean(axis=(0, 1)))
        for start, width, part in zip(cuts, np.diff(cuts), parts, strict=False)
    ]
    return replace(disc, hole=hole, wedges=tuple(wedges), seam=3.0, hatched=True)
