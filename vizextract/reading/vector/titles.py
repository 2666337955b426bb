"""Gives the words round the plot areas their roles: further lines of tick labels, axis labels and titles."""

import re
from functools import reduce

import numpy as np

from vizextract.geometry import Box
from vizextract.reading.axes.ticks import Side
from vizextract.reading.layout.blocks import follows
from vizextract.reading.layout.maps import Role
from vizextract.reading.text.reader import Reading
from vizextract.reading.vector.frames import Frame
from vizextract.reading.vector.rulers import SIDES, axis_of, outward, pointer
from vizextract.reading.vector.words import Word

# Lengths are in ems.
REACH: dict[Side, float] = {"bottom": 4.0, "left": 6.0, "right": 4.5, "top": 4.0}  # from the tick labels to a label
OFF_CENTRE = 0.27  # of a side's length
_CAPTION = re.compile(r"(?:Fig(?:ure)?|FIG(?:URE)?|Table|TABLE)\b|\(?[a-z]\)|Source\b|Notes?:")
_LETTER = re.compile(r"\(?[A-La-l]\d?[).]?")
_MULTIPLIER = re.compile(r"\(?(?:[×x*·]\s?1?\s?10.{1,4}|1e[-−]?\d+.*|[+−-]\d.*e.*|10[⁻⁰¹²³⁴-⁹]+)\)?")


def _claim_tick_labels(frame: Frame, words: list[Word]) -> None:
    for side, ruler in frame.rulers.items():
        for label in ruler.labels:
            label.role = Role.Y_TICK if axis_of(side) else Role.X_TICK
    ruler = frame.rulers["bottom"]
    if ruler.numbers or len(ruler.labels) < 2 or not ruler.labels[0].level:
        return
    row = list(ruler.labels)
    while row:
        pairs = [(label, word) for label in row for word in words if word.role is None and _is_next_line(label, word)]
        centred = len(pairs) == 1 and abs(pairs[0][1].box.centre[0] - frame.area.centre[0]) < pairs[0][1].em
        row = [] if centred else [word for _, word in pairs]
        for word in row:
            word.role = Role.X_TICK


def _is_next_line(above: Word, below: Word) -> bool:
    centred = abs(above.box.centre[0] - below.box.centre[0]) < 0.3 * above.em
    return (
        centred
        and abs(above.em - below.em) < 0.12 * above.em
        and follows(above.line(), below.line(), 0.7 if below.value is None else 0.35)
    )


def _depth(frame: Frame, side: Side, words: list[Word]) -> float:
    """How far out a side's tick labels reach."""
    axis, sign = axis_of(side), outward(side)
    own = [
        word
        for word in words
        if word.role in (Role.X_TICK, Role.GROUP)
        and side == "bottom"
        and frame.area.left < word.box.centre[0] < frame.area.right
        and 0 < word.box.top - frame.area.bottom < 4.5 * word.em
    ]
    edges = [word.box[1 - axis + (sign + 1)] * sign for word in [*frame.rulers[side].labels, *own]]
    return max([getattr(frame.area, side) * sign, *edges]) * sign


def _claim_groups(frame: Frame, words: list[Word]) -> None:
    """A row of words under the categories, each under the middle of as many of them, is their outer level."""
    labels = frame.rulers["bottom"].labels
    if len(labels) < 4 or (frame.rulers["bottom"].numbers and len({word.text for word in labels}) == len(labels)):
        return
    depth = _depth(frame, "bottom", words)
    row = [
        word
        for word in words
        if word.role is None
        and word.level
        and frame.area.left < word.box.centre[0] < frame.area.right
        and -0.3 < (word.box.top - depth) / word.em < 2.2
    ]
    row = [word for word in row if word.box.top < min(other.box.top for other in row) + word.em / 2]
    places = np.array([pointer(label, 0) for label in labels])
    middles = np.r_[places, (places[1:] + places[:-1]) / 2]
    if 1 < len(row) < len(labels) and all(abs(middles - word.box.centre[0]).min() < word.em for word in row):
        for word in row:
            word.role = Role.GROUP


