"""Which series are read against the second y axis."""

import re

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.calibrate import AxisFits
from vizextract.reading.kinds.naming import tint_gaps
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.scene.track import Track

CLEAR = 0.3  # evidence weaker than this leaves a doubt
ALIKE = 65  # percent; a name that matches no part of a label this well is unlike it


def _likeness(name: str | None, label: str | None) -> float:
    if not name or not label:
        return 0.0
    from rapidfuzz import fuzz

    return fuzz.partial_ratio(name.lower(), label.lower(), score_cutoff=ALIKE) / 100


def on_second_axis(image: Array, panel: Panel, fits: AxisFits, tracks: list[Track]) -> list[bool]:
    """Judged by the colour of each axis' text and by names; failing that, the last series is, with a doubt."""
    data = [track for track in tracks if not track.guide]
    if fits.second is None or len(data) < 2:
        return [False] * len(tracks)
    evidence = np.array([_likeness(t.name, fits.second.label) - _likeness(t.name, fits.upright.label) for t in tracks])
    evidence += [bool(re.search(r"\b(right|rhs)\b", track.name or "", re.IGNORECASE)) for track in tracks]
    for sign in (-1, 1):
        texts = [
            t for t in panel.with_role(Role.Y_TICK, Role.Y_LABEL) if (t.box.centre - panel.area.centre)[0] * sign > 0
        ]
        if tints := [gaps for text in texts if (gaps := tint_gaps(image, text.box, tracks)) is not None]:
            evidence += sign * (np.median(tints, axis=0) < 1)
    told = evidence[: len(data)]
    if np.ptp(told) >= CLEAR:
        return [bool(value > (told.min() + told.max()) / 2) for value in evidence]
    for track in data:
        track.doubts.append(Doubt("which_axis", "nothing says which of the two y axes it belongs to"))
    return [track in data[(len(data) + 1) // 2 :] for track in tracks]
