"""A panel's title and axis labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vizextract.geometry import Box
from vizextract.reading.layout.blocks import paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, Panel, TextBox, block_box
from vizextract.reading.text.reader import LEGIBLE, Reader

LETTER_REACH, IN_CORNER = 3.0, 2.2  # ems from a panel's letter to its plot area, from outside and from inside
_LETTER = re.compile(r"\(?([A-La-l])(?:\)|\.\s(?![a-z]{3})|\.?$)")  # E. coli has none
_FOOTNOTE = re.compile(r"\W*(notes?|sources?|data|fig(ure|\.)? ?\d+)\s?[:.]", re.IGNORECASE)
_UNIT = re.compile(r"(?:\((?P<round>.+)\)|\[(?P<square>.+)\]|\s/\s(?P<slash>[^()]+))$")


@dataclass(frozen=True)
class Captions:
    """The title, and the axis label on each side of the plot area."""

    title: str | None
    bottom: str | None
    top: str | None
    left: str | None
    right: str | None
    letter: str | None = None  # of the panel
    far_right: str | None = None  # the label of a third y axis

    @property
    def words(self) -> str:
        return " ".join(filter(None, (self.title, self.bottom, self.top, self.left, self.right)))


def _labels_the_top(line: TextBox, others: list[TextBox], area: Box) -> bool:
    """Whether one of the lines over the plot is an axis label: centred hard against it, and unlike the title."""

    def centred(text: TextBox) -> bool:
        return bool(abs(text.box.centre - area.centre)[0] < 0.7 * text.em)

    unlike = all(not centred(other) or (line.em < 0.97 * other.em and other.box.top < line.box.top) for other in others)
    return centred(line) and area.top - line.box.bottom < line.em and bool(others) and unlike


def _role(line: TextBox, area: Box, reader: Reader) -> Role:
    """The line's role, put right where its place or its letters leave no doubt."""
    x, y = line.box.centre
    beside = not area.left < x < area.right and abs(y - area.centre[1]) < area.height / 4
    if line.role in (Role.OTHER, Role.TITLE, Role.DIRECT) and beside and abs(line.frame[1, 0]) > 0.98:
        return Role.Y_LABEL
    if line.role == Role.MULTIPLIER and y < area.top and re.search(r"[^\W\d]{3}", reader.text((line,)) or ""):
        return Role.TITLE
    return line.role


def _may_be_letter(line: TextBox, panel: Panel) -> bool:
    """Letters over bars mark significance, and turned ones are notes. A panel's stands in or beyond its corner."""
    inside = line.box.centre - panel.area[:2]
    cornered = inside.min() < 0 or inside.max() < IN_CORNER * line.em or line.box.width > 1.2 * line.em
    return bool(line.frame[0, 0] > 0.98 and cornered and line.role not in (Role.VALUE, Role.GROUP, Role.TABLE))


def _letter(panel: Panel, title: str | None, lines: Sequence[TextBox], reader: Reader) -> str | None:
    """A letter that is all or the start of a line near the panel's top left corner, or of its title."""
    area = panel.area
    near = [
        line
        for line in lines
        if area.top - LETTER_REACH * line.em < line.box.bottom
        and line.box.top < area.top + area.height / 4
        and min(panel.box.left, area.left) - LETTER_REACH * line.em < line.box.left < area.centre[0]
        and (line not in panel.texts or line.role not in (Role.X_TICK, Role.LEGEND) or line.box.bottom < area.top)
    ]
    near.sort(key=lambda line: line.box.gap(Box(*area[:2], *area[:2])) + 2 * line.em * (line.role == Role.Y_TICK))
    own = [line for line in near if line.role == Role.LETTER] + [
        line for line in near[:2] if _may_be_letter(line, panel)
    ]
    texts = [reading.text for line in own if (reading := reader.in_words(line)).confidence > LEGIBLE]
    found = next(filter(None, map(_LETTER.match, [*texts, title or ""])), None)
    return found[1] if found else None


def _parted_by_ticks(panel: Panel) -> list[Block]:
    """The axis labels on the right, from the inside out, if tick labels stand between the first and the last."""
    blocks = paragraphs([line for line in panel.with_role(Role.Y_LABEL) if line.box.left > panel.area.right])
    blocks.sort(key=lambda block: block_box(block).left)
    places = [block_box(block).centre[0] for block in blocks]
    parted = places and any(places[0] < line.box.centre[0] < places[-1] for line in panel.with_role(Role.Y_TICK))
    return blocks if parted else []


def read_captions(panel: Panel, reader: Reader, figure: Sequence[TextBox]) -> Captions:
    """`figure` is all the text of a figure whose panels may have letters; a letter is often taken for a neighbour's."""
    roles = {line: _role(line, panel.area, reader) for line in panel.texts}
    texts = (line if role == line.role else TextBox(line.quad, role) for line, role in roles.items())
    panel = replace(panel, texts=tuple(texts))  # the reader knows a line by its identity

    def longest(blocks: list[Block]) -> str | None:
        return reader.text(max(blocks, key=lambda block: sum(t.seen_from(t).width * t.em for t in block), default=()))

    def sides(role: Role, axis: int) -> tuple[str | None, str | None]:
        blocks, middle = paragraphs(panel.with_role(role)), panel.area.centre[axis]
        before = [block for block in blocks if block_box(block).centre[axis] < middle]
        return longest(before), longest([block for block in blocks if block not in before])

    (top, bottom), (left, right) = sides(Role.X_LABEL, 1), sides(Role.Y_LABEL, 0)
    far_right = None
    if len(outer := _parted_by_ticks(panel)) == 2:
        right, far_right = map(reader.text, outer)
    titles = panel.with_role(Role.TITLE)
    for line in titles + panel.with_role(Role.OTHER) if (left or right) and not (top or bottom) else ():
        if _labels_the_top(line, others := [other for other in titles if other is not line], panel.area):
            top, titles = reader.text((line,)), others
            break
    blocks = paragraphs(titles)
    over = [block for block in blocks if block_box(block).top < panel.area.bottom]
    title = longest(over or [block for block in blocks if not _FOOTNOTE.match(reader.text(block[:1]) or "")])
    bracketed = _LETTER.fullmatch(title or "") and ")" in (title or "")  # a panel that was cut from its figure
    letter = _letter(panel, title, figure, reader) if figure or bracketed else None
    title = None if letter and title and title.strip("(). ") == letter else title
    return Captions(title, bottom, top, left, right, letter, far_right)


def unit_of(label: str | None) -> str | None:
    """The unit at the end of an axis label: `Mass (kg)`, `Mass [kg]` or `Mass / kg`."""
    found = _UNIT.search(label or "")
    return found[found.lastgroup].strip() if found and found.lastgroup else None
