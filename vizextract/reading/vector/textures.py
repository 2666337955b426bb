"""The look of a hatched or patterned fill, measured in the picture, since writers draw patterns in many ways."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box

RIM = 2.5  # pixels of a patch that are its outline
FEWEST = 4  # pixels along a side


def texture_of(image: Array, boxes: list[Box]) -> Array | None:
    """The mean colour within the largest boxes, and how strongly it changes in four directions, each from 0 to 1."""
    found = []
    for box in sorted(boxes, key=lambda box: -box.width * box.height)[:5]:
        patch = image[box.grown(-RIM).slices]
        if min(patch.shape[:2]) >= FEWEST:
            grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY) / 255
            steps = (
                grey[1:] - grey[:-1],
                grey[:, 1:] - grey[:, :-1],
                grey[1:, 1:] - grey[:-1, :-1],
                grey[1:, :-1] - grey[:-1, 1:],
            )
            found.append([*patch.mean(axis=(0, 1)) / 255, *(abs(step).mean() for step in steps)])
    return np.asarray(np.median(found, axis=0)) if found else None


def texture_gap(one: Array, other: Array) -> float:
    """About 1 between unlike ones."""
    (a, b), color = (one[3:], other[3:]), abs(one[:3] - other[:3]).max()
    return float(color + abs(a / (a.max() + 0.03) - b / (b.max() + 0.03)).mean())
