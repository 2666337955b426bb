"""A document's shapes, put into one form whichever program wrote them. Each piece gets one owner as it is read."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

import cv2
import numpy as np

from vizextract.geometry import Array, Box, along, circle, distances
from vizextract.inputs.picture import Color, Shape, Style
from vizextract.reading.scene.colors import hex_color

TOUCH = 0.2  # pixels within which two places are one; writers round their coordinates
SLIM = 0.22  # ems; a filled rectangle that is thinner may be a line
JOINT = 0.6  # pixels between ends that meet
MOST_SIDES = 8  # of a polygon that is drawn line by line
FEWEST_STEPS = 5  # level and upright sides, from which a path that never turns back is one curve
WHITE = 248  # the level from which paint does not show on a white page


class Owner(Enum):
    TEXT = auto()
    FRAME = auto()  # axes, ticks, grids and backgrounds
    LEGEND = auto()
    NOTE = auto()  # arrows, brackets, shading and the boxes round text
    HIDDEN = auto()
    BAR = auto()
    BOX = auto()
    MARKER = auto()
    LINE = auto()
    ERROR = auto()
    FILL = auto()  # an area or a band


@dataclass(eq=False)
class Piece:
    """`solid` is the filled rectangle that a thin line was drawn as."""

    points: Array
    style: Style
    closed: bool
    number: int
    window: Box | None = None
    masks: tuple[Array, ...] = ()
    solid: Box | None = None
    owner: Owner | None = None
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        self.box = Box.around(self.points)

    @property
    def size(self) -> float:
        return max(self.box.width, self.box.height)

    @cached_property
    def direction(self) -> int | None:
        """0 for a level line, and 1 for an upright one."""
        slack = min(2 * TOUCH, max(TOUCH, self.size / 8)) if len(self.points) == 2 else TOUCH
        if self.style.stroke is None or min(self.box.width, self.box.height) > slack + self.size / 1000:
            return None
        return int(self.box.height > self.box.width)

    @cached_property
    def ruled(self) -> bool:
        """Whether all its sides are level or upright."""
        return self.direction is not None or bool(
            abs(self.points[1:] - self.points[:-1]).min(axis=1).max(initial=0) <= TOUCH
        )

    @cached_property
    def is_rectangle(self) -> bool:
        """Its corners may be rounded."""
        if not self.closed or not 4 <= len(self.points) <= 40 or self.direction is not None:
            return False
        corners = abs(self.points[:, None] - self.box.quad).max(axis=2).min(axis=0)
        if corners.max() <= 2 * TOUCH and self.ruled:
            return self.fullness > 0.9
        return len(self.points) > 8 and self.fullness > 0.96

    @cached_property
    def fullness(self) -> float:
        """The share of its box that it covers."""
        return cv2.contourArea(self.points.astype(np.float32)) / max(self.box.width * self.box.height, 1e-9)

    @property
    def pen(self) -> tuple[Color | None, float, tuple[float, ...]]:
        return self.style[1:4]

    def span(self, axis: int) -> tuple[float, float]:
        return self.box[axis], self.box[axis + 2]

    def middle(self, axis: int) -> float:
        return (self.box[axis] + self.box[axis + 2]) / 2


def claim(pieces: Iterable[Piece], owner: Owner) -> None:
    for piece in pieces:
        piece.owner = owner


def unowned(pieces: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.owner is None]


def boxes_of(pieces: Iterable[Piece]) -> Array:
    return np.reshape([piece.box for piece in pieces], (-1, 4))


def box_round(pieces: Iterable[Piece]) -> Box:
    return Box.around(boxes_of(pieces).reshape(-1, 2))


def encloses(outer: Box, inner: Box, slack: float = 0.0) -> bool:
    return (
        outer.left - slack <= inner.left
        and outer.top - slack <= inner.top
        and inner.right <= outer.right + slack
        and inner.bottom <= outer.bottom + slack
    )


def on_white(color: Color) -> Array:
    return np.asarray(255 + (np.array(color[:3]) - 255) * color[3] / 255)


def is_white(color: Color | None) -> bool:
    return color is None or 255 + (min(color[:3]) - 255) * color[3] / 255 >= WHITE


def color_of(style: Style) -> str:
    """The colour that a reader would call it by."""
    paints = [paint for paint in (style.fill, style.stroke) if paint] or [(0, 0, 0, 255)]
    return hex_color(np.array([next((paint for paint in paints if min(paint[:3]) < WHITE), paints[0])[:3]]))


def _tidy(shape: Shape) -> Piece | None:
    """Without repeated points, or a fill that covers nothing. A line of no length is a dot."""
    points, style = shape.points, shape.style
    if not np.isfinite(points).all():
        return None
    if not (moves := (points[1:] != points[:-1]).any(axis=1)).all():
        points = points[np.r_[True, moves]]
    piece = Piece(points, style, shape.closed, shape.number, shape.window, shape.masks)
    if piece.size < min(TOUCH, style.width / 10) and style.width > 2:
        dot = points[0] + circle(16) * style.width / 2
        return replace(piece, points=dot, style=Style(style.stroke, None, 0.0, ()), closed=True)
    if len(points) < 2:
        return None
    if len(points) == 2 or piece.direction is not None:
        return replace(piece, style=style._replace(fill=None), closed=False) if style.stroke else None
    piece.closed |= len(points) > 3 and bool(abs(points[0] - points[-1]).max() < TOUCH / 2)
    if piece.closed and style.stroke and not style.fill and (points[0] != points[-1]).any():
        piece.points = np.vstack([points, points[:1]])
    return piece


def _in_window(piece: Piece) -> Piece:
    """A line that runs on far beyond its clip, as grid lines may, ends there."""
    if (
        piece.window
        and piece.direction is not None
        and piece.size > piece.window[piece.direction + 2] - piece.window[piece.direction] > 0
        and not piece.box.gap(piece.window)
    ):
        return replace(piece, points=piece.points.clip(piece.window[:2], piece.window[2:]))
    return piece


def tidied(shapes: Iterable[Shape]) -> list[Piece]:
    return [_in_window(piece) for shape in shapes if (piece := _tidy(shape))]


def _as_stroke(piece: Piece, points: Array, width: float, **changes: object) -> Piece:
    return replace(piece, points=points, style=Style(None, piece.style.fill, round(width, 1), ()), **changes)  # type: ignore[arg-type]


def _without_rings(pieces: list[Piece]) -> Iterator[Piece]:
    """A fill with a hole of nearly its own shape is an outline."""
    skip = None
    for piece, after in zip(pieces, [*pieces[1:], None], strict=True):
        if piece is skip:
            continue
        if after and after.number == piece.number and piece.style.fill and not piece.style.stroke:
            outer, inner = sorted((piece, after), key=lambda one: -one.size)
            rims = np.subtract(inner.box, outer.box) * (1, 1, -1, -1)
            if rims.min() > 0 and rims.max() < min(2.2 * rims.min(), 0.35 * outer.size):
                middle = Box(*np.add(outer.box, inner.box) / 2)
                scale = np.array([middle.width / outer.box.width, middle.height / outer.box.height])
                ring = (outer.points - outer.box[:2]) * scale + middle[:2]
                piece, skip = _as_stroke(outer, np.vstack([ring, ring[:1]]), float(rims.min())), after
        yield piece


def _with_outlines(pieces: Iterable[Piece]) -> list[Piece]:
    """A fill and its outline, drawn one after the other or in two passes, are one piece."""
    whole: list[Piece] = []
    filled: dict[tuple[int, int], list[int]] = defaultdict(list)
    for piece in pieces:
        x, y = int(piece.middle(0)), int(piece.middle(1))
        if piece.style.stroke and not piece.style.fill and len(piece.points) > 3:
            near = [place for dx in (0, -1, 1) for dy in (0, -1, 1) for place in filled.get((x + dx, y + dy), ())]
            slack = 2 * TOUCH + piece.style.width * 0.6
            for place in sorted(near, reverse=True)[:4]:
                fill = whole[place]
                alike = (
                    not fill.style.stroke and max(abs(a - b) for a, b in zip(fill.box, piece.box, strict=True)) < slack
                )
                if alike and (piece.closed or fill.is_rectangle) and abs(fill.fullness - piece.fullness) < 0.1:
                    style = piece.style._replace(fill=fill.style.fill, patterned=fill.style.patterned)
                    whole[place] = replace(fill, style=style, points=piece.points if piece.closed else fill.points)
                    break
            else:
                whole.append(piece)
            continue
        if piece.style.fill and not piece.style.stroke:
            filled[x, y].append(len(whole))
        whole.append(piece)
    return whole


def _centre_line(piece: Piece, em: float) -> Piece:
    """The stroke that a thin, even, opaque outline was made from; or else the piece itself."""
    contour = piece.points.astype(np.float32)
    length = cv2.arcLength(contour, True) / 2
    width = cv2.contourArea(contour) / max(length, TOUCH)
    if not piece.style.fill or piece.style.fill[3] < 255 or not 0 < width < min(1.5 * SLIM * em, piece.size / 3.4):
        return piece
    if piece.size < 2 * em or len(piece.points) <= 5:
        corners = cv2.boxPoints(cv2.minAreaRect(contour))
        corners = np.roll(
            corners, int(np.hypot(*(corners[0] - corners[1])) > np.hypot(*(corners[1] - corners[2]))), axis=0
        )
        line = corners.reshape(2, 2, 2).mean(axis=1).astype(float)
        breadth, run = np.hypot(*(corners[0] - corners[1])), np.hypot(*(corners[1] - corners[2]))
        if width * length > 0.75 * breadth * run and run > 1.7 * breadth:
            return _as_stroke(piece, line[np.argsort(line[:, 0])], breadth, closed=False)
        if len(piece.points) <= 5:
            return piece
    axis = int(piece.box.height > 3 * piece.box.width)
    ring = np.roll(piece.points, -piece.points[:, axis].argmin(), axis=0)
    turn = int(ring[:, axis].argmax())
    near, far = ring[: turn + 1], along(np.vstack([ring[turn:], ring[:1]]), max(width / 2, length / 3000))
    near = near[:: len(near) // 1500 + 1]
    gaps = distances(near, far)
    if gaps.min(axis=1).max() > 2.2 * width + 1 or piece.size < 1.2 * em:
        return piece
    return _as_stroke(piece, (near + far[gaps.argmin(axis=1)]) / 2, width, closed=False)


def _unfilled(piece: Piece, em: float) -> Piece:
    """A thin fill as the line that it stands for."""
    box = piece.box
    thickness = min(box.width, box.height)
    if not piece.style.stroke:
        if thickness < min(SLIM * em, piece.size / 2) and len(piece.points) <= 6 and piece.ruled:
            ends = np.array([box[:2], box[2:]])
            ends[:, int(box.width > box.height)] = piece.middle(int(box.width > box.height))
            piece = _as_stroke(piece, ends, thickness, closed=False, solid=box)
        return piece if piece.solid or piece.is_rectangle else _centre_line(piece, em)
    return piece


def _with_loops(pieces: list[Piece]) -> Iterator[Piece]:
    """Lines that are drawn one after the other round a small polygon or a rectangle are its outline."""
    start = 0
    while start < len(pieces):
        first = pieces[start]
        corners, slack = list(first.points), JOINT + 0.75 * first.style.width
        for piece in pieces[start + 1 : start + MOST_SIDES] if len(corners) == 2 else ():
            if len(piece.points) != 2 or piece.style.stroke != first.style.stroke or piece.size < slack:
                break
            if len(corners) == 2 and min(math.dist(corners[0], end) for end in piece.points) < slack:
                corners.reverse()
            near, far = sorted(piece.points, key=lambda end: math.dist(end, corners[-1]))
            if math.dist(near, corners[-1]) > slack:
                break
            corners[-1:] = [(near + corners[-1]) / 2, far]
            if len(corners) > 3 and math.dist(far, corners[0]) < slack:
                corners[0] = corners[-1] = (far + corners[0]) / 2
                loop = replace(first, points=np.array(corners), closed=True, solid=None)
                if len(corners) == 5 and all(side.direction is not None for side in pieces[start : start + 4]):
                    middles = np.array([side.box.centre for side in pieces[start : start + 4]])
                    loop = replace(loop, points=Box.around(middles).quad[[0, 1, 2, 3, 0]])
                if loop.fullness > 0.4:
                    first, start = loop, start + len(corners) - 2
                break
        yield first
        start += 1


def _as_sides(piece: Piece) -> Iterator[Piece]:
    """A path of few level and upright sides, such as an error bar, as those sides."""
    if (
        piece.style.stroke
        and len(piece.points) > 2
        and piece.direction is None
        and piece.ruled
        and not piece.is_rectangle
    ):
        steps = np.diff(piece.points, axis=0)
        onward = (steps[:, 0] >= -TOUCH).all() or (steps[:, 0] <= TOUCH).all()
        upright = np.sign(steps[:, 1]) * (abs(steps[:, 1]) > TOUCH)
        stairs = onward and len(steps) >= FEWEST_STEPS and not (upright[1:] * upright[:-1] < 0).any()
        if stairs or (piece.style.fill and piece.fullness > 0.05):
            yield piece
            return
        for start in range(len(steps)):
            yield replace(
                piece, points=piece.points[start : start + 2], style=piece.style._replace(fill=None), closed=False
            )
    else:
        yield piece


def normalised(pieces: list[Piece], em: float) -> list[Piece]:
    """The pieces in the forms that the readers of marks know."""
    whole = _with_outlines(_without_rings(pieces)) if pieces else []
    looped = _with_loops([_unfilled(piece, em) for piece in whole])
    return [side for piece in _with_outlines(looped) for side in _as_sides(piece)]
