"""Batches and losses for the mark network."""

from collections import deque
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure
from data_gen.labels import Ink, Labels
from training.losses import Batch, centre_loss, embedding_loss, mask_loss, weighted_mean
from training.raster import bump, disc, fill, recoloured, stroke
from vizextract.geometry import Array, Box
from vizextract.networks import network_input
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene import maps

CROP = 160
CROPS_PER_FIGURE = 3
FIGURES_PER_BATCH = 4
KEPT_FIGURES = 200  # half of each batch is cut from these again, since a few crops leave most of a figure unseen
PROBES = 40  # places in a crop at which the coarse output is trained
KINDS = {"marker": 1, "line": 2, "bar": 3, "patch": 3}  # 0 is an unused probe
CROWD = 25  # markers in a crop beyond which each counts for less


def _paint(masks: Array, owner: Array, counted: Array, ink: Ink, number: int) -> None:
    """Add one ink to the masks. `owner` keeps the number of the topmost ink in each pixel."""
    patch = np.zeros_like(owner)
    if ink.kind == "marker":
        for point in ink.points[Box(0, 0, CROP, CROP).grown(ink.size).contains(ink.points)]:
            disc(patch, point, ink.size * 0.47)
        masks[maps.MARKER] |= patch
    elif ink.kind in ("line", "error"):
        stroke(patch, ink.points.reshape(-1, *ink.points.shape[-2:]), ink.size)
        channel = masks[maps.LINE if ink.kind == "line" else maps.ERROR_BAR]
        np.maximum(channel, patch, out=channel)
    else:
        for quad in ink.points:
            fill(patch, quad)
        if ink.kind == "bar":
            masks[maps.BAR] |= patch
            stroke(masks[maps.BAR_EDGE], ink.points, 1, closed=True)
        elif ink.kind == "cover":
            masks[:, patch > 0] = 0
        else:
            counted[cv2.dilate(patch, np.ones((7, 7), np.uint8)) > 0] = 0
    owner[patch > 160] = number


