"""The data of each series, as positions along the axes."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from data_gen import curves
from data_gen.looks import Look
from data_gen.scales import Scale
from data_gen.spec import Spec
from vizextract.geometry import Array, Box

BELOW_ZERO = 0.12  # the share of an axis under zero from which some bars are negative


@dataclass(eq=False)
class Trace:
    """One series, in axis positions. A bar or an area runs from `base` to its y, and a slot is `thickness` wide."""

    name: str
    look: Look
    mark: str
    points: Array = field(default_factory=lambda: np.empty((0, 2)))
    fit: Array | None = None
    base: Array | None = None
    thickness: float = 0.0
    errors: Array | None = None  # (n, 2): how far each error bar reaches down and up; 0 where it has no such side
    band: Array | None = None  # (n,): how far a band reaches to either side of the line
    fives: Array | None = None  # (n, 5): each box's whisker, quartile, median, quartile and whisker
    samples: list[Array] | None = None  # the single observations of each point
    outliers: list[Array] | None = None
    censored: Array | None = None  # (m, 2)
    last_times: Array | None = None  # of each patient
    pooled: bool = False  # whether the last point is a diamond


def _lanes(rng: Generator, spec: Spec, x: Scale, traces: list[Trace], fill: float) -> list[Array]:
    """Each trace's places within the slots, whose width it is given too."""
    count = spec.points
    centres = x.position(x.places) if x.kind == "category" else (np.arange(count) + 1) / (count + 1)
    slot = (x.position(1) - x.position(0) if x.kind == "category" else 1 / (count + 1)) * fill
    in_front = spec.bar_overlap and spec.kind == "bar" and len(traces) == 2 and not (spec.boxes or spec.stacked)
    lanes, gap = 1 if spec.stacked or in_front else len(traces), rng.choice([1, 1, 0.85, 0.7])
    for index, trace in enumerate(traces):
        trace.thickness = slot / lanes * gap * (0.5 if in_front and index else 1)
    return [centres + (index % lanes - (lanes - 1) / 2) * slot / lanes for index in range(len(traces))]


def _levels(rng: Generator, spec: Spec, count: int) -> Array:
    """(count, points) values from 0 to 1."""
    if spec.style == "lab" or spec.points < 3:
        return np.asarray(rng.random(spec.points) * 0.6 + rng.random((count, spec.points)) * rng.uniform(0.05, 0.4))
    return np.array([y for y, _ in curves.curves(rng, spec.curve, [np.linspace(0, 1, spec.points)] * count, 0.08)])


def _bars(rng: Generator, spec: Spec, x: Scale, y: Scale, traces: list[Trace]) -> None:
    zero, floor = y.position(0), rng.uniform(0.1, 0.75) ** 2
    heights = floor + (1 - floor) * _levels(rng, spec, len(traces)) ** rng.choice([1, 1, 2, 4], (len(traces), 1))
    if rng.random() < 0.12:  # one or two bars dwarf the rest
        heights = np.maximum(heights / heights.max(), 0.1) ** 5 + 0.004
    if spec.stacked:
        full = rng.random() < 0.25
        heights *= (1 - zero) * (0.98 / heights.sum(0) if full else rng.uniform(0.8, 1) / heights.sum(0).max())
        bases = zero + np.cumsum(heights, 0) - heights
        if spec.horizontal and not spec.value_axis and spec.series > 1 and not full:
            if rng.random() < 0.5:  # diverging from a centre line
                bases = bases - heights[0] + heights[0].max()
            else:  # each series in a column of its own
                widths = heights.max(axis=1, keepdims=True) * rng.uniform(1.15, 1.6)
                bases = np.broadcast_to(np.cumsum(widths, 0) - widths, heights.shape)
            bases, heights = bases / (bases + heights).max(), heights / (bases + heights).max()
    else:
        bases, top = np.full_like(heights, zero), rng.uniform(0.6, 0.86) if spec.errors else rng.uniform(0.8, 1)
        both_signs = zero > BELOW_ZERO
        heights = (heights - floor) / (1 - floor) * (top - 0.1) + 0.1 - zero if both_signs else heights * (top - zero)
    places = _lanes(rng, spec, x, traces, spec.bar_fill)
    for trace, across, base, height in zip(traces, places, bases, heights, strict=True):
        trace.points, trace.base = np.column_stack([across, base + height]), base


