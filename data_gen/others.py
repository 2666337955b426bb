"""Draws line art that is no chart: tables, diagrams, molecules, apparatus, wheels and prose."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from data_gen import words
from data_gen.arrows import draw_arrow
from data_gen.canvas import Canvas
from data_gen.colour_bars import random_ramp
from data_gen.insets import draw_picture
from data_gen.pictures import anywhere
from data_gen.plot import Plot
from data_gen.surrounds import arc, directions
from vizextract.geometry import Box
from vizextract.reading.layout.maps import Role

_FILLS = ("w", "w", "#cfe2f3", "#ffe599", "#d9ead3", "#f4cccc", "#bbbbbb", "#4472c4", "#ed7d31", "#70ad47")


def draw_table(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    pen = plot.legend_pen
    xs = np.linspace(box.left, box.right, max(3, int(box.width / pen.size / rng.uniform(6, 10))))
    ys = np.arange(box.top, box.bottom, pen.size * rng.uniform(1.4, 2.6))[:16]
    ruling, shaded = rng.choice(["cells", "rows", "ends", "none"]), rng.random() < 0.35
    form = rng.choice(["{}", "{}", "{}%", "{} ± 0.4", "{} (12)"])
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            cell = Box(left, top, right, bottom)
            canvas.rectangle(cell, ("#8899bb", 0.25 * (row % 2) * shaded), "grey" if ruling == "cells" else None)
            number = form.format(f"{rng.uniform(0, 200):.{column % 3}f}")
            canvas.text(number if row and column else words.phrase(rng, 1, 1), cell.centre, pen, Role.OTHER)
    rules = ys if ruling == "rows" else np.r_[ys[:2], ys[-1:]] if ruling == "ends" else ys[:0]
    canvas.lines([[(box.left, y), (box.right, y)] for y in rules], pen.color, 1)


def draw_diagram(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """A flow chart or a network."""
    pen, inner, round_nodes = plot.legend_pen, box.grown(-0.1 * min(box.width, box.height)), rng.random() < 0.5
    nodes = [anywhere(rng, inner) for _ in range(rng.randint(4, 14))]
    if rng.random() < 0.5:
        xs, ys = np.linspace(inner.quad[0], inner.quad[2], rng.randint(3, 4)).T
        nodes = [np.array([x, y]) for x in xs for y in ys if rng.random() < 0.8] or nodes
    for _ in range(len(nodes) * rng.randint(1, 2)):
        draw_arrow(canvas, rng.choice(nodes), rng.choice(nodes), pen.color, 1.2)
    for node in nodes:
        text = rng.choice(words.FORMULAS) if round_nodes else pen.wrap(words.phrase(rng, 1, 3), 7 * pen.size)
        half = np.array(pen.measure(text)) / 2 + 8
        shape = arc(node, half.max()) if round_nodes else Box(*(node - half), *(node + half)).quad
        canvas.polygon(shape, rng.choice(_FILLS[:6]), pen.color)
        canvas.text(text, node, replace(pen, color="k"), Role.OTHER)


def draw_molecules(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """Balls and sticks, or the skeletal formulas of a reaction."""
    pen, inner = plot.legend_pen, box.grown(-0.15 * min(box.width, box.height))
    if rng.random() < 0.35:
        draw_picture(canvas, rng, Box(*inner.quad[0], *np.minimum(inner.quad[2], inner.quad[0] + 220)))
        return
    bond, count = min(pen.size * rng.uniform(1.2, 2), box.width / 14), rng.randint(1, 3)
    for row, column in np.ndindex(max(1, int(box.height / bond / 7)), count):
        centre = box.quad[0] + np.array([(column + 0.35) * box.width / count, (row + 0.5) * 7 * bond])
        if column:
            tail = centre - (3.8 * bond, 0)
            draw_arrow(canvas, tail, tail + (1.6 * bond, 0), pen.color, 1.2)
        for _ in range(rng.randint(1, 3)):
            ring, way = arc(centre, bond, steps=rng.choice([7, 7, 6])), directions(rng.choice([0, 0.5]))
            canvas.polygon(ring, None, pen.color, 1.3)
            inside = centre + (ring - centre) * 0.8
            canvas.lines([inside[index : index + 2] for index in (0, 2, 4)], pen.color, 1.1)
            canvas.lines([[centre + way * bond, centre + way * bond * 1.7]], pen.color, 1.3)
            group = rng.choice(["OH", "NH₂", "O", "CH₃", "Cl", "R", "N"])
            canvas.text(group, centre + way * (1.7 * bond + 0.6 * pen.size), pen, Role.OTHER)
            centre = centre + directions(rng.choice([1, 3, 3, 5]) / 12) * bond * 3**0.5


def draw_apparatus(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """The layers of a device, or the blocks and pipes of a machine, with their names."""
    pen, body = plot.legend_pen, box._replace(right=box.left + 0.7 * box.width).grown(-0.05 * box.height)
    cuts = np.sort([body.top, body.bottom, *(rng.uniform(body.top, body.bottom) for _ in range(rng.randint(2, 6)))])
    stacked, slant = rng.random() < 0.5, np.array([20, -14]) * (rng.random() < 0.4)
    for top, bottom in reversed(list(pairwise(cuts))):
        part, fill = Box(body.left, top, body.right, bottom), rng.choice(_FILLS)
        if not stacked:
            part = Box.around(np.array([anywhere(rng, body), anywhere(rng, body)]))
            pipe = np.array([part.centre, (part.centre[0], body.bottom), body.quad[2]])
            canvas.lines([pipe], pen.color, rng.uniform(1, 5))
        for first, second in (part.quad[:2], part.quad[1:3]):
            canvas.polygon(np.array([first, second, second + slant, first + slant]), fill, pen.color)
        canvas.polygon(part.quad, fill, pen.color, 1, rng.choice([None, None, None, ("///", "k"), ("...", "k")]))
        tail = np.array([body.right + 0.08 * box.width, (top + bottom) / 2])
        draw_arrow(canvas, tail, part.centre, pen.color, 1)
        canvas.text(words.phrase(rng, 1, 2), tail + (3, 0), pen, Role.OTHER, (0, 0.5))


def draw_circles(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """Round things that are no pies: a Venn diagram, a colour wheel, or shells round a core."""
    pen, radius, kind = plot.legend_pen, min(box.width, box.height) * rng.uniform(0.35, 0.48), rng.randrange(3)
    if kind == 0:
        count = rng.randint(2, 4)
        for index, way in enumerate(directions(np.arange(count) / count + 0.25)):
            canvas.polygon(arc(box.centre + way * radius * 0.38, radius * 0.62), (f"C{index}", 0.4), pen.color)
            canvas.text(str(rng.randint(1, 999)), box.centre + way * radius * 0.65, pen, Role.OTHER)
            canvas.text(words.phrase(rng, 1, 1), box.centre + way * radius * 1.1, pen, Role.OTHER)
        return
    ramp, count = random_ramp(rng) / 255, rng.choice([12, 16, 24]) if kind == 1 else 1
    for ring, reach in enumerate(np.linspace(1, 0.25, rng.randint(2, 4))):
        for index in range(count):
            rim = arc(box.centre, radius * reach, index / count, (index + 1) / count, 2 + 48 // count)
            shade = ramp[(255 * index // count + 80 * ring * (kind == 2)) % 256]
            canvas.polygon(np.vstack([box.centre, rim]), tuple(1 - (1 - shade) * (0.4 + 0.6 * reach)))
        if kind == 2:
            canvas.text(words.phrase(rng, 1, 1), box.centre - (0, radius * (reach - 0.12)), pen, Role.OTHER)


def draw_prose(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    pen = plot.legend_pen
    text = pen.wrap(words.phrase(rng, 30, 120), box.width, int(box.height / pen.size / pen.leading))
    canvas.text(text, box.quad[0], pen, Role.OTHER, (0, 0))
