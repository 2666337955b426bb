"""Corrects groups of markers by those that stand clear: one may hold two shapes, or nothing but overlaps.

All the markers of a series are printed from one shape. Its template is their median, in which the lines and neighbours
that disturb each one cancel out.
"""

import cv2
import numpy as np

from vizextract.geometry import Array, circle, distances, sample
from vizextract.reading.kinds.grouping import Groups, halves
from vizextract.reading.scene import glyphs, maps
from vizextract.reading.scene.colors import APART, HUE_FEATURES
from vizextract.reading.scene.markers import Markers
from vizextract.reading.scene.view import View

FEWEST, MOST = 3, 40  # markers of a template
RING, TOUCHED = 0.72, 0.15  # of a marker's size to just outside it, and the share of that ring that a neighbour covers
MOSTLY, SMALL = 0.7, 0.2  # shares: of a group that touches others, and of all markers that a small group has
HINT = 0.7  # the distance between two halves' features, from which their templates are compared
UNLIKE = 0.4  # the difference between two shapes' templates, as a share of their ink
SHAPELY, TIGHT = 1.1, 3.5  # or the distance between their shape features: as it is, and over their spread
BLUR = 1.3  # pixels of a patch; it hides errors in the centres
_STEPS = np.linspace(-1, 1, glyphs.SIDE) * glyphs.FIELD
_DISC = np.hypot(*np.meshgrid(_STEPS, _STEPS)) < 1.25  # the part of a patch that its marker may cover


def in_the_clear(view: View, points: Array, sizes: Array) -> Array:
    """Which markers touch no other."""
    ring = (RING * sizes[:, None, None] + 1) * circle(12)
    return np.asarray((sample(view.masks[maps.MARKER], points[:, None] + ring) > 0.5).mean(axis=1) < TOUCHED)


def without_overlaps(view: View, groups: Groups, markers: Markers) -> Groups:
    """Markers that overlap have a look of their own, which is no series."""
    labels, clear, kept = groups.assign(markers.features), in_the_clear(view, markers.points, markers.sizes), []
    hues = distances(groups.centres[:, :HUE_FEATURES], groups.centres[:, :HUE_FEATURES]) < APART
    shares = np.array([clear[own].mean() if (own := labels == label).any() else 0 for label in range(len(hues))])
    for label, entry in enumerate(groups.entries):
        hosts = shares > shares[label] + (1 - MOSTLY) / 2
        hosts &= (labels == label).mean() < np.where(hues[label], 2 * SMALL, SMALL)
        if entry is not None or shares[label] > 1 - MOSTLY or not hosts.any():
            kept.append(label)
    return Groups(groups.centres[kept], [groups.entries[label] for label in kept], groups.margins)


def _template(view: View, points: Array, size: float) -> Array:
    patches = glyphs.patches(view.seen, points[:MOST], np.full(len(points[:MOST]), size))
    return np.asarray(cv2.GaussianBlur(np.median(patches, axis=0).transpose(1, 2, 0), (0, 0), BLUR)[_DISC])


def _two_shapes(view: View, markers: Markers, second: Array) -> bool:
    parts = markers[~second], markers[second]
    if min(map(len, parts)) < max(FEWEST, 0.15 * len(markers)):
        return False
    centres = np.array([part.shapes.mean(axis=0) for part in parts])
    spread = np.median(distances(markers.shapes, centres).min(axis=1))
    size = float(max(np.median(part.sizes) for part in parts))
    a, b = (_template(view, part.points, size) for part in parts)
    shapely = np.linalg.norm(centres[0] - centres[1]) > max(SHAPELY, TIGHT * spread)
    return bool(shapely or np.linalg.norm(a - b) > UNLIKE * np.linalg.norm(a + b) / 2)


def parted(view: View, groups: Groups, markers: Markers, swatches: dict[int, Array]) -> Groups:
    """Only markers that stand clear of others have a say. The half that is nearer to a group's swatch keeps it."""
    markers = markers[in_the_clear(view, markers.points, markers.sizes)]
    labels, centres, extra = groups.assign(markers.features), groups.centres.copy(), []
    for label, entry in enumerate(groups.entries):
        if len(own := markers[labels == label]) < 2 * FEWEST:
            continue
        pair = halves(own.features)
        pair = pair[distances(pair, swatches[entry][None])[:, 0].argsort()] if entry in swatches else pair
        second = distances(own.features, pair).argmin(axis=1) == 1
        if np.linalg.norm(pair[0] - pair[1]) > HINT and _two_shapes(view, own, second):
            centres[label] = pair[0]
            extra.append(pair[1])
    return Groups(np.vstack([centres, *extra]), [*groups.entries, *[None] * len(extra)], groups.margins)
