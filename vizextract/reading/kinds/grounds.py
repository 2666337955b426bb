"""Fills that cover much of a chart, such as slices and cells: comparing them, and reading the text on them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vizextract.geometry import Array, Box, brightest, rim
from vizextract.inputs.picture import Picture
from vizextract.networks import Models
from vizextract.reading.text.reader import Engine, Reader

FAINT = 12  # levels by which a pixel may differ from its fill and be no ink
GAIN = 1.6  # on the contrast of text with its fill, which is less than with paper


def paper_of(image: Array) -> Array:
    """The commonest colour near the edge of an image, inside any border."""
    inset = min(image.shape[:2]) // 60
    edge = np.vstack(
        [rim(image[step : len(image) - step, step : image.shape[1] - step]) for step in (inset, 2 * inset)]
    )
    shades = (edge >> 3) @ np.array([1 << 10, 1 << 5, 1])
    return np.asarray(np.median(edge[shades == np.bincount(shades).argmax()], axis=0))


@dataclass(frozen=True, eq=False)
class Sheet:
    """A picture with the means to read it."""

    picture: Picture
    models: Models
    engine: Engine

    @property
    def image(self) -> Array:
        return self.picture.image

    @cached_property
    def paper(self) -> Array:
        return paper_of(self.image)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.picture, self.models, self.engine)


def overlap(one: Box, other: Box) -> float:
    """The share of the larger of two boxes that both cover."""
    both = one.clipped(other)
    return max(both.width, 0) * max(both.height, 0) / max(one.width * one.height, other.width * other.height, 1)


def differences(image: Array, colors: Array) -> Array:
    """By how many levels each pixel differs, in any one channel, from a colour or from another image."""
    other = tuple(colors.round().tolist()) if colors.ndim == 1 else colors.astype(np.uint8)
    return brightest(cv2.absdiff(image, other))  # type: ignore[arg-type]


def pixel_centres(image: Array, box: Box) -> tuple[Array, Array]:
    """The part of an image in a box, and the (rows, columns, 2) places of its pixels."""
    rows, columns = box.slices
    part = image[rows, columns]
    down, across = np.indices(part.shape[:2], np.float32)
    return part, np.dstack([across + columns.start + 0.5, down + rows.start + 0.5])


def as_on_paper(ink: Array, paper: Array) -> Array:
    """Differences from a fill as plain ink on the paper, whether they were lighter than the fill or darker."""
    strength = (ink.astype(np.float32) - FAINT).clip(0)[..., None] * GAIN
    return np.asarray((paper - strength if paper.mean() > 127 else paper + strength).clip(0, 255).astype(np.uint8))
