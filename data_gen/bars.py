"""Draws bars, boxes and violins."""

from dataclasses import replace
from random import Random

import numpy as np
from matplotlib.path import Path

from data_gen.canvas import Canvas, Color
from data_gen.labels import Ink
from data_gen.looks import Look, draw_bars, random_looks
from data_gen.plot import Plot
from data_gen.traces import Trace
from data_gen.whiskers import Whiskers, draw_error_bars, draw_observations, shows_on, slot_width
from vizextract.geometry import Array, Box, circle


def bar_quads(plot: Plot, area: Box, trace: Trace) -> Array:
    (x, y), half = trace.points.T, trace.thickness / 2
    base = np.asarray(trace.base)
    corners = [(x - half, y), (x + half, y), (x + half, base), (x - half, base)]
    return np.stack([plot.pixels(area, np.column_stack(corner)) for corner in corners], axis=1)


def _own_looks(rng: Random, plot: Plot, trace: Trace) -> list[Look]:
    """The look of each bar or box."""
    spec, count = plot.spec, len(trace.points)
    if spec.series == 1 and spec.motley:
        kinds = count // len(plot.x.groups) if plot.x.groups else rng.choice([2, 4, 8, 8])
        return (random_looks(rng, replace(spec, series=8))[:kinds] * count)[:count]
    looks = [trace.look] * count
    if spec.series == 1 and count > 4 and rng.random() < 0.15:
        looks[count // 3] = replace(trace.look, face="#b0b0b0")
    return looks


def _observation_look(rng: Random, plot: Plot, trace: Trace) -> Look:
    ink, shape = "#dddddd" if plot.spec.dark else "k", rng.choice("oooooo^sD+")
    faces = [(ink, 1), (ink, 0.5), None, "w", trace.look.color, "#888888"]
    face = rng.choice(faces) if shows_on(ink, trace.look.face) else rng.choice(["w", "#888888"])
    face = None if shape == "+" else face
    return replace(trace.look, shape=shape, face=face, edge=ink, hollow=shape != "+" and face in (None, "w"))


def draw_bar_series(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    spec, quads, looks = plot.spec, bar_quads(plot, area, trace), _own_looks(rng, plot, trace)
    quads = quads.round() if rng.random() < 0.6 else quads
    if spec.shadow and not spec.stacked:
        shadows = np.minimum(quads + (rng.uniform(2, 6), rng.choice([3, -3])), (np.inf, area.bottom))
        canvas.shapes([Path(quad) for quad in shadows], ("k", rng.choice([0.25, 0.5, 1])))
    for look in dict.fromkeys(looks):
        look_here = replace(look, edge_width=min(look.edge_width, slot_width(plot, area, trace) / 5))
        draw_bars(canvas, quads[[own == look for own in looks]], look_here, spec.horizontal)
    start, veil, sideways = rng.choice([0.1, 0.5]), (spec.plot_color, rng.uniform(0.05, 0.16)), rng.random() < 0.3
    turned = np.roll(quads, 1, axis=1) if sideways else quads
    for share in np.linspace(start, 0.95, 12) if spec.shaded and not spec.stacked else ():
        lower = np.concatenate([turned[:, :2] + share * (turned[:, :1:-1] - turned[:, :2]), turned[:, 2:]], axis=1)
        canvas.shapes([Path(quad) for quad in lower], veil)
    draw_error_bars(canvas, rng, plot, area, trace, [look.face for look in looks])
    draw_observations(canvas, rng, plot, area, trace, _observation_look(rng, plot, trace))


def _draw_violins(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace, looks: list[Look]) -> None:
    assert trace.fives is not None
    tails = rng.choice([0, 0.2])
    for x, five, look in zip(trace.points[:, 0], trace.fives, looks, strict=True):
        span = five[4] - five[0] + 1e-3
        y = np.linspace(five[0] - tails * span, five[4] + tails * span, 40).clip(0, 1)
        density = np.exp(-(((y[:, None] - five) / (span * rng.uniform(0.12, 0.25))) ** 2)) @ [0.15, 1, 1.2, 1, 0.15]
        half = density / density.max() * trace.thickness / 2
        outline = plot.pixels(area, np.column_stack([np.r_[x - half, x + half[::-1]], np.r_[y, y[::-1]]]))
        canvas.polygon(outline, look.face, look.edge, min(look.edge_width, 2))
        canvas.labels.inks.append(Ink("violin", outline[None], look=hash((look.face, None))))


def _median_color(rng: Random, ink: Color, face: Color) -> Color:
    color = rng.choice([ink, ink, ink, "tab:orange", "r"])
    return color if shows_on(color, face) else "w" if shows_on("w", face) else "k"


def draw_box_series(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    assert trace.fives is not None
    spec, looks, x = plot.spec, _own_looks(rng, plot, trace), trace.points[:, 0]
    ink = "#dddddd" if spec.dark else rng.choice(["k", "k", "#333333", "#333333", trace.look.color])
    empty, inner = rng.random() < 0.25 and (spec.series == 1 or ink == trace.look.color), rng.choice(["w", "w", ink])
    width = min(trace.look.edge_width, 2.4)
    body = replace(trace, points=np.column_stack([x, trace.fives[:, 3]]), base=trace.fives[:, 1])
    if spec.violins:
        looks = [replace(look, face="#999999") if not shows_on(ink, look.face) else look for look in looks]
        _draw_violins(canvas, rng, plot, area, trace, looks)
        looks = [replace(look, face=inner, hatch=None) for look in looks]
        body.thickness *= rng.uniform(0.07, 0.25)
    elif empty:
        looks = [replace(look, face=spec.plot_color, hatch=None) for look in looks]
    quads, levels = bar_quads(plot, area, body), [plot.pixels(area, np.column_stack([x, y])) for y in trace.fives.T]
    cap = slot_width(plot, area, body) * rng.choice([0, 0, 0.15, 0.25, 0.25, 0.5])
    whiskers = Whiskers(ink, width, cap, rng.choice([(), (), (), (4, 3)]))
    whiskers.draw(canvas, levels[2], levels[0], starts=levels[1])
    whiskers.draw(canvas, levels[2], levels[4], starts=levels[3])
    half, median_width = (quads[0, 1] - quads[0, 0]) / 2, width * rng.choice([1, 1, 1.5, 2.5])
    seed, dotted = rng.random(), spec.violins and inner == ink and rng.random() < 0.6
    for quad, middle, look in zip(quads, levels[2], looks, strict=True):
        draw_bars(canvas, quad[None], replace(look, edge=ink, edge_width=width), spec.horizontal, "box")
        if dotted:
            canvas.polygon(middle + circle(12) * np.clip(abs(half).max(), 2, 4), "w")
        else:
            canvas.lines([[middle - half, middle + half]], _median_color(Random(seed), ink, look.face), median_width)
    canvas.labels.inks.append(Ink("level", np.stack([levels[2] - half, levels[2] + half], axis=1), median_width))
    if rng.random() < 0.12 and not spec.violins:  # a cross at each mean
        means = levels[2] * 0.6 + levels[rng.choice([1, 3])] * 0.4
        with canvas.labelled("note"):
            canvas.lines([[mean - arm, mean + arm] for mean in means for arm in ((4, 4), (4, -4))], ink, 1)
    draw_observations(canvas, rng, plot, area, trace, _observation_look(rng, plot, trace))
