"""Groups markers into series."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, dilated, distances, places_of, sample
from vizextract.reading.kinds.grouping import group, mixture
from vizextract.reading.kinds.points.templates import parted, without_overlaps
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import COLOR_FEATURES, hex_color, saturated
from vizextract.reading.scene.markers import Markers
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View

CLEAR = 0.42  # the chance that the best markers of an unlisted series must reach
WEAK = 0.6  # of the chance of its series' better markers
ODD = 1.7  # a faint marker this far from its series' look is something else
STRANGE, FEWEST_ALIKE = 1.15, 5  # so is any marker in the clear this far from it, in a series of so many
SAME_PLACE = 0.3  # of a marker's size
SHAPE_IN_HEAP = 0.3  # the weight of a marker's shape there
SPECK = 0.55  # of the largest series' size; an unlisted series of smaller markers is the dots of a line
BURIED = 0.15  # a series is a cloud when this share of its markers overlap a likelier one
FEWEST_IN_CLOUD = 60


def _crowding(points: Array, reach: float) -> Array:
    """Whether each point has an earlier one within `reach`."""
    order = np.argsort(points[:, 0], kind="stable")
    crowded, ranked = np.zeros(len(points), bool), points[order]
    for step in range(1, len(points)):
        gaps = ranked[step:] - ranked[:-step]
        if gaps[:, 0].min() > reach:
            break
        crowded[np.maximum(order[step:], order[:-step])[np.hypot(*gaps.T) < reach]] = True
    return crowded


def _strangers(view: View, own: Markers, everyone: Array, size: float) -> Array:
    """Those that look unlike their series with nothing near to explain it, such as an arrow's head."""
    if not FEWEST_ALIKE <= len(own) <= len(everyone) <= FEWEST_IN_CLOUD * 4:
        return np.zeros(len(own), bool)
    unlike = np.linalg.norm(own.features - np.median(own.features, axis=0), axis=1)
    alone = (distances(own.points, everyone) < 1.3 * size).sum(axis=1) == 1
    clear = view.area.grown(-size).contains(own.points)
    return np.asarray(alone & clear & (unlike > max(STRANGE, 3 * np.median(unlike))))


def _cloud(view: View, markers: Markers, labels: Array, label: int) -> Array:
    """The ink of one series: marker pixels nearest its colour, near its markers."""
    own = np.zeros(view.plotted.shape, bool)
    own[tuple(markers.points[labels == label].astype(int).T[::-1])] = True
    reach = dilated(own, int(np.median(markers.sizes) * 8) | 1)
    pixels = places_of((view.masks[maps.MARKER] > 0.5) & view.plotted & reach)
    kinds = np.unique(labels)
    palette = np.array([np.median(markers.colors[labels == kind], axis=0) for kind in kinds])
    gaps = distances(saturated(sample(view.image, pixels), view.paper), saturated(palette, view.paper))
    return np.asarray(pixels[gaps[:, kinds == label][:, 0] <= gaps.min(axis=1) + 0.1])


def marker_tracks(view: View, markers: Markers, swatches: dict[int, Array]) -> list[Track]:
    if not len(markers):
        return []
    heaped = ((view.masks[maps.MARKER] > 0.5) & view.plotted).sum() > (markers.sizes**2).sum()  # more than they cover
    if heaped and len(markers) >= FEWEST_IN_CLOUD:  # what stands out of a heap has any shape
        say = np.where(np.arange(markers.features.shape[1]) < COLOR_FEATURES, 1, SHAPE_IN_HEAP)
        markers = replace(markers, features=markers.features * say)
        swatches = {entry: swatch * say for entry, swatch in swatches.items()}
    groups = group(markers.features, swatches, max(2.5, 0.04 * len(markers)), view.prior, "markers")
    groups = groups if view.prior.count else parted(view, without_overlaps(view, groups, markers), markers, swatches)
    labels, tracks = groups.assign(markers.features), []
    for label, entry in enumerate(groups.entries):
        own = markers[labels == label]
        if not len(own) or (entry is None and np.sort(own.chances)[-2:].mean() < CLEAR):
            continue
        size = float(np.average(own.sizes, weights=own.chances**4))
        odd = (distances(own.features, groups.centres[[label]])[:, 0] > ODD) | (own.sizes < 0.7 * size)
        own = own[~odd | (own.chances > min(CLEAR, own.chances.max() * 0.8))]
        own = own[~_strangers(view, own, markers.points, size)]
        own = own[~_crowding(own.points, SAME_PLACE * size)]
        track = Track("scatter", own.points[np.argsort(own.points[:, 0])], hex_color(own.colors), entry, size)
        track.doubts, track.margin, track.nearest = groups.doubts(label), groups.margin(label), groups.nearest(label)
        track.confidence = float(np.median(np.sqrt(own.chances) * own.realness))
        track.weakness = float(np.mean(own.chances < WEAK * np.quantile(own.chances, 0.75)))
        track.confusion, track.mixture = float(groups.unclear(own.features).mean()), mixture(own.features)
        if len(own) >= FEWEST_IN_CLOUD and (heaped or _crowding(own.points, size * 0.8).mean() > BURIED):
            track.cloud = _cloud(view, markers, labels, label)
        tracks.append(track)
    best = max(tracks, key=lambda track: track.size * track.confidence, default=None)
    specks = [
        t for t in tracks if best and t.entry is None and t.size < SPECK * best.size and t.confidence < best.confidence
    ]
    return [track for track in tracks if track not in specks]
