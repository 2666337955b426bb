"""Draws what surrounds a figure: captions and page furniture."""

from dataclasses import replace
from random import Random

import numpy as np

from data_gen import words
from data_gen.canvas import Canvas, Pen
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role


def draw_caption(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> Box:
    """Write a paragraph at the foot of `box`, and return what is left above it."""
    opening = rng.choice([f"Fig. {rng.randint(1, 12)}.", f"Figure {rng.randint(1, 12)}", "Source:", "Note:"])
    text = pen.wrap(f"{opening} {words.phrase(rng, 4, 40)}", box.width, rng.randint(1, 4))
    canvas.text(text, (box.left, box.bottom), pen, Role.OTHER, (0, 1))
    return box._replace(bottom=box.bottom - pen.measure(text)[1] - pen.size * rng.uniform(0.6, 2.5))


def draw_page(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> Box:
    """Draw a web page's links, icons and rules at the sides of `box`, and return what is left."""
    link = replace(pen, color=rng.choice(["#1a73d9", "#888888", pen.color]))
    for side, row in ((0, 0), (1, 0), (1, 1)):
        if rng.random() < 0.7:
            at = np.array([box.left + side * box.width, box.bottom - row * 2 * pen.size])
            icon = at + (pen.size * (0.4 - 0.8 * side), -pen.size / 2)
            if rng.random() < 0.6:
                _icon(canvas, rng, icon, pen.size * 0.45, link.color)
            canvas.text(words.phrase(rng, 1, 3), at + (pen.size * (1.2 - 2.4 * side), 0), link, Role.OTHER, (side, 1))
    box = box._replace(bottom=box.bottom - pen.size * rng.uniform(3.5, 8))
    if rng.random() < 0.2:
        text, at = words.phrase(rng, 2, 3), np.array([box.centre[0], box.bottom + 2 * pen.size])
        half = np.array(pen.measure(text)) / 2 + (1.6 * pen.size, 0.6 * pen.size)
        canvas.rectangle(Box(*(at - half), *(at + half)), None, link.color)
        canvas.text(text, at + (pen.size / 2, 0), link, Role.OTHER)
        _icon(canvas, rng, at - (half[0] - pen.size, 0), pen.size * 0.45, link.color)
    if rng.random() < 0.6:
        for row in range(rng.randint(2, 6)):
            centre = np.array([box.right - 14, box.top + 16 + row * 36])
            canvas.rectangle(Box(*centre, *centre).grown(14), None, "#eeeeee", 2)
            _icon(canvas, rng, centre, 6, rng.choice(["#b8c0d8", "#667788"]))
        box = box._replace(right=box.right - 45)
    if rng.random() < 0.3:
        canvas.lines([box.quad[:2]], "#555555", 1)
        box = box._replace(top=box.top + 10)
    return box


def _icon(canvas: Canvas, rng: Random, centre: Array, radius: float, color: str) -> None:
    turns = np.linspace(0, 2 * np.pi, rng.choice([4, 6, 10, 16]), endpoint=False)
    radii = radius * np.resize([1, rng.choice([1, 0.5])], len(turns))
    canvas.polygon(centre + np.column_stack([np.sin(turns), np.cos(turns)]) * radii[:, None], color)
