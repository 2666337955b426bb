"""Completes a legend with the swatches that only the mark network saw."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box, dilated, regions
from vizextract.reading.layout.blocks import legend_entries
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import LegendEntry, TextBox
from vizextract.reading.scene import maps
from vizextract.reading.scene.prior import Prior
from vizextract.reading.scene.view import View

# Lengths are in ems.
TALLEST, WIDEST = 1.9, 6.0
IN_LINE = 0.4
ROW_REACH = 3.0
CORNER = 3.5, 2.0  # across and down
STROKE = 4  # a lone mark this many times wider than high can only be a line's swatch


def _lone_marks(view: View, em: float) -> list[Box]:
    """Small marks that touch no others and are not letters, in the image's pixels."""
    marked = np.maximum(view.masks[maps.LINE], view.masks[maps.MARKER]) > 0.35
    boxes = [
        Box.around(view.to_image(np.column_stack(part[::-1]) + 0.5))
        for part in regions(dilated(marked, 3), 8)
        if len(part[0]) > 20
    ]
    words = [text.box.grown(-0.1 * em) for text in view.panel.texts if text.box.width > 1.5 * em]
    small = [box for box in boxes if box.height < TALLEST * em and box.width < WIDEST * em]
    return [box for box in small if not any(word._replace(left=word.left + em).contains(box.centre) for word in words)]


def _listed_together(a: LegendEntry, b: LegendEntry) -> bool:
    (across, down), em = abs(a.swatch.centre - b.swatch.centre), a.text[0].em
    edges = abs(np.array(a.text[0].box) - b.text[0].box)[::2]
    in_column = 0.7 * em < down < ROW_REACH * em and min(across, edges[0]) < IN_LINE * em and across < 2 * em
    in_row = down < IN_LINE * em and across > 0 and Role.LEGEND in (a.text[0].role, b.text[0].role)
    return bool(in_column or (in_row and a.text[0].box.gap(b.swatch) < ROW_REACH * em))


def _in_corner(entry: LegendEntry, area: Box) -> bool:
    """Whether a word and a mark stand exactly in a row, where a legend of one entry would."""
    text = entry.text[0]
    insets = abs(np.subtract(text.box.joined(entry.swatch), area)).reshape(2, 2).min(axis=0) / text.em
    in_row = abs(entry.swatch.centre - text.box.centre)[1] < IN_LINE / 2 * text.em
    return bool(in_row and text.box.width > 1.6 * text.em and (insets < CORNER).all())


def _is_marker(text: TextBox, markers: Array, area: Box) -> bool:
    """A hollow marker or two can pass for letters."""
    return bool(
        (area.contains(text.box.centre) or text.role not in (Role.X_TICK, Role.Y_TICK, Role.Y_LABEL))
        and text.box.width < 1.4 * text.em * text.box.contains(markers).sum()
    )


def with_whole_legend(view: View, markers: Array) -> View:
    """Adds marks that stand beside a legend's words, or in a column with others beside any words."""
    real = [text for text in view.panel.texts if not _is_marker(text, view.to_image(markers), view.panel.area)]
    view = replace(view, panel=replace(view.panel, texts=tuple(real)))
    texts = [text for text in real if text.role in (Role.LEGEND, Role.LEGEND_TITLE, Role.DIRECT, Role.OTHER)]
    if not texts:
        return replace(view, panel=replace(view.panel, legend=()))
    known = [entry.swatch for entry in view.panel.legend]
    lone = _lone_marks(view, float(np.median([text.em for text in texts])))
    known = [Box.around(np.vstack([box.quad, *(mark.quad for mark in lone if mark.gap(box) == 0)])) for box in known]
    fresh = [mark for mark in lone if all(mark.gap(box) > 0 for box in known)]
    entries = legend_entries(texts, known + fresh)
    detached = [entry for entry in entries if any(mark.gap(entry.swatch) == 0 for mark in lone)]
    strokes = [entry for entry in detached if entry.swatch.width > STROKE * entry.swatch.height]
    kept = [
        entry
        for entry in entries
        if entry in strokes
        or (detached == [entry] and _in_corner(entry, view.panel.area))
        or any(_listed_together(entry, other) or _listed_together(other, entry) for other in entries)
        or (
            entry.text[0].role == Role.LEGEND
            and (entry in detached or not view.panel.area.contains(entry.swatch.centre))
        )
    ]
    prior = Prior(view.prior.count, kind=view.prior.kind, guides=view.prior.guides) if kept else view.prior
    return replace(view, panel=replace(view.panel, legend=tuple(kept)), prior=prior)
