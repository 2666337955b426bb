"""A colour bar: its colours, the numbers beside them, and the way from a colour back to its number."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vizextract.geometry import Array, Box, distances
from vizextract.model.chart import Axis
from vizextract.model.doubts import Doubt, of_axis
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.axes.stored import axis_of
from vizextract.reading.kinds.cells.strips import lengthwise, ramp_of
from vizextract.reading.layout.panel import TextBox, block_box

SHADES = 384  # into which a bar is divided
CHUNK = 8192  # colours that are looked up at once
# Colours differ by their distance in RGB levels.
ON_RAMP = 24.0  # the furthest that a colour of the chart is from the bar's
TIE = 2.0  # shades within so much of the nearest are as likely
VAGUE = 0.065  # the share of the bar over which a colour may be found and still give its value
AT_END = 0.01  # of the bar; a pixel is added
OFF_RAMP = Doubt("off_ramp", "have a colour that is not on the colour bar, so they have no value")
VAGUE_COLOR = Doubt("vague_color", "have a colour that stands for a wide range of values")


class Lookup(NamedTuple):
    """For each colour: its place on the bar in pixels, the share of the bar that is as near, and how near."""

    pixels: Array
    spread: Array
    distance: Array

    @property
    def on_ramp(self) -> Array:
        return np.asarray(self.distance < ON_RAMP)


@dataclass(frozen=True, eq=False)
class ColourBar:
    """`ramp` holds (SHADES, 3) colours from the top or the left of `box`. `lines` are its numbers and its name."""

    box: Box
    ramp: Array
    fit: AxisFit
    lines: tuple[TextBox, ...]

    @property
    def ends(self) -> tuple[float, float]:
        return (self.box.top, self.box.bottom) if self.box.height > self.box.width else (self.box.left, self.box.right)

    @property
    def length(self) -> float:
        return self.ends[1] - self.ends[0]

    @property
    def extent(self) -> Box:
        """The box round it and its text."""
        return self.box.joined(block_box(self.lines)) if self.lines else self.box

    def lookup(self, colors: Array) -> Lookup:
        """Of (..., 3) colours."""
        keys = colors.round().astype(np.int32).reshape(-1, 3) @ np.array([1 << 16, 1 << 8, 1], np.int32)
        distinct, which = np.unique(keys, return_inverse=True)
        shades = ((distinct[:, None] >> np.array([16, 8, 0])) & 255).astype(np.float32)
        found = [np.empty((3, 0))]
        for start in range(0, len(shades), CHUNK):
            gaps = distances(shades[start : start + CHUNK], self.ramp)
            nearest = gaps.min(axis=1)
            tied = gaps < np.hypot(nearest, TIE)[:, None] + TIE / 2
            first, last = tied.argmax(axis=1), SHADES - 1 - tied[:, ::-1].argmax(axis=1)
            level = (last - first > VAGUE * SHADES / 2) & (tied.sum(axis=1) > 0.8 * (last - first))  # a stepped bar's
            found.append(np.array([np.where(level, (first + last) / 2, gaps.argmin(axis=1)), last - first, nearest]))
        shade, spread, distance = np.hstack(found)[:, which].reshape(3, *colors.shape[:-1])
        return Lookup(np.interp(shade, (0, SHADES - 1), self.ends), spread / SHADES, distance)

    def at_an_end(self, found: Lookup) -> Array:
        reach = (AT_END + found.spread / 2) * self.length + 1
        return np.asarray((found.pixels < self.ends[0] + reach) | (found.pixels > self.ends[1] - reach))

    def span(self, pixel: float, share: float) -> tuple[float, float]:
        """The values within a share of the bar from a place. An end stands for all the values beyond it too."""
        assert self.fit.scale
        places = pixel + np.array([-share, share]) * self.length
        places += np.array([places[0] < self.ends[0], places[1] > self.ends[1]]) * (-100, 100) * self.length
        low, high = sorted(self.fit.scale.values(places).tolist())
        return low, high

    def numbers(self, found: Lookup) -> Array:
        """The values of some colours, without digits that the bar cannot show; NaN for those that are not on it."""
        assert self.fit.scale
        places, which = np.unique(found.pixels, return_inverse=True)
        values = np.array([*map(self.fit.scale.number, self.fit.scale.values(places))])
        return np.where(found.on_ramp, values[which.reshape(found.pixels.shape)], np.nan)

    @property
    def axis(self) -> Axis:
        return axis_of(self.fit, self.fit.scale)

    @property
    def doubts(self) -> list[Doubt]:
        doubts = self.fit.scale.doubts if self.fit.scale else (Doubt("axis_unread", "has no readable numbers"),)
        return [of_axis("z", doubt.at(self.box)) for doubt in doubts]


def _ramp(strip: Array) -> Array:
    """A median along the bar removes lines that cross it, and the blur at its ends."""
    colors = cv2.medianBlur(np.ascontiguousarray(ramp_of(strip)[1:-1, None], np.float32), 5)[:, 0]
    places = np.linspace(-1.5, len(colors) + 0.5, SHADES)
    return np.column_stack([np.interp(places, np.arange(len(colors)), one) for one in colors.T]).astype(np.float32)


def bare_bar(image: Array, box: Box) -> ColourBar:
    """The colours of the bar in `box`, before its numbers are read."""
    return ColourBar(box, _ramp(lengthwise(image, box, box.height > box.width)), AxisFit(None, [], None), ())
