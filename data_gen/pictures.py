"""Draws the pictures that stand beside charts in papers: micrographs, gels, maps and photographs."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

from data_gen import words
from data_gen.canvas import Canvas
from data_gen.colour_bars import ColourBar, coloured, random_ramp
from data_gen.plot import Plot
from data_gen.surrounds import arc, checked, draw_key
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

SIDE = 200  # pixels of a picture before it is stretched


def anywhere(rng: Random, box: Box) -> Array:
    return np.array([rng.uniform(box.left, box.right), rng.uniform(box.top, box.bottom)])


def _clouds(numbers: np.random.Generator, *knots: int) -> Array:
    """Noise from 0 to 1 with features at each of these many knots to a side; the finer are fainter."""
    layers = [
        cv2.resize(numbers.random((count, count), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) / count**0.6
        for count in knots
    ]
    return np.asarray(cv2.normalize(np.sum(layers, axis=0), layers[0], 0, 1, cv2.NORM_MINMAX))


def _specimen(rng: Random) -> Array:
    """Grains, particles, a lattice, layers or diffraction rings, from 0 to 1."""
    numbers, kind = np.random.default_rng(rng.getrandbits(32)), rng.randrange(5)
    field, (down, across) = _clouds(numbers, 5, rng.randint(10, 40), 120), np.ogrid[:SIDE, :SIDE]
    if kind == 1:
        field = 0.7 * np.clip((_clouds(numbers, rng.randint(8, 40)) - 0.55) * 9, 0, 1) + 0.3 * field
    elif kind == 2:
        pitch = rng.uniform(0.3, 1.4)
        field = 0.25 * (1 + np.sin(pitch * (down + across * rng.random())) * np.sin(pitch * across)) + 0.5 * field
    elif kind == 3:
        layers = numbers.random(6)[np.searchsorted(np.sort(numbers.uniform(0, SIDE, 5)), down + 14 * field)]
        field = 0.7 * layers + 0.3 * field
    elif kind == 4:
        reach = np.hypot(down - SIDE / 2, across - SIDE / 2)
        field = np.exp(-reach / 35) * (1 + np.cos(reach * rng.uniform(0.2, 0.5)) ** 8) + 0.1 * field
    return np.asarray(np.clip(field, 0, 1))


def draw_micrograph(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    tint = rng.choice([(1, 1, 1)] * 5 + [(0, 1, 0), (1, 0.1, 0.1), (0.2, 0.3, 1), (1, 0.6, 0.8), (1, 0.7, 0.2)])
    ramp = (np.arange(256)[:, None] * tint).astype(np.uint8)
    if rng.random() < 0.25:  # as from an atomic force microscope
        bar = ColourBar.random(rng, plot.tick_pen)
        whole, box, ramp = box, bar.room_left(rng, box), bar.ramp
        bar.draw(canvas, rng, whole, box)
    rows, columns = rng.choice([(1, 1)] * 4 + [(1, 2), (2, 2), (2, 3)])
    step, pen = np.array([box.width / columns, box.height / rows]), replace(plot.label_pen, color=rng.choice("wwwky"))
    for row, column in np.ndindex(rows, columns):
        corner = box.quad[0] + step * (column, row)
        tile = Box(*corner, *(corner + step - 4))
        canvas.paste(coloured(ramp, _specimen(rng)), tile)
        end, length = tile.quad[2] - pen.size * 0.7, tile.width * rng.uniform(0.12, 0.3)
        canvas.rectangle(Box(end[0] - length, end[1] - 3, *end), pen.color)
        size = f"{rng.choice([1, 2, 5, 10, 50, 100, 200, 500])} {rng.choice(['nm', 'µm'])}"
        canvas.text(size, end - (length / 2, 5), pen, Role.OTHER, (0.5, 1))
        if rng.random() < 0.4:
            canvas.text(words.note(rng), tile.quad[0] + pen.size / 2, pen, Role.OTHER, (0, 0))


def draw_gel(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """A gel with a ladder, or the strips of a blot."""
    pen, lanes, strips = plot.tick_pen, rng.randint(3, 10), rng.choice([1, 1, 2, 3, 5])
    box = checked(Box(box.left + 4 * pen.size, box.top + 3 * pen.size, box.right - 3 * pen.size, box.bottom))
    numbers, dark, height = np.random.default_rng(rng.getrandbits(32)), rng.random() < 0.35, box.height / strips
    across = (np.abs((np.arange(SIDE) * lanes / SIDE) % 1 - 0.5) < rng.uniform(0.28, 0.42)).astype(np.float32)
    ground, framed = rng.uniform(0.02, 0.3), rng.choice([None, "k"])
    for top in box.top + height * np.arange(strips):
        strip, rows = Box(box.left, top, box.right, top + height * 0.8), 120 // strips
        bands = np.zeros((rows, SIDE), np.float32)
        for row in numbers.integers(4, rows - 6, 7) if strips == 1 else [rows // 2 - 2]:
            bands[row : row + rng.randint(2, 5)] = across * numbers.random(lanes)[np.arange(SIDE) * lanes // SIDE]
            at = (strip.left - 5, top + (row + 2) / rows * strip.height)
            canvas.text(f"{(rows - row) * 2}{' kDa' * (strips > 1)}", at, pen, Role.OTHER, (1, 0.5))
        shade = np.clip(cv2.GaussianBlur(bands, (0, 0), 1.3) * 1.4 + ground, 0, 1) * 255
        canvas.paste(np.dstack([shade if dark else 255 - shade] * 3).astype(np.uint8), strip)
        canvas.rectangle(strip, None, framed)
        canvas.text(words.scramble(rng, 2, 5), (strip.right + 5, strip.centre[1]), pen, Role.OTHER, (0, 0.5))
    angle = rng.choice([0, 45])
    for lane in range(lanes):
        at = (box.left + (lane + 0.5) * box.width / lanes, box.top - 5)
        name = words.scramble(rng, 2, 5) if angle else rng.choice([str(lane + 1), "+", "−"])
        canvas.text(name, at, pen, Role.OTHER, (0 if angle else 0.5, 1), angle)


def draw_map(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """Land cut into districts, each with a colour."""
    numbers, ramp, beside = np.random.default_rng(rng.getrandbits(32)), random_ramp(rng), rng.random()
    if beside < 0.35:
        bar = ColourBar.random(rng, plot.tick_pen)
        whole, box, ramp = box, bar.room_left(rng, box), bar.ramp
        bar.draw(canvas, rng, whole, box)
    elif beside < 0.7:
        colors = [tuple(color) for color in ramp[::60] / 255]
        box = draw_key(canvas, rng, box, plot.legend_pen, words.categories(rng, len(colors)), colors)
    seeds = (numbers.random((SIDE, SIDE)) > rng.uniform(0.0005, 0.003)).astype(np.uint8)
    districts = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 3)[1]
    image = coloured(ramp, numbers.random(districts.max() + 1)[districts])
    image[(districts != np.roll(districts, 1, 0)) | (districts != np.roll(districts, 1, 1))] = rng.choice([60, 255])
    inland = np.outer(*[np.hanning(SIDE) ** 0.4] * 2) * _clouds(numbers, 4, 12, 50)
    image[inland < np.median(inland)] = rng.choice([(255, 255, 255), (255, 255, 255), (200, 225, 245)])
    canvas.paste(image, box)
    for _ in range(rng.randint(0, 7)):
        canvas.text(words.phrase(rng, 1, 1), anywhere(rng, box.grown(-20)), plot.legend_pen, Role.OTHER)


def draw_photograph(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """Soft shapes over one another, at every size."""
    tone, variety = np.array([rng.random() for _ in "rgb"]), rng.uniform(0.05, 0.35)
    canvas.rectangle(box, tuple(tone))
    for index in range(rng.choice([20, 120])):
        color = np.clip(tone + rng.gauss(0, 0.2) + [rng.gauss(0, variety) for _ in "rgb"], 0, 1)
        shape = arc(anywhere(rng, box), box.width / 3 / (1 + index / 8))[:: rng.choice([1, 7, 10, 13])]
        canvas.polygon(np.clip(shape, box[:2], box[2:]), (*color, rng.uniform(0.2, 1)))
    if rng.random() < 0.7:
        light = 0.5 + 0.6 * _clouds(np.random.default_rng(rng.getrandbits(32)), 3, 20, 100)[..., None]
        small = cv2.resize(canvas.pixels()[box.slices], (SIDE, SIDE))
        canvas.paste(np.clip(small * light, 0, 255).astype(np.uint8), box)
