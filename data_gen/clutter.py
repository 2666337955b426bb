"""Draws what is not data: notes, arrows, reference lines, bands, captions and page furniture."""

from dataclasses import replace
from random import Random

import numpy as np

from data_gen import words
from data_gen.canvas import Canvas, Pen
from data_gen.legends import emptiest_corner
from data_gen.plot import Plot
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role


def draw_arrow(canvas: Canvas, start: Array, end: Array, color: str, width: float) -> None:
    step = (end - start) / max(float(np.hypot(*(end - start))), 1) * (5 + 3 * width)
    side = step[::-1] * (0.35, -0.35)
    canvas.lines([[start, end - step]], color, width)
    canvas.polygon(np.array([end, end - step + side, end - step - side]), color)


def draw_underlay(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    """Reference lines and bands."""
    for _ in range(sum(rng.random() < 0.25 for _ in range(plot.spec.notes))):
        at, dashes = rng.uniform(0.1, 0.9), rng.choice([(), (4, 3), (4, 3), (1, 2), (6, 2, 1, 2)])
        ends = plot.pixels(area, np.array(rng.choice([[[0, at], [1, at]], [[at, 0], [at, 1]]])))
        if rng.random() < 0.2:
            band = Box.around(np.vstack([ends, ends + rng.uniform(15, 80)])).clipped(area)
            canvas.rectangle(band, (rng.choice(["grey", "tab:blue", "orange"]), 0.1))
        else:
            canvas.lines(
                [ends], rng.choice([plot.tick_pen.color, "grey"]), rng.uniform(0.7, rng.choice([1.6, 3])), dashes
            )
    for point in plot.pixels(area, plot.traces[0].points) if plot.spec.points < 25 and rng.random() < 0.015 else ():
        canvas.lines([[point, (point[0], area.bottom)]], (plot.tick_pen.color, 0.4), 0.8)  # drop lines
    if plot.spec.kind == "line" and plot.spec.errors and plot.spec.smooth:
        for trace in plot.traces:
            points, reach = plot.pixels(area, trace.points), (0, rng.uniform(6, 25))
            canvas.polygon(np.vstack([points - reach, (points + reach)[::-1]]), (trace.look.color, 0.2))


def draw_notes(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    for _ in range(plot.spec.notes):
        color = rng.choice([plot.tick_pen.color] * 3 + [rng.choice(plot.traces).look.color])
        pen = replace(plot.legend_pen, size=plot.legend_pen.size * rng.uniform(0.9, 1.25), color=color)
        pen = replace(pen, font=replace(pen.font, slant=0.22)) if rng.random() < 0.15 else pen
        text = "\n".join(words.note(rng) for _ in range(rng.choice([1, 1, 1, 2, 3])))
        size = np.array(pen.measure(text))
        corner = emptiest_corner(canvas, rng, area, size, 10)
        canvas.text(text, corner, pen, Role.OTHER, (0, 0))
        if rng.random() < 0.3:
            start = corner + size * (0.5, 1) + (0, 3)
            step = np.array(rng.choice([(60, 0), (-60, 0), (0, 50), (rng.uniform(-60, 60), rng.uniform(15, 60))]))
            draw_arrow(canvas, start, start + step, color, rng.uniform(0.8, rng.choice([2.4, 2.4, 5])))
    for trace, way in zip(
        plot.traces[:2] if plot.spec.right_axis and rng.random() < 0.6 else (), (-1, 1), strict=False
    ):
        reach = np.array([area.width * rng.uniform(0.1, 0.25), 0])  # arrows that point each series to its axis
        middle = emptiest_corner(canvas, rng, area, reach + (0, 12), 4) + reach / 2 + (0, 6)
        draw_arrow(canvas, middle - way * reach / 2, middle + way * reach / 2, trace.look.color, rng.uniform(1, 6))
    if plot.spec.kind == "scatter" and plot.spec.notes and plot.spec.points < 20 and rng.random() < 0.12:
        for point in plot.pixels(area, plot.traces[0].points):
            at = point + (plot.spec.marker_size * 0.7, 0)
            canvas.text(
                rng.choice([str(rng.randint(1, 40)), words.phrase(rng, 1, 1)]),
                at,
                plot.legend_pen,
                Role.OTHER,
                (0, 0.7),
            )
    if plot.spec.kind == "bar" and not plot.spec.horizontal and rng.random() < 0.5:
        signs = rng.choice([["*", "**", "", ""], ["a", "b", "ab", "c"]])
        for trace in (trace for trace in plot.traces if trace.errors is not None):
            for tip in plot.pixels(area, trace.points + np.outer(np.asarray(trace.errors), (0, 1))):
                canvas.text(rng.choice(signs), tip - (0, 2), plot.legend_pen, Role.OTHER, (0.5, 1))


def draw_picture(canvas: Canvas, rng: Random, box: Box) -> None:
    """Balls and sticks, as in the sketch of a molecule or an apparatus."""
    pitch, colors = rng.uniform(14, 32), [tuple(rng.random() for _ in "rgb") for _ in range(3)]
    cells = np.argwhere(np.ones((int(box.width / pitch) + 1, int(box.height / pitch) + 1)))
    balls = np.array([box.quad[0] + (cell + [rng.gauss(0, 0.2) for _ in "xy"]) * pitch for cell in cells])
    sticks = [(a, b) for a in balls for b in balls if a[0] < b[0] and np.hypot(*(a - b)) < 1.15 * pitch]
    canvas.lines(sticks, rng.choice(["grey", "k", colors[0]]), rng.uniform(1, 4))
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    for ball in balls:
        color, rim = rng.choice(colors), np.column_stack([np.sin(turns), np.cos(turns)]) * pitch * rng.uniform(0.2, 0.4)
        canvas.polygon(ball + rim, color, np.multiply(color, 0.6))
        canvas.polygon(ball + rim / 3 - pitch / 12, ("w", 0.5))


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
