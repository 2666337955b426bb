"""Bands round lines, as error bars at each point. Lengths are in pixels of the view."""

from itertools import product

import cv2
import numpy as np

from vizextract.geometry import Array, along, distances, sample
from vizextract.reading.kinds.areas.tints import flat_colors
from vizextract.reading.kinds.kind import Scene
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import rgb
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import PALEST, View

IN_BAND = 0.6  # the share of a line that lies in a band, from which it has one
MOST_BANDS = 5
DEPTH = 4  # from the border of a tint to where it shows
STEP = 10  # between the points of a line that has a band
BESIDE = 2.5  # from a riser to where the band of its tread is measured
OPACITIES = np.linspace(0.06, 0.5, 23)


def _mixtures(view: View, tracks: list[Track], opacity: float) -> tuple[Array, Array]:
    """Each choice of the tracks, and the colour that their bands make together."""
    choices = np.array(list(product((0, 1), repeat=len(tracks))))
    colors = np.tile(view.paper, (len(choices), 1))
    for track, chosen in zip(tracks, choices.T, strict=True):
        colors += (rgb(track.color) - colors) * opacity * chosen[:, None]
    return choices, colors


def _covers(view: View, tracks: list[Track], banded: Array) -> Array:
    """For each track, how much each pixel speaks for its band, from -1 to 1. Lines and words say nothing."""
    flat = flat_colors(view, banded)
    flat = flat if len(flat) else view.paper[None]
    if len(tracks) == 1:
        choices, colors = np.array([[0], [1]]), np.array([view.paper, flat[distances(flat, view.paper[None]).argmax()]])
    else:
        options = [_mixtures(view, tracks, opacity) for opacity in OPACITIES]
        choices, colors = min(options, key=lambda option: distances(flat, option[1]).min(axis=1).sum())
    gaps = distances(view.image.reshape(-1, 3).astype(np.float32), colors.astype(np.float32))
    votes = (choices[gaps.argmin(axis=1)] * 2.0 - 1) * (gaps.min(axis=1) < 30)[:, None]
    votes = votes.T.reshape(-1, *banded.shape) * (view.masks[maps.LINE] < 0.5)
    return np.asarray(np.where(cv2.dilate(banded.view(np.uint8), np.ones((7, 7), np.uint8)), votes, -1))


def _edges(cover: Array, x: Array, y: Array) -> Array:
    """(n, 2) rows at which a band ends above and below some places."""
    columns = cover[:, x.astype(int).clip(0, cover.shape[1] - 1)]
    sums, rows = np.pad(columns.cumsum(axis=0), ((1, 0), (0, 0))), np.arange(len(cover) + 1)[:, None]
    top = np.where(rows <= y, sums - rows * 1e-3, np.inf).argmin(axis=0)
    return np.column_stack([top, np.where(rows >= y, sums - rows * 1e-3, -np.inf).argmax(axis=0)]).astype(float)


def _has_band(view: View, track: Track) -> bool:
    """Whether a tint lies on both sides of a line, and ends within the plot."""
    path = along(track.points, 4)
    sides = np.array([sample(view.tinted, path + (0, way * (track.size / 2 + 3))) for way in (-1, 1)])
    ends = [np.column_stack([path[:, 0], np.full(len(path), row)]) for row in view.area.grown(-4)[1::2]]
    unbounded = np.minimum(*(sample(view.tinted, own) for own in ends)).mean() > 1 - IN_BAND
    return bool(sides.any(axis=0).mean() > IN_BAND and sides.all(axis=0).mean() > IN_BAND / 2 and not unbounded)


def _is_edge(view: View, track: Track) -> bool:
    """Whether an unlisted line is only the border of a tint."""
    path = along(track.points, 4)
    here, above, below = (sample(view.ink, path + (0, way * DEPTH)) for way in (0, -1, 1))
    return bool(track.entry is None and np.mean(here < np.maximum(above, below) + PALEST) > IN_BAND)


def read_bands(scene: Scene) -> None:
    view = scene.view
    lines = [track for track in scene.tracks if track.mark.startswith("line") and track.y_errors is None]
    if not lines or any(track.mark in ("area", "bar") for track in scene.tracks) or not view.tinted.any():
        return
    edges = [track for track in lines if track.mark == "line" and _is_edge(view, track)]
    lines, banded = [track for track in lines if track not in edges and _has_band(view, track)], view.tinted
    scene.tracks = [track for track in scene.tracks if not (lines and track in edges)]
    if not 0 < len(lines) <= MOST_BANDS:
        return
    for track, cover in zip(lines, _covers(view, lines, banded), strict=True):
        if track.mark == "line" and not track.stepped and (np.diff(track.points[:, 0]) > 0).all():
            x = np.union1d(track.points[:, 0], np.arange(track.points[0, 0], track.points[-1, 0], STEP))
            track.points = np.column_stack([x, np.interp(x, *track.points.T)])
        x, y = track.points.T
        rises = np.diff(x) < 1
        x = (x + BESIDE * (np.r_[False, rises] * 1.0 - np.r_[rises, False])).clip(x[0] + BESIDE, x[-1] - BESIDE)
        track.y_errors, track.banded = _edges(cover, x, y), True
