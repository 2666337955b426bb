"""Finds markers, and the features of their looks."""

from dataclasses import dataclass, replace

import numpy as np

from vizextract.geometry import Array, circle, dilated, distances, peaks, sample
from vizextract.networks import Models, sigmoid, softmax
from vizextract.reading.scene import glyphs, maps
from vizextract.reading.scene.colors import COLOR_FEATURES, saturated
from vizextract.reading.scene.strokes import STRONG_INK
from vizextract.reading.scene.view import View

FLOOR = 0.27  # the least chance of a marker's centre that counts
IN_WORDS = 0.55  # what one inside a word must reach
REAL = 0.7  # the glyph network's chance from which a marker is no letter
EMBEDDING_WEIGHT, SHAPE_WEIGHT, HOLLOW_WEIGHT = 0.65, 0.95, 0.6
MOST_MARKERS, BATCH = 10_000, 64
RINGS = np.array([0.1, 0.24, 0.35, 0.45])  # of a marker's size: where its colour is sampled
RULED, RULE_STEP = 0.9, 5  # the share of the plot area that a rule crosses, and the pixels between its samples
GLIMPSED = 0.04  # the mark network's chance from which a legend may vouch for a marker
PROPOSED = 0.16  # and that of a likely one
TWIN, TWIN_REAL = 0.75, 0.95  # the distance from a legend's marker, and the realness, that make up for a low chance


@dataclass(frozen=True)
class Markers:
    points: Array
    chances: Array
    realness: Array  # the glyph network's part of the chances
    sizes: Array
    colors: Array
    features: Array
    roles: Array  # the chances of each of maps.MarkerRole

    def __getitem__(self, which: Array) -> "Markers":
        return Markers(*(values[which] for values in vars(self).values()))

    @property
    def heat(self) -> Array:
        """The mark network's part of the chances."""
        return np.asarray(self.chances / np.sqrt(self.realness + 1e-9))

    @property
    def shapes(self) -> Array:
        """The features without their colours."""
        return self.features[:, COLOR_FEATURES:]

    @property
    def convincing(self) -> Array:
        return np.asarray((self.chances > FLOOR) & (self.realness > REAL))

    def __len__(self) -> int:
        return len(self.points)


def _on_rule(view: View, points: Array) -> Array:
    """Whether (..., 2) places lie on the frame or on a dark grid line."""
    rows, columns = view.area.slices
    upright, level = (
        dilated(((band[::RULE_STEP] > STRONG_INK).mean(axis=0) > RULED)[None], 3)
        for band in (view.ink[rows], view.ink[:, columns].T)
    )
    return np.asarray(sample(upright, points) | sample(level, points[..., ::-1]))


def _colors(view: View, points: Array, sizes: Array) -> Array:
    """The colour of each marker's strongest ink, which is its rim if it is hollow."""
    pattern = (RINGS[:, None, None] * circle(8)).reshape(-1, 2)
    probes = points[:, None] + pattern * sizes[:, None, None]
    ink = sample(view.ink, probes) * ~_on_rule(view, probes)
    weights = np.minimum(ink, np.quantile(ink, 0.8, axis=1, keepdims=True)) ** 3 + 1e-6
    return np.asarray(
        (sample(view.image, probes) * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
    )


def detect(view: View, models: Models) -> Markers:
    """All the markers in view, the legend's too, likeliest first. The mark and glyph networks must both see each."""
    rows, columns = peaks(view.fine[maps.CENTRE], GLIMPSED if view.swatches else PROPOSED, 3)
    order = np.argsort(-view.fine[maps.CENTRE, rows, columns])[:MOST_MARKERS]
    likely = np.count_nonzero(view.fine[maps.CENTRE, rows, columns] > PROPOSED)
    rows, columns = rows[order[: 2 * likely]], columns[order[: 2 * likely]]  # glimpses are many, and seldom count
    points = (np.column_stack([columns, rows]) + 0.5 + view.fine[maps.OFFSET][:, rows, columns].T) * 2
    heat, coarse = view.fine[maps.CENTRE, rows, columns], view.traits(points)
    sizes, roles = maps.USUAL_MARKER * np.exp(coarse[:, maps.LOG_SIZE]), softmax(coarse[:, maps.ROLE])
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
    realness = sigmoid(traits[:, glyphs.REAL]).clip(1e-4)
    chances = heat * np.sqrt(realness)
    return Markers(points, chances, realness, sizes, colors, np.hstack(features), roles)[np.argsort(-chances)]


def vouched(markers: Markers, swatches: dict[int, Array]) -> Markers:
    """A faint one counts where it looks just like a legend's. The mark network takes rows of balls for a picture."""
    if not swatches or not len(markers):
        return markers
    gaps = distances(markers.features, np.array([*swatches.values()])).min(axis=1)
    twins = (gaps < TWIN) & (markers.realness > TWIN_REAL)
    return replace(markers, chances=np.maximum(markers.chances, twins * FLOOR * 1.01))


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
        inside = markers[swatch.grown(2).contains(markers.points) & (markers.heat > PROPOSED)]
        if len(inside) and inside.chances[0] > FLOOR * (1 if swatch.width > 2 * swatch.height else 0):
            found[index] = inside.features[0]
    return found


def dotted_entries(view: View, markers: Markers) -> set[int]:
    """The legend entries whose "markers" are so many that they are the dots of a line."""
    likely = markers.points[markers.heat > PROPOSED]
    return {index for index, swatch in enumerate(view.swatches) if swatch.grown(2).contains(likely).sum() >= 3}
