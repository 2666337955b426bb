"""Annotations: arrows, lines that lead to words, brackets, shading, and a grid's scraps."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role
from vizextract.reading.vector.curves import Curve
from vizextract.reading.vector.furniture import ON_FRAME
from vizextract.reading.vector.markers import Marker
from vizextract.reading.vector.pieces import TOUCH, Owner, Piece, claim, on_white
from vizextract.reading.vector.plot import Plot
from vizextract.reading.vector.words import Word

# Lengths are in ems.
AT_WORD = 1.0  # from the end of a line to the words that it leads to
LONGEST_SIGN = 7.0  # over a bracket, such as `p < 0.001`
LARGEST_HEAD = 2.0
LONGEST_LEADER = 0.45  # of the plot area's diagonal


def _is_head(piece: Piece, tail: Array, tip: Array) -> bool:
    """Whether a small shape is an arrow's head: it has a corner on the shaft's line, and its others lie behind that."""
    along = (tip - tail) / np.hypot(*(tip - tail))
    ahead, aside = ((piece.points - tip) @ np.array([along, (-along[1], along[0])]).T).T
    point = ahead.argmax()
    pointed = abs(aside[point]) < 0.08 * piece.size + TOUCH and (ahead > ahead[point] - 0.1 * piece.size).sum() < 3
    wide = abs(aside) > 0.8 * abs(aside).max()
    barbed = (
        ahead[wide].max() < ahead[point] - 0.7 * np.ptp(ahead) and abs(aside.max() + aside.min()) < 0.2 * piece.size
    )
    return bool(pointed and barbed and ahead[point] > -piece.style.width - 1 and np.ptp(ahead) > 0.2 * piece.size)


def claim_arrows(plot: Plot) -> list[Array]:
    """Each arrow's tail and tip. A triangle at the end of a line is a marker if the line has many."""
    free, arrows = plot.free(), []
    heads = [
        piece
        for piece in free
        if 3 <= len(piece.points) <= 16 and piece.size < LARGEST_HEAD * plot.em and piece.direction is None
    ]
    if len(heads) > 300:
        return []
    for shaft in (piece for piece in free if not piece.closed and piece.style.stroke and len(piece.points) <= 13):
        for tail, tip, far in ((*shaft.points[-2:], shaft.points[0]), (*shaft.points[1::-1], shaft.points[-1])):
            for head in heads:
                if head is shaft or abs(head.number - shaft.number) > 3 or not head.box.grown(2).contains(tip):
                    continue
                twins = sum(
                    other.style == head.style
                    and abs(np.subtract(other.box[2:], other.box[:2]) - np.subtract(head.box[2:], head.box[:2])).max()
                    < TOUCH * 2
                    for other in heads
                )
                slender = not 0.75 < head.box.width / (head.box.height + TOUCH) < 1.33
                if (twins < 4 or slender and twins < 20) and shaft.size > head.size / 2 and _is_head(head, tail, tip):
                    claim((shaft, head), Owner.NOTE)
                    arrows.append(np.array([far, tip]))
    return arrows


def word_at(point: Array, words: list[Word]) -> Word | None:
    spot = Box(*point, *point)
    near = [
        word
        for word in words
        if word.role in (None, Role.OTHER, Role.DIRECT) and word.box.gap(spot) < AT_WORD * word.em
    ]
    return min(near, key=lambda word: word.box.gap(spot), default=None)


def is_leader(points: Array, plot: Plot) -> bool:
    """Whether a line is short, has few corners, and ends at a word."""
    short = np.hypot(*np.ptp(points, axis=0)) < LONGEST_LEADER * np.hypot(plot.area.width, plot.area.height)
    return bool(short and len(points) <= 3 and any(word_at(end, plot.words) for end in points[[0, -1]]))


def is_sign(marker: Marker, plot: Plot) -> bool:
    """Whether a small shape is part of a text, as a drawn asterisk, root or prime is."""
    return any(word.role is None and word.box.grown(0.15 * word.em).contains(marker.box.centre) for word in plot.words)


def _is_shading(piece: Piece, plot: Plot) -> bool:
    if not piece.is_rectangle or not piece.style.fill:
        return False
    spanning = [
        piece.span(axis)[0] < plot.area[axis] + plot.em and piece.span(axis)[1] > plot.area[axis + 2] - plot.em
        for axis in (0, 1)
    ]
    return any(spanning) and on_white(piece.style.fill).min() > 100


def _is_block_arrow(piece: Piece, plot: Plot) -> bool:
    """An outline of seven corners, two of which turn inwards, with a word at one end."""
    corners = cv2.approxPolyDP(piece.points.astype(np.float32), 2 * TOUCH, True)[:, 0]
    return (
        piece.closed
        and 7 <= len(corners) <= 9
        and piece.fullness < 0.7
        and any(word_at(corner, plot.words) for corner in corners)
    )


def is_ring(curve: Curve, plot: Plot) -> bool:
    """Whether a curve is a small ellipse, drawn round something to point it out."""
    first = curve.pieces[0]
    small = first.box.width < plot.area.width / 3 and first.box.height < plot.area.height / 3
    return first.closed and small and len(first.points) <= 40 and abs(first.fullness - np.pi / 4) < 0.02


def are_stars(kind: list[Marker]) -> bool:
    """Whether markers are asterisks, as a font draws them."""
    first = kind[0].pieces[0]
    return first.closed and not first.style.stroke and len(first.points) > 14 and first.fullness < 0.55


def _is_on_frame(line: Piece, plot: Plot) -> bool:
    axis = int(not line.direction)
    return min(abs(line.middle(axis) - side) for side in plot.area[axis::2]) < ON_FRAME * plot.em


def _claim_brackets(plot: Plot) -> None:
    """A line with a short word or a star at its middle, with the lines that hang from its ends."""
    signs = [word.box for word in plot.words if word.role is None and word.length < LONGEST_SIGN * word.em]
    signs += [piece.box for piece in plot.pieces if piece.owner is Owner.TEXT]
    for way in (0, 1) if plot.horizontal else (0,):
        for line in plot.lines(way):
            near = [box for box in signs if box.gap(line.box) < 1.2 * plot.em]
            marked = any(abs(box.centre[way] - line.middle(way)) < max(plot.em, 0.15 * line.size) for box in near)
            if marked and line.size < 0.95 * np.ptp(plot.area[way::2]):
                legs = [leg for leg in plot.lines(1 - way) if leg.box.grown(1).contains(line.points[[0, -1]]).any()]
                claim([line, *legs], Owner.NOTE)


def claim_notes(plot: Plot) -> list[Array]:
    """What is left when the series have been read, and is known to be no data. Returns the lines that lead to words."""
    _claim_brackets(plot)
    leaders = []
    for piece in plot.free():
        if _is_shading(piece, plot) or _is_block_arrow(piece, plot):
            piece.owner = Owner.NOTE
        elif piece.direction is not None and (piece.pen in plot.grid or _is_on_frame(piece, plot)):
            piece.owner = Owner.FRAME
        elif not piece.closed and is_leader(piece.points, plot):
            piece.owner = Owner.NOTE
            leaders.append(piece.points[[0, -1]])
        elif piece.size < 1.5 * plot.em and is_sign(Marker([piece], piece.box), plot):
            piece.owner = Owner.TEXT
    return leaders
