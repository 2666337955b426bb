"""Divides a heat map into cells, or samples a smooth one, and redraws it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array, Box, dilated
from vizextract.reading.axes.calibrate import AxisFit, AxisFits
from vizextract.reading.kinds.cells.colour_bar import ColourBar
from vizextract.reading.kinds.cells.edges import cell_edges
from vizextract.reading.layout.panel import Panel

GRIDS = (64, 128, 256, 512)  # samples each way of a smooth map; the first that redraws it is taken
CLOSE = 0.03  # the share of the colour bar between a pixel and the sample that stands for it
MOST_DIFFERING = 0.03  # the share of a smooth map that may be further off
OVERDRAWN = 0.002, 0.3  # the shares of a map with other colours that are taken for contours, ticks and notes
OTHER_COLOR = 20  # levels from a cell's colour
MIXED = 0.3  # the share of a cell that may have another colour
MOST_MIXED = 0.03  # the share of the cells; with more, a map on two scales is sampled as a smooth one
CLEAR_OF_EDGE, INNER = 2.5, 0.36  # a cell is sampled so many pixels from its edges, and so many cells from its centre
MOST_SAMPLES = 7  # each way in one cell


def middles(edges: Array) -> Array:
    return np.asarray(edges[1:] + edges[:-1]) / 2


@dataclass(frozen=True, eq=False)
class Cells:
    """A map as (rows, columns, 3) colours between edges, which are in the pixels of the picture.

    `mixed` marks the cells that are not of one colour.
    """

    across: Array
    down: Array
    colors: Array
    mixed: Array
    smooth: bool = False

    @property
    def centres(self) -> Array:
        return np.dstack(np.meshgrid(middles(self.across), middles(self.down)))

    def box_of(self, rows: Array, columns: Array) -> Box:
        left, right = self.across[[np.min(columns), np.max(columns) + 1]].tolist()
        top, bottom = self.down[[np.min(rows), np.max(rows) + 1]].tolist()
        return Box(left, top, right, bottom)

    def redrawn(self, area: Box) -> Array:
        """The image of the cells in an area of whole pixels."""
        rows = np.searchsorted(self.down[1:-1], np.arange(area.top, area.bottom) + 0.5)
        columns = np.searchsorted(self.across[1:-1], np.arange(area.left, area.right) + 0.5)
        return np.asarray(self.colors[rows][:, columns])


def _sample_places(edges: Array) -> Array:
    """(cells, samples) whole pixels spread over the inside of each cell."""
    widths = np.diff(edges)
    reach = np.minimum(INNER * widths, widths / 2 - CLEAR_OF_EDGE).clip(0)
    each_side = min(int(np.median(reach)), MOST_SAMPLES // 2)
    spread = np.arange(-each_side, each_side + 1) / max(each_side, 1)
    return np.asarray(middles(edges)[:, None] + reach[:, None] * spread).astype(int)


def _cells(image: Array, across: Array, down: Array, lettered: Array) -> Cells:
    """A cell's colour is the median of places spread over it, which the number printed on it does not move."""
    rows, columns = _sample_places(down)[:, None, :, None], _sample_places(across)[None, :, None, :]
    samples = image[rows, columns].reshape(len(down) - 1, len(across) - 1, -1, 3)
    colors = np.sort(samples, axis=2)[:, :, samples.shape[2] // 2]
    other = abs(samples.astype(np.int16) - colors[:, :, None]).max(axis=3) > OTHER_COLOR
    return Cells(across, down, colors, (other & ~lettered[rows, columns].reshape(other.shape)).mean(axis=2) > MIXED)


def _without_overdrawing(part: Array, bar: ColourBar) -> Array:
    """The map with thin lines and letters of other colours filled in from beside them."""
    step = max(part.shape[:2]) // GRIDS[-1] + 1
    other = ~bar.lookup(part[::step, ::step]).on_ramp
    if not OVERDRAWN[0] < other.mean() < OVERDRAWN[1]:
        return part
    near = cv2.resize(dilated(other, 7).view(np.uint8), part.shape[1::-1])
    return np.where(near[..., None], cv2.medianBlur(np.ascontiguousarray(part), 8 * step + 1), part)


def _smooth(image: Array, area: Box, edges: list[Array | None], bar: ColourBar) -> Cells:
    """An even grid along each axis that has no `edges`, made finer until it redraws the map."""
    part = _without_overdrawing(image[area.slices], bar)
    step = max(part.shape[:2]) // GRIDS[-1] + 1
    drawn = bar.lookup(part[step // 2 :: step, step // 2 :: step])
    for count in GRIDS:
        across, down = (
            np.linspace(area[axis], area[axis + 2], min(count, part.shape[1 - axis]) + 1) if own is None else own
            for axis, own in enumerate(edges)
        )
        colors = part[(middles(down) - area.top).astype(int)][:, (middles(across) - area.left).astype(int)]
        again = cv2.resize(bar.lookup(colors).pixels.astype(np.float32), drawn.pixels.shape[::-1])
        differing = (abs(again - drawn.pixels) > CLOSE * bar.length) & drawn.on_ramp
        if differing.mean() < MOST_DIFFERING or count >= max(part.shape[:2]):
            break
    return Cells(across, down, colors, np.zeros(colors.shape[:2], bool), smooth=True)


def _label_pitch(fit: AxisFit) -> float:
    named = fit.scale is None and len(fit.ticks) > 1
    return max(float(np.median(np.diff([tick.pixel for tick in fit.ticks]))), 1.0) if named else np.inf


def find_cells(image: Array, panel: Panel, fits: AxisFits, bar: ColourBar | None) -> Cells | None:
    """None for a smooth map without a colour bar."""
    area, lettered = panel.area, np.zeros(image.shape[:2], bool)
    for text in (text for text in panel.texts if area.contains(text.box.centre)):
        lettered[text.box.grown(0.15 * text.em).slices] = True
    part, mask = image[area.slices], lettered[area.slices]
    across = cell_edges(part, mask, _label_pitch(fits.across))
    down = cell_edges(np.ascontiguousarray(part.swapaxes(0, 1)), mask.T, _label_pitch(fits.upright))
    across, down = (
        None if edges is None else edges + start for edges, start in ((across, area.left), (down, area.top))
    )
    if across is not None and down is not None:
        cells = _cells(image, across, down, lettered)
        if cells.mixed.mean() < MOST_MIXED or not (fits.across.scale and fits.upright.scale):
            return cells
    named = [None if fit.scale else edges for edges, fit in ((across, fits.across), (down, fits.upright))]
    return _smooth(image, area, named, bar) if bar else None
