"""Points as places on the plot, in units of the reading's error, and the distances between them."""

import numpy as np

from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.key import Key
from vizextract.geometry import Array, along

FAR = 2.0  # errors; a value further off is wrong, and one between 1 and this is left open
REACH = 3.0  # errors within which a neighbour is looked for
NEAR_MISSES = 0.1  # of a series' points may lie between one error and `FAR`, as the tail of the reading's scatter
STEP = 0.25  # errors between the samples of a line
MOST_SAMPLES = 200_000  # of a line
SLOT = 100.0  # errors between two categories
BLOCK = 128  # points whose neighbours are looked for at once
OUTERMOST = 1e5  # errors


def nearest(points: Array, others: Array) -> tuple[Array, Array]:
    """Each point's distance to the nearest other, which is infinite beyond `REACH` in x, and which one that is."""
    own, order = np.argsort(points[:, 0], kind="stable"), np.argsort(others[:, 0], kind="stable")
    gaps, which, others = np.full(len(points), np.inf), np.zeros(len(points), int), others[order]
    for block in np.array_split(own, len(own) // BLOCK + 1) if len(own) else ():
        start, end = np.searchsorted(others[:, 0], points[block[[0, -1]], 0] + (-REACH, REACH))
        if end > start:
            near = others[start:end]
            squares = (points[block, :1] - near[:, 0]) ** 2 + (points[block, 1:] - near[:, 1]) ** 2
            gaps[block], which[block] = np.sqrt(squares.min(axis=1)), order[start + squares.argmin(axis=1)]
    return gaps, which


def path_of(points: Array) -> Array:
    """Samples of the line through some points."""
    length = np.hypot(*np.diff(points, axis=0).T).sum()
    return np.vstack([points, along(points, max(STEP, length / MOST_SAMPLES))]) if length else points


def placed(drawn: Drawn, key: Key, x: Array, y: Array) -> Array:
    """Values as (n, 2) places. Those far outside the plot are drawn in, so that no distance overflows."""
    if drawn.x_gauge:
        across = drawn.x_gauge(x)
    else:
        slots = np.unique(np.asarray(key.slots)[np.isfinite(np.asarray(key.slots))])
        across = SLOT * (np.searchsorted(slots, x) - 0.5 * ~np.isin(x, slots))
    return np.column_stack([across, drawn.y_gauge(y)]).clip(-OUTERMOST, OUTERMOST)


def closest(values: Array, known: Array) -> Array:
    """The place of the nearest among the ordered `known`."""
    return np.asarray(np.searchsorted((known[1:] + known[:-1]) / 2, values))
