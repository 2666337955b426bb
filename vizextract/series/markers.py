"""Finds markers and groups them into series."""

from dataclasses import dataclass

import numpy as np

from vizextract.geometry import Array, dilated, distances, peaks, places_of, sample
from vizextract.networks import Models, sigmoid, softmax
from vizextract.series import glyphs, maps
from vizextract.series.colors import hex_color, saturated
from vizextract.series.grouping import group, mixture, split_tight
from vizextract.series.track import Track
from vizextract.series.view import View

FLOOR, CLEAR = 0.27, 0.42  # chances of a marker's centre: the least that counts, and what a series' best must reach
WEAK = 0.6  # of the chance of its series' better markers
IN_WORDS = 0.55  # what one inside a word must reach
REAL = 0.7  # the glyph network's chance from which a marker is no letter
ODD = 1.7  # a faint marker this far from its series' look is something else
STRANGE, FEWEST_ALIKE = 1.15, 5  # so is any marker in the clear this far from it, in a series of so many
EMBEDDING_WEIGHT, SHAPE_WEIGHT, HOLLOW_WEIGHT = 0.65, 0.95, 0.6
SAME_PLACE = 0.3  # of a marker's size
BURIED = 0.15  # a series is a cloud when this share of its markers overlap a likelier one
FEWEST_IN_CLOUD = 60
MOST_MARKERS, BATCH = 10_000, 64
PROPOSED = 0.16  # the mark network's chance from which the glyph network is asked


@dataclass(frozen=True)
class Markers:
    points: Array
    chances: Array
    realness: Array  # the glyph network's part of the chances
    sizes: Array
    colors: Array
    features: Array

    def __getitem__(self, which: Array) -> "Markers":
        return Markers(*(values[which] for values in vars(self).values()))

    @property
    def convincing(self) -> Array:
        return np.asarray((self.chances > FLOOR) & (self.realness > REAL))

    def __len__(self) -> int:
        return len(self.points)


def _colors(view: View, points: Array, sizes: Array) -> Array:
    """The colour of each marker's strongest ink, which is its rim if it is hollow."""
    turns = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    pattern = np.vstack([radius * np.column_stack([np.cos(turns), np.sin(turns)]) for radius in (0.08, 0.2, 0.3, 0.4)])
    probes = (points[:, None] + pattern * sizes[:, None, None]).reshape(-1, 2)
    ink = sample(view.ink, probes).reshape(len(points), len(pattern))
    weights = np.minimum(ink, np.quantile(ink, 0.7, axis=1, keepdims=True)) ** 3 + 1e-6
    colors = sample(view.image, probes).reshape(len(points), len(pattern), 3)
    return np.asarray((colors * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True))


def detect(view: View, models: Models) -> Markers:
    """All the markers in view, the legend's too, likeliest first. The mark and glyph networks must both see each."""
    rows, columns = peaks(view.fine[maps.CENTRE], PROPOSED, 3)
    order = np.argsort(-view.fine[maps.CENTRE, rows, columns])[:MOST_MARKERS]
    rows, columns = rows[order], columns[order]
    points = (np.column_stack([columns, rows]) + 0.5 + view.fine[maps.OFFSET][:, rows, columns].T) * 2
    heat, sizes = (
        view.fine[maps.CENTRE, rows, columns],
        maps.USUAL_MARKER * np.exp(view.traits(points)[:, maps.LOG_SIZE]),
    )
    traits = np.empty((len(points), glyphs.CHANNELS), np.float32)
    if len(points):
        sizes = np.sqrt(sizes * np.average(sizes, weights=heat**4))
    for start in range(0, len(points), BATCH):
        part = slice(start, start + BATCH)
        (traits[part],) = models.run_batch("glyphs", glyphs.patches(view.seen, points[part], sizes[part]))
    colors = _colors(view, points, sizes)
    features = [
        saturated(colors, view.paper),
        traits[:, glyphs.EMBEDDING] * EMBEDDING_WEIGHT,
        softmax(traits[:, glyphs.SHAPE]) * SHAPE_WEIGHT,
        sigmoid(traits[:, glyphs.HOLLOW, None]) * HOLLOW_WEIGHT,
    ]
    realness = sigmoid(traits[:, glyphs.REAL])
    chances = heat * np.sqrt(realness)
    return Markers(points, chances, realness, sizes, colors, np.hstack(features))[np.argsort(-chances)]


def in_plot(view: View, markers: Markers) -> Markers:
    """Those that are data. Letters can pass for markers, so inside words only the surest count."""
    floor = np.full(len(markers), FLOOR)
    for text in view.panel.texts:
        if text.box.width > 2 * text.em and text.frame[0, 0] > 0.98:
            floor[view.box(text.box).contains(markers.points)] = IN_WORDS
    return markers[sample(view.plotted, markers.points) & (markers.chances > floor)]


def in_legend(view: View, markers: Markers) -> dict[int, Array]:
    """The features of each legend entry that shows a marker."""
    found = {}
    for index, swatch in enumerate(view.swatches):
        inside = markers[swatch.grown(2).contains(markers.points)]
        if len(inside) and inside.chances[0] > FLOOR * (1 if swatch.width > 2 * swatch.height else 0):
            found[index] = inside.features[0]
    return found


def dotted_entries(view: View, markers: Markers) -> set[int]:
    """The legend entries whose "markers" are so many that they are the dots of a line."""
    return {index for index, swatch in enumerate(view.swatches) if swatch.grown(2).contains(markers.points).sum() >= 3}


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
    groups = group(markers.features, swatches, max(2.5, 0.04 * len(markers)), view.prior, "markers")
    groups = groups if view.prior.count else split_tight(groups, markers.features, swatches)
    labels, tracks = groups.assign(markers.features), []
    heaped = ((view.masks[maps.MARKER] > 0.5) & view.plotted).sum() > (markers.sizes**2).sum()  # more than they cover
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
        track.sureness = float(np.median(np.sqrt(own.chances) * own.realness))
        track.weakness = float(np.mean(own.chances < WEAK * np.quantile(own.chances, 0.75)))
        track.confusion, track.mixture = float(groups.unclear(own.features).mean()), mixture(own.features)
        if len(own) >= FEWEST_IN_CLOUD and (heaped or _crowding(own.points, size * 0.8).mean() > BURIED):
            track.cloud = _cloud(view, markers, labels, label)
        tracks.append(track)
    return tracks