def _boxes(rng: Generator, spec: Spec, x: Scale, traces: list[Trace]) -> None:
    """Boxes of skewed random observations."""
    spread, count, tukey = rng.uniform(0.1, 0.6), rng.integers(6, 20 if spec.samples else 60), rng.random() < 0.75
    middles = _levels(rng, spec, len(traces))[..., None]
    noise = rng.normal(0, 1, (*middles.shape[:2], count))
    scales = spread * rng.lognormal(0, 0.45, middles.shape)
    values = middles + scales * (noise + noise**2 * rng.uniform(-0.05, 0.25))
    values = (values - values.min()) / np.ptp(values) * rng.uniform(0.65, 0.92) + 0.04
    for trace, across, own in zip(traces, _lanes(rng, spec, x, traces, spec.bar_fill * 0.9), values, strict=True):
        low, middle, high = np.quantile(own, [0.25, 0.5, 0.75], axis=1)[..., None]
        within = (abs(own - (low + high) / 2) <= 2 * (high - low)) | (not tukey)
        ends = np.where(within, own, middle)
        trace.fives = np.column_stack([ends.min(axis=1), low, middle, high, ends.max(axis=1)])
        trace.fives = np.sort(trace.fives, axis=1)
        trace.points = np.column_stack([across, middle])
        if spec.samples:
            trace.samples = list(own)
        else:
            trace.outliers = [row[~kept] for row, kept in zip(own, within, strict=True)]


def _dots(rng: Generator, spec: Spec, x: Scale, traces: list[Trace]) -> None:
    places = _lanes(rng, spec, x, traces, spec.bar_fill * 0.8)
    levels = (
        rng.normal(0.5, 0.1, (len(traces), spec.points)) if spec.genre == "forest" else _levels(rng, spec, len(traces))
    )
    for trace, across, level in zip(traces, places, levels, strict=True):
        trace.points = np.column_stack([across, 0.2 + 0.6 * level])
        trace.pooled = spec.genre == "forest" and rng.random() < 0.85


def _survival(rng: Generator, x: Scale, y: Scale, traces: list[Trace]) -> None:
    patients, marked, rising = int(8 * 40 ** rng.random()), rng.random() < 0.7, rng.random() < 0.15
    low = np.array([x.ticks[0][0], y.ticks[0][0]])
    span = np.array([x.ticks[-1][0], y.ticks[-1][0]]) - low
    for trace in traces:
        steps, censored, times = curves.survival(rng, patients)
        trace.points, censored = (abs(own - (0, rising)) * span + low for own in (steps, censored))
        trace.censored, trace.last_times = censored if marked else None, times * span[0] + low[0]


def _areas(rng: Generator, spec: Spec, y: Scale, traces: list[Trace]) -> None:
    zero = max(y.position(0), 0) if y.kind == "linear" and spec.genre == "area" else 0
    heights = np.array([trace.points[:, 1] for trace in traces])
    if spec.stacked and spec.genre != "spectrum":
        heights = (heights + rng.uniform(0.03, 0.6)) * rng.uniform(0.25, 1, (len(traces), 1))
        heights *= (1 - zero) * (
            1 / heights.sum(0) if rng.random() < 0.2 else rng.uniform(0.8, 1) / heights.sum(0).max()
        )
        for trace, top, height in zip(traces, zero + np.cumsum(heights, 0), heights, strict=True):
            trace.points, trace.base = np.column_stack([trace.points[:, 0], top]), top - height
    else:
        for trace, height in zip(traces, heights, strict=True):
            trace.base = np.full(len(height), height.min() if spec.genre == "spectrum" else min(zero, height.min()))


