"""k-selection and k-means over marks, with the legend's swatches as a prior."""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array, distances
from vizextract.matching import match, swap_costs
from vizextract.model.doubts import Doubt
from vizextract.model.hints import MOST_SERIES
from vizextract.reading.scene.colors import APART
from vizextract.reading.scene.prior import Prior

MOST_SAMPLES = 1500
UNLISTED = 1.75  # how far apart they must be to overrule the legend
STRANGER = 2.4  # marks further than this from a centre have no say in it
CLEAR_MATCH = 0.6  # how much the squared distances must grow when two series trade swatches
ALIKE = Doubt("name_guessed", "its name is a guess, as the legend's swatches look alike")
SWATCH_TRUST = 0.25  # the weight of a centre's distance from its swatch, against that of its marks from it


@dataclass(frozen=True)
class Groups:
    """`entries` holds, for each centre, the index of its swatch or None."""

    centres: Array
    entries: list[int | None]
    margins: tuple[float, ...] = ()  # for each swatch, how much the squared distances grow when it trades with another

    def assign(self, features: Array) -> Array:
        return np.asarray(distances(features, self.centres).argmin(axis=1))

    def unclear(self, features: Array) -> Array:
        """Whether each mark is far from its centre, or hardly nearer to it than to the next."""
        gaps = np.sort(np.column_stack([distances(features, self.centres), np.full(len(features), np.inf)]), axis=1)
        return np.asarray((gaps[:, 0] > 0.6 * gaps[:, 1]) | (gaps[:, 0] > 0.7 * APART))

    def margin(self, label: int) -> float:
        return self.margins[label] if label < len(self.margins) else np.inf

    def nearest(self, label: int) -> float:
        return float(np.delete(distances(self.centres[[label]], self.centres), label).min(initial=np.inf))

    def doubts(self, label: int) -> list[Doubt]:
        return [ALIKE] if self.margin(label) < CLEAR_MATCH else []


def _kmeans(features: Array, k: int) -> tuple[Array, Array]:
    """Centres and their sizes."""
    if k >= len(features):
        return features, np.ones(len(features))
    cv2.setRNGSeed(0)
    stop = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 20, 0.01)
    _, labels, centres = cv2.kmeans(features, k, np.empty(0, np.int32), stop, 3, cv2.KMEANS_PP_CENTERS)
    return centres, np.bincount(labels.ravel(), minlength=k).astype(float)


