"""Markers in rows that are named by words, as in a forest plot."""

import numpy as np

from vizextract.geometry import Array, sample
from vizextract.reading.kinds.kind import Scene
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.markers import FLOOR, Markers
from vizextract.reading.scene.track import Track

SAME_ROW = 4.0  # pixels


def _one_a_row(markers: Markers) -> Array:
    """The places of the likeliest marker in each row, from the top down."""
    rows = markers.points[:, 1]
    kept = np.flatnonzero(~np.tril(abs(rows[:, None] - rows) < SAME_ROW, -1).any(axis=1))
    return np.asarray(kept[np.argsort(rows[kept])])


def propose_rows(scene: Scene) -> None:
    """The markers' sizes are weights, so they are one series unless a legend lists several."""
    view, markers = scene.view, scene.markers
    markers = markers[sample(view.plotted, markers.points) & (markers.heat > FLOOR)]
    markers = markers[markers.roles[:, maps.MarkerRole.OBSERVATION] < 0.5]
    markers = markers[np.argsort(-markers.heat)]
    if scene.tracks or not view.panel.in_rows or len(view.swatches) > 1 or not len(markers):
        return
    own = markers[_one_a_row(markers)]
    if len(own) < 0.7 * np.count_nonzero(markers.heat > 1.5 * FLOOR):
        return
    track = Track("scatter", own.points, hex_color(own.colors), 0 if view.swatches else None, float(own.sizes.max()))
    track.pooled = tuple(np.flatnonzero(own.roles.argmax(axis=1) == maps.MarkerRole.POOLED).tolist()) or None
    track.confidence = float(np.median(np.sqrt(own.heat)))
    scene.tracks.append(track)
    scene.horizontal = True
