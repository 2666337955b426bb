"""Tells lines of one colour apart by their dashes, measured along the whole line and along each swatch."""

import cv2
import numpy as np

from vizextract.geometry import Array, along, distances, runs, sample
from vizextract.matching import match, swap_costs
from vizextract.series.colors import rgb, saturated
from vizextract.series.grouping import ALIKE, APART
from vizextract.series.track import Track
from vizextract.series.view import View

STEP = 0.5  # pixels between samples
GAP = 0.5  # of the ink near it, below which a sample is in a gap
SOLID = 0.93  # the share of a line without gaps, from which it has no dashes
WEIGHTS = np.array([4.0, 1.0, 0.7, 1.2])  # of a pattern's parts
TRADED = "its dashes change along it, so it may have been confused with another line"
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


def _changes(view: View, path: Array) -> bool:
    """Whether a line's dashes differ along it, as where it has traded tails with another."""
    shares = [_pattern(view, part)[0] / WEIGHTS[0] for part in np.array_split(path, 4) if len(part) > 10]
    return bool(shares and max(shares) > SOLID and np.ptp(shares) > 0.1)


def match_by_dashes(view: View, tracks: list[Track], swatches: dict[int, Array]) -> None:
    """Share out again the entries of each colour that several swatches have. `swatches` start with their colours."""
    entries = list(swatches)
    if len(entries) < 2 or not tracks:
        return
    hues = np.array([swatches[entry][:3] for entry in entries])
    looks = saturated(np.array([rgb(track.color) for track in tracks]), view.paper)
    kin, nearest = distances(hues, hues) < APART / 2, distances(looks[:, :3], hues).argmin(axis=1)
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
            lines[row].doubts += [TRADED] * _changes(view, lines[row].points)
