"""The contents of one chart before it has a place on the page: axes, series and words."""

from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from data_gen import scales, words
from data_gen.canvas import Pen
from data_gen.fonts import pick_font
from data_gen.looks import random_looks
from data_gen.scales import Scale
from data_gen.spec import Spec
from data_gen.traces import Trace, fill_in
from vizextract.geometry import Array, Box
from vizextract.relations.trend import relation_of, spearman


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

    def _series_truth(self, trace: Trace) -> dict[str, Any]:
        (x, y), values = trace.points.T, self.values(trace)
        points = [list(point) for point in zip(self.x.values(x), values, strict=True)]
        if self.spec.steps and trace.mark == "line":
            corners = [[[after[0], before[1]], after] for before, after in pairwise(points)]
            points = [points[0], *chain.from_iterable(corners)]
        truth: dict[str, Any] = {
            "name": trace.name if self.legend != "none" else None,
            "mark": trace.mark,
            "color": trace.look.color,
            "relation": relation_of(spearman(x, np.array(values))),
            "points": points,
        }
        for key, rows in (("boxes", trace.fives), ("samples", trace.samples), ("outliers", trace.outliers)):
            if rows is not None:
                truth[key] = [self.y.values(row) for row in rows]
        if trace.errors is not None:
            ends = np.array([self.y.values(y + reach) for reach in (trace.errors * (-1, 1)).T]).T
            truth["y_errors"] = np.where(trace.errors > 0, ends, None).tolist()  # type: ignore[call-overload]
        if trace.censored is not None:
            truth["censored"] = self.x.values(trace.censored[:, 0])
        if trace.pooled:
            truth["pooled"] = [len(points) - 1]
        return truth

    def truth(self) -> dict[str, Any]:
        series = [self._series_truth(trace) for trace in self.traces]
        texts = {"title": self.title, "x_label": self.x_label, "y_label": self.y_label}
        return {
            **{key: text.replace("\n", " ") or None for key, text in texts.items()},
            "tags": [self.spec.kind.split("+")[0], self.spec.style, self.spec.genre],
            "x_scale": self.x.kind,
            "y_scale": self.y.kind,
            "series": series,
        }


def _x_scale(rng: Random, spec: Spec) -> Scale:
    if spec.x_scale == "category":
        naming = words.studies if spec.genre == "forest" else words.codes if spec.short_names else words.categories
        return scales.category_scale(rng, naming(rng, spec.points), spec.kind in ("bar", "scatter"), spec.two_levels)
    if spec.x_scale == "date":
        return scales.date_scale(rng, spec.tick_count, spec.padding)
    if spec.x_scale == "log":
        return scales.log_scale(rng, spec.padding)
    if spec.through_origin or spec.genre == "survival":
        return scales.linear_scale(rng, spec.tick_count, spec.padding, "inside" if spec.through_origin else "start")
    return scales.linear_scale(rng, spec.tick_count, spec.padding, years=rng.random() < 0.12)


def _y_scale(rng: Random, spec: Spec) -> Scale:
    from_zero = (spec.kind == "bar" and not spec.boxes) or spec.genre == "area"
    if spec.genre == "survival":
        return scales.share_scale(rng, spec.padding)
    if spec.y_scale == "log" and not from_zero and not spec.stacked:
        return scales.log_scale(rng, spec.padding)
    ticks = max(3, min(spec.tick_count + rng.randint(-2, 2), int(0.4 / spec.text_share)))
    both_signs = (spec.negative and not spec.stacked) or spec.through_origin
    return scales.linear_scale(rng, ticks, spec.padding, "inside" if both_signs else "start" if from_zero else "any")


def _empty_traces(rng: Random, spec: Spec, names: list[str]) -> list[Trace]:
    """The last of a combination's or a mixed chart's series have another mark than the first."""
    mark = "box" if spec.boxes else "area" if spec.filled else spec.kind
    marks, looks = [mark] * spec.series, random_looks(rng, spec)
    first_other = rng.randint(1, max(spec.series - 1, 1))
    if spec.genre == "combination":
        mark = rng.choice(["line", "line+marker", "line+marker", "line+marker", "scatter"])
        others = random_looks(rng, replace(spec, kind=mark))
        looks[first_other:] = others[first_other:]
    if spec.mixed or spec.genre == "combination":
        marks[first_other:] = ["line" if spec.mixed else mark] * (spec.series - first_other)
    return [Trace(*own) for own in zip(names, looks, marks, strict=True)]


def random_plot(rng: Random, spec: Spec, size: float, fonts: Path | None, variant: int = 0) -> Plot:
    """`size` is the side of a square as large as the chart, in pixels. Variants differ in their data alone."""
    numbers = np.random.default_rng([rng.getrandbits(32), variant])
    x, y = _x_scale(rng, spec), _y_scale(rng, spec)
    names = (words.codes if spec.short_names and rng.random() < 0.5 else words.series_names)(rng, spec.series)
    title, x_label, y_label = words.phrase(rng, 1, rng.choice([4, 7, 14])), words.axis_label(rng), words.axis_label(rng)
    if spec.scrambled:
        title, x_label, y_label, *names = (words.scramble(rng) for _ in range(3 + spec.series))
    traces = _empty_traces(rng, spec, names)
    fill_in(numbers, spec, x, y, traces)

    ink = "#dddddd" if spec.dark else spec.ink
    regular, bold = (pick_font(rng, fonts, spec.font, weight) for weight in (False, True))
    pen = Pen(bold if spec.bold else regular, max(spec.text_share * size, 7.5), ink, rng.uniform(1.1, 1.35))
    heavy = bold if spec.bold_labels else pen.font
    return Plot(
        spec, x, y, traces,
        title if spec.title else "",
        x_label if spec.x_label else "",
        y_label if spec.y_label and (spec.value_axis or spec.genre == "spectrum") else "",
        legend="none" if spec.series == 1 and rng.random() < 0.7 else spec.legend,
        tick_pen=pen,
        label_pen=replace(pen, font=heavy, size=pen.size * rng.choice([0.95, 1, 1, 1.1, 1.2, 1.35])),
        title_pen=replace(pen, font=rng.choice([heavy, heavy, bold]), size=pen.size * rng.uniform(1.05, 1.65)),
        legend_pen=replace(pen, size=max(7.5, pen.size * rng.uniform(0.72, 1.1))),
    )  # fmt: skip
