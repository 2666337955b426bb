"""Puts right the roles of tick labels by their company."""

import numpy as np

from vizextract.geometry import Box
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox

FEWEST = 3  # labels that show where the others stand
IN_LINE = 0.5  # ems
_MISTAKEN = Role.LEGEND, Role.DIRECT, Role.OTHER, Role.VALUE


def with_whole_axes(texts: list[TextBox], area: Box) -> list[TextBox]:
    """Level text beside the plot area that is flush with the labels of its left or bottom axis is one of them."""
    for role, axis, side in ((Role.Y_TICK, 1, "right"), (Role.X_TICK, 0, "top")):
        outside = [
            text
            for text in texts
            if text.frame[0, 0] > 0.98
            and area[axis] - text.em / 2 < text.box.centre[axis] < area[axis + 2] + text.em / 2
            and (text.box.centre[0] < area.left if axis else text.box.centre[1] > area.bottom)
        ]
        if len(edges := [getattr(text.box, side) for text in outside if text.role == role]) >= FEWEST:
            edge = np.median(edges)
            flush = {t for t in outside if t.role in _MISTAKEN and abs(getattr(t.box, side) - edge) < IN_LINE * t.em}
            texts = [TextBox(text.quad, role) if text in flush else text for text in texts]
    return texts
