"""Draws plots whose axes are not two straight, square ones: polar, ternary and three-dimensional."""

from random import Random

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.path import Path

from data_gen import scales, words
from data_gen.canvas import Canvas
from data_gen.colour_bars import ColourBar, coloured, random_ramp
from data_gen.heat_maps import smooth_field
from data_gen.labels import Region
from data_gen.looks import colors_of
from data_gen.plot import Plot
from data_gen.surrounds import arc, checked, directions, draw_heading, draw_key
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

_GRID_COLORS = ("#b0b0b0", "#cccccc", "#dddddd", "#888888", "#444444")


def _room(canvas: Canvas, rng: Random, plot: Plot, box: Box, colors: list[str]) -> Box:
    """What is left inside the title, a legend or colour bar, and a margin for the tick labels."""
    box, beside = draw_heading(canvas, rng, plot, box), rng.random()
    if beside < 0.35:
        box = draw_key(canvas, rng, box, plot.legend_pen, words.series_names(rng, len(colors)), colors)
    elif beside < 0.5:
        bar = ColourBar.random(rng, plot.tick_pen)
        whole, box = box, bar.room_left(rng, box)
        bar.draw(canvas, rng, whole, box.grown(-0.1 * min(box.width, box.height)))
    return checked(box.grown(-2.6 * plot.tick_pen.size))


def _dots(canvas: Canvas, points: Array, radius: float, color: str) -> None:
    ring = arc(np.zeros(2), radius, steps=13)
    canvas.shapes([Path(ring + point, closed=True) for point in points], color)


def _tick_texts(rng: Random, count: int) -> list[str]:
    """The shorter of two runs of numbers, as these plots have little room for them."""
    runs = [[text for _, text in scales.linear_scale(rng, count, 0).ticks] for _ in range(2)]
    return min(runs, key=lambda texts: len("".join(texts)))


