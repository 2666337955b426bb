"""Reads a panel at one scale and, where that leaves any doubt, at others, and keeps the best reading."""

import logging
from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import Doubt
from vizextract.model.hints import MARKS_OF
from vizextract.networks import Models
from vizextract.reading.kinds.bars.bar_chart import bar_tips
from vizextract.reading.kinds.catalogue import DETAILS, KINDS
from vizextract.reading.kinds.kind import Scene
from vizextract.reading.kinds.points.point_chart import POINTS
from vizextract.reading.layout.panel import Panel
from vizextract.reading.scene import maps
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.keypoints import bumps
from vizextract.reading.scene.prior import Prior
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import look_at
from vizextract.reading.solve.agreement import agreement
from vizextract.reading.verify.redraw import singles_of
from vizextract.reading.verify.risk import trouble

# Lengths are in pixels of the view.
SMALL_MARKER, GOOD_MARKER, LARGE_MARKER = 6.5, 9.0, 21.0
GOOD_LINE, THICK_LINE = 4.5, 7.0
THIN_BAR, GOOD_BAR = 6.0, 10.0
LEAST_CLOSER, MOST_CLOSER = 0.55, 3.0
OTHER_SCALES = 1.3, 0.75  # of the first reading's; where that has no markers, the smaller is tried first
EASY = 0.15  # the trouble below which one reading is enough
AGREED = 0.95
TROUBLE_WEIGHT = 0.4  # against a reading's agreement with the others

log = logging.getLogger(__name__)


def _closer(scene: Scene) -> tuple[float, float]:
    """The enlargement, across and down, at which the marks have a size that the network knows well."""
    view = scene.view
    if tips := bar_tips(scene):
        width = float(np.median([tip.width for tip in tips]))
        closer = min(GOOD_BAR / width, MOST_CLOSER) if width < THIN_BAR else 1.0
        return (1.0, closer) if tips[0].horizontal else (closer, 1.0)
    strokes = [swatch.height for swatch in view.swatches if swatch.width > 5 * swatch.height]
    if len(strokes) > 1 and (width := float(np.median(strokes))) > THICK_LINE:
        closer = max(GOOD_LINE / width, LEAST_CLOSER)
        return closer, closer
    sizes = maps.USUAL_MARKER * np.exp(view.traits(bumps(view, maps.CENTRE, 0.3)[0])[:, maps.LOG_SIZE])
    size = float(np.median(sizes)) if len(sizes) >= 3 else GOOD_MARKER
    closer = 1.0 if SMALL_MARKER < size < LARGE_MARKER else float(np.clip(size, GOOD_MARKER, 0.7 * LARGE_MARKER) / size)
    return closer, closer


def _as_many_as_given(tracks: list[Track], count: int | None) -> list[Track]:
    """The user's number of series: the largest ones, with guides promoted where there are too few."""
    if count is None:
        return tracks
    ranked = sorted(tracks, key=lambda t: (t.guide, t.entry is None, -np.ptp(t.points, axis=0).max() * t.confidence))
    kept = [replace(track, guide=False) for track in ranked[:count]]
    if len(kept) < count:
        for track in kept:
            track.doubts.append(Doubt("series_count", f"only {len(kept)} of the {count} series were told apart"))
    return kept + [track for track in ranked[count:] if track.guide]


def _read(scene: Scene) -> Drawing:
    """Where the user names a kind that is not found, any lines and markers are read in its place."""
    prior = scene.view.prior
    wanted = set(MARKS_OF[prior.kind]) if prior.kind else {mark for kind in KINDS for mark in kind.marks}
    for kind in (kind for kind in KINDS if wanted & set(kind.marks)):
        kind.propose(scene)
    if not scene.tracks and not wanted & set(POINTS.marks):
        POINTS.propose(scene)
    scene.tracks = _as_many_as_given([replace(t, guide=t.guide and prior.guides) for t in scene.tracks], prior.count)
    for add_details in DETAILS if scene.tracks else ():
        add_details(scene)
    if scene.tracks and not any(track.mark in wanted for track in scene.tracks):
        scene.tracks[0].doubts.append(Doubt("other_kind", f"it could not be read as the given kind, {prior.kind}"))
    view = scene.view
    zoom = float(view.zoom[int(scene.horizontal)])
    tracks = [replace(track.moved(view.to_image), size=track.size / zoom) for track in scene.tracks]
    return Drawing(tracks, scene.horizontal, view, scene.key)


def _steadiness(drawing: Drawing, others: list[Drawing]) -> Array:
    """For each track, its agreement with each of the other readings."""
    return np.array([agreement(drawing, other) for other in others if other is not drawing])


def _is_lined(scene: Scene) -> bool:
    """Whether a line runs across the plot. Words on its y axis are then values, such as low and high."""
    view = scene.view
    lined = (view.masks[maps.LINE] > 0.5) & view.plotted
    return not bar_tips(scene) and bool(lined.any(axis=0).sum() > 0.6 * view.area.width)


def read_panel(image: Array, panel: Panel, prior: Prior, models: Models) -> Drawing:
    scene = Scene(look_at(image, panel, prior, models), models)
    if scene.view.is_picture:
        return Drawing([], False, scene.view, {})
    if panel.in_rows and _is_lined(scene):
        return read_panel(image, replace(panel, worded=(False, False)), prior, models)
    if (closer := _closer(scene)) != (1, 1):
        scene = Scene(look_at(image, panel, prior, models, closer), models)
    readings = [_read(scene)]
    troubles = [trouble(readings[0], models)]
    scales = OTHER_SCALES[:: 1 if any(track.mark in MARKS_OF["points"] for track in readings[0].tracks) else -1]
    detailed = any(len(singles_of(track)) for track in readings[0].tracks)  # small marks, which no check covers
    for scale in scales if troubles[0] > EASY or detailed else ():
        readings.append(
            _read(Scene(look_at(image, panel, prior, models, (closer[0] * scale, closer[1] * scale)), models))
        )
        troubles.append(trouble(readings[-1], models))
        if _steadiness(readings[0], readings).min(initial=1) > AGREED and readings[0].tracks:
            break
    tables = [_steadiness(drawing, readings) for drawing in readings]
    merits = [
        (table.mean() if table.size else 0) - TROUBLE_WEIGHT * own for table, own in zip(tables, troubles, strict=True)
    ]
    best = int(np.argmax(merits))
    log.info("marks: %d reading(s) with trouble %s; kept number %d", len(readings), np.round(troubles, 2), best + 1)
    for track, scores in zip(readings[best].tracks, tables[best].T, strict=False):
        track.unsteady = 1 - float(scores.mean() + 4 * scores.max()) / 5
    return readings[best]
