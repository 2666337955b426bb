"""The pixels along the middles of lines, with their looks."""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array, dilated, opened, places_of, sample
from vizextract.networks import softmax
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import saturated
from vizextract.reading.scene.view import OVERHANG, View

FLOOR, FAINTEST = 0.4, 0.05  # chances of a line: from which a pixel is one, and has a say in its colour
EMBEDDING_WEIGHT, DASH_WEIGHT = 0.5, 0.5
STRONG_INK = 90  # RGB levels from the paper
COLORED, THICKEST = 70, 15  # RGB levels between a colour's channels, and pixels across a line


@dataclass(frozen=True)
class Strokes:
    """The pixels along the middles of lines."""

    points: Array
    colors: Array
    features: Array


def _middles(chance: Array) -> Array:
    depth = cv2.distanceTransform((chance > FLOOR).astype(np.uint8), cv2.DIST_L2, 3)
    height = np.pad(cv2.GaussianBlur(chance + depth / 2, (0, 0), 0.9), 1)
    here, up, down, left, right = (
        height[1:-1, 1:-1],
        height[:-2, 1:-1],
        height[2:, 1:-1],
        height[1:-1, :-2],
        height[1:-1, 2:],
    )
    crest = np.where(up + down < left + right, (here >= up) & (here > down), (here >= left) & (here > right))
    return np.asarray(crest & (chance > FLOOR))


def complete_lines(view: View) -> None:
    """Spread the line mask over all of each coloured stroke that is largely a line and has no markers.

    The network can miss a stretch that is very steep, level or thick, but nothing else has a line's colour.
    """
    red, green, blue = cv2.split(view.image)
    colored = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue) > COLORED
    colored &= (view.ink > COLORED) & ~view.written
    colored &= ~dilated(opened(colored, (THICKEST, THICKEST)), 5) & view.plotted
    count, parts = cv2.connectedComponents(colored.view(np.uint8))
    own = parts[colored]
    lined, marked, barred = (
        np.bincount(own, view.masks[kind][colored] > FLOOR, count) / np.bincount(own, minlength=count).clip(1)
        for kind in (maps.LINE, maps.MARKER, maps.ERROR_BAR)
    )
    whole = ((lined > 0.3) & (lined < 0.8) & (marked < 0.03) & (barred < 0.1)).take(parts)
    upright = (view.ink[view.area.slices[0]] > COLORED).mean(axis=0) > 0.95
    chance = view.masks[maps.LINE]
    chance[whole] = np.maximum(chance[whole], 2 * FLOOR)
    upright[view.area.grown(-OVERHANG).slices[1]] = False
    chance[:, dilated(upright[None], 3)[0]] = 0  # a frame in a line's colour passes for one


def find_strokes(view: View) -> Strokes:
    chance = view.masks[maps.LINE]
    points, lined = places_of(_middles(chance)), np.flatnonzero(chance > FAINTEST)
    ink, marked = view.ink.take(lined) / 100, view.masks[maps.MARKER].take(lined)
    weighted, colors = np.zeros((*chance.shape, 4), np.float32), view.image.reshape(-1, 3).take(lined, axis=0)
    weight = ink**3 * chance.take(lined) * (1.02 - marked) + 1e-6
    weighted.reshape(-1, 4)[lined] = np.column_stack([colors, np.ones(len(lined))]) * weight[:, None]
    near, wide = (sample(cv2.blur(weighted, (size, size)), points) for size in (3, 11))
    total = near + 0.15 * wide  # the wide one carries the colour across the gaps of dashes
    colors, traits = total[:, :3] / total[:, 3:], view.traits(points)
    features = [
        saturated(colors, view.paper),
        traits[:, maps.EMBEDDING] * EMBEDDING_WEIGHT,
        softmax(traits[:, maps.DASH]) * DASH_WEIGHT,
    ]
    return Strokes(points, colors, np.hstack(features))


def lines_in_legend(view: View, strokes: Strokes) -> dict[int, Array]:
    """The features of each legend entry that shows a line."""
    found = {}
    for index, swatch in enumerate(view.swatches):
        inside = swatch.grown(1).contains(strokes.points)
        if inside.sum() >= max(4, swatch.width * 0.25):
            found[index] = np.median(strokes.features[inside], axis=0)
    return found