def halves(features: Array) -> Array:
    """The centres of the two looks that marks fall into best."""
    return _kmeans(np.ascontiguousarray(features[:: len(features) // MOST_SAMPLES + 1], np.float32), 2)[0]


def mixture(features: Array) -> float:
    """The distance between those two, where each has several marks."""
    if len(features) < 4:
        return 0.0
    pair = halves(features)
    fewer = np.bincount(distances(features, pair).argmin(axis=1), minlength=2).min()
    return float(np.linalg.norm(pair[0] - pair[1]) * np.clip(4 * (fewer - 1) / len(features), 0, 1))


def _select_k(features: Array, fewest: float, apart: float, most: int = MOST_SERIES) -> Array:
    """Centres at the knee: start from too many, and merge until all are apart and have `fewest` marks."""
    centres, sizes = _kmeans(features, most)
    centres = centres.copy()
    while len(centres) > 1:
        gaps = distances(centres, centres) + np.diag(np.full(len(centres), np.inf))
        a, b = np.unravel_index(gaps.argmin(), gaps.shape)
        if gaps[a, b] < apart:
            centres[a] = np.average(centres[[a, b]], axis=0, weights=sizes[[a, b]] + 1e-9)
            sizes[a] += sizes[b]
        elif sizes.min() < fewest:
            b = sizes.argmin()
        else:
            break
        centres, sizes = np.delete(centres, b, axis=0), np.delete(sizes, b)
    return centres


def _from_swatches(features: Array, swatches: Array) -> Array:
    """k-means that starts at the swatches, each of which keeps a vote."""
    centres = swatches
    for _ in range(6):
        gaps = distances(features, centres)
        member = (gaps.argmin(axis=1)[:, None] == np.arange(len(centres))) * (gaps < STRANGER)
        vote = 1 + 0.1 * member.sum(axis=0)[:, None]
        centres = (member.T @ features + vote * swatches) / (member.sum(axis=0)[:, None] + vote)
    return np.asarray(centres, np.float32)


def _with_legend(features: Array, swatches: Array) -> Array:
    """A centre for each swatch: grown from it, or found freely and then matched, whichever fits better."""
    options = [_from_swatches(features, swatches)]
    if len(features) >= 2 * len(swatches):
        free = _kmeans(features, len(swatches))[0]
        pairs = match(distances(swatches, free) ** 2, np.inf)
        options.append(free[[pairs[row] for row in range(len(swatches))]])

    def cost(centres: Array) -> float:
        spread = np.minimum(distances(features, centres).min(axis=1), STRANGER) ** 2
        return float(spread.mean() + SWATCH_TRUST * ((centres - swatches) ** 2).sum(axis=1).mean())

    return min(options, key=cost).copy()


def _borrowed(features: Array, prior: Prior, kind: str) -> dict[int, Array]:
    """Those swatches of another panel's legend that marks look like, if nearly all look like one."""
    key = prior.key.get(kind, {})
    if not key:
        return {}
    gaps = distances(features, np.array(list(key.values())))
    near = gaps.min(axis=1) < UNLISTED
    shares = np.bincount(gaps.argmin(axis=1)[near], minlength=len(key)) / len(features)
    used = {entry: swatch for (entry, swatch), share in zip(key.items(), shares, strict=True) if share > 0.04}
    return used if near.mean() > 0.8 and (len(used) > 1 or prior.outside) else {}


def group(features: Array, swatches: dict[int, Array], fewest: float, prior: Prior, kind: str) -> Groups:
    """Group (n, d) features of one kind of mark. A group that no legend lists needs at least `fewest` marks."""
    stride = len(features) // MOST_SAMPLES + 1
    features, fewest = np.ascontiguousarray(features[::stride], np.float32), fewest / stride
    swatches = swatches or _borrowed(features, prior, kind)
    if prior.count and prior.count != len(swatches):
        centres = (
            _kmeans(features, prior.count)[0]
            if kind == "markers"
            else _select_k(features, fewest, APART / 2, prior.count)
        )
        pairs = match(distances(centres, np.array(list(swatches.values()))), STRANGER) if swatches else {}
        return Groups(centres, [list(swatches)[pairs[row]] if row in pairs else None for row in range(len(centres))])
    if not swatches:
        centres = _select_k(features, fewest, APART)
        return Groups(centres, [None] * len(centres))
    centres = _with_legend(features, np.array(list(swatches.values()), np.float32))
    labels, extra = distances(features, centres).argmin(axis=1), []
    for label, swatch in enumerate(swatches.values()):  # a legend may leave series out, or be found only in part
        own = features[labels == label]
        parts = _select_k(own, 1.5 * fewest, UNLISTED) if len(own) >= 3 * fewest and not prior.count else own[:0]
        if len(parts) > 1:
            listed = int(distances(parts, swatch[None]).argmin())
            centres[label] = parts[listed]
            extra += list(np.delete(parts, listed, axis=0))
    seen = [
        features[labels == label].mean(axis=0) if label in labels else centre for label, centre in enumerate(centres)
    ]
    cost = distances(np.array(seen), np.array(list(swatches.values()))) ** 2
    loss = swap_costs(cost) + np.diag(np.full(len(cost), np.inf))
    return Groups(np.vstack([centres, *extra]), [*swatches, *[None] * len(extra)], tuple(loss.min(axis=1).tolist()))
