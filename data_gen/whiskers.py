"""Draws error bars and whiskers, and single observations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from matplotlib.colors import to_rgb

from data_gen.canvas import Canvas, Color
from data_gen.labels import Ink
from data_gen.looks import Look, draw_markers
from data_gen.plot import Plot
from data_gen.traces import Trace
from vizextract.geometry import Array, Box
from vizextract.reading.scene.maps import MarkerRole

VISIBLE = 0.28  # the least difference in a colour channel at which a stem shows on a fill
SHORTEST = 1.0  # pixels that an end must stand out of its mark to be seen


@dataclass(frozen=True)
class Whiskers:
    """A way of drawing them. `cap` is half a cap's length, in pixels."""

    color: Color
    width: float
    cap: float
    dashes: Sequence[float] = ()

    def draw(self, canvas: Canvas, anchors: Array, ends: Array, hidden: float = 0, starts: Array | None = None) -> None:
        """Stems to `ends` from `starts`, which are by default the marks' `anchors`. Those hide `hidden` pixels."""
        starts = anchors if starts is None else starts
        lengths = np.hypot(*(ends - starts).T)
        drawn, seen = lengths > 0.01, lengths > hidden + SHORTEST
        side = abs(ends - starts)[drawn, ::-1] / lengths[drawn, None] * self.cap
        stems, caps = (
            np.stack([starts, ends], axis=1)[drawn],
            np.stack([ends[drawn] - side, ends[drawn] + side], axis=1),
        )
        canvas.lines(stems, self.color, self.width, self.dashes)
        if self.cap:
            canvas.lines(caps, self.color, self.width)
        if self.cap > hidden + 2:
            seen = lengths > SHORTEST
        canvas.labels.inks.append(Ink("error", np.vstack([stems, caps] if self.cap else [stems]), self.width))
        canvas.labels.inks.append(Ink("whisker", np.stack([anchors, ends], axis=1)[seen]))


def slot_width(plot: Plot, area: Box, trace: Trace) -> float:
    return trace.thickness * (area.height if plot.spec.horizontal else area.width)


def shows_on(color: Color, fill: Color) -> bool:
    return bool(abs(np.subtract(to_rgb(color), to_rgb(fill))).max() > VISIBLE)


def draw_error_bars(
    canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace, fills: Sequence[Color] = ()
) -> None:
    """`fills` are the colours of the bars, if any. A side that would not show on its bar is taken from the trace."""
    if trace.errors is None:
        return
    spec, cap, slot = plot.spec, rng.choice([0, 0, 2.5, 4, 4, 6, 8, 11]), slot_width(plot, area, trace)
    share = rng.choice([0, 0, 0.08, 0.15, 0.25, 0.25, 0.35, 0.5])
    if slot and spec.genre != "forest":
        cap = min(slot * share, 45) or min(cap, slot * 0.45)
    black = rng.random() < (0.8 if fills else 0.25) and not spec.dark
    color = rng.choice(["k"] * 4 + ["#444444", "#808080"]) if black else trace.look.color
    color = "#aaaaaa" if rng.random() < 0.05 else color
    whiskers = Whiskers(color, rng.uniform(0.5, rng.choice([1.2, 2.0, 2.0, 3.2])), cap)
    for reach, (_, y), base, fill in zip(trace.errors, trace.points, trace.base if fills else (), fills, strict=False):  # type: ignore[arg-type]
        reach[int(y < base)] *= shows_on(color, fill)
    centres, hidden = plot.pixels(area, trace.points), 0 if fills or trace.mark == "line" else trace.look.size / 2
    for reach in (trace.errors * (-1, 1)).T:
        whiskers.draw(canvas, centres, plot.pixels(area, trace.points + np.outer(reach, (0, 1))), hidden)
    if not slot and rng.random() < 0.14:
        sideways = np.outer(np.roll(trace.errors.max(axis=1), 1), (area.width * rng.uniform(0.3, 1), 0))
        for sign in (-1, 1):
            whiskers.draw(canvas, centres, np.clip(centres + sign * sideways, area[:2], area[2:]), hidden)


def draw_observations(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace, look: Look) -> None:
    """A trace's samples, spread across their slot, or its outliers."""
    rows, spread = trace.samples or trace.outliers or [], rng.choice([0, 0.12, 0.25, 0.25, 0.35]) * bool(trace.samples)
    look = replace(look, size=min(rng.uniform(4, 12), max(slot_width(plot, area, trace) / 3, 4)), hatch=None)
    look = replace(look, edge_width=min(look.edge_width, look.size / 6))
    places = [
        (x + rng.uniform(-spread, spread) * trace.thickness, y)
        for x, row in zip(trace.points[:, 0], rows, strict=False)
        for y in row
    ]
    if places:
        draw_markers(canvas, plot.pixels(area, np.array(places)), look, MarkerRole.OBSERVATION)