def targets(labels: Labels, rng: np.random.Generator) -> dict[str, Array]:
    masks = np.zeros((maps.MASK_CHANNELS, CROP, CROP), np.uint8)
    owner, counted = np.zeros((CROP, CROP), np.uint8), np.ones((CROP, CROP), np.float32)
    inks = labels.inks[:255]
    for number, ink in enumerate(inks, 1):
        _paint(masks, owner, counted, ink, number)
    fine = np.zeros((maps.FINE_CHANNELS, CROP // 2, CROP // 2), np.float32)
    probes, markers = [], 0
    for number, ink in enumerate(inks, 1):
        if ink.kind == "marker":
            places = ink.points[Box(0, 0, CROP - 1e-3, CROP - 1e-3).contains(ink.points)]
            places = places[masks[maps.MARKER][tuple(places.astype(int).T[::-1])] > 0]
            for place in places / 2:
                (x, y), spread = place.astype(int), max(0.7, ink.size / 12)
                bump(fine[maps.CENTRE], place, (spread, spread))
                fine[:, y, x] = 1, *(place - (x, y) - 0.5)
            markers += len(places)
            places = places[owner[tuple(places.astype(int).T[::-1])] == number]
        elif ink.kind in KINDS:
            clear = (masks[maps.BAR_EDGE] < 128) & (masks[maps.MARKER] == 0)
            places = np.argwhere((owner == number) & clear)[:, ::-1] + 0.5
        else:
            continue
        for place in places[rng.integers(len(places), size=min(len(places), 6))] if len(places) else ():
            size = np.log(ink.size / maps.USUAL_MARKER)
            probes.append((*place, KINDS[ink.kind], ink.look % 99991, ink.style, size))
    table = np.zeros((PROBES, 6), np.float32)
    table[: len(probes)] = rng.permutation(np.reshape(probes, (-1, 6)))[:PROBES]
    crowding = np.float32(min(1, CROWD / (markers + 1)))
    return {"masks": masks, "counted": counted[None], "fine": fine, "probes": table, "crowding": np.array(crowding)}


def _focus(rng: Random, figure: Figure) -> Array:
    """A place worth looking at: mostly on a mark."""
    inks = [ink for ink in figure.labels.inks if len(ink.points) and ink.kind != "cover"]
    if not inks or rng.random() < 0.14:  # on whatever is drawn, such as an arrow or a picture
        contrast = abs(cv2.Laplacian(figure.image[::4, ::4, 1], cv2.CV_32F))
        places = np.argwhere(contrast >= np.quantile(contrast, 0.95))
        return np.asarray(places[rng.randrange(len(places)), ::-1] * 4.0)
    if figure.labels.texts and rng.random() < 0.1:
        text = rng.choice([text for text in figure.labels.texts if text.role >= Role.LEGEND] or figure.labels.texts)
        return np.asarray(text.quad.mean(axis=0))
    points = rng.choices(inks, [min(len(ink.points), 8) for ink in inks])[0].points.reshape(-1, 2)
    return np.asarray(points[rng.randrange(len(points))] + [rng.uniform(-55, 55) for _ in "xy"])


def _crops(figure: Figure, rng: Random) -> Iterator[dict[str, Array]]:
    zoom = rng.choice([1, 1, rng.uniform(0.8, 1.5)]) / figure.spec.zoom ** rng.choice([0.5, 1, 1])
    image = recoloured(rng, figure.image)
    for _ in range(CROPS_PER_FIGURE):
        matrix = np.column_stack([np.eye(2) * zoom, (CROP / 2 - _focus(rng, figure) * zoom).round()])
        on_centres = matrix + [[0, 0, (zoom - 1) / 2]] * 2
        crop = cv2.warpAffine(image, on_centres, (CROP, CROP), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        inks = Labels(inks=figure.labels.inks).warped(matrix)
        yield {"input": network_input(crop), **targets(inks, np.random.default_rng(rng.getrandbits(32)))}


def batches(figures: Iterator[Figure], rng: Random) -> Iterator[dict[str, Array]]:
    """Crops, with those of one figure next to each other."""
    recent: deque[Figure] = deque(maxlen=KEPT_FIGURES)
    while True:
        fresh = [next(figures) for _ in range(FIGURES_PER_BATCH // 2)]
        recent.extend(fresh)
        samples = [crop for figure in fresh + rng.sample(recent, len(fresh)) for crop in _crops(figure, rng)]
        yield {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}


def losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    masks, fine, coarse = outputs
    line, marker, bar, edge, error = mask_loss(
        masks.contiguous(), batch["masks"] / 255 * batch["counted"], batch["counted"]
    )
    heat, probes = batch["fine"][:, maps.CENTRE], batch["probes"]
    weight = batch["counted"][:, 0, ::2, ::2] * batch["crowding"][:, None, None]
    slip = (fine[:, maps.OFFSET] - batch["fine"][:, maps.OFFSET]).abs().sum(1)
    found = F.grid_sample(coarse, probes[:, None, :, :2] / CROP * 2 - 1, padding_mode="border", align_corners=False)
    found = found[:, :, 0].mT
    kind, look, style, size = probes[..., 2:].unbind(-1)
    is_marker, is_line = kind == KINDS["marker"], kind == KINDS["line"]

    dash = F.cross_entropy(found[..., maps.DASH].mT, (style * is_line).long(), reduction="none")
    return {
        "line": 1.1 * line,
        "marker": 0.3 * marker,
        "bar": 0.8 * bar + 0.4 * edge,
        "error": 0.6 * error,
        "centre": 1.3 * centre_loss(fine[:, maps.CENTRE], heat, weight),
        "offset": 0.4 * weighted_mean(slip, (heat == 1) * weight),
        "embedding": 0.7 * embedding_loss(found[..., maps.EMBEDDING], kind * ~is_marker, look, FIGURES_PER_BATCH),
        "size": 0.5 * weighted_mean((found[..., maps.LOG_SIZE] - size).abs(), is_marker),
        "dash": 0.3 * weighted_mean(dash, is_line),
    }
