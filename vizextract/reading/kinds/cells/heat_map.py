"""Reads a heat map's values through its colour bar, and says what is in doubt about them."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.model.chart import Chart, Series, Value
from vizextract.model.doubts import Doubt, of_axis
from vizextract.reading.axes.calibrate import AxisFit, AxisFits
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import axis_of
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.kinds.assemble import assembled
from vizextract.reading.kinds.cells.cells import Cells, find_cells, middles
from vizextract.reading.kinds.cells.colour_bar import OFF_RAMP, VAGUE, VAGUE_COLOR, ColourBar
from vizextract.reading.kinds.cells.printed import Printed, against_colours, read_printed
from vizextract.reading.kinds.grounds import Sheet, differences
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.text.captions import Captions

# Shares of the cells.
MOST_OVERDRAWN, MOST_MIXED, MOST_VAGUE, MOST_CLIPPED = 0.02, 0.01, 0.03, 0.05
MOST_PRINTED = 0.5  # from which a map is read without its colour bar
# Levels of colour.
BLANK = 3  # from the paper to a cell that was left out
NOT_ON_BAR = 6, 12  # from the paper to the bar, if that is no value; the second holds at an end, which is blurred
CENTRED = 0.3  # cells from a label to the middle of its cell
LEGIBLE = 0.5  # the least confidence in a letter of a label
NO_BAR = Doubt("no_colour_bar", "It is a heat map with no colour bar, so its colours give no values.")


class Values(NamedTuple):
    """(rows, columns) arrays. `kept` marks the cells that are drawn."""

    z: Array
    printed: Array
    kept: Array
    doubts: list[Doubt]
    notes: tuple[str, ...] = ()


def odd_labels(ticks: list[Tick]) -> list[Tick]:
    """Labels that may be misread: faint ones, twins, and one that breaks a pattern such as S1, S2, SS."""
    texts = [tick.text for tick in ticks]
    forms = [re.sub(r"\d+", "0", text) for text in texts]
    usual = max(forms, key=forms.count)
    numbered = "0" in usual and forms.count(usual) >= max(len(forms) - 1, 3)
    lengths = {len(text) for text, form in zip(texts, forms, strict=True) if form == usual}
    return [
        tick
        for tick, form in zip(ticks, forms, strict=True)
        if tick.readings[0].confidence < LEGIBLE
        or texts.count(tick.text) > 1
        or (numbered and form != usual and len(tick.text) in lengths)
    ]


def _axis(name: str, fit: AxisFit, edges: Array, place: Box) -> tuple[Scale | Categories | None, list[Doubt]]:
    """Categories where the labels are words or every cell has its own; otherwise the axis' scale."""
    centres, ticks = middles(edges), np.array([tick.pixel for tick in fit.ticks])
    slots = np.searchsorted(edges[1:-1], ticks)
    centred = abs(ticks - centres[slots]) < np.maximum(CENTRED * np.diff(edges)[slots], 3)
    placed = bool(centred.all()) and len(set(slots)) == len(slots) > 0
    if fit.scale and not (placed and len(slots) == len(centres)):
        return fit.scale, [of_axis(name, doubt.at(place)) for doubt in fit.scale.doubts]
    numeric = sum(parse_number(tick.text) is not None for tick in fit.ticks) >= 0.7 * len(ticks)
    if numeric and not placed:
        return None, [of_axis(name, Doubt("axis_unread", "has no readable tick values", box=place))]
    texts, steps = dict(zip(slots.tolist(), (tick.text for tick in fit.ticks), strict=True)), np.diff(slots)
    categories = Categories(centres, [texts.get(slot) for slot in range(len(centres))])
    if placed and len(set(steps)) <= 1 and max(slots[0], len(centres) - 1 - slots[-1]) < steps.max(initial=1):
        clauses = [(f"has a label that reads unsurely as {tick.text!r}", tick.box) for tick in odd_labels(fit.ticks)]
        return categories, [of_axis(name, Doubt("category_labels", clause, box=box)) for clause, box in clauses]
    clause = "has labels that do not line up with the cells, so one may be missing"
    return categories, [of_axis(name, Doubt("category_labels", clause, box=place))]


def _coordinates(scale: Scale | Categories, edges: Array) -> list[Value]:
    if isinstance(scale, Categories):
        return list(scale.labels)
    return [scale.written(value) for value in scale.values(middles(edges))]


def _about(cells: Cells, chosen: Array, most: float, doubt: Doubt) -> list[Doubt]:
    """The doubt, if it concerns more than a share of the cells."""
    if chosen.mean() <= most:
        return []
    message = f"{chosen.sum()} of its {chosen.size} cells {doubt.message}"
    return [replace(doubt, message=message, box=cells.box_of(*np.nonzero(chosen)))]


