"""Batches and losses for the facet network."""

from collections.abc import Iterator
from random import Random

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure
from data_gen.degrade import rescaled
from data_gen.labels import Labels
from training.losses import Batch, class_loss, mask_loss, weighted_mean
from training.raster import bump, fill, pooled
from vizextract.geometry import Array, Box, rim
from vizextract.networks import lightened
from vizextract.reading.layout import maps

SIZE = np.array([608, 480])  # every sample has this width and height
STRETCH = 1.16  # the most by which a figure is widened or narrowed to fill it
BATCH = 3
MOST_TEXTS = 511
APART = 5  # pixels; plot areas that touch are each cut back by so much


def _inset(quad: Array, along: float, across: float) -> Array:
    u, v = (side / max(np.hypot(*side), 1e-6) for side in (quad[1] - quad[0], quad[3] - quad[0]))
    along = min(along, float(np.hypot(*(quad[1] - quad[0]))) / 2 - 1)
    return np.asarray(quad + np.outer([1, -1, -1, 1], u) * along + np.outer([1, 1, -1, -1], v) * across)


def targets(labels: Labels, width: int, height: int) -> dict[str, Array]:
    cores, swatches, area, bars, flat = np.zeros((5, height, width), np.uint8)
    owner = np.zeros((height // 4, width // 4), np.int16)
    table = np.zeros((MOST_TEXTS + 1, 5), np.float32)  # for each text: weight, role, log em, direction
    for number, text in enumerate(labels.texts[:MOST_TEXTS], 1):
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
        for quad in ink.points if ink.kind in ("bar", "box") else ():
            fill(bars, quad)
            fill(flat, quad, 255 * ink.style)
    fine = np.zeros((maps.FINE_CHANNELS, height // 2, width // 2), np.uint8)
    fine[maps.TEXT], fine[maps.SWATCHES] = pooled(cores, 2), pooled(swatches, 2)
    for channel, ticks, spread in (
        (maps.X_TICKS, labels.x_ticks, (0.9, 2.0)),
        (maps.Y_TICKS, labels.y_ticks, (2.0, 0.9)),
    ):
        for tick in ticks:
            bump(fine[channel], tick / 2, spread)
    regions = np.zeros((len(maps.REGION_KINDS), *owner.shape), np.uint8)
    for region in labels.regions:
        fill(regions[maps.REGION_KINDS.index(region.kind)], _inset(region.quad, 1, 1) / 4)
    areas = np.stack([pooled(mask, 4) for mask in (area, bars, flat)])
    return {"fine": fine, "areas": areas, "regions": regions, "owner": owner, "texts": table}


def _cut_close(rng: Random, figure: Figure) -> tuple[Array, Labels]:
    """One panel as a person snips it from a page: with some of its own text cut off, or some of its neighbours'."""
    area = Box.around(rng.choice(figure.labels.areas))
    margins = [-area.width * rng.uniform(0.12, 0.4), -area.height * rng.uniform(0.01, 0.2)]
    margins += [area.width * rng.uniform(0.005, 0.2), area.height * rng.uniform(0.01, 0.35)]
    rows, columns = Box(*np.add(area, margins)).slices
    shift = np.array([[1, 0, -columns.start], [0, 1, -rows.start]])
    return figure.image[rows, columns], figure.labels.warped(shift)


def _sample(rng: Random, figure: Figure) -> dict[str, Array]:
    """The figure scaled to fit, on its own paper; or a part of it, as small text is looked at again."""
    snipped = figure.labels.areas and rng.random() < 0.12
    image, labels = _cut_close(rng, figure) if snipped else (figure.image, figure.labels)
    size = np.array(image.shape[1::-1])
    zoom = np.minimum(SIZE / size, min(SIZE / size) * rng.uniform(1, STRETCH) ** 2)
    ems = [np.hypot(*(text.quad[3] - text.quad[0])) for text in labels.texts] or [maps.USUAL_EM]
    if (em := np.median(ems) * zoom.min()) < 9.5 and rng.random() < 0.6:
        zoom = zoom * min(rng.uniform(10, 13) / em, 2.2)
    image, labels = rescaled(image, labels, *(size * zoom).round().astype(int))
    image = lightened(image, Box(0, 0, *image.shape[1::-1]).grown(-4))
    shift = ((SIZE - image.shape[1::-1]) * [rng.choice([0, 1, rng.random()]) for _ in "xy"]).round()
    matrix, paper = np.column_stack([np.eye(2), shift]), np.median(rim(image), axis=0).tolist()
    image = cv2.warpAffine(image, matrix, SIZE.tolist(), flags=cv2.INTER_NEAREST, borderValue=paper)
    return {"input": image, **targets(labels.warped(matrix), *SIZE)}


def batches(figures: Iterator[Figure], rng: Random) -> Iterator[dict[str, Array]]:
    while True:
        samples = [_sample(rng, next(figures)) for _ in range(BATCH)]
        yield {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}


def losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    fine, coarse = outputs
    text, x_ticks, y_ticks, swatches = mask_loss(fine, batch["fine"] / 255)
    area, bars = mask_loss(coarse[:, : maps.FLAT], batch["areas"][:, : maps.FLAT] / 255)
    barred, flat = batch["areas"][:, maps.BARS] / 255, (batch["areas"][:, maps.FLAT] > 0).float()
    turned = F.binary_cross_entropy_with_logits(coarse[:, maps.FLAT], flat, reduction="none")
    owners = batch["owner"].flatten(1).long()[..., None].expand(-1, -1, 5)
    found, true = coarse.flatten(2).mT, batch["texts"].gather(1, owners)
    weight = true[..., 0]
    return {
        "text": 1.5 * text,
        "ticks": 0.5 * (x_ticks + y_ticks),
        "swatches": 1.0 * swatches,
        "area": 2 * area,
        "regions": 0.1 * mask_loss(coarse[:, maps.REGIONS], batch["regions"] / 255).sum(),
        "bars": 0.4 * bars + 0.2 * weighted_mean(turned, barred),
        "roles": class_loss(found[..., maps.ROLES], true[..., 1], weight),
        "em": weighted_mean((found[..., maps.LOG_EM] - true[..., 2]).abs(), weight),
        "direction": 0.5 * weighted_mean((found[..., maps.DIRECTION] - true[..., 3:]).abs().sum(-1), weight),
    }
