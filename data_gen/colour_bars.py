"""Random colour scales, and the bars that show them."""

from dataclasses import dataclass, replace
from functools import cache
from random import Random

import cv2
import numpy as np
from matplotlib import colormaps

from data_gen import scales, words
from data_gen.canvas import Canvas, Pen
from data_gen.labels import Region
from data_gen.surrounds import checked
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

_USUAL = ("viridis", "viridis", "jet", "jet", "RdBu", "coolwarm", "rainbow", "hot", "Blues", "turbo")
_OTHERS = (
    "plasma", "inferno", "magma", "cividis", "gray", "Greys", "Reds", "Greens", "YlOrRd", "YlGnBu", "RdYlGn", "RdYlBu",
    "Spectral", "bwr", "seismic", "PiYG", "BrBG", "afmhot", "copper", "terrain", "nipy_spectral", "gnuplot",
)  # fmt: skip
SHADES = 256


@cache
def _named(name: str) -> Array:
    return np.asarray(colormaps[name](np.linspace(0, 1, SHADES), bytes=True))[:, :3]


def random_ramp(rng: Random) -> Array:
    """(SHADES, 3) bytes, from the lowest value to the highest."""
    if rng.random() < 0.15:
        ends = [[rng.randint(0, 200) for _ in "rgb"], [rng.randint(200, 255)] * 3, [rng.randint(0, 255) for _ in "rgb"]]
        stops = np.array(ends[: rng.choice([2, 3])])
        ramp = np.column_stack(
            [np.interp(np.arange(SHADES), np.linspace(0, SHADES - 1, len(stops)), own) for own in stops.T]
        ).astype(np.uint8)
    else:
        ramp = _named(rng.choice(rng.choice([_USUAL, _OTHERS])))
    return ramp[::-1] if rng.random() < 0.25 else ramp


def coloured(ramp: Array, positions: Array) -> Array:
    return np.asarray(ramp[(np.clip(positions, 0, 1) * (SHADES - 1)).round().astype(np.uint8)])


