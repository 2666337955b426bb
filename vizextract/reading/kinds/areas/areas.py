"""Areas as a kind of mark: layers that stand on each other, or fills under lines."""

from itertools import combinations

import cv2
import numpy as np

from vizextract.geometry import Array, along, distances, opened, rim, sample
from vizextract.matching import match
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.areas.tints import SAME_FILL, cuts_between, flat_colors
from vizextract.reading.kinds.bars.bars import swatch_fills
from vizextract.reading.kinds.kind import Kind, Scene
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import APART, hex_color, rgb, saturated
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import FAINT_FILL, View

FILLED = 0.04  # of the plot area: the least that stacked areas cover
UNLIKE = 3 * SAME_FILL  # RGB levels from a layer's colour at which a pixel is surely not of it
SPREAD = 0.25  # of the columns: the least that a layer spans
SPANNING = 0.8  # of its points: where a stacked layer has some height
MISFIT = 0.06  # of the filled pixels: the most that may have another colour than their layer
MOST_UNLISTED = 8  # layers without a legend; more are the bands of a colour map
STRAIGHT = 0.8  # pixels by which an edge may stray from its simplified form
DEPTH = 4  # pixels from an edge to where its fill shows
UNDER = 0.6  # the share of a line with a fill on one side that makes it an area's edge
MAYBE_STACKED = Doubt(
    "stacked_areas", "it was read from the axis up, so if the areas are stacked it includes those below"
)


def _layer_colors(view: View, filled: Array) -> Array:
    """From the top down. A grid that shows through makes thin stripes of other colours, which have no flat inside."""
    colors = flat_colors(view, filled)
    colors = colors[distances(colors, view.paper[None])[:, 0] > SAME_FILL / 2]
    colors = colors[~np.tril(distances(colors, colors) < 1.5 * SAME_FILL, -1).any(axis=1)]
    near = np.linalg.norm(view.image[::2, ::4, None] - colors, axis=3) < SAME_FILL
    near &= filled[::2, ::4, None]
    present, rows = (
        near.sum(axis=0) > 2,
        (near * np.arange(len(near))[:, None, None]).sum(axis=0) / near.sum(axis=0).clip(1),
    )
    both = present[:, :, None] & present[:, None]
    below = (np.sign(rows[:, :, None] - rows[:, None]) * both).sum(axis=0) > 0
    order = np.argsort(below.sum(axis=1))
    return np.asarray(colors[order[present.sum(axis=0)[order] > SPREAD * present.any(axis=1).sum()]])


def _stacked(view: View, filled: Array) -> list[Track]:
    colors, (rows, columns) = _layer_colors(view, filled), view.area.grown(2).slices
    if not 1 < len(colors) <= max(MOST_UNLISTED, len(view.swatches) + 1):
        return []
    part = view.image[rows, columns].astype(np.float32)
    costs = np.array([np.linalg.norm(part - color, axis=2) for color in (view.paper, *colors)])
    own = np.flatnonzero(((costs[1:].min(axis=0) < SAME_FILL) & filled[rows, columns]).sum(axis=0) > DEPTH)[
        2:-2
    ]  # the sides are blurred
    if len(own) < SPREAD * view.area.width:
        return []
    blank = costs[0].clip(0, UNLIKE) * (cv2.erode(filled.view(np.uint8), None)[rows, columns] * 0.5 + 0.5)  # type: ignore[call-overload]
    cuts = cuts_between(np.array([blank, *costs[1:].clip(0, UNLIKE), blank])[:, :, own])
    layer_of = (np.arange(len(part))[:, None] >= cuts[:, None]).sum(axis=0) % len(costs)
    flat = opened(
        filled[rows, columns][:, own] & (np.take_along_axis(costs[:, :, own], layer_of[None], 0)[0] > 2 * SAME_FILL),
        (5, 5),
    )
    if flat.sum() > MISFIT * filled.sum():
        return []
    cuts = cv2.medianBlur(np.ascontiguousarray(cuts.astype(np.float32).repeat(5, axis=0)), 5)[2::5] + rows.start
    x, baseline = own + columns.start + 0.5, float(np.median(cuts[-1]))
    cuts[-1] = np.where(abs(cuts[-1] - baseline) < DEPTH, baseline, cuts[-1])
    tracks = []
    for color, top, foot in zip(colors, cuts, cuts[1:], strict=False):
        outline = cv2.approxPolyDP(np.column_stack([x, foot - top]).astype(np.float32), STRAIGHT, False)[:, 0, 0]
        edge = cv2.approxPolyDP(np.column_stack([x, top]).astype(np.float32), STRAIGHT, False)[:, 0, 0]
        at = np.searchsorted(x, np.union1d(outline, edge))
        points, bases = (np.column_stack([x[at], level[at]]) for level in (top, foot))
        tracks.append(Track("area", points, hex_color(color[None]), None, 1.0, bases))
    return tracks[::-1]