def _cost(word: Word, frame: Frame, side: Side, depth: float) -> float:
    """How unlike the label of a side a word stands, in ems; infinite if it cannot be."""
    axis, sign, area = axis_of(side), outward(side), frame.area
    gap = (word.box[1 - axis + (1 - sign)] - depth) * sign / word.em
    middle, length = word.box.centre[axis], area[axis + 2] - area[axis]
    offset = abs(middle - area.centre[axis]) / length
    outside = (word.box.centre[1 - axis] - getattr(area, side)) * sign > 0
    if (
        not outside
        or gap > REACH[side]
        or offset > 0.5 + 1.5 * word.em / length
        or _CAPTION.match(word.text)
        and side != "top"
        and not axis
    ):
        return np.inf
    if axis and word.upright:
        return max(gap, 0) + 4 * offset if gap > -1 else np.inf
    if not word.level or (word.value is not None and side != "top") or _MULTIPLIER.fullmatch(word.text):
        return np.inf
    if axis:
        beside = side == "left" and gap < 2.5 and word.length < 8 * word.em and frame.rulers[side].numbers
        return (
            max(gap, 0) + 6 + offset
            if beside and offset < 0.5 and not (_LETTER.fullmatch(word.text) and offset > 0.42)
            else np.inf
        )
    if side == "top":
        flush = abs(word.box.left - area.left) < 5 * word.em
        return (
            max(gap, 0) + 4 * offset if (offset < OFF_CENTRE or flush) and not _LETTER.fullmatch(word.text) else np.inf
        )
    if word.text in ("A", "B", "C", "D") and gap > 1:  # a panel's letter
        return np.inf
    at_end = middle > area.centre[0] and gap < 1.5
    return max(gap, 0) + 4 * offset if offset < OFF_CENTRE or at_end else np.inf


def _paragraph(first: Word, words: list[Word], side: Side) -> list[Word]:
    block, gap = [first], 1.0 if axis_of(side) and first.level else 0.55
    for line in block:
        for word in words:
            near = (
                word.role is None
                and word not in block
                and word.box.gap(line.box) < line.em
                and 0.7 < word.em / line.em < 1.4
            )
            if (
                near
                and (follows(line.line(), word.line(), gap) or follows(word.line(), line.line(), gap))
                and not _CAPTION.match(word.text)
                and word.value is None
            ):
                block.append(word)
    return block


def _as_one(block: list[Word], words: list[Word]) -> Word:
    """The lines of a level y label, which may stand far apart, as one of the words."""
    block = sorted(block, key=lambda line: line.box.top)
    box, text = reduce(Box.joined, (line.box for line in block)), " ".join(line.text for line in block)
    whole = Word(box.quad, lambda: [Reading(text, min(line.readings[0].confidence for line in block))])
    words[:] = [word for word in words if word not in block] + [whole]
    for line in block:
        line.role = Role.OTHER
    return whole


def claim_titles(frames: list[Frame], words: list[Word]) -> list[list[Word]]:
    """For each frame, the words that it has claimed. A label between two goes to the one that it suits better."""
    options = []
    for index, frame in enumerate(frames):
        _claim_groups(frame, words)
        near = [
            word
            for word in words
            if word.role is None
            and not any(
                other.area.grown(-word.em / 2).contains(word.box.centre) and not other.area.contains(frame.area.centre)
                for other in frames
            )
        ]
        for side in SIDES:
            depth = _depth(frame, side, words)
            penalty = {"top": 0.7, "right": 0.0 if frame.rulers["right"].labels else 3.0}.get(side, 0.0)
            options += [
                (cost + penalty, index, side, word)
                for word in near
                if (cost := _cost(word, frame, side, depth)) < np.inf
            ]
    claimed: list[list[Word]] = [[] for _ in frames]
    done = set()
    for _, index, side, word in sorted(options, key=lambda option: option[0]):
        if word.role is None and (index, side) not in done:
            done.add((index, side))
            rulers = frames[index].rulers
            on_scale = (
                side == "top"
                and rulers["top"].labels
                and (not rulers["bottom"].labels or word.em < 1.3 * rulers["top"].labels[0].em)
            )
            role = Role.Y_LABEL if axis_of(side) else Role.X_LABEL if side == "bottom" or on_scale else Role.TITLE
            role = Role.TITLE if side == "right" and not rulers["right"].labels and rulers["left"].labels else role
            row = [label.box for label in rulers[side].labels[:1] if not axis_of(side)]
            others = [one for one in words if not any(box.top < one.box.centre[1] < box.bottom for box in row)]
            block = _paragraph(word, others, side)
            if axis_of(side) and word.level and len(block) > 1:
                block = [_as_one(block, words)]
            for line in block:
                line.role = role if not (role == Role.TITLE and axis_of(side)) else Role.OTHER
                claimed[index].append(line)
    return claimed


def claim_tick_labels(frames: list[Frame], words: list[Word]) -> None:
    for frame in frames:
        _claim_tick_labels(frame, words)


def leftover_role(word: Word, frame: Frame) -> Role:
    if (
        frame.area.grown(word.em).contains(word.box.centre)
        and word.value is not None
        and not _MULTIPLIER.fullmatch(word.text)
    ):
        return Role.VALUE
    outside = not frame.area.grown(-word.em).contains(word.box.centre)
    return Role.MULTIPLIER if outside and word.length < 8 * word.em and _MULTIPLIER.fullmatch(word.text) else Role.OTHER
