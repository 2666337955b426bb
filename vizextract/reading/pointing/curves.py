"""Traces the curve that runs between two places."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, dilated, distances, places_of, sample
from vizextract.reading.kinds.lines.paths import cheapest_path, vertices
from vizextract.reading.pointing.scene import gaps
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hex_color, hues
from vizextract.reading.scene.strokes import FLOOR, find_strokes
from vizextract.reading.scene.view import View

REACH = 7  # pixels of the view within which a click finds its curve
FAINTEST = 25  # RGB levels from the paper
OTHER_HUE, OTHER_LOOK = 1.0, 1.0  # distances between features at which a pixel is a third as likely to be the curve's
# What a path pays for a pixel. It gains on the curve's middle, so that it climbs every peak.
PAPER, ON_INK, ON_LINE, ON_MIDDLE = 1.0, 0.35, 0.15, -0.15
ANCHOR = -1e4  # so much that the path cannot miss it


def _on_curve(view: View, at: Array) -> Array | None:
    """The pixel of ink, at best of a line, that a click means."""
    box = Box.around(at[None]).grown(REACH)
    ink, line = view.ink[box.slices], view.masks[maps.LINE][box.slices]
    if ink.max(initial=0) < FAINTEST and line.max(initial=0) < FLOOR:
        return None
    places = places_of(np.ones(ink.shape, bool)) + [box.slices[1].start, box.slices[0].start]
    strength = cv2.GaussianBlur(ink / max(ink.max(), 1) + line, (0, 0), 0.8).ravel()
    return np.asarray(places[(strength - np.hypot(*(places - at).T) / REACH).argmax()])


def _color(view: View, ends: Array) -> Array:
    """That of the strongest ink at the ends."""
    near = np.vstack([view.image[Box.around(end[None]).grown(2.5).slices].reshape(-1, 3) for end in ends])
    ink = gaps(near, view.paper)
    return np.asarray(np.median(near[ink >= np.quantile(ink, 0.8)], axis=0))


def _costs(view: View, ends: Array, color: Array) -> Array:
    hue = hues(view.image.reshape(-1, 3), view.paper) - hues(color[None], view.paper)
    alike = np.exp(-(hue**2).sum(axis=1) / OTHER_HUE**2).reshape(view.ink.shape)
    ink = cv2.GaussianBlur(alike * np.minimum(view.ink / max(gaps(color, view.paper), 1), 1), (0, 0), 0.8)
    line = view.masks[maps.LINE] * np.maximum(dilated(ink, REACH), 0.5)
    costs = PAPER + np.minimum((ON_INK - PAPER) * ink, (ON_LINE - PAPER) * line)
    strokes = find_strokes(view)
    at_ends = distances(strokes.points, ends).min(axis=1) < REACH / 2
    if at_ends.any():
        look = np.median(strokes.features[at_ends], axis=0)
        likeness = np.exp(-((strokes.features - look) ** 2).sum(axis=1) / (2 * OTHER_LOOK) ** 2)
        columns, rows = strokes.points.astype(int).T
        costs[rows, columns] += (ON_MIDDLE - costs[rows, columns]) * likeness
    return np.asarray(costs, np.float32)


def trace(view: View, start: Array, end: Array) -> tuple[Array, str] | None:
    """The curve's (n, 2) points from `start` to `end`, in pixels of the image, and its colour.

    Between the two it must not turn back across the picture. None where either place is on no ink.
    """
    first, last = (_on_curve(view, view.to_view(place)) for place in (start, end))
    if first is None or last is None or np.hypot(*(first - last)) < 2:
        return None
    ends = np.array(sorted([first, last], key=lambda place: place[0]))
    (left, left_row), (right, right_row) = ends.astype(int)
    color = _color(view, ends)
    costs = _costs(view, ends, color)[:, left : right + 1].copy()
    costs[:, [0, -1]] = costs[:, [0, -1]].clip(0.01)  # or the path would run on past its ends
    costs[left_row, 0] = costs[right_row, -1] = ANCHOR
    path = cheapest_path(costs) + (left + 0.5, 0.5)
    points = view.to_image(vertices(path) if len(path) > 2 * REACH else ends)
    on_ink = sample(view.ink, path) > FAINTEST
    seen = sample(view.image, path[on_ink]) if on_ink.any() else color[None]
    return points if first[0] <= last[0] else points[::-1], hex_color(seen)
