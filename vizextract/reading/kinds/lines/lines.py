"""Finds lines: groups their pixels by look, then traces each along its cheapest path."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, along, dilated, distances, sample
from vizextract.reading.kinds.grouping import group, mixture
from vizextract.reading.kinds.lines.dashes import match_by_dashes
from vizextract.reading.kinds.lines.jumps import continued, pieces, relinked
from vizextract.reading.kinds.lines.paths import cheapest_path, looped, untangle
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.strokes import FLOOR, STRONG_INK, Strokes
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import OVERHANG, View

# What a step onto a pixel costs; one onto the middle of a line of the right look earns up to 1.
VOID_COST, BLANK_COST, EDGE_COST, OTHER_LINE_COST = 2.5, 0.6, 0.12, 0.03
NEAR_LINE = 11  # pixels across the band round a line in which the gaps of its dashes may lie; beyond is void
LOOK_SLACK = 0.9  # the extra squared distance from a group's centre at which a pixel is half its own
SHORTEST = 0.12  # of the plot's width: the least ink of its own that a line has
BESIDE_BEST = 0.3  # the same, as a share of the longest line of its look
MOST_OF_A_LOOK = 10
LONGEST_LEADER = 0.35  # of the plot's width
HOOK = 15  # pixels


def _costs(view: View) -> Array:
    """Of each pixel that is not the middle of a line."""
    lined = dilated(view.masks[maps.LINE], 3)
    covered = view.written | ~view.plotted | (view.masks[maps.ERROR_BAR] > FLOOR)
    inked = np.maximum(np.maximum(lined / FLOOR, view.masks[maps.MARKER]).clip(0, 1), covered * np.float32(0.7))
    void = ~dilated(covered | (inked > FLOOR) | (view.ink > STRONG_INK), NEAR_LINE)
    return np.asarray(BLANK_COST + (EDGE_COST - BLANK_COST) * inked + void * np.float32(VOID_COST - BLANK_COST))


def _trace(view: View, base: Array, points: Array, owned: Array, shortest: float) -> list[Array]:
    """Peel the lines of one look off its pixels, longest first; each is indices into `points`."""
    (columns, rows), left_over, best, least = points.astype(int).T, owned.copy(), 0.0, shortest
    cut: list[list[Array]] = []
    index = np.full(base.shape, -1, np.int32)
    index[rows, columns] = np.arange(len(points))
    while len(cut) < MOST_OF_A_LOOK and (left_over > 0.5).sum() >= least:
        cost, own = base.copy(), left_over > 0.3
        cost[rows, columns] = OTHER_LINE_COST - left_over
        top, left = rows[own].min(), columns[own].min()
        path = sample(
            index, cheapest_path(cost[top : rows[own].max() + 1, left : columns[own].max() + 1]) + (left, top)
        )
        path = path[path >= 0]
        gain = float(left_over[path].sum())
        if gain < max(least, 0.2 * len(path)):
            break
        cut.append(pieces(view, points, path))
        best = max(best, gain)
        least = max(shortest, BESIDE_BEST * best) / (3 if any(len(parts) > 1 for parts in cut) else 1)
        covered = np.zeros(base.shape, bool)
        covered[rows[path], columns[path]] = True
        left_over[dilated(covered, 5)[rows, columns]] = 0
    paths = sorted(relinked(points, [piece for path in cut for piece in path]), key=lambda path: -owned[path].sum())
    return [path for path in paths if owned[path].sum() >= max(shortest, BESIDE_BEST * owned[paths[0]].sum())]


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
        upright = (view.ink[rows, columns] > STRONG_INK).mean(axis=0)
        if (
            upright.max(initial=0) > 0.95
            and (sample(view.ink, along(np.array([start, end]))) > STRONG_INK).mean() < 0.6
        ):
            x = columns.start + 0.5 + np.flatnonzero(upright > 0.95).mean()
            course = np.insert(course, index + 1, [(x, start[1]), (x, end[1])], axis=0)
    return course


def share_on(view: View, points: Array, paths: list[Array], reach: float) -> float:
    """The share of `points` that lie within `reach` of any of the polylines."""
    near = np.zeros(view.ink.shape, np.uint8)
    corners = [cv2.approxPolyDP(path.astype(np.int32), 1, False) for path in paths]
    cv2.polylines(near, corners, False, (1,), 2 * round(reach) + 1)
    return float(sample(near, points).mean())


def _is_furniture(view: View, path: Array) -> bool:
    """Whether a path is the axis, or a short straight leader from a word."""
    ends = path[[0, -1]]
    if np.ptp(path[:, 1]) < OVERHANG > abs(path[:, 1].mean() - view.area.bottom):
        return True
    words = [view.box(text.box.grown(text.em)) for text in view.panel.with_role(Role.DIRECT, Role.OTHER)]
    short = np.ptp(ends[:, 0]) < LONGEST_LEADER * view.area.width
    return bool(short and any(word.contains(ends).any() for word in words) and share_on(view, path, [ends], 2) > 0.9)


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
    base = _costs(view)
    depth, found = cv2.distanceTransform((view.masks[maps.LINE] > 0.5).view(np.uint8), cv2.DIST_L2, 3), []
    for label, entry in enumerate(groups.entries):
        paths = _trace(view, base, points, ownership[:, label], shortest / (1 if entry is None else 3))
        paths = [_trimmed(path, gaps[path, label]) for path in paths]
        courses = looped(untangle([points[path] for path in paths], lambda at: view.traits(at)[:, maps.IDENTITY]))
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
            track.margin, track.nearest = groups.margin(label), groups.nearest(label)
            track.size = max(float(np.median(sample(depth, points[path]))) * 2 - 1, 1.0)
            track.confidence = float(sample(view.masks[maps.LINE], points[path]).mean())
            track.confusion = float(groups.unclear(features[path]).mean())
            track.mixture = mixture(features[path[::4]])
            found.append((track.entry is not None, ownership[path, label].sum(), track))
    tracks: list[Track] = []
    for listed, _, track in sorted(found, key=lambda item: item[:2], reverse=True):
        repeated = share_on(view, track.points, [other.points for other in tracks], 2) >= (0.97 if listed else 0.65)
        if not repeated and (listed or not _is_furniture(view, track.points)):
            tracks.append(track)
    tracks = continued(view, tracks)
    match_by_dashes(view, tracks, swatches)
    return tracks
