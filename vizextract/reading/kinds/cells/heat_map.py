"""Reads a heat map's values through its colour bar, and checks them against its pixels and its printed numbers."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vizextract.geometry import Array, Box, places_of
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart, Series, Value
from vizextract.model.doubts import Doubt, of_axis
from vizextract.networks import Models
from vizextract.reading.axes.calibrate import AxisFit, AxisFits
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import axis_of
from vizextract.reading.kinds.assemble import assembled
from vizextract.reading.kinds.cells.colour_bar import VAGUE, ColourBar, Lookup
from vizextract.reading.kinds.cells.grid import cell_colors, cell_edges, even_edges, middles, redrawn
from vizextract.reading.kinds.grounds import as_on_paper, differences
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.text.captions import Captions
from vizextract.reading.text.reader import Engine, Reader

GRIDS = (64, 128, 256, 512)  # samples each way of a smooth map; the first that redraws it is taken
# Shares of the colour bar.
CLOSE = 0.03  # between a pixel and the sample that stands for it, or a cell and its printed number
AT_END = 0.01
# Shares of the map.
MOST_UNEXPLAINED, MOST_VAGUE, MOST_CLIPPED = 0.02, 0.03, 0.05
MIXED = 0.3  # the share of a cell that may have another colour
BLANK = 3  # levels from the paper to a cell that was left out
CENTRED = 0.3  # cells from a label to the middle of its cell
SMALLEST_PRINTED = 11  # pixels across a cell that can hold a number


@dataclass(frozen=True, eq=False)
class Cells:
    """A map as (rows, columns) colours between edges, which are in the pixels of the picture."""

    across: Array
    down: Array
    colors: Array
    found: Lookup
    smooth: bool
    unexplained: Array  # the cells that differ from their redrawing

    @property
    def centres(self) -> Array:
        return np.dstack(np.meshgrid(middles(self.across), middles(self.down)))

    def box_of(self, chosen: Array) -> Box:
        rows, columns = np.nonzero(chosen)
        return Box(
            self.across[columns.min()], self.down[rows.min()], self.across[columns.max() + 1], self.down[rows.max() + 1]
        )


def _label_pitch(fit: AxisFit) -> float:
    named = fit.scale is None and len(fit.ticks) > 1
    return float(np.median(np.diff([tick.pixel for tick in fit.ticks]))) if named else np.inf


def _smooth(part: Array, area: Box, edges: list[Array | None], bar: ColourBar) -> Cells:
    """An even grid along each axis that has no cells, made finer until it redraws the map."""
    pixels = bar.lookup(part[:: len(part) // 512 + 1, :: part.shape[1] // 512 + 1])
    if 0 < (~pixels.on_ramp).mean() < 0.3:  # contours, ticks and notes hide a little of the map
        part = np.where(
            cv2.resize(pixels.on_ramp.view(np.uint8), part.shape[1::-1])[..., None], part, cv2.medianBlur(part, 7)
        )
    length = abs(np.ptp(bar.ends))
    for count in GRIDS:
        across, down = (
            even_edges(side, count) if own is None else own for side, own in zip(part.shape[1::-1], edges, strict=True)
        )
        colors = part[middles(down).astype(int)][:, middles(across).astype(int)]
        found = bar.lookup(colors)
        again = cv2.resize(found.pixels.astype(np.float32), pixels.pixels.shape[::-1])
        differing = (abs(again - pixels.pixels) > CLOSE * length) & pixels.on_ramp
        if differing.mean() < 2 * MOST_UNEXPLAINED or count >= max(part.shape[:2]):
            break
    return Cells(across + area.left, down + area.top, colors, found, True, np.zeros(colors.shape[:2], bool))


def find_cells(image: Array, panel: Panel, fits: AxisFits, bar: ColourBar) -> Cells:
    area, lettered = panel.area, np.zeros(image.shape[:2], bool)
    for text in (text for text in panel.texts if area.contains(text.box.centre)):
        lettered[text.box.grown(0.15 * text.em).slices] = True
    part, lettered = image[area.slices], lettered[area.slices]
    views = ((part, lettered, fits.across), (np.ascontiguousarray(part.swapaxes(0, 1)), lettered.T, fits.upright))
    across, down = (cell_edges(own, mask, _label_pitch(fit)) for own, mask, fit in views)
    if across is not None and down is not None:
        colors, mixed = cell_colors(part, across, down, lettered)
        if (mixed > MIXED).mean() < 0.5 or not (fits.across.scale and fits.upright.scale):
            return Cells(across + area.left, down + area.top, colors, bar.lookup(colors), False, mixed > MIXED)
    named = [edges if fit.scale is None else None for edges, fit in ((across, fits.across), (down, fits.upright))]
    return _smooth(part, area, named, bar)


def _axis(name: str, fit: AxisFit, edges: Array, place: Box) -> tuple[Scale | Categories | None, list[Doubt]]:
    """Categories where the labels are words or every cell has its own; otherwise the axis' scale."""
    centres, ticks = middles(edges), np.array([tick.pixel for tick in fit.ticks])
    slots = np.searchsorted(edges[1:-1], ticks)
    placed = (abs(ticks - centres[slots]) < np.maximum(CENTRED * np.diff(edges)[slots], 3)).all() and len(
        set(slots)
    ) == len(slots)
    if fit.scale and not (placed and len(slots) == len(centres)):
        return fit.scale, [of_axis(name, doubt.at(place)) for doubt in fit.scale.doubts]
    numeric = np.mean([parse_number(tick.text) is not None for tick in fit.ticks] or [True]) > 0.7
    if numeric and not (placed and len(slots)):
        return None, [of_axis(name, Doubt("axis_unread", "has no readable tick values", box=place))]
    texts = dict(zip(slots.tolist(), (tick.text for tick in fit.ticks), strict=True))
    steps = np.diff(slots)
    regular = placed and len(set(steps)) <= 1 and max(slots[0], len(centres) - 1 - slots[-1]) < steps.max(initial=1)
    doubt = Doubt("category_labels", "has labels that do not line up with the cells, so one may be missing", box=place)
    return Categories(centres, [texts.get(slot) for slot in range(len(centres))]), [] if regular else [
        of_axis(name, doubt)
    ]