@dataclass
class ColourBar:
    """A bar that takes its room from one side of a box, and is drawn once the plot area is known."""

    ramp: Array
    scale: scales.Scale
    label: str
    pen: Pen
    side: str
    thickness: float
    length: float  # as a share of the plot area's side
    label_above: bool
    numbered: bool

    @classmethod
    def random(cls, rng: Random, pen: Pen, levels: int = 0) -> "ColourBar":
        """With `levels`, the colours change in so many steps."""
        ramp = random_ramp(rng)
        if levels:
            ramp = coloured(ramp, np.arange(SHADES) * levels // SHADES / (levels - 1))
        side = rng.choice(["right"] * 14 + ["bottom", "bottom", "top", "top", "left"])
        length = rng.choice([1, 1, 1, rng.uniform(0.6, 1), rng.uniform(0.3, 0.55)])
        padding = rng.choice([0, 0, 0.08])
        scale = scales.linear_scale(rng, rng.randint(3, 5 if length < 0.6 else 9), padding)
        if rng.random() < 0.1:
            scale = scales.log_scale(rng, padding)
        numbered = rng.random() < 0.93
        if not numbered:
            scale.ticks = list(zip((0, 1), rng.choice([("Low", "High"), ("min", "max"), ("−", "+")]), strict=True))
        above = side not in ("left", "right") or rng.random() < (0.8 if length < 0.6 else 0.2)
        short = above and side in ("left", "right")
        label = rng.choice([words.phrase(rng, 1, 1), rng.choice(words.UNITS)]) if short else words.axis_label(rng)
        label = label if rng.random() < 0.75 and not (short and scale.multiplier) else ""
        return cls(ramp, scale, label, pen, side, pen.size * rng.uniform(0.6, 2.2), length, above, numbered)

    @property
    def upright(self) -> bool:
        return self.side in ("left", "right")

    @property
    def _tick_depth(self) -> float:
        return max(self.pen.measure(text)[not self.upright] for _, text in self.scale.ticks) + 0.7 * self.pen.size

    @property
    def depth(self) -> float:
        if self.upright and self.label_above:
            return max(self.thickness + self._tick_depth, self.pen.measure(self.label)[0])
        return self.thickness + self._tick_depth + 1.4 * self.pen.size * bool(self.label)

    def room_left(self, rng: Random, box: Box) -> Box:
        taken = (self.depth + self.pen.size * rng.uniform(0.2, 1.5)) * (1 if self.side in ("left", "top") else -1)
        return checked(box._replace(**{self.side: getattr(box, self.side) + taken}))

    def _place(self, rng: Random, box: Box, area: Box) -> Box:
        along = rng.choice([0.5, 0.5, 0, 1])
        if self.upright:
            left = box.left if self.side == "left" else box.right - self.depth
            top = area.top + along * (1 - self.length) * area.height
            lowered = 1.6 * self.pen.size * (self.label_above and top - box.top < 1.6 * self.pen.size)
            return Box(left, top + lowered, left + self.thickness, top + self.length * area.height)
        top = (box.top if self.side == "top" else box.bottom - self.depth) + 1.4 * self.pen.size * bool(self.label)
        left = area.left + along * (1 - self.length) * area.width
        return Box(left, top, left + self.length * area.width, top + self.thickness)

    def draw(self, canvas: Canvas, rng: Random, box: Box, area: Box) -> None:
        """In the room taken from `box`, alongside `area`."""
        bar, pen = Box(*np.round(self._place(rng, box, area))).clipped(canvas.box), self.pen
        canvas.paste(self.ramp[::-1, None] if self.upright else self.ramp[None], bar, cv2.INTER_NEAREST)
        edge = rng.choice([None, pen.color])
        canvas.rectangle(bar, None, edge, rng.uniform(0.6, 1.5))
        canvas.labels.regions.append(Region("colour bar", bar.quad))
        low, high = bar.quad[[2, 1] if self.upright else [3, 2]]
        outward = np.array([1, 0] if self.upright else [0, 1])
        if rng.random() < 0.1:
            for end, other, shade in ((low, high, 0), (high, low, -1)):
                tip = end - outward * self.thickness / 2 + np.sign(end - other) * self.thickness
                corners = np.array([end, tip, end - outward * self.thickness])
                canvas.polygon(corners, tuple(self.ramp[shade] / 255), edge)
        ticks = self.scale.ticks
        need = max(pen.measure(text)[self.upright] for _, text in ticks) * 1.15
        ticks = ticks[:: max(1, int(np.ceil(need * len(ticks) / max(bar.width, bar.height, 1))))]
        reach, color = rng.choice([(0, pen.color), (0.3, pen.color), (0.3, pen.color), (-0.3, pen.color), (-0.25, "w")])
        for position, text in ticks:
            at = low + position * (high - low)
            canvas.lines([[at, at + outward * reach * pen.size]], color, 1)
            canvas.text(text, at + outward * 0.5 * pen.size, pen, Role.Z_TICK, (0, 0.5) if self.upright else (0.5, 0))
        canvas.text(self.scale.multiplier, high - (0, 0.6 * pen.size), pen, Role.MULTIPLIER, (0, 1))
        label_pen = replace(pen, size=pen.size * rng.uniform(1, 1.15))
        if not self.label_above:
            at = np.array([bar.right + self._tick_depth + 0.7 * pen.size, bar.centre[1]])
            canvas.text(self.label, at, label_pen, Role.Z_LABEL, angle=rng.choice([90, 90, -90]))
        elif self.upright:
            canvas.text(self.label, (bar.left, bar.top - 0.6 * pen.size), label_pen, Role.Z_LABEL, (0, 1))
        else:
            canvas.text(self.label, (bar.centre[0], bar.top - 0.3 * pen.size), label_pen, Role.Z_LABEL, (0.5, 1))
