"""The flat colours of a filled part of a plot."""

import cv2
import numpy as np

from vizextract.geometry import Array, brightest, distances
from vizextract.reading.scene.view import View

FLAT = 7  # RGB levels by which a fill varies from pixel to pixel
SAME_FILL = 11.0  # RGB levels
FEWEST = 0.004  # of the filled pixels: the least that a fill covers
MOST_FILLS = 16


def flat_colors(view: View, where: Array) -> Array:
    """The (n, 3) colours that fill parts of a mask, commonest first."""
    smooth = cv2.medianBlur(view.image, 3)
    flat = brightest(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))) < FLAT
    pixels = smooth[where & flat][::3].astype(np.float32)
    colors, fewest = list[Array](), max(FEWEST * len(pixels), 15)
    while len(pixels) > fewest and len(colors) < MOST_FILLS:
        cells = (pixels // 8).astype(int) @ np.array([1024, 32, 1])
        color = np.median(pixels[cells == np.bincount(cells).argmax()], axis=0)
        own = distances(pixels, color[None])[:, 0] < SAME_FILL
        if own.sum() < fewest:
            break
        colors.append(color)
        pixels = pixels[~own]
    return np.reshape(colors, (-1, 3)).astype(np.float32)


def cuts_between(costs: Array) -> Array:
    """Where each of some layers gives way to the next in each column, at the least cost.

    `costs` is (layers, rows, columns), with the layers in the order of the rows. Returns (layers - 1, columns) rows.
    """
    sums = np.pad(costs.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    totals, starts = sums[0], []
    for own in sums[1:]:
        starts.append(totals - own)
        totals = np.minimum.accumulate(starts[-1], axis=0) + own
    rows, cuts = np.arange(sums.shape[1])[:, None], [np.full(costs.shape[2], float(costs.shape[1]))]
    for start in reversed(starts):
        allowed = np.where(rows <= np.ceil(cuts[0]), start, np.inf)
        best = allowed < allowed.min(axis=0) + 1e-3  # an outline is unlike either layer, and its middle is taken
        cuts.insert(0, np.minimum((best * rows).sum(axis=0) / best.sum(axis=0), cuts[0]))
    return np.array(cuts[:-1])