def _coordinates(scale: Scale | Categories, edges: Array) -> list[Value]:
    if isinstance(scale, Categories):
        return list(scale.labels)
    return [scale.written(value) for value in scale.values(middles(edges))]


def _printed(
    picture: Picture, area: Box, cells: Cells, paper: Array, models: Models, engine: Engine
) -> dict[tuple[int, int], list[str]]:
    """What may be written in each cell, likeliest first."""
    if cells.smooth or min(np.diff(cells.across).min(), np.diff(cells.down).min()) < SMALLEST_PRINTED:
        return {}
    image = picture.image.copy()
    part = image[area.slices]
    ink = differences(part, redrawn(cells.colors, cells.across - area.left, cells.down - area.top, part.shape))
    for edges, lines in ((cells.across - area.left, ink.T), (cells.down - area.top, ink)):
        near = abs(np.arange(len(lines))[:, None] + 0.5 - edges).min(axis=1) < 4
        lines[
            near & (np.quantile(lines, 0.35, axis=1) > 8)
            | (abs(np.arange(len(lines))[:, None] + 0.5 - edges).min(axis=1) < 1.6)
        ] = 0
    part[:] = as_on_paper(ink, paper)
    reader, texts = Reader(replace(picture, image=image), models, engine), {}
    centres = cells.centres
    for row, column in np.ndindex(cells.colors.shape[:2]):
        cell = Box(cells.across[column], cells.down[row], cells.across[column + 1], cells.down[row + 1])
        own = ink[Box.around(cell.quad - area[:2]).slices]
        if own.size and own.max() > 45 and (letters := own > own.max() * 0.4).sum() > 8:
            box = Box.around(places_of(letters) + np.round(cell[:2]))
            if box.height > 4 and box.grown(box.height).contains(centres[row, column]):
                line = TextBox(box.grown(0.5 + 0.14 * box.height).quad, Role.VALUE)
                texts[row, column] = [one.text for one in (*reader.readings(line),)]
    return texts


def _with_printed(
    cells: Cells, texts: dict[tuple[int, int], list[str]], bar: ColourBar, scale: Scale
) -> tuple[Array, Array]:
    """The number printed in each cell or NaN, and where that contradicts the cell's colour."""
    printed, wrong = np.full(cells.colors.shape[:2], np.nan), np.zeros(cells.colors.shape[:2], bool)
    length = np.ptp(bar.ends)
    for place, readings in texts.items():
        numbers = [(number, text) for text in readings if (number := parse_number(text)) is not None]
        if not numbers:
            continue
        slack = max(CLOSE, cells.found.spread[place] / 2) * length
        ends = cells.found.pixels[place] + np.array([-slack, slack])
        ends[ends < bar.ends[0]], ends[ends > bar.ends[1]] = bar.ends[0] - 100 * length, bar.ends[1] + 100 * length
        low, high = np.sort(scale.values(ends))
        fitting = [number for number, text in numbers if low - _rounding(text) <= number <= high + _rounding(text)]
        printed[place], wrong[place] = (fitting or [numbers[0][0]])[0], not fitting
    return printed, wrong


