"""Which of several axes each series is read against."""

import re
from difflib import SequenceMatcher

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.kinds.naming import tint_gaps
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.scene.track import Track

CLEAR = 0.3  # evidence weaker than this leaves a doubt
LABEL_REACH = 2.5  # ems from an axis' tick labels to its own label
_SECOND = re.compile(r"\b(right|rhs|secondary|(top|upper) (axis|scale))\b", re.IGNORECASE)


def _likeness(name: str | None, label: str | None) -> float:
    if not name or not label:
        return 0.0
    return SequenceMatcher(None, name.lower(), label.lower()).find_longest_match().size / len(name)


def _evidence(image: Array, panel: Panel, fits: list[AxisFit], tracks: list[Track], axis: int) -> Array:
    """How much speaks for each track's being on each axis: its name, and the colour of the axis' text."""
    evidence = np.array([[_likeness(track.name, fit.label) for fit in fits] for track in tracks])
    evidence[:, 1] += [bool(_SECOND.search(track.name or "")) for track in tracks]
    places = [fit.place(panel.area, axis) for fit in fits]
    texts = panel.with_role(*((Role.Y_TICK, Role.Y_LABEL) if axis else (Role.X_TICK, Role.X_LABEL)))
    gaps = np.reshape([place.gap(text.box) / text.em for text in texts for place in places], (-1, len(fits)))
    for column in range(len(fits)):
        own = [text for text, gap in zip(texts, gaps, strict=True) if gap[column] == gap.min() < LABEL_REACH]
        if tints := [found for text in own if (found := tint_gaps(image, text.box, tracks)) is not None]:
            nearness = np.median(tints, axis=0)
            evidence[:, column] += (nearness < 1) & (nearness < nearness.min() + CLEAR)
    return evidence


def _of_two(lead: Array, data: Array) -> Array | None:
    """Both axes are in use, so the series that lean more to the second are on it."""
    if data.sum() < 2:
        return (lead >= 2 * CLEAR).astype(int)
    if np.ptp(lead[data]) < CLEAR:
        return None
    return np.asarray(lead > (lead[data].min() + lead[data].max()) / 2).astype(int)


def _of_three(evidence: Array, data: Array) -> Array | None:
    """One series that nothing speaks for is on the one axis that is left."""
    ranked, chosen = np.sort(evidence, axis=1), evidence.argmax(axis=1)
    unclear = data & (ranked[:, -1] - ranked[:, -2] < CLEAR)
    unused = sorted(set(range(evidence.shape[1])) - set(chosen[data & ~unclear]))
    if unclear.sum() == len(unused) == 1:
        chosen[unclear] = unused[0]
    elif unclear.any():
        return None
    return np.asarray(chosen)


def axes_of(image: Array, panel: Panel, fits: list[AxisFit], tracks: list[Track], axis: int) -> list[int]:
    """For each track, its place among the `fits` that run along one axis of the picture.

    Where nothing says, the series get a doubt. They are then spread over y axes in order, and stay on the first x
    axis, since a second one is more often the same quantity in other units.
    """
    data = np.array([not track.guide for track in tracks])
    if len(fits) < 2 or not data.any():
        return [0] * len(tracks)
    evidence = _evidence(image, panel, fits, tracks, axis)
    chosen = _of_two(evidence[:, 1] - evidence[:, 0], data) if len(fits) == 2 else _of_three(evidence, data)
    if chosen is None:
        clause = f"nothing says which of the {'two' if len(fits) == 2 else 'three'} {'xy'[axis]} axes it belongs to"
        for index in np.flatnonzero(data):
            tracks[index].doubts.append(Doubt("which_axis", clause))
        chosen = (np.cumsum(data) - 1) * len(fits) // data.sum() * data * axis
    return [int(place) for place in chosen]
