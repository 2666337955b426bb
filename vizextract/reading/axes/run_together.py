"""Tick labels that were found as one line with their neighbours, or as two lines."""

import re
from itertools import pairwise

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.layout.panel import TextBox
from vizextract.reading.text.glyphs import glyph_boxes
from vizextract.reading.text.reader import Reader

# Lengths are in ems.
SHORTEST = 2.4  # of a line that may hold two labels
OFF_TICK = 0.45  # from the middle of a part to its tick
SPACE = 0.7  # the widest space within a label
APART = 1.8  # times that space, from the label to the next
_NUMBERS = re.compile(r"[-−\d.,% ]+")


def joined_at_ticks(lines: list[TextBox], places: Array) -> list[TextBox]:
    """Level labels that were cut at a space, made whole: the parts stand closer than others, round one tick."""
    whole = sorted(lines, key=lambda text: text.box.left)
    gaps = np.array([np.inf, *(a.box.gap(b.box) for a, b in pairwise(whole)), np.inf])
    for index in reversed(range(1, len(whole))):
        first, second = whole[index - 1 : index + 1]
        box, em = first.box.joined(second.box), second.em
        level = min(first.frame[0, 0], second.frame[0, 0]) > 0.98 and box.height < 1.4 * em
        close = gaps[index] < SPACE * em and APART * gaps[index] < min(gaps[index - 1], gaps[index + 1])
        under = places[(places > box.left) & (places < box.right)]
        if level and close and len(lines) > 2 and len(under) == 1 and abs(under[0] - box.centre[0]) < OFF_TICK * em:
            whole[index - 1 : index + 1] = [TextBox(box.quad, second.role)]
    return whole


def cut_at_ticks(line: TextBox, places: Array, axis: int, reader: Reader) -> list[TextBox]:
    """The line cut at its widest gap between each two ticks, if every part then has a tick at its middle."""
    box = line.box
    own = np.sort(places[(places > box[axis]) & (places < box[axis + 2])])
    if len(own) < 2 or abs(line.frame[axis, 0]) < 0.98 or box[axis + 2] - box[axis] < SHORTEST * line.em:
        return [line]
    glyphs = sorted(glyph[axis::2] for glyph in glyph_boxes(reader.image, box.grown(0.25 * line.em)))
    gaps = [(after[0] - before[1], (after[0] + before[1]) / 2) for before, after in pairwise(glyphs)]
    cuts = [
        max((gap for gap in gaps if start < gap[1] < end), default=(0, (start + end) / 2))[1]
        for start, end in pairwise(own)
    ]
    spans = list(pairwise([box[axis], *cuts, box[axis + 2]]))
    if abs(np.mean(spans, axis=1) - own).max() > OFF_TICK * line.em or not _NUMBERS.fullmatch(
        reader.in_words(line).text
    ):
        return [line]
    parts = [
        Box(start, box.top, end, box.bottom) if axis == 0 else Box(box.left, start, box.right, end)
        for start, end in spans
    ]
    return [TextBox(Box.around(part.quad @ line.frame).quad @ line.frame.T, line.role) for part in parts]
