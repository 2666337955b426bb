"""Bars too short to be seen."""

from dataclasses import replace

import numpy as np

from vizextract.series.track import Track
from vizextract.values.categories import Categories

USUAL = 0.6  # a series seen in this share of the categories is taken to be in all of them


def with_flat_bars(tracks: list[Track], categories: Categories, axis: int, baseline: float) -> list[Track]:
    """Give each series a bar of no length in the categories that it lacks, as that is how zero is drawn."""
    filled = []
    for track in tracks:
        slots = categories.slots(track.points[:, axis])
        missing = [slot for slot, label in enumerate(categories.labels) if slot not in slots and label is not None]
        if track.bases is not None and missing and len(set(slots)) >= USUAL * len(categories.labels):
            places = np.full((len(missing), 2), baseline)
            places[:, axis] = categories.pixels[missing] + np.median(track.points[:, axis] - categories.pixels[slots])
            points, bases = np.vstack([track.points, places]), np.vstack([track.bases, places])
            order = np.argsort(points[:, axis], kind="stable")
            errors = {
                name: np.vstack([ends, np.full((len(missing), 2), np.nan)])[order]
                for name in ("x_errors", "y_errors")
                if (ends := getattr(track, name)) is not None
            }
            doubt = f"no bar is visible at {categories.labels[missing[0]]!r}, so its value is taken to be the baseline's"
            track = replace(track, points=points[order], bases=bases[order], doubts=[*track.doubts, doubt], **errors)
        filled.append(track)
    return filled
