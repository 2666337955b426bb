"""Batches and losses for the facet network."""

from collections.abc import Iterator
from random import Random

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure
from data_gen.degrade import rescaled
from data_gen.labels import Labels
from training.losses import Batch, mask_loss, weighted_mean
from training.raster import bump, fill, pooled, recoloured
from vizextract.geometry import Array
from vizextract.networks import network_input
from vizextract.reading.layout import maps

SHAPES = ((416, 544), (480, 480), (544, 416), (576, 384), (672, 352))  # width, height
BATCH = 3
APART = 5  # pixels; plot areas that touch are each cut back by so much


def _inset(quad: Array, along: float, across: float) -> Array:
    u, v = (side / max(np.hypot(*side), 1e-6) for side in (quad[1] - quad[0], quad[3] - quad[0]))
    along = min(along, float(np.hypot(*(quad[1] - quad[0]))) / 2 - 1)
    return np.asarray(quad + np.outer([1, -1, -1, 1], u) * along + np.outer([1, 1, -1, -1], v) * across)


def targets(labels: Labels, width: int, height: int) -> dict[str, Array]:
    cores, swatches, area, bars, flat = np.zeros((5, height, width), np.uint8)
    owner = np.zeros((height // 4, width // 4), np.uint8)
    table = np.zeros((256, 5), np.float32)  # for each text: weight, role, log em, direction
    for number, text in enumerate(labels.texts[:255], 1):
        along, em = text.quad[1] - text.quad[0], float(np.hypot(*(text.quad[3] - text.quad[0])))
        length = max(float(np.hypot(*along)), 1)
        fill(cores, _inset(text.quad, maps.CORE_INSET_ALONG * em, maps.CORE_INSET_ACROSS * em))
        fill(owner, _inset(text.quad, 0, 0.1 * em) / 4, number)
        table[number] = (200 / (length * em)) ** 0.5, text.role, np.log(em / maps.USUAL_EM), *(along / length)
    for quad in labels.swatches:
        fill(swatches, _inset(quad, 1, (quad[3, 1] - quad[0, 1]) * (1 - maps.SWATCH_CORE) / 2))
    near = np.zeros_like(area)
    for quad in labels.areas:
        fill(area, quad)
        own = np.zeros_like(area)
        fill(own, _inset(quad, -APART, -APART), 1)
        near += own
    area[near > 1] = 0
    for ink in labels.inks:
        for quad in ink.points if ink.kind == "bar" else ():
            fill(bars, quad)
            fill(flat, quad, 255 * ink.style)
    fine = np.zeros((maps.FINE_CHANNELS, height // 2, width // 2), np.float32)
    fine[maps.TEXT], fine[maps.SWATCHES] = pooled(cores, 2), pooled(swatches, 2)
    for channel, ticks, spread in (
        (maps.X_TICKS, labels.x_ticks, (0.9, 2.0)),
        (maps.Y_TICKS, labels.y_ticks, (2.0, 0.9)),
    ):
        for tick in ticks:
            bump(fine[channel], tick / 2, spread)
    regions = np.stack([pooled(mask, 4) for mask in (area, bars, flat)])
    return {"fine": fine, "regions": regions, "text": table[owner]}


def batches(figures: Iterator[Figure], rng: Random) -> Iterator[dict[str, Array]]:
    """Whole figures, each stretched a little to the nearest of a few shapes."""
    waiting: dict[tuple[int, int], list[dict[str, Array]]] = {shape: [] for shape in SHAPES}
    for figure in figures:
        aspect = figure.spec.aspect * rng.uniform(0.92, 1.08)
        shape = min(SHAPES, key=lambda size: abs(np.log(size[0] / size[1] / aspect)))
        image, labels = rescaled(figure.image, figure.labels, *shape)
        waiting[shape].append({"input": network_input(recoloured(rng, image)), **targets(labels, *shape)})
        if len(waiting[shape]) == BATCH:
            samples, waiting[shape] = waiting[shape], []
            yield {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}


def losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    fine, coarse = outputs
    text, x_ticks, y_ticks, swatches = mask_loss(fine.contiguous(), batch["fine"])
    area, bars = mask_loss(coarse[:, : maps.FLAT].contiguous(), batch["regions"][:, : maps.FLAT])
    barred, flat = batch["regions"][:, maps.BARS], (batch["regions"][:, maps.FLAT] > 0).float()
    turned = F.binary_cross_entropy_with_logits(coarse[:, maps.FLAT], flat, reduction="none")
    written = batch["text"][..., 0] > 0
    found, true = coarse.permute(0, 2, 3, 1)[written], batch["text"][written]
    weight = true[:, 0]
    return {
        "text": 1.5 * text,
        "ticks": 0.5 * (x_ticks + y_ticks),
        "swatches": 1.0 * swatches,
        "area": 2 * area,
        "bars": 0.6 * bars + 0.3 * weighted_mean(turned, barred),
        "roles": weighted_mean(F.cross_entropy(found[:, maps.ROLES], true[:, 1].long(), reduction="none"), weight),
        "em": weighted_mean((found[:, maps.LOG_EM] - true[:, 2]).abs(), weight),
        "direction": 0.5 * weighted_mean((found[:, maps.DIRECTION] - true[:, 3:]).abs().sum(1), weight),
    }
