"""Box plots: a body with a median across it and whiskers from its ends, perhaps within a violin."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Style
from vizextract.reading.scene.track import Track
from vizextract.reading.vector.pieces import Owner, Piece, boxes_of, claim, color_of, encloses, is_white
from vizextract.reading.vector.plot import Found, Plot

CENTRED = 0.8  # pixels
MOST_CORNERS = 13  # of a notched body
FEWEST_VIOLIN = 20  # points


@dataclass
class _Summary:
    """`levels` are the five numbers' places, in the order of their pixels."""

    lane: float
    width: float
    levels: list[float]
    style: Style
    pieces: list[Piece]


def _on_lane(lines: list[Piece], boxes: Array, axis: int, lane: float) -> list[Piece]:
    return [lines[index] for index in np.flatnonzero(abs(boxes[:, 1 - axis :: 2].mean(axis=1) - lane) < CENTRED)]


def _with_whiskers(body: Box, axis: int, stems: list[Piece], bars: list[Piece]) -> tuple[list[float], list[Piece]]:
    """The ends of the whiskers, and their stems and caps."""
    low, high = body[axis::2]
    slack = 2 * CENTRED
    own = [stem for stem in stems if stem.span(axis)[0] < high + slack and stem.span(axis)[1] > low - slack]
    ends = [min([low, *(stem.span(axis)[0] for stem in own)]), max([high, *(stem.span(axis)[1] for stem in own)])]
    return ends, own + [bar for bar in bars if min(abs(bar.middle(axis) - end) for end in ends) < slack]


def _summary(body: Piece, axis: int, stems: list[Piece], bars: list[Piece], dots: list[Piece]) -> _Summary | None:
    (low, high), width = body.span(axis), body.box[3 - axis] - body.box[1 - axis]
    if not body.is_rectangle:  # a notch may reach beyond the quartiles
        steps = abs(np.diff(body.points, axis=0, append=body.points[:1]))
        sides = body.points[(steps[:, axis] < CENTRED) & (steps[:, 1 - axis] > 0.9 * width), axis]
        low, high = (sides.min(), sides.max()) if len(sides) > 1 else (low, high)
    across = [
        bar for bar in bars if low - CENTRED < bar.middle(axis) < high + CENTRED and 0.3 < bar.size / width < 1.25
    ]
    ends, parts = _with_whiskers(body.box, axis, stems, bars)
    inner = [bar for bar in across if low + CENTRED < bar.middle(axis) < high - CENTRED]
    full = [bar for bar in inner or across if bar.size > 0.85 * width or not body.is_rectangle]
    medians = sorted(full, key=lambda bar: (bool(bar.style.dashes), -bar.style.width, -bar.size))
    medians = (
        medians
        or [
            dot
            for dot in dots
            if low < dot.middle(axis) < high and ends[0] < low and ends[1] > high and dot.size > width / 3
        ][:1]
    )
    if not medians or ends == [low, high] or (not inner and not (ends[0] < low - CENTRED and ends[1] > high + CENTRED)):
        return None
    levels = [ends[0], low, medians[0].middle(axis), high, ends[1]]
    return _Summary(body.middle(1 - axis), width, levels, body.style, [body, *parts, *medians])


