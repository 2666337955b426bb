"""Finds round masses of colour, and fits a circle or a tilted disc to each."""

from collections.abc import Iterator

import cv2
import numpy as np

from vizextract.geometry import Array, Box, along, opened, resized
from vizextract.reading.kinds.grounds import differences
from vizextract.reading.kinds.wedges.disc import Disc, turns_of

LONGEST_SIDE = 640  # pixels of the image that is searched; the next three are in those pixels
SMALLEST = 44  # across a pie
SEAM, STROKE = 5, 5  # the widest line between slices, and the widest stroke of text
INK = 14  # levels from the paper
PULLED = 0.07  # of the image's longer side: the widest gap beside a slice that is pulled out
CONVEX = 0.85  # the share of its convex hull that a mass covers
OFF_ROUND = 0.1  # radii from that hull to an ellipse
ASPECT = 0.3, 1.3  # its height over its width
ON_RIM = 0.012  # radii; a pixel is added
HIGHEST_WALL = 0.5  # radii
SUPPORT = 0.5  # the share of the directions in which the outline must lie on the rim
TRIALS, DIRECTIONS = 60, 90


def _closed(mask: Array, size: int) -> Array:
    padded = np.pad(mask.view(np.uint8), size)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((size | 1,) * 2, np.uint8))[size:-size, size:-size]


def _large_contours(mask: Array) -> list[Array]:
    """The outer edges of the large parts of a mask, also of those inside a frame."""
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    outer = (contour for index, contour in enumerate(contours) if tree[0, index, 3] < 0)
    return [contour for contour in outer if len(contour) > 2 * SMALLEST and cv2.boundingRect(contour)[2] >= SMALLEST]


def _is_round(contour: Array) -> bool:
    """Whether a mass fills its convex hull, and that keeps to the ellipse in its box."""
    left, top, width, height = cv2.boundingRect(contour)
    hull = cv2.convexHull(contour)
    if not ASPECT[0] < height / width < ASPECT[1] or cv2.contourArea(contour) < CONVEX * cv2.contourArea(hull):
        return False
    half = np.array([width, height]) / 2
    reach = np.hypot(*((along(np.vstack([hull[:, 0], hull[0]]), 3) - (left, top) - half) / half).T)
    return bool(np.quantile(abs(reach - np.median(reach)), 0.9) < OFF_ROUND and abs(np.median(reach) - 1) < OFF_ROUND)


def _without_lines(contour: Array) -> list[Array]:
    """What an outline encloses, without the leaders and the words that touch it."""
    left, top, width, height = cv2.boundingRect(contour)
    filled = np.zeros((height + 2, width + 2), np.uint8)
    cv2.drawContours(filled, [contour], 0, (1,), cv2.FILLED, offset=(1 - left, 1 - top))
    bare = opened(filled.view(bool), (max(STROKE, min(width, height) // 14) | 1,) * 2)
    return [part + (left - 1, top - 1) for part in _large_contours(bare.view(np.uint8))]


def round_outlines(image: Array, paper: Array) -> list[Array]:
    """(n, 2) points round each mass that may be a pie. One pie may be listed twice."""
    zoom = min(LONGEST_SIDE / max(image.shape[:2]), 1.0)
    small = resized(image, max(round(image.shape[1] * zoom), 1), max(round(image.shape[0] * zoom), 1))
    ink = differences(small, paper) > INK
    whole = [part for contour in _large_contours(_closed(ink, SEAM)) for part in _without_lines(contour)]
    pieces = _large_contours(_closed(opened(ink, (STROKE, STROKE)), max(round(PULLED * max(ink.shape)), 1)))
    scale = np.array(image.shape[1::-1]) / small.shape[1::-1]
    return [(contour[:, 0] + 0.5) * scale for contour in (*whole, *pieces) if _is_round(contour)]


def _circles(points: Array) -> tuple[Array, Array]:
    """The centres and radii of the least-squares circles through sets of (..., n, 2) points."""
    terms = np.concatenate([2 * points, np.ones((*points.shape[:-1], 1))], axis=-1)
    solution = (np.linalg.pinv(terms) @ (points**2).sum(axis=-1, keepdims=True))[..., 0]
    return solution[..., :2], np.sqrt(abs(solution[..., 2] + (solution[..., :2] ** 2).sum(axis=-1)))


def _circle(outline: Array) -> Disc | None:
    """The circle that most of an outline lies on."""
    points = outline[:: len(outline) // 400 + 1]
    starts = np.arange(TRIALS) * len(points) // TRIALS
    centres, radii = _circles(points[(starts[:, None] + np.arange(3) * len(points) // 5) % len(points)])
    slack = 1 + ON_RIM * Box.around(points).width / 2
    near = abs(np.linalg.norm(points - centres[:, None], axis=2) - radii[:, None]) < slack
    on_rim = points[near[near.sum(axis=1).argmax()]]
    if len(on_rim) < 3:
        return None
    centre, radius = _circles(on_rim)
    seen = np.unique((turns_of(*(on_rim - centre).T) * DIRECTIONS).astype(int))
    return Disc(centre, np.full(2, radius + 0.5)) if len(seen) >= SUPPORT * DIRECTIONS else None


def _tilted(outline: Array) -> Disc | None:
    """The top face of a disc that is seen from the side. Its far rim is the upper edge of the outline."""
    box = Box.around(outline)
    across = (outline[:, 0] - box.centre[0]) / (box.width / 2)
    columns = np.clip(((across + 1) / 2 * DIRECTIONS).astype(int), 0, DIRECTIONS - 1)
    order = np.lexsort((outline[:, 1], columns))
    upper = order[np.unique(columns[order], return_index=True)[1]]
    upper = upper[abs(across[upper]) < 0.97]
    rise, tops = np.sqrt(1 - across[upper] ** 2), outline[upper, 1]
    line = np.polyfit(rise, tops, 1)
    misses = abs(np.polyval(line, rise) - tops)
    kept = misses <= np.quantile(misses, 0.75)
    slope, middle = np.polyfit(rise[kept], tops[kept], 1)
    if np.median(misses) > 1 + ON_RIM * box.width / 2 or not ASPECT[0] / 2 < -slope / (box.width / 2) < 0.97:
        return None
    wall = max(box.bottom - middle + slope, 0)
    lower = outline[(outline[:, 1] > middle + wall) & (abs(across) < 0.97)]
    near_rim = middle + wall - slope * np.sqrt(1 - ((lower[:, 0] - box.centre[0]) / (box.width / 2)) ** 2)
    if (
        wall > HIGHEST_WALL * box.width / 2
        or not len(lower)
        or np.median(abs(lower[:, 1] - near_rim)) > 3 * ON_RIM * box.width / 2 + 1
    ):
        return None
    return Disc(np.array([box.centre[0], middle]), np.array([box.width / 2, -slope]) + 0.5, wall=wall)


def fitted_discs(outline: Array) -> Iterator[Disc]:
    """The discs that an outline may be the edge of, still without wedges."""
    yield from filter(None, (fit(outline) for fit in (_circle, _tilted)))
