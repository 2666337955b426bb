"""The slight turn of a scanned chart."""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array, Box, resized

MOST_SLOPE = 0.035  # two degrees
STRETCHES = 12
FURTHEST = 300  # pixels from an axis
PAGE_SIDE = 680  # pixels at which a whole page is looked at
CLEAR_GAIN = 1.15  # how much sharper an axis must look when turned


@dataclass(frozen=True)
class Skew:
    """`slopes` are how far the upright axis leans in x for a pixel of y, and the level one in y for a pixel of x."""

    slopes: Array
    corner: Array  # where the axes meet

    def straightened(self, points: Array) -> Array:
        """Where (n, 2) points fall on the axes, when carried there parallel to the other axis."""
        return np.asarray(points - (points - self.corner)[:, ::-1] * self.slopes)


def _slope(band: Array) -> float:
    """The slope at which the edges in a band that runs along its rows line up best."""
    if min(band.shape[:2]) < STRETCHES:
        return 0.0
    grey = cv2.cvtColor(np.ascontiguousarray(band), cv2.COLOR_RGB2GRAY).astype(np.float32)
    edges = np.diff(cv2.resize(grey, (STRETCHES, len(grey)), interpolation=cv2.INTER_AREA), axis=0)
    rows, places = np.arange(len(edges)), ((np.arange(STRETCHES) + 0.5) / STRETCHES - 0.5) * band.shape[1]
    slopes = np.linspace(-MOST_SLOPE, MOST_SLOPE, 47)
    x = np.broadcast_to(np.arange(STRETCHES, dtype=np.float32), (len(slopes) * len(rows), STRETCHES))
    y = (rows[:, None] + slopes[:, None, None] * places).reshape(-1, STRETCHES).astype(np.float32)
    sheared = cv2.remap(edges, np.ascontiguousarray(x), y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    sharpness = (sheared.sum(axis=1).reshape(len(slopes), -1) ** 2).sum(axis=1)
    return float(slopes[np.argmax(sharpness)]) if max(sharpness) > CLEAR_GAIN * sharpness[len(slopes) // 2] else 0.0


def page_slopes(image: Array) -> tuple[float, float]:
    """The slopes of a whole page whose axes have not been found, by all its upright and level edges."""
    shrinking = min(PAGE_SIDE / max(image.shape[:2]), 1)
    image = resized(image, *(max(round(side * shrinking), 1) for side in image.shape[1::-1]))
    lean, rise = _slope(image.swapaxes(0, 1)), _slope(image)
    return (round(lean, 5), round(rise, 5)) if lean * rise < 0 else (0.0, 0.0)


def find_skew(image: Array, area: Box) -> Skew:
    """A turned page turns both axes; a slope in one alone is a line of data lying near it."""
    reach = min(0.03 * max(area.width, area.height), FURTHEST)
    lean = _slope(image[area._replace(left=area.left - reach, right=area.left + reach).slices].swapaxes(0, 1))
    rise = _slope(image[area._replace(top=area.bottom - reach, bottom=area.bottom + reach).slices])
    return Skew(np.array([lean, rise]) * (lean * rise < 0), np.array([area.left, area.bottom]))
