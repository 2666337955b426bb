"""Measures how a redrawn chart differs from the image. Every check runs from 0 (agrees) to 1."""

import cv2
import numpy as np

from vizextract.geometry import Array, dilated, distances, opened, peaks, runs, sample
from vizextract.model.hints import MOST_SERIES
from vizextract.reading.kinds.grouping import APART
from vizextract.reading.kinds.points.templates import in_the_clear
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import rgb, saturated
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.markers import PROPOSED
from vizextract.reading.scene.strokes import STRONG_INK
from vizextract.reading.scene.track import SLOTTED, Track
from vizextract.reading.scene.view import View
from vizextract.reading.verify.redraw import probes, redraw

CHECKS = {
    "unexplained_marks": "some marks in the plot belong to no series that was read",
    "unexplained_ink": "some ink in the plot is not accounted for",
    "unexplained_stroke": "a stroke or patch in the plot belongs to no series that was read",
    "unexplained_markers": "some spots that may be markers belong to no series that was read",
    "off_color": "part of it lies on ink of another series' colour",
    "off_ink": "part of it was redrawn where the image has no such mark",
    "gap": "it has a gap, across which its points are only joined by a straight line",
    "unsure": "some of its marks are faint or oddly shaped",
    "weak": "some of its points are barely visible, or were inferred from its line",
    "mixed": "its marks have two looks, so it may be two series",
    "alike": "it looks nearly like another series",
    "doubled": "it has several points at one x, so it may be two series",
    "confusable": "some of its marks look like those of another series",
    "overlap": "some of its marks overlap others, so points may be hidden",
    "uneven": "it seems to have points missing or too many",
    "unaligned": "its points do not stand at the same x as the other series'",
    "few": "it has so few points that one wrong would matter",
    "crowd": "there are many series to tell apart",
    "guides": "some lines were taken for fits, and may be data",
    "swatch": "its look is nearly that of another legend entry",
    "unlisted": "no legend confirms how its marks were grouped",
    "odd_one": "it is drawn unlike the other series, so its markers or its line may have been missed",
    "axis": "the ticks fit their scale too loosely for the range of the data",
}
AMONG_DATA = "overlap", "uneven", "unlisted", "odd_one"  # these say nothing about a document's own shapes
OFF = 0.35  # the chance of a mark, below which a place is off it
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


def _overlap(view: View, track: Track, others: list[Track], masks: dict[Track, Array], places: Array) -> float:
    if track.mark in SLOTTED:
        return 0.0
    if track.mark == "line":
        return float(np.mean(np.any([sample(masks[other], places) for other in others], axis=0))) if others else 0.0
    sizes = np.full(len(track.points), track.size * view.zoom.max())
    return float(1 - in_the_clear(view, view.to_view(track.points), sizes).mean()) * (
        1 if track.mark == "scatter" else 0.5
    )


def _uneven(track: Track, data: list[Track], drawing: Drawing) -> float:
    if track.mark == "line":
        widest = max(0.75 * drawing.view.panel.area.width, *(np.ptp(other.points[:, 0]) for other in data))
        return float(1 - np.ptp(track.points[:, 0]) / widest)
    if track.mark in SLOTTED and len(track.points) > 2:
        steps = np.diff(track.points[:, int(drawing.horizontal)])
        return float(np.mean(abs(steps - np.median(steps)) > 0.15 * np.median(steps)))
    usual = float(np.median([len(other.points) for other in data]))
    return min(abs(len(track.points) - usual) / usual, 1) * (
        1 if any(other.mark == "line+marker" for other in data) else 0.2
    )


def _unaligned(track: Track, others: list[Track]) -> float:
    """Series that were measured together share their x, which confirms that none has lost or gained a point."""
    if track.mark in (*SLOTTED, "line") or len(track.points) > MOST_COMPARED:
        return 0.0
    places = [other.points[:MOST_COMPARED, 0] for other in others if other.mark != "line"]
    if not places:
        steps = np.diff(track.points[:, 0])
        return float(np.mean(abs(steps - np.median(steps)) > track.size / 3)) if len(steps) else 1.0
    shared = [(abs(track.points[:, :1] - x) < track.size / 3) for x in places]
    return float(min(1 - (near.any(axis=0).mean() + near.any(axis=1).mean()) / 2 for near in shared))


def _doubled(track: Track) -> float:
    """Repeated measurements share an x too, but no line joins them."""
    steps = np.diff(track.points[:, 0])
    return float(np.mean(steps < track.size / 8)) if track.mark == "line+marker" and len(steps) else 0.0


def _off_color(view: View, track: Track, others: list[Track], places: Array) -> float:
    """The share of a track's ink that is clearly more like another track's."""
    places = places[sample(view.ink, places) > STRONG_INK / 2]
    if not others or not len(places):
        return 0.0
    looks = saturated(np.array([rgb(one.color) for one in (track, *others)]), view.paper)
    gaps = distances(saturated(sample(view.image, places), view.paper), looks)
    return float(np.mean(gaps[:, 0] > gaps[:, 1:].min(axis=1) + APART / 2))


