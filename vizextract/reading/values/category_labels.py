"""The labels of categories where the facet network missed them or ran them together, and their outer level."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.scales import Categories
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.layout.blocks import paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox, block_box
from vizextract.reading.text.glyphs import glyph_boxes
from vizextract.reading.text.reader import LEGIBLE, Reader

# Lengths are in ems.
BELOW = 0.15, 2.2  # from the plot area: where labels are looked for if none was found
BARE = 4.0  # from the plot area: the strip that is blank where no labels are drawn
TALL = 0.4  # the least height of a letter, which a tick mark or a speck lacks
OWN_LABEL = 0.25  # of the pitch: the furthest that a label's middle stands from its category
MOST_WRITTEN = 0.85  # the share of categories with text under them, from which each has its own label
SHORT_LABEL, UNSURE = 3, 0.55  # letters, and the recogniser's confidence in such a label that leaves a doubt
MOST_GROUPED = 120  # categories
OFF_GROUP = 0.4  # of the pitch: the furthest that a group's name stands from the middle of its categories
RAGGED = 1.4  # the widest step between labels that touch, over the narrowest
TOUCHING = Doubt("category_labels", "has labels that run into each other")
NOT_FOUND = Doubt("category_labels", "has categories whose labels were not found")


def _band(panel: Panel, ticks: list[Tick], em: float) -> tuple[float, float] | None:
    """The top and bottom of the row of level labels under the plot area."""
    lines = [tick.line for tick in ticks if tick.line]
    if any(line.frame[0, 0] < 0.98 for line in lines):
        return None
    if lines:
        return float(np.median([line.box.top for line in lines])), float(np.median([line.box.bottom for line in lines]))
    return None if ticks else (panel.area.bottom + BELOW[0] * em, panel.area.bottom + BELOW[1] * em)


def _line_in(slot: Box, em: float, image: Array) -> TextBox | None:
    """The first row of letters that lies wholly in a box."""
    glyphs = [box for box in glyph_boxes(image, slot.grown(TALL * em)) if slot.contains(box.centre)]
    tall = [box for box in glyphs if TALL * em < box.height < 1.6 * em and min(box.width, box.height) > 0.08 * em]
    if not tall:
        return None
    first = min(tall, key=lambda box: box.top)
    row = Box.around(
        np.vstack([box.quad for box in glyphs if first.top - em / 4 < box.centre[1] < first.bottom + em / 4])
    )
    middle, half = row.centre[1], max(row.height, em) / 2
    return TextBox(Box(row.left, middle - half, row.right, middle + half).quad, Role.X_TICK)


def _under(categories: Categories, ticks: list[Tick], panel: Panel, reader: Reader) -> Categories:
    """Labels read slot by slot, for the categories that have none, or share one that spans many."""
    pixels, ems = categories.pixels, [text.em for text in panel.with_role(Role.X_TICK, Role.Y_TICK)]
    if len(pixels) < 2 or not ems or not (band := _band(panel, ticks, em := float(np.median(ems)))):
        return categories
    half, labels, doubts = np.diff(pixels).min() / 2, list(categories.labels), list(categories.doubts)
    spans = [(pixels > tick.box.left) & (pixels < tick.box.right) for tick in ticks if tick.box]
    shared = np.any([np.zeros(len(pixels), bool), *(span for span in spans if span.sum() > 1)], axis=0)
    # The labels of a sparse axis span several categories too, but leave others bare.
    written = shared | np.array([label is not None for label in labels])
    run_together = written.mean() > MOST_WRITTEN and (len(ticks) < 3 or (written & ~shared).mean() > 0.5)
    for index, (at, label, covered) in enumerate(zip(pixels, categories.labels, shared, strict=True)):
        if not (run_together if covered else label is None):
            continue
        line = _line_in(Box(at - half, band[0], at + half, band[1]), em, reader.image)
        if line is None or abs(line.box.centre[0] - at) > 2 * half * OWN_LABEL:
            continue
        if not covered and any(tick.box and tick.box.gap(line.box) < TALL * em / 2 for tick in ticks):
            continue
        reading = reader.in_words(line)
        if reading.text and reading.confidence > LEGIBLE:
            labels[index] = reading.text
        else:
            doubts.append(Doubt("category_labels", "has a label that could not be read", box=line.box))
    return replace(categories, labels=labels, doubts=tuple(doubts))


def _beside(categories: Categories, panel: Panel, tracks_left: float, reader: Reader) -> Categories:
    """Words to the left of horizontal bars that passed for notes."""
    half = np.diff(categories.pixels).min(initial=panel.area.height) / 2
    notes = [line for line in panel.with_role(Role.OTHER, Role.DIRECT, Role.Y_LABEL) if line.box.right < tracks_left]
    notes = [line for line in notes if line.frame[0, 0] > 0.98 and any(map(str.isalpha, reader.in_words(line).text))]
    labels = list(categories.labels)
    for index in (index for index, label in enumerate(labels) if label is None):
        own = [line for line in notes if abs(line.box.centre[1] - categories.pixels[index]) < half]
        blocks = [
            block for block in paragraphs(own) if abs(block_box(block).centre[1] - categories.pixels[index]) < half / 2
        ]
        labels[index] = reader.text(max(blocks, key=lambda block: block_box(block).right, default=()))
    return replace(categories, labels=labels)


def _partition(pixels: Array, names: Array) -> tuple[list[int], float]:
    """The starts of the runs of categories that have the names at their middles, and the worst miss."""
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for name in names:
        reached: dict[int, tuple[float, list[int]]] = {}
        for start, (worst, starts) in best.items():
            for end in range(start + 1, len(pixels) + 1):
                way = max(worst, abs((pixels[start] + pixels[end - 1]) / 2 - name)), [*starts, start]
                reached[end] = min(reached.get(end, way), way)
        best = reached
    worst, starts = best.get(len(pixels), (np.inf, []))
    return starts, worst


def _with_groups(categories: Categories, panel: Panel, axis: int, reader: Reader) -> Categories:
    """Categories in two levels, joined from the outer to the inner."""
    blocks = sorted(paragraphs(panel.with_role(Role.GROUP)), key=lambda block: block_box(block).centre[axis])
    if not 1 < len(blocks) < len(categories.pixels) <= MOST_GROUPED:
        return categories
    boxes, pitch = [block_box(block) for block in blocks], np.median(np.diff(categories.pixels))
    starts, miss = _partition(categories.pixels, np.array([box.centre[axis] for box in boxes]))
    if miss > OFF_GROUP * pitch:
        clause = "has names of groups, but which categories each covers is unclear"
        doubt = Doubt("category_labels", clause, box=boxes[0].joined(boxes[-1]))
        return replace(categories, doubts=(*categories.doubts, doubt))
    labels = list(categories.labels)
    for block, (start, end) in zip(blocks, pairwise([*starts, len(labels)]), strict=True):
        name = reader.text(block)
        labels[start:end] = [" / ".join(filter(None, (name, label))) or None for label in labels[start:end]]
    return replace(categories, labels=labels)


def _is_bare(panel: Panel, axis: int, image: Array) -> bool:
    """Whether nothing is written along the axis, as where a panel was cropped from its figure."""
    area, ems = panel.area, [text.em for text in panel.with_role(Role.X_TICK, Role.Y_TICK, Role.VALUE)]
    em = float(np.median(ems)) if ems else area.height
    under = Box(area.left + em, area.bottom, area.right - em, area.bottom + BARE * em)
    strip = Box(area.left - BARE * em, area.top, area.left, area.bottom - em) if axis else under
    return not any(min(box.width * 2, box.height) > TALL * em for box in glyph_boxes(image, strip))


def _is_unsure(tick: Tick, reader: Reader) -> bool:
    """A slip in a long word leaves it known, but one in a short label or a number makes it another."""
    short = sum(map(str.isalpha, tick.text)) <= SHORT_LABEL
    agreed = tick.line and any(tick.text == own.text and own.confidence > UNSURE for own in reader.readings(tick.line))
    return short and not agreed and tick.readings[0].confidence < UNSURE


def _run_into_each_other(ticks: list[Tick]) -> bool:
    """Whether level labels touch and are unevenly spaced, so that they were cut apart in the wrong places."""
    lines = [tick.line for tick in ticks if tick.line and tick.line.frame[0, 0] > 0.98]
    if len(lines) < max(3, len(ticks)):
        return False
    steps = np.diff([line.box.centre[0] for line in lines])
    gaps = [a.box.gap(b.box) / a.em for a, b in pairwise(lines)]
    return bool(np.median(gaps) < TALL and steps.max() > RAGGED * steps.min())


def labelled(categories: Categories, ticks: list[Tick], panel: Panel, axis: int, reader: Reader) -> Categories:
    """The categories along one axis of the picture, with all of their labels that are drawn."""
    if None in categories.labels:
        left = panel.area.left
        categories = _beside(categories, panel, left, reader) if axis else _under(categories, ticks, panel, reader)
    if not any(categories.labels) and not _is_bare(panel, axis, reader.image):
        categories = replace(categories, doubts=(NOT_FOUND,))
    if _run_into_each_other([tick for tick in ticks if tick.text in categories.labels and not axis]):
        categories = replace(categories, doubts=(*categories.doubts, TOUCHING))
    unsure = [tick for tick in ticks if tick.text in categories.labels and _is_unsure(tick, reader)]
    doubts = [Doubt("category_labels", f"has a label that reads unsurely as {t.text!r}", box=t.box) for t in unsure]
    return _with_groups(replace(categories, doubts=(*categories.doubts, *doubts)), panel, axis, reader)
