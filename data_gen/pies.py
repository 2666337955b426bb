"""Draws pies and donuts: flat, exploded or tilted, and named on the slices, beside them or in a legend."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np
from matplotlib.colors import to_rgb

from data_gen import words
from data_gen.canvas import Canvas, Pen
from data_gen.labels import Region
from data_gen.layout import NoRoomError
from data_gen.looks import colors_of
from data_gen.plot import Plot
from data_gen.surrounds import arc, directions, draw_heading, draw_key
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

SMALLEST_RADIUS = 28  # pixels


@dataclass
class Disc:
    """Slices between `cuts`, which are turns clockwise from the top. Lengths other than `radii` are shares of them."""

    centre: Array
    radii: Array  # across and down, in pixels; a tilted pie is less high than wide
    cuts: Array
    hole: float
    pulled: Array  # how far each slice is moved out
    thickness: float

    @property
    def middles(self) -> Array:
        return np.asarray(self.cuts[1:] + self.cuts[:-1]) / 2

    def at(self, reach: float) -> Array:
        """A point on each slice's middle line."""
        return np.asarray(self.centre + directions(self.middles) * self.radii * (reach + self.pulled[:, None]))

    def outline(self, index: int) -> Array:
        apex, (start, end) = self.at(0)[index], self.cuts[index : index + 2]
        steps = 3 + int(90 * (end - start))
        inner = arc(apex, self.radii * self.hole, end, start, steps if self.hole else 1)
        return np.vstack([arc(apex, self.radii, start, end, steps), inner])


def _shares(rng: Random) -> Array:
    count, spread = rng.choice([2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 10, 13]), rng.uniform(0.2, 1.2)
    sizes = np.array([rng.lognormvariate(0, spread) for _ in range(count)])
    return np.asarray((np.sort(sizes)[::-1] if rng.random() < 0.5 else sizes) / sizes.sum())


def _values(rng: Random, shares: Array) -> list[str]:
    decimals, total = rng.choice([0, 0, 1, 1, 2]), 10 ** rng.uniform(1.5, 4.5)
    form = rng.choice(["{0}%"] * 9 + ["{0} %", "({0}%)", "{0}", "{1}", "{1}", "{1} ({0}%)", "{1}; {0}%", "n={1}"])
    return [form.format(f"{100 * share:.{decimals}f}", f"{total * share:,.0f}") for share in shares]


def _draw_slices(canvas: Canvas, rng: Random, plot: Plot, disc: Disc, colors: list[str]) -> None:
    outlines = [disc.outline(index) for index in range(len(colors))]
    edge, width = rng.choice([None, None, plot.spec.paper, plot.spec.paper, "k"]), rng.uniform(0.6, 2.6)
    plain = plot.spec.palette == "black"
    if plain:
        edge, width = "k", rng.uniform(0.8, 1.6)
    if rng.random() < 0.07:
        for outline in outlines:
            canvas.polygon(outline + disc.radii * 0.03, ("k", 0.3))
    back_to_front = np.argsort(directions(disc.middles)[:, 1])
    for drop in np.linspace(disc.thickness * disc.radii[0], 1, 10) if disc.thickness else ():
        for index in back_to_front:
            canvas.polygon(outlines[index] + (0, drop), tuple(np.multiply(to_rgb(colors[index]), 0.6)))
    hatched = plain and rng.random() < 0.5
    for index in back_to_front:
        hatch = ("/.x\\-|+"[index % 7] * 4, "k") if hatched and index % 3 else None
        canvas.polygon(outlines[index], "w" if hatch else colors[index], edge, width, hatch)


def _write(canvas: Canvas, name: str, value: str, at: Array, pen: Pen, joint: str, anchor: tuple[float, float]) -> None:
    """A slice's name and value, on one line or with the value below."""
    if joint != "\n" or not (name and value):
        canvas.text(joint.join(filter(None, (name, value))), at, pen, Role.DIRECT if name else Role.VALUE, anchor)
        return
    top = at - (0, anchor[1] * pen.measure(f"{name}\n{value}")[1])
    canvas.text(name, top, pen, Role.DIRECT, (anchor[0], 0))
    canvas.text(value, top + (0, pen.measure(name)[1] + 0.2 * pen.size), pen, Role.VALUE, (anchor[0], 0))


def _write_outside(
    canvas: Canvas, rng: Random, disc: Disc, labels: list[tuple[str, str]], pens: list[Pen], joint: str, leaders: bool
) -> None:
    """Labels are pushed down their side of the pie until they are clear of each other."""
    em, ways = pens[0].size, directions(disc.middles)
    gap = em * (rng.uniform(1.2, 2.6) if leaders else rng.uniform(0.3, 0.9))
    places = disc.at(1) + ways * gap + np.outer(ways[:, 1] > 0, (0, disc.thickness * disc.radii[0]))
    elbow, foot, color = em * rng.choice([0, 0.5, 1]), rng.choice([1, 1, 1, 0.9]), rng.choice([None, "#999999", "k"])
    floors = {True: -np.inf, False: -np.inf}
    for index in np.argsort(places[:, 1]):
        (name, value), pen, right = labels[index], pens[index], bool(ways[index, 0] >= 0)
        if not (name or value):
            continue
        height = pen.measure(joint.join(filter(None, (name, value))))[1]
        place, outward = places[index], np.array([1 if right else -1, 0])
        place[1] = max(place[1] + ways[index, 1] * height / 2 * (not leaders), floors[right] + height / 2)
        floors[right] = place[1] + height / 2 + 0.15 * em
        if leaders:
            canvas.lines([[disc.at(foot)[index], place, place + outward * elbow]], color or pen.color, 0.9)
            place = place + outward * (elbow + 0.3 * em)
        _write(canvas, name, value, place, pen, joint, (float(not right), 0.5))


