"""How far two readings of one panel agree."""

import numpy as np

from vizextract.geometry import Array, along, distances
from vizextract.matching import match
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import Track
from vizextract.reading.verify.redraw import singles_of, stems_of

TOLERANCE = 0.01  # of the plot area, each way
MOST_PLACES = 600


def _places(track: Track, size: Array) -> list[Array]:
    """What a track reports, in units of the tolerance: its points, its intervals, and its single marks."""
    unit = size * TOLERANCE
    points = along(track.points / unit, 0.7) if track.mark in ("line", "area") else track.points / unit
    intervals = np.vstack([stems_of(track)[:, 1], *([] if track.boxes is None else track.boxes)])
    return [np.asarray(own, np.float32) for own in (points, intervals / unit, singles_of(track) / unit)]


def _likeness(these: Array, those: Array) -> float:
    """The share of both sets of places that have a partner in the other."""
    if not len(these) or not len(those):
        return 1 / (1 + len(these) + len(those))
    near = [distances(a[:: len(a) // MOST_PLACES + 1], b).min(axis=1) < 1 for a, b in ((these, those), (those, these))]
    return float(np.concatenate(near).mean())


def agreement(one: Drawing, other: Drawing) -> Array:
    """For each track of the first, from 0 to 1. All lose by a series that only the other reading has."""
    area = one.view.panel.area
    size = np.array([area.width, area.height])
    ours, theirs = ([_places(track, size) for track in drawing.tracks] for drawing in (one, other))
    table = np.reshape([[_likeness(a[0], b[0]) for b in theirs] for a in ours], (len(ours), len(theirs)))
    scores, pairs = np.zeros(len(ours)), match(1 - table, 1)
    for row, column in pairs.items():
        a, b = one.tracks[row], other.tracks[column]
        likeness = min(table[row, column], *map(_likeness, ours[row][1:], theirs[column][1:]))
        scores[row] = likeness * (1 if a.guide == b.guide and a.entry == b.entry else 0.5)
    extra = sum(not track.guide for index, track in enumerate(other.tracks) if index not in pairs.values())
    return scores * len(ours) / max(len(ours) + extra, 1)
