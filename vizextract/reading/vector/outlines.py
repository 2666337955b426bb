"""Text that is drawn as filled outlines. It is told from markers by its shapes, and read by the recognisers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.text.reader import Reading
from vizextract.reading.vector.pieces import Owner, Piece, box_round, claim, encloses
from vizextract.reading.vector.words import Word, quad_of

LARGEST = 0.08  # of the picture's longer side
CAPITAL = 0.72  # ems
NEXT_LETTER = 0.8  # heights of a capital: the widest gap in a line
CONVEX = 0.92  # of its hull that a shape without a bay covers
STRIP_EM, FINE = 40, 2  # pixels of the text that the recognisers get, and how much larger it is drawn first

Recogniser = Callable[[Array, Array], list[Reading]]  # an image and a quad in it


@dataclass(eq=False)
class _Letter:
    """An outline with its holes."""

    pieces: list[Piece]
    box: Box

    @cached_property
    def size(self) -> float:
        return max(self.box.width, self.box.height)

    @cached_property
    def is_surely_text(self) -> bool:
        """No marker has a bay without being regular, as stars and crosses are, or a hole in an oblong."""
        outer = max(self.pieces, key=lambda piece: piece.size)
        if len(outer.points) < 6:
            return False
        contour, oblong = outer.points.astype(np.float32), min(self.box.width, self.box.height) < 0.8 * self.size
        if cv2.contourArea(contour) > CONVEX * cv2.contourArea(cv2.convexHull(contour)):
            return len(self.pieces) > 2 or (len(self.pieces) > 1 and oblong and len(outer.points) > 12)
        corners = outer.points[:-1] if abs(outer.points[0] - outer.points[-1]).max() < 1e-3 else outer.points
        radii = np.sort(np.hypot(*(corners - corners.mean(axis=0)).T))
        regular = (np.diff(radii) > 0.03 * self.size).sum() < 2 and np.ptp(radii[len(radii) // 2 :]) < 0.06 * self.size
        return (oblong or not regular) and (len(corners) > 5)


def _letters(pieces: list[Piece], largest: float) -> Iterator[_Letter | None]:
    """In drawing order, with None wherever something else is drawn."""
    last = None
    for piece in pieces:
        outlined = piece.style.stroke and (piece.style.stroke != piece.style.fill or piece.style.width > largest / 30)
        if outlined or piece.style.patterned or piece.size > largest:
            yield from (last, None)
            last = None
        elif (
            last
            and last.pieces[0].number == piece.number
            and (encloses(last.box, piece.box) or encloses(piece.box, last.box))
        ):
            last.pieces.append(piece)
            last.box = last.box.joined(piece.box)
        else:
            if last:
                yield last
            last = _Letter([piece], piece.box)
    yield from (last, None)


def _goes_on(run: list[_Letter], letter: _Letter) -> bool:
    if run[0].pieces[0].style.fill != letter.pieces[0].style.fill:
        return False
    size = max(one.size for one in [*run[-6:], letter])
    gap = min(one.box.gap(letter.box) for one in run[-3:])
    if gap > NEXT_LETTER * size:
        return False
    last = next((one for one in run[:-4:-1] if one.size > size / 2), run[-1])
    step, course = letter.box.centre - last.box.centre, last.box.centre - run[0].box.centre
    if gap < (0.4 if letter.size < size / 3 else 0.2) * size:
        return True
    if np.hypot(*course) > 1.2 * size:
        return bool(step @ course > 0.55 * np.hypot(*step) * np.hypot(*course))
    if abs(step[0]) > abs(step[1]):
        return bool(step[0] > 0)
    return bool(gap < 0.35 * size or any(one.box.width > 1.2 * one.box.height for one in (run[0], letter)))


def _runs(pieces: list[Piece], largest: float) -> Iterator[list[_Letter]]:
    run: list[_Letter] = []
    for letter in _letters(pieces, largest):
        if run and not (letter and _goes_on(run, letter)):
            yield run
            run = []
        if letter:
            run.append(letter)


def _without_swatch(run: list[_Letter]) -> list[_Letter]:
    """A legend's marker or patch may be drawn just before its words, in their colour."""
    first = run[0]
    plain = not first.is_surely_text and min(first.box.width, first.box.height) > 0.6 * first.size
    apart = len(run) > 1 and first.box.gap(run[1].box) > 0.3 * max(one.size for one in run[1:])
    return run[1:] if plain and apart and len(first.pieces) == 1 else run


