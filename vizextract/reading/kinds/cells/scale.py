"""Reads the numbers and the name of a colour bar."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box, runs
from vizextract.reading.axes.calibrate import AxisFit, calibrate
from vizextract.reading.kinds.cells.colour_bar import ColourBar
from vizextract.reading.kinds.cells.strips import lengthwise
from vizextract.reading.kinds.grounds import Sheet, differences
from vizextract.reading.layout.blocks import paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, Panel, TextBox, block_box
from vizextract.reading.text.captions import Captions
from vizextract.reading.text.reader import Reader

MARK = 20.0  # levels from a tick mark to what lies beside it
LABEL_REACH, NAME_REACH, MARK_REACH = 2.0, 2.5, 0.45  # ems


def _tick_labels(box: Box, texts: list[TextBox], along: int) -> list[TextBox]:
    """The lines hard against whichever side of the bar has more of them."""
    sides: dict[bool, list[TextBox]] = {False: [], True: []}
    for text in texts:
        centre, size = text.box.centre, text.seen_from(text).width
        within = box[along] - 0.7 * text.em < centre[along] < box[along + 2] + 0.7 * text.em
        beside = not box[1 - along] < centre[1 - along] < box[3 - along] and box.gap(text.box) < LABEL_REACH * text.em
        turned_name = abs(text.frame[along, 0]) > 0.98 and along and size > 2 * text.em
        if within and beside and size < 7 * text.em and not turned_name and text.role != Role.Z_LABEL:
            sides[bool(centre[1 - along] > box.centre[1 - along])].append(text)

    def merit(lines: list[TextBox]) -> float:
        nearest = min((box.gap(text.box) / text.em for text in lines), default=0)
        return min(len(lines), 3) + 2 * sum(text.role == Role.Z_TICK for text in lines) - 2 * nearest

    lines = max(sides.values(), key=merit)
    inner = min((box.gap(text.box) for text in lines), default=0)
    return [text for text in lines if box.gap(text.box) < inner + (1.3 if along else 0.6) * text.em]


def _mark_places(image: Array, box: Box, along: int, reach: float) -> list[Array]:
    """Where thin lines cross each of the columns just inside and just outside the bar's sides."""
    window = Box(*np.round(box.grown(reach))).clipped(Box(0, 0, *image.shape[1::-1]))
    strip = np.ascontiguousarray(lengthwise(image, window, bool(along)))
    size = 2 * round(reach) + 1
    padded = np.pad(strip, ((size // 2, size // 2), (0, 0), (0, 0)), "edge")
    plain = np.median(np.lib.stride_tricks.sliding_window_view(padded, size, axis=0), axis=-1)
    places = []
    for column in differences(strip, plain).T:
        marks = runs(np.flatnonzero(column > MARK), 1)
        places.append(np.array([np.average(run, weights=column[run]) + 0.5 + window[along] for run in marks]))
    return places


def _ink_middle(image: Array, line: TextBox, along: int) -> float:
    part = image[line.box.slices]
    ink = differences(part, np.median(part, axis=(0, 1))) if part.size else np.zeros((1, 1))
    inked = np.flatnonzero((ink > ink.max() / 2).any(axis=along))
    start = line.box.slices[1 - along].start
    return float(start + (inked[0] + inked[-1] + 1) / 2 if len(inked) else line.box.centre[along])


def _tick_places(image: Array, box: Box, lines: list[TextBox], along: int) -> Array:
    """Where the labels point along the bar: at their marks, or without those at their own middles."""
    middles, em = np.array([_ink_middle(image, line, along) for line in lines]), float(np.median([t.em for t in lines]))
    reach = min(max(0.3 * em, 3), min(box.gap(line.box) for line in lines) + 1)
    options = []
    for marks in (marks for marks in _mark_places(image, box, along, max(reach, 3)) if len(marks)):
        shifts = marks[abs(middles[:, None] - marks).argmin(axis=1)] - middles
        met = abs(shifts) < MARK_REACH * em
        if met.sum() >= 2 and len(marks) < 12 * len(lines):
            met &= abs(shifts - np.median(shifts[met])) < 0.15 * em
            options.append(
                (
                    int(met.sum()),
                    -len(marks),
                    middles + np.where(met, shifts, np.median(shifts[met]) if met.any() else 0),
                )
            )
    count, _, places = max(options, key=lambda option: option[:2], default=(0, 0, middles))
    return places if count >= max(2, len(lines) - 2) else middles


def _name(box: Box, ticks: list[TextBox], texts: list[TextBox], along: int) -> Block:
    """The text that runs along the bar, or stands at its start."""
    whole = box.joined(block_box(tuple(ticks))) if ticks else box

    def suits(text: TextBox) -> bool:
        centre = text.box.centre
        of_the_plot = text.role in (Role.X_LABEL, Role.Y_LABEL, Role.TITLE) and centre[1 - along] < box[1 - along]
        if of_the_plot or text in ticks or text.role in (Role.X_TICK, Role.MULTIPLIER):
            return False
        alongside = abs(text.frame[along, 0]) > 0.98 and box[along] < centre[along] < box[along + 2]
        beside_start = text.box[1 - along] < whole[3 - along] and text.box[3 - along] > box[1 - along]
        at_start = beside_start and text.box[along + 2] < box[along] + text.em / 2
        return bool((alongside or at_start) and whole.gap(text.box) < NAME_REACH * text.em)

    def distance(block: Block) -> float:
        return whole.gap(block_box(block)) - NAME_REACH * block[0].em * (block[0].role == Role.Z_LABEL)

    return min(paragraphs([text for text in texts if suits(text)]), key=distance, default=())


def _with_marks(image: Array, box: Box, paper: Array) -> Box:
    """The box round a bar, its outline and its tick marks, which end at the first clear line beside it."""
    along, sides = int(box.height > box.width), list(box.grown(2))
    reach = round(min(box.width, box.height)) + 4
    window = box.grown(reach).clipped(Box(0, 0, *image.shape[1::-1]))
    inked = differences(np.ascontiguousarray(lengthwise(image, window, bool(along))), paper) > 2 * MARK
    first, last = (round(box[side] - window[side % 2]) for side in (along, along + 2))
    clear = np.flatnonzero(~inked[max(first - 2, 0) : last + 2].any(axis=0)) + window[1 - along]
    sides[1 - along] = max(clear[clear < box[1 - along]], default=sides[1 - along])
    sides[3 - along] = min(clear[clear >= box[3 - along]], default=sides[3 - along])
    return Box(*sides)


def without_bars(sheet: Sheet, bars: list[ColourBar]) -> Sheet:
    """The sheet with the bars rubbed out, so that no tick mark is read as a minus sign."""
    image = sheet.image.copy()
    for bar in bars:
        image[_with_marks(sheet.image, bar.box, sheet.paper).slices] = sheet.paper
    return replace(sheet, picture=replace(sheet.picture, image=image))


def read_bar(bar: ColourBar, image: Array, texts: list[TextBox], like: Panel, reader: Reader) -> ColourBar:
    """The bar with its numbers, which are calibrated as those at the side of a plot area are.

    `image` shows the bar, and `reader` reads a picture without it.
    """
    box, along = bar.box, int(bar.box.height > bar.box.width)
    lines = _tick_labels(box, texts, along)
    name = _name(box, lines, texts, along)
    fit = AxisFit(reader.text(name), [], None)
    if len(lines) > 1:
        ticks = np.tile(box.centre, (len(lines), 1))
        ticks[:, along] = _tick_places(image, box, lines, along)
        labels = [TextBox(line.quad, Role.Y_TICK if along else Role.X_TICK) for line in lines]
        near = [text for text in texts if text not in lines and text.box.gap(box) < NAME_REACH * text.em]
        factors = [text for text in near if text.role == Role.MULTIPLIER]
        factors += [TextBox(text.quad, Role.Z_LABEL) for text in near if along and text.box.bottom < box.top]
        panel = replace(like, area=box, box=box, texts=(*labels, *factors), x_ticks=ticks, y_ticks=ticks, legend=())
        fits = calibrate(panel, Captions(None, fit.label, None, fit.label, None), reader)
        fit = replace(fits.upright if along else fits.across, label=fit.label)
    return replace(bar, fit=fit, lines=(*lines, *name))