def draw_polar(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """A radar chart, a wind rose, or curves or points against an angle."""
    colors, pen = colors_of(rng, plot.spec)[: rng.randint(1, 4)], plot.tick_pen
    box, kind = _room(canvas, rng, plot, box, colors), rng.choice(["radar", "radar", "rose", "lobes", "lobes", "dots"])
    centre, radius = box.centre, min(box.width, box.height) / 2
    spokes, rings = rng.randint(4, 10) if kind == "radar" else rng.choice([8, 12]), rng.randint(3, 6)
    ways, grid = directions(np.arange(spokes + 1) / spokes), rng.choice(_GRID_COLORS)
    unit = ways if kind == "radar" and rng.random() < 0.7 else directions(np.linspace(0, 1, 64))
    canvas.polygon(centre + radius * unit, plot.spec.plot_color, rng.choice([grid, pen.color]))
    dashes = rng.choice([(), (), (3, 3)])
    canvas.lines([centre + radius * unit * ring / rings for ring in range(1, rings)], grid, 0.9, dashes)
    canvas.lines([[centre, centre + radius * way] for way in ways], grid, 0.9, dashes)
    numbers, degree = np.random.default_rng(rng.getrandbits(32)), rng.choice(["", "°"])
    for order, color in enumerate(colors):
        turns = np.linspace(0, 1, 90)
        reach = np.abs(np.cos(np.pi * rng.choice([1, 2, 2, 4]) * turns + rng.random())) ** 2 * rng.uniform(0.4, 0.85)
        points = centre + radius * (reach[:, None] + 0.1) * directions(turns)
        if kind == "radar":
            points = centre + radius * ways[:-1] * numbers.uniform(0.25, 1, (spokes, 1))
        if kind == "rose":
            for start in np.arange(spokes) / spokes:
                rim = arc(centre, radius * rng.uniform(0.2, 1) / (1 + order), start, start + 0.9 / spokes, 6)
                canvas.polygon(np.vstack([centre, rim]), color, "w")
        elif kind == "dots":
            _dots(canvas, points[::3] + numbers.normal(0, 3, (30, 2)), plot.spec.marker_size / 3, color)
        else:
            canvas.polygon(points, (color, rng.choice([0, 0.25])), color, min(plot.spec.line_width, 3))
    angles = [f"{360 * index // spokes}{degree}" for index in range(spokes)]
    for name, way in zip(words.categories(rng, spokes) if kind == "radar" else angles, ways, strict=False):
        canvas.text(name, centre + way * (radius + pen.size / 2), pen, Role.OTHER, tuple(0.5 - way / 2))
    way = directions(rng.choice([0, 0, 0.25, 0.19]))
    for ring, text in enumerate(_tick_texts(rng, rings) if rng.random() < 0.85 else (), 1):
        canvas.text(text, centre + way * radius * ring / rings, pen, Role.OTHER, (1, 0.5))
    canvas.labels.regions.append(Region("polar", Box(*centre, *centre).grown(radius).quad))


def draw_ternary(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    colors, pen = colors_of(rng, plot.spec)[: rng.randint(1, 4)], plot.tick_pen
    box, numbers = _room(canvas, rng, plot, box, colors), np.random.default_rng(rng.getrandbits(32))
    side = min(box.width, box.height / 0.866)
    corners = box.centre + side * np.array([[-0.5, 0.433], [0.5, 0.433], [0, -0.433]])
    canvas.polygon(corners, plot.spec.plot_color)
    if rng.random() < 0.3:
        ramp, weights = random_ramp(rng), numbers.random(3)
        for level in np.linspace(1, 0.05, 24):
            apex = weights / weights.sum() @ corners
            canvas.polygon(apex + (corners - apex) * level, tuple(coloured(ramp, level) / 255))
    steps, whole, grid = rng.choice([4, 5, 10]), rng.choice([1, 100]), rng.choice([*_GRID_COLORS, ("w", 0)])
    at_corners, turned = rng.random() < 0.5, rng.random() < 0.4
    for index in range(3):
        start, end, apex = np.roll(corners, -index, axis=0)
        outward = ((start + end) / 2 - apex) / (0.866 * side)
        for share in np.linspace(0, 1, steps + 1):
            foot = start + share * (end - start)
            canvas.lines([[foot, apex + share * (end - apex)]], grid, 0.8)
            angle = (60, 0, -60)[index] * turned
            canvas.text(f"{share * whole:g}", foot + outward * pen.size * 1.2, pen, Role.OTHER, angle=angle)
        at = apex - outward * 2 * pen.size if at_corners else (start + end) / 2 + outward * 3 * pen.size
        name = rng.choice([rng.choice(words.FORMULAS), words.phrase(rng, 1, 2)])
        canvas.text(name, at, plot.label_pen, Role.OTHER, angle=0 if at_corners else (0, -60, 60)[index])
    canvas.polygon(corners, None, pen.color, plot.spec.frame_width)
    for color in colors:
        points = numbers.dirichlet(numbers.uniform(1, 9, 3), rng.randint(4, 25)) @ corners
        _dots(canvas, points, plot.spec.marker_size / 2.5, color)
    canvas.labels.regions.append(Region("ternary", Box.around(corners).quad))


class _View:
    """Projects the cube from -1 to 1 into a box. Larger x and y are nearer."""

    def __init__(self, rng: Random, box: Box) -> None:
        turn, lift = rng.uniform(0.2, 1.35), rng.uniform(0.2, 0.6)
        axes = np.array([[np.cos(turn), lift * np.sin(turn)], [-np.sin(turn), lift * np.cos(turn)], [0, -0.8]])
        self.axes, self.centre = axes / np.abs(axes).sum(axis=0) * (box.width / 2, box.height / 2), box.centre

    def __call__(self, points: Array | list[list[float]]) -> Array:
        return np.asarray(points @ self.axes + self.centre)


def _draw_walls(canvas: Canvas, rng: Random, plot: Plot, view: _View) -> None:
    pen, grid, pane = plot.tick_pen, rng.choice([*_GRID_COLORS, ("w", 0)]), rng.choice([None, ("grey", 0.1)])
    steps = np.linspace(-1, 1, rng.randint(4, 7))
    for axis in range(3):
        canvas.polygon(view(np.roll([[-1, -1, -1], [-1, 1, -1], [-1, 1, 1], [-1, -1, 1]], axis, axis=1)), pane, grid)
        bends = [np.roll([[step, 1, -1], [step, -1, -1], [step, -1, 1]], axis, axis=1) for step in steps]
        canvas.lines(view(np.array(bends)), grid, 0.8)
    for ends in ([[-1, 1, -1], [1, 1, -1]], [[1, -1, -1], [1, 1, -1]], [[-1, 1, -1], [-1, 1, 1]]):
        start, end = view(np.array(ends))
        canvas.lines([[start, end]], pen.color, plot.spec.frame_width)
        along = (end - start) / np.hypot(*(end - start))
        outward = along[::-1] * (1, -1)
        outward *= np.sign(outward @ (start - view.centre))
        ticks = list(zip(steps, _tick_texts(rng, len(steps)), strict=True))
        for step, text in ticks[:: 1 + int(2 * pen.size * len(steps) / np.hypot(*(end - start)))]:
            at = start + (end - start) * (step + 1) / 2 + outward * 0.5 * pen.size
            canvas.text(text, at, pen, Role.OTHER, tuple(0.5 - outward / 2))
        angle = (np.degrees(np.arctan2(-along[1], along[0])) + 89) % 180 - 89
        name = plot.label_pen.wrap(words.axis_label(rng), 9 * pen.size, 1)
        canvas.text(name, (start + end) / 2 + outward * 3.2 * pen.size, plot.label_pen, Role.OTHER, angle=angle)


def _draw_surface(canvas: Canvas, rng: Random, view: _View, color: str) -> None:
    side = rng.randint(10, 20)
    heights, ramp = smooth_field(rng, side, side), random_ramp(rng)
    mesh = view(np.dstack([*np.meshgrid(*[np.linspace(-0.95, 0.95, side)] * 2), 1.8 * heights - 0.9]))
    if rng.random() < 0.2:
        canvas.lines(np.vstack([mesh, mesh.transpose(1, 0, 2)]), color, 1)
        return
    facets = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2).reshape(-1, 4, 2)
    edge = rng.choice([None, None, "k"])
    for facet, shade in zip(facets, coloured(ramp, heights[:-1, :-1].ravel()) / 255, strict=True):
        canvas.shapes([Path(facet)], tuple(shade), edge or tuple(shade), 0.6)


def _draw_columns(canvas: Canvas, rng: Random, view: _View, colors: list[str]) -> None:
    count = rng.randint(3, 7)
    half = rng.uniform(0.4, 0.8) / max(count, len(colors))
    for y, color in zip((2 * np.arange(len(colors)) + 1) / len(colors) - 1, colors, strict=True):
        for x in (2 * np.arange(count) + 1) / count - 1:
            top = rng.uniform(-0.8, 0.9)
            lid = view(np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * half + (x, y, top))
            feet = lid - view.axes[2] * (top + 1)
            faces = (np.vstack([lid[1:3], feet[2:0:-1]]), np.vstack([lid[2:], feet[:1:-1]]), lid)
            for face, light in zip(faces, (0.6, 0.8, 1), strict=True):
                canvas.polygon(face, tuple(np.multiply(to_rgb(color), light)))


def _draw_waterfall(canvas: Canvas, rng: Random, view: _View, colors: list[str]) -> None:
    count, x = rng.randint(4, 14), np.linspace(-1, 1, 90)
    peaks = sum(np.exp(-(((x - rng.uniform(-0.8, 0.8)) / rng.uniform(0.02, 0.2)) ** 2)) for _ in range(3))
    opacity = rng.choice([0, 0, 0.4, 0.9])
    for index, y in enumerate(np.linspace(-0.9, 0.9, count)):
        curve = view(np.column_stack([x, np.full_like(x, y), peaks / np.max(peaks) * rng.uniform(0.6, 1.8) - 1]))
        canvas.polygon(curve, (colors[index % len(colors)], opacity))
        canvas.lines([curve], colors[index % len(colors)], 1.5)


def draw_space(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    """A surface, columns, a waterfall of spectra or a cloud of points in three dimensions."""
    colors = colors_of(rng, plot.spec)[: rng.randint(1, 5)]
    box = checked(_room(canvas, rng, plot, box, colors).grown(-plot.tick_pen.size))
    view, kind = _View(rng, box), rng.choice(["surface", "surface", "columns", "waterfall", "dots"])
    _draw_walls(canvas, rng, plot, view)
    if kind == "surface":
        _draw_surface(canvas, rng, view, colors[0])
    elif kind == "columns":
        _draw_columns(canvas, rng, view, colors)
    elif kind == "waterfall":
        _draw_waterfall(canvas, rng, view, colors)
    else:
        numbers = np.random.default_rng(rng.getrandbits(32))
        for color in colors:
            cloud = numbers.normal(numbers.uniform(-0.5, 0.5, 3), 0.3, (rng.randint(8, 40), 3)).clip(-1, 1)
            _dots(canvas, view(cloud), plot.spec.marker_size / 2.5, color)
    canvas.labels.regions.append(Region("3-D", box.quad))
