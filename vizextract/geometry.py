"""Boxes and image scaling. Coordinates are pixels from the top left corner; pixel i has its centre at i + 0.5."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Array) -> "Box":
        return cls(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Array:
        return np.array([self.left + self.right, self.top + self.bottom]) / 2

    @property
    def quad(self) -> Array:
        """The (4, 2) corners, clockwise from the top left."""
        left, top, right, bottom = self
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and columns of an image that the box covers."""
        left, top, right, bottom = (max(0, round(side)) for side in self)
        return slice(top, bottom), slice(left, right)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def clipped(self, to: "Box") -> "Box":
        return Box(max(self.left, to.left), max(self.top, to.top), min(self.right, to.right), min(self.bottom, to.bottom))

    def contains(self, points: Array) -> Array:
        return np.asarray(((points >= self[:2]) & (points <= self[2:])).all(axis=-1))

    def gap(self, other: "Box") -> float:
        """The distance between the nearest points of two boxes."""
        across = max(self.left - other.right, other.left - self.right, 0)
        down = max(self.top - other.bottom, other.top - self.bottom, 0)
        return float(np.hypot(across, down))


def resized(image: Array, width: int, height: int) -> Array:
    shrinking = width * height < image.shape[0] * image.shape[1]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)
