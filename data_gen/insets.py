"""Small pictures that stand inside a plot: molecules, formulas, layered devices and micrographs."""

from random import Random

import cv2
import numpy as np

from data_gen.canvas import Canvas
from data_gen.labels import Ink
from vizextract.geometry import Box, circle


def _molecule(canvas: Canvas, rng: Random, box: Box) -> None:
    pitch, colors = rng.uniform(14, 32), [tuple(rng.random() for _ in "rgb") for _ in range(3)]
    cells = np.argwhere(np.ones((int(box.width / pitch) + 1, int(box.height / pitch) + 1)))
    balls = np.array([box.quad[0] + (cell + [rng.gauss(0, 0.2) for _ in "xy"]) * pitch for cell in cells])
    sticks = [(a, b) for a in balls for b in balls if a[0] < b[0] and np.hypot(*(a - b)) < 1.15 * pitch]
    canvas.lines(sticks, rng.choice(["grey", "k", colors[0]]), rng.uniform(1, 4))
    for ball in balls:
        color, rim = rng.choice(colors), circle(16) * pitch * rng.uniform(0.2, 0.4)
        canvas.polygon(ball + rim, color, np.multiply(color, 0.6))
        canvas.polygon(ball + rim / 3 - pitch / 12, ("w", 0.5))


def _formula(canvas: Canvas, rng: Random, box: Box) -> None:
    """Rings and chains, as chemists draw them."""
    bond, width, centre = rng.uniform(10, 20), rng.uniform(0.8, 2), box.centre - (box.width / 4, 0)
    for _ in range(rng.randint(1, 3)):
        ring = centre + circle(rng.choice([5, 6, 6])) * bond
        canvas.polygon(ring, None, "k", width)
        canvas.lines(np.stack([ring, np.roll(ring, 1, axis=0)], axis=1)[::2] * 0.78 + centre * 0.22, "k", width)
        corner = ring[rng.randrange(len(ring))]
        canvas.lines([[corner, 2 * corner - centre]], "k", width)
        canvas.lines([[ring[0], ring[0] + (bond, 0)]], "k", width)
        centre = centre + (3 * bond, 0)


def _layers(canvas: Canvas, rng: Random, box: Box) -> None:
    cuts, edge = sorted(rng.uniform(box.top, box.bottom) for _ in range(rng.randint(3, 5))), rng.choice([None, "k"])
    for top, bottom in zip(cuts, cuts[1:], strict=False):
        canvas.rectangle(box._replace(top=top, bottom=bottom), tuple(rng.uniform(0.3, 1) for _ in "rgb"), edge)


def _micrograph(canvas: Canvas, rng: Random, box: Box) -> None:
    numbers = np.random.default_rng(rng.getrandbits(32))
    grains = [numbers.random((side, side), np.float32) for side in (rng.randint(2, 8), rng.randint(8, 30), 90)]
    grey = sum(cv2.resize(grain, (90, 90), interpolation=cv2.INTER_CUBIC) * rng.random() for grain in grains)
    tint = rng.choice([(255, 255, 255), (255, 255, 255), (255, 160, 60)])
    canvas.paste((np.clip(np.asarray(grey) / np.max(grey), 0, 1)[..., None] * tint).astype(np.uint8), box)
    canvas.labels.inks.append(Ink("picture", box.quad[None]))


def draw_picture(canvas: Canvas, rng: Random, box: Box) -> None:
    rng.choice([_molecule, _molecule, _formula, _layers, _micrograph])(canvas, rng, box)
