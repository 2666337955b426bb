"""Boxes and image scaling. Coordinates are pixels from the top left corner; pixel i has its centre at i + 0.5."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Thing = TypeVar("Thing")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Array) -> "Box":
        x, y = points.T.tolist()
        return cls(min(x), min(y), max(x), max(y))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Array:
        return np.array([(self.left + self.right) / 2, (self.top + self.bottom) / 2])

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
        return Box(
            max(self.left, to.left), max(self.top, to.top), min(self.right, to.right), min(self.bottom, to.bottom)
        )

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def contains(self, points: Array) -> Array:
        return np.asarray(((points >= self[:2]) & (points <= self[2:])).all(axis=-1))

    def gap(self, other: "Box") -> float:
        """The distance between the nearest points of two boxes."""
        across = max(self.left - other.right, other.left - self.right, 0)
        down = max(self.top - other.bottom, other.top - self.bottom, 0)
        return float(np.hypot(across, down))


def in_reading_order(things: list[Thing], box_of: Callable[[Thing], Box]) -> list[Thing]:
    boxes = [box_of(thing) for thing in things]

    def place(thing: Thing) -> tuple[float, float]:
        box = box_of(thing)
        return min(
            (other.top for other in boxes if other.top <= box.centre[1] <= other.bottom), default=box.top
        ), box.left

    return sorted(things, key=place)


def resized(image: Array, width: int, height: int) -> Array:
    shrinking = width * height < image.shape[0] * image.shape[1]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)


def regions(mask: Array, connectivity: int = 4) -> list[tuple[Array, Array]]:
    """The rows and columns of each connected part of a mask."""
    count, labels = cv2.connectedComponents(mask.astype(np.uint8), connectivity=connectivity)
    cells = np.flatnonzero(mask)
    cells = cells[np.argsort(labels.flat[cells], kind="stable")]
    parts = np.split(cells, np.searchsorted(labels.flat[cells], np.arange(2, count)))
    return [np.divmod(part, mask.shape[1]) for part in parts if len(part)]


def dilated(image: Array, size: int) -> Array:
    """The largest value in the square of side `size` round each pixel."""
    if image.dtype == bool:
        return dilated(image.view(np.uint8), size).view(bool)
    return cv2.dilate(image, np.ones((size, size), np.uint8))


def opened(mask: Array, shape: tuple[int, int]) -> Array:
    """The parts of a mask that a rectangle of so many rows and columns fits in."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones(shape, np.uint8)).view(bool)


def peaks(image: Array, floor: float, size: int) -> tuple[Array, Array]:
    """The rows and columns of the pixels above `floor` that top their square of side `size`."""
    rows, columns = np.divmod(np.flatnonzero((image > floor) & (image == dilated(image, size))), image.shape[1])
    return rows, columns


def places_of(mask: Array) -> Array:
    """The (n, 2) centres of a mask's pixels."""
    return np.column_stack(np.divmod(np.flatnonzero(mask), mask.shape[1])[::-1]) + 0.5


def runs(rising: Array, gap: float) -> list[Array]:
    """Rising numbers, cut wherever they step by more than `gap`."""
    cuts = (np.flatnonzero(rising[1:] - rising[:-1] > gap) + 1).tolist()
    return [rising[start:end] for start, end in pairwise([0, *cuts, len(rising)]) if end]


def sample(image: Array, points: Array) -> Array:
    """The pixels under (..., 2) points; beyond the image, its nearest."""
    (height, width, *channels), cells = image.shape, np.maximum(points.astype(int), 0)
    places = np.minimum(cells[..., 1], height - 1) * width + np.minimum(cells[..., 0], width - 1)
    return np.asarray(image.reshape(-1, *channels).take(places, axis=0))


def brightest(image: Array) -> Array:
    """The largest of each pixel's three channels; NumPy is slow along so short an axis."""
    return np.asarray(np.maximum(np.maximum(image[..., 0], image[..., 1]), image[..., 2]))


def distances(these: Array, those: Array) -> Array:
    """The (n, m) distances between two sets of vectors."""
    squares = (these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1) - 2 * these @ those.T
    return np.asarray(np.sqrt(np.maximum(squares, 0)))


def along(polyline: Array, step: float = 1.0) -> Array:
    """Points about `step` apart on a polyline."""
    run = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(polyline, axis=0).T))])
    steps = np.linspace(0, run[-1], int(run[-1] / step) + 2)
    return np.column_stack([np.interp(steps, run, side) for side in polyline.T])


def circle(count: int) -> Array:
    """(count, 2) evenly spaced points at a distance of 1 from the origin."""
    turns = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(turns), np.sin(turns)])


def rim(image: Array) -> Array:
    """The (n, 3) outermost pixels of an RGB image."""
    return np.vstack([side.reshape(-1, 3) for side in (image[:1], image[-1:], image[:, :1], image[:, -1:])])
