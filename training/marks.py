"""Batches and losses for the mark network."""

from collections import deque
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure
from training import mark_targets as rows
from training.losses import Batch, bump_loss, centre_loss, class_loss, embedding_loss, mask_loss, weighted_mean
from vizextract.geometry import Array, Box
from vizextract.networks import lightened
from vizextract.reading.scene import maps
from vizextract.reading.scene.view import AREA_PIXELS, MARGIN, MOST_ZOOM

CROP = 480  # pixels; about the size of a plot area as it is read
BATCH = 4
NEARBY = 40  # pixels within which two lines must be told apart even if they look alike
ON_A_MARK = 0.75  # the share of crops that are placed round some ink
_WORTH_A_LOOK = "line", "marker", "bar", "box", "whisker", "level", "note", "area"
KEPT_FIGURES = 300  # small crops leave most of a figure unseen, so more are cut from the latest ones
WITHOUT_MARKS = 0.2  # the share that is learned from, of the figures that are no chart


def _crop(figure: Figure, rng: Random, side: int) -> dict[str, Array]:
    """A part of one plot area, at about the scale at which it would be read."""
    image, labels = figure.image, figure.labels
    area = Box.around(rng.choice(labels.areas)) if labels.areas else Box(0, 0, *image.shape[1::-1])
    zoom = min((AREA_PIXELS / (area.width * area.height)) ** 0.5, MOST_ZOOM) * rng.uniform(0.75, rng.choice([1.2, 1.7]))
    zoom = 1 if 0.8 < zoom < 1.35 and rng.random() < 0.6 else zoom
    seen = Box.around(np.vstack([area.quad, *labels.swatches])) if len(labels.areas) == 1 else area
    first, last = np.array(seen[:2]) * zoom - MARGIN, np.array(seen[2:]) * zoom + MARGIN - side
    corner = (first + (last - first) * [rng.choice([0, 1, rng.random()]) for _ in "xy"]).round()
    inks = [ink for ink in labels.inks if ink.kind in _WORTH_A_LOOK and len(ink.points)]
    if inks and rng.random() < ON_A_MARK:
        places = rng.choice(inks).points.reshape(-1, 2)
        near = places[rng.randrange(len(places))] * zoom - [side * rng.uniform(0.2, 0.8) for _ in "xy"]
        corner = np.clip(near, np.minimum(first, last), np.maximum(first, last)).round()
    matrix = np.column_stack([np.eye(2) * zoom, -corner])
    image = cv2.GaussianBlur(image, (0, 0), 0.4 / zoom) if zoom < 0.85 else image
    on_centres = matrix + [[0, 0, (zoom - 1) / 2]] * 2
    image, manner = lightened(image, area.grown(-4)), cv2.INTER_NEAREST if zoom == 1 else cv2.INTER_CUBIC
    crop = cv2.warpAffine(image, on_centres, (side, side), flags=manner, borderMode=cv2.BORDER_REPLICATE)
    return {"input": crop, **rows.targets(labels.warped(matrix), side, np.random.default_rng(rng.getrandbits(32)))}


def _teaches(figure: Figure, rng: Random) -> bool:
    """Pies, polar plots and the like have marks that the labels do not list."""
    if any(region.kind != "colour bar" for region in figure.labels.regions):
        return False
    return bool(figure.labels.areas) or not figure.labels.whole or rng.random() < WITHOUT_MARKS


def batches(figures: Iterator[Figure], rng: Random, side: int = CROP) -> Iterator[dict[str, Array]]:
    usable, recent = (figure for figure in figures if _teaches(figure, rng)), deque[Figure](maxlen=KEPT_FIGURES)
    while True:
        fresh = [next(usable) for _ in range(int(np.clip(BATCH * (side / CROP) ** 2, 2, BATCH)))]
        recent.extend(fresh)
        samples = [_crop(figure, rng, side) for figure in fresh + rng.choices(recent, k=BATCH - len(fresh))]
        yield {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}


def _at(coarse: Tensor, table: Tensor) -> Tensor:
    """The (crops, rows, channels) coarse output at the places of a table."""
    places = table[:, None, :, :2] / (coarse.shape[-1] * 4) * 2 - 1
    return F.grid_sample(coarse, places, padding_mode="border", align_corners=False)[:, :, 0].mT


