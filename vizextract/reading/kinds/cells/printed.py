"""The numbers that are printed in the cells of a heat map."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box, places_of
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.kinds.cells.cells import CLOSE, Cells
from vizextract.reading.kinds.cells.colour_bar import ColourBar, Lookup
from vizextract.reading.kinds.grounds import Sheet, as_on_paper, differences
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox
from vizextract.reading.text.reader import SURE

# Lengths are in pixels.
SMALLEST_CELL, SMALLEST_DIGIT = 11, 4
EDGE, WIDEST_RULE = 1.6, 5.0  # from the edge of a cell: its blur, and a line that runs along it
LETTER_INK, RULE_INK = 45, 8  # levels from a cell's colour
OFF_CENTRE = 0.2  # cells from the middle of a number to that of its cell
FEWEST = 0.1  # the share of the cells that must hold numbers; fewer are stray marks


class Number(NamedTuple):
    """`rounding` is half the value of the last digit."""

    value: float
    rounding: float
    sure: bool


Printed = dict[tuple[int, int], list[Number]]  # by row and column, with the likeliest reading first


def _ink(part: Array, area: Box, cells: Cells) -> Array:
    """How far each pixel is from its cell's colour, leaving out the lines between the cells."""
    ink = differences(part, cells.redrawn(area))
    for edges, lines in ((cells.across - area.left, ink.T), (cells.down - area.top, ink)):
        away = abs(np.arange(len(lines))[:, None] + 0.5 - edges).min(axis=1)
        lines[(away < EDGE) | ((away < WIDEST_RULE) & (np.quantile(lines, 0.35, axis=1) > RULE_INK))] = 0
    return ink


def _line(ink: Array, area: Box, cell: Box) -> TextBox | None:
    own = ink[Box.around(cell.quad - area[:2]).slices]
    if not own.size or own.max() < LETTER_INK:
        return None
    box = Box.around(places_of(own > 0.4 * own.max()) + np.round(cell[:2]))
    centred = (abs(box.centre - cell.centre) < OFF_CENTRE * np.array([cell.width, cell.height])).all()
    return (
        TextBox(box.grown(0.5 + 0.14 * box.height).quad, Role.VALUE)
        if centred and box.height > SMALLEST_DIGIT
        else None
    )


def _number(text: str, confidence: float) -> Number | None:
    value, digits = parse_number(text), text.partition(".")[2].lower().partition("e")[0]
    if value is None:
        return None
    step = 10.0 ** -sum(map(str.isdigit, digits))
    return Number(
        value,
        0.5 * step * (10 ** np.floor(np.log10(abs(value))) if "e" in text.lower() and value else 1),
        confidence > SURE,
    )


def read_printed(sheet: Sheet, area: Box, cells: Cells) -> Printed:
    if cells.smooth or min(np.diff(cells.across).min(), np.diff(cells.down).min()) < SMALLEST_CELL:
        return {}
    ink = _ink(sheet.image[area.slices], area, cells)
    lines = {
        place: _line(ink, area, cells.box_of(*np.array(place)[:, None])) for place in np.ndindex(cells.mixed.shape)
    }
    if sum(map(bool, lines.values())) < FEWEST * len(lines):
        return {}
    image = sheet.image.copy()
    image[area.slices] = as_on_paper(ink, sheet.paper)
    reader = replace(sheet, picture=replace(sheet.picture, image=image)).reader
    found = {
        (row, column): [_number(*one) for one in reader.readings(line)] for (row, column), line in lines.items() if line
    }
    return {place: numbers for place, own in found.items() if (numbers := list(filter(None, own)))}


def against_colours(printed: Printed, found: Lookup, bar: ColourBar) -> tuple[Array, Array]:
    """The number printed in each cell or NaN, and the cells whose colour contradicts that."""
    values, wrong = np.full(found.pixels.shape, np.nan), np.zeros(found.pixels.shape, bool)
    for place, numbers in printed.items():
        low, high = bar.span(found.pixels[place], max(CLOSE, found.spread[place] / 2 + CLOSE / 3))
        fitting = [one for one in numbers if low - one.rounding <= one.value <= high + one.rounding]
        values[place], wrong[place] = (fitting or numbers)[0].value, not fitting
    return values, wrong
