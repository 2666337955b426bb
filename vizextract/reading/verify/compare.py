"""Measures how a redrawn chart differs from the image. Every check runs from 0 (agrees) to 1."""

import numpy as np

from vizextract.geometry import Array, dilated, distances, runs, sample
from vizextract.model.hints import MOST_SERIES
from vizextract.reading.kinds.points.templates import in_the_clear
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import APART, rgb, saturated
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.keypoints import bumps
from vizextract.reading.scene.markers import PROPOSED
from vizextract.reading.scene.strokes import STRONG_INK
from vizextract.reading.scene.track import SLOTTED, Track
from vizextract.reading.scene.view import View
from vizextract.reading.verify.ledger import AT_MARK, Piece, left_over
from vizextract.reading.verify.redraw import in_view, probes, redraw, singles_of, stems_of

CHECKS = {
    "unexplained_markers": "some spots that may be markers belong to no series that was read",
    "unexplained_ends": "some strokes that may be error bars belong to no point that was read",
    "unsteady": "it comes out differently when the picture is read at another scale",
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
}
CURVES = "line", "area"
OFF = 0.35  # the chance of a mark, below which a place is off it
GAP = 12  # pixels of the view from a place on a line to the nearest ink
MOST_COMPARED = 1500  # markers


def _overlap(view: View, track: Track, others: list[Track], masks: dict[Track, Array], places: Array) -> float:
    if track.mark in SLOTTED or track.levels or not track.summed:
        return 0.0
    if track.mark in CURVES:
        return float(np.mean(np.any([sample(masks[other], places) for other in others], axis=0))) if others else 0.0
    sizes = np.full(len(track.points), track.size)
    return float(1 - in_the_clear(view, track.points, sizes).mean()) * (1 if track.mark == "scatter" else 0.5)


def _uneven(track: Track, data: list[Track], drawing: Drawing) -> float:
    if track.mark in CURVES:
        widest = max(0.75 * drawing.view.area.width, *(np.ptp(other.points[:, 0]) for other in data))
        return float(1 - np.ptp(track.points[:, 0]) / widest)
    usual = float(np.median([len(other.points) for other in data]))
    return min(abs(len(track.points) - usual) / usual, 1) * (
        1 if any(other.mark == "line+marker" for other in data) else 0.2
    )


def _unaligned(track: Track, others: list[Track]) -> float:
    """Series that were measured together share their x, which confirms that none has lost or gained a point."""
    if track.mark in (*SLOTTED, *CURVES) or len(track.points) > MOST_COMPARED:
        return 0.0
    places = [other.points[:MOST_COMPARED, 0] for other in others if other.mark not in CURVES]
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
    if not others or not len(places) or track.mark == "area":
        return 0.0
    looks = saturated(np.array([rgb(one.color) for one in (track, *others)]), view.paper)
    gaps = distances(saturated(sample(view.image, places), view.paper), looks)
    return float(np.mean(gaps[:, 0] > gaps[:, 1:].min(axis=1) + APART / 2))


def _gap(view: View, strays: Array) -> float:
    """The widest stretch over which a line's stray places lie on bare paper, as a share of the plot's width."""
    if len(strays):
        strays = strays[sample(view.plotted & ~dilated(view.written | (view.ink > STRONG_INK / 2), GAP), strays)]
    return max((np.ptp(run) for run in runs(np.sort(strays[:, 0]), GAP / 2)), default=0) / view.area.width


def _strays(view: View, channels: range, owners: list[Array]) -> float:
    """The summed chances of the bumps that are too faint for the ledger, and that no series has."""
    places, chances = (
        np.concatenate(part) for part in zip(*(bumps(view, one, PROPOSED) for one in channels), strict=True)
    )
    places, chances, known = places[:MOST_COMPARED], chances[:MOST_COMPARED], np.vstack([np.empty((0, 2)), *owners])
    free = (distances(places, known).min(axis=1, initial=np.inf) > AT_MARK) & ~sample(view.written, places)
    return float(chances[free].sum())


def _on_ink(view: View, track: Track, places: Array) -> Array:
    """The network's chance of a track's kind of mark at each of its probes."""
    if track.mark in SLOTTED:
        return sample(view.masks[maps.BAR], places)
    around = places[:, None] + [(0, 0), (0, -1), (0, 1), (-1, 0), (1, 0)]
    kinds = [maps.MARKER, maps.ERROR_BAR if track.levels else maps.MARKER if track.mark == "scatter" else maps.LINE]
    return np.asarray(np.max([sample(view.masks[kind], around).max(axis=1) for kind in kinds], axis=0))


def compare(drawing: Drawing) -> tuple[list[dict[str, float]], list[Piece]]:
    """The checks of each track, and what the ledger has left over."""
    view, tracks, results = drawing.view, in_view(drawing), []
    masks = {track: redraw(view, track, drawing.horizontal) for track in tracks}
    data = [track for track in tracks if not track.guide] or tracks
    dots = [own for t in data for own in (singles_of(t), t.points[: len(t.points) * (t.mark not in CURVES)])]
    count, ends = np.mean([len(track.points) for track in data]) + 2, range(maps.ENDS.start, maps.ENDS.stop)
    whole = {
        "unexplained_markers": _strays(view, range(maps.CENTRE, maps.CENTRE + 1), dots) / count,
        "unexplained_ends": _strays(view, ends, [stems_of(track)[:, 1] for track in data]) / count,
        "crowd": (len(data) - 1) / MOST_SERIES,
        "guides": (len(masks) - len(data)) / 4,
    }
    for track in tracks:
        places, others = probes(track), [other for other in data if other is not track]
        chances = _on_ink(view, track, places)
        checks = whole | {
            "unsteady": track.unsteady,
            "off_color": _off_color(view, track, others, places),
            "off_ink": (chances < OFF).mean() if len(places) else 0,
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
            "few": (track.mark not in CURVES) / len(track.points) ** 2,
            "swatch": np.exp(-track.margin),
            "unlisted": track.entry is None and len(data) > 1,
            "odd_one": np.mean([other.mark != track.mark for other in data if other.mark not in SLOTTED] or [False]),
        }
        results.append({name: float(np.clip(checks[name], 0, 1)) for name in CHECKS})
    return results, left_over(view, tracks, np.any(list(masks.values()), axis=0))
