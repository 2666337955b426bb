"""Draws tracks back over the view that they were found in. Tracks are in the view's pixels here."""

from dataclasses import replace

import cv2
import numpy as np

from vizextract.geometry import Array, along
from vizextract.reading.kinds.catalogue import KIND_OF
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import SLOTTED, Track
from vizextract.reading.scene.view import View

STEM, CAP = 4, 1.0  # pixels across a redrawn stem or cap, and the ems that a cap may reach to each side
SINGLE = 0.55  # ems: the radius of an observation or a censor mark


def in_view(drawing: Drawing) -> list[Track]:
    view = drawing.view
    zoom = float(view.zoom[int(drawing.horizontal)])
    return [replace(track.moved(view.to_view), size=track.size * zoom) for track in drawing.tracks]


def stems_of(track: Track) -> Array:
    """(n, 2, 2) strokes from marks to the ends of their error bars and whiskers."""
    stems = [np.empty((0, 2, 2))] + ([] if track.boxes is None else [track.boxes[:, [2, end]] for end in (0, 4)])
    for axis, errors in enumerate(() if track.banded else (track.x_errors, track.y_errors)):
        for ends in () if errors is None else errors.T:
            tips = np.where(np.arange(2) == axis, ends[:, None], track.points)
            stems.append(np.stack([track.points, tips], axis=1)[np.isfinite(ends)])
    return np.vstack(stems)


def singles_of(track: Track) -> Array:
    """(n, 2) places of observations, outliers and censor marks."""
    censored = [] if track.censored is None else [track.censored]
    return np.vstack([np.empty((0, 2)), *(track.samples or ()), *(track.outliers or ()), *censored])


def redraw(view: View, track: Track, horizontal: bool) -> Array:
    """The pixels that a track accounts for."""
    mask = np.zeros(view.plotted.shape, np.uint8)
    KIND_OF[track.mark].redraw(mask, view, track, horizontal)
    stems = stems_of(track)
    across = np.sign(abs(stems[:, 1] - stems[:, 0]))[:, ::-1] * max(CAP * view.em, track.size * 0.6)
    caps = np.stack([stems[:, 1] - across, stems[:, 1] + across], axis=1)
    cv2.polylines(mask, list(np.vstack([stems, caps]).astype(np.int32)), False, (1,), STEM)
    for point in singles_of(track).astype(int).tolist():
        cv2.circle(mask, point, round(SINGLE * view.em), (1,), -1)
    return mask.view(bool) | (view.tinted if track.banded else False)


def probes(track: Track) -> Array:
    """Places where the track says that there is ink."""
    if track.mark in SLOTTED:
        ends = (track.points, np.asarray(track.bases)) if track.boxes is None else track.boxes[:, 1::2].swapaxes(0, 1)
        tall = abs(ends[0] - ends[1]).max(axis=1) > STEM
        return np.linspace(ends[0][tall], ends[1][tall], 7)[1:-1].reshape(-1, 2)
    if not track.summed:
        return singles_of(track)
    return track.points if track.mark in ("scatter", "line+marker") else along(track.points, 2)
