"""Draws what surrounds the marks: background, grid, frame, ticks and their labels."""

import math
from dataclasses import dataclass, field
from random import Random

import numpy as np

from data_gen.canvas import Canvas, Pen
from data_gen.plot import Plot
from data_gen.scales import Scale
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

_OUTWARD = {"bottom": (0, 1), "top": (0, -1), "left": (-1, 0), "right": (1, 0)}


@dataclass
class Edge:
    """An axis on one side of the plot area. `gap` is the distance from that side to the labels."""

    side: str
    scale: Scale
    pen: Pen
    gap: float
    downwards: bool = False
    labelled: bool = True
    angle: float = 0
    across: float | None = None  # where it runs, if not along its side
    flush: bool = False  # whether labels at the left start in one column
    labels: list[tuple[float, str]] = field(default_factory=list)

    @property
    def flat(self) -> bool:
        return self.side in ("bottom", "top")

    def fit(self, rng: Random, length: float, depth: float) -> None:
        """Wrap and turn the labels to fit along `length`, at most about `depth` deep."""
        ticks, pen = self.scale.ticks if self.labelled else [], self.pen
        if len(ticks) < 2:
            self.labels = ticks
            return
        pitch = min(np.diff([position for position, _ in ticks])) * length
        if self.flat and not self.angle and rng.random() < 0.6:
            ticks = [(at, pen.wrap(text, pitch * 0.9) if text[0].isalpha() else text) for at, text in ticks]
        widest = max(pen.measure(text)[0] for _, text in ticks)
        if self.flat and not self.angle and widest > pitch and rng.random() < 0.3 + 0.6 * bool(self.scale.names):
            self.angle = rng.choice([45, 45, 45, 90, 90, 30, 60, -45, -90])
        if bool(self.angle) == self.flat:
            lines = 2 if pitch > 2.4 * pen.size and not self.angle else 1
            ticks = [(at, pen.wrap(text, depth, lines) if text[0].isalpha() else text) for at, text in ticks]
        self.labels = ticks

    def thin(self, length: float) -> None:
        """Drop labels until they do not collide along `length`."""
        if len(self.labels) > 1:
            lengthwise = bool(self.angle) != self.flat
            need = max(self.pen.measure(text)[not lengthwise] for _, text in self.labels)
            need = need + self.pen.size / 5 if lengthwise else need / abs(math.sin(math.radians(self.angle or 90)))
            self.labels = self.labels[:: math.ceil(need / min(np.diff([at for at, _ in self.labels])) / length)]

    @property
    def depth(self) -> float:
        return self.gap + max((self.pen.measure(text, self.angle)[self.flat] for _, text in self.labels), default=0)

    def points(self, area: Box, positions: list[float]) -> Array:
        along = np.array([position for position in positions if -1e-6 <= position <= 1 + 1e-6])
        across = np.full(len(along), getattr(area, self.side) if self.across is None else self.across)
        if self.flat:
            return np.column_stack([area.left + along * area.width, across])
        return np.column_stack([across, area.top + (along if self.downwards else 1 - along) * area.height])

    def draw_labels(self, canvas: Canvas, rng: Random, area: Box) -> None:
        outward, centred = np.array(_OUTWARD[self.side]), rng.random() < 0.25
        anchor = tuple(0.5 - outward / 2)
        drift = np.array([0, 0 if self.flat else rng.choice([0, 0, 0, -0.2, 0.1, -0.35])]) * self.pen.size
        points = self.points(area, [position for position, _ in self.labels])
        for point, (_, text) in zip(points, self.labels, strict=True):
            at = point + outward * self.gap + drift
            if self.flush:
                anchor, at = (0.0, 0.5), point + outward * self.depth
            elif self.angle and not self.flat:
                anchor = (0.5, 1.0)
            elif self.angle and centred and abs(self.angle) < 90:
                anchor, at = (0.5, 0.5), at + outward * self.pen.measure(text, self.angle)[1] / 2
            elif self.angle:
                anchor = (float(self.angle > 0), 0.5 if abs(self.angle) == 90 else 0.2)
            canvas.text(text, at, self.pen, Role.X_TICK if self.flat else Role.Y_TICK, anchor, self.angle)
            (canvas.labels.x_ticks if self.flat else canvas.labels.y_ticks).append(point)


