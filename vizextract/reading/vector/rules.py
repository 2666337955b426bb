"""The level and upright lines of a drawing, with those joined that go on from each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.vector.pieces import Piece, boxes_of, is_white, on_white

PALE = 215  # RGB levels
SAME_LINE = 0.4  # pixels


class Rule(NamedTuple):
    """It lies at `place` on one axis of the picture, and runs from `start` to `end` along the other."""

    place: float
    start: float
    end: float


def sides(box: Box, direction: int) -> Iterator[Rule]:
    for place in box[1 - direction :: 2]:
        yield Rule(place, box[direction], box[direction + 2])


def _joined(rules: list[Rule], gap: float) -> list[Rule]:
    whole: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.place / SAME_LINE), rule.start)):
        if (
            whole
            and abs(whole[-1].place - rule.place) < SAME_LINE
            and whole[-1].start <= rule.start < whole[-1].end + gap
        ):
            whole[-1] = whole[-1]._replace(end=max(whole[-1].end, rule.end))
        else:
            whole.append(rule)
    return whole


@dataclass(frozen=True)
class Rules:
    """Pairs of (n, 3) arrays of `Rule`s: the level ones, and the upright ones.

    `lines` are drawn as lines or outlines. In `whole` they are joined end to end, and `edges` has both,
    with the sides of fills and clips. `boxes` are the (n, 4) rectangles that are empty or pale.
    """

    lines: tuple[Array, Array]
    edges: tuple[Array, Array]
    whole: tuple[Array, Array]
    boxes: Array

    @classmethod
    def of(cls, pieces: list[Piece], em: float) -> "Rules":
        windows = {piece.window for piece in pieces if piece.window}
        rectangles = [piece for piece in pieces if piece.size > 2.5 * em and piece.is_rectangle]
        lines, edges, whole = [], [], []
        for way in (0, 1):
            drawn = [Rule(piece.middle(1 - way), *piece.span(way)) for piece in pieces if piece.direction == way]
            outlines = [side for piece in rectangles if piece.style.stroke for side in sides(piece.box, way)]
            bounds = [side for box in [*windows, *(piece.box for piece in rectangles)] for side in sides(box, way)]
            lines.append(np.reshape(drawn + outlines, (-1, 3)))
            joined = _joined(drawn, em / 4)
            whole.append(np.reshape(joined + outlines, (-1, 3)))
            edges.append(np.reshape(drawn + joined + bounds, (-1, 3)))
        pale = [piece for piece in rectangles if not piece.style.fill or on_white(piece.style.fill).min() > PALE]
        shown = [piece for piece in pale if not (is_white(piece.style.fill) and is_white(piece.style.stroke))]
        return cls((lines[0], lines[1]), (edges[0], edges[1]), (whole[0], whole[1]), boxes_of(shown))