def _direction(run: list[_Letter]) -> Array | None:
    """The one along which the letters take up the least height; None for a single letter."""
    largest = max(letter.size for letter in run)
    course = run[-1].box.centre - run[0].box.centre
    if np.hypot(*course) < 0.45 * largest:
        return None
    points, rough = np.vstack([letter.pieces[0].points for letter in run]), np.degrees(np.arctan2(course[1], course[0]))
    angles = np.radians([angle for angle in range(-90, 91, 15) if abs(angle - rough) < 50] or [0])
    heights = np.ptp(points @ np.array([-np.sin(angles), np.cos(angles)]), axis=0)
    square = np.isclose(np.sin(2 * angles), 0)
    angle = angles[(heights * np.where(square, 0.8, 1)).argmin()]
    return np.array([np.cos(angle), np.sin(angle)]).round(9)


def _quad(run: list[_Letter], direction: Array) -> Array:
    frame = np.array([direction, (-direction[1], direction[0])]).T
    boxes = np.array([Box.around(np.vstack([piece.points for piece in one.pieces]) @ frame) for one in run])
    heights = boxes[:, 3] - boxes[:, 1]
    tall = boxes[heights > 0.55 * heights.max()]
    baseline = np.sort(tall[:, 3])[len(tall) // 2] if len(tall) > 4 else tall[0, 3]
    standing = tall[abs(tall[:, 3] - baseline) < 0.15 * heights.max()]
    em = max(baseline - standing[:, 1].min(), 0.7 * heights.max(), 0.5 * (boxes[:, 2] - boxes[:, 0]).max()) / CAPITAL
    return quad_of(direction, boxes[:, 0].min() - 0.04 * em, boxes[:, 2].max() + 0.04 * em, baseline, em)


def _recognised(run: list[_Letter], quad: Array, recognise: Recogniser) -> list[Reading]:
    """The letters are drawn alone, level and black on white, so no grid or curve runs through them."""
    along, down = quad[1] - quad[0], quad[3] - quad[0]
    length, em = np.hypot(*along), np.hypot(*down)
    frame = np.array([along / length, down / em]).T * STRIP_EM / em
    width, height = int((length / em + 2) * STRIP_EM), 3 * STRIP_EM
    canvas = np.full((height * FINE, width * FINE), 255, np.uint8)
    for letter in run:
        outlines = [
            (((piece.points - quad[0]) @ frame + STRIP_EM) * FINE).round().astype(np.int32) for piece in letter.pieces
        ]
        cv2.fillPoly(canvas, outlines, (0,))
    strip = cv2.cvtColor(cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2RGB)
    return recognise(strip, (quad - quad[0]) @ frame + STRIP_EM)


def _like_neighbours(run: list[_Letter], others: list[tuple[Box, Array]]) -> Array:
    """A lone letter runs as the nearest text in its row or column does, if it lies on its side."""
    box = run[0].box
    if box.width < box.height and len(run[0].pieces[0].points) > 4:
        return np.array([1.0, 0.0])
    inline = [(other, way) for other, way in others if abs(other.centre - box.centre).min() < box.width / 2]
    inline = [
        (other, way) for other, way in inline if abs(way[1]) > 0.98 and abs(other.width - box.width) < box.width / 4
    ]
    lying = box.width > 1.3 * box.height
    return inline[0][1] if inline else np.array([0.0, -1.0] if lying else [1.0, 0.0])


def outlined_words(pieces: list[Piece], side: float, recognise: Recogniser) -> list[Word]:
    """Their pieces are claimed. `side` is the picture's longer one."""
    runs = [_without_swatch(run) for run in _runs(pieces, LARGEST * side) if any(one.is_surely_text for one in run)]
    directions = [_direction(run) for run in runs]
    known = [
        (box_round(letter.pieces[0] for letter in run), way)
        for run, way in zip(runs, directions, strict=True)
        if way is not None
    ]
    words = []
    for run, way in zip(runs, directions, strict=True):
        quad = _quad(run, _like_neighbours(run, known) if way is None else way)
        claim((piece for letter in run for piece in letter.pieces), Owner.TEXT)
        words.append(Word(quad, partial(_recognised, run, quad, recognise), own=False))
    return words
