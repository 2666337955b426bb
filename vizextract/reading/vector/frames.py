"""Finds plot areas: boxes that lines, fills or clips outline, and that have a scale written along a side."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from vizextract.geometry import Array, Box, in_reading_order
from vizextract.reading.axes.ticks import Side
from vizextract.reading.vector.pieces import Piece, boxes_of, encloses
from vizextract.reading.vector.rulers import SIDES, Labels, Ruler, axis_of, outward
from vizextract.reading.vector.rules import Rules
from vizextract.reading.vector.words import Word

# Lengths are in ems.
SHORTEST = 2.5  # a side
APART = 2.5  # between two axes that do not meet
MEETING = 0.25
TICK = 0.9  # how far ticks and grid lines may stand out of a frame
UNEVEN = 0.45  # what a label counts for off a scale, so that two panels do not outweigh one
UNUSUAL = 0.6  # and what it counts for on the right or at the top
INSET = 0.45  # of a plot area that another one within it covers at most
MOST_PANELS = 64
MOST_RULES, MOST_CANDIDATES = 400, 3000  # the longest, and the largest


@dataclass(frozen=True)
class Frame:
    area: Box
    rulers: dict[Side, Ruler]

    @property
    def labels(self) -> set[Word]:
        return {word for ruler in self.rulers.values() for word in ruler.labels}


def _long(edges: Array, em: float) -> Array:
    edges = edges[edges[:, 2] - edges[:, 1] > SHORTEST * em]
    edges = edges[np.unique(edges.round(), axis=0, return_index=True)[1]]
    return np.asarray(edges[np.argsort(edges[:, 1] - edges[:, 2], kind="stable")[:MOST_RULES]])


def _corners(level: Array, upright: Array, em: float) -> Iterator[tuple[Box, bool]]:
    """The box round each level and upright line that come close, and whether they meet."""
    (y, left, right), (x, top, bottom) = level.T[:, :, None], upright.T
    gaps = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))
    reach = APART * em + 0.05 * np.minimum(right - left, bottom - top)
    corners = np.minimum(left, x), np.minimum(top, y), np.maximum(right, x), np.maximum(bottom, y), gaps < MEETING * em
    found = np.stack(corners, axis=-1)[gaps < reach]
    for *box, meeting in found[np.unique(found.round(), axis=0, return_index=True)[1]].tolist():
        yield Box(*box), bool(meeting)


def _grids(lines: Array, direction: int, em: float) -> Iterator[Box]:
    """The boxes round runs of parallel lines of one length."""
    families = defaultdict(list)
    for place, start, end in lines.tolist():
        families[round(start / em * 2), round(end / em * 2)].append((place, start, end))
    for family in (np.array(sorted(family)) for family in families.values() if len(family) > 1):
        steps = np.diff(family[:, 0])
        turns = [0, *(np.flatnonzero(abs(np.diff(steps)) > 0.05 * steps[1:] + 1) + 1), len(steps)]
        for run in [family, *(family[start : end + 1] for start, end in pairwise(turns) if end > start + 1)]:
            box = Box(run[0, 1], run[0, 0], run[0, 2], run[-1, 0])
            yield Box(box.top, box.left, box.bottom, box.right) if direction else box


def _is_scale(ruler: Ruler, rules: Rules) -> bool:
    return ruler.numbers > 2 or (ruler.numbers == 2 and None not in ruler.ticks(rules))


def _has_line(area: Box, side: Side, rules: Rules, em: float) -> bool:
    """Whether one drawn line runs all along a side."""
    axis = axis_of(side)
    place, start, end = rules.whole[axis].T
    return bool(
        ((abs(place - getattr(area, side)) < em) & (start < area[axis] + em) & (end > area[axis + 2] - em)).any()
    )


def _merit(area: Box, labels: Labels, rules: Rules, em: float) -> tuple[float, bool, int]:
    """How many labels of a scale stand along it, whether it is drawn as a box, and how many other labels there are."""
    left, bottom = (labels.beside(area, side) for side in SIDES[:2])
    upright = left if len(left.labels) > 1 else labels.beside(area, "right")
    across = bottom if len(bottom.labels) > 1 else labels.beside(area, "top")
    numbers = 0.0
    for ruler in (ruler for ruler in (upright, across) if ruler.numbers):
        whole = ruler.is_even or _has_line(area, ruler.side, rules, em)
        numbers += ruler.numbers * (1 if whole else UNEVEN) * (1 if ruler.side in SIDES[:2] else UNUSUAL)
    boxed = len(bottom.labels) > 1 and (abs(rules.boxes - area).max(axis=1) < MEETING * em).any()
    words = sum(len(ruler.labels) for ruler in (left, bottom) if not ruler.numbers and len(ruler.labels) > 1)
    return numbers, bool(boxed), words


def _trimmed(area: Box, rules: Rules, em: float) -> Box:
    """The area without the ticks that stand out of it: each side moves in to a line that runs all along it."""
    sides = list(area)
    for side in SIDES:
        axis, place = axis_of(side), getattr(area, side)
        lines = rules.edges[axis]
        depths = (place - lines[:, 0]) * outward(side)
        along = (lines[:, 1] < area[axis] + TICK * em) & (lines[:, 2] > area[axis + 2] - TICK * em)
        if len(near := depths[along & (depths > -MEETING * em) & (depths < TICK * em)]):
            sides[Box._fields.index(side)] = place - near.min() * outward(side)
    return Box(*sides)


def _frame(area: Box, labels: Labels, rules: Rules, em: float) -> Frame:
    rulers = {side: labels.beside(area, side) for side in SIDES}
    for side, other in zip(SIDES[:2], SIDES[2:], strict=True):
        axis = axis_of(side)
        if len(rulers[side].labels) < 2 and not rulers[other].numbers:  # the axis may run through the area
            lines = rules.lines[axis]
            inner = lines[(lines[:, 1] < area[axis] + em) & (lines[:, 2] > area[axis + 2] - em), 0]
            inner = inner[(inner > area[1 - axis] + em) & (inner < area[3 - axis] - em)]
            rows = [labels.beside(area, side, level, 1.2) for level in inner[:40].tolist()]
            rows = [row for row in rows if len(row.labels) > 2]
            rulers[side] = max(rows, key=lambda row: len(row.labels), default=rulers[side])
    for side, other in zip(SIDES[2:], SIDES[:2], strict=True):
        alone = side == "top" and not rulers[other].labels and rulers[side].ticks(rules).count(None) == 0
        if not (_is_scale(rulers[side], rules) or alone and len(rulers[side].labels) > 2):
            rulers[side] = replace(rulers[side], labels=())
    return Frame(_trimmed(area, rules, em), rulers)


def _past_origin(box: Box, rules: Rules, em: float) -> Box:
    """Where the x axis runs through a box and on past its y axis, the plot area goes as far."""
    place, start, end = rules.whole[0].T
    through = (place > box.top + em) & (place < box.bottom - em) & (end > box.centre[0])
    starts = start[through & (start < box.left - SHORTEST * em)]
    return box._replace(left=float(starts[0])) if len(starts) == 1 else box


def _size(box: Box) -> float:
    return box.width * box.height


def _is_closed(box: Box, rules: Rules, em: float) -> bool:
    """Whether four lines of just its size draw it."""
    sides = ((axis_of(side), getattr(box, side)) for side in SIDES)
    return all(
        (abs(rules.whole[axis] - (place, *box[axis::2])).max(axis=1) < MEETING * em).any() for axis, place in sides
    )


def _without_straddlers(boxes: list[tuple[Box, bool]], rules: Rules, em: float) -> list[tuple[Box, bool]]:
    """In a grid of framed panels, a box that is not itself drawn must not reach over one of those."""
    closed = [box for box, meeting in boxes if meeting and _is_closed(box, rules, em)]
    large = [box for box in closed if min(box.width, box.height) > 2 * SHORTEST * em][:MOST_PANELS]
    panels = [box for box in large if any(_is_sibling(box, one, em) and box.gap(one) > MEETING * em for one in large)]

    def straddles(box: Box) -> bool:
        return any(encloses(box, one, 1) and not encloses(one, box, MEETING * em) for one in panels)

    return [(box, meeting) for box, meeting in boxes if box in closed or not straddles(box)]


def _is_free(frame: Frame, others: list[Frame], em: float) -> bool:
    """Whether it overlaps no other, except as an inset with two scales of its own or round one."""
    for other in others:
        shared = frame.area.clipped(other.area)
        if min(shared.width, shared.height) > em:
            inner, outer = sorted((frame, other), key=lambda one: _size(one.area))
            scaled = sum(len(ruler.labels) > 1 for ruler in inner.rulers.values()) > 1
            small = _size(inner.area) < INSET * _size(outer.area) and encloses(outer.area, inner.area, em)
            if not (scaled and small and not frame.labels & other.labels):
                return False
    return True


def _with_own_labels(frames: list[Frame]) -> list[Frame]:
    """Labels that stand between two areas are the nearer one's."""

    def gap(frame: Frame, ruler: Ruler) -> float:
        return min(word.box.gap(frame.area) + word.em * 0.5 * (ruler.side in ("right", "top")) for word in ruler.labels)

    def own(frame: Frame, ruler: Ruler) -> Ruler:
        rivals = [
            gap(other, theirs)
            for other in frames
            for theirs in other.rulers.values()
            if other is not frame and 2 * len(set(theirs.labels) & set(ruler.labels)) > len(ruler.labels)
        ]
        return replace(ruler, labels=()) if rivals and min(rivals) < gap(frame, ruler) else ruler

    return [
        replace(frame, rulers={side: own(frame, ruler) for side, ruler in frame.rulers.items()}) for frame in frames
    ]


