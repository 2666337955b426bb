"""Tells lines of one colour apart by their dashes, measured along the whole line and along each swatch."""

from itertools import combinations

import cv2
import numpy as np

from vizextract.geometry import Array, along, distances, runs, sample
from vizextract.matching import match, swap_costs
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.grouping import ALIKE
from vizextract.reading.kinds.lines.paths import RUN_UP, meetings
from vizextract.reading.scene.colors import APART, HUE_FEATURES, hues, rgb
from vizextract.reading.scene.track import Track, same_hue
from vizextract.reading.scene.view import View

STEP = 0.5  # pixels between samples
GAP = 0.5  # of the ink near it, below which a sample is in a gap
SOLID = 0.93  # the share of a line without gaps, from which it has no dashes
WEIGHTS = np.array([4.0, 1.0, 0.7, 1.2])  # of a pattern's parts
TRADED = Doubt("crossing_lines", "it meets a line of its colour, and its dashes do not show which way it goes on")
CLEAR = 0.25  # how much worse two lines must fit when they trade swatches


def _pattern(view: View, path: Array) -> Array:
    """The share that is inked, the logs of the long and the short dashes' lengths, and that of the ink's weight."""
    places = along(path, STEP)
    normals = np.gradient(cv2.blur(places, (1, 9), borderType=cv2.BORDER_REPLICATE), axis=0)[:, ::-1] * (1, -1)
    normals /= np.hypot(*normals.T)[:, None] + 1e-9
    ink = np.sum([sample(view.ink, places + normals * shift) for shift in range(-2, 3)], axis=0)
    strong = np.quantile(ink, 0.8) + 1
    inked = ink > GAP * strong
    lengths = [len(run) * STEP for run in runs(np.flatnonzero(inked), 1)] or [STEP]
    dashed = inked.mean() < SOLID
    long, short = np.log(np.quantile(lengths, [0.8, 0.25]).clip(1, 25)) if dashed else np.log([25, 25])
    return np.asarray(np.array([inked.mean(), long, short, np.log(strong)]) * WEIGHTS)


def _swatch_pattern(view: View, entry: int) -> Array:
    rows, columns = view.swatches[entry].grown(1).slices
    ink = view.ink[rows, columns]
    middle = rows.start + 0.5 + np.average(np.arange(len(ink)), weights=ink.sum(axis=1) ** 2 + 1e-9)
    inked = np.flatnonzero(ink.max(axis=0) >= GAP * ink.max()) + columns.start
    return _pattern(view, np.array([[inked[0] + 0.4, middle], [inked[-1] + 0.6, middle]]))


def _may_have_traded(view: View, a: Array, b: Array) -> bool:
    """Whether two lines meet, and their dashes do not clearly show that each goes on as itself."""
    for middle in (run.mean() for run in meetings(a, b)):
        parts = [line[side * (line[:, 0] - middle) > RUN_UP] for line in (a, b) for side in (-1, 1)]
        if min(map(len, parts)) > 2 * RUN_UP:
            patterns = np.array([_pattern(view, part) for part in parts])
            if swap_costs(distances(patterns[::2], patterns[1::2]) ** 2)[0, 1] < 4 * CLEAR:
                return True
    return False


def match_by_dashes(view: View, tracks: list[Track], swatches: dict[int, Array]) -> None:
    """Share out again the entries of each colour that several swatches have. `swatches` start with their colours."""
    entries = list(swatches)
    if len(entries) < 2 or not tracks:
        return
    listed = np.array([swatches[entry][:HUE_FEATURES] for entry in entries])
    looks = hues(np.array([rgb(track.color) for track in tracks]), view.paper)
    kin, nearest = distances(listed, listed) < APART / 2, distances(looks, listed).argmin(axis=1)
    for family in {tuple(np.flatnonzero(row).tolist()) for row in kin if row.sum() > 1}:
        own = [entries[index] for index in family]
        lines = [
            t for t, near in zip(tracks, nearest, strict=True) if t.entry in own or (t.entry is None and near in family)
        ]
        if not lines:
            continue
        cost = distances(
            *map(np.array, ([_pattern(view, t.points) for t in lines], [_swatch_pattern(view, e) for e in own]))
        )
        cost = cost**2 + [[CLEAR / 2 * (line.entry != entry) for entry in own] for line in lines]
        pairs = match(cost, np.inf)
        losses = swap_costs(cost[np.ix_(list(pairs), list(pairs.values()))]) + np.diag(np.full(len(pairs), np.inf))
        for line in lines:
            line.entry = None
        for (row, column), loss in zip(pairs.items(), losses.min(axis=1), strict=True):
            lines[row].entry, lines[row].margin = own[column], float(loss)
            lines[row].doubts = [ALIKE] * bool(loss < 4 * CLEAR or len(lines) != len(own))


def doubt_trades(view: View, tracks: list[Track]) -> None:
    """Doubt the bare lines of one colour that may have been traced into each other."""
    lines = [track for track in tracks if track.mark == "line" and not track.guide and track.exact is None]
    for a, b in combinations(lines, 2):
        if same_hue(a, b, view.paper) and _may_have_traded(view, along(a.points), along(b.points)):
            a.doubts, b.doubts = ([*dict.fromkeys([*line.doubts, TRADED])] for line in (a, b))
