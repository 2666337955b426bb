"""A colour bar: its colours, the numbers beside them, and the way from a colour back to its number."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from vizextract.geometry import Array, Box, distances, runs
from vizextract.model.chart import Axis
from vizextract.model.doubts import Doubt, of_axis
from vizextract.reading.axes.calibrate import AxisFit, calibrate
from vizextract.reading.axes.stored import axis_of
from vizextract.reading.kinds.cells.strips import lengthwise, ramp_of
from vizextract.reading.kinds.grounds import differences
from vizextract.reading.layout.blocks import paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox, block_box
from vizextract.reading.text.captions import Captions
from vizextract.reading.text.reader import Reader

SHADES = 384  # into which a bar is divided
CHUNK = 8192  # colours that are looked up at once
# Colours differ by their distance in RGB levels.
ON_RAMP = 24.0  # the furthest that a colour of the chart is from the bar's
TIE = 2.0  # shades within so much of the nearest are as likely
MARK = 20.0  # from a tick mark to what lies beside it
VAGUE = 0.065  # the share of the bar over which a colour may be found and still give its value
# Lengths are in ems.
LABEL_REACH, NAME_REACH, MARK_REACH = 2.0, 2.5, 0.45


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

    def colors(self, pixels: Array) -> Array:
        """The bar's colours at some places on it."""
        return np.asarray(self.ramp[np.interp(pixels, self.ends, (0, SHADES - 1)).round().astype(int)])

    def numbers(self, found: Lookup) -> list[float | None]:
        """The values of some colours, to a thousandth of the bar or so; None for those that are not on it."""
        if (scale := self.fit.scale) is None:
            return [None] * found.pixels.size
        places, which = np.unique(found.pixels.ravel(), return_inverse=True)
        values = np.array([*map(scale.number, scale.values(places)), None])
        return list(values[np.where(found.on_ramp.ravel(), which, -1)].tolist())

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


def _tick_labels(box: Box, texts: list[TextBox], along: int) -> list[TextBox]:
    """The lines hard against whichever side of the bar has more of them."""
    sides: dict[bool, list[TextBox]] = {False: [], True: []}
    for text in texts:
        centre, size = text.box.centre, text.seen_from(text).width
        within = box[along] - 0.7 * text.em < centre[along] < box[along + 2] + 0.7 * text.em
        beside = not box[1 - along] < centre[1 - along] < box[3 - along] and box.gap(text.box) < LABEL_REACH * text.em
        turned_name = abs(text.frame[along, 0]) > 0.98 and along and size > 3 * text.em
        if within and beside and size < 7 * text.em and not turned_name and text.role != Role.Z_LABEL:
            sides[bool(centre[1 - along] > box.centre[1 - along])].append(text)
    lines = max(
        sides.values(),
        key=lambda own: (
            len(own)
            + 2 * sum(text.role == Role.Z_TICK for text in own)
            - 0.1 * min((box.gap(text.box) for text in own), default=0)
        ),
    )
    inner = min((box.gap(text.box) for text in lines), default=0)
    return [text for text in lines if box.gap(text.box) < inner + (1.3 if along else 0.6) * text.em]


