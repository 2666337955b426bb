"""Moves ticks onto the marks drawn along their axis, where slanted or pushed-in labels have misled the network."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.reading.axes.minor_ticks import strokes_along
from vizextract.reading.axes.ticks import Side, Tick
from vizextract.reading.layout.panel import Panel

# Lengths are in ems.
STEADY = 0.25  # the most that the labels' distances from their marks differ
REACH, SLANTED_REACH = 0.7, 2.0  # from a tick as it was found to its mark
MOST = 0.65  # the share of the labels that must have a mark
CLOSE = 1.5  # pixels, within which the network's place is the finer


def on_marks(image: Array, panel: Panel, side: Side, ticks: list[Tick]) -> list[Tick] | None:
    """None unless one row of strokes has a mark for nearly each."""
    pixels, em = np.array([tick.pixel for tick in ticks]), ticks[0].em
    reach = em * (SLANTED_REACH if any(tick.slanted or not tick.anchored for tick in ticks) else REACH)
    best, marks = MOST, None
    for places in strokes_along(image, panel, side, em, beyond=em / 2):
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
