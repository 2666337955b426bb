"""Curves: strokes, joined where they go on from each other, and cut to what the plot area shows."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Style
from vizextract.reading.vector.pieces import FEWEST_STEPS, JOINT, TOUCH, Piece, box_round, encloses

MOST_COMPARED = 150  # curves
SAME_WIDTH = 0.33  # of a line's width; some programs vary it with the slope
DASH_GAP = 1.1  # ems
ONWARD = 0.5  # the cosine of the sharpest turn at a gap between dashes


@dataclass(eq=False)
class Curve:
    """`broken` says that it is drawn in parts with gaps between, as dashes are."""

    pieces: list[Piece]
    parts: list[Array]  # the pieces' points, turned to follow each other
    broken: bool = False

    @cached_property
    def points(self) -> Array:
        points = np.vstack(self.parts)
        return points[np.r_[True, abs(np.diff(points, axis=0)).max(axis=1) > (TOUCH / 4 if len(self.parts) > 1 else 0)]]

    @cached_property
    def box(self) -> Box:
        return box_round(self.pieces)

    @property
    def style(self) -> Style:
        style = self.pieces[0].style
        return style._replace(dashes=(0.0,)) if self.broken and not style.dashes else style

    @cached_property
    def ruled(self) -> bool:
        return all(piece.ruled for piece in self.pieces)

    @cached_property
    def is_staircase(self) -> bool:
        steps = np.diff(self.points, axis=0)
        upright = np.sign(steps[:, 1]) * (abs(steps[:, 1]) > TOUCH)
        onward = bool((steps[:, 0] > -TOUCH).all() or (steps[:, 0] < TOUCH).all())
        return self.ruled and len(steps) >= FEWEST_STEPS and onward and not (upright[1:] * upright[:-1] < 0).any()

    @property
    def is_plain(self) -> bool:
        """Whether it could be a part of an error bar, a bracket or a rule."""
        level = (
            len(self.points) > 3
            and self.box.height < TOUCH
            and not self.broken
            and (np.diff(self.points[:, 0]) > 0).all()
        )
        return (
            self.ruled and not (self.is_staircase and self.box.height > TOUCH and self.box.width > TOUCH) and not level
        )


def _leads_on(last: Array, points: Array, reach: float) -> bool:
    """Whether a piece carries on across a gap in the direction in which the last one ended."""
    gap = points[0] - last[-1]
    length = np.hypot(*gap)
    if length > reach:
        return False
    steps = last[-1] - last[-2], points[1] - points[0]
    return all(step @ gap > ONWARD * length * np.hypot(*step) for step in steps)


def _is_stem(one: Piece, other: Piece, em: float) -> bool:
    """Whether one is a long upright line and the other slants, as an error bar and the line that ends at its foot."""
    return any(
        a.direction == 1
        and not b.ruled
        and (a.size > 1.5 * em and b.size > em or a.size > 0.4 * em and b.box.height < 2 * b.box.width)
        for a, b in ((one, other), (other, one))
    )


def _in_order(pieces: list[Piece], em: float) -> list[Curve]:
    """Joins pieces to the last one that was drawn with their pen."""
    curves: list[Curve] = []
    latest: dict[object, list[Curve]] = defaultdict(list)
    for piece in pieces:
        points, width, recent = piece.points, piece.style.width, latest[piece.style.stroke, piece.style.dashes]
        curve = next((one for one in recent[:-4:-1] if abs(one.style.width - width) <= SAME_WIDTH * width), None)
        joint = max(JOINT, width / 3)
        if curve and not piece.closed and not curve.pieces[-1].closed and not _is_stem(curve.pieces[-1], piece, em):
            last = curve.parts[-1]
            if abs(points[0] - last[-1]).max() < joint or _leads_on(last, points, DASH_GAP * em):
                gapped = abs(points[0] - last[-1]).max() >= joint
                curve.pieces.append(piece)
                curve.parts.append(points)
                curve.broken |= gapped
                continue
        curves.append(curve := Curve([piece], [points]))
        recent.append(curve)
    return curves


def _end_to_end(curves: list[Curve]) -> list[Curve]:
    """Joins curves of one pen, in whatever order they were drawn, where one ends on the right and one starts."""
    starts: dict[tuple[object, ...], list[Curve]] = defaultdict(list)
    stops: dict[tuple[object, ...], list[Curve]] = defaultdict(list)
    for curve in curves:
        if (np.diff(np.vstack(curve.parts)[:, 0]) < JOINT).all() and curve.parts[0][0, 0] > curve.parts[-1][-1, 0]:
            curve.parts = [part[::-1] for part in curve.parts[::-1]]
        for ends, end in ((starts, curve.parts[0][0]), (stops, curve.parts[-1][-1])):
            ends[curve.pieces[0].style, *(end / (2 * JOINT)).round().tolist()].append(curve)
    onward = {
        stops[key][0]: own[0]
        for key, own in starts.items()
        if len(own) == len(stops.get(key, ())) == 1 and own != stops[key]
    }
    followers, whole = set(onward.values()), []
    for curve in (curve for curve in curves if curve not in followers):
        run = [curve]
        while run[-1] in onward:
            run.append(onward[run[-1]])
        pieces, parts = [piece for one in run for piece in one.pieces], [part for one in run for part in one.parts]
        whole.append(Curve(pieces, parts, any(one.broken for one in run)))
    return whole


def straight_lines(pieces: list[Piece], way: int, em: float) -> list[Curve]:
    """From level or upright pieces, which may be the dashes of one line."""
    lines: list[Curve] = []
    for piece in sorted(pieces, key=lambda one: (one.style.stroke, round(one.middle(1 - way)), one.box[way])):
        last, points = lines[-1].pieces[-1] if lines else None, piece.points[np.argsort(piece.points[:, way])]
        inline = (
            last and last.style.stroke == piece.style.stroke and abs(last.middle(1 - way) - piece.middle(1 - way)) < 1
        )
        if last and inline and (gap := last.box.gap(piece.box)) < DASH_GAP * em:
            lines[-1].pieces.append(piece)
            lines[-1].parts.append(points)
            lines[-1].broken |= gap > JOINT
        else:
            lines.append(Curve([piece], [points]))
    return lines


def curves_among(pieces: list[Piece], em: float) -> list[Curve]:
    """Those that are more than a few level and upright lines."""
    strokes = [piece for piece in pieces if piece.style.stroke and not piece.style.fill and not piece.is_rectangle]
    return _without_copies(_end_to_end([curve for curve in _in_order(strokes, em) if not curve.is_plain]))


def _without_copies(curves: list[Curve]) -> list[Curve]:
    """A curve that is drawn again, wholly or in part, is one curve."""
    kept: list[Curve] = []
    for curve in sorted(curves, key=lambda curve: -curve.box.width) if len(curves) < MOST_COMPARED else ():
        probes = curve.points[:: len(curve.points) // 30 + 1]
        alike = (one for one in kept if one.style[1::2] == curve.style[1::2] and encloses(one.box, curve.box, JOINT))
        if under := next((one for one in alike if gaps_to(probes, one.points).max() < JOINT / 2), None):
            under.pieces += curve.pieces
        else:
            kept.append(curve)
    return [curve for curve in curves if curve in kept] if kept else curves


def within(points: Array, box: Box) -> list[Array]:
    """The stretches of a polyline that lie in a box, each cut where it crosses a side."""
    if box.contains(points).all():
        return [points]
    starts, steps = points[:-1], np.diff(points, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = (np.array([box[:2], box[2:]])[:, None] - starts) / steps
    enter = np.nan_to_num(crossings.min(axis=0), nan=-np.inf).max(axis=1).clip(0)
    leave = np.nan_to_num(crossings.max(axis=0), nan=np.inf).min(axis=1).clip(max=1)
    stretches: list[list[Array]] = []
    last = -2
    for index in np.flatnonzero(enter < leave).tolist():
        if index != last + 1 or enter[index] > 0:
            stretches.append([starts[index] + enter[index] * steps[index]])
        stretches[-1].append(starts[index] + leave[index] * steps[index])
        last = index
    return [np.array(stretch) for stretch in stretches]


def gaps_to(points: Array, polyline: Array) -> Array:
    """How far each point is from a polyline."""
    polyline = polyline[np.unique(np.linspace(0, len(polyline) - 1, 2000).astype(int))]
    starts, steps = polyline[:-1], np.diff(polyline, axis=0)
    lengths, found = (steps**2).sum(axis=1) + 1e-12, []
    for chunk in np.array_split(points, len(points) // 200 + 1):
        offsets = chunk[:, None] - starts
        shares = ((offsets * steps).sum(axis=2) / lengths).clip(0, 1)
        found.append(np.sqrt(((offsets - shares[..., None] * steps) ** 2).sum(axis=2).min(axis=1, initial=np.inf)))
    return np.concatenate(found)
