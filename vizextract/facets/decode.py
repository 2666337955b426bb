"""Turns the facet network's maps into boxes and points."""

from collections.abc import Iterator

import cv2
import numpy as np

from vizextract.facets import maps
from vizextract.facets.maps import Role
from vizextract.facets.panel import TextBox
from vizextract.geometry import Array, Box, peaks, regions
from vizextract.networks import sigmoid, softmax

SQUARE = np.radians(14)  # text nearer than this to level or to upright is taken to be so
SMALLEST_AREA = 0.015  # of the image
TICK_FLOOR = 0.2


def _direction(cells: Array, guess: Array, em: float) -> float:
    """The angle of a line of text: the network's, made exact by its being square or by its outline."""
    angle = float(np.arctan2(guess[1], guess[0]))
    spread, axes = np.linalg.eigh(np.cov(cells.T, bias=True))
    long = spread[1] > (0.55 * em) ** 2 and spread[1] > 12 * spread[0]
    if long:
        along = axes[:, 1] * (np.sign(axes[:, 1] @ guess) or 1)
        angle = float(np.arctan2(along[1], along[0]))
    square = round(angle / (np.pi / 2)) * np.pi / 2
    return square if abs(angle - square) < SQUARE * (0.8 if long else 1.5) else angle


def text_boxes(fine: Array, coarse: Array, zoom: Array) -> Iterator[TextBox]:
    """`zoom` holds the image's pixels in one of the network's, across and down."""
    chance = sigmoid(fine[maps.TEXT])
    for rows, columns in regions(chance > 0.42):
        weights = chance[rows, columns]
        if weights.max() < 0.55 or len(rows) < 2:
            continue
        facts = coarse[:, rows // 2, columns // 2]
        role = Role(int((weights @ softmax(facts[maps.ROLES].T)).argmax()))
        em = maps.USUAL_EM * float(np.exp(facts[maps.LOG_EM].mean()))
        cells = (np.column_stack([columns, rows]) * 2 + 1) * zoom
        unit = float(np.sqrt(zoom.prod()))
        angle = _direction(cells, facts[maps.DIRECTION].mean(axis=1), em * unit)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        along, across = turn @ cells.T
        em *= float(np.hypot(*(turn[1] * zoom)))
        middle, inset = float(np.average(across, weights=weights)), maps.CORE_INSET_ALONG * em + unit
        box = Box(along.min() - inset, middle - em / 2, along.max() + inset, middle + em / 2)
        yield TextBox(box.quad @ turn, role)


def tick_points(logits: Array, zoom: Array) -> Array:
    """(n, 2) centres of the peaks of a tick map."""
    chance = np.pad(cv2.GaussianBlur(sigmoid(logits), (3, 3), 0.5), 2)
    rows, columns = peaks(chance, TICK_FLOOR, 5)
    steps = np.arange(-2, 3)
    around = chance[rows[:, None, None] + steps[:, None], columns[:, None, None] + steps] ** 2
    shift = np.column_stack([around.sum(1) @ steps, around.sum(2) @ steps]) / around.sum((1, 2))[:, None]
    return np.asarray((np.column_stack([columns, rows]) + shift - 1.5) * 2 * zoom)


def swatch_boxes(logits: Array, zoom: Array) -> Iterator[Box]:
    for rows, columns in regions(sigmoid(logits) > 0.35):
        core = Box(columns.min() * 2 - 1, rows.min() * 2, columns.max() * 2 + 3, rows.max() * 2 + 2)
        extra = core.height * (1 / maps.SWATCH_CORE - 1) / 2
        yield Box.around(core._replace(top=core.top - extra, bottom=core.bottom + extra).quad * zoom)


def tightened(image: Array, swatch: Box) -> Box:
    """A swatch's box shrunk or grown to the ink that its middle touches."""
    rows, columns = swatch.grown(0.3 * min(swatch.height, swatch.width) + 1).slices
    patch = image[rows, columns].astype(np.float32)
    if min(patch.shape[:2]) < 3:
        return swatch
    paper = np.median(np.vstack([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
    ink, origin = np.abs(patch - paper).sum(axis=2), np.array([columns.start, rows.start])
    parts = [Box.around(np.column_stack(part[::-1]) + origin + 0.5).grown(0.5) for part in regions(ink > 0.3 * ink.max(), 8)]
    own = [part.quad for part in parts if swatch.contains(part.centre) and abs(part.centre - swatch.centre)[1] < 0.3 * swatch.height]
    return Box.around(np.vstack(own)) if own else swatch


def plot_areas(logits: Array, zoom: Array) -> Iterator[Box]:
    mask = cv2.morphologyEx((logits > 0).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    for rows, columns in regions(mask):
        if len(rows) >= SMALLEST_AREA * mask.size:
            across, down = (np.flatnonzero((n := np.bincount(cells)) > 0.3 * n.max()) for cells in (columns, rows))
            yield Box.around(np.array([[across[0], down[0]], [across[-1] + 1, down[-1] + 1]]) * 4 * zoom)
