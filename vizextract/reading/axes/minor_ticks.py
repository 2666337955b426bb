"""A log axis told by the pattern of its minor ticks, where its labels are too few."""

import numpy as np

from vizextract.geometry import Array, peaks
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.ticks import Side, Tick
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.layout.rules import framed_ends

FEWEST = 6  # minor ticks
MOST_DECADES = 2.6  # more would have a second label
CONTRAST = 10  # grey levels
_STEPS = np.log10(np.outer(10.0 ** np.arange(-4, 4), np.arange(1, 10))).ravel()


def strokes_along(image: Array, panel: Panel, side: Side, em: float, beyond: float = 0) -> list[Array]:
    """The places of the strokes along an axis, for each of a few rows beside it, inside and out.

    The rows reach `beyond` the plot area by so many pixels.
    """
    axis, found = int(side in ("left", "right")), []
    line = framed_ends(image, panel, 1 - axis)[side in ("bottom", "right")] or getattr(panel.area, side)
    start, end = max(int(panel.area[axis] - beyond), 0), int(panel.area[axis + 2] + beyond)
    labels = [text.box.grown(-0.1 * em) for text in panel.with_role(Role.Y_TICK if axis else Role.X_TICK)]
    for offset in np.array([-0.5, -0.2, -0.13, 0.13, 0.2, 0.5]) * em:
        row = (image.swapaxes(0, 1) if axis else image)[int(line + offset) :][:1, start:end].mean(axis=2)
        if row.size and not any(box[1 - axis] < line + offset < box[3 - axis] for box in labels):
            ink = np.convolve(abs(row[0] - np.median(row)), [0.3, 0.45, 0.25], "same").astype(np.float32)
            found.append(start + 0.5 + peaks(ink[None], max(CONTRAST, 0.25 * ink.max()), 5)[1])
    return [places for places in found if len(places)]


def scale_from_minor_ticks(image: Array, panel: Panel, side: Side, tick: Tick) -> Scale | None:
    """The log scale through one labelled tick on which the strokes stand at 2, 3, 4 and so on."""
    value, axis = parse_number(tick.text), int(side in ("left", "right"))
    if not value or value < 0 or abs(np.log10(value) - round(np.log10(value))) > 1e-9:
        return None
    low, high = panel.area[axis::2]
    lengths = (high - low) * np.geomspace(1 / MOST_DECADES, 2, 500)
    lengths, slack, best = np.r_[lengths, -lengths], 1 + (high - low) / 400, (0.0, 0.0)
    expected = tick.pixel + np.outer(lengths, _STEPS)
    shown = (expected > low + 2 * slack) & (expected < high - 2 * slack)
    rows = strokes_along(image, panel, side, tick.em)
    for places in (places for places in rows if FEWEST <= len(places) < 12 * MOST_DECADES):
        nearness = (1 - (abs(expected[..., None] - places).min(axis=2) / slack) ** 2).clip(0) * shown
        hits = (nearness > 0).sum(axis=1)
        sound = (hits >= FEWEST) & (hits >= 0.85 * shown.sum(axis=1)) & (hits >= 0.8 * (len(places) - 2))
        merit = nearness.sum(axis=1) * sound
        best = max(best, (merit.max(), lengths[merit.argmax()]))
    if not best[0]:
        return None
    pixels = np.sort([tick.pixel, tick.pixel + best[1]])
    return Scale(
        "log", pixels, np.log10(value) + ((pixels - tick.pixel) / best[1]).round(), agreeing=3, residual=slack / 2
    )
