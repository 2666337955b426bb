"""Puts a model's tick labels on the tick places that were found locally."""

from collections.abc import Iterator
from dataclasses import replace

from vizextract.llm.texts import label_key
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.axes.ticks import Side, Tick
from vizextract.reading.layout.panel import Panel
from vizextract.reading.pipeline import PanelReading
from vizextract.reading.text.reader import Reader, Reading

BESIDE, SAME_PLACE = 0.05, 0.015  # of the plot area: from its side to a tick, and between two finds of one tick
UNREAD = (Reading("", 0.0),)

Labelled = list[tuple[Tick, str]]  # local ticks, each with the model's label for it


def _opinions(tick: Tick, reader: Reader) -> set[float | str]:
    readings = [*tick.readings, *([reader.in_general(tick.line)] if tick.line else [])]
    return {label_key(reading.text) for reading in readings}


def _tick_marks(fit: AxisFit, panel: Panel, side: Side) -> list[Tick]:
    """A tick for each mark on one side, whether or not a label was found at it."""
    axis, area = int(side in ("left", "right")), panel.area
    size, points = (area.width + area.height) / 2, panel.y_ticks if axis else panel.x_ticks
    reach = BESIDE * size
    beside = area.grown(reach).contains(points) & (abs(points[:, 1 - axis] - getattr(area, side)) < reach)
    return [
        next((tick for tick in fit.ticks if abs(tick.pixel - at) < SAME_PLACE * size), Tick(at, UNREAD))
        for at in sorted(points[beside, axis].tolist())
    ]


def labellings(
    fit: AxisFit, labels: list[str], side: Side, seen: PanelReading, *more: list[Tick]
) -> Iterator[Labelled]:
    """The ways in which the model's labels may belong to the ticks, or to `more` places, the likeliest first."""
    labels = labels[:: -1 if side in ("left", "right") else 1]
    for ticks in (fit.ticks, _tick_marks(fit, seen.drawing.view.panel, side), *more):
        if len(ticks) == len(labels):
            yield from (list(zip(ticks, order, strict=True)) for order in (labels, labels[::-1]))
    keys = {label_key(label): label for label in labels}
    shared = [(tick, keys.keys() & _opinions(tick, seen.reader)) for tick in fit.ticks]
    yield [(tick, keys[found.pop()]) for tick, found in shared if len(found) == 1]


def confirmed(labelled: Labelled, reader: Reader) -> list[Tick]:
    """The ticks that a local engine reads as the model does."""
    return [tick for tick, label in labelled if label_key(label) in _opinions(tick, reader)]


def relabelled(labelled: Labelled) -> list[Tick]:
    return [replace(tick, readings=(Reading(label, 1.0),)) for tick, label in labelled]
