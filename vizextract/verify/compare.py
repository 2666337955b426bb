"""Measures how a redrawn chart differs from the image. Every check runs from 0 (agrees) to 1."""

import numpy as np

from vizextract.geometry import Array, dilated, distances, opened, sample
from vizextract.series import maps
from vizextract.series.find import Drawing
from vizextract.series.track import SLOTTED, Track
from vizextract.series.view import View
from vizextract.verify.redraw import probes, redraw

CHECKS = {
    "unexplained_marks": "some marks in the plot belong to no series that was read",
    "unexplained_ink": "some ink in the plot is not accounted for",
    "off_ink": "part of it was redrawn where the image has no such mark",
    "unsure": "some of its marks are faint or oddly shaped",
    "confusable": "some of its marks look like those of another series",
    "overlap": "some of its marks overlap others, so points may be hidden",
    "uneven": "it seems to have points missing or too many",
    "unlisted": "no legend confirms how its marks were grouped",
    "odd_one": "it is drawn unlike the other series, so its markers or its line may have been missed",
    "axis": "the ticks fit their scale too loosely for the range of the data",
}
AMONG_DATA = (
    "overlap",
    "uneven",
    "unlisted",
    "odd_one",
)  # these say nothing about a guide, nor about a document's own shapes
STRONG_INK = 90  # RGB levels from the paper
RULE = 45  # pixels of the view; longer level or upright strokes are grid and frame
FRAME = 12  # pixels of the view inside the plot area where ticks may stand
MOST_COMPARED = 1500  # markers


def _loose_ink(view: View) -> Array:
    """Strong ink in the plot area that is not text, grid, frame or error bars, found without the mark network."""
    ink = (view.ink > STRONG_INK) & view.plotted
    inner = np.zeros_like(ink)
    inner[view.area.grown(-FRAME).slices] = True
    inner &= ~dilated(view.written, 5)
    faint = view.ink > STRONG_INK / 2
    ruled = (opened(faint, (1, RULE)) | opened(faint, (RULE, 1))) & ~opened(faint, (7, 7))
    return np.asarray(ink & inner & ~dilated(ruled | (view.masks[maps.ERROR_BAR] > 0.3), 3))


def _overlap(track: Track, others: list[Track], masks: dict[Track, Array], places: Array) -> float:
    if track.mark in SLOTTED:
        return 0.0
    if track.mark == "line":
        return float(np.mean(np.any([sample(masks[other], places) for other in others], axis=0))) if others else 0.0
    everyone = np.vstack([t.points[:MOST_COMPARED] for t in (track, *others) if t.mark != "line"])
    return float(((distances(track.points[:MOST_COMPARED], everyone) < 0.75 * track.size).sum(axis=1) > 1).mean())


def _uneven(track: Track, data: list[Track], drawing: Drawing) -> float:
    if track.mark == "line":
        widest = max(0.75 * drawing.view.panel.area.width, *(np.ptp(other.points[:, 0]) for other in data))
        return float(1 - np.ptp(track.points[:, 0]) / widest)
    if track.mark in SLOTTED and len(track.points) > 2:
        steps = np.diff(track.points[:, int(drawing.flat)])
        return float(np.mean(abs(steps - np.median(steps)) > 0.15 * np.median(steps)))
    usual = float(np.median([len(other.points) for other in data]))
    return min(abs(len(track.points) - usual) / usual, 1) * (0.2 if track.mark == "scatter" else 1)


def compare(drawing: Drawing, axis_error: float) -> list[dict[str, float]]:
    """The checks of each track. `axis_error` is the scales' doubt as a share of the data's range."""
    view, tracks = drawing.view, drawing.tracks
    masks = {track: redraw(view, track, drawing.flat) for track in tracks}
    data = [track for track in tracks if not track.guide] or tracks
    explaining = data if all(track.mark == "line" for track in data) else tracks  # only markers have fits
    blank = view.plotted & ~np.any([masks[track] for track in explaining], axis=0)
    dotted = view.plotted & ~np.any([masks[track] for track in data if track.mark != "line"] or [~view.plotted], axis=0)
    missed = (view.masks[[maps.LINE, maps.BAR]].max(axis=0) > 0.5) & blank
    curved = all(track.mark != "line" for track in data) and any(track.mark == "line+marker" for track in data)
    missed_ink = missed.sum() * (0.3 if curved else 1) + 3 * ((view.masks[maps.MARKER] > 0.6) & dotted).sum()
    loose = (_loose_ink(view) & blank).sum()
    results = []
    for track in tracks:
        places, own = probes(view, track, drawing.flat), masks[track].sum() + 1
        kinds = {"bar": [maps.BAR], "scatter": [maps.MARKER]}.get(track.mark, [maps.LINE, maps.MARKER])
        inked = (
            dilated(view.masks[kinds].max(axis=0), 3)
            if track.mark not in SLOTTED
            else np.maximum(view.masks[maps.BAR], view.ink / STRONG_INK)
        )
        checks = {
            "unexplained_marks": missed_ink / own,
            "unexplained_ink": loose / own,
            "off_ink": (sample(inked, places) < 0.35).mean() if len(places) else 1,
            "unsure": 1 - track.sureness,
            "confusable": track.confusion,
            "overlap": _overlap(track, [other for other in data if other is not track], masks, places),
            "uneven": _uneven(track, data, drawing),
            "unlisted": track.entry is None and len(data) > 1,
            "odd_one": np.mean([other.mark != track.mark for other in data]),
            "axis": axis_error * 20,
        }
        checks |= dict.fromkeys(AMONG_DATA if track.guide or track.exact is not None else (), 0)
        results.append({name: float(np.clip(value, 0, 1)) for name, value in checks.items()})
    return results