def _name_by_fills(scene: Scene, tracks: list[Track]) -> None:
    view, colors = scene.view, np.array([rgb(track.color) for track in tracks])
    if fills := swatch_fills(view, scene.taken_entries):
        listed = np.array([color for color, _ in fills.values()])
        cost = distances(saturated(colors, view.paper), saturated(listed, view.paper)) + distances(colors, listed) / 150
        for row, column in match(cost, 2 * APART).items():
            tracks[row].entry = list(fills)[column]


def _has_areas(view: View) -> bool:
    if view.fills[maps.AREA].max() < FAINT_FILL and view.prior.kind != "areas":
        return False
    return bool(view.tinted.sum() > FILLED * view.plotted.sum())


def _are_stacked(view: View, layers: list[Track]) -> bool:
    """Areas that overlap show more colours than the legend has, or colours that come and go.

    Two that never cross may be either, and there the legend's colours or the network decide.
    """
    listed = np.reshape([color for color, _ in swatch_fills(view, set()).values()], (-1, 3))
    gaps = distances(np.array([rgb(layer.color) for layer in layers]), listed).min(axis=1, initial=np.inf)
    if len(layers) == len(listed) and gaps.max() < 2 * SAME_FILL:
        return True
    if not all(np.mean(abs(layer.points - layer.bases)[:, 1] > 1) > SPANNING for layer in layers):
        return False
    stacked, filled = (view.fills[kind][view.tinted[::4, ::4]].sum() for kind in (maps.STACKED, maps.AREA))
    return bool(len(layers) > 2 or stacked > filled / 2)


def _propose(scene: Scene) -> None:
    if scene.tracks or not _has_areas(view := scene.view):
        return
    outside, listed = np.median(rim(view.image), axis=0), [color for color, _ in swatch_fills(view, set()).values()]
    if any(abs(color - view.paper).max() < 2 * SAME_FILL < abs(color - outside).max() for color in listed):
        scene.view = view = view.on_paper(outside)  # the topmost area fills the plot
    if (layers := _stacked(view, view.tinted)) and _are_stacked(view, layers):
        _name_by_fills(scene, layers)
        scene.tracks += layers


def fill_lines(scene: Scene) -> None:
    """A line with an area's fill beneath it is that area's edge."""
    view, areas = scene.view, []
    if not _has_areas(view):
        return
    filled = view.tinted
    for track in (track for track in scene.tracks if track.mark == "line"):
        path = along(track.points, 3)
        above, below = (path + (0, way * (track.size / 2 + DEPTH)) for way in (-1, 1))
        step = abs(sample(view.image, above).astype(int) - sample(view.image, below)).max(axis=1) > SAME_FILL
        inside = sample(filled, below) & step
        floor = np.column_stack([path[:, 0], np.full(len(path), filled.sum(axis=1).nonzero()[0][-1] - DEPTH)])
        down_to_the_foot = sample(filled, np.linspace(below, floor, 8)).mean() > 0.9
        if inside.mean() > UNDER and down_to_the_foot:
            alone = inside & ~sample(filled, above - (0, DEPTH))
            track.color = hex_color(sample(view.image, below[alone if alone.sum() > 5 else inside]))
            track.mark, track.guide, track.doubts = "area", False, []
            areas.append(track)
    if areas and all(track.entry is None for track in areas):
        _name_by_fills(scene, areas)
    crossing = any(
        np.ptp(np.sign(np.interp(a.points[:, 0], *b.points.T) - a.points[:, 1])) > 1 for a, b in combinations(areas, 2)
    )
    for track in areas if len(areas) > 1 and not crossing else ():
        track.doubts.append(MAYBE_STACKED)


def _redraw(mask: Array, view: View, track: Track, horizontal: bool) -> None:
    if track.bases is None:  # its sides and foot, but not the edges of areas in front of it
        feet = np.column_stack([track.points[[0, -1], 0], np.full(2, view.area.bottom)])
        outline = np.vstack([feet[0], track.points, feet[1]])
    else:
        outline = np.vstack([track.points, track.bases[::-1]])
    cv2.polylines(mask, [outline.astype(np.int32)], True, (1,), round(track.size) + 3)


AREAS = Kind("areas", ("area",), _propose, _redraw)
