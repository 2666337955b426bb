"""Draws labels into target arrays, and varies the images' colours."""

from random import Random

import cv2
import numpy as np

from vizextract.geometry import Array, Box
from vizextract.networks import lightened

_SHIFT = 4  # fractional bits of OpenCV's coordinates


def _fixed(points: Array) -> Array:
    return np.round((points - 0.5) * (1 << _SHIFT)).astype(np.int32)


def fill(target: Array, quad: Array, value: int = 255) -> None:
    """Set the pixels whose centres lie in a convex quadrilateral, and at least one across."""
    centre = quad.mean(axis=0)
    inner = quad - np.clip(quad - centre, -0.5, 0.5)  # OpenCV includes both ends
    cv2.fillConvexPoly(target, _fixed(inner), (value,), cv2.LINE_8, _SHIFT)


def polygons(target: Array, outlines: Array, value: int = 255) -> None:
    """Fill (n, m, 2) polygons of any shape."""
    for outline in _fixed(outlines):
        cv2.fillPoly(target, [outline], (value,), cv2.LINE_8, _SHIFT)


def stroke(
    target: Array, lines: Array, width: float, value: int = 255, closed: bool = False, smooth: bool = True
) -> None:
    """Draw (n, m, 2) polylines. OpenCV's smooth strokes come out about a pixel wider than asked."""
    thickness, manner = max(1, round(width - smooth)), cv2.LINE_AA if smooth else cv2.LINE_8
    cv2.polylines(target, list(_fixed(lines)), closed, (value,), thickness, manner, _SHIFT)


def disc(target: Array, centre: Array, radius: float, value: int = 255) -> None:
    cv2.circle(target, tuple(_fixed(centre).tolist()), round(radius * (1 << _SHIFT)), (value,), -1, cv2.LINE_8, _SHIFT)


def bump(target: Array, centre: Array, spread: tuple[float, float]) -> None:
    """Raise a map of bytes to a Gaussian whose height is just short of 255."""
    low = np.maximum(centre - 3 * np.array(spread), 0).astype(int)
    high = np.minimum(centre + 3 * np.array(spread) + 1, target.shape[::-1]).astype(int)
    if (high > low).all():
        x, y = (np.exp(-0.5 * ((np.arange(low[i], high[i]) + 0.5 - centre[i]) / spread[i]) ** 2) for i in (0, 1))
        window = target[low[1] : high[1], low[0] : high[0]]
        np.maximum(window, (np.outer(y, x) * 254.4 + 0.5).astype(np.uint8), out=window)


def pooled(mask: Array, stride: int) -> Array:
    """How much of each cell a byte mask covers."""
    return cv2.resize(mask, None, fx=1 / stride, fy=1 / stride, interpolation=cv2.INTER_AREA)


def recoloured(rng: Random, image: Array) -> Array:
    image = lightened(image, Box(0, 0, *image.shape[1::-1]).grown(-4))
    if rng.random() < 0.25:
        image = image[..., rng.sample(range(3), 3)]
    if rng.random() < 0.4:
        levels = (np.arange(256) / 255) ** rng.uniform(0.7, 1.7)
        darkest, lightest = rng.choice([0, 0, 40]), rng.choice([255, 255, 238])
        image = cv2.LUT(image, (darkest + levels * (lightest - darkest)).astype(np.uint8))
    if rng.random() < 0.15:
        image = cv2.addWeighted(image, 1.7, cv2.GaussianBlur(image, (3, 3), 0), -0.7, 0)
    return np.ascontiguousarray(image)
