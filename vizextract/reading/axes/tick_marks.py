"""Moves ticks onto the marks drawn along their axis, where slanted or pushed-in labels have misled the network."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.reading.axes.minor_ticks import strokes_along
from vizextract.reading.axes.ticks import OWN_MARK, Side, Tick
from vizextract.reading.layout.panel import Panel

# Lengths are in ems.
STEADY = 0.25  # the most that the labels' distances from their marks differ
REACH, SLANTED_REACH = 0.7, 2.0  # from a tick as it was found to its mark
MOST = 0.65  # the share of the labels that must have a mark
CLOSE = 1.5  # pixels, within which the network's place is the finer


def _between(marks: Array, labels: Array) -> Array | None:
    """The middles between the marks, if every label stands at one and none at a mark, as numbered categories do."""
    step = np.median(np.diff(labels))
    if not len(labels) - 1 <= len(marks) <= len(labels) + 1 or abs(labels[:, None] - marks).min() < OWN_MARK * step:
        return None
    turns = (marks - labels[0]) / step
    if not np.ptp(np.floor(turns)):
        return None
    pitch, start = np.polyfit(np.floor(turns), marks, 1)
    middles = start + pitch * (np.arange(len(labels)) - 0.5)
    return middles if abs(middles - labels).max() < OWN_MARK * step / 2 else None


def on_marks(image: Array, panel: Panel, side: Side, ticks: list[Tick]) -> list[Tick] | None:
    """None unless one row of strokes has a mark for nearly each."""
    pixels, em = np.array([tick.pixel for tick in ticks]), ticks[0].em
    reach = em * (SLANTED_REACH if any(tick.slanted or not tick.anchored for tick in ticks) else REACH)
    best, marks = MOST, None
    level = not any(tick.slanted for tick in ticks)
    for places in strokes_along(image, panel, side, em, beyond=em / 2):
        if level and (middles := _between(places, pixels)) is not None:
            return [replace(tick, pixel=float(at), anchored=True) for tick, at in zip(ticks, middles, strict=True)]
        offsets = places[abs(pixels[:, None] - places).argmin(axis=1)] - pixels
        usual = float(np.median(offsets))
        share = np.mean(abs(offsets - usual) < STEADY * em) - len(places) / 1000  # among equals, no minor ticks
        if share > best and abs(usual) < reach and (abs(usual) < STEADY * em or len(places) <= len(ticks) + 4):
            best, marks = share, pixels + offsets
    if marks is None:
        return None
    return [
        replace(tick, pixel=float(mark), anchored=True)
        if abs(mark - tick.pixel) < reach and (abs(mark - tick.pixel) > CLOSE or not tick.anchored) and not tick.exact
        else tick
        for tick, mark in zip(ticks, marks, strict=True)
    ]
