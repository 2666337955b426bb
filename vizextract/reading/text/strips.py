"""Cutting a line of text out of an image, and decoding what a recogniser makes of it."""

import math

import cv2
import numpy as np

from vizextract.geometry import Array, Box, resized

MARGIN_ALONG, MARGIN_ACROSS = 0.22, 0.13  # in ems
LONGEST = 60  # a strip's width in heights


def strip(image: Array, quad: Array, height: int, stretch: float = 1.0) -> Array:
    """The text in `quad` as upright grey bytes, dark on light at full contrast; its width is a multiple of 8."""
    along, down = quad[1] - quad[0], quad[3] - quad[0]
    em = math.hypot(*down)
    margin = along / math.hypot(*along) * em * MARGIN_ALONG
    origin, along, down = quad[0] - margin - down * MARGIN_ACROSS, along + 2 * margin, down * (1 + 2 * MARGIN_ACROSS)
    width = 8 * max(round(min(math.hypot(*along) / math.hypot(*down) * stretch, LONGEST) * height / 8), 2)
    fineness = math.ceil(math.hypot(*down) / height)  # sample large text finely, then average
    steps = np.column_stack([along / width, down / height]) / fineness
    window = Box.around(quad).grown(em).clipped(Box(0, 0, image.shape[1], image.shape[0]))
    rows, columns = window.slices
    if not image[rows, columns].size:
        return np.full((height, width), 255, np.uint8)
    matrix = np.column_stack([steps, origin + steps.sum(axis=1) / 2 - 0.5 - (columns.start, rows.start)])
    grey = cv2.warpAffine(
        cv2.cvtColor(image[rows, columns], cv2.COLOR_RGB2GRAY),
        matrix,
        (width * fineness, height * fineness),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    grey = resized(grey, width, height)
    darkest, lightest = int(grey.min()), int(grey.max())
    around = np.concatenate([grey[1], grey[-2], grey[:, 1], grey[:, -2]])
    if 2 * np.count_nonzero(around < (darkest + lightest) / 2) > len(around):
        darkest, lightest = lightest, darkest
    return ((grey.astype(np.float32) - darkest) * (255 / ((lightest - darkest) or 1))).astype(np.uint8)


def decode(chances: Array) -> tuple[Array, Array, float]:
    """Greedy CTC over (steps, letters), with blank first: the letters, their steps, and the least sure one's chance."""
    best = chances.argmax(axis=1)
    starts = np.flatnonzero(best != np.concatenate([[-1], best[:-1]]))
    confidence = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    written = best[starts] > 0
    return best[starts][written], starts[written], float(confidence.min())
