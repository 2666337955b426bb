"""Draws what stands beyond the tick labels: outer categories, tables and a facet's strip."""

from random import Random

import numpy as np

from data_gen import words
from data_gen.canvas import Canvas
from data_gen.plot import Plot
from vizextract.geometry import Box
from vizextract.reading.layout.maps import Role

ROW = 1.35  # ems
FOREST_COLUMNS = 13  # ems


def groups_depth(plot: Plot) -> float:
    return 1.7 * plot.tick_pen.size * bool(plot.x.groups)


def draw_groups(canvas: Canvas, rng: Random, plot: Plot, area: Box, reach: float) -> None:
    """The outer level of categories, under a line, between dividers, or bare."""
    pen, level, ruling = plot.tick_pen, area.bottom + reach, rng.choice(["under", "under", "dividers", "none"])
    for first, last, name in plot.x.groups:
        left, right = area.left + np.array([first, last]) * area.width
        with canvas.labelled("rule"):
            if ruling == "under":
                canvas.lines([[(left, level + 0.3 * pen.size), (right, level + 0.3 * pen.size)]], pen.color, 1)
            elif ruling == "dividers":
                canvas.lines([[(right + 4, area.bottom), (right + 4, level + groups_depth(plot))]], "grey", 1)
        canvas.text(pen.wrap(name, right - left, 1), ((left + right) / 2, level + 1.1 * pen.size), pen, Role.GROUP)


def draw_strip(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    strip = area._replace(top=area.top - 1.6 * plot.tick_pen.size, bottom=area.top)
    with canvas.labelled("rule"):
        fill = "#555555" if plot.spec.dark else rng.choice(["#d9d9d9", "#d9d9d9", "#eeeeee", "w"])
        canvas.rectangle(strip, fill, rng.choice([None, "#333333"]))
    name = plot.tick_pen.wrap(words.phrase(rng, 1, 2), area.width, 1)
    canvas.text(name, strip.centre, plot.tick_pen, Role.OTHER if plot.title else Role.TITLE)
    plot.title = plot.title or name


def table_depth(plot: Plot) -> float:
    ems = FOREST_COLUMNS if plot.spec.horizontal else ROW * (len(plot.traces) + 1.2)
    return ems * plot.tick_pen.size * plot.spec.table


def _draw_estimates(canvas: Canvas, rng: Random, plot: Plot, area: Box, reach: float) -> None:
    trace, pen = plot.traces[0], plot.tick_pen
    assert trace.errors is not None
    form = rng.choice(["{:.3g} [{:.3g}, {:.3g}]", "{:.3g} ({:.3g}, {:.3g})", "{:.3g} ({:.3g} to {:.3g})"])
    right = area.right + reach + table_depth(plot)
    for (_, row), y, (down, up) in zip(plot.pixels(area, trace.points), trace.points[:, 1], trace.errors, strict=True):
        canvas.text(
            form.format(*plot.y.values(np.array([y, y - down, y + up]))), (right, row), pen, Role.TABLE, (1, 0.5)
        )
    heading = rng.choice(["OR (95% CI)", "Effect [95% CI]", "Hazard ratio", "SMD (95% CI)"])
    canvas.text(heading, (right, area.top), plot.label_pen, Role.TABLE, (1, 1))


def draw_table(canvas: Canvas, rng: Random, plot: Plot, area: Box, reach: float) -> None:
    """A forest plot's estimates, the numbers at risk, or the values of bars."""
    if plot.spec.horizontal:
        _draw_estimates(canvas, rng, plot, area, reach)
        return
    pen, places = plot.tick_pen, [place for place, _ in plot.x.ticks if 0 <= place <= 1]
    top, survival = area.bottom + reach + 0.8 * pen.size, plot.spec.genre == "survival"
    if survival:
        heading = rng.choice(["Number at risk", "No. at risk", "At risk", "Patients at risk"])
        canvas.text(heading, (area.left, top), plot.label_pen, Role.TABLE, (rng.choice([0, 0.5]), 0.5))
    for number, trace in enumerate(plot.traces, int(survival)):
        row = top + number * ROW * pen.size
        if trace.last_times is not None:
            cells = [str((trace.last_times >= place).sum()) for place in places]
        else:
            cells = [f"{value:.3g}" for value in plot.values(trace)]
        stride = int(pen.size * 2.8 * len(places) / area.width) + 1
        for place, cell in list(zip(places, cells, strict=False))[::stride]:
            canvas.text(cell, (area.left + place * area.width, row), pen, Role.TABLE)
        canvas.text(trace.name, (area.left - 1.3 * pen.size, row), pen, Role.TABLE, (1, 0.5))
        if not survival:
            with canvas.labelled("rule"):
                half = ROW * pen.size / 2
                canvas.rectangle(area._replace(top=row - half, bottom=row + half), None, "#aaaaaa")
