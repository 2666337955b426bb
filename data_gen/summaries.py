"""Draws estimates on categories: dots or mean lines with their observations, and forest plots."""

from dataclasses import replace
from random import Random

import numpy as np

from data_gen.canvas import Canvas
from data_gen.labels import Ink
from data_gen.looks import draw_markers
from data_gen.plot import Plot
from data_gen.traces import Trace
from data_gen.whiskers import draw_error_bars, draw_observations, slot_width
from vizextract.geometry import Box
from vizextract.reading.scene.maps import MarkerRole


def draw_dots(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    summary = rng.choice(["line"] * 5 + ["marker", "none"] if trace.samples else ["marker"] * 9 + ["line"])
    centres, look = plot.pixels(area, trace.points), trace.look
    if summary == "none" or (summary == "line" and trace.samples and rng.random() < 0.2):
        trace.errors = None
    pale = replace(look, face=(look.color, 0.35), edge=None, shape="o", hollow=False, inlay="")
    draw_observations(canvas, Random(rng.random()), plot, area, trace, pale if summary == "marker" else look)
    if summary == "line":
        color = rng.choice([plot.tick_pen.color] * 2 + [look.color])
        half = np.roll([min(slot_width(plot, area, trace) * rng.uniform(0.52, 0.6), 60), 0], plot.spec.horizontal)
        lines, width = np.stack([centres - half, centres + half], axis=1), rng.uniform(1.2, 3.2)
        canvas.lines(lines, color, width)
        canvas.labels.inks.append(Ink("level", lines, width))
        thin = replace(trace, look=replace(look, color=color, size=width), thickness=trace.thickness * 0.75)
        draw_error_bars(canvas, rng, plot, area, thin)
    elif summary == "marker":
        draw_error_bars(canvas, rng, plot, area, trace)
        draw_markers(canvas, centres, replace(look, size=max(look.size, 13)) if trace.samples else look)


def draw_forest(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace) -> None:
    """Each study's square grows with its weight, and a diamond spans the pooled interval."""
    assert trace.errors is not None
    studies, pitch = len(trace.points) - trace.pooled, area.height / len(trace.points)
    centres, weighted, largest = plot.pixels(area, trace.points), rng.random() < 0.75, min(pitch * 0.7, 22)
    sizes = (
        largest * (trace.errors.sum(1).min() / trace.errors.sum(1)) ** 0.6 if weighted else [largest * 0.6] * studies
    )
    own = replace(trace, points=trace.points[:studies], errors=trace.errors[:studies])
    draw_error_bars(canvas, rng, plot, area, replace(own, look=replace(own.look, size=largest * 0.6)))
    for centre, size in zip(centres[:studies], sizes, strict=False):
        draw_markers(canvas, centre[None], replace(trace.look, size=max(float(size), 4)))
    if trace.pooled:
        centre, (down, up), half = centres[-1], trace.errors[-1] * area.width, min(pitch * rng.uniform(0.2, 0.4), 12)
        corners = centre + np.array([(-down, 0), (0, -half), (up, 0), (0, half)])
        canvas.polygon(corners, rng.choice([trace.look.color, "k", "r", plot.spec.plot_color]), plot.tick_pen.color)
        canvas.labels.inks.append(Ink("marker", centre[None], 2 * half, role=MarkerRole.POOLED))
        canvas.labels.inks.append(Ink("whisker", np.array([[centre, corners[0]], [centre, corners[2]]])))