def _longest(mask: Array) -> float:
    """The extent of a mask's largest part, in pixels."""
    outlines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return max((max(cv2.boundingRect(outline)[2:]) for outline in outlines), default=0)


def _gap(view: View, strays: Array) -> float:
    """The widest stretch over which a line's stray places lie on bare paper, as a share of the plot's width."""
    if len(strays):
        strays = strays[sample(view.plotted & ~dilated(view.written | (view.ink > STRONG_INK / 2), FRAME), strays)]
    return max((np.ptp(run) for run in runs(np.sort(strays[:, 0]), FRAME / 2)), default=0) / view.area.width


def _stray_markers(view: View, tracks: list[Track]) -> float:
    """The summed chances of the markers that the network proposes where no series has one."""
    rows, columns = peaks(view.fine[maps.CENTRE], PROPOSED, 3)
    spots, taken = np.column_stack([columns, rows]) * 2.0 + 1, np.zeros(view.plotted.shape, np.uint8)
    for track in (track for track in tracks if track.mark in ("scatter", "line+marker")):
        for point in view.to_view(track.points).astype(int).tolist():
            cv2.circle(taken, point, 3, (1,), -1)
    free = sample(view.plotted & ~view.written, spots) & (sample(taken, spots) == 0)
    return float(view.fine[maps.CENTRE, rows, columns][free].sum())


def _unexplained(view: View, masks: dict[Track, Array], data: list[Track]) -> dict[str, float]:
    """The checks of the whole plot: what the image has and the redraw lacks."""
    explaining = data if all(track.mark == "line" for track in data) else masks  # only markers have fits
    blank = view.plotted & ~np.any([masks[track] for track in explaining], axis=0)
    dotted = view.plotted & ~np.any([masks[track] for track in data if track.mark != "line"] or [~view.plotted], axis=0)
    missed, loose = (np.maximum(view.masks[maps.LINE], view.masks[maps.BAR]) > 0.5) & blank, _loose_ink(view) & blank
    curved = all(track.mark != "line" for track in data) and any(track.mark == "line+marker" for track in data)
    missed_ink = missed.sum() * (0.3 if curved else 1) + 3 * ((view.masks[maps.MARKER] > 0.6) & dotted).sum()
    usual, count = np.mean([masks[track].sum() for track in data]) + 1, np.mean([len(t.points) for t in data])
    return {
        "unexplained_marks": missed_ink / usual,
        "unexplained_ink": loose.sum() / usual,
        "unexplained_stroke": _longest(dilated(missed | loose, 5)) / view.area.width * (0.3 if curved else 1),
        "unexplained_markers": _stray_markers(view, data) / (count + 2),
        "crowd": (len(data) - 1) / MOST_SERIES,
        "guides": (len(masks) - len(data)) / 4,
    }


def compare(drawing: Drawing, axis_error: float) -> list[dict[str, float]]:
    """The checks of each track. `axis_error` is the scales' doubt as a share of the data's range."""
    view, tracks = drawing.view, drawing.tracks
    masks = {track: redraw(view, track, drawing.horizontal) for track in tracks}
    data = [track for track in tracks if not track.guide] or tracks
    whole, results = _unexplained(view, masks, data), []
    marked = dilated(view.masks[maps.MARKER], 3)
    inked = {
        "scatter": marked,
        **dict.fromkeys(("line", "line+marker"), np.maximum(dilated(view.masks[maps.LINE], 3), marked)),
    }
    for track in tracks:
        places, others = probes(view, track, drawing.horizontal), [other for other in data if other is not track]
        chances = (
            np.maximum(sample(view.masks[maps.BAR], places), sample(view.ink, places) / STRONG_INK)
            if track.mark in SLOTTED
            else sample(inked[track.mark], places)
        )
        checks = whole | {
            "off_color": _off_color(view, track, others, places),
            "off_ink": (chances < OFF).mean() if len(places) else 1,
            "gap": _gap(view, places[chances < OFF]) if track.mark == "line" else 0,
            "unsure": 1 - track.confidence,
            "weak": track.weakness,
            "mixed": (track.mixture / APART / 1.5) ** 4,
            "alike": np.exp(-2 * (track.nearest / APART) ** 2),
            "doubled": _doubled(track),
            "confusable": track.confusion,
            "overlap": _overlap(view, track, others, masks, places),
            "uneven": _uneven(track, data, drawing),
            "unaligned": _unaligned(track, others),
            "few": (track.mark != "line") / len(track.points) ** 2,
            "swatch": np.exp(-track.margin),
            "unlisted": track.entry is None and len(data) > 1,
            "odd_one": np.mean([other.mark != track.mark for other in data]),
            "axis": axis_error * 20,
        }
        checks |= dict.fromkeys(AMONG_DATA if track.exact is not None else (), 0)
        results.append({name: float(np.clip(checks[name], 0, 1)) for name in CHECKS})
    return results
