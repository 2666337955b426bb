"""Gives every piece of ink in a plot an owner: a series, the axes and grid, text, or an annotation.

The ink is found in the picture itself, so a mark that the networks overlook is still left over. They only say which
ink is furniture. Lengths are in ems, unless they are said to be pixels of the view.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array, Box, brightest, dilated, distances, opened, sample
from vizextract.model.doubts import Doubt
from vizextract.reading.scene import maps
from vizextract.reading.scene.keypoints import bumps
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import OVERHANG, View
from vizextract.reading.verify.redraw import singles_of, stems_of

CONTRAST = 60  # levels by which ink differs from what is round it
SURROUND = 9  # pixels across what is round it
SLACK = 5  # pixels across the margin that an owner's ink may have
RULE = 0.7  # of the plot area: a level or upright stroke so long is a rule, unless it is seen as a line
FRAME = 0.6  # inside the plot area's sides, where ticks stand
FURNITURE, DATA = 0.35, 0.5  # chances from which the network calls ink so
FAINT_LINE = 0.15  # the chance of a line that matters where it is long, and neither level nor upright
SMALLEST, FEWEST = 0.45, 0.1  # the extent of a piece of ink that matters, and its area in square ems
LONG = 1.6  # the extent from which a piece matters though the network sees nothing in it
SURE = 0.5  # the height of a bump from which it must have an owner
AT_MARK = 4.0  # pixels from a bump to the mark that owns it
MOST_PIECES = 30


@dataclass(frozen=True)
class Piece:
    """Something that has no owner. `weight` is its extent in ems."""

    code: str
    box: Box
    weight: float


MESSAGES = {
    "unexplained_ink": "Some ink in the plot belongs to nothing that was read.",
    "unexplained_marks": "A line or a bar in the plot belongs to no series that was read.",
    "unexplained_markers": "A marker in the plot belongs to no series that was read.",
    "unexplained_error_bar": "An error bar in the plot belongs to no point that was read.",
    "unexplained_fill": "A band or an area in the plot belongs to no series that was read.",
}


def _ink(view: View) -> Array:
    """Strokes, spots and the edges of fills."""
    around = cv2.blur(view.image, (SURROUND, SURROUND))
    edges = cv2.morphologyEx(view.image, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return np.asarray((brightest(edges) > CONTRAST) & (brightest(cv2.absdiff(view.image, around)) > CONTRAST / 4))


def _furniture(view: View, ink: Array) -> Array:
    seen = cv2.resize(view.fine[maps.RULE :].max(axis=0), ink.shape[::-1]) > FURNITURE
    inner = np.zeros_like(ink)
    inner[view.area.grown(-FRAME * view.em).slices] = True
    marked = dilated(view.ink > CONTRAST / 2, 3)
    ruled = opened(marked, (1, round(RULE * view.area.width))) | opened(marked, (round(RULE * view.area.height), 1))
    ruled &= ~dilated(opened(marked, (SURROUND, SURROUND)), SURROUND)
    return np.asarray(dilated(seen | view.written | ruled, SLACK) | ~inner)


def _colored_on_frame(view: View) -> Array:
    """Ink at the frame that has a colour which the frame has not, such as what shows of a marker in a corner."""
    colored = (brightest(view.image) - (255 - brightest(255 - view.image)) > CONTRAST) & (view.ink > CONTRAST)
    rim = np.zeros_like(colored)
    rim[view.area.grown(2).slices], rim[view.area.grown(-FRAME * view.em).slices] = True, False
    colored &= rim & ~view.written & ~dilated(view.tinted, SLACK)
    return np.asarray(colored & (colored.sum() < view.em**2))


def _running_out(view: View, redrawn: Array) -> Array:
    """Lines that go on past the plot area, which may then be larger than it was taken to be."""
    outside = ~view.written
    for box in (view.area.grown(OVERHANG + 2), *(swatch.grown(SLACK) for swatch in view.swatches)):
        outside[box.slices] = False
    lined = view.masks[maps.LINE] > DATA
    if not (lined & outside).any():
        return outside & False
    parts = cv2.connectedComponents((lined | redrawn).view(np.uint8))[1]
    outside &= ~dilated(cv2.resize(view.fine[maps.RULE], lined.shape[::-1]) > FURNITURE, 3)
    return np.asarray(lined & outside & np.isin(parts, np.unique(parts[redrawn])))


def _pieces(view: View, code: str, mask: Array, smallest: float) -> list[Piece]:
    count, parts, facts, _ = cv2.connectedComponentsWithStats(dilated(mask, 3).view(np.uint8))
    areas, extents = np.bincount(parts[mask], minlength=count) / view.em**2, (facts[:, 2:4].max(axis=1) - 2) / view.em
    found = np.flatnonzero((areas > FEWEST * smallest / SMALLEST) & (extents > smallest))
    return [Piece(code, Box(*facts[i, :2], *(facts[i, :2] + facts[i, 2:4])), float(extents[i])) for i in found]


def _unowned_bumps(view: View, code: str, channels: range, owners: list[Array], reach: float) -> list[Piece]:
    places, known = (
        np.vstack([bumps(view, channel, SURE)[0] for channel in channels]),
        np.vstack([np.empty((0, 2)), *owners]),
    )
    places = places[(distances(places, known).min(axis=1, initial=np.inf) > reach) & ~sample(view.written, places)]
    return [Piece(code, Box(*place, *place).grown(view.em / 2), 1.0) for place in places[:MOST_PIECES]]


def _bump_pieces(view: View, tracks: list[Track]) -> list[Piece]:
    dots = [track.points for track in tracks if track.mark in ("scatter", "line+marker")]
    tips = [track.points for track in tracks if track.mark == "bar" or track.levels]
    tips += [track.boxes[:, 1:4].reshape(-1, 2) for track in tracks if track.boxes is not None]
    widest = max((track.size for track in tracks if track.mark in ("bar", "box") or track.levels), default=0)
    pieces = _unowned_bumps(view, "unexplained_marks", range(maps.TIP, maps.LEVEL + 1), tips, max(AT_MARK, widest / 3))
    ends = [stems_of(track).reshape(-1, 2) for track in tracks]
    ends += [singles_of(track) + (0, way * AT_MARK) for track in tracks for way in (-1, 1)]
    pieces += _unowned_bumps(view, "unexplained_error_bar", range(maps.ENDS.start, maps.ENDS.stop), ends, AT_MARK)
    if all(track.cloud is None for track in tracks):
        owners = dots + [singles_of(track) for track in tracks]
        pieces += _unowned_bumps(view, "unexplained_markers", range(maps.CENTRE, maps.CENTRE + 1), owners, AT_MARK)
    return pieces


def left_over(view: View, tracks: list[Track], redrawn: Array) -> list[Piece]:
    """What neither the tracks, which `redrawn` covers, nor the furniture account for, largest first."""
    ink, free = _ink(view), view.plotted & ~dilated(redrawn, SLACK)
    data = (view.masks[[maps.LINE, maps.MARKER, maps.BAR, maps.ERROR_BAR]].max(axis=0) > DATA) & free & ~view.written
    marks = _pieces(view, "unexplained_marks", data & dilated(ink | (view.ink > CONTRAST / 2), 3), SMALLEST)
    loose = _pieces(view, "unexplained_ink", ink & free & ~dilated(data, SLACK) & ~_furniture(view, ink), SMALLEST)
    loose += _pieces(view, "unexplained_ink", _colored_on_frame(view) & free, SMALLEST / 2)
    marks += _pieces(view, "unexplained_marks", _running_out(view, redrawn), SMALLEST / 2)
    faint = dilated((view.masks[maps.LINE] > FAINT_LINE) & free & ~view.written, SLACK) & view.plotted
    slanted = [
        one
        for one in _pieces(view, "unexplained_marks", faint, 2 * LONG)
        if min(one.box.width, one.box.height) > LONG * view.em
    ]
    marks += [one for one in slanted if not any(one.box.gap(other.box) == 0 for other in marks)]
    fills = (view.filled(maps.BAND) | view.filled(maps.AREA)) & free & all(track.mark != "area" for track in tracks)
    guided = any(track.guide and sample(fills, track.points + (0, SLACK + 2)).any() for track in tracks)
    pieces = marks + loose + ([] if guided else _pieces(view, "unexplained_fill", fills, 2 * LONG))
    pieces += [
        bump for bump in _bump_pieces(view, tracks) if not any(one.box.contains(bump.box.centre) for one in marks)
    ]
    return sorted(pieces, key=lambda piece: -piece.weight)[:MOST_PIECES]


def doubts_of(view: View, pieces: list[Piece]) -> list[Doubt]:
    return [Doubt(one.code, MESSAGES[one.code], box=Box.around(view.to_image(one.box.quad))) for one in pieces]
