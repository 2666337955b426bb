"""Small charts inside a plot area, which are known by their tick labels."""

import numpy as np

from vizextract.geometry import Box
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox

FEWEST_LABELS = 2
MARGINS = np.array([-1.8, -1.2, 1.2, 1.8])  # ems round the tick labels, for its frame and axis labels


def _aligned(labels: list[TextBox], side: str) -> list[TextBox]:
    def kin(label: TextBox) -> list[TextBox]:
        return [other for other in labels if abs(getattr(other.box, side) - getattr(label.box, side)) < label.em / 2]

    return max(map(kin, labels), key=len, default=[])


def find_inset(area: Box, texts: list[TextBox]) -> Box | None:
    """A column and a row of tick labels inside an area that has its own outside it."""
    ticks = [text for text in texts if text.role in (Role.X_TICK, Role.Y_TICK)]
    inside = [text for text in ticks if area.grown(-text.em / 2).contains(text.box.centre)]
    column = _aligned([text for text in inside if text.role == Role.Y_TICK], "right")
    row = _aligned([text for text in inside if text.role == Role.X_TICK], "top")
    if min(len(column), len(row), len(ticks) - len(inside) - 1) < FEWEST_LABELS:
        return None
    if (
        min(text.box.right for text in row) < column[0].box.left
        and max(text.box.left for text in row) > column[0].box.right
    ):
        return None  # axes that cross at the origin
    box = Box.around(np.vstack([text.quad for text in column + row]))
    small = box.width < 0.8 * area.width and box.height < 0.8 * area.height
    return Box(*(box + MARGINS * column[0].em)) if small else None
