"""Lines of which some letters are text and others shapes, since writers draw a sign that their font lacks."""

from collections.abc import Callable
from functools import partial

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.text.reader import Reading
from vizextract.reading.vector.pieces import Owner, Piece, boxes_of, unowned
from vizextract.reading.vector.words import Word

# Lengths are in ems.
MINUS_LENGTH, MINUS_THICKNESS = (0.25, 0.85), 0.14
NEXT_LETTER = 0.4
MOST_DASHES = 500


def _frame(word: Word) -> Array:
    return np.array([word.direction, (-word.direction[1], word.direction[0])]).T


def _signed(word: Word) -> list[Reading]:
    return [reading._replace(text="−" + reading.text) for reading in word.readings]


def _with_minus(word: Word, dashes: list[Piece], rules: Array) -> Word:
    """A tick may look like one, but touches its axis."""
    frame, em = _frame(word), word.em
    line = Box.around(word.quad @ frame)
    for dash in (dash for dash in dashes if dash.owner is None and dash.box.gap(word.box) < NEXT_LETTER * em):
        box = Box.around(dash.points @ frame)
        sized = MINUS_LENGTH[0] < box.width / em < MINUS_LENGTH[1] and box.height < MINUS_THICKNESS * em
        placed = box.right < line.left + 0.15 * em and abs(box.centre[1] - line.centre[1]) < 0.2 * em
        near = dash.box.grown(0.1 * em)
        touching = (
            (abs(rules[:, ::2, None] - near.centre[0]).min(axis=1)[:, 0] < near.width / 2)
            & (rules[:, 1] < near.bottom)
            & (rules[:, 3] > near.top)
        )
        if sized and placed and not touching.any() and word.text[:1].isdigit():
            dash.owner = Owner.TEXT
            return Word(line._replace(left=box.left).quad @ frame.T, partial(_signed, word), word.own)
    return word


def _adjoins(word: Word, drawn: Word) -> bool:
    line, box = (Box.around(one.quad @ _frame(word)) for one in (word, drawn))
    level = line.top - 0.2 * word.em < box.centre[1] < line.bottom and box.height < 1.5 * word.em
    return level and line.gap(box) < NEXT_LETTER * word.em and drawn.length < 3 * word.em


def whole_lines(
    written: list[Word], outlined: list[Word], pieces: list[Piece], recognise: Callable[[Array], list[Reading]]
) -> list[Word]:
    """The words, with those joined that are partly drawn. `recognise` reads a quad of the picture."""
    words = list(written)
    for drawn in outlined:
        parts = [word for word in written if word.box.gap(drawn.box) < word.em and _adjoins(word, drawn)]
        parts = [word for word in words if any(word.box.contains(part.box.centre) for part in parts)]
        if not parts:
            words.append(drawn)
            continue
        main = max(parts, key=lambda word: word.length)
        frame = _frame(main)
        span = Box.around(np.vstack([word.quad for word in [*parts, drawn]]) @ frame)
        quad = Box.around(main.quad @ frame)._replace(left=span.left, right=span.right).quad @ frame.T
        words = [word for word in words if word not in parts] + [Word(quad, partial(recognise, quad), own=False)]
    em = max((word.em for word in words), default=0)
    dashes = [
        piece
        for piece in unowned(pieces)
        if not piece.style.stroke and piece.size < em and len(piece.points) < 12 and piece.ruled
    ]
    if not dashes or len(dashes) > MOST_DASHES:
        return words
    rules = boxes_of(
        piece
        for piece in unowned(pieces)
        if piece.box.height > 2 * em and piece.ruled and (piece.style.stroke or piece.box.width < em)
    )
    return [_with_minus(word, dashes, rules) for word in words]
