"""Batches and losses for the relation CNN: each series' visible ink, labelled by its true points."""

from collections.abc import Iterator
from random import Random

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure, curves
from training.losses import Batch
from training.raster import disc, stroke
from vizextract.geometry import Array
from vizextract.relations.sketch import sketch
from vizextract.relations.trend import RELATIONS, relation_of, spearman

BATCH = 96
SHEET = 192  # pixels a side, of the scene that series hide each other in


def _scene(rng: np.random.Generator) -> Iterator[tuple[Array, int]]:
    count, cloudy = rng.choice([1, 1, 2, 3]), rng.random() < 0.5
    joined = not cloudy and rng.random() < 0.6
    if cloudy:
        series = [curves.cloud(rng, rng.choice([30, 100, 300, 1000])) for _ in range(count)]
    else:
        x = curves.x_positions(rng, rng.integers(4, rng.choice([20, 120])), rng.random() < 0.7)
        shapes = curves.curves(rng, rng.choice(["any", "noise"]), [x] * count, rng.choice([0.01, 0.05, 0.2]))
        series = [np.column_stack([x, y]) for y, _ in shapes]
    owner, radius = np.zeros((SHEET, SHEET), np.uint8), rng.uniform(0.8, 2.4)
    for number, points in enumerate(series, 1):
        patch, places = np.zeros_like(owner), points * (SHEET - 8) + 4
        if joined:
            stroke(patch, places[None], 1)
        for place in () if joined else places:
            disc(patch, place, radius)
        owner[patch > 100] = number
    for number, points in enumerate(series, 1):
        if len(ink := np.argwhere(owner == number)[:, ::-1]) > 10:
            yield sketch(ink), RELATIONS.index(relation_of(spearman(*points.T)))


def batches(_figures: Iterator[Figure], rng: Random) -> Iterator[dict[str, Array]]:
    """Needs no rendered figures, only the generator's data. Mirroring gives a second sample for free."""
    numbers, mirrored = np.random.default_rng(rng.getrandbits(32)), np.array([1, 0, 2])
    while True:
        samples: list[tuple[Array, int]] = []
        while len(samples) < BATCH // 2:
            samples += _scene(numbers)
        sketches, classes = map(np.array, zip(*samples[: BATCH // 2], strict=True))
        yield {"input": np.vstack([sketches, sketches[..., ::-1]]), "relation": np.hstack([classes, mirrored[classes]])}


def losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    return {"relation": F.cross_entropy(outputs[0], batch["relation"])}


def measures(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    return {"accuracy": outputs[0].argmax(1) == batch["relation"]}
