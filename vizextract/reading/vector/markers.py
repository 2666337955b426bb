"""Markers: small shapes, or several round one centre, sorted into kinds by their form and paint."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vizextract.geometry import Array, Box, circle
from vizextract.inputs.picture import Style
from vizextract.reading.vector.pieces import Piece, is_white

SAME_FORM = 0.055  # of a marker's size, beside `ROUNDING`
ROUNDING = 0.45  # pixels
SQUAT = 0.45  # the least ratio of a marker's shorter side to its longer
MOST_FORMS = 40  # of one paint that a marker is held against
OTHER_SIZE = 1.2  # the ratio from which markers of two sizes are two kinds
_DIRECTIONS = circle(16).T


@dataclass(eq=False)
class Marker:
    pieces: list[Piece]
    box: Box

    @property
    def size(self) -> float:
        return max(self.box.width, self.box.height)

    @cached_property
    def form(self) -> Array:
        """How far it reaches in sixteen directions, and the length of its lines, in units of its size."""
        points = self.pieces[0].points if len(self.pieces) == 1 else np.vstack([piece.points for piece in self.pieces])
        length = 0.0
        for piece in self.pieces:
            ends = np.concatenate([piece.points, piece.points[:1]]) if piece.closed else piece.points
            length += np.hypot(*(ends[1:] - ends[:-1]).T).sum()
        return np.append(((points - self.box.centre) @ _DIRECTIONS).max(axis=0), length / 8) / self.size

    @cached_property
    def style(self) -> Style:
        fills, strokes = ([paint for piece in self.pieces if (paint := piece.style[part])] for part in (0, 1))
        fill = next((paint for paint in fills if not is_white(paint)), fills[0] if fills else None)  # type: ignore[arg-type]
        return Style(fill, strokes[0] if strokes else None, self.pieces[0].style.width, ())  # type: ignore[arg-type]

    @cached_property
    def centre(self) -> Array:
        """The middle of its box; but a regular triangle, pentagon or star stands on the mean of its corners."""
        if abs(self.box.width - self.box.height) < 0.02 * self.size or len(self.pieces[0].points) > 12:
            return self.box.centre
        corners = np.vstack([piece.points for piece in self.pieces])
        repeated = np.triu(abs(corners[:, None] - corners).max(axis=2) < 0.02 * self.size, 1).any(axis=0)
        return np.asarray(corners[~repeated].mean(axis=0))

    @property
    def is_whole(self) -> bool:
        """Whether it could be a marker, unlike a dash, a corner of a line or a cap on its stem."""
        if min(self.box.width, self.box.height) < SQUAT * self.size:
            return False
        return len(self.pieces) > 1 or self.pieces[0].closed or _ends_meet(self.pieces[0])

    def unlikeness(self, other: "Marker") -> float:
        """Under 1 for markers of one form."""
        return float(abs(self.form - other.form).max() / (SAME_FORM + ROUNDING / min(self.size, other.size)))


def _ends_meet(piece: Piece) -> bool:
    """A circle may be left open, and a cross drawn without lifting the pen."""
    steps = np.hypot(*np.diff(piece.points, axis=0).T)
    return len(piece.points) > 3 and bool(
        np.hypot(*(piece.points[0] - piece.points[-1])) < 0.35 * piece.size
        or steps.sum() > 3.3 * piece.size
        and np.diff(piece.points[:, 0]).min() < 0 < np.diff(piece.points[:, 0]).max()
    )


def _is_part_of(marker: Marker, piece: Piece) -> bool:
    """Whether a piece adds to the marker drawn just before it, as the second stroke of a cross does."""
    first, size = marker.pieces[0], max(marker.size, piece.size)
    offset = max(abs(piece.middle(0) - marker.box.centre[0]), abs(piece.middle(1) - marker.box.centre[1])) / size
    if offset > 0.56 or any(
        len(own.points) == len(piece.points)
        and own.style == piece.style
        and abs(own.points - own.points[0] - piece.points + piece.points[0]).max() < 0.08 * size
        for own in marker.pieces
    ):
        return False
    if first.closed and piece.closed:
        return offset < (0.03 if first.style.fill and piece.style.fill and first.number != piece.number else 0.18)
    if first.pen[:1] != piece.pen[:1] or not 0.6 < piece.size / marker.size < 1.6:
        return False
    if first.closed != piece.closed and piece.direction is not None and not 0.9 < piece.size / marker.size < 1.1:
        return False  # an error bar
    return offset < 0.08 or (not first.closed and not piece.closed and first.number == piece.number and offset < 0.3)


def markers_among(pieces: list[Piece], largest: float) -> list[Marker]:
    markers: list[Marker] = []
    for piece in (piece for piece in pieces if 0.5 < piece.size < largest and not piece.style.patterned):
        if markers and piece.number - markers[-1].pieces[-1].number < 3 and _is_part_of(markers[-1], piece):
            markers[-1].pieces.append(piece)
            markers[-1].box = markers[-1].box.joined(piece.box)
        else:
            markers.append(Marker([piece], piece.box))
    return [marker for marker in markers if marker.is_whole]


def _by_form(markers: list[Marker]) -> list[list[Marker]]:
    kinds: dict[Hashable, list[list[Marker]]] = defaultdict(list)
    for marker in markers:
        painted = kinds[marker.style[:2]]
        kind = next((kind for kind in painted[:-MOST_FORMS:-1] if kind[0].unlikeness(marker) < 1), None)
        if kind is None:
            painted.append(kind := [])
        kind.append(marker)
    return [kind for painted in kinds.values() for kind in painted]


def _by_size(kind: list[Marker]) -> Iterator[list[Marker]]:
    """Markers of a few fixed sizes, each drawn in one go, are different kinds. Bubbles are one."""
    sizes = np.array([marker.size for marker in kind])
    cuts = np.flatnonzero(abs(np.diff(np.log(sizes))) > np.log(OTHER_SIZE)) + 1
    runs = np.split(np.arange(len(kind)), cuts)
    if all(len(run) > 2 and np.ptp(sizes[run]) < 2 * ROUNDING for run in runs):
        yield from ([kind[index] for index in run] for run in runs)
    else:
        yield kind


def _superposed(kinds: list[list[Marker]]) -> list[list[Marker]]:
    """Two kinds at the very same places are the parts of one marker, or one series drawn twice."""
    whole: list[list[Marker]] = []
    for kind in kinds:
        for other in whole:
            if len(other) == len(kind) > 2 and all(
                a.box.gap(b.box) == 0 and abs(a.centre - b.centre).max() < 0.1 * a.size
                for a, b in zip(other, kind, strict=True)
            ):
                other[:] = [Marker(a.pieces + b.pieces, a.box.joined(b.box)) for a, b in zip(other, kind, strict=True)]
                break
        else:
            whole.append(kind)
    return whole


def marker_kinds(markers: list[Marker]) -> list[list[Marker]]:
    """A rare pair of closed shapes is two markers that happen to coincide."""
    kinds = _by_form(markers)
    rare = {marker for kind in kinds if len(kind) < 3 and len(markers) > 10 for marker in kind}
    parted = [marker for marker in rare if len(marker.pieces) > 1 and all(piece.closed for piece in marker.pieces)]
    if parted:
        parts = [Marker([piece], piece.box) for marker in parted for piece in marker.pieces]
        kinds = _by_form([marker for marker in markers if marker not in parted] + parts)
    return _superposed([part for kind in kinds for part in _by_size(kind)])