def _rounding(text: str) -> float:
    return 0.5 * 10.0 ** -sum(letter.isdigit() for letter in text.partition(".")[2])


def _cell_doubts(cells: Cells, kept: Array, blank: Array, unconfirmed: Array, wrong: Array) -> list[Doubt]:
    found, share = cells.found, MOST_UNEXPLAINED * cells.smooth
    cases = [
        (wrong, 0.0, "printed_value", "have a colour that does not fit the number printed on them"),
        (
            kept & ~found.on_ramp,
            share,
            "off_ramp",
            "have a colour that is not on the colour bar, so they have no value",
        ),
        (kept & cells.unexplained, MOST_UNEXPLAINED / 2, "off_color", "are not of one colour"),
        (
            unconfirmed & found.on_ramp & (found.spread > VAGUE),
            MOST_VAGUE,
            "vague_color",
            "have a colour that stands for a wide range of values",
        ),
        (
            unconfirmed & blank,
            MOST_VAGUE * (1 + 30 * cells.smooth),
            "blank_cells",
            "have the colour of the paper, so they may be missing values",
        ),
    ]
    return [
        Doubt(code, f"{chosen.sum()} of {kept.sum()} cells {clause}", box=cells.box_of(chosen))
        for chosen, most, code, clause in cases
        if chosen.sum() > most * kept.sum()
    ]


def read_heat_map(
    picture: Picture,
    panel: Panel,
    captions: Captions,
    fits: AxisFits,
    bar: ColourBar,
    paper: Array,
    models: Models,
    engine: Engine,
) -> Chart:
    cells = find_cells(picture.image, panel, fits, bar)
    (x, x_doubts), (y, y_doubts) = (
        _axis(name, fit, edges, fit.place(panel.area, axis))
        for axis, (name, fit, edges) in enumerate((("x", fits.across, cells.across), ("y", fits.upright, cells.down)))
    )
    series, notes = [], []
    if x and y and (scale := bar.fit.scale):
        blank = differences(cells.colors, paper) <= BLANK
        printed, wrong = _with_printed(cells, _printed(picture, panel.area, cells, paper, models, engine), bar, scale)
        stated = np.isfinite(printed)
        kept = stated | ~(blank & (cells.found.distance > 2 * BLANK))
        values = np.array(bar.numbers(cells.found), object).reshape(kept.shape)
        values[stated & ~wrong] = printed[stated & ~wrong].tolist()
        xs, ys = _coordinates(x, cells.across), _coordinates(y, cells.down)
        rows, columns = (own.tolist() for own in np.nonzero(kept))
        at_end = abs(cells.found.pixels[..., None] - bar.ends).min(axis=-1) < AT_END * np.ptp(bar.ends) + 1
        if (clipped := (at_end & kept & ~stated).sum()) > max(MOST_CLIPPED * kept.sum(), 2):
            notes.append(
                f"{clipped} cells have the colour of an end of the colour bar, so their values may lie beyond it."
            )
        series.append(
            Series(
                name=None,
                mark="cell",
                color=hex_color(bar.colors(np.array([np.mean(bar.ends)]))),
                relation="neutral",
                spearman=0.0,
                confidence=1.0,
                points=tuple((xs[column], ys[row]) for row, column in zip(rows, columns, strict=True)),
                pixels=cells.centres[kept],
                status="review",
                doubts=tuple(_cell_doubts(cells, kept, blank, kept & ~stated, wrong)),
                z=tuple(values[kept].tolist()),
                printed=tuple(one if np.isfinite(one) else None for one in printed[kept].tolist())
                if stated.any()
                else None,
            )
        )
    texts = [*bar.lines, TextBox(bar.box.quad, Role.OTHER), *(text for text in panel.texts if text.role != Role.OTHER)]
    axes = axis_of(fits.across, x), axis_of(fits.upright, y)
    chart = assembled(
        picture, panel.area, texts, captions.title, *axes, tuple(series), x_doubts + y_doubts + bar.doubts
    )
    return replace(chart, z_axis=bar.axis, panel=captions.letter, notes=tuple(notes), facets=panel)
