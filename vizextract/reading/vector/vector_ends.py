"""Moves the measured ends of bars onto a document's own shapes."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Shape
from vizextract.reading.scene.track import Track
from vizextract.reading.vector.vectors import SNAP


def snapped(places: Array, known: Array) -> Array:
    """Each coordinate moved to the nearest known one, where that is close."""
    if not len(known):
        return places
    nearest = known[np.abs(np.nan_to_num(places)[..., None] - known).argmin(axis=-1)]
    return np.where(np.abs(nearest - places) < SNAP, nearest, places)


def _take_rectangle(tip: Array, foot: Array, spans: Array, area: Box, axis: int) -> None:
    """Give a bar the ends of the shortest rectangle over its middle, part of which other bars or a legend may hide."""
    middle = (tip[axis] + foot[axis]) / 2
    spans = spans[(spans[:, 0] < middle - 1) & (spans[:, 1] > middle + 1)]
    if not len(spans):
        return
    ends = (foot, tip) if foot[axis] < tip[axis] else (tip, foot)
    for end, level in zip(ends, spans[np.diff(spans).argmin()], strict=True):
        end[axis] = level if area[axis] - SNAP < level < area[axis + 2] + SNAP else end[axis]


def with_exact_ends(track: Track, shapes: tuple[Shape, ...], area: Box, horizontal: bool) -> Track:
    """The ends of bars, boxes and error bars moved onto the shapes that draw them. All is in the image's pixels."""
    boxes = np.reshape([Box.around(shape.points) for shape in shapes], (-1, 4))
    track, axis = track.moved(np.copy), int(not horizontal)
    moved = False
    for index, point in enumerate(track.points if track.mark != "line" or track.y_errors is not None else ()):
        for side, ends in enumerate((track.x_errors, track.y_errors)):
            if ends is not None:
                crossed = boxes[(boxes[:, 1 - side] < point[1 - side] + 1) & (boxes[:, 3 - side] > point[1 - side] - 1)]
                ends[index] = snapped(ends[index], crossed[:, [side, side + 2]].ravel())
        if track.bases is not None or track.boxes is not None:
            middles, widths = boxes[:, 1 - axis :: 2].mean(axis=1), np.diff(boxes[:, 1 - axis :: 2])[:, 0]
            own = (abs(middles - point[1 - axis]) < SNAP) & (
                (abs(widths - track.size) < 3 * SNAP) | (track.mark == "box")
            )
            levels, moved = boxes[own][:, axis::2].ravel().round(3), moved or bool(own.any())
            for places in (track.points, track.bases, track.boxes):
                if places is not None:
                    places[index, ..., axis] = snapped(places[index, ..., axis], levels)
                    places[index, ..., 1 - axis] = snapped(places[index, ..., 1 - axis], middles[own])
            if track.bases is not None:
                _take_rectangle(point, track.bases[index], levels.reshape(-1, 2), area, axis)
    return replace(track, exact=track.points) if moved else track