def _probe_losses(coarse: Tensor, probes: Tensor) -> dict[str, Tensor]:
    found, kind, look = _at(coarse, probes), probes[..., rows.KIND], probes[..., rows.LOOK]
    is_line, squares = kind == rows.LINE, (probes[:, None, :, :2] - probes[:, :, None, :2]).square().sum(-1)
    nearby = torch.exp(-squares / (2 * NEARBY**2))
    return {
        "embedding": 0.9 * embedding_loss(found[..., maps.EMBEDDING], kind, look),
        "identity": 0.5 * embedding_loss(found[..., maps.IDENTITY], is_line, probes[..., rows.INSTANCE], nearby),
        "dash": 0.3 * class_loss(found[..., maps.DASH], probes[..., rows.DASH], is_line),
    }


def _anchor_losses(coarse: Tensor, anchors: Tensor, whole: Tensor) -> dict[str, Tensor]:
    found, kind, reach = _at(coarse, anchors), anchors[..., rows.KIND], anchors[..., rows.REACH]
    is_marker, has_length = kind == rows.MARKER, ((kind == rows.TIP) | (kind == rows.QUARTILE)) * whole
    has_width, has_end = (kind > rows.MARKER) * whole, (reach > 0).float()
    ended = F.binary_cross_entropy_with_logits(found[..., maps.HAS_END], has_end, reduction="none").sum(-1)
    reach_miss = (found[..., maps.LOG_REACH] - (reach.clamp(min=1) / maps.USUAL_MARKER).log()).abs()

    def miss(channel: int, column: int, weight: Tensor) -> Tensor:
        return weighted_mean((found[..., channel] - anchors[..., column]).abs(), weight)

    return {
        "size": 0.5 * miss(maps.LOG_SIZE, rows.LOG_SIZE, is_marker),
        "role": 0.8 * class_loss(found[..., maps.ROLE], anchors[..., rows.ROLE], is_marker * whole),
        "reach": 0.4 * weighted_mean(ended, (kind > 0) * whole) + 0.4 * weighted_mean(reach_miss, has_end),
        "extent": 0.2 * class_loss(found[..., maps.HEADING], anchors[..., rows.HEADING], has_width)
        + 0.4 * miss(maps.LOG_WIDTH, rows.LOG_SIZE, has_width)
        + 0.3 * miss(maps.LOG_LENGTH, rows.LOG_LENGTH, has_length),
    }


def losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    masks, fine, coarse = outputs
    counted, true = batch["counted"].float(), batch["fine"].float() / 255
    crowding, whole = batch["weights"][:, 0, None, None], batch["weights"][:, 1, None, None, None]
    in_pixels = counted.repeat_interleave(2, 2).repeat_interleave(2, 3)
    line, marker, bar, edge, error = mask_loss(masks, batch["masks"] / 255 * in_pixels, in_pixels)
    heat, weight = (
        (batch["fine"][:, maps.CENTRE] == 255).float().maximum(true[:, maps.CENTRE]),
        counted[:, 0] * crowding,
    )
    slip = (fine[:, maps.OFFSET] + 0.5 - true[:, maps.OFFSET]).abs().sum(1)
    bumps, others = slice(maps.TIP, maps.ENDS.stop), slice(maps.RULE, None)
    tip, level, up, down, left, right = bump_loss(fine[:, bumps], true[:, bumps], counted * whole)
    rule, note, text = mask_loss(fine[:, others], true[:, others] * whole, whole)
    return {
        "line": 1.4 * line,
        "marker": 0.3 * marker,
        "bar": 0.8 * bar + 0.4 * edge,
        "error": 0.5 * error,
        "centre": 1.3 * centre_loss(fine[:, maps.CENTRE], heat, weight),
        "offset": 0.4 * weighted_mean(slip, (heat == 1) * weight),
        "tips": 1.5 * tip + 0.9 * level,
        "ends": 0.7 * (up + down) + 0.35 * (left + right),
        "furniture": 0.25 * rule + 0.3 * note + 0.25 * text,
        "fills": 0.25 * mask_loss(coarse[:, maps.FILLS], batch["fills"] / 255 * whole, whole).sum(),
        **_probe_losses(coarse, batch["probes"]),
        **_anchor_losses(coarse, batch["anchors"], whole[:, 0, 0]),
    }
