"""The picture of a series that the relation CNN sees."""

import numpy as np

from vizextract.geometry import Array

SIDE = 48


def sketch(ink: Array) -> Array:
    """A (1, SIDE, SIDE) mask of (n, 2) places that a series covers, stretched to fill it; row 0 is the lowest y."""
    low = ink.min(axis=0)
    cells = ((ink - low) / np.maximum(np.ptp(ink, axis=0), 1e-9) * (SIDE - 1)).round().astype(int)
    counts = np.bincount(cells[:, 1] * SIDE + cells[:, 0], minlength=SIDE * SIDE).reshape(1, SIDE, SIDE)
    return np.sqrt(counts / counts.max()).astype(np.float32)
