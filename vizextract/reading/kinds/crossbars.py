"""The data points of a line without markers, where its error bars show them. Lengths are in pixels of the view."""

import numpy as np

from vizextract.geometry import Array, peaks, sample
from vizextract.reading.kinds.stems import CONTRAST, FLANK, GAP, LIKELY
from vizextract.reading.scene import maps
from vizextract.reading.scene.view import View

STEM_INK = 120  # RGB levels of a stem that needs no word from the network
RULED = 0.8  # the share of the plot area's height that a grid line covers
LIFTS = np.array([-7, -5, -3, 3, 5, 7])  # from a line's sides to where a stem must show
FEW = 4  # vertices, among which two stems are enough
BEND = 2  # from the straight join of two stems to a vertex that is kept


def _upright(view: View, points: Array) -> Array:
    """How much (..., 2) places look like a thin upright stroke that is no line."""
    here, left, right = (sample(view.ink, points + (shift, 0)) for shift in (0, -FLANK, FLANK))
    stroke = np.maximum(sample(view.masks[maps.ERROR_BAR], points), (here - np.maximum(left, right)) / STEM_INK)
    return np.asarray(stroke.clip(0, 1) - sample(view.masks[maps.LINE], points))


def stemmed(view: View, line: Array, width: float) -> Array | None:
    """A line's vertices, with one wherever a short upright stroke crosses it; None where few do."""
    x = np.arange(int(line[0, 0]) - GAP, line[-1, 0] + GAP) + 0.5
    if len(x) < GAP or (np.diff(line[:, 0]) < -GAP).any():
        return None
    path = np.column_stack([x, np.interp(x, *line.T)])
    crossed = _upright(view, path + np.outer(LIFTS + np.sign(LIFTS) * width / 2, (0, 1))[:, None]).min(axis=0)
    ruled = sample((view.ink[view.area.slices[0]][::GAP] > CONTRAST).mean(axis=0)[None], path) > RULED
    stems = path[peaks((crossed * ~ruled)[None].astype(np.float32), LIKELY, 2 * GAP + 1)[1]]
    if len(stems) < (2 if len(line) <= FEW else 3) or np.ptp(stems[:, 0]) < np.ptp(x) / 4:
        return None
    bends = line[abs(line[:, :1] - stems[:, 0]).min(axis=1) > GAP]
    between = (bends[:, 0] > stems[0, 0]) & (bends[:, 0] < stems[-1, 0])
    bends = bends[~between | (abs(np.interp(bends[:, 0], *stems.T) - bends[:, 1]) > BEND)]
    return np.array(sorted(np.vstack([stems, bends]).tolist()))
