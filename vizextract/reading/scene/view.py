"""The mark network's view of a plot area and its legend."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vizextract.geometry import Array, Box, dilated, opened, resized, rim
from vizextract.networks import Models, grained, lightened, network_input, sigmoid
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.scene import maps
from vizextract.reading.scene.prior import Prior

AREA_PIXELS, MOST_PIXELS = 230_000, 800_000  # of the plot area at first, and of the whole view at most
MOST_ZOOM = 2.2  # enlarging small images further only blurs them
FILLS, FILLED = 6, 0.4  # so many colours cover at least this share of a chart
PAPER_STEP = 7  # pixels of the view between those that vote on the paper's colour
MARGIN = 14  # pixels of the view round the plot area
FAINT_FILL = 0.2  # the chance of an area or a band from which the colours decide
PALEST = 9.0  # RGB levels from the paper to a fill
EMS = 11.0, 20.0  # pixels of the view: the range of the text height by which lengths are judged
OVERHANG = 6  # pixels of the view by which marks may stand out of the plot area


@dataclass(frozen=True, eq=False)
class View:
    """A scaled crop with the network's maps of it. Its coordinates are its own pixels."""

    image: Array
    seen: Array  # the image as the networks get it
    paper: Array  # the colour behind the marks
    ink: Array  # how far each pixel's colour is from the paper's, in RGB levels
    origin: Array
    zoom: Array
    masks: Array  # chances
    fine: Array  # chances, but for the offsets
    coarse: Array
    panel: Panel
    prior: Prior

    def to_image(self, points: Array) -> Array:
        return np.asarray(points / self.zoom + self.origin)

    def to_view(self, points: Array) -> Array:
        return np.asarray((points - self.origin) * self.zoom)

    def on_paper(self, paper: Array) -> "View":
        return replace(self, paper=paper.astype(np.float32), ink=_ink(self.image, paper.astype(np.float32)))

    def box(self, box: Box) -> Box:
        return Box.around(self.to_view(box.quad))

    @cached_property
    def area(self) -> Box:
        return self.box(self.panel.area)

    @cached_property
    def swatches(self) -> list[Box]:
        return [self.box(entry.swatch) for entry in self.panel.legend]

    @cached_property
    def plotted(self) -> Array:
        """Where data may be: the plot area without the legend's swatches and words, and without an inset."""
        mask = np.zeros(self.image.shape[:2], bool)
        mask[self.area.grown(OVERHANG).slices] = True
        for text in (*self.panel.with_role(Role.LEGEND), *(line for entry in self.panel.legend for line in entry.text)):
            mask[self.box(text.box).slices] = False
        for swatch in self.swatches + ([self.box(self.panel.inset)] if self.panel.inset else []):
            mask[swatch.grown(3).slices] = False
        return mask

    @cached_property
    def written(self) -> Array:
        """Where text is."""
        mask = np.zeros(self.image.shape[:2], bool)
        for text in self.panel.texts:
            mask[self.box(text.box).slices] = True
        return mask

    @cached_property
    def em(self) -> float:
        """The usual height of the panel's text."""
        ems = [text.em * float(self.zoom.mean()) for text in self.panel.texts]
        return float(np.clip(np.median(ems or [0]), *EMS))

    @cached_property
    def fills(self) -> dict[int, Array]:
        """The chances of the coarse output's fills, by their channels."""
        return dict(enumerate(sigmoid(self.coarse[maps.FILLS]), maps.FILLS.start))

    def filled(self, channel: int) -> Array:
        """Which pixels have one of those fills."""
        return np.asarray(cv2.resize(self.fills[channel], self.ink.shape[::-1]) > 0.5)

    @cached_property
    def tinted(self) -> Array:
        """The parts of the plot that are filled with some colour, and are no bars."""
        colored = (cv2.medianBlur(self.ink, 5) > PALEST) & (self.masks[[maps.BAR, maps.MARKER]].max(axis=0) < 0.7)
        inner = np.zeros_like(colored)
        inner[self.area.slices] = True
        return dilated(opened(colored & inner & self.plotted, (9, 9)), 3) & self.plotted

    @property
    def is_picture(self) -> bool:
        """Whether the plot area is a heat map or a photograph: no few colours fill it, and they change both ways."""
        cells = self.image[self.area.slices][::4, ::4]
        if not cells.size:
            return False
        counts = np.bincount((cells.reshape(-1, 3) // 16) @ np.array([256, 16, 1]))
        changes = (np.ptp(np.quantile(np.median(cells, axis), [0.1, 0.9], axis=0), axis=0).max() for axis in (0, 1))
        return bool(np.sort(counts)[-FILLS:].sum() < FILLED * counts.sum() and min(changes) > 16)

    def traits(self, points: Array) -> Array:
        """The coarse output at (n, 2) points, as (n, channels)."""
        limit = np.array(self.coarse.shape[:0:-1]) - 1.001
        cells = np.clip(points / 4 - 0.5, 0, limit)
        (x, y), (dx, dy), table = cells.astype(int).T, (cells % 1).T, self.coarse
        upper, lower = (table[:, row, x] * (1 - dx) + table[:, row, x + 1] * dx for row in (y, y + 1))
        return np.asarray((upper * (1 - dy) + lower * dy).T, np.float32)


def _paper(image: Array, masks: Array, coarse: Array, area: Box) -> Array:
    """The usual colour where no mark is. An area's fill reaches the bottom, so above it is the only paper."""
    rows, columns = (slice(side.start, side.stop, PAPER_STEP) for side in area.slices)
    blank = masks[:, rows, columns].max(axis=0) < 0.3
    if sigmoid(coarse[maps.AREA]).mean() > FAINT_FILL / 2:
        blank &= ~np.logical_or.accumulate(dilated(masks[maps.LINE], PAPER_STEP)[rows, columns] > 0.3)
    colors = image[rows, columns][blank] if blank.mean() > 0.02 else rim(image)
    return np.asarray(np.median(colors, axis=0), np.float32)


def _ink(image: Array, paper: Array) -> Array:
    squares = (np.arange(256, dtype=np.float32)[:, None, None] - paper) ** 2
    return np.asarray(np.sqrt(cv2.transform(cv2.LUT(image, squares), np.ones((1, 3)))))


def _turned_maps(image: Array, models: Models) -> list[Array]:
    """The network knows upright bars and whiskers best, so a chart in rows is shown to it turned to the left."""
    outputs = models.run("marks", network_input(np.ascontiguousarray(np.rot90(image))))
    masks, fine, coarse = (np.ascontiguousarray(np.rot90(output, -1, (1, 2))) for output in outputs)
    fine[maps.OFFSET] = -fine[maps.OFFSET.start + 1], fine[maps.OFFSET.start].copy()
    for output, sides in ((fine, maps.ENDS), (coarse, maps.HAS_END), (coarse, maps.LOG_REACH), (coarse, maps.HEADING)):
        output[sides] = output[sides][[2, 3, 1, 0]]
    return [masks, fine, coarse]


def look_at(image: Array, panel: Panel, prior: Prior, models: Models, closer: tuple[float, float] = (1, 1)) -> View:
    """`closer` enlarges the view beyond its usual size, across and down."""
    zoom = min(float(np.sqrt(AREA_PIXELS / (panel.area.width * panel.area.height))), MOST_ZOOM)
    words = [text.box.grown(text.em / 2) for text in panel.with_role(Role.LEGEND)]
    sides = [word._replace(left=word.left - 2 * word.height, right=word.left).quad for word in words]
    wanted = Box.around(np.vstack([panel.area.quad, *sides, *(entry.swatch.quad for entry in panel.legend)]))
    rows, columns = wanted.grown(MARGIN / zoom).slices
    crop = image[rows, columns]
    size = np.array(crop.shape[1::-1]) * zoom * closer
    width, height = map(grained, size * min(1, np.sqrt(MOST_PIXELS / size.prod())))
    scaled = resized(crop, width, height)
    origin, zooms = np.array([columns.start, rows.start]), np.array([width, height]) / crop.shape[1::-1]
    area = Box.around((panel.area.quad - origin) * zooms)
    seen = lightened(scaled, area.grown(-OVERHANG))
    masks, fine, coarse = _turned_maps(seen, models) if panel.in_rows else models.run("marks", network_input(seen))
    fine[maps.CENTRE], fine[maps.TIP :] = sigmoid(fine[maps.CENTRE]), sigmoid(fine[maps.TIP :])
    paper = _paper(scaled, masks, coarse, area)
    return View(scaled, seen, paper, _ink(scaled, paper), origin, zooms, masks, fine, coarse, panel, prior)
