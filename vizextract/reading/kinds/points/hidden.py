"""Recovers the markers of a line that the networks missed: under others, in the frame, or too faint.

Lengths are in marker sizes.
"""

import numpy as np

from vizextract.geometry import Array, along, dilated, distances, sample
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.lines.paths import heights
from vizextract.reading.scene import maps
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import OVERHANG, View

ON_LINE, SAME_X = 0.4, 0.3
COVERED = 0.88  # the share of a straight link that must lie on a line
MOST = 0.75  # the share of a series' markers that speaks for all of them
MOST_HIDING = 60  # markers; among more, hidden ones are not looked for
OFF_STEP = 0.12  # of the step between evenly spaced markers
BEND, BENT = 9, 1.6  # pixels to each side of a place, and by which a line with a corner there leaves their chord
RIVAL = 1.0  # from a recovered marker to another series', whose place it may have been given
AMONG_OTHERS = Doubt(
    "hidden_markers", "some markers along it are hidden among others, and their places were inferred from the lines"
)
TRACE = 0.2  # the network's chance of a marker that is enough where one is expected


def shared_x(points: Array, others: Array, size: float) -> float:
    """The share of some markers that stand at the x of one of the others."""
    return float((abs(points[:, :1] - others[:, 0]).min(axis=1, initial=np.inf) < SAME_X * size).mean())


def _even_places(x: Array, ends: Array) -> Array:
    """The x of every step from end to end, where the markers stand whole steps apart."""
    gaps = np.diff(x)
    if len(gaps) < 4 or (step := np.quantile(gaps, 0.35)) < 1:
        return x[:0]
    counts = (gaps / step).round()
    if (abs(gaps / step - counts) > OFF_STEP * np.sqrt(counts)).mean() > 1 - MOST or not counts.all():
        return x[:0]
    numbers = np.r_[0, counts.cumsum()]
    before, after = (np.arange(1, reach / step + OFF_STEP) * step for reach in (x[0] - ends[0], ends[1] - x[-1]))
    return np.r_[x[0] - before, np.interp(np.arange(numbers[-1]), numbers, x), x[-1] + after]


def _along_curve(view: View, track: Track, others: Array, curve: Array, traces: Array) -> None:
    """Add a marker where the series' spacing or its neighbours' expects one, and its line shows a trace or a corner."""
    points, size, ends = track.points, track.size, curve[[0, -1], 0]
    places = np.r_[_even_places(points[:, 0], ends), others[:, 0] if shared_x(points, others, size) >= MOST else []]
    places = places[(places > ends[0] - size / 2) & (places < ends[1] + size / 2)]
    candidates = np.column_stack([places, heights(curve, places)])
    inner = abs(places[:, None] - ends).min(axis=1) > BEND
    framed = ~view.area.grown(-OVERHANG / 2).contains(candidates)
    bent = abs((heights(curve, places - BEND) + heights(curve, places + BEND)) / 2 - candidates[:, 1]) > BENT
    on_curve = distances(points, curve).min(axis=1) < ON_LINE * size
    for candidate in candidates[sample(traces, candidates) | np.where(inner, bent, framed)]:
        place = int(np.searchsorted(points[:, 0], candidate[0]))
        free = abs(track.points[:, 0] - candidate[0]).min() > 2 * SAME_X * size
        if free and on_curve[max(place - 1, 0) : place + 1].all():
            track.points = np.insert(track.points, np.searchsorted(track.points[:, 0], candidate[0]), candidate, axis=0)


def _along_links(track: Track, others: Array, on_frame: Array, inked: Array) -> None:
    """Add the other series' markers, and places on the frame, that a straight line runs to from the track's own."""
    points, size = track.points, track.size
    aligned = shared_x(points, others, size) >= MOST
    hiding = np.vstack([others, on_frame]) if aligned else on_frame[on_frame[:, 0] < points[0, 0] - size]
    for _ in range(len(points)):
        free = hiding[abs(hiding[:, :1] - points[:, 0]).min(axis=1) > 2 * SAME_X * size][:MOST_HIDING]
        scores = []
        for candidate in free:
            place = int(np.searchsorted(points[:, 0], candidate[0]))
            neighbours = points[max(place - 1, 0) : place + 1]
            cover = min(sample(inked, along(np.array([candidate, neighbour]), 2)).mean() for neighbour in neighbours)
            # A neighbour that is itself shared may be where this series ends and the other goes on.
            shared = len(neighbours) == 1 and distances(neighbours, hiding).min() < SAME_X * size and place > 0
            scores.append(cover * (not shared) - 1e-4 * distances(candidate[None], neighbours).sum() / size)
        if not scores or max(scores) < COVERED:
            break
        points = np.vstack([points, free[np.argmax(scores)]])
        points = points[np.argsort(points[:, 0])]
    track.points = points


def _own_curve(track: Track, lines: list[Track]) -> Array | None:
    """The traced line that passes most of the markers, if it runs one way."""
    curves = [along(line.points, 1.5) for line in lines if (np.diff(line.points[:, 0]) >= 0).all()]
    shares = [(distances(track.points, curve).min(axis=1) < ON_LINE * track.size).mean() for curve in curves]
    return curves[np.argmax(shares)] if max(shares, default=0) >= MOST else None


def _doubt_tangles(track: Track, added: Array, inferred: Array, markers: list[Track], lines: list[Track]) -> None:
    """A marker that is recovered beside another, or inferred where lines cross, may have taken the wrong place."""
    gaps = distances(added, np.vstack([one.points for one in markers])) / track.size
    passing = [distances(inferred, line.points).min(axis=1) < RIVAL * track.size for line in lines]
    crossing = np.sum([np.zeros(len(inferred)), *passing], axis=0)
    tangled = np.vstack([added[((gaps > SAME_X) & (gaps < RIVAL)).any(axis=1)], inferred[crossing > 1]])
    for one in markers if len(tangled) else ():
        if AMONG_OTHERS not in one.doubts and distances(tangled, along(one.points)).min() < RIVAL * track.size:
            one.doubts.append(AMONG_OTHERS)


def recover_markers(view: View, track: Track, markers: list[Track], lines: list[Track], inked: Array) -> None:
    """`markers` are all the series of markers, and `inked` is where lines run."""
    if len(found := track.points) > MOST_HIDING or track.exact is not None:
        return
    others = np.vstack([np.empty((0, 2)), *(other.points for other in markers if other is not track)])
    starts = np.reshape([line.points[0] for line in lines], (-1, 2))
    left, bottom = (abs(starts - (view.area.left, view.area.bottom)) < OVERHANG * 1.5).T
    traces = (dilated(view.masks[maps.MARKER], 5) > TRACE) | view.written
    _along_links(track, others, starts[bottom | (left & sample(traces, starts))], inked)
    shared = track.points
    if (curve := _own_curve(track, lines)) is not None:
        _along_curve(view, track, others, curve, traces)
    added, inferred = (track.points[~np.isin(track.points[:, 0], known[:, 0])] for known in (found, shared))
    _doubt_tangles(track, added, inferred, markers, lines)
    track.weakness = 1 - (1 - track.weakness) * len(found) / len(track.points)
