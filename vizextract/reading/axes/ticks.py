"""The tick labels on each side of a plot area, and the places that they point at."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vizextract.geometry import Array, Box, runs
from vizextract.matching import match
from vizextract.reading.axes.numbers import split_suffix
from vizextract.reading.axes.run_together import cut_at_ticks, joined_at_ticks
from vizextract.reading.layout.blocks import follows, paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, Panel, TextBox, block_box
from vizextract.reading.text.reader import RAISED, Reader, Reading
from vizextract.reading.text.shapes import cased

Side = Literal["bottom", "top", "left", "right"]

TRIED = 3  # labels are read both ways up
MOST_LINES = 6  # of a wrapped label
FEWEST_OUTSIDE = 3  # labels outside the plot area, which make those inside it mere notes
OWN_MARK = 0.3  # of the step between level labels: the furthest that one stands from its own mark
FULL_ROW = 0.6  # of the fullest row's labels
# Lengths are in ems.
ANCHOR_REACH = 0.9  # from where a label points to its tick
FLUSH = 0.4  # from a label's edge to a tick that it is flush with
FURTHEST = 2.0  # from the plot area to the labels of a second axis
DIGIT = 0.55  # the width of one
ROW_SLACK = 1.3  # how far a label may stand out of line


@dataclass(frozen=True)
class Tick:
    """`pixel` is along the axis. It is `anchored` when it comes from a tick mark and not from the label's place."""

    pixel: float
    readings: tuple[Reading, ...]
    anchored: bool = True
    em: float = 10.0
    line: TextBox | None = None  # where the label is one line
    exact: bool = False  # its pixel is a document's own
    axis: int = 0  # of the picture

    @property
    def text(self) -> str:
        return self.readings[0].text

    @property
    def box(self) -> Box | None:
        return self.line.box if self.line else None

    def covers(self, pixel: float) -> bool:
        """Whether the label stands beside a place on its axis, as one does that is pushed in from the axis' end."""
        if self.line is None:
            return False
        box = self.line.box.grown(FLUSH * self.em)
        return box[self.axis] < pixel < box[self.axis + 2]

    @property
    def slanted(self) -> bool:
        return self.line is not None and _slanted(self.line)


def _slanted(line: TextBox) -> bool:
    return bool(0.2 < abs(line.frame[0, 0]) < 0.98)


def _stand_apart(stacks: list[Block], axis: int) -> bool:
    spans = np.array(sorted(block_box(stack)[axis::2] for stack in stacks))
    steps, em = np.diff(spans.mean(axis=1)), stacks[0][0].em
    apart = len(stacks) > 1 and (spans[1:, 0] - spans[:-1, 1]).min() > em and np.ptp(steps) < em
    return bool(apart and max(map(len, stacks)) <= MOST_LINES)


def _wrapped_rows(lines: list[TextBox], places: Array, axis: int) -> list[Block]:
    """Stack the lines of labels that lie across their axis, where the stacks stand evenly apart or have one tick."""
    if _stand_apart(stacks := paragraphs(lines), axis):
        return stacks
    blocks: list[list[TextBox]] = []
    for line in sorted(lines, key=lambda text: text.seen_from(text).top):
        if blocks and follows(blocks[-1][-1], line, 0.45):
            span = block_box((*blocks[-1], line))
            if ((places > span[axis]) & (places < span[axis + 2])).sum() <= 1:
                blocks[-1].append(line)
                continue
        blocks.append([line])
    return [tuple(block) for block in blocks]


def _in_line(blocks: list[Block], side: Side) -> list[Block]:
    """Drop strays: keep the largest set of labels that share an edge or a centre line."""
    across = int(side in ("bottom", "top"))
    boxes = np.array([block_box(block) for block in blocks])
    edges = np.column_stack([boxes[:, across], boxes[:, across + 2], (boxes[:, across] + boxes[:, across + 2]) / 2])
    slack = ROW_SLACK * np.median([block[0].em for block in blocks])
    agree = (np.abs(edges[:, None] - edges) < slack).any(axis=2)
    return [block for block, kept in zip(blocks, agree[agree.sum(axis=1).argmax()], strict=True) if kept]