def _points(rng: Generator, spec: Spec, x: Scale, traces: list[Trace]) -> None:
    scatter, even = spec.kind == "scatter", rng.random() < 0.6
    low = rng.uniform(0.02, 0.14, 2) * (rng.random(2) < 0.75)
    span = 1 - low - rng.uniform(0.02, 0.25, 2) * (rng.random(2) < [0.75, 0.95]) * [0.5, 1]
    if spec.errors:
        low[1], span[1] = low[1] * 0.8 + 0.08, span[1] * 0.8
    if spec.genre in ("spectrum", "area") or spec.style == "datasheet" and rng.random() < 0.7:
        low[0], span[0] = 0, 1
    if spec.genre == "spectrum":
        for trace, points in zip(traces, curves.spectra(rng, len(traces), spec.stacked), strict=True):
            trace.points = points * span + low
        return
    if x.kind == "category":
        low[0], span[0] = 0, 1
    elif scatter and (spec.points > 150 or (spec.points > 14 and rng.random() < 0.45)):
        for trace in traces:
            trace.points = curves.cloud(rng, spec.points * 2 // (1 + spec.series) + 3)
        return
    if spec.loops:
        for trace in traces:
            trace.points = curves.loop(rng) * span + low
        return
    xs = [curves.x_positions(rng, spec.points, even or not scatter and spec.points > 30)] * len(traces)
    family, jitter = spec.curve, rng.choice([0.004, 0.015, 0.04])
    if x.kind == "category":
        xs = [x.position(x.places)] * len(traces)
    elif scatter and not even:
        xs = [curves.x_positions(rng, spec.points, False) for _ in traces]
    elif spec.kind == "line" and family == "zigzag":
        xs, jitter = [np.linspace(0, 1, 400)] * len(traces), jitter / 4
    elif spec.kind == "line" and spec.smooth and family not in ("walk", "noise"):
        xs, family, jitter = [np.linspace(0, 1, 120)] * len(traces), str(rng.choice(curves.FAMILIES[:-2])), 0
    ragged = x.kind != "category" and not spec.filled and rng.random() < 0.15  # the series end at different places
    for trace, along, (noisy, clean) in zip(traces, xs, curves.curves(rng, family, xs, jitter), strict=True):
        along = along * rng.uniform(0.35, 1) if ragged and trace is not traces[0] else along
        trace.points = np.column_stack([along, noisy]) * span + low
        if scatter and trace.mark == "line":
            trace.points = (np.column_stack([along, clean]) * span + low).clip(0, 1)
        elif scatter and spec.fit:
            straight = np.polyval(np.polyfit(along, noisy, 1), along) if len(along) % 2 else clean
            trace.fit = (np.column_stack([along, straight]) * span + low).clip(0, 1)
            if straight is not clean and rng.random() < 0.4:  # it runs on beyond the markers
                run = np.linspace(-0.3, 1.3, 60)
                longer = np.column_stack([run, np.polyval(np.polyfit(along, noisy, 1), run)]) * span + low
                trace.fit = longer[Box(0, 0, 1, 1).contains(longer)]


def _add_errors(rng: Generator, spec: Spec, traces: list[Trace]) -> None:
    usual, lopsided = 0.008 * 14 ** rng.random() * (2 if spec.genre in ("dots", "forest") else 1), rng.random() < 0.2
    one_sided = rng.random() < (0.55 if spec.kind == "bar" else 0.15 * (spec.genre != "forest"))
    for index, trace in enumerate(traces):
        y = trace.points[:, 1]
        reach = usual * rng.lognormal(0, 0.45, (len(y), 1 + lopsided)) * np.ones(2)
        if trace.base is not None:
            reach *= 0.35 + abs(y - trace.base)[:, None] * 1.3
        reach = np.minimum(reach, np.column_stack([y, 1 - y]).clip(0) * 0.97)
        if one_sided:
            upwards = y >= trace.base if trace.base is not None else np.full(len(y), index % 2 == 0)
            reach *= np.column_stack([~upwards, upwards])
        trace.errors = reach * (rng.random((len(y), 1)) > 0.03 * (spec.genre != "forest"))


def _add_samples(rng: Generator, traces: list[Trace]) -> None:
    count, spread = rng.integers(3, rng.choice([7, 12, 25])), rng.uniform(0.025, 0.1)
    for trace in traces:
        noise = rng.normal(0, spread, (len(trace.points), count))
        trace.samples = list((trace.points[:, 1:] + noise - noise.mean(axis=1, keepdims=True)).clip(0.01, 0.99))


def fill_in(rng: Generator, spec: Spec, x: Scale, y: Scale, traces: list[Trace]) -> None:
    """Give each trace random data of its mark."""
    bars, others = [trace for trace in traces if trace.mark == "bar"], [t for t in traces if t.mark != "bar"]
    if bars:
        _bars(rng, spec, x, y, bars)
    if spec.boxes:
        _boxes(rng, spec, x, traces)
    elif spec.genre in ("dots", "forest"):
        _dots(rng, spec, x, traces)
    elif spec.genre == "survival":
        _survival(rng, x, y, traces)
    elif others:
        _points(rng, spec, x, others)
    if spec.filled:
        _areas(rng, spec, y, traces)
    if spec.samples and not spec.boxes:
        _add_samples(rng, traces)
    curved = spec.kind == "line" and (spec.smooth or spec.loops or spec.steps or spec.filled)
    if spec.errors and not (curved or spec.boxes):
        measured = [trace for trace in traces if len(trace.points) <= 40 and not (spec.mixed and trace.mark == "line")]
        _add_errors(rng, spec, measured[-1:] if bars and spec.stacked else measured)
    for trace in others if spec.band and not (spec.filled or spec.loops or spec.errors) else ():
        if trace.mark.startswith("line") or trace.fit is not None:
            from_middle = abs(
                (trace.points if trace.fit is None else trace.fit)[:, 0] - (0 if spec.genre == "survival" else 0.5)
            )
            trace.band = rng.uniform(0.015, 0.05) * (spec.genre != "survival") + from_middle * rng.uniform(0.02, 0.16)
