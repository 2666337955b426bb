"""Finds all the markers that look like one.

The mark network may have missed them, so the clicked marker also serves as a template. The places that match it join
the network's own candidates, and the glyph network then says which of them all have the clicked marker's look.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vizextract.geometry import Array, distances, peaks, sample
from vizextract.networks import Models
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.markers import FLOOR, Markers, detect
from vizextract.reading.scene.view import View

REACH = 9  # pixels of the view within which a click finds its marker
LARGEST = 40  # pixels of the view across a marker
FAINTEST = 30  # RGB levels from the paper
BLUR = 0.8  # pixels of the view; it hides the differences between two prints of one marker
TEMPLATE = 0.65  # of a marker's size: the radius of its template
SAME, SIMILAR = 0.1, 0.45  # a place's squared difference from the template, as a share of the template's ink
FEWEST, MOST = 3, 15  # matches whose median is a better template
LIKE, LIKE_IF_SAME = 1.05, 1.4  # distances between the features of one series' markers
CROWDED = 0.4  # of a marker's size: two places that are nearer are one marker
VOUCHED = 0.9  # the chance of a centre that a template's match is given


@dataclass(frozen=True)
class Found:
    """In pixels of the image. The clicked marker comes first."""

    points: Array
    size: float
    color: str


def _blob(view: View, at: Array) -> tuple[Array, float] | None:
    """The centre and the size of the ink at a place, without the lines that run through it."""
    left, top = np.maximum(at.astype(int) - LARGEST, 0)
    ink, place = view.ink[top : top + 2 * LARGEST, left : left + 2 * LARGEST], at - (left, top)
    rows, columns = np.asarray(np.indices(ink.shape))
    away = np.hypot(columns + 0.5 - place[0], rows + 0.5 - place[1])
    if (strongest := ink[away < REACH].max(initial=0)) < FAINTEST:
        return None
    _, parts, facts, _ = cv2.connectedComponentsWithStats((ink < strongest / 2).view(np.uint8), connectivity=4)
    is_hole = facts[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) < LARGEST / 2
    solid = (ink >= strongest / 2) | is_hole[parts]
    depth = cv2.distanceTransform(solid.view(np.uint8), cv2.DIST_L2, 5)
    deepest = divmod(int(np.where(away < REACH, depth - away / REACH, -np.inf).argmax()), ink.shape[1])
    if depth[deepest] > LARGEST / 2:  # it is a fill
        return None
    parts = cv2.connectedComponents(solid.view(np.uint8))[1]
    own = parts == parts[deepest]
    if max(np.ptp(rows[own]), np.ptp(columns[own])) > LARGEST / 2:  # it hangs on a line
        side = int(depth[deepest]) | 1
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
        own = cv2.morphologyEx(own.view(np.uint8), cv2.MORPH_OPEN, disc).view(bool)
        own &= np.hypot(rows - deepest[0], columns - deepest[1]) < 1.5 * depth[deepest] + 1
    if not own.any():
        return None
    ends = np.array([[places.min(), places.max() + 1] for places in (columns[own], rows[own])])
    return ends.mean(axis=1) + (left, top), float(np.ptp(ends, axis=1).max())


def _clicked(view: View, markers: Markers, at: Array) -> tuple[Array, float] | None:
    likely = markers[markers.chances > FLOOR]
    away = np.hypot(*(likely.points - at).T)
    if len(likely) and away.min() < max(likely.sizes[away.argmin()] * TEMPLATE, REACH / 2):
        return likely.points[away.argmin()], float(likely.sizes[away.argmin()])
    return _blob(view, at)


def _misfits(view: View, centre: Array, size: float) -> Array:
    """How unlike the marker at `centre` each pixel's surroundings are. The template is refined once, by its matches."""
    radius = int(np.ceil(TEMPLATE * size)) + 1
    side = 2 * radius + 1
    ink = cv2.GaussianBlur(view.image.astype(np.float32) - view.paper, (0, 0), BLUR)
    padded = cv2.copyMakeBorder(ink, radius, radius, radius, radius, cv2.BORDER_CONSTANT)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)).astype(np.float32)

    def compared(places: Array) -> Array:
        patches = [cv2.getRectSubPix(ink, (side, side), (x - 0.5, y - 0.5)) for x, y in places.tolist()]
        template = np.median(patches, axis=0).astype(np.float32)
        squares = cv2.matchTemplate(padded, template, cv2.TM_SQDIFF, mask=disc)
        return np.asarray(squares / ((template**2).sum(axis=2) * disc).sum().clip(1))

    first = compared(centre[None])
    best = _matches(view, first, size, SIMILAR / 2)[:MOST]
    return np.minimum(first, compared(best)) if len(best) >= FEWEST else first