def _is_violin(piece: Piece, axis: int) -> bool:
    """A smooth outline that is its own mirror image across its lane."""
    if not piece.closed or len(piece.points) < FEWEST_VIOLIN or piece.fullness > 0.9:
        return False
    points = piece.points[:: len(piece.points) // 300 + 1]
    offsets, levels = points[:, 1 - axis] - piece.middle(1 - axis), points[:, axis]
    left, right = offsets < 0, offsets > 0
    if min(left.sum(), right.sum()) < FEWEST_VIOLIN / 3:
        return False
    order = np.argsort(levels[right])
    mirrored = np.interp(levels[left], levels[right][order], offsets[right][order])
    return bool(np.median(abs(mirrored + offsets[left])) < 0.02 * np.ptp(offsets) + 0.3)


def _in_violin(violin: Piece, axis: int, stems: list[Piece], bars: list[Piece], dots: list[Piece]) -> _Summary | None:
    """A thick line on a thin one with a mark for the median, or lines across for the quartiles or the median."""
    stems, bars, dots = (
        [one for one in own if encloses(violin.box, one.box, 2 * CENTRED)] for own in (stems, bars, dots)
    )
    low, high = violin.span(axis)
    inner = sorted(
        (bar for bar in bars if low + CENTRED < bar.middle(axis) < high - CENTRED), key=lambda bar: bar.middle(axis)
    )
    thick = max(stems, key=lambda stem: stem.style.width, default=None)
    if thick and len(stems) > 1 and (dots or inner):
        (first, last), ends = thick.span(axis), _with_whiskers(thick.box, axis, stems, [])[0]
        levels = [ends[0], first, (dots or inner)[-1].middle(axis), last, ends[1]]
    elif len(inner) == 3:
        levels = [low, *(bar.middle(axis) for bar in inner), high]
    elif len(inner) == 1:
        levels = [low, np.nan, inner[0].middle(axis), np.nan, high]
    else:
        return None
    width = violin.box[3 - axis] - violin.box[1 - axis]
    return _Summary(violin.middle(1 - axis), width, levels, violin.style, [violin, *stems, *bars, *dots[-1:]])


def _summaries(plot: Plot, axis: int) -> list[_Summary]:
    free = plot.free()
    stems, bars = plot.lines(axis), plot.lines(1 - axis)
    dots = [
        piece
        for piece in free
        if piece.closed and piece.size < plot.em and 0.8 < piece.box.width / (piece.box.height + 1e-9) < 1.25
    ]
    kinds = [(own, boxes_of(own)) for own in (stems, bars, dots)]

    def on_lane(piece: Piece) -> list[list[Piece]]:
        return [_on_lane(own, boxes, axis, piece.middle(1 - axis)) for own, boxes in kinds]

    closed = [piece for piece in free if piece.closed and piece not in dots] if bars or dots else []
    bodies = [piece for piece in closed if piece.is_rectangle or 9 < len(piece.points) <= MOST_CORNERS]
    found = [one for body in bodies if (one := _summary(body, axis, *on_lane(body)))]
    for violin in (piece for piece in closed if piece.size > 2 * plot.em and _is_violin(piece, axis)):
        own = [one for one in found if abs(one.lane - violin.middle(1 - axis)) < 2 * CENTRED]
        if own:
            own[0].pieces.append(violin)
            own[0].style, own[0].width = (
                violin.style if not is_white(violin.style.fill) else own[0].style,
                violin.box[3 - axis] - violin.box[1 - axis],
            )
        elif one := _in_violin(violin, axis, *on_lane(violin)):
            found.append(one)
    return found


def _flat_boxes(boxes: list[_Summary], plot: Plot, axis: int) -> list[_Summary]:
    """Where all values are equal, only the median shows: a line as wide as the other boxes, in a lane of its own."""
    flat: list[_Summary] = []
    for line in plot.lines(1 - axis):
        lane, like = line.middle(1 - axis), boxes[0]
        if abs(line.size - like.width) < 2 * CENTRED and all(
            abs(one.lane - lane) > like.width / 2 for one in boxes + flat
        ):
            pieces = [piece for piece in plot.free() if encloses(line.box, piece.box, 2 * CENTRED)]
            flat.append(_Summary(lane, like.width, [line.middle(axis)] * 5, like.style, pieces))
    return flat


def _series(boxes: list[_Summary], axis: int) -> Found:
    boxes = sorted(boxes, key=lambda one: one.lane)
    five = np.array([[(one.lane, level)[:: 1 if axis else -1] for level in one.levels] for one in boxes])
    size = float(np.median([one.width for one in boxes]))
    whole = None if np.isnan(five).any() else five
    track = Track("box", five[:, 2], color_of(boxes[0].style), None, size, boxes=whole, exact=five[:, 2])
    return Found(track, [piece for one in boxes for piece in one.pieces], patch=boxes[0].style)


def read_boxes(plot: Plot) -> None:
    found, axis = max(
        ((_summaries(plot, axis), axis) for axis in (1, 0) if plot.has_scale(axis)),
        key=lambda one: len(one[0]),
        default=([], 1),
    )
    ends = np.array([one.levels[1::2] for one in found]).round()
    on_baseline = len(found) > 1 and any((abs(ends - level) < 1).any(axis=1).all() for level in ends[0])
    rectangles = sum(piece.is_rectangle and piece.size > 1.5 * plot.em for piece in plot.free())
    if not found or on_baseline or 2 * len(found) < rectangles / 2:
        return
    found += _flat_boxes(found, plot, axis)
    plot.horizontal, looks = not axis, defaultdict(list)
    for one in found:
        claim(one.pieces, Owner.BOX)
        looks[one.style[:2]].append(one)
    plot.found += [_series(own, axis) for own in looks.values()]
    for one in found:  # a body may be filled first, and outlined after its median
        body = one.pieces[0]
        claim(
            (
                piece
                for piece in plot.free()
                if piece.size > plot.em / 2 and abs(np.subtract(piece.box, body.box)).max() < 2 * CENTRED
            ),
            Owner.BOX,
        )
