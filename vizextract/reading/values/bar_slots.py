"""One bar for each series in each category."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.scales import Categories
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import Track

USUAL = 0.6  # a series seen in this share of the categories that have bars is taken to be in all of them


def _reordered(track: Track, which: Array) -> Track:
    parts = {name: getattr(track, name) for name in ("points", "bases", "x_errors", "y_errors")}
    samples = track.samples and [track.samples[index] for index in which]
    return replace(track, **{name: own[which] for name, own in parts.items() if own is not None}, samples=samples)


def _bar_places(tracks: list[Track], axis: int) -> Array:
    return np.concatenate([np.empty(0), *(track.points[:, axis] for track in tracks if track.mark == "bar")])


def _with_zeros(track: Track, tracks: list[Track], categories: Categories, axis: int, baseline: float) -> Track:
    """A bar of no length, which is how zero is drawn, wherever the series' place in a labelled category is empty."""
    slots, everyone = categories.slots(track.points[:, axis]), _bar_places(tracks, axis)
    missing = [slot for slot, label in enumerate(categories.labels) if slot not in slots and label is not None]
    if (
        track.mark != "bar"
        or track.bases is None
        or not missing
        or len(set(slots)) < USUAL * len(set(categories.slots(everyone)))
    ):
        return track
    places = np.full((len(missing), 2), baseline)
    places[:, axis] = categories.pixels[missing] + np.median(track.points[:, axis] - categories.pixels[slots])
    if not is_stacked(tracks, baseline):
        places = places[abs(places[:, axis, None] - everyone).min(axis=1) > track.size / 2]
    errors = (None if ends is None else np.vstack([ends, places * np.nan]) for ends in (track.x_errors, track.y_errors))
    track = replace(track, points=np.vstack([track.points, places]), bases=np.vstack([track.bases, places]))
    track.x_errors, track.y_errors = errors
    track.samples = track.samples and [*track.samples, *[np.empty((0, 2))] * len(places)]
    return _reordered(track, np.argsort(track.points[:, axis], kind="stable"))


def is_stacked(tracks: list[Track], baseline: float) -> bool:
    return any((track.bases != baseline).all(axis=1).any() for track in tracks if track.bases is not None)


def one_bar_each(tracks: list[Track], categories: Categories, axis: int, baseline: float) -> list[Track]:
    for track in (track for track in tracks if track.mark == "bar"):
        if len(set(categories.slots(track.points[:, axis]))) < len(track.points):
            track.doubts = [*track.doubts, Doubt("extra_bars", "it has several bars in one category")]
    return [_with_zeros(track, tracks, categories, axis, baseline) for track in tracks]


def doubt_unseen_bars(tracks: list[Track], printed: list[Array], categories: Categories, drawing: Drawing) -> None:
    """An empty place may be a zero or a missing value, unless a number stands there or it is part of a stack."""
    axis, stacked = int(drawing.horizontal), is_stacked(tracks, drawing.baseline or 0)
    barred = categories.slots(_bar_places(drawing.tracks, axis))
    for track, numbers in zip(tracks, printed, strict=True):
        if track.mark != "bar":
            continue
        slots = categories.slots(track.points[:, axis])
        unseen = (track.points == track.bases).all(axis=1) & np.isnan(numbers) & ~(stacked & np.isin(slots, barred))
        for index in np.flatnonzero(unseen):
            label = categories.labels[slots[index]]
            clause = f"no bar is visible at {label!r}, so its value is taken to be the baseline's"
            track.doubts = [*track.doubts, Doubt("missing_mark", clause, box=track.box_of(index))]
