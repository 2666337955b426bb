"""One bar for each series in each category."""

from dataclasses import replace

import numpy as np

from vizextract.axes.scales import Categories
from vizextract.geometry import Array
from vizextract.series.track import Track

SAME_LENGTH = 2.5  # pixels
USUAL = 0.6  # a series seen in this share of the categories that have bars is taken to be in all of them


def _rejoined(track: Track, slots: Array, axis: int) -> Track:
    """Bars of one length in one category are one bar, which hatching has cut into strips."""
    if track.bases is None:
        return track
    starts = np.flatnonzero(
        np.r_[True, (np.diff(slots) != 0) | (abs(np.diff(track.points[:, 1 - axis])) > SAME_LENGTH)]
    )
    counts = np.diff(np.r_[starts, len(slots)])
    middles, points = starts + counts // 2, np.add.reduceat(track.points, starts) / counts[:, None]
    bases = np.where(np.arange(2) == axis, points, track.bases[middles])
    x_errors, y_errors = (None if ends is None else ends[middles] for ends in (track.x_errors, track.y_errors))
    return replace(track, points=points, bases=bases, x_errors=x_errors, y_errors=y_errors)


def one_bar_each(tracks: list[Track], categories: Categories, axis: int, baseline: float) -> list[Track]:
    """Give each series a bar of no length in the categories that it lacks, as that is how zero is drawn."""
    filled = []
    barred = {slot for track in tracks for slot in categories.slots(track.points[:, axis])}
    for track in tracks:
        track = _rejoined(track, categories.slots(track.points[:, axis]), axis)
        slots = categories.slots(track.points[:, axis])
        if len(set(slots)) < len(slots):
            track = replace(track, doubts=[*track.doubts, "it has several bars in one category"])
        missing = [slot for slot, label in enumerate(categories.labels) if slot not in slots and label is not None]
        if track.bases is not None and missing and len(set(slots)) >= USUAL * len(barred):
            places = np.full((len(missing), 2), baseline)
            places[:, axis] = categories.pixels[missing] + np.median(track.points[:, axis] - categories.pixels[slots])
            points, bases = np.vstack([track.points, places]), np.vstack([track.bases, places])
            order = np.argsort(points[:, axis], kind="stable")
            x_errors, y_errors = (
                None if ends is None else np.vstack([ends, places * np.nan])[order]
                for ends in (track.x_errors, track.y_errors)
            )
            doubt = (
                f"no bar is visible at {categories.labels[missing[0]]!r}, so its value is taken to be the baseline's"
            )
            track = replace(track, points=points[order], bases=bases[order], x_errors=x_errors, y_errors=y_errors)
            track.doubts = [*track.doubts, doubt]
        filled.append(track)
    return filled
