"""A panel's title and axis labels."""

import re
from dataclasses import dataclass, replace

from vizextract.facets.blocks import paragraphs
from vizextract.facets.maps import Role
from vizextract.facets.panel import Block, Panel, TextBox, block_box
from vizextract.geometry import Box
from vizextract.text.reader import Reader

_UNIT = re.compile(r"(?:\((?P<round>.+)\)|\[(?P<square>.+)\]|\s/\s(?P<slash>[^()]+))$")


@dataclass(frozen=True)
class Captions:
    """The title, and the axis label on each side of the plot area."""

    title: str | None
    bottom: str | None
    top: str | None
    left: str | None
    right: str | None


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


def read_captions(panel: Panel, reader: Reader) -> Captions:
    panel = replace(panel, texts=tuple(replace(line, role=_role(line, panel.area, reader)) for line in panel.texts))

    def longest(blocks: list[Block]) -> str | None:
        return reader.text(max(blocks, key=lambda block: sum(t.seen_from(t).width * t.em for t in block), default=()))

    def sides(role: Role, axis: int) -> tuple[str | None, str | None]:
        blocks, middle = paragraphs(panel.with_role(role)), panel.area.centre[axis]
        before = [block for block in blocks if block_box(block).centre[axis] < middle]
        return longest(before), longest([block for block in blocks if block not in before])

    (top, bottom), (left, right) = sides(Role.X_LABEL, 1), sides(Role.Y_LABEL, 0)
    titles = panel.with_role(Role.TITLE)
    for line in titles if (left or right) and not (top or bottom) else ():
        if _labels_the_top(line, others := [other for other in titles if other is not line], panel.area):
            top, titles = reader.text((line,)), others
            break
    return Captions(longest(paragraphs(titles)), bottom, top, left, right)


def unit_of(label: str | None) -> str | None:
    """The unit at the end of an axis label: `Mass (kg)`, `Mass [kg]` or `Mass / kg`."""
    found = _UNIT.search(label or "")
    return found[found.lastgroup].strip() if found and found.lastgroup else None