def draw_background(canvas: Canvas, rng: Random, plot: Plot, area: Box, edges: list[Edge]) -> None:
    spec = plot.spec
    canvas.rectangle(area, spec.plot_color)
    tint = (spec.ink if not spec.dark else "w", rng.uniform(0.08, 0.3))
    if spec.backdrop == "hatched":
        canvas.polygon(area.quad, None, None, rng.uniform(0.5, 1.2), (rng.choice("/\\x.") * rng.randint(4, 14), tint))
    for share in np.linspace(0, 0.95, 20) if spec.backdrop == "graded" else ():
        canvas.rectangle(area._replace(top=area.top + share * area.height), (tint[0], tint[1] / 20))
    if spec.stripes and not spec.dark:
        cuts = np.linspace(0, 1, min(spec.points, 30) + 1)
        for start, end in zip(cuts[1::2], cuts[2::2], strict=False):
            canvas.rectangle(Box.around(plot.pixels(area, np.array([[start, 0], [end, 1]]))), "#f8f8f8")
    draw_grid(canvas, rng, plot, area, edges)


def draw_grid(canvas: Canvas, rng: Random, plot: Plot, area: Box, edges: list[Edge]) -> None:
    spec = plot.spec
    greys = ["#e6e6e6", "#dddddd", "#dddddd", "#cccccc", "#b0b0b0", "#888888", "#444444"]
    color = "#555555" if spec.dark else rng.choice(greys) if spec.plot_color == spec.paper else "#ffffff"
    width, dashes = rng.uniform(0.5, 1.5), rng.choice([(), (), (), (), (1, 2), (4, 3)])
    color, light = spec.grid_color or color, rng.choice([0.55, 0.55, 1]) if spec.grid_color else 0.55
    width = min(width, spec.line_width * 0.6) if spec.grid_color else width
    for edge in edges[:2]:
        if ("y" if edge.flat == spec.horizontal else "x") in spec.grid and edge.labelled:
            reach = np.array([0, -area.height] if edge.flat else [area.width, 0])
            minor = edge.scale.minor if spec.minor_grid else []
            for positions, weight in ((minor, light), ([position for position, _ in edge.scale.ticks], 1)):
                starts = edge.points(area, positions)
                with canvas.labelled("rule"):
                    canvas.lines(np.stack([starts, starts + reach], axis=1), color, width * weight, dashes)


def draw_frame(canvas: Canvas, rng: Random, plot: Plot, area: Box, edges: list[Edge], tick: float) -> None:
    spec = plot.spec
    color = rng.choice([plot.tick_pen.color] * 3 + ["#888888", "#bbbbbb"])
    color = plot.traces[0].look.color if rng.random() < 0.03 else color
    a, b, c, d = area.quad
    paths = {"box": [a, b, c, d, a], "axes": [a, d, c], "bottom": [a, d] if spec.horizontal else [d, c], "none": []}
    if spec.through_origin:
        canvas.lines([edge.points(area, [0, 1]) for edge in edges], color, spec.frame_width)
    elif spec.frame == "axes" and spec.padding and rng.random() < 0.2:  # each axis runs between its outer ticks
        ends = [edge.points(area, [place for place, _ in edge.scale.ticks]) for edge in edges]
        canvas.lines([own[[0, -1]] for own in ends if len(own)], color, spec.frame_width)
    else:
        canvas.lines([paths[spec.frame]], color, spec.frame_width)
    inner, outer = {"in": (1, 0), "out": (0, 1), "cross": (0.7, 0.7), "none": (0, 0)}[spec.tick_side]
    between, only_values = rng.random() < 0.3, rng.random() < 0.3 or spec.genre == "forest"
    for edge in edges:
        outward = np.array(_OUTWARD[edge.side])
        major = [position for position, _ in edge.scale.ticks if edge.labelled]
        if edge.scale.names and only_values:
            major = []
        elif edge.scale.names and between:
            major = list(edge.scale.position(np.union1d(edge.scale.places - 0.5, edge.scale.places + 0.5)))
        minor = edge.scale.minor if (spec.minor_ticks or edge.scale.kind == "log") and edge.labelled else []
        for positions, length in ((major, tick), (minor, tick * 0.55)):
            points, step = edge.points(area, positions), outward * length
            strokes = np.stack([points - step * inner, points + step * outer], axis=1)
            canvas.lines(strokes, color, spec.frame_width)
            if spec.mirror_ticks and spec.frame == "box" and sum(other.flat == edge.flat for other in edges) == 1:
                mirrored = strokes + (area.centre - strokes) * 2 * abs(outward)
                canvas.lines(mirrored, color, spec.frame_width)
