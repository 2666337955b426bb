"""Batches and losses for the glyph network."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure, generate
from data_gen.labels import Labels
from training.losses import Batch, embedding_loss, weighted_mean
from training.raster import recoloured
from vizextract.geometry import Array, Box, along, distances, peaks
from vizextract.reading.scene import glyphs
from vizextract.reading.scene.maps import MarkerRole

FIGURES_PER_BATCH = 4
MARKERS, DECOYS = 30, 8  # patches from each figure
CENTRE_ERROR, SIZE_ERROR = 0.05, 0.13  # the mark network's, as shares of a marker's size


def marker_figure(seed: int, fonts: Path | None) -> Figure:
    """A chart of several series of markers, often in one colour; or of thick lines, whose dashes are decoys."""
    rng = Random(seed)
    if rng.random() < 0.12:
        return generate(seed, fonts, content="chart", kind="line", vary_dash=True, line_width=rng.uniform(2, 6.5))
    if rng.random() < 0.1:
        return generate(seed, fonts, content="chart", genre="dots")
    fixed = {"palette": "black"} if rng.random() < 0.3 else {}
    kind, series = rng.choice(["scatter", "line+marker"]), rng.randint(2, 7)
    return generate(seed, fonts, content="chart", kind=kind, series=series, points=rng.randint(6, 22), **fixed)


def _decoys(figure: Figure, rng: np.random.Generator) -> Array:
    """Places on things that can pass for markers: letters, ticks, dashes and error bars."""
    labels = figure.labels
    pools = [along(np.array([t.quad[[0, 3]].mean(0), t.quad[[1, 2]].mean(0)]), 5) for t in labels.texts]
    kinds = [np.vstack([*pools, labels.areas[0]]), np.vstack([*labels.x_ticks, *labels.y_ticks, labels.areas[0]])]
    for kind in ("line", "error", "marker"):
        inks = [ink for ink in labels.inks if ink.kind == kind and len(ink.points)]
        places = [along(ink.points, 4) if kind == "line" else ink.points.reshape(-1, 2) for ink in inks]
        if places:
            places += [ink.points[[0, -1]] for ink in inks if kind == "line"] * 8
            kinds.append(np.vstack(places) + (rng.normal(0, inks[0].size / 2, 2) if kind == "marker" else 0))
    depth = cv2.distanceTransform((figure.image.min(axis=2) < 170).view(np.uint8), cv2.DIST_L2, 3)
    kinds += [np.vstack([np.column_stack(peaks(depth, 1.5, 7)[::-1]) + 0.5, labels.areas[0]])] * 2  # thick spots
    return np.vstack([rng.choice(places, 2 * DECOYS) for places in kinds])


def _markers(labels: Labels) -> tuple[Array, Array]:
    """A row of x, y, size, 1, look, shape and hollowness for each marker, and which of them can be seen."""
    inks = [ink for ink in labels.inks if ink.kind == "marker" and ink.role < MarkerRole.CENSOR]
    rows = [(*point, ink.size, 1, ink.look % 99991, ink.style, ink.hollow) for ink in inks for point in ink.points]
    table = np.reshape(rows, (-1, 7))
    places = table[:, :2]
    visible = ~np.triu(distances(places, places) < 0.3 * table[:, 2], 1).any(axis=1)
    plotted = np.arange(len(table)) < len(table) - len(inks) // 2  # the rest are the legend's
    for cover in (ink.points[0] for ink in labels.inks if ink.kind == "cover"):
        visible &= ~(plotted & Box.around(cover).contains(places))
    return table, visible


def _samples(figure: Figure, rng: Random) -> dict[str, Array] | None:
    if not figure.labels.areas:
        return None
    numbers = np.random.default_rng(rng.getrandbits(32))
    table, visible = _markers(figure.labels)
    size = table[0, 2] if len(table) else max(5.0, figure.spec.line_width * figure.spec.zoom * rng.uniform(1.2, 2.2))
    wanted = DECOYS if len(table) else DECOYS + MARKERS
    decoys = numbers.permutation(_decoys(figure, numbers))
    decoys = decoys[distances(decoys, table[:, :2]).min(axis=1, initial=np.inf) > 0.45 * size][:wanted]
    if len(decoys) < wanted or (len(table) and not visible.any()):
        return None
    chosen = np.resize(numbers.permutation(table[visible]), (DECOYS + MARKERS - wanted, 7))
    table = np.vstack([chosen, np.column_stack([decoys, np.full(wanted, size), np.zeros((wanted, 4))])])
    points = table[:, :2] + numbers.normal(0, 0.2 + CENTRE_ERROR * size, (len(table), 2))
    sizes = table[:, 2] * np.exp(rng.gauss(0, SIZE_ERROR) + numbers.normal(0, SIZE_ERROR / 2, len(table)))
    patches = glyphs.patches(recoloured(rng, figure.image), points, sizes)
    return {"input": patches, "facts": table[:, 3:].astype(np.float32)}


def batches(figures: Iterator[Figure], rng: Random) -> Iterator[dict[str, Array]]:
    usable = filter(None, (_samples(figure, rng) for figure in figures))
    while True:
        samples = [next(usable) for _ in range(FIGURES_PER_BATCH)]
        yield {key: np.vstack([sample[key] for sample in samples]) for key in samples[0]}


def losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    (found,), (real, look, shape, hollow) = outputs, batch["facts"].unbind(1)
    by_figure = (part.unflatten(0, (-1, MARKERS + DECOYS)) for part in (found[:, glyphs.EMBEDDING], real, look))
    filling = F.binary_cross_entropy_with_logits(found[:, glyphs.HOLLOW], hollow, reduction="none")
    return {
        "embedding": 2 * embedding_loss(*by_figure),
        "real": F.binary_cross_entropy_with_logits(found[:, glyphs.REAL], real),
        "shape": weighted_mean(F.cross_entropy(found[:, glyphs.SHAPE], shape.long(), reduction="none"), real),
        "hollow": 0.5 * weighted_mean(filling, real),
    }