def _by_colour(cells: Cells, numbers: Printed, bar: ColourBar, paper: Array) -> Values:
    found, blank = bar.lookup(cells.colors), differences(cells.colors, paper) <= BLANK
    printed, wrong = against_colours(numbers, found, bar)
    bare, at_end = np.isnan(printed), bar.at_an_end(found)
    kept = ~(bare & blank & (found.distance > np.where(at_end | cells.smooth, NOT_ON_BAR[1], NOT_ON_BAR[0])))
    z = np.where(bare | wrong, bar.numbers(found), printed)
    misprint = Doubt("printed_value", "have a colour that does not fit the number printed on them")
    missing = Doubt("blank_cells", "have the colour of the paper, so they may be missing values")
    doubts = [
        *_about(cells, wrong, 0, misprint),
        *_about(cells, kept & np.isnan(z), MOST_OVERDRAWN * cells.smooth, OFF_RAMP),
        *_about(cells, kept & cells.mixed, MOST_MIXED, Doubt("off_color", "are not of one colour")),
        *_about(cells, kept & bare & found.on_ramp & (found.spread > VAGUE), MOST_VAGUE, VAGUE_COLOR),
        *_about(cells, kept & bare & blank, 1 if cells.smooth else max(MOST_VAGUE, 1.5 / kept.size), missing),
    ]
    clipped = int((at_end & kept & bare).sum())
    note = f"{clipped} cells have the colour of an end of the colour bar, so their values may lie beyond it."
    return Values(z, printed, kept, doubts, (note,) if clipped > max(MOST_CLIPPED * kept.size, 2) else ())


def _by_print(cells: Cells, numbers: Printed, paper: Array) -> Values | None:
    """Without a colour bar, the printed numbers are all that there is."""
    printed = np.full(cells.mixed.shape, np.nan)
    for place, readings in numbers.items():
        printed[place] = readings[0].value
    kept = np.isfinite(printed) | (differences(cells.colors, paper) > BLANK)
    if len(numbers) <= MOST_PRINTED * kept.sum():
        return None
    clause = "its values are the printed numbers, and no colour bar confirms them"
    return Values(printed, printed, kept, [Doubt("no_colour_bar", clause, box=cells.box_of(*np.nonzero(kept)))])


def _entries(values: Array) -> tuple[float | None, ...]:
    entries = values.astype(object)
    entries[np.isnan(values)] = None
    return tuple(entries.tolist())


def _series(cells: Cells, values: Values, x: Scale | Categories, y: Scale | Categories) -> Series:
    xs, ys, kept = _coordinates(x, cells.across), _coordinates(y, cells.down), values.kept
    rows, columns = (own.tolist() for own in np.nonzero(kept))
    return Series(
        name=None,
        mark="cell",
        color=hex_color(cells.colors[kept][:: len(rows) // 1000 + 1]),
        relation="neutral",
        spearman=0.0,
        confidence=1.0,
        points=tuple((xs[column], ys[row]) for row, column in zip(rows, columns, strict=True)),
        pixels=cells.centres[kept],
        status="review",
        doubts=tuple(values.doubts),
        z=_entries(values.z[kept]),
        printed=_entries(values.printed[kept]) if np.isfinite(values.printed).any() else None,
    )


def read_heat_map(sheet: Sheet, panel: Panel, captions: Captions, fits: AxisFits, bar: ColourBar | None) -> Chart:
    """It is `uncalibrated` where an axis or the colour bar cannot be read."""
    area, cells = panel.area, find_cells(sheet.image, panel, fits, bar)
    across, down = (cells.across, cells.down) if cells else (np.array(area[::2]), np.array(area[1::2]))
    x, x_doubts = _axis("x", fits.across, across, fits.across.place(area, 0))
    y, y_doubts = _axis("y", fits.upright, down, fits.upright.place(area, 1))
    values, series = None, []
    if cells and x and y:
        numbers = read_printed(sheet, area, cells)
        calibrated = bar and bar.fit.scale
        values = (
            _by_colour(cells, numbers, bar, sheet.paper)
            if bar and calibrated
            else _by_print(cells, numbers, sheet.paper)
        )
        series = [_series(cells, values, x, y)] if values and values.kept.any() else []
    doubts = [*(bar.doubts if bar else [] if series else [NO_BAR.at(area)]), *x_doubts, *y_doubts]
    parts = [text.box for text in panel.texts if text.role != Role.OTHER] + ([bar.extent] if bar else [])
    axes = axis_of(fits.across, x), axis_of(fits.upright, y)
    chart = assembled(sheet.picture, area, parts, captions.title, *axes, tuple(series), doubts)
    notes = values.notes if values else ()
    return replace(chart, z_axis=bar.axis if bar else None, panel=captions.letter, notes=notes, facets=panel)
