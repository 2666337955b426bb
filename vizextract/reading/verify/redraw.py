"""Draws tracks back over the view that they were found in."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, along
from vizextract.reading.scene.track import SLOTTED, Track
from vizextract.reading.scene.view import View

LINE_REACH, SLACK = 4, 2  # pixels of the view: half the width of a redrawn line, and the margin round other marks


def bar_boxes(view: View, track: Track, horizontal: bool) -> list[Box]:
    side = np.eye(2)[int(horizontal)] * track.size / 2
    ends = (
        track.boxes[:, 1::2] if track.boxes is not None else np.stack([track.points, np.asarray(track.bases)], axis=1)
    )
    return [view.box(Box.around(np.array([tip - side, foot + side]))) for tip, foot in ends]


def redraw(view: View, track: Track, horizontal: bool) -> Array:
    """The pixels that a track accounts for."""
    mask, points = np.zeros(view.plotted.shape, np.uint8), view.to_view(track.points).astype(np.int32)
    for box in bar_boxes(view, track, horizontal) if track.mark in SLOTTED else ():
        mask[box.grown(SLACK + 1).slices] = 1
    if track.mark.startswith("line"):
        cv2.polylines(mask, [points], False, (1,), 2 * LINE_REACH + 1)
    for point in points.tolist() if track.mark in ("scatter", "line+marker") else ():
        cv2.circle(mask, point, round(track.size * view.zoom.max() * 0.62) + SLACK // 2, (1,), -1)
    return mask.view(bool)


def probes(view: View, track: Track, horizontal: bool) -> Array:
    """Places where the track says that there is ink."""
    if track.mark in SLOTTED:
        boxes = [box for box in bar_boxes(view, track, horizontal) if min(box.width, box.height) > SLACK]
        return np.array([box.centre + (corner - box.centre) * 0.6 for box in boxes for corner in box.quad]).reshape(
            -1, 2
        )
    points = view.to_view(track.points)
    return along(points, 2) if track.mark.startswith("line") else points
