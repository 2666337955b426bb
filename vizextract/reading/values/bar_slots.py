"""One bar for each series in each category."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.scales import Categories
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import Track

SAME_LENGTH, SAME_SHARE = 2.5, 0.1  # pixels, or of a strip's width
OFF_LANE = 0.6  # of a bar's width
SLIVER = 0.2  # of the series' longest bar
USUAL = 0.6  # a series seen in this share of the categories that have bars is taken to be in all of them


def _rejoined(track: Track, slots: Array, axis: int) -> Track:
    """Bars of one length in one category are one bar, which hatching has cut into strips."""
    if track.bases is None:
        return track
    same = max(SAME_LENGTH, SAME_SHARE * track.size)
    starts = np.flatnonzero(np.r_[True, (np.diff(slots) != 0) | (abs(np.diff(track.points[:, 1 - axis])) > same)])
    counts = np.diff(np.r_[starts, len(slots)])
    middles, points = starts + counts // 2, np.add.reduceat(track.points, starts) / counts[:, None]
    bases = np.where(np.arange(2) == axis, points, track.bases[middles])
    x_errors, y_errors = (None if ends is None else ends[middles] for ends in (track.x_errors, track.y_errors))
    return replace(track, points=points, bases=bases, x_errors=x_errors, y_errors=y_errors)


def _kept(track: Track, which: Array) -> Track:
    parts = {name: getattr(track, name) for name in ("points", "bases", "x_errors", "y_errors")}
    return replace(track, **{name: own[which] for name, own in parts.items() if own is not None})


def _without_slivers(track: Track, categories: Categories, axis: int) -> Track:
    """A scrap of axis or grid that stands beside a category's bar, out of the series' lane, is no bar."""
    slots = categories.slots(track.points[:, axis])
    offsets, lengths = track.points[:, axis] - categories.pixels[slots], abs(track.points - track.bases).sum(axis=1)
    astray = abs(offsets - np.median(offsets)) > OFF_LANE * track.size
    slivers = astray & np.isin(slots, slots[~astray]) & (lengths < SLIVER * lengths.max())
    return _kept(track, ~slivers)


def _with_zeros(track: Track, tracks: list[Track], categories: Categories, axis: int, baseline: float) -> Track:
    """A bar of no length, which is how zero is drawn, wherever the series' place in a labelled category is empty."""
    slots, everyone = categories.slots(track.points[:, axis]), np.vstack([other.points for other in tracks])[:, axis]
    missing = [slot for slot, label in enumerate(categories.labels) if slot not in slots and label is not None]
    if track.bases is None or not missing or len(set(slots)) < USUAL * len(set(categories.slots(everyone))):
        return track
    places = np.full((len(missing), 2), baseline)
    places[:, axis] = categories.pixels[missing] + np.median(track.points[:, axis] - categories.pixels[slots])
    if not is_stacked(tracks, baseline):
        places = places[abs(places[:, axis, None] - everyone).min(axis=1) > track.size / 2]
    errors = (None if ends is None else np.vstack([ends, places * np.nan]) for ends in (track.x_errors, track.y_errors))
    track = replace(track, points=np.vstack([track.points, places]), bases=np.vstack([track.bases, places]))
    track.x_errors, track.y_errors = errors
    return _kept(track, np.argsort(track.points[:, axis], kind="stable"))


def is_stacked(tracks: list[Track], baseline: float) -> bool:
    return any((track.bases != baseline).all(axis=1).any() for track in tracks if track.bases is not None)


def one_bar_each(tracks: list[Track], categories: Categories, axis: int, baseline: float) -> list[Track]:
    whole = [_rejoined(track, categories.slots(track.points[:, axis]), axis) for track in tracks]
    whole = [track if track.bases is None else _without_slivers(track, categories, axis) for track in whole]
    for track in whole:
        if len(set(categories.slots(track.points[:, axis]))) < len(track.points):
            track.doubts = [*track.doubts, Doubt("extra_bars", "it has several bars in one category")]
    return [_with_zeros(track, whole, categories, axis, baseline) for track in whole]


def doubt_unseen_bars(tracks: list[Track], printed: list[Array], categories: Categories, drawing: Drawing) -> None:
    """An empty place may be a zero or a missing value, unless a number stands there or it is part of a stack."""
    axis, stacked = int(drawing.horizontal), is_stacked(tracks, drawing.baseline or 0)
    barred = categories.slots(np.vstack([track.points for track in drawing.tracks])[:, axis])
    for track, numbers in zip(tracks, printed, strict=True):
        slots = categories.slots(track.points[:, axis])
        unseen = (track.points == track.bases).all(axis=1) & np.isnan(numbers) & ~(stacked & np.isin(slots, barred))
        for index in np.flatnonzero(unseen):
            label = categories.labels[slots[index]]
            clause = f"no bar is visible at {label!r}, so its value is taken to be the baseline's"
            track.doubts = [*track.doubts, Doubt("missing_mark", clause, box=track.box_of(index))]
