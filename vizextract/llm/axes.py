"""Repairs an axis with a model's tick labels, or questions it."""

from dataclasses import replace

import numpy as np

from vizextract.llm.forms import Extraction, ReadAxis
from vizextract.llm.ticks import UNREAD, confirmed, labellings, relabelled
from vizextract.model.doubts import Doubt, of_axis
from vizextract.reading.axes.calibrate import AxisFit, AxisFits, repeats
from vizextract.reading.axes.fitting import fit_scale
from vizextract.reading.axes.multipliers import with_multiplier
from vizextract.reading.axes.numbers import Notation, parse_number
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.ticks import Side, Tick, find_ticks
from vizextract.reading.layout.panel import Panel
from vizextract.reading.pipeline import PanelReading
from vizextract.reading.text.reader import SURE

FEWEST_CONFIRMED = 2  # labels
UNCONFIRMED = Doubt("model_only", "has ticks that rest on the model's word alone")
# The doubts that a better reading of an axis' labels can settle.
MISREAD = (
    "uneven_axis",
    "odd_tick_label",
    "faint_signs",
    "unread_tick_labels",
    "readers_differ",
    "two_ticks",
    "multiplier",
)


def _side(fit: AxisFit, panel: Panel, axis: int) -> Side:
    places = [tick.line.box.centre[1 - axis] for tick in fit.ticks if tick.line]
    beyond = np.mean(places) > panel.area.centre[1 - axis] if places else not axis
    return ("right" if beyond else "left") if axis else ("bottom" if beyond else "top")


def _models_scale(fit: AxisFit, read: ReadAxis, side: Side, seen: PanelReading) -> tuple[Scale, list[Doubt]] | None:
    """The scale of the model's labels, with a doubt unless the local reading of them bears it out."""
    notation = fit.scale.notation if fit.scale else Notation()
    ways = sorted(labellings(fit, read.ticks, side, seen), key=lambda way: -len(confirmed(way, seen.reader)))
    way, scale = next(((way, own) for way in ways if (own := fit_scale(relabelled(way), notation))), ([], None))
    if scale is None:
        return None
    agreed = confirmed(way, seen.reader)
    doubts = [UNCONFIRMED] if len(agreed) < max(FEWEST_CONFIRMED, len(way) / 2) else []
    doubts += [
        Doubt("model_disagrees", f"has a label that reads {tick.text!r}, which the model reads otherwise", box=tick.box)
        for tick in fit.ticks
        if tick not in agreed and tick.readings[0].confidence >= SURE and parse_number(tick.text) is not None
    ]
    scale = with_multiplier(scale, seen.drawing.view.panel, side, fit.ticks, seen.reader)
    if read.multiplier and scale.kind == "linear" and not np.isclose(read.multiplier / scale.factor, 1):
        return replace(scale, factor=read.multiplier), [
            Doubt("model_only", "has a multiplier that rests on the model's word alone")
        ]
    return scale, doubts[:1]


def _with_categories(fit: AxisFit, labels: list[str], side: Side, seen: PanelReading) -> tuple[AxisFit, list[Doubt]]:
    """Labels that were read unsurely or not at all become the model's."""
    axis = int(side in ("left", "right"))
    rows = [track.points[:, axis] for track in seen.drawing.tracks if len(track.points) == len(labels)]
    marks = [Tick(at, UNREAD) for at in np.sort(rows).mean(axis=0).tolist()] if rows else []
    ways = labellings(fit, labels, side, seen, marks)
    whole = [way for way in ways if len(way) == len(labels) >= len(fit.ticks)]
    if fit.scale or not labels or not whole:
        return fit, []
    way = max(whole, key=lambda way: len(confirmed(way, seen.reader)))
    pairs = zip(way, relabelled(way), strict=True)
    ticks = [tick if tick.readings[0].confidence >= SURE else theirs for (tick, _), theirs in pairs]
    unconfirmed = ticks != fit.ticks and len(confirmed(way, seen.reader)) < len(way) / 2
    return replace(fit, ticks=ticks), [UNCONFIRMED] if unconfirmed else []


def _repaired(fit: AxisFit, read: ReadAxis, side: Side, seen: PanelReading) -> tuple[AxisFit, list[Doubt]]:
    fit, local = replace(fit, label=fit.label or read.label or None), fit.scale
    if read.scale == "category":
        return _with_categories(fit, read.ticks, side, seen)
    if not (found := _models_scale(fit, read, side, seen)):
        return fit, []
    scale, doubts = found
    differs = local is not None and not repeats(local, scale)
    if local and not (local.doubts and all(doubt.code in MISREAD for doubt in local.doubts)):
        return fit, [Doubt("model_disagrees", "is read differently by the model")] if differs else []
    return replace(fit, scale=scale), doubts or [
        Doubt("model_disagrees", "is as the model reads it, and was first read otherwise")
    ] * differs


def repair_axes(seen: PanelReading, read: Extraction) -> tuple[AxisFits, list[Doubt]]:
    """The axes with failed or doubted scales replaced by the model's, and the reasons to doubt them now."""
    panel, sides = seen.drawing.view.panel, [seen.fits.across, seen.fits.upright]
    named = [("x", read.x_axis), ("y", read.y_axis)][:: -1 if read.horizontal else 1]
    reasons = []
    for axis, (name, told) in enumerate(named):
        sides[axis], doubts = _repaired(sides[axis], told, _side(sides[axis], panel, axis), seen)
        reasons += [of_axis(name, doubt.at(sides[axis].place(panel.area, axis))) for doubt in doubts]
    second = seen.fits.second
    if read.y2_axis:
        second = second or AxisFit(seen.captions.right, find_ticks(panel, "right", seen.reader), None)
        second, doubts = _repaired(second, read.y2_axis, "right", seen)
        reasons += [of_axis("y2", doubt.at(second.place(panel.area, 1))) for doubt in doubts]
    return replace(
        seen.fits, across=sides[0], upright=sides[1], second=second if second and second.scale else None
    ), reasons
