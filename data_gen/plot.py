"""The contents of one chart before it has a place on the page: axes, series and words."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from data_gen import curves, scales, words
from data_gen.canvas import Pen
from data_gen.fonts import pick_font
from data_gen.looks import Look, random_looks
from data_gen.scales import Scale
from data_gen.spec import Spec
from vizextract.geometry import Array, Box
from vizextract.relations.trend import relation_of, spearman


@dataclass(eq=False)
class Trace:
    """One series, in axis positions. A bar runs from `base` to its y, and is `thickness` wide."""

    name: str
    look: Look
    mark: str
    points: Array
    fit: Array | None = None
    base: Array | None = None
    thickness: float = 0.0
    errors: Array | None = None
    fives: Array | None = None  # (n, 5): each box's whisker, quartile, median, quartile and whisker


@dataclass
class Plot:
    spec: Spec
    x: Scale
    y: Scale
    traces: list[Trace]
    title: str
    x_label: str
    y_label: str
    legend: str
    tick_pen: Pen
    label_pen: Pen
    title_pen: Pen
    legend_pen: Pen

    def pixels(self, area: Box, points: Array) -> Array:
        """Where (n, 2) axis positions fall in `area`. Horizontal bars have x running down."""
        x, y = points.T
        across, down = (y, x) if self.spec.horizontal else (x, 1 - y)
        return np.column_stack([area.left + across * area.width, area.top + down * area.height])

    def values(self, trace: Trace) -> list[float]:
        if trace.base is None or trace.fives is not None:
            return self.y.values(trace.points[:, 1])
        return list(((trace.points[:, 1] - trace.base) * (self.y.high - self.y.low)).tolist())

    def truth(self) -> dict[str, Any]:
        series = [
            {
                "name": trace.name if self.legend != "none" else None,
                "mark": trace.mark,
                "color": trace.look.color,
                "relation": relation_of(spearman(trace.points[:, 0], np.array(self.values(trace)))),
                "points": [list(p) for p in zip(self.x.values(trace.points[:, 0]), self.values(trace), strict=True)],
                **({} if trace.fives is None else {"boxes": [self.y.values(five) for five in trace.fives]}),
            }
            for trace in self.traces
        ]
        texts = {"title": self.title, "x_label": self.x_label, "y_label": self.y_label}
        return {
            **{key: text.replace("\n", " ") or None for key, text in texts.items()},
            "tags": [self.spec.kind.split("+")[0], self.spec.style],
            "x_scale": self.x.kind,
            "y_scale": self.y.kind,
            "series": series,
        }


def _x_scale(rng: Random, spec: Spec) -> Scale:
    if spec.x_scale == "category":
        return scales.category_scale(rng, spec.points, padded=spec.kind == "bar")
    if spec.x_scale == "date":
        return scales.date_scale(rng, spec.tick_count, spec.padding)
    if spec.x_scale == "log":
        return scales.log_scale(rng, spec.padding)
    return scales.linear_scale(rng, spec.tick_count, spec.padding, years=rng.random() < 0.12)


def _bars(rng: np.random.Generator, spec: Spec, x: Scale, y: Scale, traces: list[Trace]) -> None:
    count = spec.points
    centres = x.position(np.arange(count)) if x.kind == "category" else (np.arange(count) + 1) / (count + 1)
    slot, zero = (centres[1] - centres[0]) * spec.bar_fill, y.position(0)
    shapes = curves.curves(rng, spec.curve, [np.linspace(0, 1, count)] * spec.series, 0.08)
    floor = rng.uniform(0.1, 0.65) ** 2
    heights = np.array([floor + (1 - floor) * values ** rng.choice([1, 1, 2, 4]) for values, _ in shapes])
    if rng.random() < 0.12:  # one or two bars dwarf the rest
        heights = np.maximum(heights / heights.max(), 0.1) ** 5 + 0.004
    if spec.stacked:
        full = rng.random() < 0.25
        heights *= (1 - zero) * (0.98 / heights.sum(0) if full else rng.uniform(0.8, 1) / heights.sum(0).max())
        bases = zero + np.cumsum(heights, 0) - heights
        if spec.horizontal and not spec.value_axis and spec.series > 1 and not full:
            bases = bases - heights[0] + heights[0].max()  # diverging from a centre line
            bases, heights = bases / (bases + heights).max(), heights / (bases + heights).max()
    else:
        bases = np.full_like(heights, zero)
        heights = (heights - floor) / (1 - floor) * 0.92 + 0.04 - zero if zero > 0 else heights * rng.uniform(0.8, 1)
    lanes, gap = 1 if spec.stacked else spec.series, rng.choice([1, 1, 0.85])
    for index, trace in enumerate(traces):
        shift = (index % lanes - (lanes - 1) / 2) * slot / lanes
        trace.points = np.column_stack([centres + shift, bases[index] + heights[index]])
        trace.base, trace.thickness = bases[index], slot / lanes * gap
        if spec.boxes:
            reach = np.cumsum(rng.uniform(0.035, 0.15, (2, count, 2)), axis=2) * rng.uniform(0.6, 1)
            trace.points[:, 1] = middle = 0.32 + 0.36 * shapes[index][0]
            trace.fives = middle[:, None] + np.hstack([-reach[0, :, ::-1], np.zeros((count, 1)), reach[1]])
            trace.thickness *= 0.85


def _points(rng: np.random.Generator, spec: Spec, x: Scale, traces: list[Trace]) -> None:
    scatter, even = spec.kind == "scatter", rng.random() < 0.6
    low = rng.uniform(0.02, 0.14, 2) * (rng.random(2) < 0.75)
    span = 1 - low - rng.uniform(0.02, 0.25, 2) * (rng.random(2) < [0.75, 0.95]) * [0.5, 1]
    if x.kind == "category":
        even, low[0], span[0] = True, x.position(0), x.position(spec.points - 1) - x.position(0)
    elif scatter and (spec.points > 150 or (spec.points > 14 and rng.random() < 0.55)):
        for trace in traces:
            trace.points = curves.cloud(rng, spec.points * 2 // (1 + spec.series) + 3)
        return
    if spec.loops:
        for trace in traces:
            trace.points = curves.loop(rng) * span + low
        return
    xs = [curves.x_positions(rng, spec.points, even or not scatter and spec.points > 30)] * spec.series
    if scatter and not even and x.kind != "category":
        xs = [curves.x_positions(rng, spec.points, False) for _ in traces]
    if spec.kind == "line" and spec.smooth and spec.curve not in ("walk", "noise") and x.kind != "category":
        xs = [np.linspace(0, 1, 120)] * spec.series
        shapes = curves.curves(rng, str(rng.choice(curves.FAMILIES[:-2])), xs, 0)
    else:
        shapes = curves.curves(rng, spec.curve, xs, rng.choice([0.004, 0.015, 0.04]))
    for trace, along, (noisy, clean) in zip(traces, xs, shapes, strict=True):
        trace.points = np.column_stack([along, noisy]) * span + low
        if scatter and trace.mark == "line":
            trace.points = (np.column_stack([along, clean]) * span + low).clip(0, 1)
        elif scatter and spec.fit:
            trace.fit = (np.column_stack([along, clean]) * span + low).clip(0, 1)


def random_plot(rng: Random, spec: Spec, size: float, fonts: Path | None, variant: int = 0) -> Plot:
    """`size` is the side of a square as large as the chart, in pixels. Variants differ in their data alone."""
    numbers, bar = np.random.default_rng([rng.getrandbits(32), variant]), spec.kind == "bar"
    x = _x_scale(rng, spec)
    ticks = max(3, min(spec.tick_count + rng.randint(-2, 2), int(0.4 / spec.text_share)))
    zero = "inside" if spec.negative and not (bar and spec.stacked) else "start" if bar else "any"
    log = spec.y_scale == "log" and not bar
    y = scales.log_scale(rng, spec.padding) if log else scales.linear_scale(rng, ticks, spec.padding, zero)
    names = words.series_names(rng, spec.series)
    title, x_label, y_label = words.phrase(rng, 1, rng.choice([4, 7, 14])), words.axis_label(rng), words.axis_label(rng)
    if spec.scrambled:
        title, x_label, y_label, *names = (words.scramble(rng) for _ in range(3 + spec.series))
    marked = rng.randint(1, max(spec.series - 1, 1)) if spec.mixed else spec.series
    marks = ["box" if spec.boxes else spec.kind] * marked + ["line"] * (spec.series - marked)
    traces = [Trace(*own, np.empty((0, 2))) for own in zip(names, random_looks(rng, spec), marks, strict=True)]
    if bar:
        _bars(numbers, spec, x, y, traces)
    else:
        _points(numbers, spec, x, traces)
    smooth_line = spec.kind == "line" and (spec.smooth or spec.loops or spec.steps)
    if spec.errors and spec.points <= 25 and not (smooth_line or spec.boxes or (bar and spec.stacked)):
        for trace in traces[:marked]:
            trace.errors = numbers.uniform(0.3, 1, len(trace.points)) * rng.uniform(0.02, rng.choice([0.06, 0.15]))

    ink = "#dddddd" if spec.dark else spec.ink
    regular, bold = (pick_font(rng, fonts, spec.font, weight) for weight in (False, True))
    pen = Pen(bold if spec.bold else regular, max(spec.text_share * size, 7.5), ink, rng.uniform(1.1, 1.35))
    heavy = bold if spec.bold_labels else pen.font
    return Plot(
        spec, x, y, traces,
        title if spec.title else "",
        x_label if spec.x_label else "",
        y_label if spec.y_label and spec.value_axis else "",
        legend="none" if spec.series == 1 and rng.random() < 0.45 else spec.legend,
        tick_pen=pen,
        label_pen=replace(pen, font=heavy, size=pen.size * rng.choice([0.95, 1, 1, 1.1, 1.2, 1.35])),
        title_pen=replace(pen, font=rng.choice([heavy, heavy, bold]), size=pen.size * rng.uniform(1.05, 1.65)),
        legend_pen=replace(pen, size=max(7.5, pen.size * rng.uniform(0.72, 1.1))),
    )  # fmt: skip
