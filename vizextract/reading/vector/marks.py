"""Reads the series of one plot area. Each kind takes its pieces in turn, the surest first."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from vizextract.geometry import Array
from vizextract.inputs.picture import Style
from vizextract.reading.scene.track import SLOTTED
from vizextract.reading.vector.bars import read_bars
from vizextract.reading.vector.boxes import read_boxes
from vizextract.reading.vector.curves import Curve, curves_among, gaps_to, straight_lines
from vizextract.reading.vector.fills import read_fills, ribbons_of
from vizextract.reading.vector.furniture import claim_hidden
from vizextract.reading.vector.markers import Marker, marker_kinds, markers_among
from vizextract.reading.vector.notes import are_stars, claim_arrows, claim_notes, is_leader, is_ring, is_sign
from vizextract.reading.vector.pieces import Owner, Piece, claim, is_white, unowned
from vizextract.reading.vector.plot import Found, Plot
from vizextract.reading.vector.slots import add_diamonds, diamonds_of, read_slots
from vizextract.reading.vector.traces import line_of, read_traces, scatter_of
from vizextract.reading.vector.whiskers import read_whiskers

LARGEST_MARKER = 2.4  # ems, or else
LARGEST_SHARE = 0.1  # of the plot area's longer side
SPECK = 0.25  # ems; one or two dots that are smaller are the ends of lines
FEWEST_DOTS, LARGEST_DOT = 15, 0.3  # of a dotted line; the latter in ems
SHORTEST_LINE = 1.0  # ems
SHORTEST_GUIDE = 0.25  # of the plot area
MOST_VERTICES = 60  # of a bare line that may have error bars


def _marker_kinds(plot: Plot) -> list[list[Marker]]:
    largest = max(LARGEST_MARKER * plot.em, LARGEST_SHARE * max(plot.area.width, plot.area.height))
    markers = markers_among(plot.free(), largest)
    shown = [m for m in markers if not (is_white(m.style.fill) and is_white(m.style.stroke)) or plot.found]
    kinds = marker_kinds(shown)
    crosses = [
        kind
        for kind in kinds
        if len(kind[0].pieces) == 2 and all(piece.direction is not None for piece in kind[0].pieces)
    ]
    others = np.reshape([marker.centre for kind in kinds if kind not in crosses for marker in kind], (-1, 2))
    for kind in crosses if 0 < len(others) < 2000 else ():  # error bars in x and y through other markers
        if np.mean([abs(others - marker.centre).max(axis=1).min() < 1 for marker in kind[:50]]) > 0.8:
            kinds.remove(kind)
    if any(one.track.mark in SLOTTED for one in plot.found):
        stars = [kind for kind in kinds if are_stars(kind)]
        claim((piece for kind in stars for marker in kind for piece in marker.pieces), Owner.TEXT)
        kinds = [kind for kind in kinds if kind not in stars]
    specks = [
        kind
        for kind in kinds
        if kind[0].size < SPECK * plot.em and len({tuple(one.centre.round()) for one in kind}) < 3
    ]
    claim((piece for kind in specks for marker in kind for piece in marker.pieces), Owner.NOTE)
    return [
        kind
        for kind in kinds
        if kind not in specks and (len(kind) > 2 or not all(is_sign(marker, plot) for marker in kind))
    ]


def _as_dotted(kind: list[Marker], plot: Plot) -> list[Curve]:
    """Tiny dots that follow each other closely at even steps are a dotted line."""
    if len(kind) < FEWEST_DOTS or kind[0].size > LARGEST_DOT * plot.em:
        return []
    centres = np.array([marker.centre for marker in kind])
    steps = np.hypot(*np.diff(centres, axis=0).T)
    usual = np.median(steps)
    if not 1.2 < usual / kind[0].size < 6 or np.mean(abs(steps / usual - 1) < 0.12) < 0.8:
        return []
    curves, style = [], Style(None, kind[0].style.fill or kind[0].style.stroke, round(kind[0].size, 1), (0.0,))
    for run in np.split(np.arange(len(kind)), np.flatnonzero(steps > 4 * usual) + 1):
        line = Piece(centres[run], style, False, kind[run[0]].pieces[0].number)
        curves += [Curve([line, *(piece for index in run for piece in kind[index].pieces)], [line.points])] * (
            len(run) > 1
        )
    return curves


def _curves(plot: Plot, kinds: list[list[Marker]]) -> tuple[list[Curve], list[Curve]]:
    """Those that may be data, and the lines that lead to words."""
    taken = {piece for kind in kinds for marker in kind for piece in marker.pieces}
    curves = curves_among([piece for piece in plot.free() if piece not in taken], plot.em)
    rings = [curve for curve in curves if is_ring(curve, plot)]
    if len(rings) < len(curves) or kinds:
        claim((piece for curve in rings for piece in curve.pieces), Owner.NOTE)
        curves = [curve for curve in curves if curve not in rings]
    leaders = [curve for curve in curves if is_leader(curve.points, plot)]
    linking = len(leaders) == len(curves) and (kinds or not plot.found)
    return (curves, []) if linking else ([curve for curve in curves if curve not in leaders], leaders)


def _lies_on_its_side(plot: Plot) -> bool:
    """Whether markers stand in rows that have no scale."""
    return plot.has_scale(0) and not plot.has_scale(1)


def _read_rows(plot: Plot) -> bool:
    """A forest plot, or another with one estimate in each row. Its squares may be of any size."""
    free = sorted(plot.free() + unowned(plot.beside), key=lambda piece: piece.number)
    rows = [
        piece.box.grown(plot.em / 8) for piece in free if piece.direction == 0 and piece.size < 0.98 * plot.area.width
    ]
    diamonds = diamonds_of(free, plot) if rows else []
    markers = markers_among([piece for piece in free if piece not in diamonds], 5 * plot.em)
    crossed = (
        [marker for marker in markers if any(row.contains(marker.centre) for row in rows)] if len(markers) < 500 else []
    )
    if len(crossed) < max(2, len(markers) / 2) or len({round(m.centre[1]) for m in crossed}) < 0.3 * len(crossed):
        return False
    markers = [marker for marker in markers if marker in crossed or plot.area.contains(marker.centre)]
    plot.pieces += plot.beside
    kinds = marker_kinds(_outermost([marker for marker in markers if marker.pieces[0].closed] or markers))
    plot.horizontal, plot.found = True, [scatter_of(kind) for kind in kinds]
    for one in plot.found:
        one.track.points = one.track.exact = one.track.points[np.argsort(one.track.points[:, 1], kind="stable")]
    claim([piece for marker in markers if marker.pieces[0].closed for piece in marker.pieces], Owner.MARKER)
    claim([*diamonds, *(piece for one in plot.found for piece in one.pieces)], Owner.MARKER)
    read_whiskers(plot, plot.found, (0,))
    if diamonds:
        add_diamonds(max(plot.found, key=lambda one: len(one.track.points)), diamonds)
    return True


def _outermost(markers: list[Marker]) -> list[Marker]:
    """Without the dots and outlines that are drawn in the middle of a larger one."""
    kept: list[Marker] = []
    for marker in sorted(markers, key=lambda marker: (-round(marker.size), not marker.style.fill)):
        if all(abs(marker.centre - other.centre).max() > 1 + 0.25 * other.size for other in kept):
            kept.append(marker)
    return kept


def _read_rules(plot: Plot) -> None:
    """Long level or upright lines, which are guides unless a legend names them."""
    for way in (0, 1):
        for curve in straight_lines(plot.lines(way), way, plot.em):
            if np.ptp(curve.box[way::2]) > SHORTEST_GUIDE * np.ptp(plot.area[way::2]):
                claim(curve.pieces, Owner.NOTE)
                if not way and not plot.horizontal and (line := line_of([curve], plot)):
                    claim(curve.pieces, Owner.LINE)
                    line.track.guide = True
                    plot.found.append(line)


def _without_scraps(plot: Plot) -> None:
    """A line that is hardly longer than a letter is no series, and is left for the ledger."""
    for one in [one for one in plot.found if one.track.mark == "line"]:
        if np.ptp(one.track.points, axis=0).max() < SHORTEST_LINE * plot.em:
            plot.found.remove(one)
            for piece in one.pieces:
                piece.owner = None


def _claim_patches(plot: Plot) -> None:
    """Scraps that lie within a line of their colour, such as its joints and level stretches, are parts of it."""
    scraps = [piece for piece in plot.free() if piece.size < SHORTEST_LINE * plot.em or len(piece.points) == 2]
    for one in plot.found if 0 < len(scraps) < MOST_VERTICES else ():
        own = [piece for piece in scraps if one.pen and one.pen.stroke in piece.style[:2]]
        if own and one.pen and len(one.track.points) > 1:
            gaps = gaps_to(np.array([piece.points[[0, -1]] for piece in own]).reshape(-1, 2), one.track.points)
            claim(compress(own, gaps.reshape(-1, 2).max(axis=1) < max(one.pen.width, one.track.size / 4)), Owner.LINE)


def read_marks(plot: Plot) -> list[Array]:
    """Fills `plot.found`. Returns the two ends of each line or arrow that may lead from a word to a series."""
    if _lies_on_its_side(plot) and _read_rows(plot):
        claim_arrows(plot)
        claim_notes(plot)
        _read_rules(plot)
        return []
    read_boxes(plot)
    if not plot.found:
        read_bars(plot)
    claim_hidden(plot)
    arrows = claim_arrows(plot)
    ribbons, kinds = ribbons_of(plot), _marker_kinds(plot)
    dotted = [(kind, curves) for kind in kinds if (curves := _as_dotted(kind, plot))]
    curves, leaders = _curves(plot, kinds)
    curves += [curve for _, own in dotted for curve in own]
    kinds = [kind for kind in kinds if not any(kind is dots for dots, _ in dotted)]
    plot.horizontal |= (
        not plot.found and not curves and _lies_on_its_side(plot) and bool(plot.frame.rulers["left"].labels)
    )
    for kind in read_slots(plot, read_traces(plot, curves, kinds)):
        plot.found.append(scatter_of(kind))
        claim(plot.found[-1].pieces, Owner.MARKER)
    _without_scraps(plot)
    read_whiskers(plot, [one for one in plot.found if _may_have_whiskers(one)], (0, 1) if plot.horizontal else (1, 0))
    read_fills(plot, ribbons)
    _claim_patches(plot)
    claim((piece for curve in leaders for piece in curve.pieces), Owner.NOTE)
    arrows += [curve.points[[0, -1]] for curve in leaders] + claim_notes(plot)
    _read_rules(plot)
    return arrows


def _may_have_whiskers(one: Found) -> bool:
    return one.track.mark != "box" and (one.track.mark != "line" or len(one.track.points) <= MOST_VERTICES)


def merged(series: list[Found], axis: int) -> Found:
    """Several series as one, in order along an axis of the picture."""
    tracks = [one.track for one in series]
    order = np.argsort(np.concatenate([track.points[:, axis] for track in tracks]), kind="stable")
    parts: dict[str, Any] = {}
    for name in ("points", "bases", "boxes", "x_errors", "y_errors"):
        if known := [own for track in tracks if (own := getattr(track, name)) is not None]:
            blanks = (np.full((len(track.points), *known[0].shape[1:]), np.nan) for track in tracks)
            whole = [
                blank if getattr(track, name) is None else getattr(track, name)
                for track, blank in zip(tracks, blanks, strict=True)
            ]
            parts[name] = np.concatenate(whole)[order]
    for name in ("samples", "outliers"):
        if any(getattr(track, name) for track in tracks):
            lists = [own for track in tracks for own in getattr(track, name) or [np.empty((0, 2))] * len(track.points)]
            parts[name] = [lists[index] for index in order]
    pooled = [index in (track.pooled or ()) for track in tracks for index in range(len(track.points))]
    doubts = [doubt for track in tracks for doubt in track.doubts]
    track = replace(
        tracks[0],
        **parts,
        exact=parts["points"],
        doubts=doubts,
        pooled=tuple(np.flatnonzero(np.array(pooled)[order]).tolist()) or None,
    )
    return replace(
        series[0],
        track=track,
        pieces=[piece for one in series for piece in one.pieces],
        markers=[m for one in series for m in one.markers],
    )