def _beside_one_axis(line: Array, side: Side, marks: Array, others: list[Frame], em: float) -> Box:
    """The area of a chart with one axis: as far from it as marks follow each other within its length."""
    axis, sign = axis_of(side), -outward(side)
    place, start, end = line.tolist()
    slack = 0.25 * (end - start)
    own = marks[(marks[:, axis] > start - slack) & (marks[:, axis + 2] < end + slack)]
    near, far = ((own[:, 1 - axis :: 2] - place) * sign).T[::sign]
    blocked = [
        min(abs(frame.area[1 - axis] - place), abs(frame.area[3 - axis] - place)) - em
        for frame in others
        if (frame.area.centre[1 - axis] - place) * sign > 0 and frame.area[axis] < end and frame.area[axis + 2] > start
    ]
    reach = 0.0
    for index in np.argsort(near):
        if near[index] > -em and far[index] < min(blocked, default=np.inf):
            if near[index] > reach + max(5 * em, reach / 3):
                break
            reach = max(reach, far[index])
            start, end = min(start, own[index, axis]), max(end, own[index, axis + 2])
    low, high = sorted((place, place + sign * (reach + em / 2)))
    return Box(low, start, high, end) if axis else Box(start, low, end, high)


def find_frames(pieces: list[Piece], labels: Labels, rules: Rules, shown: Box, em: float) -> list[Frame]:
    level, upright = (_long(edges, em) for edges in rules.edges)
    found = [*_corners(level, upright, em)]
    found += [(box, True) for way in (0, 1) for box in _grids(_long(rules.lines[way], em), way, em)]
    found = [one for one in found if min(one[0].width, one[0].height) > SHORTEST * em and encloses(shown, one[0], 1)]
    found = sorted(found, key=lambda one: -_size(one[0]))[:MOST_CANDIDATES]
    found = _without_straddlers(found, rules, em)
    ranked = sorted(
        ((_merit(box, labels, rules, em), meeting, box) for box, meeting in found),
        key=lambda one: one[:2],
        reverse=True,
    )
    frames: list[Frame] = []
    for (numbers, *_), _, box in ranked:
        if numbers and not any(
            encloses(frame.area, box, em) and _size(box) > INSET * _size(frame.area) for frame in frames
        ):
            frame = _frame(box, labels, rules, em)
            taken = set().union(*(other.labels for other in frames))
            new = [ruler for ruler in frame.rulers.values() if ruler.side in SIDES[:2] or not taken & set(ruler.labels)]
            if any(_is_scale(ruler, rules) for ruler in new) and _is_free(frame, frames, em):
                frames.append(frame)
    frames += _with_one_axis(pieces, labels, rules, frames, em)
    for box, _ in found:  # panels that share the labels of others
        if any(_is_sibling(box, frame.area, em) for frame in frames) and _is_free(
            one := _frame(box, labels, rules, em), frames, em
        ):
            frames.append(one)
    return in_reading_order(_with_own_labels(frames), lambda frame: frame.area)


def _is_sibling(box: Box, area: Box, em: float) -> bool:
    """Whether it has the size of a plot area, and stands in its row or column."""
    alike = abs(box.width - area.width) < em and abs(box.height - area.height) < em
    return alike and min(abs(box.left - area.left), abs(box.top - area.top)) < em


def _with_one_axis(pieces: list[Piece], labels: Labels, rules: Rules, frames: list[Frame], em: float) -> list[Frame]:
    new: list[Frame] = []
    for side in SIDES[:2]:
        axis = axis_of(side)
        for line in _long(rules.edges[axis], em):
            place, start, end = line.tolist()
            ruler = labels.beside(Box(place, start, place, end) if axis else Box(start, place, end, place), side)
            if ruler.numbers < 3 or any(set(ruler.labels) & frame.labels for frame in frames + new):
                continue
            if ruler.ticks(rules).count(None) < 2:
                area = _beside_one_axis(line, side, boxes_of(pieces), frames + new, em)
                if min(area.width, area.height) > SHORTEST * em:
                    frame = _frame(_past_origin(area, rules, em), labels, rules, em)
                    new += [frame] if _is_free(frame, frames + new, em) else []
    return new
