"""Joins pieces of text into lines, lines into blocks, and blocks to their legend swatches."""

import numpy as np

from vizextract.geometry import Box, in_reading_order
from vizextract.matching import match
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, LegendEntry, TextBox

# Lengths are in ems.
WORD_GAP, SCRIPT_GAP = 0.75, 0.2
LINE_GAP = 0.65
SWATCH_REACH = 3.8
IN_COLUMN, CENTRED = 0.5, 0.3  # how far the left ends of lines, and a name's middle from its swatch, may be
IN_WORD = 2.6  # the gap that a swatch inside a word counts as, since it may be just a letter
_SEPARATE = (Role.X_TICK, Role.VALUE)  # these stand close to neighbours that they are no part of


def _same_line(a: TextBox, b: TextBox, swatches: list[Box]) -> bool:
    if a.role in _SEPARATE or b.role in _SEPARATE or a.frame[:, 0] @ b.frame[:, 0] < 0.98:
        return False
    this, that, em = a.seen_from(a), b.seen_from(a), min(a.em, b.em)
    script = this.gap(that) < SCRIPT_GAP * em and min(this.width, that.width) < 1.2 * em  # raised or lowered
    level = abs(this.centre[1] - that.centre[1]) < (0.75 if script else 0.4) * em
    if not level or this.gap(that) > WORD_GAP * em * (1 if a.role == b.role else 0.5):
        return False
    span = Box.around(np.array([a.box.centre, b.box.centre])).grown(em / 2)
    return not any(span.contains(swatch.centre) for swatch in swatches)


def join_words(pieces: list[TextBox], swatches: list[Box]) -> list[TextBox]:
    """Rejoin lines that were cut at a space. A line takes the role and height of its longest piece."""
    lines: list[TextBox] = []
    for piece in sorted(pieces, key=lambda text: text.seen_from(text).left):
        near = (line for line in reversed(lines) if line.box.gap(piece.box) < piece.em)
        if line := next((line for line in near if _same_line(line, piece, swatches)), None):
            lines.remove(line)
            main = max(line, piece, key=lambda text: text.seen_from(text).width)
            both = Box.around(np.vstack([line.quad, piece.quad]) @ main.frame)
            box = main.seen_from(main)._replace(left=both.left, right=both.right)
            box = box._replace(bottom=max(box.bottom, both.bottom - SCRIPT_GAP * main.em))
            piece = TextBox(box.quad @ main.frame.T, main.role)
        lines.append(piece)
    return lines


def follows(above: TextBox, below: TextBox, gap: float = LINE_GAP) -> bool:
    """Whether `below` could be the next line of the text that `above` is in."""
    this, that = above.seen_from(above), below.seen_from(above)
    parallel = above.frame[:, 0] @ below.frame[:, 0] > 0.95
    overlap = min(this.right, that.right) - max(this.left, that.left)
    return bool(parallel and overlap > 0 and -0.5 < (that.top - this.bottom) / above.em < gap)


def paragraphs(lines: list[TextBox], starts: tuple[TextBox, ...] = ()) -> list[Block]:
    """Stack lines into blocks. Each of `starts` begins a new one."""
    blocks: list[list[TextBox]] = []
    for line in sorted(lines, key=lambda text: text.seen_from(text).top):
        block = next((block for block in blocks if line not in starts and follows(block[-1], line)), None)
        if block:
            block.append(line)
        else:
            blocks.append([line])
    return [tuple(block) for block in blocks]


def _swatch_costs(lines: list[TextBox], swatches: list[Box], after: bool) -> np.ndarray:
    cost = np.full((len(lines), len(swatches)), np.inf)
    for row, line in enumerate(lines):
        for column, swatch in enumerate(swatches):
            gap = (swatch.left - line.box.right if after else line.box.left - swatch.right) / line.em
            drop = abs(swatch.centre[1] - line.box.centre[1]) / line.em
            if gap > -1.3 and line.frame[0, 0] > 0.98 and drop < 0.8:
                cost[row, column] = (gap if gap > -0.2 else IN_WORD) + 2 * drop + (line.role != Role.LEGEND) * 1.5
    return cost


def _clear_of(line: TextBox, swatch: Box) -> TextBox:
    """The line without any part that overlaps its swatch, which would be read as a letter."""
    box, margin = line.box, 0.2 * line.em
    if swatch.centre[0] < box.centre[0]:
        box = box._replace(left=min(max(box.left, swatch.right + margin), box.right - line.em / 2))
    else:
        box = box._replace(right=max(min(box.right, swatch.left - margin), box.left + line.em / 2))
    return line if box == line.box else TextBox(box.quad, line.role)


def _centred(entries: list[LegendEntry], lines: list[TextBox]) -> list[LegendEntry]:
    """The entries again, if their swatches stand beside the middles of wrapped names and not their first lines."""
    first = entries[0].text[0]
    column = [line for line in lines if abs(line.box.left - first.box.left) < IN_COLUMN * first.em]
    column = sorted((line for line in column if line.role == Role.LEGEND), key=lambda line: line.box.top)
    if not column or column[0].box.centre[1] > entries[0].swatch.centre[1] - CENTRED * first.em:
        return entries
    centred = []
    for entry in entries:
        middles = [(column[0].box.centre[1] + line.box.centre[1]) / 2 for line in column]
        misses = abs(np.array(middles) - entry.swatch.centre[1])
        if misses.min(initial=np.inf) > CENTRED * first.em:
            return entries
        count = int(misses.argmin()) + 1
        centred.append(LegendEntry(entry.swatch, tuple(_clear_of(line, entry.swatch) for line in column[:count])))
        column = column[count:]
    return centred


def legend_entries(texts: list[TextBox], swatches: list[Box]) -> list[LegendEntry]:
    """Pair swatches with the text before or after them, whichever fits all of them better."""
    lines = [text for text in texts if text.role in (Role.LEGEND, Role.LEGEND_TITLE, Role.DIRECT, Role.OTHER)]
    options = []
    for after in (False, True):
        cost = _swatch_costs(lines, swatches, after)
        pairs = match(cost, SWATCH_REACH)
        options.append((sum(SWATCH_REACH - cost[pair] for pair in pairs.items()) * (0.85 if after else 1), pairs))
    found = {lines[row]: swatches[column] for row, column in max(options, key=lambda option: option[0])[1].items()}
    blocks = paragraphs([line for line in lines if line.role == Role.LEGEND or line in found], tuple(found))
    entries = [
        LegendEntry(found[first], (_clear_of(first, found[first]), *rest)) for first, *rest in blocks if first in found
    ]
    entries = in_reading_order(entries, lambda entry: entry.text[0].box.grown(-0.2 * entry.text[0].em))
    return entries and _centred(entries, lines)
