"""Draws a plot's series: bars, lines, markers, error bars and printed values."""

from dataclasses import replace
from random import Random

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.path import Path

from data_gen.canvas import Canvas
from data_gen.curves import smoothed
from data_gen.labels import Ink
from data_gen.looks import colors_of, dashed_like, draw_bars, draw_line, draw_markers
from data_gen.plot import Plot, Trace
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role


def bar_quads(plot: Plot, area: Box, trace: Trace) -> Array:
    (x, y), half = trace.points.T, trace.thickness / 2
    base = np.asarray(trace.base)
    corners = [(x - half, y), (x + half, y), (x + half, base), (x - half, base)]
    return np.stack([plot.pixels(area, np.column_stack(corner)) for corner in corners], axis=1)


def _error_bars(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    if trace.errors is None:
        return
    reach = np.outer(trace.errors, (0, 1))
    one_sided, cap = rng.random() < (0.5 if trace.base is not None else 0.15), rng.choice([0, 2.5, 4, 4, 6, 8, 11])
    color = "k" if (trace.base is not None or rng.random() < 0.25) and not plot.spec.dark else trace.look.color
    tips = [plot.pixels(area, trace.points + reach), plot.pixels(area, trace.points - reach * (not one_sided))]
    side = np.array([0, cap] if plot.spec.horizontal else [cap, 0])
    strokes = [np.stack(tips, axis=1)]
    strokes += [np.stack([tip - side, tip + side], axis=1) for tip in tips[: 2 - one_sided] if cap]
    if trace.base is None and rng.random() < 0.12:
        centres, sideways = plot.pixels(area, trace.points), reach[:, ::-1] * area.width / 2
        strokes.append(np.stack([centres - sideways, centres + sideways], axis=1))
    width = rng.uniform(0.8, 2.2)
    canvas.lines(np.vstack(strokes), color, width)
    canvas.labels.inks.append(Ink("error", np.vstack(strokes), width))


def _boxes(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    assert trace.fives is not None
    ink = "#dddddd" if plot.spec.dark else rng.choice(["k", "k", "#333333"])
    look = replace(trace.look, edge=ink, face=rng.choice([trace.look.face] * 2 + [plot.spec.plot_color]))
    look, x = replace(look, hatch=None) if plot.spec.series == 1 else replace(trace.look, edge=ink), trace.points[:, 0]
    levels = [plot.pixels(area, np.column_stack([x, level])) for level in trace.fives.T]
    for low, high in ((1, 2), (2, 3)):
        half = replace(trace, points=np.column_stack([x, trace.fives[:, high]]), base=trace.fives[:, low])
        draw_bars(canvas, quads := bar_quads(plot, area, half), look, plot.spec.horizontal)
    canvas.lines(quads[:, 2:], rng.choice([ink, ink, "tab:orange", "r"]), look.edge_width * rng.uniform(1, 2))
    side = (quads[0, 1] - quads[0, 0]) * rng.choice([0, 0.15, 0.25, 0.25, 0.5])
    strokes = [np.stack(levels[:2], axis=1), np.stack(levels[3:], axis=1)]
    canvas.lines(np.vstack(strokes), ink, look.edge_width, rng.choice([(), (), (4, 3)]))
    caps = [np.stack([tips - side, tips + side], axis=1) for tips in levels[::4]]
    canvas.lines(np.vstack(caps), ink, look.edge_width)
    canvas.labels.inks.append(Ink("error", np.vstack(strokes + caps), look.edge_width))
    beyond = [(at, top + rng.uniform(0.03, 0.1)) for at, top in zip(x, trace.fives[:, 4], strict=True)]
    outliers = np.reshape([place for place in beyond if place[1] < 1 and rng.random() < 0.3], (-1, 2))
    draw_markers(canvas, plot.pixels(area, outliers), replace(look, shape="o", size=6, edge_width=1, hatch=None))


def _values(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    spec = plot.spec
    inside = trace.base is not None and ((spec.stacked and spec.series > 1) or rng.random() < 0.2)
    light = inside and sum(to_rgba(trace.look.face)[:3]) < 1.8
    pen = replace(plot.tick_pen, size=plot.tick_pen.size * rng.uniform(0.85, 1.1))
    if inside:
        pen = replace(pen, color="w" if light else "k")
    if rng.random() < 0.4:
        pen = replace(pen, font=plot.title_pen.font, halo="k" if light else plot.spec.plot_color)
    decimals, suffix = int(np.clip(2 - np.log10(plot.y.high - plot.y.low) + rng.random(), 0, 4)), rng.choice("  %")
    group = rng.choice(["", ",", " "])
    places = trace.points.copy()
    if inside and trace.base is not None:
        places[:, 1] += (trace.base - places[:, 1]) * rng.choice([0.5, 0.5, 0.25])
    anchor, nudge = ((0.0, 0.5), (0.4, 0.0)) if spec.horizontal else ((0.5, 1.0), (0.0, -rng.uniform(0.2, 0.7)))
    last = np.array([-1e9, -1e9])
    for at, value in zip(plot.pixels(area, places), plot.values(trace), strict=True):
        text = f"{value:,.{decimals}f}{suffix}".strip().replace(",", group)
        if (abs(at - last) > pen.measure(text)).any():
            shift = 0 if inside else np.array(nudge) * pen.size
            canvas.text(text, at + shift, pen, Role.VALUE, (0.5, 0.5) if inside else anchor)
            last = at


def _bars(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    spec, look, quads = plot.spec, trace.look, bar_quads(plot, area, trace)
    quads, faces = quads.round() if rng.random() < 0.6 else quads, [look.face] * len(quads)
    if spec.series == 1 and spec.motley and spec.palette != "black":
        faces = (colors_of(rng, spec) * len(quads))[: len(quads)]
    elif spec.series == 1 and len(quads) > 4 and rng.random() < 0.2:
        faces[len(quads) // 3] = "#b0b0b0"
    for face in dict.fromkeys(faces):
        draw_bars(canvas, quads[[own == face for own in faces]], replace(look, face=face), spec.horizontal)
    start, veil = rng.choice([0.1, 0.5]), (spec.plot_color, rng.uniform(0.06, 0.22))
    for share in np.linspace(start, 0.95, 14) if spec.shaded and not spec.stacked else ():
        lower = np.concatenate([quads[:, :2] + share * (quads[:, :1:-1] - quads[:, :2]), quads[:, 2:]], axis=1)
        canvas.shapes([Path(quad) for quad in lower], veil)


def _line(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    """The trace's own line, or the fit through its markers."""
    spec, look, points = plot.spec, trace.look, plot.pixels(area, trace.points)
    black, fit_dash, gaps = rng.random() < 0.2 and not spec.dark, rng.choice([None, None, 0, 1, 2]), rng.random() < 0.06
    if trace.mark != "line":
        look = replace(look, width=min(look.width, look.size / 3.2), color="#000000" if black else look.color)
    if trace.fit is not None:
        draw_line(
            canvas, smoothed(plot.pixels(area, trace.fit)), look if fit_dash is None else dashed_like(look, fit_dash)
        )
    if trace.mark == "scatter":
        return
    path = smoothed(points) if spec.smooth and len(points) < 40 else points
    if spec.steps and not spec.loops:
        path = np.column_stack([points[:, 0].repeat(2)[1:], points[:, 1].repeat(2)[:-1]])
    if spec.filled and not spec.loops:
        feet = [(path[-1, 0], area.bottom), (path[0, 0], area.bottom)]
        canvas.polygon(np.vstack([path, feet]), (look.color, rng.uniform(0.2, 1.1 - 0.2 * spec.series)))
        look = replace(look, width=0.01, dash=0, dashes=()) if rng.random() < 0.5 else look  # no outline
    for width in (16, 12, 8, 5) if spec.glow else ():
        canvas.lines([path], (look.color, 0.07), look.width + width)
    draw_line(canvas, path, look)
    if gaps and trace.mark != "line":
        draw_markers(canvas, points, replace(look, shape="o", size=look.size * 1.6, face=spec.plot_color, edge=None))
        canvas.labels.inks.pop()


def draw_series(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    """Each step has the same random choices for every series."""
    spec, markers_last = plot.spec, rng.random() < 0.5
    body_seed, error_seed, value_seed = (rng.random() for _ in range(3))
    marked = [trace for trace in plot.traces if trace.mark in ("scatter", "line+marker")]
    for trace in plot.traces:
        if spec.kind == "bar":
            (_boxes if spec.boxes else _bars)(canvas, Random(body_seed), plot, area, trace)
        _error_bars(canvas, Random(error_seed), plot, area, trace)
        if spec.kind != "bar":
            _line(canvas, Random(body_seed), plot, area, trace)
        if trace in marked and not markers_last:
            draw_markers(canvas, plot.pixels(area, trace.points), trace.look)
    for trace in plot.traces:
        if trace in marked and markers_last:
            draw_markers(canvas, plot.pixels(area, trace.points), trace.look)
        if (spec.values or not spec.value_axis) and spec.points * spec.series <= 50 and not (spec.boxes or spec.loops):
            _values(canvas, Random(value_seed), plot, area, trace)
