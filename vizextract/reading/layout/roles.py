"""Puts right the roles of an axis' text by its company."""

import numpy as np

from vizextract.geometry import Box
from vizextract.reading.layout.blocks import follows
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox

FEWEST = 3  # labels that show where the others stand
LEVEL = 0.98  # the cosine from which text runs along an axis of the picture
# Lengths are in ems.
IN_LINE = 0.5
NEXT_LINE = 0.45  # the widest gap between the lines of one tick label
OFF_CENTRE = 1.5  # from the middle of its axis, beyond which text is hardly that axis' label
LONG = 4.0  # a turned line of this length is no number
_MISTAKEN = Role.LEGEND, Role.DIRECT, Role.OTHER, Role.VALUE


def _recast(texts: list[TextBox], these: list[TextBox], role: Role) -> list[TextBox]:
    return [TextBox(text.quad, role) if text in these else text for text in texts]


def _with_flush_ticks(texts: list[TextBox], area: Box) -> list[TextBox]:
    """Level text beside the plot area that is flush with the labels of its left or bottom axis is one of them."""
    for role, axis, side in ((Role.Y_TICK, 1, "right"), (Role.X_TICK, 0, "top")):
        outside = [
            text
            for text in texts
            if text.frame[0, 0] > LEVEL
            and area[axis] - text.em / 2 < text.box.centre[axis] < area[axis + 2] + text.em / 2
            and (text.box.centre[0] < area.left if axis else text.box.centre[1] > area.bottom)
        ]
        if len(edges := [getattr(text.box, side) for text in outside if text.role == role]) >= FEWEST:
            edge = np.median(edges)
            flush = [t for t in outside if t.role in _MISTAKEN and abs(getattr(t.box, side) - edge) < IN_LINE * t.em]
            texts = _recast(texts, flush, role)
    return texts


def _with_lone_label(texts: list[TextBox], area: Box) -> list[TextBox]:
    """The label of an axis without values stands where those would."""
    left = [text for text in texts if text.role == Role.Y_TICK and text.box.centre[0] < area.left]
    turned = [text for text in left if abs(text.frame[1, 0]) > LEVEL and text.box.height > LONG * text.em]
    return _recast(texts, turned, Role.Y_LABEL) if len(turned) == 1 and len(left) < FEWEST else texts


def _with_wrapped_ticks(texts: list[TextBox], area: Box) -> list[TextBox]:
    """The last lines of a wrapped tick label pass for the axis' label, but are centred on the tick's first."""
    for line in sorted((text for text in texts if text.role == Role.X_LABEL), key=lambda text: text.box.top):
        ticks = [text for text in texts if text.role == Role.X_TICK and text.frame[0, 0] > LEVEL]
        above = [tick for tick in ticks if follows(tick, line, NEXT_LINE)]
        centred = len(above) == 1 and abs(above[0].box.centre - line.box.centre)[0] < IN_LINE * line.em
        if centred and abs(line.box.centre - area.centre)[0] > OFF_CENTRE * line.em:
            texts = _recast(texts, [line], Role.X_TICK)
    return texts


def _with_groups(texts: list[TextBox], area: Box) -> list[TextBox]:
    """An axis has one label. Several side by side under its tick labels are the names of groups of those."""
    ticks = [text for text in texts if text.role == Role.X_TICK and text.box.centre[1] > area.centre[1]]
    names = [text for text in texts if text.role in (Role.X_LABEL, Role.GROUP) and text.box.centre[1] > area.centre[1]]
    if not names or len(ticks) < FEWEST:
        return texts
    first = min(names, key=lambda text: text.box.top)
    row = [text for text in names if abs(text.box.centre - first.box.centre)[1] < IN_LINE * text.em]
    row.sort(key=lambda text: text.box.left)
    apart = all(a.box.gap(b.box) > OFF_CENTRE * a.em for a, b in zip(row, row[1:], strict=False))
    within = all(area.left < text.box.centre[0] < area.right for text in row)
    return _recast(texts, row, Role.GROUP) if 1 < len(row) < len(ticks) and apart and within else texts


def _with_row_names(texts: list[TextBox], area: Box) -> list[TextBox]:
    """A forest plot's studies stand in a column of their own, far to the left of its plot area."""
    beside = [
        text
        for text in texts
        if text.role in (*_MISTAKEN, Role.TABLE, Role.Y_TICK)
        and text.frame[0, 0] > LEVEL
        and text.box.right < area.left + text.em
        and area.top < text.box.centre[1] < area.bottom
    ]
    columns = [[other for other in beside if abs(other.box.left - text.box.left) < text.em] for text in beside]
    column = min((own for own in columns if len(own) > FEWEST), key=lambda own: own[0].box.left, default=[])
    spanning = column and np.ptp([text.box.top for text in column]) > area.height / 2
    ticks = sum(text.role == Role.Y_TICK for text in texts if text not in column)
    return _recast(texts, column, Role.Y_TICK) if spanning and ticks < 2 else texts


def with_whole_axes(texts: list[TextBox], area: Box) -> list[TextBox]:
    for correct in _with_row_names, _with_flush_ticks, _with_lone_label, _with_wrapped_ticks, _with_groups:
        texts = correct(texts, area)
    return texts