def _pointers(blocks: list[Block], axis: int) -> list[Array]:
    """Where the labels may point: their centres, or for slanted ones their upper ends."""
    centres = np.array([block_box(block).centre[axis] for block in blocks])
    if axis or sum(_slanted(block[0]) for block in blocks) * 2 < len(blocks):
        return [centres]
    ends = [
        min(((line.quad[0] + line.quad[3]) / 2, (line.quad[1] + line.quad[2]) / 2), key=lambda end: end[1])
        for line, *_ in blocks
    ]
    return [np.array(ends)[:, 0], centres]


def _right_way_up(lines: list[TextBox], reader: Reader) -> list[TextBox]:
    """Upright labels run up or down, and small ones look much the same either way until they are read."""
    if np.median([abs(line.frame[1, 0]) for line in lines]) < 0.98:
        return lines
    turned = [TextBox(np.roll(line.quad, 2, axis=0), line.role) for line in lines]
    return max(lines, turned, key=lambda way: sum(reader.in_general(line).confidence for line in way[:TRIED]))


def _stray_numbers(panel: Panel) -> list[TextBox]:
    """Short text hard against the right side. A second axis' labels often pass for series' names or values."""
    lines = panel.with_role(Role.DIRECT, Role.VALUE, Role.OTHER)
    near = [line for line in lines if -0.3 < (line.box.left - panel.area.right) / line.em < FURTHEST]
    return [TextBox(line.quad, Role.Y_TICK) for line in near if line.box.width < 3 * line.em]


def _nearest_row(blocks: list[Block], side: Side) -> list[Block]:
    """Of the rows of labels under an axis, the first that is nearly as full as any. The rest are a table, or groups."""
    level = all(block[0].frame[0, 0] > 0.98 for block in blocks)
    if side != "bottom" or not level:
        return blocks
    tops, em = np.array([block_box(block).top for block in blocks]), blocks[0][0].em
    rows = runs(np.sort(tops), ROW_SLACK * em / 2)
    row = next(row for row in rows if len(row) >= FULL_ROW * max(map(len, rows)))
    return [block for block, top in zip(blocks, tops, strict=True) if top < row[-1] + ROW_SLACK * em]


def _side_lines(panel: Panel, side: Side, rank: int) -> list[TextBox]:
    axis, area = int(side in ("left", "right")), panel.area
    far = (area.left + 0.85 * area.width) if axis else (area.top + 0.05 * area.height)
    lines = [
        line
        for line in panel.with_role(Role.Y_TICK if axis else Role.X_TICK)
        if (line.box.centre[1 - axis] > far) == (side in ("right", "bottom"))
    ]
    if side in ("bottom", "left"):
        outside = [line for line in lines if not area.grown(-line.em).contains(line.box.centre)]
        beyond = [line for line in outside if (line.box.right < area.left if axis else line.box.top > area.bottom)]
        return outside if len(beyond) >= FEWEST_OUTSIDE else lines
    if side == "top":
        return lines
    inner = [line for line in lines if line.box.left - area.right < FURTHEST * line.em]
    return [line for line in lines if line not in inner] if rank else inner + _stray_numbers(panel)


def _as_words(ticks: list[Tick], reader: Reader) -> list[Tick]:
    lines = [tick.line for tick in ticks if tick.line]
    words = dict(zip(lines, cased(lines, [reader.in_words(line) for line in lines], reader.image), strict=True))
    return [replace(tick, readings=(words[tick.line],)) if tick.line else tick for tick in ticks]