def _matches(view: View, misfits: Array, size: float, most: float) -> Array:
    """The (n, 2) places that fit best among their neighbours, the best first, to a fraction of a pixel."""
    rows, columns = peaks(np.where(view.plotted, -misfits, -np.inf).astype(np.float32), -most, int(size / 2) | 1)
    padded, steps = np.pad(misfits, 1, mode="edge"), []
    for down, across in (0, 1), (1, 0):
        before, here, after = (padded[rows + 1 + way * down, columns + 1 + way * across] for way in (-1, 0, 1))
        steps.append(((before - after) / (2 * (before + after - 2 * here) + 1e-9)).clip(-0.5, 0.5))
    return np.asarray(
        (np.column_stack([columns, rows]) + 0.5 + np.column_stack(steps))[misfits[rows, columns].argsort()]
    )


def _with_centres(view: View, points: Array, size: float) -> View:
    """The view as though the mark network had seen markers of one size at these places too."""
    fine, coarse = view.fine.copy(), view.coarse.copy()
    cells = np.minimum((points / 2).astype(int), np.array(fine.shape[:0:-1]) - 1)
    columns, rows = cells.T
    fine[maps.CENTRE, rows, columns] = VOUCHED
    fine[maps.OFFSET][:, rows, columns] = (points / 2 - 0.5 - cells).T
    coarse[maps.LOG_SIZE] = np.log(size / maps.USUAL_MARKER)
    return replace(view, fine=fine, coarse=coarse)


def _apart(points: Array, gap: float) -> Array:
    """Which points have no earlier one that is kept within `gap`."""
    kept = np.ones(len(points), bool)
    for index, point in enumerate(points):
        if kept[index]:
            kept[index + 1 :] &= np.hypot(*(points[index + 1 :] - point).T) > gap
    return kept


def find_alike(view: View, at: Array, models: Models) -> Found | None:
    """None where no marker lies at that pixel of the image."""
    seen = detect(view, models)
    if not (clicked := _clicked(view, seen, view.to_view(at))):
        return None
    centre, size = clicked
    misfits, sure = _misfits(view, centre, size), seen.points[seen.chances > FLOOR]
    matches = np.vstack([centre, _matches(view, misfits, size, SIMILAR)])
    unseen = matches[distances(matches, sure).min(axis=1, initial=np.inf) > CROWDED * size]
    markers = detect(_with_centres(view, unseen, size), models)
    if not len(markers):
        return None
    own = int(np.hypot(*(markers.points - centre).T).argmin())
    misfit = sample(cv2.erode(misfits, np.ones((3, 3), np.uint8)), markers.points)
    was_seen = distances(markers.points, sure).min(axis=1, initial=np.inf) < CROWDED * size
    is_data = sample(view.plotted, markers.points) & (
        was_seen | (markers.convincing & (misfit < SIMILAR)) | (misfit < SAME)
    )
    look = markers.features[own]
    for _ in range(2):  # the clicked marker may be crossed by a line, and those like it give a truer look
        unlike = distances(markers.features, look[None])[:, 0]
        alike = is_data & (unlike < np.where(misfit < SAME, LIKE_IF_SAME, LIKE))
        alike[own] = True
        look = np.median(markers.features[alike], axis=0)
    order = [own, *(index for index in np.argsort(misfit) if alike[index] and index != own)]
    points = markers.points[order][_apart(markers.points[order], CROWDED * size)]
    return Found(view.to_image(points), size / float(view.zoom.mean()), hex_color(markers.colors[alike]))
