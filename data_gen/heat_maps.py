"""Draws charts with a colour bar: maps of cells, smooth maps, and markers coloured by value."""

from dataclasses import replace
from random import Random
from typing import Any

import cv2
import numpy as np

from data_gen import scales, words
from data_gen.canvas import Canvas
from data_gen.colour_bars import ColourBar, coloured
from data_gen.frames import Edge
from data_gen.labels import Region
from data_gen.layout import draw_plot
from data_gen.looks import draw_markers
from data_gen.plot import Plot
from data_gen.surrounds import checked, draw_heading
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

FIELD_SIDE = 160  # samples each way of a smooth map
TRUTH_STRIDE = 16  # one in so many of those samples is in the truth


def smooth_field(rng: Random, rows: int, columns: int) -> Array:
    """Values from 0 to 1: rolling ground, a few peaks, or streaks, with or without noise."""
    numbers = np.random.default_rng(rng.getrandbits(32))
    knots = rng.choice([(3, 3), (4, 5), (7, 7), (14, 14), (2, 25), (25, 2)])
    field: Array = cv2.resize(numbers.random(knots, np.float32), (columns, rows), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.45:
        field *= rng.uniform(0, 0.2)
        for _ in range(rng.randint(1, 6)):
            down, across = (
                np.exp(-(((np.linspace(0, 1, count) - rng.random()) / 10 ** rng.uniform(-1.7, -0.2)) ** 2))
                for count in (rows, columns)
            )
            field += np.outer(down, across) * rng.choice([1, 1, 0.5, -0.7])
    field += numbers.standard_normal(field.shape, np.float32) * rng.choice([0, 0, 0.02, 0.08]) * np.ptp(field)
    return np.asarray((field - field.min()) / max(float(np.ptp(field)), 1e-6))


class Axes:
    """Two axes and a colour bar, laid out in a box. What they hold is painted before `finish` draws them."""

    def __init__(
        self, rng: Random, plot: Plot, box: Box, x: scales.Scale, y: scales.Scale, bar: ColourBar | None
    ) -> None:
        self.plot, self.box, self.bar, em = plot, box, bar, plot.tick_pen.size
        room = bar.room_left(rng, box) if bar else box
        named, gap = y.kind == "category", em * rng.uniform(0.4, 0.9)
        self.x = Edge("top" if named and rng.random() < 0.15 else "bottom", x, plot.tick_pen, gap)
        self.y = Edge("right" if named and rng.random() < 0.2 else "left", y, plot.tick_pen, gap, downwards=named)
        self.x.angle = rng.choice([0, 0, 45, 90]) if x.kind == "category" and self.x.side == "bottom" else 0
        self.x.fit(rng, room.width * 0.75, room.height * 0.25)
        self.y.fit(rng, room.height * 0.75, room.width * 0.25)
        if self.x.side == "top" and self.x.angle:
            self.x.side = "bottom"
        unnamed = named and rng.random() < 0.5
        self.names = [
            "" if unnamed else plot.label_pen.wrap(name, length * 0.7, 1)
            for name, length in ((plot.x_label, room.width), (plot.y_label, room.height))
        ]
        reach = dict(left=0.3 * em, top=0.6 * em, right=0.3 * em, bottom=0.6 * em)
        for edge, name in zip((self.x, self.y), self.names, strict=True):
            reach[edge.side] = edge.depth + 1.5 * plot.label_pen.size * bool(name)
        self.tree = rng.uniform(2, 4) * em if self.y.side == "right" and self.x.side == "bottom" else 0
        reach["left"] += self.tree
        reach["top"] += self.tree
        inner = np.add(room, [reach["left"], reach["top"], -reach["right"], -reach["bottom"]])
        self.area = checked(Box(*inner.round()))

    def _draw_trees(self, canvas: Canvas, rng: Random) -> None:
        """The dendrograms of a clustered map."""
        for side, edge in (("top", self.x), ("left", self.y)):
            leaves = replace(edge, side=side).points(self.area, [at for at, _ in edge.scale.ticks])
            across, nodes = int(side == "top"), list(leaves - 3)
            for level in np.linspace(0.15, 0.9, len(nodes) - 1) ** 2:
                index = rng.randrange(len(nodes) - 1)
                first, second = nodes[index].copy(), nodes[index + 1].copy()
                first[across] = second[across] = leaves[0, across] - 4 - level * self.tree
                canvas.lines([[nodes[index], first, second, nodes[index + 1]]], self.plot.tick_pen.color, 1)
                nodes[index : index + 2] = [(first + second) / 2]

    def finish(self, canvas: Canvas, rng: Random, series: dict[str, Any], tag: str) -> None:
        plot, area, pen = self.plot, self.area, self.plot.label_pen
        canvas.labels.areas.append(area.quad)
        if rng.random() < (0.4 if self.y.downwards else 0.85):
            canvas.rectangle(area, None, pen.color, plot.spec.frame_width)
        tick = rng.choice([0, 1, 1, -1]) * 0.3 * plot.tick_pen.size
        for edge, name in zip((self.x, self.y), self.names, strict=True):
            across = edge is self.x
            sign = 1 if edge.side in ("bottom", "right") else -1
            outward = np.array([0, sign] if across else [sign, 0])
            edge.thin(area.width if across else area.height)
            feet = edge.points(area, [at for at, _ in edge.labels])
            canvas.lines(np.stack([feet, feet + outward * tick], axis=1), pen.color, plot.spec.frame_width)
            edge.draw_labels(canvas, rng, area)
            at = edge.points(area, [0.5])[0] + outward * (edge.depth + 0.9 * pen.size)
            canvas.text(name, at, pen, Role.X_LABEL if across else Role.Y_LABEL, angle=0 if across else 90)
        if self.tree:
            self._draw_trees(canvas, rng)
        if self.bar:
            self.bar.draw(canvas, rng, self.box, area)
        truth = {"title": plot.title or None, "x_label": self.names[0] or None, "y_label": self.names[1] or None}
        kinds = {"x_scale": self.x.scale.kind, "y_scale": self.y.scale.kind}
        if self.bar and self.bar.numbered:
            kinds["z_scale"] = self.bar.scale.kind
        else:
            del series["z"]
        canvas.labels.charts.append(truth | kinds | {"tags": [tag, plot.spec.style], "series": [series]})


def _numbers(rng: Random, padding: float = 0) -> scales.Scale:
    while True:
        scale = scales.linear_scale(rng, rng.randint(4, 8), padding)
        if not scale.multiplier:
            return scales.log_scale(rng, padding) if rng.random() < 0.07 else scale


def _slots(rng: Random, count: int) -> scales.Scale:
    names = words.categories(rng, count)
    ticks = [((index + 0.5) / count, name) for index, name in enumerate(names)]
    return scales.Scale("category", -0.5, count - 0.5, ticks, names=names)


def _series(axes: Axes, mark: str, places: Array, positions: Array, bar: ColourBar) -> dict[str, Any]:
    """`places` are (n, 2) shares of the plot area from its top left, and `positions` shares of the colour bar."""
    down = places[:, 1] if axes.y.downwards else 1 - places[:, 1]
    points = zip(axes.x.scale.values(places[:, 0]), axes.y.scale.values(down), strict=True)
    return {"name": None, "mark": mark, "points": [list(point) for point in points], "z": bar.scale.values(positions)}


def _centres(field: Array) -> Array:
    return np.asarray((np.indices(field.shape).transpose(1, 2, 0)[..., ::-1] + 0.5) / field.shape[::-1])


def _print_values(canvas: Canvas, rng: Random, axes: Axes, places: Array, positions: Array, bar: ColourBar) -> None:
    area, pen, values = axes.area, axes.plot.tick_pen, bar.scale.values(positions)
    decimals = int(np.clip(2 - np.log10(np.ptp(values) + 1e-9) + rng.random(), 0, 4))
    texts = [f"{value:.{decimals}f}" for value in values]
    room = np.array([area.width / len(set(places[:, 0])), area.height / len(set(places[:, 1]))]) * 0.85
    size = pen.size * min(1, *(room / pen.measure(max(texts, key=len))))
    for text, place, color in zip(texts, places, coloured(bar.ramp, positions), strict=True) if size >= 7 else ():
        own = replace(pen, size=size, color="w" if color.mean() < 120 else "k")
        canvas.text(text, area.quad[0] + place * (area.width, area.height), own, Role.VALUE)


def draw_cell_map(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    rows, columns = (rng.randint(3, rng.choice([6, 12, 12, 32])) for _ in "yx")
    square = rng.random() < 0.25
    columns = rows if square else columns
    bar, numeric = ColourBar.random(rng, plot.tick_pen), rng.random() < 0.2
    x, y = (_numbers(rng) if numeric else _slots(rng, count) for count in (columns, rows))
    axes = Axes(rng, plot, draw_heading(canvas, rng, plot, box), x, y, bar if rng.random() < 0.88 else None)
    noise, mix = np.random.default_rng(rng.getrandbits(32)).random((rows, columns)), rng.choice([0, 0.3, 0.6, 1])
    field = (smooth_field(rng, rows, columns) * (1 - mix) + noise * mix) ** rng.choice([1, 1, 3])
    drawn = noise > rng.choice([0] * 6 + [0.08])
    if square and rng.random() < 0.3:
        drawn = np.tri(rows, dtype=bool)
    image, area = coloured(bar.ramp, field), axes.area
    image[~drawn] = canvas.pixels()[0, 0]
    canvas.paste(image, area, cv2.INTER_NEAREST_EXACT)
    if rng.random() < 0.45:
        rules = [[(at, area.top), (at, area.bottom)] for at in np.linspace(area.left, area.right, columns + 1)]
        rules += [[(area.left, at), (area.right, at)] for at in np.linspace(area.top, area.bottom, rows + 1)]
        canvas.lines(rules, rng.choice([plot.spec.paper] * 3 + ["grey", "k"]), rng.uniform(0.5, 2.5))
    places, positions = _centres(field)[drawn], field[drawn]
    if rows * columns <= 110 and rng.random() < 0.55:
        _print_values(canvas, rng, axes, places, positions, bar)
    canvas.labels.regions.append(Region("heat map", area.quad))
    axes.finish(canvas, rng, _series(axes, "cell", places, positions, bar), "heatmap")


def _draw_contours(canvas: Canvas, rng: Random, field: Array, area: Box, levels: int) -> None:
    color, width = rng.choice(["k", "k", "w"]), rng.uniform(0.5, 1.3)
    soft = cv2.GaussianBlur(field, (0, 0), 1.5)
    for level in np.arange(1, levels) / levels:
        for loop in cv2.findContours((soft > level).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0][:8]:
            shares = np.vstack([loop[::3, 0], loop[0]]) / (FIELD_SIDE - 1)
            canvas.lines([area.quad[0] + shares * (area.width, area.height)], color, width)


def draw_smooth_map(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    levels = rng.choice([0, 0, 0, rng.randint(5, 20)])
    bar, box = ColourBar.random(rng, plot.tick_pen, levels), draw_heading(canvas, rng, plot, box)
    axes = Axes(rng, plot, box, _numbers(rng, 0.03), _numbers(rng), bar if rng.random() < 0.85 else None)
    field, area = smooth_field(rng, FIELD_SIDE, FIELD_SIDE), axes.area
    canvas.paste(coloured(bar.ramp, field), area)
    if rng.random() < (0.5 if levels else 0.1):
        _draw_contours(canvas, rng, field, area, levels or 7)
    note_pen = replace(plot.legend_pen, color=rng.choice(["w", "w", "k"]))
    for _ in range(rng.choice([0, 0, 0, 1, 3])):
        at = area.quad[0] + np.array([rng.uniform(0.2, 0.8) * area.width, rng.uniform(0.1, 0.9) * area.height])
        canvas.text(words.note(rng), at, note_pen, Role.OTHER)
        if rng.random() < 0.4:
            canvas.lines([[(at[0], area.top), (at[0], area.bottom)]], note_pen.color, 1.2, (4, 3))
    canvas.labels.regions.append(Region("heat map", area.quad))
    few = np.s_[TRUTH_STRIDE // 2 :: TRUTH_STRIDE, TRUTH_STRIDE // 2 :: TRUTH_STRIDE]
    series = _series(axes, "cell", _centres(field)[few].reshape(-1, 2), field[few].ravel(), bar)
    axes.finish(canvas, rng, series, "heatmap")


def draw_coloured_markers(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    bar, numbers = ColourBar.random(rng, plot.tick_pen), np.random.default_rng(rng.getrandbits(32))
    axes = Axes(rng, plot, draw_heading(canvas, rng, plot, box), _numbers(rng, 0.05), _numbers(rng, 0.05), bar)
    count, area = rng.randint(8, rng.choice([25, 60, 120])), axes.area
    places = numbers.uniform(0.04, 0.96, (count, 2))
    trend = rng.choice([0, 0.5, 0.85])
    places[:, 1] = places[:, 1] * (1 - trend) + trend * rng.choice([places[:, 0], 1 - places[:, 0]])
    positions = rng.choice([places[:, 0], places[:, 1], numbers.random(count)])
    canvas.rectangle(area, plot.spec.plot_color)
    canvas.lines([area.quad[[0, 3, 2]]], plot.tick_pen.color, plot.spec.frame_width)
    edge, first = rng.choice([None, None, "k"]), len(canvas.labels.inks)
    look = replace(plot.traces[0].look, shape=rng.choice("ooooosD^"), edge=edge, edge_width=0.8, hollow=False, inlay="")
    points = area.quad[0] + places * (area.width, area.height)
    for point, color in zip(points, coloured(bar.ramp, positions) / 255, strict=True):
        draw_markers(canvas, point[None], replace(look, face=tuple(color)))
    canvas.labels.inks[first:] = [replace(canvas.labels.inks[first], points=points)]
    axes.finish(canvas, rng, _series(axes, "scatter", places, positions, bar), "scatter")


def draw_chart_with_bar(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """An ordinary chart, so that a colour bar's numbers are not taken for a second axis."""
    bar = ColourBar.random(rng, plot.tick_pen)
    draw_plot(canvas, rng, plot, bar.room_left(rng, box))
    bar.draw(canvas, rng, box, Box.around(canvas.labels.areas[-1]))
