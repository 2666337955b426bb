"""Draws a plot's series in order, and their lines, areas and printed values."""

from dataclasses import replace
from random import Random

import numpy as np
from matplotlib.colors import to_rgba

from data_gen.bars import draw_bar_series, draw_box_series
from data_gen.canvas import Canvas
from data_gen.curves import smoothed
from data_gen.labels import Ink
from data_gen.looks import dashed_like, draw_line, draw_markers
from data_gen.plot import Plot
from data_gen.summaries import draw_dots, draw_forest
from data_gen.traces import Trace
from data_gen.whiskers import draw_error_bars
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene.maps import MarkerRole


def _values(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    spec = plot.spec
    inside = trace.mark == "bar" and ((spec.stacked and spec.series > 1) or rng.random() < 0.2)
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


def _path(plot: Plot, area: Box, x: Array, y: Array) -> Array:
    """The polyline that joins points in this plot's manner."""
    points = plot.pixels(area, np.column_stack([x, y]))
    if plot.spec.steps and not plot.spec.loops:
        return np.column_stack([points[:, 0].repeat(2)[1:], points[:, 1].repeat(2)[:-1]])
    return smoothed(points) if plot.spec.smooth and len(points) < 40 else points


def _band(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    if trace.band is not None:
        x, y = (trace.points if trace.fit is None else trace.fit).T
        low, high = (_path(plot, area, x, (y + sign * trace.band).clip(0, 1)) for sign in (-1, 1))
        outline = np.vstack([low, high[::-1]])
        canvas.polygon(outline, (rng.choice([trace.look.color] * 4 + ["grey"]), rng.uniform(0.12, 0.35)))
        canvas.labels.inks.append(Ink("band", outline[None]))


def _area(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    spec, look, (x, y) = plot.spec, trace.look, trace.points.T
    stacked = spec.stacked and spec.series > 1 and spec.genre != "spectrum"
    top, foot = _path(plot, area, x, y), _path(plot, area, x, np.asarray(trace.base))
    opacity = rng.choice([1, 1, 0.8, 0.6]) if stacked or spec.series == 1 else rng.uniform(0.25, 0.6)
    opacity = rng.uniform(0.15, 0.5) if spec.series == 1 and rng.random() < 0.5 else opacity
    color = look.color if spec.palette != "black" else str(0.2 + 0.7 * (plot.traces.index(trace) * 0.382 % 1))
    trace.look = replace(look, face=to_rgba(color, opacity), edge=None)
    outline = np.vstack([top, foot[::-1]])
    canvas.polygon(outline, trace.look.face)
    canvas.labels.inks.append(Ink("area", outline[None], look=hash(color), style=stacked))
    edge = rng.choice([None, None, look.color, look.color, "k", *["w"] * stacked])
    if edge is None:
        canvas.labels.inks.append(Ink("line", top, 0.8, hash((look.color, 0))))
    else:
        canvas.lines([top], edge, look.width)
        canvas.labels.inks.append(Ink("line", top, look.width, hash((look.color, 0))))


def _censor_marks(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    if trace.censored is None or not len(trace.censored):
        return
    points, half = plot.pixels(area, trace.censored), trace.look.width / 2 + rng.uniform(2, 5)
    arms = rng.choice([[((0, -1), (0, 1))], [((0, -1), (0, 0))], *[[((0, -1), (0, 1)), ((-1, 0), (1, 0))]] * 2])
    strokes = (points[:, None, None] + np.array(arms) * half).reshape(-1, 2, 2)
    canvas.lines(strokes, trace.look.color, min(trace.look.width, rng.uniform(0.9, 1.9)))
    canvas.labels.inks.append(Ink("marker", points, 2 * half, role=MarkerRole.CENSOR))


def _line(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    """The trace's own line, or the fit through its markers."""
    spec, look = plot.spec, trace.look
    black, fit_dash, gaps = rng.random() < 0.2 and not spec.dark, rng.choice([None, None, 0, 1, 2]), rng.random() < 0.06
    if trace.mark != "line":
        look = replace(look, width=min(look.width, look.size / 3.2), color="#000000" if black else look.color)
    if trace.fit is not None:
        draw_line(
            canvas, smoothed(plot.pixels(area, trace.fit)), look if fit_dash is None else dashed_like(look, fit_dash)
        )
    if trace.mark == "scatter":
        return
    path = _path(plot, area, *trace.points.T)
    for width in (16, 12, 8, 5) if spec.glow else ():
        canvas.lines([path], (look.color, 0.07), look.width + width)
    if spec.shadow:
        canvas.lines([path + (1.5, 2.5)], ("k", 0.2), look.width + 1, look.dashes)
    draw_line(canvas, path, look)
    if gaps and trace.mark != "line" and spec.kind != "bar":
        blank = replace(look, shape="o", size=look.size * 1.6, face=spec.plot_color, edge=None, inlay="")
        draw_markers(canvas, plot.pixels(area, trace.points), blank)
        canvas.labels.inks.pop()
    _censor_marks(canvas, rng, plot, area, trace)


def draw_series(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    """Each step has the same random choices for every series."""
    spec, markers_last, errors_last = plot.spec, rng.random() < 0.5, rng.random() < 0.25
    body_seed, error_seed, value_seed = (rng.random() for _ in range(3))
    whole = {"bar": draw_bar_series, "box": draw_box_series, "area": _area, "dots": draw_dots, "forest": draw_forest}
    waiting = []
    for trace in plot.traces:
        _band(canvas, Random(body_seed), plot, area, trace)
    for trace in plot.traces:
        if draw := whole.get(trace.mark) or (trace.mark == "scatter" and whole.get(spec.genre)):
            draw(canvas, Random(body_seed), plot, area, trace)
            continue
        if not errors_last:
            draw_error_bars(canvas, Random(error_seed), plot, area, trace)
        _line(canvas, Random(body_seed), plot, area, trace)
        if trace.mark != "line" and markers_last and not errors_last:
            waiting.append(trace)
        elif trace.mark != "line":
            draw_markers(canvas, plot.pixels(area, trace.points), trace.look)
        if errors_last:
            draw_error_bars(canvas, Random(error_seed), plot, area, trace)
    for trace in waiting:
        draw_markers(canvas, plot.pixels(area, trace.points), trace.look)
    few = sum(len(trace.points) for trace in plot.traces) <= 50 and not (spec.boxes or spec.loops)
    for trace in plot.traces if few and (spec.values or not spec.value_axis) else ():
        _values(canvas, Random(value_seed), plot, area, trace)
