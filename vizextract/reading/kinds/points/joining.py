"""Decides what lines and markers are to each other: one series, a series and its fit, or strangers."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, along, dilated, distances, runs, sample
from vizextract.reading.kinds.grouping import STRANGER
from vizextract.reading.kinds.lines.lines import share_on
from vizextract.reading.kinds.lines.paths import is_noise, vertices
from vizextract.reading.kinds.points.hidden import COVERED, MOST, ON_LINE, SAME_X, recover_markers, shared_x
from vizextract.reading.scene import maps
from vizextract.reading.scene.strokes import FLOOR
from vizextract.reading.scene.track import Track, same_hue
from vizextract.reading.scene.view import View

SURE = (0, 0.48, 0.64, 0.8, 1)  # what markers must reach, by the number of signs that they are part of a line
ON_INK = 0.85  # the share of a guide without which it is only a trace of chance
BULGE = 0.2  # of the usual link between two markers
MANY = 15  # markers
SLIGHT = 2.0  # line widths; a marker narrower than this hardly stands out


def _linked(view: View, markers: Track, lines: list[Track], inked: Array) -> bool:
    """Whether a line runs from marker to marker."""
    if len(markers.points) < 2 or not lines:
        return False
    pairs = np.stack([markers.points[:-1], markers.points[1:]], axis=1)[:: len(markers.points) // 60 + 1]
    if np.mean([sample(inked, along(pair, 2)).mean() > COVERED for pair in pairs]) >= MOST:
        return True
    return any(share_on(view, markers.points, [line.points], ON_LINE * markers.size * 0.6) >= MOST for line in lines)


def _threads(view: View, line: Track, markers: Track) -> bool:
    """Whether a curve runs through a series' markers, and no further."""
    (first, last), x = line.points[[0, -1], 0], markers.points[:, 0]
    passed = markers.points[(x > first - markers.size) & (x < last + markers.size)]
    within = first > x[0] - 2 * markers.size and last < x[-1] + 2 * markers.size
    return bool(within and len(passed) > 2 and share_on(view, passed, [line.points], ON_LINE * markers.size) >= MOST)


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


def _merged(view: View, markers: list[Track], lines: list[Track]) -> list[Track]:
    """Markers of nearly one look that take turns along one line are one series, which its line has disguised."""

    def together(one: Track, other: Track) -> bool:
        alike = other.entry is None and other.exact is None and other.nearest < STRANGER
        if not alike or not same_hue(one, other, view.paper) or shared_x(other.points, one.points, one.size) > 1 - MOST:
            return False
        on = ([share_on(view, own.points, [line.points], one.size * ON_LINE) for own in (one, other)] for line in lines)
        return any(min(shares) >= MOST for shares in on)

    kept: list[Track] = []
    for track in sorted(markers, key=lambda track: (track.entry is None, -len(track.points))):
        if host := next((one for one in kept if together(one, track)), None):
            fresh = track.points[distances(track.points, host.points).min(axis=1) > host.size / 2]
            host.points, host.mixture = np.array(sorted(np.vstack([host.points, fresh]).tolist())), track.nearest
        else:
            kept.append(track)
    return kept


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
    return bool(markers.confidence < SURE[signs])


def _repeats(track: Track, markers: list[Track]) -> bool:
    """Whether an unlisted series has come to the points of earlier ones, as the two halves of a series do."""
    earlier = markers[: markers.index(track)] if track.entry is None and track.mark == "line+marker" else []
    known = np.vstack([np.empty((0, 2)), *(one.points for one in earlier)])
    return bool((distances(track.points, known).min(axis=1, initial=np.inf) < track.size / 3).mean() > COVERED)


def _near_links(markers: Track, curve: Array) -> list[Array]:
    """The stretches of a curve that bend no further from the straight links than a smooth line does.

    Where it goes further, it leads to a marker that was missed.
    """
    slack = markers.size / 2 + BULGE * np.median(np.hypot(*np.diff(markers.points, axis=0).T))
    near = distances(curve, along(markers.points, 3)).min(axis=1) < slack
    return [curve[run] for run in runs(np.flatnonzero(near), 1)]


def _other_lines(
    view: View, markers: list[Track], lines: list[Track], line_entries: set[int], inked: Array
) -> list[Track]:
    """The lines that join no markers: series of their own, or guides."""
    linked = [track for track in markers if track.mark == "line+marker"]
    joins, taken = [track.points for track in linked], {track.entry for track in markers}
    size = max((track.size for track in markers), default=0)
    rest: list[Track] = []
    all_listed = len(line_entries) > 1 and {*line_entries, *range(len(view.swatches))} <= {line.entry for line in lines}
    for line in lines:
        listed = line.entry is not None and line.entry not in taken
        threading = not listed and any(_threads(view, line, track) for track in linked)
        if threading or share_on(view, line.points, joins, size * 0.9) > (0.9 if listed else 0.6):
            for track in markers if listed else ():
                if track.entry is None and share_on(view, track.points, [line.points], size / 2) > MOST:
                    track.entry = line.entry
            host = max(linked, key=lambda track: share_on(view, line.points, [track.points], size))
            host.curves = (*host.curves, *_near_links(host, line.points))
            continue
        guide = not listed and (bool(markers) or all_listed)
        repeats = guide and share_on(view, line.points, [other.points for other in rest], 2 * line.size) > 0.5
        points = vertices(line.points) if line.exact is None else line.exact
        astray = guide and line.exact is None and sample(inked | view.written, along(points, 2)).mean() < ON_INK
        if not repeats and not astray:
            rest.append(replace(line, points=points, guide=guide, entry=line.entry if listed else None))
    return rest


def join(
    view: View, markers: list[Track], lines: list[Track], marker_entries: set[int], line_entries: set[int]
) -> list[Track]:
    only_lines = len(line_entries) > 1 and not marker_entries
    bare = marker_entries - line_entries  # the legend shows no line that these could be part of
    sure = [
        track for track in markers if track.entry in bare and len(track.points) > MANY and track.confidence > SURE[1]
    ]
    markers = [track for track in markers if track in sure or not _is_stray(view, track, lines, only_lines)]
    markers = [part for track in _merged(view, markers, lines) for part in _split(track, lines)]
    inked = dilated(view.masks[maps.LINE], 3) > FLOOR
    for track in [track for track in markers if _linked(view, track, lines, inked)]:
        track.mark, track.cloud = "line+marker", None
        recover_markers(view, track, markers, lines, inked)
    markers = [track for track in markers if not _repeats(track, markers)]
    return markers + _other_lines(view, markers, lines, line_entries, inked)
