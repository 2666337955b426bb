"""A panel's title and axis labels."""

import re
from dataclasses import dataclass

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


def _labels_the_top(above: TextBox, line: TextBox, area: Box) -> bool:
    """Whether a line under the title is an axis label: centred hard against the plot, and unlike the title."""
    centred, also_centred = (abs(text.box.centre - area.centre)[0] < 0.7 * text.em for text in (line, above))
    return bool(centred and area.top - line.box.bottom < line.em and (not also_centred or line.em < 0.97 * above.em))


def read_captions(panel: Panel, reader: Reader) -> Captions:
    def longest(blocks: list[Block]) -> str | None:
        return reader.text(max(blocks, key=lambda block: sum(t.seen_from(t).width * t.em for t in block), default=()))

    def sides(role: Role, axis: int) -> tuple[str | None, str | None]:
        blocks, middle = paragraphs(panel.with_role(role)), panel.area.centre[axis]
        before = [block for block in blocks if block_box(block).centre[axis] < middle]
        return longest(before), longest([block for block in blocks if block not in before])

    (top, bottom), (left, right) = sides(Role.X_LABEL, 1), sides(Role.Y_LABEL, 0)
    titles = sorted(panel.with_role(Role.TITLE), key=lambda line: line.box.top)
    if (
        (left or right)
        and not (top or bottom)
        and len(titles) > 1
        and _labels_the_top(titles[-2], titles[-1], panel.area)
    ):
        top = reader.text((titles.pop(),))
    return Captions(longest(paragraphs(titles)), bottom, top, left, right)


def unit_of(label: str | None) -> str | None:
    """The unit at the end of an axis label: `Mass (kg)`, `Mass [kg]` or `Mass / kg`."""
    found = _UNIT.search(label or "")
    return found[found.lastgroup].strip() if found and found.lastgroup else None
