"""Draws the title and the key of a chart that has no ordinary plot area. Each returns the room that it leaves."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from data_gen import words
from data_gen.canvas import Canvas, Color, Pen
from data_gen.layout import NoRoomError
from data_gen.plot import Plot
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

SMALLEST_ROOM = 50  # pixels, each way


def checked(box: Box) -> Box:
    if min(box.width, box.height) < SMALLEST_ROOM:
        raise NoRoomError
    return box


def directions(turns: Array | float) -> Array:
    """Unit vectors at so many turns clockwise from the top."""
    return np.stack([np.sin(2 * np.pi * turns), -np.cos(2 * np.pi * turns)], axis=-1)


def arc(centre: Array, radius: Array | float, start: float = 0, end: float = 1, steps: int = 48) -> Array:
    return np.asarray(centre + radius * directions(np.linspace(start, end, steps)))


def draw_heading(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> Box:
    if not plot.title:
        return box
    align, title = plot.spec.title_align, plot.title_pen.wrap(plot.title, box.width * 0.9)
    across = box.left + align * box.width
    canvas.text(title, (across, box.top), plot.title_pen, Role.TITLE, (align, 0))
    top = box.top + plot.title_pen.measure(title)[1] + plot.title_pen.size * rng.uniform(0.3, 0.7)
    if rng.random() < (0.6 if align == 0 else 0.1):
        pen = replace(plot.legend_pen, font=replace(plot.legend_pen.font, slant=rng.choice([0, 0.22])), color="#777777")
        subtitle = pen.wrap(words.phrase(rng, 3, 20), box.width * 0.95)
        canvas.text(subtitle, (across, top), pen, Role.OTHER, (align, 0))
        top += pen.measure(subtitle)[1]
    return checked(box._replace(top=top + plot.title_pen.size * rng.uniform(0, 0.8)))


def draw_key(canvas: Canvas, rng: Random, box: Box, pen: Pen, names: Sequence[str], colors: Sequence[Color]) -> Box:
    """A legend of patches at one side of `box`."""
    side = rng.choice(["right"] * 5 + ["bottom", "bottom", "top", "top", "left"])
    swatch = np.array([rng.choice([0.6, 0.8, 0.8, 1.0, 1.2, 2.0, 3.2]), rng.uniform(0.6, 1.1)]) * pen.size
    round_swatch, gap = rng.random() < 0.22, pen.size * rng.uniform(0.25, 0.9)
    if round_swatch or swatch[0] < 1.3 * pen.size:
        swatch[0] = swatch[1]
    pitch, space = pen.size * rng.uniform(1.15, 2), pen.size * rng.uniform(0.6, 1.8)
    widths = [swatch[0] + gap + pen.measure(name)[0] + space for name in names]
    columns = len(names) if side in ("top", "bottom") else 1
    while columns > 1 and sum(max(widths[column::columns]) for column in range(columns)) > box.width:
        columns -= 1
    lefts = np.cumsum([0, *(max(widths[column::columns]) for column in range(columns))])
    heading = words.phrase(rng, 1, 2) if columns == 1 and rng.random() < 0.25 else ""
    size = np.array([lefts[-1] - space, (math.ceil(len(names) / columns) + bool(heading)) * pitch])
    if size[1] > box.height:
        raise NoRoomError
    along = rng.choice([0.5, 0.5, 0.5, 0, rng.random()])
    shares = {"right": (1, along), "left": (0, along), "top": (0.5, 0), "bottom": (0.5, 1)}[side]
    corner = box.quad[0] + ((box.width, box.height) - size) * shares
    if rng.random() < 0.15:
        canvas.rectangle(Box(*corner, *(corner + size)).grown(4), None, rng.choice([pen.color, "#cccccc"]))
    canvas.text(heading, corner + (0, pitch / 2), pen, Role.LEGEND_TITLE, (0, 0.5))
    edge = rng.choice([None, None, None, None, pen.color])
    for index, (name, color) in enumerate(zip(names, colors, strict=True)):
        row, column = divmod(index, columns)
        centre = corner + (lefts[column] + swatch[0] / 2, (row + bool(heading) + 0.5) * pitch)
        quad = Box(*(centre - swatch / 2), *(centre + swatch / 2)).quad
        canvas.polygon(arc(centre, swatch[0] / 2, steps=17) if round_swatch else quad, color, edge, 0.8)
        canvas.labels.swatches.append(quad)
        canvas.text(name, centre + (swatch[0] / 2 + gap, 0), pen, Role.LEGEND, (0, 0.5))
    depth = size[int(side in ("top", "bottom"))] + space
    return checked(box._replace(**{side: getattr(box, side) + depth * (1 if side in ("left", "top") else -1)}))
