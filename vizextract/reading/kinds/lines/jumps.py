"""Undoes the jumps by which a cheapest path leaves its line for another of the same look.

A path is an array of indices into the strokes' points. Lengths are in pixels of the view.
"""

from itertools import pairwise

import numpy as np

from vizextract.geometry import Array, along, sample
from vizextract.matching import match
from vizextract.reading.kinds.lines.paths import is_noise
from vizextract.reading.scene import maps
from vizextract.reading.scene.strokes import FLOOR, STRONG_INK
from vizextract.reading.scene.track import Track, same_hue
from vizextract.reading.scene.view import View

GAP, LONGEST_GAP = 5, 120  # between two points of a path
TIP, RUN_UP = 3, 22  # points at a path's end: that may be bent, and that show its direction
ASIDE, ASIDE_PER_PIXEL = 4.0, 0.12  # how far a line may come out of a gap from where it was heading
CORNER = 2  # the cost of a link that is not smooth
OVERLAP = 6  # by which a piece may start before the end of the one that it continues


def _aside(run: Array, target: Array) -> float:
    """How far a place lies from the straight continuation of a run of points."""
    length = max(RUN_UP, int(abs(target - run[-1]).max()))
    start, end = run[max(len(run) - length, 0)], run[-1 - TIP * (len(run) > 3 * TIP)]
    (x, y), (across, down) = end - start, target - end
    ahead = x * across + y * down > 0
    return float(abs(x * down - y * across) / np.hypot(x, y) if ahead else np.hypot(across, down))


def _kink(before: Array, after: Array) -> float:
    """How badly one run of points goes on from another; 1 is the most that a line does."""
    asides = _aside(before, after[min(TIP, len(after) - 1)]), _aside(after[::-1], before[-min(TIP + 1, len(before))])
    return float(np.mean(asides) / (ASIDE + ASIDE_PER_PIXEL * np.hypot(*(after[0] - before[-1]))))


def _is_drawn(view: View, ends: Array) -> bool:
    """Whether a stroke joins two places and stops there, as a step does, and no error bar or grid line."""
    chord, way = along(ends), (ends[1] - ends[0]) / np.hypot(*(ends[1] - ends[0]))
    inked = (sample(view.ink, chord) > STRONG_INK) | (sample(view.masks[maps.LINE], chord) > FLOOR)
    beyond = ends[:, None] + np.array([-1, 1])[:, None, None] * np.outer(np.arange(GAP, RUN_UP), way)
    ruled = (sample(view.ink, beyond) > STRONG_INK).mean() > 0.8
    return bool((inked & (sample(view.masks[maps.ERROR_BAR], chord) < FLOOR)).mean() > 0.8 and not ruled)


def pieces(view: View, points: Array, path: Array) -> list[Array]:
    """The path cut at its jumps. A jagged line has no direction to go by."""
    course = points[path]
    gaps = np.flatnonzero(np.hypot(*np.diff(course, axis=0).T) > GAP) + 1
    cuts = [at for at in gaps if _kink(course[:at], course[at:]) > 1 and not _is_drawn(view, course[at - 1 : at + 1])]
    jagged = cuts and is_noise(*np.split(course, cuts))
    return [path] if jagged else np.split(path, cuts)


def _link_cost(before: Array, after: Array) -> float:
    """A smooth link may be long. One at a corner must be short, and comes last."""
    across, down = after[0] - before[-1]
    if not -OVERLAP < across < LONGEST_GAP or min(len(before), len(after)) <= RUN_UP / 2 or before[0, 0] >= after[0, 0]:
        return np.inf
    kink = _kink(before, after)
    return kink + across / LONGEST_GAP if kink < 1 else CORNER + kink if np.hypot(across, down) < RUN_UP else np.inf


def continued(view: View, tracks: list[Track]) -> list[Track]:
    """Lines of one hue made one, where one goes smoothly on from the other though their looks differ."""
    kept: list[Track] = []
    for track in sorted(tracks, key=lambda track: track.points[0, 0]):
        free = (one for one in kept if None in (one.entry, track.entry) and same_hue(one, track, view.paper))
        if host := next((one for one in free if _link_cost(one.points, track.points) < CORNER), None):
            host.points = np.vstack([host.points, track.points[track.points[:, 0] >= host.points[-1, 0]]])
            host.entry = track.entry if host.entry is None else host.entry
        else:
            kept.append(track)
    return [track for track in tracks if track in kept]


def _is_alone(piece: Array, courses: list[Array]) -> bool:
    shared = [
        min(piece[-1, 0], other[-1, 0]) - max(piece[0, 0], other[0, 0]) for other in courses if other is not piece
    ]
    return bool(max(shared, default=0) <= OVERLAP + np.ptp(piece[:, 0]) / 2)


def relinked(points: Array, parts: list[Array]) -> list[Array]:
    """The pieces of one look's paths, joined where they continue each other.

    So are pieces that no other runs beside, as they can only be one series.
    """
    if len(parts) < 2:
        return parts
    courses = [points[part] for part in parts]
    follows = match(np.array([[_link_cost(before, after) for after in courses] for before in courses]), np.inf)
    lone = [index for index, course in enumerate(courses) if _is_alone(course, courses)]
    for a, b in pairwise(sorted(lone, key=lambda index: courses[index][0, 0])):
        if a not in follows and b not in follows.values() and courses[b][0, 0] > courses[a][-1, 0] - OVERLAP:
            follows[a] = b
    paths = []
    for chain in ([first] for first in range(len(parts)) if first not in follows.values()):
        while chain[-1] in follows:
            chain.append(follows[chain[-1]])
        path = np.concatenate([parts[index] for index in chain])
        paths.append(path[points[path, 0] == np.maximum.accumulate(points[path, 0])])
    return paths
