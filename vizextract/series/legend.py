"""Completes a legend with the swatches that only the mark network saw."""

from dataclasses import replace

import numpy as np

from vizextract.facets.blocks import legend_entries
from vizextract.facets.maps import Role
from vizextract.facets.panel import LegendEntry
from vizextract.geometry import Box, dilated, regions
from vizextract.series import maps
from vizextract.series.view import View

# Lengths are in ems.
TALLEST, WIDEST = 1.9, 6.0
IN_LINE = 0.4
ROW_REACH = 3.0


def _lone_marks(view: View, em: float) -> list[Box]:
    """Small marks that touch no others and are not letters, in the image's pixels."""
    marked = np.maximum(view.masks[maps.LINE], view.masks[maps.MARKER]) > 0.35
    boxes = [Box.around(view.to_image(np.column_stack(part[::-1]) + 0.5)) for part in regions(dilated(marked, 3), 8) if len(part[0]) > 20]
    words = [text.box.grown(-0.1 * em) for text in view.panel.texts if text.box.width > 1.5 * em]
    small = [box for box in boxes if box.height < TALLEST * em and box.width < WIDEST * em]
    return [box for box in small if not any(word._replace(left=word.left + em).contains(box.centre) for word in words)]


def _listed_together(a: LegendEntry, b: LegendEntry) -> bool:
    (across, down), em = abs(a.swatch.centre - b.swatch.centre), a.text[0].em
    in_column = across < IN_LINE * em and 0.7 * em < down < ROW_REACH * em
    edges = abs(np.array(a.text[0].box) - b.text[0].box)[::2]
    return bool(in_column and edges.min() < IN_LINE * em)


def with_whole_legend(view: View) -> View:
    """Adds marks that stand beside a legend's words, or in a column with others beside any words."""
    texts = [text for text in view.panel.texts if text.role in (Role.LEGEND, Role.LEGEND_TITLE, Role.DIRECT, Role.OTHER)]
    if not texts:
        return view
    known = [entry.swatch for entry in view.panel.legend]
    lone = _lone_marks(view, float(np.median([text.em for text in texts])))
    known = [Box.around(np.vstack([box.quad, *(mark.quad for mark in lone if mark.gap(box) == 0)])) for box in known]
    fresh = [mark for mark in lone if all(mark.gap(box) > 0 for box in known)]
    entries = legend_entries(texts, known + fresh)
    kept = [
        entry
        for entry in entries
        if entry.swatch in known or entry.text[0].role == Role.LEGEND or any(_listed_together(entry, other) for other in entries)
    ]
    return replace(view, panel=replace(view.panel, legend=tuple(kept)))
