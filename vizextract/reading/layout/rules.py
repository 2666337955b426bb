"""Makes the network's rough places exact, from the straight lines that a chart draws."""

from dataclasses import replace

import cv2
import numpy as np

from vizextract.geometry import Array, Box, runs
from vizextract.inputs.picture import Shape
from vizextract.reading.layout.panel import Panel

REACH = 0.006  # of the plot area's diagonal, from a tick as found to its stroke
EDGE_REACH = 0.025  # the same, from a side of the area to its frame
PROBES = 25  # places along a side at which its frame is looked for
CLEAR_EDGE, DARK = 12, 150  # grey levels


def with_exact_ticks(panel: Panel, shapes: tuple[Shape, ...]) -> Panel:
    """Ticks moved onto a document's tick marks and grid lines."""
    strokes = [Box.around(shape.points) for shape in shapes if len(shape.points) == 2]
    if not strokes:
        return panel
    boxes, reach = np.array(strokes), 1 + REACH * np.hypot(panel.area.width, panel.area.height)
    moved, exact = [], []
    for axis, ticks in enumerate((panel.x_ticks.copy(), panel.y_ticks.copy())):
        upright = boxes[(boxes[:, axis + 2] - boxes[:, axis] < 1e-3) & (boxes[:, 3 - axis] > boxes[:, 1 - axis])]
        for tick in ticks:
            beyond = np.maximum(upright[:, 1 - axis] - tick[1 - axis], tick[1 - axis] - upright[:, 3 - axis])
            places = upright[(abs(upright[:, axis] - tick[axis]) < reach) & (beyond < 4 * reach), axis]
            if len(places):
                tick[axis] = places[abs(places - tick[axis]).argmin()]
                exact.append(float(tick[axis]))
        moved.append(ticks)
    return replace(panel, x_ticks=moved[0], y_ticks=moved[1], exact=frozenset(exact))


def ruled_at(profile: Array, guess: float, reach: float) -> float | None:
    """The middle of the line near `guess`, or else the step between two backgrounds there."""
    start = max(round(guess - reach), 0)
    part = profile[start : round(guess + reach) + 1]
    if len(part) < 3 or np.ptp(part) < CLEAR_EDGE:
        return None
    line = abs(part - np.median(part))
    if abs(part[0] - part[-1]) > 0.6 * line.max():
        return start + float(np.clip((part - part[-1]) / (part[0] - part[-1]), 0, 1).sum())
    return start + 0.5 + float(np.average(np.arange(len(part)), weights=(line - 0.3 * line.max()).clip(0)))


def framed_ends(image: Array, panel: Panel, axis: int) -> tuple[float | None, float | None]:
    """The exact ends of the plot area along one axis of the picture; None for an end that nothing marks."""
    area, reach = panel.area, _reach(panel.area)
    band = image[area.slices[0]] if axis == 0 else image[:, area.slices[1]].swapaxes(0, 1)
    profile = np.median(band[:: len(band) // PROBES + 1] @ np.full(3, 1 / 3), axis=0) if band.size else np.empty(0)
    ticks = (panel.x_ticks, panel.y_ticks)[axis][:, axis]
    ends = []
    for guess in area[axis::2]:
        end = ruled_at(profile, guess, reach)
        near = ticks[abs(ticks - guess) < reach / 2]
        ends.append(float(near[0]) if end is None and len(near) else end)
    return ends[0], ends[1]


def _axis_line(grey: Array, start: float, end: float, level: float, reach: int) -> tuple[int, int] | None:
    """The ends of the dark line that runs along a row near `level`, through all of a stretch."""
    band = grey[max(round(level) - reach, 0) : round(level) + reach + 1] < DARK
    band = band[1:] | band[:-1]
    middle = slice(round(start + reach), round(end - reach))
    if not band[:, middle].size or (shares := band[:, middle].mean(axis=1)).max() < 0.95 or shares.mean() > 0.4:
        return None
    line = max(runs(np.flatnonzero(band[shares.argmax()]), 2), key=lambda run: min(run[-1], end) - max(run[0], start))
    return int(line[0]), int(line[-1])


def _reach(area: Box) -> int:
    return round(2 + EDGE_REACH * np.hypot(area.width, area.height))


def _along_axes(grey: Array, area: Box) -> Box:
    reach = _reach(area)
    upright = _axis_line(grey.T, area.top, area.bottom, area.left, reach)
    if upright and upright[0] > 1 and upright[1] < len(grey) - 2:
        top, bottom = upright[0] < area.top - 3 * reach, upright[1] > area.bottom + 3 * reach
        area = area._replace(top=upright[0] if top else area.top, bottom=upright[1] if bottom else area.bottom)
    level = _axis_line(grey, area.left, area.right, area.bottom, reach)
    short = upright and level and area.right + 3 * reach < level[1] < grey.shape[1] - 2
    return area._replace(right=level[1]) if level and short else area


def along_axes(image: Array, areas: list[Box]) -> list[Box]:
    """An area may stop short of the ends of its axes, or fall into scraps, as among large masses of colour.

    It is grown to those ends, if it is alone, or if all the others then lie in it and have no upright axis.
    """
    if not areas:
        return areas
    grey, (first, *rest) = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), sorted(areas)
    whole = _along_axes(grey, first)
    scraps = all(
        whole.contains(area.centre) and not _axis_line(grey.T, area.top, area.bottom, area.left, _reach(area))
        for area in rest
    )
    return [whole] if scraps else areas
