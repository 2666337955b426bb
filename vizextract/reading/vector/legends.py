"""Legends: words with swatches beside them, which stand in rows or columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vizextract.geometry import Box, in_reading_order
from vizextract.inputs.picture import Style
from vizextract.reading.layout.blocks import follows
from vizextract.reading.layout.maps import Role
from vizextract.reading.vector.markers import Marker, markers_among
from vizextract.reading.vector.pieces import Owner, Piece, box_round, boxes_of, claim, encloses, is_white
from vizextract.reading.vector.words import Word

# Lengths are in ems.
TALLEST, WIDEST = 2.6, 8.0  # a swatch
REACH, LEVEL = 2.4, 0.5  # from a swatch to its name; between their middles
NEXT_ROW, NEXT_COLUMN = 3.6, 9.0
LONGEST_LONE = 18.0  # a name that is a legend on its own
MOST_PIECES = 60  # of a swatch
SHORTEST_LINE = 0.7


@dataclass(eq=False)
class Entry:
    words: list[Word]
    pieces: list[Piece]
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        self.box = box_round(self.pieces)

    @property
    def name(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def _shown(self) -> list[Piece]:
        """Without the tile that some programs lay under each swatch."""
        first, *rest = self.pieces
        tile = (
            first.is_rectangle
            and is_white(first.style.stroke)
            and any(not piece.is_rectangle or piece.size < 0.97 * first.size for piece in rest)
        )
        return rest if tile and encloses(first.box, self.box, 1) else self.pieces

    @cached_property
    def _lines(self) -> list[Piece]:
        strokes = [piece for piece in self._shown if piece.style.stroke and not piece.closed]
        parts = {piece for marker in markers_among(strokes, np.inf) for piece in marker.pieces}
        level = [piece for piece in strokes if piece.box.width > 2 * piece.box.height]
        widest = max((piece.box.width for piece in level), default=0)
        long = [piece for piece in level if piece not in parts or piece.box.width == widest > 1.25 * self.box.height]
        return long if long and box_round(long).width > SHORTEST_LINE * self.words[0].em else []

    @cached_property
    def pen(self) -> Style | None:
        """The style of its line. One that is drawn dash by dash has dashes of no stated length."""
        if not self._lines:
            return None
        style = max(self._lines, key=lambda piece: piece.size).style
        parts = [piece for piece in self._lines if piece.style == style and piece.size < 0.45 * self.box.width]
        return style._replace(dashes=(0.0,)) if len(parts) > 1 and not style.dashes and not self.marker else style

    @cached_property
    def marker(self) -> Marker | None:
        found = markers_among([piece for piece in self._shown if piece not in self._lines], TALLEST * self.words[0].em)
        return min(found, key=lambda marker: abs(marker.box.centre - self.box.centre).sum(), default=None)

    @cached_property
    def patch(self) -> Piece | None:
        closed = [piece for piece in self.pieces if piece.closed]
        return max(
            closed,
            key=lambda piece: (piece in self._shown, round(piece.size / 3), bool(piece.style.fill), piece.number),
            default=None,
        )

    @property
    def looks(self) -> tuple[object, ...]:
        return tuple(
            (
                piece.style,
                piece.style.patterned and piece.number,
                len(piece.points),
                (piece.points[:3] - self.box[:2]).round().tobytes(),
            )
            for piece in self.pieces
        )


class _Swatches:
    def __init__(self, pieces: list[Piece], words: list[Word], boxes: list[Piece], em: float) -> None:
        small = [
            piece for piece in pieces if piece.box.height < 1.5 * TALLEST * em and piece.box.width < 1.5 * WIDEST * em
        ]
        self._pieces, self._boxes, self._holders = small, boxes_of(small), boxes
        self._numbers = np.array([piece.number for piece in small])
        self._words = np.reshape([word.box for word in words], (-1, 4))
        curves = [piece for piece in pieces if not piece.closed and piece.box.width > WIDEST * em]
        self._ends = np.reshape([piece.points[[0, -1]] for piece in curves], (-1, 2))

    def beside(self, block: list[Word], sign: int) -> list[Piece]:
        """What is drawn just before some words, or with a `sign` of 1 just after them."""
        box, em = block[0].box.joined(block[-1].box), block[0].em
        edge, middle = box[1 + sign], box.centre[1]
        near, far = ((self._boxes[:, ::2] - edge) * sign / em).T[::sign]
        level = abs(self._boxes[:, 1::2].mean(axis=1) - middle) < LEVEL * em
        fitting = level & (near > -0.4) & (far - near < WIDEST) & (self._boxes[:, 3] - self._boxes[:, 1] < TALLEST * em)
        for holder in (holder for holder in self._holders if holder.box.contains(box.centre)):
            fitting &= holder.box.grown(em / 4).contains(self._boxes.reshape(-1, 2, 2)).all(axis=1)
            fitting &= self._numbers >= holder.number if holder.style.fill and not holder.style.stroke else True
        others = ((self._words[:, ::2] - edge) * sign / em).T[::sign][0][
            abs(self._words[:, 1::2].mean(axis=1) - middle) < em / 2
        ]
        fitting &= far < others[others > 0].min(initial=np.inf) + 0.4
        chosen: list[int] = []
        reach = REACH
        for index in sorted(np.flatnonzero(fitting).tolist(), key=near.__getitem__):
            if near[index] > reach or far[index] > REACH + WIDEST:
                break
            reach = max(reach if chosen else 0, far[index] + 0.6)
            chosen.append(index)
        if not 0 < len(chosen) <= MOST_PIECES:
            return []
        swatch = Box.around(self._boxes[chosen].reshape(-1, 2))
        if swatch.grown(1).contains(self._ends).any():  # a curve's last marker, with its name
            return []
        within = swatch.grown(1).contains(self._boxes.reshape(-1, 2, 2)).all(axis=1)
        within &= abs(self._numbers - np.median(self._numbers[chosen])) < 30
        return [self._pieces[index] for index in sorted({*chosen, *np.flatnonzero(within).tolist()})]


def _are_neighbours(one: Entry, other: Entry) -> bool:
    em, (across, down) = one.words[0].em, abs(one.box.centre - other.box.centre)
    if not 0.75 < other.words[0].em / em < 1.35:
        return False
    flush = min(across, abs(one.words[0].box.left - other.words[0].box.left) * 2) < 0.4 * em
    gap = one.box.joined(one.words[0].box).gap(other.box.joined(other.words[0].box))
    return bool((flush and gap < (NEXT_ROW - 1) * em and down > em / 2) or (down < 0.3 * em and gap < NEXT_COLUMN * em))


def _groups(entries: list[Entry]) -> Iterator[list[Entry]]:
    left = list(entries)
    while left:
        group = [left.pop(0)]
        for entry in group:
            near = [other for other in left if _are_neighbours(entry, other)]
            left = [other for other in left if other not in near]
            group += near
        yield group


def _is_legend(group: list[Entry], areas: list[Box], holders: list[Piece], pieces: list[Piece]) -> bool:
    """Its swatches differ. A lone one could be a mark with its label, unless set apart or drawn last."""
    first = group[0]
    if len(group) > 1:
        sizes = [entry.box.width for entry in group if entry.patch and entry.patch.is_rectangle and not entry.pen]
        like_bars = len(sizes) == len(group) and max(sizes) > 1.5 * min(sizes)
        return 2 * len({entry.looks for entry in group}) > len(group) and not like_bars
    if (
        first.words[0].value is not None
        or not any(map(str.isalnum, first.name))
        or first.words[0].length > LONGEST_LONE * first.words[0].em
        or not (first.pen or first.marker or first.patch)
    ):
        return False
    if any(holder.box.contains(first.box.centre) for holder in holders):
        return True
    around = [area for area in areas if area.contains(first.box.centre)]
    if not around or (first.pen and first.box.height < first.words[0].em):
        return True
    alike = [
        piece
        for piece in pieces
        if piece.style[:2] == first.pieces[-1].style[:2] and around[0].contains(piece.box.centre)
    ]
    return len(alike) > 3 and alike[-1] in first.pieces and first.box.width < 2 * first.words[0].em


def _with_further_lines(group: list[Entry], words: list[Word]) -> None:
    for entry in group:
        for word in words:
            last = entry.words[-1]
            if (
                word.role is None
                and abs(word.box.left - last.box.left) < 0.3 * last.em
                and follows(last.line(), word.line(), 0.4)
            ):
                entry.words.append(word)
                word.role = Role.LEGEND
    first = group[0]
    column = first.box.joined(first.words[0].box)
    for word in words:
        over = (
            0 < (column.top - word.box.centre[1]) / word.em < 2
            and word.box.left < column.right
            and column.left < word.box.right
        )
        if (
            word.role is None
            and over
            and word.level
            and abs(word.box.left - column.left) < 2 * word.em
            and len(group) > 1
            and abs(group[1].box.centre - first.box.centre)[0] < word.em
        ):
            word.role = Role.LEGEND_TITLE


def find_legends(
    pieces: list[Piece], words: list[Word], holders: list[Piece], areas: list[Box], em: float
) -> list[list[Entry]]:
    """Their pieces and words are claimed. `holders` are the boxes round text."""
    swatches = _Swatches(pieces, words, holders, em)
    names = sorted((word for word in words if word.role is None and word.level), key=lambda word: word.box.top)
    groups = []
    for sign in (-1, 1):
        entries = []
        for word in names:
            block, own = [word], swatches.beside([word], sign)
            if not own and sign < 0:  # a swatch may stand beside the middle of two lines
                block += [
                    other
                    for other in names
                    if abs(other.box.left - word.box.left) < 0.3 * em
                    and other is not word
                    and follows(word.line(), other.line(), 0.4)
                ][:1]
                own = swatches.beside(block, sign) if len(block) > 1 and not swatches.beside(block[1:], sign) else []
            entries += [Entry(block, own)] if own else []
        groups += [group for group in _groups(entries) if _is_legend(group, areas, holders, pieces)]
    legends = []
    for group in sorted(
        groups, key=lambda group: (-len(group), np.mean([one.box.gap(one.words[0].box) for one in group]))
    ):
        if all(one.words[0].role is None and one.pieces[0].owner is None for one in group):
            for entry in group:
                claim(entry.pieces, Owner.LEGEND)
                for word in entry.words:
                    word.role = Role.LEGEND
            legends.append(in_reading_order(group, lambda entry: entry.words[0].box.grown(-0.2 * em)))
    for legend in legends:
        _with_further_lines(legend, names)
    return legends
