"""The glyph network's input and output. It looks at one marker, enlarged to a standard size.

Shapes differ by a few pixels, which the mark network, busy with everything else, tells apart poorly.
"""

import cv2
import numpy as np

from vizextract.geometry import Array
from vizextract.networks import network_input

SIDE = 24  # pixels of a patch
FIELD = 2.0  # a patch's side in marker sizes
SHAPES = ("circle", "square", "up", "down", "left", "right", "diamond", "plus", "cross", "star", "polygon")

EMBEDDING = slice(0, 8)  # markers that look alike are near each other, and others at least 2 apart
REAL = 8  # the logit that a marker is centred here
HOLLOW = 9  # a logit
SHAPE = slice(10, 10 + len(SHAPES))  # logits
CHANNELS = SHAPE.stop


def patches(image: Array, points: Array, sizes: Array) -> Array:
    """(n, 3, SIDE, SIDE) network inputs round (n, 2) points of an RGB image."""
    steps = (np.arange(SIDE) + 0.5 - SIDE / 2) / SIDE * FIELD
    x, y = ((points[:, axis, None] - 0.5 + sizes[:, None] * steps).astype(np.float32) for axis in (0, 1))
    x, y = (
        np.broadcast_to(grid, (len(points), SIDE, SIDE)).reshape(len(points), -1) for grid in (x[:, None], y[..., None])
    )
    pixels = cv2.remap(
        image, np.ascontiguousarray(x), np.ascontiguousarray(y), cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return network_input(pixels).reshape(3, -1, SIDE, SIDE).swapaxes(0, 1)
