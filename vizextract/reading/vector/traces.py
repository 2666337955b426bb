"""Series of lines, markers or both, from a plot's curves and kinds of marker."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box, distances
from vizextract.model.doubts import Doubt
from vizextract.reading.scene.track import Track
from vizextract.reading.vector.curves import MOST_COMPARED, Curve, gaps_to, within
from vizextract.reading.vector.markers import Marker
from vizextract.reading.vector.pieces import TOUCH, Owner, claim, color_of
from vizextract.reading.vector.plot import Found, Plot

AT_VERTEX, ON_LINE = 0.3, 0.22  # of a marker's size
MOST = 0.8  # of a line's vertices that have markers, or of a kind's markers that lie on it
MOST_LINKED = 3000  # markers on one line
STEEPEST_GAP = 3.0  # the slope across a gap in one line
BRIDGED = 2.0  # marker sizes between the end of a line and a marker that it stops short of
LEAVES = Doubt("cut_off", "it leaves the plot area, and is given only as far as it is shown")
GAP = Doubt("gap", "its line has a gap, where no points are given")


def shown_part(curve: Curve, plot: Plot) -> Box:
    window = curve.pieces[0].window
    return window.clipped(plot.area.grown(2 * plot.em)) if window else plot.area.grown(2 * plot.em)


def line_of(curves: list[Curve], plot: Plot) -> Found | None:
    """One series from curves that follow each other."""
    stretches, leaves = [], False
    for curve in curves:
        own = within(curve.points, shown_part(curve, plot).grown(TOUCH))
        leaves |= len(own) > 1
        stretches += own
    if not stretches:
        return None
    points, style = np.vstack(stretches), curves[0].style
    track = Track("line", points, color_of(style), None, style.width, exact=points)
    track.doubts += [LEAVES] * leaves
    track.doubts += [GAP] * any(b.box.left - a.box.right > plot.em for a, b in zip(curves, curves[1:], strict=False))
    return Found(track, [piece for curve in curves for piece in curve.pieces], pen=style)


def scatter_of(markers: list[Marker], points: Array | None = None) -> Found:
    if points is None:
        markers = sorted(markers, key=lambda marker: marker.centre[0])
        points = np.array([marker.centre for marker in markers])
    size = float(np.median([marker.size for marker in markers]))
    track = Track("scatter", points, color_of(markers[0].style), None, size, exact=points)
    return Found(track, [piece for marker in markers for piece in marker.pieces], marker=markers[0], markers=markers)


def _on_curve(curve: Curve, kind: list[Marker], plot: Plot) -> tuple[float, list[Marker], Array] | None:
    """How well a curve links markers of a kind, which ones in its order, and their places."""
    size, centres = kind[0].size, np.array([marker.centre for marker in kind])
    near = np.flatnonzero(curve.box.grown(BRIDGED * size).contains(centres))
    vertices = curve.points[plot.area.grown(plot.em / 4).contains(curve.points)]
    if len(near) < 2 or len(near) > MOST_LINKED or not len(vertices):
        return None
    if len(vertices) <= 1.25 * len(near):
        gaps = distances(vertices, centres[near])
        met = gaps.min(axis=1) < AT_VERTEX * size
        if met.mean() >= MOST and met.sum() > 1:
            chosen = near[gaps.argmin(axis=1)[met]]
            return 2 + met.mean() - gaps.min(axis=1)[met].mean() / size / 4, [kind[i] for i in chosen], vertices[met]
    gaps = gaps_to(centres[near], curve.points)
    ends = distances(centres[near], curve.points[[0, -1]])
    on = gaps < (ON_LINE * size + TOUCH if not curve.broken else 0.75 * size)
    if curve.broken or not on.any():
        on[ends.argmin(axis=0)[ends.min(axis=0) < BRIDGED * size]] = True
    spanned = (
        np.ptp(centres[near][on], axis=0).max() > 0.6 * max(curve.box.width, curve.box.height) if on.any() else False
    )
    share = (
        on.sum() / max(((centres[:, 0] > curve.box.left - size) & (centres[:, 0] < curve.box.right + size)).sum(), 1)
        if on.any()
        else 0
    )
    lone = (
        len(curve.points) == 2
        and on.sum() == 2
        and (ends.min(axis=0) > TOUCH + size / 3).all()
        and (ends.min(axis=0) < BRIDGED * size).all()
    )
    exact = on.sum() > 2 and np.median(gaps[on]) < TOUCH and len(curve.points) > 2
    if not (
        spanned
        and on.sum() > 1
        and (share >= 0.95 and len(curve.points) > 2 or lone or exact or curve.broken and share > MOST)
    ):
        return None
    order = np.argsort(
        distances(centres[near][on], curve.points[:: len(curve.points) // 2000 + 1]).argmin(axis=1)
        + centres[near][on][:, 0] / 1e6
    )
    chosen = near[on][order]
    return min(share, 1), [kind[index] for index in chosen], centres[chosen]


def _follows(before: Curve, after: Curve) -> bool:
    across, rise = after.points[0] - before.points[-1]
    return bool(
        before.box.right <= after.box.left + 2 * TOUCH
        and abs(rise) < STEEPEST_GAP * across + 10 * before.style.width + 2
    )


def in_rows(curves: list[Curve]) -> list[list[Curve]]:
    """Curves of one pen, with those together that follow each other from left to right."""
    rows: list[list[Curve]] = []
    for curve in sorted(curves, key=lambda curve: curve.box.left):
        open_rows = [row for row in rows if _follows(row[-1], curve)]
        if row := min(open_rows, key=lambda row: np.hypot(*(row[-1].points[-1] - curve.points[0])), default=None):
            row.append(curve)
        else:
            rows.append([curve])
    return rows


def _claim_censor_marks(lines: list[Found], kinds: list[list[Marker]], plot: Plot) -> None:
    """Each goes to the nearest curve, and among those that coincide there, to the one of its colour."""
    marks = [marker for kind in kinds for marker in kind]
    parts = {piece for marker in marks for piece in marker.pieces}
    ticks = [Marker([piece], piece.box) for piece in plot.lines(1) if piece.size < 1.5 * plot.em and piece not in parts]
    marks += ticks
    if not marks:
        return
    centres = np.array([marker.centre for marker in marks])
    reach = np.array([0.55 * marker.size if marker in ticks else AT_VERTEX * marker.size for marker in marks])
    gaps = np.array([gaps_to(centres, line.track.points) for line in lines])
    tints = np.array([[color_of(marker.style) != line.track.color for marker in marks] for line in lines])
    owners = np.where(gaps < reach, gaps + tints * reach, np.inf).argmin(axis=0)
    for index, line in enumerate(lines):
        own = np.flatnonzero((owners == index) & (gaps[index] < reach))
        if len(own):
            line.track.censored = centres[own][np.argsort(centres[own, 0])]
            claim((piece for place in own for piece in marks[place].pieces), Owner.MARKER)
            line.markers = [marks[place] for place in own]


def _is_survival(curve: Curve) -> bool:
    rises = np.diff(curve.points[:, 1])
    return curve.is_staircase and bool((rises > -TOUCH).all() or (rises < TOUCH).all())


def read_traces(plot: Plot, curves: list[Curve], kinds: list[list[Marker]]) -> list[list[Marker]]:
    """Adds the lines, with their markers. Returns the markers that are on none."""
    links: dict[Curve, tuple[int, list[Marker], Array]] = {}
    for curve in (curve for curve in curves if not _is_survival(curve)):
        options = [
            (link[0] + 0.1 * (color_of(kind[0].style) == color_of(curve.style)), index, *link[1:])
            for index, kind in enumerate(kinds)
            if (link := _on_curve(curve, kind, plot))
        ]
        if options:
            links[curve] = max(options, key=lambda option: option[0])[1:]
    families = defaultdict(list)
    for curve in curves:
        families[
            curve.style.stroke if curve in links else curve.style, links[curve][0] if curve in links else None
        ].append(curve)
    linked: dict[int, list[Found]] = defaultdict(list)
    steps = []
    for (_, number), family in families.items():
        for row in in_rows(family):
            claim((piece for curve in row for piece in curve.pieces), Owner.LINE)
            if not (line := line_of(row, plot)):
                continue
            if number is not None:
                places = {marker: point for curve in row for marker, point in zip(*links[curve][1:], strict=True)}
                marked = scatter_of(list(places), np.array(list(places.values())))
                marked.track.mark, marked.pen, marked.pieces = (
                    "line+marker",
                    max(row, key=lambda curve: curve.box.width).style,
                    marked.pieces + line.pieces,
                )
                claim((piece for marker in places for piece in marker.pieces), Owner.MARKER)
                linked[number].append(line := marked)
            elif all(map(_is_survival, row)):
                line.is_survival = True
                steps.append(line)
            plot.found.append(line)
    if steps:
        _claim_censor_marks(steps, kinds, plot)
    rest = [[marker for marker in kind if marker.pieces[0].owner is None] for kind in kinds]
    for number, (line, *others) in linked.items():
        if rest[number] and not others and len(line.markers) > 2:
            _take_in(line, rest[number])
            rest[number] = []
    _without_repeats(plot)
    return [kind for kind in rest if kind]


def _without_repeats(plot: Plot) -> None:
    """A bare line that only runs along a line with markers, in its colour, is a part of that."""
    marked = [one for one in plot.found if one.track.mark == "line+marker"]
    for line in [one for one in plot.found if one.track.mark == "line"] if len(plot.found) < MOST_COMPARED else ():
        probes = line.track.points[:: len(line.track.points) // 30 + 1]
        for one in (one for one in marked if one.pen and line.pen and one.pen.stroke == line.pen.stroke):
            if (
                gaps_to(probes, one.track.points).max()
                < (2.5 if line.pen and line.pen.dashes else 1) * ON_LINE * one.track.size + TOUCH
            ):
                one.pieces += line.pieces
                plot.found.remove(line)
                break


def _take_in(line: Found, markers: list[Marker]) -> None:
    """Markers of a line's kind that stand alone, as between two missing values, or that are drawn twice."""
    claim((piece for marker in markers for piece in marker.pieces), Owner.MARKER)
    centres = np.array([marker.centre for marker in markers])
    new = distances(centres, line.track.points).min(axis=1) > AT_VERTEX * line.track.size
    points = np.vstack([line.track.points, centres[new]])
    points = points[np.argsort(points[:, 0], kind="stable")] if new.any() else points
    line.track, line.markers = replace(line.track, points=points, exact=points), line.markers + markers