def _mark_places(image: Array, box: Box, along: int, reach: float) -> list[Array]:
    """Where thin lines cross each of the columns just inside and just outside the bar's sides."""
    window = Box(*np.round(box.grown(reach))).clipped(Box(0, 0, *image.shape[1::-1]))
    strip = np.ascontiguousarray(lengthwise(image, window, bool(along)))
    size = 2 * round(reach) + 1
    padded = np.pad(strip, ((size // 2, size // 2), (0, 0), (0, 0)), "edge")
    plain = np.median(np.lib.stride_tricks.sliding_window_view(padded, size, axis=0), axis=-1)
    places = []
    for column in differences(strip, plain).T:
        marks = runs(np.flatnonzero(column > MARK), 1)
        places.append(np.array([np.average(run, weights=column[run]) + 0.5 + window[along] for run in marks]))
    return places


def _ink_middle(image: Array, line: TextBox, along: int) -> float:
    part = image[line.box.slices]
    ink = differences(part, np.median(part, axis=(0, 1))) if part.size else np.zeros((1, 1))
    inked = np.flatnonzero((ink > ink.max() / 2).any(axis=along))
    start = line.box.slices[1 - along].start
    return float(start + (inked[0] + inked[-1] + 1) / 2 if len(inked) else line.box.centre[along])


def _tick_places(image: Array, box: Box, lines: list[TextBox], along: int) -> Array:
    """Where the labels point along the bar: at their marks, or without those at their own middles."""
    middles, em = np.array([_ink_middle(image, line, along) for line in lines]), float(np.median([t.em for t in lines]))
    reach = min(max(0.3 * em, 3), min(box.gap(line.box) for line in lines) + 1)
    options = []
    for marks in (marks for marks in _mark_places(image, box, along, max(reach, 3)) if len(marks)):
        shifts = marks[abs(middles[:, None] - marks).argmin(axis=1)] - middles
        met = abs(shifts) < MARK_REACH * em
        if met.sum() >= 2 and len(marks) < 12 * len(lines):
            met &= abs(shifts - np.median(shifts[met])) < 0.15 * em
            options.append(
                (
                    int(met.sum()),
                    -len(marks),
                    middles + np.where(met, shifts, np.median(shifts[met]) if met.any() else 0),
                )
            )
    count, _, places = max(options, key=lambda option: option[:2], default=(0, 0, middles))
    return places if count >= max(2, len(lines) - 2) else middles


def _name(box: Box, ticks: list[TextBox], texts: list[TextBox], along: int) -> tuple[TextBox, ...]:
    """The text along the bar beyond its numbers, or over its end."""
    whole = box.joined(block_box(tuple(ticks))) if ticks else box

    def suits(text: TextBox) -> bool:
        centre, parallel = text.box.centre, abs(text.frame[along, 0]) > 0.98
        alongside = parallel and box[along] < centre[along] < box[along + 2]
        over = text.box.bottom < box.top + text.em / 2 and text.box.left < whole.right and text.box.right > box.left
        before = not along and text.box.right < box.left and abs(centre[1] - box.centre[1]) < text.em
        placed = (alongside or before or (over and bool(along))) and whole.gap(text.box) < NAME_REACH * text.em
        return bool(placed and text.role not in (Role.X_TICK, Role.MULTIPLIER) and not re_numeric(text))

    def re_numeric(text: TextBox) -> bool:
        return text in ticks or (
            text.role in (Role.X_LABEL, Role.Y_LABEL, Role.TITLE) and text.box.centre[1 - along] < box[1 - along]
        )

    blocks = paragraphs([text for text in texts if suits(text)])
    return min(blocks, key=lambda b: whole.gap(block_box(b)) - 2 * b[0].em * (b[0].role == Role.Z_LABEL), default=())


def read_bar(box: Box, texts: list[TextBox], like: Panel, reader: Reader) -> ColourBar:
    """The bar in `box`, whose numbers are calibrated as those of a plot area's side are."""
    along = int(box.height > box.width)
    lines = _tick_labels(box, texts, along)
    name = _name(box, lines, texts, along)
    fit, others = (
        AxisFit(reader.text(name), [], None),
        [
            text
            for text in texts
            if text.role == Role.MULTIPLIER or (along and text.box.bottom < box.top and text not in lines)
        ],
    )
    if len(lines) > 1:
        ticks = np.tile(box.centre, (len(lines), 1))
        ticks[:, along] = _tick_places(reader.image, box, lines, along)
        labels = [TextBox(line.quad, Role.Y_TICK if along else Role.X_TICK) for line in lines]
        panel = replace(like, area=box, box=box, texts=(*labels, *others), x_ticks=ticks, y_ticks=ticks, legend=())
        fits = calibrate(panel, Captions(None, fit.label, None, fit.label, None), reader)
        fit = replace(fits.upright if along else fits.across, label=fit.label)
    return ColourBar(box, _ramp(lengthwise(reader.image, box, bool(along))), fit, (*lines, *name))
