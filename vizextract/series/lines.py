"""Finds lines: groups their pixels by look, then traces each along its cheapest path."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, along, dilated, distances, sample
from vizextract.series import maps
from vizextract.series.colors import hex_color
from vizextract.series.dashes import match_by_dashes
from vizextract.series.grouping import group
from vizextract.series.paths import cheapest_path, looped, untangle
from vizextract.series.strokes import FLOOR, Strokes
from vizextract.series.track import Track
from vizextract.series.view import OVERHANG, View

# What a step onto a pixel costs; one onto the middle of a line of the right look earns up to 1.
BLANK_COST, EDGE_COST, OTHER_LINE_COST = 0.6, 0.12, 0.03
LOOK_SLACK = 0.9  # the extra squared distance from a group's centre at which a pixel is half its own
SHORTEST = 0.12  # of the plot's width: the least ink of its own that a line has
MOST_OF_A_LOOK = 10
HOOK = 15  # pixels
STEP_INK = 90  # RGB levels from the paper
FILL_DEPTH, FILL_TINT = 3, 30  # pixels from a line to where its fill shows, and RGB levels by which that differs


def _trace(base: Array, points: Array, ownership: Array, shortest: float) -> list[Array]:
    """Peel the lines of one look off its pixels, longest first; each is indices into `points`."""
    (columns, rows), ownership, best = points.astype(int).T, ownership.copy(), 0.0
    paths: list[Array] = []
    index = np.full(base.shape, -1)
    index[rows, columns] = np.arange(len(points))
    while len(paths) < MOST_OF_A_LOOK and (ownership > 0.5).sum() >= max(shortest, 0.3 * best):
        cost, own = base.copy(), ownership > 0.3
        cost[rows, columns] = OTHER_LINE_COST - ownership
        top, left = rows[own].min(), columns[own].min()
        pixels = cheapest_path(cost[top : rows[own].max() + 1, left : columns[own].max() + 1]) + (left, top)
        path = sample(index, pixels)
        path = path[path >= 0]
        gain = float(ownership[path].sum())
        if gain < max(shortest, 0.3 * best, 0.2 * len(path)):
            break
        paths.append(path)
        best = max(best, gain)
        covered = np.zeros(base.shape, bool)
        covered[rows[path], columns[path]] = True
        ownership[dilated(covered, 5)[rows, columns]] = 0
    return paths


def _trimmed(path: Array, gaps: Array) -> Array:
    """A path without the hooks by which its ends run on along an axis or a word. `gaps` are from its look, squared."""
    own = np.flatnonzero(gaps < max(2.5 * np.quantile(gaps, 0.7), LOOK_SLACK))
    return path[min(own[0], HOOK) : max(own[-1] + 1, len(path) - HOOK)] if len(path) > 3 * HOOK else path


def _squared(view: View, course: Array) -> Array:
    """A course with corners where it skips the upright stroke of a step, which the network takes for a rule."""
    for index in np.flatnonzero(abs(np.diff(course[:, 1])) > HOOK / 2)[::-1]:
        start, end = course[index : index + 2]
        rows, columns = (
            Box.around(course[index : index + 2]).slices[0],
            slice(max(int(start[0]) - 2, 0), int(end[0]) + 3),
        )
        upright = (view.ink[rows, columns] > STEP_INK).mean(axis=0)
        if upright.max(initial=0) > 0.95 and (sample(view.ink, along(np.array([start, end]))) > STEP_INK).mean() < 0.6:
            x = columns.start + 0.5 + np.flatnonzero(upright > 0.95).mean()
            course = np.insert(course, index + 1, [(x, start[1]), (x, end[1])], axis=0)
    return course


def _near(shape: tuple[int, ...], path: Array, reach: int) -> Array:
    mask = np.zeros(shape, np.uint8)
    cv2.polylines(mask, [path.astype(np.int32)], False, (1,), 2 * reach + 1)
    return mask.view(bool)


def share_on(view: View, points: Array, paths: list[Array], reach: float) -> float:
    """The share of `points` that lie within `reach` of any of the polylines."""
    masks = [sample(_near(view.plotted.shape, path, round(reach)), points) for path in paths]
    return float(np.any(masks, axis=0).mean()) if masks else 0.0


def doubt_stacked_areas(view: View, tracks: list[Track]) -> None:
    """Areas that are stacked look like areas that hide each other, and only the drawer knows which they are."""

    def filled(track: Track) -> bool:
        path = along(track.points, 4)
        below, above = (sample(view.image, path + (0, way * (track.size + FILL_DEPTH))) for way in (1, -1))
        tinted = np.linalg.norm(below - view.paper, axis=1) > FILL_TINT
        return bool((tinted & (abs(below.astype(int) - above).sum(axis=1) > FILL_TINT)).mean() > 0.7)

    areas = [track for track in tracks if track.mark.startswith("line") and filled(track)]
    for track in areas if len(areas) > 1 else ():
        track.doubts.append("it is the top of an area, so if the areas are stacked its values include those below")


def line_tracks(view: View, strokes: Strokes, swatches: dict[int, Array]) -> list[Track]:
    """Lines with every pixel of their paths as points."""
    inside, shortest = sample(view.plotted, strokes.points), SHORTEST * view.area.width
    points, colors, features = strokes.points[inside], strokes.colors[inside], strokes.features[inside]
    bare = sample(view.masks[maps.MARKER], points) < 0.5
    if bare.sum() < shortest:
        return []
    groups = group(features[bare], swatches, max(2 * shortest, 0.04 * bare.sum()), view.prior, "lines")
    gaps = distances(features, groups.centres) ** 2
    ownership = 0.5 ** ((gaps - gaps.min(axis=1, keepdims=True)) / LOOK_SLACK)
    inked = np.maximum(dilated(view.masks[maps.LINE], 3) / FLOOR, view.masks[maps.MARKER]).clip(0, 1)
    base = (
        BLANK_COST
        + (EDGE_COST - BLANK_COST)
        * np.maximum(inked, 0.7 * (view.written | ~view.plotted | (view.masks[maps.ERROR_BAR] > FLOOR)))
    ).astype(np.float32)

    depth, found = cv2.distanceTransform((view.masks[maps.LINE] > 0.5).view(np.uint8), cv2.DIST_L2, 3), []
    for label, entry in enumerate(groups.entries):
        paths = _trace(base, points, ownership[:, label], shortest / (1 if entry is None else 3))
        paths = [_trimmed(path, gaps[path, label]) for path in paths]
        courses = looped(untangle([points[path] for path in paths]))
        for rank, (path, course) in enumerate(zip(paths, courses, strict=True)):
            if course is None:
                continue
            own = path[ownership[path, label] >= np.median(ownership[path, label])]
            track = Track(
                "line",
                _squared(view, course),
                hex_color(colors[own]),
                None if rank else entry,
                doubts=groups.doubts(label),
            )
            track.margin = groups.margin(label)
            track.size = float(np.median(sample(depth, points[path]))) * 2 - 1
            track.sureness = float(sample(view.masks[maps.LINE], points[path]).mean())
            track.confusion = float(groups.unclear(features[path]).mean())
            found.append((track.entry is not None, ownership[path, label].sum(), track))
    tracks: list[Track] = []
    for listed, _, track in sorted(found, key=lambda item: item[:2], reverse=True):
        axis = not listed and np.ptp(track.points[:, 1]) < OVERHANG > abs(track.points[:, 1].mean() - view.area.bottom)
        if not axis and share_on(view, track.points, [other.points for other in tracks], 2) < (
            0.97 if listed else 0.65
        ):
            tracks.append(track)
    match_by_dashes(view, tracks, swatches)
    return tracks