def _with_suffixes(ticks: list[Tick], reader: Reader) -> list[Tick]:
    """The numeral reader knows few letters, and drops or mistakes the others. So labels with any are read as words."""
    lines = [tick.line for tick in ticks if tick.line and not RAISED.search(tick.text)]
    if len(lines) < 2:
        return ticks
    roomiest = max(
        lines, key=lambda line: line.seen_from(line).width / line.em - DIGIT * len(reader.readings(line)[0].text)
    )
    if not split_suffix(reader.in_words(roomiest).text)[1]:
        return ticks
    reread = []
    for tick in ticks:
        if tick.line in lines and split_suffix((words := reader.in_words(tick.line)).text)[1]:
            words = words._replace(text=re.sub("^O(?=\\D*$)", "0", words.text))
            (number, suffix), first = split_suffix(words.text), tick.readings[0]
            lettered = bool(re.search(r"\d", first.text)) and split_suffix(first.text)[0] != number
            other = Reading(split_suffix(first.text)[0] + suffix, first.confidence)
            tick = replace(
                tick,
                readings=(words, other)
                if lettered
                else (words._replace(confidence=max(words.confidence, first.confidence)),),
            )
        reread.append(tick)
    suffixed = sum(bool(split_suffix(tick.text)[1]) for tick in reread)
    return reread if suffixed > 1 else ticks


def find_ticks(panel: Panel, side: Side, reader: Reader, rank: int = 0) -> list[Tick]:
    """The ticks of one side, in order of their pixels. `rank` is 1 for an axis that stands beyond the right one."""
    axis, area = int(side in ("left", "right")), panel.area
    if not (lines := _side_lines(panel, side, rank)):
        return []
    lines = _right_way_up(lines, reader)
    em = float(np.median([line.em for line in lines]))
    inner = np.median([line.box[{"left": 2, "right": 0, "top": 3, "bottom": 1}[side]] for line in lines])
    points = panel.y_ticks if axis else panel.x_ticks
    beside = np.minimum(abs(points[:, 1 - axis] - inner), abs(points[:, 1 - axis] - getattr(area, side))) < 3 * em
    if rank:
        beside = abs(points[:, 1 - axis] - inner) < FURTHEST * em
    places = points[beside, axis]
    lines = lines if axis else joined_at_ticks(lines, places)
    lines = [part for line in lines for part in cut_at_ticks(line, places, axis, reader)]
    if np.median([abs(line.frame[axis, 0]) for line in lines]) > 0.98:
        blocks = paragraphs(lines)
    else:
        blocks = [(line,) for line in lines] if any(map(_slanted, lines)) else _wrapped_rows(lines, places, axis)
    blocks = _in_line(_nearest_row(blocks, side), side)

    pointers, reach = _pointers(blocks, axis), ANCHOR_REACH * em
    if len(pointers) == 1 and len(blocks) > 2:  # marks half a step away part the categories
        reach = min(reach, max(OWN_MARK * float(np.median(np.diff(np.sort(pointers[0])))), FLUSH * em))
    options = [(guess, match(abs(guess[:, None] - places), reach)) for guess in pointers]
    guess, pairs = max(options, key=lambda option: len(option[1]))
    drift = np.median([places[place] - guess[label] for label, place in pairs.items()]) if pairs else 0.0
    ticks = []
    for index, block in enumerate(blocks):
        readings = reader.readings(block[0]) if len(block) == 1 else [Reading(reader.text(block) or "", 1.0)]
        pixel = places[pairs[index]] if index in pairs else guess[index] + drift
        if readings[0].text:
            line = block[0] if len(block) == 1 else None
            ticks.append(Tick(float(pixel), tuple(readings), index in pairs, em, line, pixel in panel.exact, axis))
    if sum(bool(re.search(r"\d", tick.text)) for tick in ticks) < len(ticks) / 2:  # among words, a 0 is likelier a D
        ticks = _as_words(ticks, reader)
    else:
        ticks = _with_suffixes(ticks, reader)
    return sorted(ticks, key=lambda tick: tick.pixel)
