"""Draws the names of series: a legend, or labels beside the marks."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from data_gen import words
from data_gen.arrows import draw_arrow
from data_gen.bars import bar_quads
from data_gen.canvas import Canvas
from data_gen.labels import Ink
from data_gen.looks import draw_bars, draw_line, draw_markers
from data_gen.plot import Plot
from data_gen.traces import Trace
from data_gen.whiskers import Whiskers
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

_AIRY = ("rule", "band", "area")  # ink that may be written over


class Legend:
    """A legend laid out to fit `room` pixels across; its `size` is known before it is drawn."""

    def __init__(self, rng: Random, plot: Plot, room: float) -> None:
        self.plot, spec, pen = plot, plot.spec, plot.legend_pen
        self.fitted = plot.traces[0].fit is not None and rng.random() < 0.3
        self.lined = self.fitted or any(trace.mark.startswith("line") for trace in plot.traces)
        self.repeats = rng.choice([[0.0]] * 14 + [[-1.0, 1.0], [-1.0, 0.0, 1.0], [1.0]])  # the markers along a swatch
        form = rng.choice(["{}"] * 5 + (["{} :", "{}:"] if spec.swatch_after else ["{}"] * 8 + [": {}", "- {}"]))
        self.names = [form.format(trace.name) for trace in plot.traces]
        if spec.legend_wrapped:
            self.names = [pen.wrap(name, 5 * pen.size, 4) for name in self.names]
        wide = (
            rng.uniform(1.4, rng.choice([3.2, 3.2, 4.5])) if self.lined else rng.choice([0.7, 0.9, 1.0, 1.3, 2.0, 2.6])
        )
        self.swatch = max(wide * pen.size, 0 if spec.kind == "bar" else spec.marker_size * (1.2 + self.lined))
        self.patch = min(self.swatch, pen.size * rng.uniform(0.6, 1.5))
        self.gap, self.pad = pen.size * rng.uniform(0.1, rng.choice([0.9, 0.9, 1.8])), pen.size * rng.uniform(0.25, 0.7)
        self.pitch = max(
            max(pen.measure(name)[1] for name in self.names) + pen.size * rng.uniform(0, rng.choice([0.8, 0.8, 1.5])),
            0 if spec.kind == "bar" else spec.marker_size * 1.15,
        )
        self.patch = min(self.patch, self.pitch - 1)
        self.round, self.tinted, self.opacity = rng.random() < 0.2, rng.random() < 0.1, rng.choice([1, 1, 0.8])
        self.stemmed, self.cap = rng.random() < 0.3, rng.choice([0, 3])  # swatches may show an error bar
        self.title = words.phrase(rng, 1, 2) if spec.legend_title else ""
        widths = [self.swatch + self.gap + pen.measure(name)[0] for name in self.names]
        space, flat = pen.size * rng.uniform(0.6, 2), plot.legend in ("top", "bottom")
        columns = (
            len(widths) if flat else 2 if plot.legend == "inside" and len(widths) > 3 and rng.random() < 0.3 else 1
        )
        while columns > 1 and sum(max(widths[c::columns]) + space for c in range(columns)) > room:
            columns -= 1
        self.widths = [max(widths[column::columns]) for column in range(columns)]
        inline = bool(self.title) and flat and rng.random() < 0.6
        self.indent = pen.measure(self.title)[0] + space if inline else 0
        self.drop = self.pitch if self.title and not inline else 0
        self.lefts = self.indent + np.cumsum([0, *(width + space for width in self.widths)])
        width = max(self.lefts[-1] - space, pen.measure(self.title)[0])
        self.size = np.array([width, self.drop + math.ceil(len(widths) / columns) * self.pitch]) + 2 * self.pad

    def _draw_swatch(self, canvas: Canvas, left: float, middle: float, trace: Trace) -> None:
        spec, look, centre = self.plot.spec, trace.look, np.array([[left + self.swatch / 2, middle]])
        half = np.array([self.swatch, max(look.width, self.plot.legend_pen.size * 0.6)]) / 2
        if spec.style == "ggplot2":
            canvas.rectangle(
                Box(left, middle - self.pitch / 2, left + self.swatch, middle + self.pitch / 2), spec.plot_color
            )
        if trace.mark in ("bar", "box", "area"):
            half[1] = self.patch / 2
            if self.round and not look.hatch:
                half[0] = half[1]
                draw_markers(canvas, centre, replace(look, shape="o", size=self.patch))
                canvas.labels.inks.pop()
            quad = Box(*(centre[0] - half), *(centre[0] + half)).quad
            if self.round and not look.hatch:
                quad, look = (quad - centre) * 0.65 + centre, replace(look, edge=None)
            draw_bars(canvas, quad[None], look, kind="patch")
        else:
            lined, spread = self.fitted or trace.mark != "scatter", half[0] - look.size / 2
            if trace.errors is not None and self.stemmed:
                for way in (-1, 1):
                    stem = Whiskers(look.color, min(look.width, 2), self.cap)
                    stem.draw(canvas, centre, centre + (0, way * 0.42 * self.pitch), look.size / 2)
            if lined:
                thin = look.width if trace.mark == "line" else min(look.width, look.size / 3.2)
                draw_line(canvas, centre + [[-half[0], 0], [half[0], 0]], replace(look, width=thin))
            if trace.mark != "line":
                repeats = self.repeats if spread > look.size and (lined or len(self.repeats) > 1) else [0.0]
                draw_markers(canvas, centre + np.outer(repeats, (spread, 0)), look)
                half = np.maximum(half * (lined or len(repeats) > 1, 1), look.size / 2)
        canvas.labels.swatches.append(Box(*(centre[0] - half), *(centre[0] + half)).quad)

    def draw(self, canvas: Canvas, corner: Array) -> None:
        spec, pen = self.plot.spec, self.plot.legend_pen
        box = Box(*corner, *(corner + self.size))
        if spec.legend_frame:
            edge = pen.color if self.opacity == 1 else "#cccccc"
            canvas.labels.inks.append(Ink("cover", box.quad[None]))
            if spec.shadow:
                canvas.polygon(box.quad + 4, "#444444")
            with canvas.labelled("rule"):
                canvas.rectangle(box, (spec.paper, self.opacity), edge, 1)
        left, top = corner + self.pad
        title_pen = replace(pen, font=self.plot.label_pen.font)
        canvas.text(self.title, (left, top + self.pitch / 2), title_pen, Role.LEGEND_TITLE, (0, 0.5))
        for index, (trace, name) in enumerate(zip(self.plot.traces, self.names, strict=True)):
            row, column = divmod(index, len(self.widths))
            start, middle = left + self.lefts[column], top + self.drop + (row + 0.5) * self.pitch
            text_pen = replace(pen, color=trace.look.color) if self.tinted else pen
            if spec.swatch_after:
                start += self.widths[column] - self.swatch
                canvas.text(name, (start - self.gap, middle), text_pen, Role.LEGEND, (1, 0.5))
            else:
                canvas.text(name, (start + self.swatch + self.gap, middle), text_pen, Role.LEGEND, (0, 0.5))
            self._draw_swatch(canvas, start, middle, trace)


def _busy(canvas: Canvas) -> Array:
    return np.vstack(
        [np.empty((0, 2)), *canvas.labels.swatches]
        + [np.linspace(text.quad[0], text.quad[2], 12) for text in canvas.labels.texts]
        + [_spread(ink) for ink in canvas.labels.inks if ink.kind not in _AIRY]
    )


def hidden_by(canvas: Canvas, box: Box) -> bool:
    """Whether anything drawn so far lies in `box`."""
    return bool(box.contains(_busy(canvas)).any())


def emptiest_corner(canvas: Canvas, rng: Random, area: Box, size: Array, tries: int) -> Array:
    """The top left corner of a box of `size` in `area`: of `tries` places, the one that hides least."""
    busy, inset = _busy(canvas), rng.uniform(4, 18)
    room = np.maximum(np.array([area.width, area.height]) - size - 2 * inset, 0)
    shares = [[rng.choice([0, 1, rng.random()]) for _ in "xy"] for _ in range(tries)]
    corners = np.array([area.left, area.top]) + inset + room * shares
    hidden = [((busy > corner - 5) & (busy < corner + size + 5)).all(axis=1).sum() for corner in corners]
    return np.asarray(corners[int(np.argmin(hidden))])


def _spread(ink: Ink) -> Array:
    """Points all over a piece of ink."""
    if ink.kind == "marker" or (ink.kind == "line" and len(ink.points) > 80):
        return ink.points
    pairs = (
        (ink.points[:-1], ink.points[1:])
        if ink.kind == "line"
        else (ink.points[:, 0], ink.points[:, ink.points.shape[1] // 2])
    )
    return np.linspace(*pairs, 8).reshape(-1, 2)


def draw_direct_labels(canvas: Canvas, rng: Random, plot: Plot, area: Box, at_end: bool) -> None:
    tinted, leader, slant = rng.random() < 0.7, rng.random() < 0.3, rng.uniform(-45, 45) * (rng.random() < 0.2)
    inline, headed = rng.random() < (0.5 if plot.spec.style == "datasheet" else 0.15), rng.random() < 0.5
    above_end = rng.choice([0.03, 0.97, 0.97]) if plot.spec.genre == "spectrum" and plot.spec.stacked else None
    for trace in plot.traces:
        pen = replace(plot.legend_pen, color=trace.look.color) if tinted else plot.legend_pen
        points = plot.pixels(area, trace.points)
        if trace.mark == "bar":
            first = bar_quads(plot, area, trace)[0]
            canvas.text(trace.name, (first[:, 0].mean(), first[:, 1].min() - 4), pen, Role.DIRECT, (0.5, 1))
        elif at_end:
            canvas.text(trace.name, points[-1] + (pen.size * 0.7, 0), pen, Role.DIRECT, (0, 0.5))
        elif above_end:
            last = points[abs(trace.points[:, 0] - above_end) < 0.12]
            at = (area.left + above_end * area.width, np.quantile(last[:, 1], 0.15) - 3)
            canvas.text(trace.name, at, pen, Role.DIRECT, (round(above_end), 1))
        elif inline and trace.mark == "line":
            point, half = points[rng.randrange(len(points) // 4, len(points))], np.array(pen.measure(trace.name)) / 2
            canvas.rectangle(Box(*(point - half), *(point + half)).grown(2), plot.spec.plot_color)
            canvas.text(trace.name, point, pen, Role.DIRECT)
        else:
            point, size = points[rng.randrange(len(points) // 3, len(points))], np.array(pen.measure(trace.name))
            reach = size + pen.size * (3 if leader else 1)
            near = Box(*(point - reach), *(point + reach)).clipped(area)
            corner = emptiest_corner(canvas, rng, near, size, 8)
            if plot.spec.boxed_notes:
                canvas.rectangle(Box(*corner, *(corner + size)), plot.spec.plot_color)
            canvas.text(trace.name, corner + size / 2, pen, Role.DIRECT, angle=0 if leader else slant)
            if leader:
                draw_arrow(canvas, np.clip(point, corner - 2, corner + size + 2), point, pen.color, 0.9, int(headed))
