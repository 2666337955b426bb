"""Turns the facet network's maps into boxes and points."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vizextract.geometry import Array, Box, opened, peaks, regions, rim
from vizextract.networks import sigmoid, softmax
from vizextract.reading.layout import maps
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox

SQUARE = np.radians(14)  # text nearer than this to level or to upright is taken to be so
SMALLEST_AREA = 0.01  # of the image
TICK_FLOOR = 0.2
FAINTEST = 45  # summed RGB levels by which a swatch differs from the paper
_MAY_SLANT = (Role.X_TICK, Role.DIRECT, Role.OTHER, Role.VALUE)


class _Core(NamedTuple):
    """The middle of a line of text. `cells` are in the image's pixels, and `em` in the network's."""

    cells: Array
    weights: Array
    role: Role
    em: float
    direction: Array


def _cores(fine: Array, coarse: Array, zoom: Array) -> Iterator[_Core]:
    chance, roles = sigmoid(fine[maps.TEXT]), list(Role)
    for rows, columns in regions(chance > 0.42):
        weights, facts = chance[rows, columns], coarse[:, rows // 2, columns // 2]
        if weights.max() > 0.55 and len(rows) > 1:
            role = roles[(weights @ softmax(facts[maps.ROLES].T)).argmax()]
            em = maps.USUAL_EM * float(np.exp(facts[maps.LOG_EM].mean()))
            cells = (np.column_stack([columns, rows]) * 2 + 1) * zoom
            yield _Core(cells, weights, role, em, facts[maps.DIRECTION].mean(axis=1))


def _angle(core: _Core, guess: Array, em: float) -> float:
    """The angle of a line of text: the network's guess, made exact by its outline or by its being square."""
    angle = float(np.arctan2(guess[1], guess[0]))
    _, (along, _), ((length,), (breadth,)) = cv2.PCACompute2(core.cells, np.empty(0))  # these two are variances
    long = length > (0.55 * em) ** 2 and length > 12 * breadth
    if long or (core.role == Role.Y_LABEL and length > 3 * breadth):
        along = along * (np.sign(along @ guess) or 1)
        angle = float(np.arctan2(along[1], along[0]))
    square = round(angle / (np.pi / 2)) * np.pi / 2
    slanted = core.role in _MAY_SLANT and abs(angle - square) > SQUARE * (0.8 if long else 1.5)
    return angle if slanted else square


def text_boxes(fine: Array, coarse: Array, zoom: Array) -> Iterator[TextBox]:
    """`zoom` holds the image's pixels in one of the network's, across and down."""
    cores, unit = list(_cores(fine, coarse, zoom)), float(np.sqrt(zoom.prod()))
    centres, roles = np.array([core.cells.mean(axis=0) for core in cores]), np.array([core.role for core in cores])
    votes = np.array([core.direction * len(core.cells) for core in cores])
    for core, centre in zip(cores, centres, strict=True):
        guess = core.direction
        if core.role in (Role.X_TICK, Role.Y_TICK):  # the labels of an axis all run one way
            axis = int(core.role == Role.X_TICK)
            guess = votes[(roles == core.role) & (abs(centres[:, axis] - centre[axis]) < 2 * core.em * unit)].sum(
                axis=0
            )
        angle = _angle(core, guess, core.em * unit)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        (along, across), em = turn @ core.cells.T, core.em * float(np.hypot(*(turn[1] * zoom)))
        middle, inset = float(across @ core.weights / core.weights.sum()), maps.CORE_INSET_ALONG * em + unit
        box = Box(along.min() - inset, middle - em / 2, along.max() + inset, middle + em / 2)
        yield TextBox(box.quad @ turn, core.role)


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


def tightened(image: Array, swatch: Box) -> Box | None:
    """A swatch's box shrunk or grown to the ink in it; None if there is none."""
    rows, columns = swatch.grown(0.3 * min(swatch.height, swatch.width) + 1).slices
    patch = image[rows, columns].astype(np.float32)
    if min(patch.shape[:2]) < 3:
        return None
    paper = np.median(rim(patch), axis=0)
    ink, origin = np.abs(patch - paper).sum(axis=2), np.array([columns.start, rows.start])
    parts = [
        Box.around(np.column_stack(part[::-1]) + origin + 0.5).grown(0.5)
        for part in regions(ink > max(0.3 * ink.max(), FAINTEST), 8)
    ]
    own = [
        part.quad
        for part in parts
        if swatch.contains(part.centre) and abs(part.centre - swatch.centre)[1] < 0.3 * swatch.height
    ]
    return Box.around(np.vstack(own)) if own else swatch if ink[len(ink) // 2].max() > FAINTEST else None


def plot_areas(logits: Array, zoom: Array) -> Iterator[Box]:
    mask = opened(logits > 0, (3, 3))
    for rows, columns in regions(mask):
        if len(rows) >= SMALLEST_AREA * mask.size:
            across, down = (np.flatnonzero((n := np.bincount(cells)) > 0.3 * n.max()) for cells in (columns, rows))
            yield Box.around(np.array([[across[0], down[0]], [across[-1] + 1, down[-1] + 1]]) * 4 * zoom)