def _colors(rng: Random, plot: Plot, count: int) -> list[str]:
    greys = ["#ffffff", "#bbbbbb", "#555555", "#e0e0e0", "#888888", "#222222"]
    colors = greys if plot.spec.palette == "black" else colors_of(rng, plot.spec)
    return [colors[index % len(colors)] for index in range(count)]


def draw_pie(canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    shares, pen = _shares(rng), plot.legend_pen
    count, box = len(shares), draw_heading(canvas, rng, plot, box)
    names = rng.choice([words.categories, words.series_names])(rng, count)
    values, colors = _values(rng, shares), _colors(rng, plot, count)
    naming = rng.choice(["key", "key", "key", "outside", "outside", "outside", "inside", "inside"])
    valuing = rng.choice(["inside", "inside", "outside", "outside", "none"] + ["key"] * (naming == "key"))
    joint, leaders = rng.choice([" ", " ", ": ", ", ", "\n", "\n"]), rng.random() < 0.5
    shown = names
    if naming == "key":
        keys = [f"{name} {value}" if valuing == "key" else name for name, value in zip(names, values, strict=True)]
        box = draw_key(canvas, rng, box, pen, keys, colors)
    elif joint == "\n":
        shown = [pen.wrap(name, 6 * pen.size, 4) for name in names]

    def parts(place: str) -> list[tuple[str, str]]:
        """What is written there for each slice. Words that do not fit on a thin slice go beside it."""
        pairs = []
        for name, value, share in zip(shown, values, shares, strict=True):
            moved = {"inside": "outside"} if share < 0.07 else {}
            pairs.append((name * (moved.get(naming, naming) == place), value * (moved.get(valuing, valuing) == place)))
        return pairs

    beside = np.max([pen.measure(joint.join(filter(None, pair))) for pair in parts("outside")], axis=0)
    beside += pen.size * (3 if leaders else 1) * bool(beside.any())
    tilt = rng.uniform(0.4, 0.8) if rng.random() < 0.13 else 1.0
    pulled = np.full(count, rng.uniform(0.03, 0.15)) * rng.choice([0] * 8 + [1, np.arange(count) == count // 2])
    thickness = rng.uniform(0.08, 0.25) * (tilt < 1)
    room = min(box.width / 2 - beside[0] * 0.85, (box.height / 2 - beside[1] * 0.8) / (tilt + thickness))
    radius = room * rng.uniform(0.7, 1) / (1 + pulled.max())
    if radius < SMALLEST_RADIUS:
        raise NoRoomError
    start = rng.choice([0, 0, 0, 0.25, rng.random()])
    hole = rng.uniform(0.3, 0.8) if rng.random() < (0.1 if naming == "inside" else 0.35) else 0.0
    disc = Disc(box.centre, radius * np.array([1, tilt]), start + np.r_[0, shares.cumsum()], hole, pulled, thickness)
    _draw_slices(canvas, rng, plot, disc, colors)

    lettering = rng.choice(["contrast", "contrast", "plain"])
    inner_pen = replace(pen, font=rng.choice([pen.font, plot.title_pen.font]))
    for (name, value), at, color in zip(parts("inside"), disc.at(max(0.62, (1 + hole) / 2)), colors, strict=True):
        ink = "w" if sum(to_rgb(color)) < (1.7 if lettering == "contrast" else 0.8) else "k"
        _write(canvas, name, value, at, replace(inner_pen, color=ink), "\n", (0.5, 0.5))
    tinted = rng.random() < 0.12 and plot.spec.palette != "black"
    pens = [replace(pen, color=color) if tinted else pen for color in colors]
    _write_outside(canvas, rng, disc, parts("outside"), pens, joint, leaders)
    if hole > 0.45 and rng.random() < 0.35:
        middle = rng.choice([f"Total\n{rng.randint(10, 9999)}", f"n = {rng.randint(10, 999)}", words.phrase(rng, 1, 1)])
        canvas.text(middle, disc.centre, plot.label_pen, Role.OTHER)

    whole = Box.around(np.vstack([disc.outline(index) for index in range(count)]))
    canvas.labels.regions.append(Region("pie", whole._replace(bottom=whole.bottom + thickness * radius).quad))
    first = int(np.searchsorted(disc.cuts, np.ceil(start), side="right")) - 1  # the slice at the top
    points = [[name, 100 * float(share)] for name, share in zip(names, shares, strict=True)]
    series = {"name": None, "mark": "pie", "points": points[first:] + points[:first]}
    texts = {"title": plot.title or None, "x_label": None, "y_label": None}
    canvas.labels.charts.append(
        texts | {"tags": ["pie", plot.spec.style], "x_scale": "category", "y_scale": "linear", "series": [series]}
    )
