"""Draws images that are not charts: pies, tables, diagrams, heat maps, violin and 3-D plots, prose and texture."""

from random import Random

import numpy as np
from matplotlib import colormaps

from data_gen import words
from data_gen.canvas import Canvas, Pen
from data_gen.clutter import draw_arrow
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role


def _arc(centre: Array, radius: float, start: float = 0, end: float = 1) -> Array:
    turns = 2 * np.pi * np.linspace(start, end, 40)
    return np.asarray(centre + radius * np.column_stack([np.sin(turns), -np.cos(turns)]))


def _anywhere(rng: Random, box: Box) -> Array:
    return np.array([rng.uniform(box.left, box.right), rng.uniform(box.top, box.bottom)])


def _pie(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    radius, cuts = min(box.width, box.height) * rng.uniform(0.25, 0.42), [0, *sorted(rng.random() for _ in range(5)), 1]
    colors, reach = colormaps[rng.choice(["tab10", "Blues", "Set2", "viridis"])], rng.choice([0.65, 1.25])
    for start, end in zip(cuts, cuts[1:], strict=False):
        canvas.polygon(np.vstack([box.centre, _arc(box.centre, radius, start, end)]), colors(rng.random()), "w")
        at = _arc(box.centre, radius * reach, (start + end) / 2)[0]
        canvas.text(f"{words.phrase(rng, 1, 1)} {end - start:.0%}", at, pen, Role.OTHER)
    if rng.random() < 0.3:
        canvas.polygon(_arc(box.centre, radius / 2), "w")


def _table(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    xs = np.linspace(box.left, box.right, max(3, int(box.width / pen.size / rng.uniform(6, 10))))
    ys, ruled, shaded = np.arange(box.top, box.bottom, pen.size * rng.uniform(1.4, 2.6)), rng.random(), rng.random()
    for row, (top, bottom) in enumerate(zip(ys, ys[1:], strict=False)):
        for column, (left, right) in enumerate(zip(xs, xs[1:], strict=False)):
            cell = Box(left, top, right, bottom)
            canvas.rectangle(cell, "#e4e8f0" if row % 2 and shaded < 0.4 else None, "grey" if ruled < 0.5 else None)
            text = f"{rng.uniform(0, 200):.{column % 3}f}" if row and column else words.phrase(rng, 1, 1)
            canvas.text(text, cell.centre, pen, Role.OTHER)


def _diagram(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    nodes, round_nodes = [_anywhere(rng, box) for _ in range(rng.randint(4, 14))], rng.random() < 0.5
    for _ in range(len(nodes) * rng.randint(1, 2)):
        draw_arrow(canvas, rng.choice(nodes), rng.choice(nodes), pen.color, 1.2)
    for node in nodes:
        text = rng.choice(words.FORMULAS) if round_nodes else words.phrase(rng, 1, 3)
        half = np.array(pen.measure(text)) / 2 + 8
        shape = _arc(node, half.max()) if round_nodes else Box(*(node - half), *(node + half)).quad
        canvas.polygon(shape, rng.choice(["w", "w", "#cfe2f3", "#ffe599"]), pen.color)
        canvas.text(text, node, pen, Role.OTHER)


def _heat_map(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    colors, cells = colormaps[rng.choice(["viridis", "jet", "RdBu", "hot", "Greys"])], rng.choice([6, 12, 30])
    box, wave = box.grown(-2.5 * pen.size), rng.uniform(2, 9) / cells
    tint = rng.choice([1, 1, 0.6])
    step = np.array([box.width, box.height]) / cells
    for row, column in np.ndindex(cells, cells):
        corner = box.quad[0] + step * (column, row)
        heat = 0.5 + 0.4 * np.sin(row * wave) * np.cos(column * wave) + rng.gauss(0, 1 / cells)
        canvas.rectangle(Box(*corner, *(corner + step + 1)), colors(float(heat)))
    canvas.rectangle(box, ("w", 1 - tint))
    for level in np.linspace(0.1, 0.9, 7) if cells > 12 and rng.random() < 0.6 else ():  # contours
        canvas.lines([np.clip(_arc(box.quad[1], level * box.width), box[:2], box[2:])], pen.color, 1)
    for index in range(6):
        canvas.text(f"{index * 10}", (box.left + index * box.width / 5, box.bottom + 5), pen, Role.X_TICK, (0.5, 0))
    _side_numbers(canvas, box, pen)


def _violins(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    box, count, along = box.grown(-2.5 * pen.size), rng.randint(2, 6), np.linspace(0, 1, 40)
    canvas.rectangle(box, None, pen.color)
    for index in range(count):
        x, y = (
            box.left + (index + 0.5) * box.width / count,
            box.top + (rng.uniform(0.05, 0.4) + along * 0.55) * box.height,
        )
        half = np.sin(along ** rng.uniform(0.5, 2) * np.pi) ** 2 * box.width / count * 0.4 + 1
        outline = np.vstack([np.column_stack([x - half, y]), np.column_stack([x + half, y])[::-1]])
        canvas.polygon(outline, (f"C{index}", 0.7), pen.color)
        canvas.lines([[(x, y[5]), (x, y[-5])]], pen.color, 2)
        canvas.text(words.phrase(rng, 1, 1), (x, box.bottom + 5), pen, Role.X_TICK, (0.5, 0))
    _side_numbers(canvas, box, pen)


def _side_numbers(canvas: Canvas, box: Box, pen: Pen) -> None:
    for index in range(6):
        canvas.text(f"{index * 2}", (box.left - 5, box.bottom - index * box.height / 5), pen, Role.Y_TICK, (1, 0.5))


def _space(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    """A three-dimensional scatter plot or wire frame."""
    turn, steps = rng.uniform(0.4, 1.1), np.linspace(-1, 1, 6)
    view = np.array([[np.cos(turn), 0.4 * np.sin(turn)], [-np.sin(turn), 0.4 * np.cos(turn)], [0, -0.85]])
    view *= (box.width * 0.3, box.height * 0.31)
    for axis in range(3):
        for step in steps:
            corner = np.roll([[step, 1, -1], [step, -1, -1], [step, -1, 1]], axis, axis=1)
            canvas.lines([corner @ view + box.centre], "#b0b0b0", 1)
            canvas.text(f"{step * 5:.0f}", corner[0] @ view * 1.12 + box.centre, pen, Role.OTHER)
    x, y = np.meshgrid(*[np.linspace(-0.9, 0.9, 14)] * 2)
    mesh = np.dstack([x, y, 0.7 * np.sin(x * rng.uniform(1, 4)) * np.cos(y * 2)]) @ view + box.centre
    if rng.random() < 0.5:
        canvas.lines(np.vstack([mesh, mesh.transpose(1, 0, 2)]), f"C{rng.randrange(5)}", 1)
    else:
        for point in rng.sample(list(mesh.reshape(-1, 2)), 60):
            canvas.polygon(_arc(point, 4), f"C{rng.randrange(2)}")


def _prose(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    text = pen.wrap(words.phrase(rng, 100, 250), box.width, int(box.height / pen.size / pen.leading))
    canvas.text(text, box.quad[0], pen, Role.OTHER, (0, 0))


def _texture(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    tone, variety = np.array([rng.random() for _ in "rgb"]), rng.uniform(0.05, 0.35)
    canvas.rectangle(box, tuple(tone))
    for index in range(250):
        color = np.clip(tone + rng.gauss(0, 0.2) + [rng.gauss(0, variety) for _ in "rgb"], 0, 1)
        shape = _arc(_anywhere(rng, box), box.width / 3 / (1 + index / 8))[:: rng.choice([1, 7, 10, 13])]
        canvas.polygon(shape, (*color, rng.uniform(0.2, 1)))


KINDS = (_pie, _table, _diagram, _heat_map, _violins, _space, _prose, _texture)


def draw_other(canvas: Canvas, rng: Random, box: Box, pen: Pen) -> None:
    rng.choice(KINDS)(canvas, rng, box, pen)
