"""Decides what lines and markers are to each other: one series, a series and its fit, or strangers."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, along, dilated, distances, sample
from vizextract.series import maps
from vizextract.series.lines import share_on
from vizextract.series.paths import is_noise, vertices
from vizextract.series.strokes import FLOOR
from vizextract.series.track import Track
from vizextract.series.view import OVERHANG, View

ON_LINE, SAME_X = 0.4, 0.3  # of a marker's size
COVERED = 0.88  # the share of a straight link that must lie on a line
MOST_HIDING = 60  # markers; among more, hidden ones are not looked for
MOST = 0.75  # the share of a series' markers that speaks for all of them
SURE = (0, 0.48, 0.64, 0.8, 1)  # what markers must reach, by the number of signs that they are part of a line
SLIGHT = 2.0  # line widths; a marker narrower than this hardly stands out


def _linked(view: View, markers: Track, lines: list[Track], inked: Array) -> bool:
    """Whether a line runs from marker to marker."""
    if len(markers.points) < 2 or not lines:
        return False
    pairs = np.stack([markers.points[:-1], markers.points[1:]], axis=1)[:: len(markers.points) // 60 + 1]
    if np.mean([sample(inked, along(pair, 2)).mean() > COVERED for pair in pairs]) >= MOST:
        return True
    return any(share_on(view, markers.points, [line.points], ON_LINE * markers.size * 0.6) > MOST for line in lines)


def _threads(view: View, line: Track, markers: Track, beyond: float = 2) -> bool:
    """Whether a curve runs through a series' markers, and at most so many of their sizes `beyond` them."""
    (first, last), x = line.points[[0, -1], 0], markers.points[:, 0]
    passed = markers.points[(x > first - markers.size) & (x < last + markers.size)]
    within = first > x[0] - beyond * markers.size and last < x[-1] + beyond * markers.size
    return bool(within and len(passed) > 2 and share_on(view, passed, [line.points], ON_LINE * markers.size) > MOST)


def _uncover(track: Track, others: list[Track], on_frame: Array, inked: Array, curve: Array | None) -> None:
    """Add the markers that the track's line runs to, hidden under other series' at the same x or in the frame."""
    points, hiding = track.points, np.vstack([np.empty((0, 2)), *(other.points for other in others)])
    aligned = (np.abs(points[:, :1] - hiding[:, 0]).min(axis=1, initial=np.inf) < SAME_X * track.size).mean() >= MOST
    hiding = np.vstack([hiding, on_frame]) if aligned else on_frame[on_frame[:, 0] < points[0, 0] - track.size]
    for _ in range(len(points)):
        free = hiding[np.abs(hiding[:, :1] - points[:, 0]).min(axis=1) > 2 * SAME_X * track.size][:MOST_HIDING]
        scores = []
        for candidate in free:
            place = int(np.searchsorted(points[:, 0], candidate[0]))
            neighbours = points[max(place - 1, 0) : place + 1]
            cover = min(sample(inked, along(np.array([candidate, neighbour]), 2)).mean() for neighbour in neighbours)
            if curve is not None and distances(candidate[None], curve).min() < SAME_X * track.size:
                cover = 1
            # A neighbour that is itself shared may be where this series ends and the other goes on.
            shared = len(neighbours) == 1 and distances(neighbours, hiding).min() < SAME_X * track.size and place > 0
            scores.append(cover * (not shared) - 1e-4 * distances(candidate[None], neighbours).sum() / track.size)
        if not scores or max(scores) < COVERED:
            break
        points = np.vstack([points, free[np.argmax(scores)]])
        points = points[np.argsort(points[:, 0])]
    track.points = points


def _split(markers: Track, lines: list[Track]) -> list[Track]:
    """Markers of one look that lie on several lines are several series."""
    doubled = (np.diff(markers.points[:, 0]) < SAME_X * markers.size).sum() > len(markers.points) / 3
    known = markers.entry is not None or markers.exact is not None  # to be of one look
    if (known and not doubled) or len(lines) < 2 or markers.cloud is not None:
        return [markers]
    gaps = np.column_stack([distances(markers.points, line.points[::2]).min(axis=1) for line in lines])
    owner = gaps.argmin(axis=1)
    parts = [part for index in range(len(lines)) if len(part := markers.points[owner == index]) >= 3]
    spans = sum(np.ptp(part[:, 0]) for part in parts)
    if (gaps.min(axis=1) < markers.size).mean() < 0.85 or spans < 1.5 * np.ptp(markers.points[:, 0]):
        return [markers]
    return [replace(markers, points=part, doubts=list(markers.doubts)) for part in parts]


def _is_stray(view: View, markers: Track, lines: list[Track], only_lines: bool) -> bool:
    """Whether markers are really the dots or corners of a line. `only_lines` says that the legend shows no marker."""
    if not lines:
        return False
    on_lines = share_on(view, markers.points, [line.points for line in lines], markers.size) > 0.5
    few = len(markers.points) < 3 + 2 * on_lines or np.ptp(markers.points[:, 0]) < 0.1 * view.area.width
    slight = on_lines and markers.size < SLIGHT * np.median([line.size for line in lines])
    unlisted = only_lines or (markers.entry is None and any(line.entry is not None for line in lines))
    bumps = (
        share_on(view, markers.points, [line.points for line in lines if is_noise(line.points)], markers.size) > MOST
    )
    signs = min(sum((on_lines, few, slight, unlisted, bumps)), len(SURE) - 1)
    return bool(markers.sureness < SURE[signs])


def join(
    view: View, markers: list[Track], lines: list[Track], marker_entries: set[int], line_entries: set[int]
) -> list[Track]:
    only_lines = len(line_entries) > 1 and not marker_entries
    markers = [
        part for track in markers if not _is_stray(view, track, lines, only_lines) for part in _split(track, lines)
    ]
    inked = dilated(view.masks[maps.LINE], 3) > FLOOR
    linked = [track for track in markers if _linked(view, track, lines, inked)]
    starts = np.reshape([line.points[0] for line in lines], (-1, 2))
    grounded = starts[abs(starts[:, 1] - view.area.bottom) < OVERHANG * 1.5]
    for track in linked:
        track.mark, track.cloud = "line+marker", None
        if len(track.points) <= MOST_HIDING and track.exact is None:
            curves = (along(line.points, 2) for line in lines if _threads(view, line, track, np.inf))
            _uncover(track, [other for other in markers if other is not track], grounded, inked, next(curves, None))
    joins: list[Array] = [track.points for track in markers if track.mark == "line+marker"]
    taken = {track.entry for track in markers} - {None}
    size, rest = max((track.size for track in markers), default=0), []
    for line in lines:
        own_entry = line.entry is not None and line.entry not in taken
        threading = not own_entry and any(_threads(view, line, track) for track in linked)
        if threading or share_on(view, line.points, joins, size * 0.9) > (0.9 if own_entry else 0.6):
            for track in markers if own_entry else ():
                if track.entry is None and share_on(view, track.points, [line.points], size / 2) > MOST:
                    track.entry = line.entry
            continue
        listed = own_entry and line.entry not in marker_entries
        unlisted = not own_entry and len(line_entries) > 1 and line_entries <= {other.entry for other in lines}
        guide = not listed and (bool(markers) or unlisted)
        rest.append(
            replace(
                line,
                points=vertices(line.points) if line.exact is None else line.exact,
                guide=guide,
                entry=line.entry if own_entry else None,
            )
        )
    return markers + rest
