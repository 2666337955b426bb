"""Category axes: their slots, and which slot each mark is in."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from vizextract.geometry import Array
from vizextract.matching import match
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Categories
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.scene.track import SLOTTED, Track
from vizextract.reading.text.reader import Reading

WITHIN_LABEL = 0.5  # ems between the lines or words of one label
DODGE = 0.42  # of the pitch: the furthest that a jittered marker stands from its label
OFF_SLOT = 0.3  # of the pitch: the furthest that a mark or a group of bars stands from its label


def _mark_places(tracks: list[Track], axis: int) -> Array:
    """The places along the axis that marks gather at. Neighbouring bars of different series are one group."""
    marks = sorted((point[axis], index) for index, track in enumerate(tracks) for point in track.points)
    size = max(track.size for track in tracks)
    bars = tracks[0].mark in SLOTTED
    groups: list[list[tuple[float, int]]] = []
    for place, index in marks:
        gap = place - groups[-1][-1][0] if groups else np.inf
        beside = bars and gap < 1.45 * size and index not in [member for _, member in groups[-1]]
        if gap < size / 2 or beside:
            groups[-1].append((place, index))
        else:
            groups.append([(place, index)])
    return np.array([(group[0][0] + group[-1][0]) / 2 for group in groups])


def _one_bar_a_label(categories: Categories, tracks: list[Track], axis: int) -> bool:
    slots = [categories.slots(track.points[:, axis]) for track in tracks]
    return all(len(set(own)) == len(own) for own in slots)


def _grouped_at(categories: Categories, tracks: list[Track], axis: int) -> bool:
    """Whether bars of several series stand side by side round each label, as they do in numbered categories."""
    if len(tracks) < 2 or not _one_bar_a_label(categories, tracks, axis):
        return False
    places = np.concatenate([track.points[:, axis] for track in tracks])
    offsets, pitch = places - categories.pixels[categories.slots(places)], np.diff(categories.pixels).min()
    beside = np.ptp(offsets) > tracks[0].size / 2 and abs(offsets).max() < pitch / 2
    return bool(beside and abs(offsets.min() + offsets.max()) < OFF_SLOT * pitch)


def _scattered_round(places: Array, ticks: Array) -> bool:
    """Whether markers are dodged or jittered round their labels. Those of unlabelled categories would step evenly."""
    if len(places) <= len(ticks) or len(ticks) < 2:
        return False
    steps, offsets = np.diff(places), abs(places[:, None] - ticks).min(axis=1)
    return bool(offsets.max() < DODGE * np.diff(ticks).min() and steps.max() > 1.5 * np.median(steps))


def _rejoined(ticks: list[Tick], places: Array) -> list[Tick]:
    """Labels that were cut at a space or between their lines, made whole again: one for each place that has marks."""
    labels = []
    for _, pieces in groupby(ticks, key=lambda tick: abs(places - tick.pixel).argmin()):
        own = list(pieces)
        boxes = [tick.line.box for tick in own if tick.line and not tick.slanted]
        if len(own) == len(boxes) > 1 and all(a.gap(b) < WITHIN_LABEL * own[0].em for a, b in pairwise(boxes)):
            text = Reading(" ".join(tick.text for tick in own), 1.0)
            own = [replace(own[0], pixel=boxes[0].joined(boxes[-1]).centre[own[0].axis], readings=(text,))]
        labels += own
    return labels


def find_categories(fit: AxisFit, tracks: list[Track], axis: int) -> Categories | None:
    """The categories of the independent axis; None where it is a scale, or cannot be read."""
    marked = [track for track in tracks if track.mark not in ("line", "area") and not track.guide]
    bars = any(track.mark in SLOTTED or track.levels or track.samples for track in marked)
    places = _mark_places(marked, axis) if marked else np.empty(0)
    if bars and fit.scale and fit.scale.worded:
        fit = replace(fit, scale=None)
    if bars and not fit.scale and len(fit.ticks) > len(places) > 0:
        whole = _rejoined(fit.ticks, places)
        fit = (
            replace(fit, ticks=whole)
            if len(whole) <= len(places) and np.diff(places).min(initial=np.inf) > 1.7 * whole[0].em
            else fit
        )
    ticks = np.array([tick.pixel for tick in fit.ticks])
    labels: list[str | None] = [tick.text for tick in fit.ticks]
    pitch = float(np.median(np.diff(ticks))) if len(ticks) > 1 else np.inf
    if bars and len(ticks) and not fit.scale and _one_bar_a_label(labelled := Categories(ticks, labels), marked, axis):
        return labelled
    dodged = marked and (not fit.scale or fit.scale.worded or any(track.levels or track.samples for track in marked))
    if (bars or dodged) and len(ticks) > 1 and _grouped_at(grouped := Categories(ticks, labels), marked, axis):
        return grouped
    step = float(np.median(np.diff(places))) if len(places) > 1 else pitch
    pairs = match(np.abs(places[:, None] - ticks), OFF_SLOT * min(pitch, step) + 2)
    one_each = len(pairs) >= 0.9 * len(places) and len(pairs) >= 0.6 * len(ticks) > 0
    if fit.scale:
        if not (
            one_each
            and (bars or fit.scale.worded or (not fit.scale.agreeing and np.allclose(np.diff(ticks), pitch, rtol=0.08)))
        ):
            return None
    elif not bars and (len(ticks) < 2 or np.mean([parse_number(tick.text) is not None for tick in fit.ticks]) > 0.7):
        return None
    if not bars and not fit.scale and _scattered_round(places, ticks):
        return Categories(ticks, labels)
    if step > 0.75 * pitch:  # every category has its label, unless one was missed
        extra = [place for place in places if np.abs(place - ticks).min() > 0.7 * pitch]
    else:
        extra = [place for index, place in enumerate(places) if index not in pairs]
        ticks = ticks.copy()
        ticks[list(pairs.values())] = places[list(pairs)]
    order = np.argsort(pixels := np.concatenate([ticks, extra]))
    labels += [None] * len(extra)
    return Categories(pixels[order], [labels[index] for index in order]) if len(order) else None
