"""Measures the error bars of markers, bars and lines. Lengths are in pixels of the view."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from vizextract.geometry import Array, distances, sample
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.crossbars import stemmed
from vizextract.reading.kinds.grouping import APART
from vizextract.reading.kinds.stems import CONTRAST, FAINT, GAP, LIKELY, End, has_stem, stem_ends
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hues, rgb
from vizextract.reading.scene.track import Track, same_hue
from vizextract.reading.scene.view import View

USUAL = 0.5  # a series has error bars when this share of its points do
MOST_POINTS = 100  # among more, error bars cannot be told apart
ON_BAR = 1.5  # how much of a stem a bar's own outline covers
SYMMETRIC = GAP / 2
MOSTLY_CLEAR = 0.6  # the share of a series' bars with a clear end, from which the unclear ends are just left out
LEFT_OUT = "the ends of error bars that overlap other marks are left out"
WAYS = np.array([-1, 1])
TANGLED = Doubt("tangled_error_bars", "some of its error bars overlap other marks, so their ends are uncertain")


@dataclass(frozen=True)
class _Stems:
    """The strokes that leave one series' `points` along an axis of the picture."""

    view: View
    track: Track
    others: list[Track]
    points: Array
    axis: int

    @property
    def hidden(self) -> float:
        """How much of a stem the mark itself covers."""
        return ON_BAR if self.track.mark == "bar" else self.track.size / 2

    def _own(self, ends: list[End]) -> list[End]:
        """Those ends that do not have another series' colour."""
        if len(ends) < 2 or not self.others or self.track.mark == "bar":
            return ends
        looks = hues(np.array([rgb(one.color) for one in (self.track, *self.others)]), self.view.paper)
        gaps = distances(hues(np.array([end.color for end in ends]), self.view.paper), looks)
        foreign = (gaps[:, 1:].min(axis=1) < APART) & (gaps[:, 0] > gaps[:, 1:].min(axis=1) + APART / 2)
        return [end for end, theirs in zip(ends, foreign, strict=True) if not theirs] or ends

    def _ends(self, point: Array, way: int, least: float) -> list[float]:
        ends = stem_ends(self.view, point, np.eye(2)[self.axis] * way, self.hidden, least)
        return [end.reach for end in self._own(ends)]

    def _choice(self, point: Array, least: float) -> tuple[float, ...]:
        """Both reaches, then how many each was chosen from. Of several on a stem, the most symmetric pair is taken."""
        sides = [self._ends(point, way, least) for way in WAYS]
        for ends, opposite, way in zip(sides, sides[::-1], WAYS, strict=True):
            if opposite and not any(abs(a - b) < SYMMETRIC for a, b in product(*sides)):  # a faint end may mirror it
                faint = self._ends(point, way, FAINT)
                ends += [reach for reach in faint if min(abs(reach - other) for other in opposite) < SYMMETRIC]
        pairs = sorted(product(*sides), key=lambda pair: abs(pair[0] - pair[1]) + 0.03 * sum(pair))
        return *(pairs[0] if pairs else (min(ends, default=np.nan) for ends in sides)), *map(len, sides)

    def measured(self, least: float, share: float) -> Array:
        """An (n, 4) table of `_choice`, for strokes of the `least` contrast, if that `share` of the points have any."""
        direction, table = np.eye(2)[self.axis], np.full((len(self.points), 4), np.nan)
        found = np.any([has_stem(self.view, self.points, direction * way, self.hidden, least) for way in WAYS], axis=0)
        for index in np.flatnonzero(found) if found.mean() >= share else ():
            table[index] = self._choice(self.points[index], least)
        if self.track.bases is not None:  # a thin bar is itself a stroke from its tip
            outward = (self.points > self.track.bases)[:, self.axis].astype(int)
            table[np.isnan(table[np.arange(len(table)), outward])] = np.nan
        return table

    def are_error_bars(self, reaches: Array, share: float) -> bool:
        """Steep lines, grid lines and neighbours give strokes too. Error bars are seen as such, or are all alike."""
        rows, sides = np.nonzero(np.isfinite(reaches))
        if len(set(rows)) < max(share * len(reaches), min(2, len(reaches))):
            return False
        steps = WAYS[sides] * (self.hidden + (reaches[rows, sides] - self.hidden) * np.array([[0.3], [0.7]]))
        probes = self.points[rows] + steps[..., None] * np.eye(2)[self.axis]
        seen, lined = (sample(self.view.masks[kind], probes).mean() for kind in (maps.ERROR_BAR, maps.LINE))
        alike = _symmetric(reaches).mean() > 0.6 or np.isfinite(reaches).mean(axis=0).max() > 0.85
        return bool(seen > max(lined, LIKELY) or (lined < LIKELY and alike))

    def unclear(self, table: Array) -> Array:
        """Which of the (n, 2) ends may be something else's: one of several, beyond another mark, or on the frame."""
        reaches, across = table[:, :2], self.points[:, 1 - self.axis, None]
        rivals = [one for one in self.others if not one.guide and same_hue(one, self.track, self.view.paper)]
        marks = np.vstack([np.empty((0, 2)), *(rival.points for rival in rivals)])
        offsets = (marks[:, self.axis] - self.points[:, self.axis, None])[:, None] * WAYS[:, None]
        in_line = (abs(marks[:, 1 - self.axis] - across) < GAP)[:, None]
        shared = (in_line & (offsets > 0) & (offsets < reaches[..., None])).any(axis=2)
        framed = abs(across - self.view.area[1 - self.axis :: 2]).min(axis=1, keepdims=True) < GAP
        both = np.isfinite(reaches.sum(axis=1))
        lone = ~both[:, None] & (both.sum() > np.isfinite(reaches).any(axis=1).sum() / 2)
        suspect = (table[:, 2:] > 1) | shared | (framed & lone)
        return np.asarray(np.isfinite(reaches) & suspect & ~_symmetric(reaches)[:, None])


def _symmetric(reaches: Array) -> Array:
    return np.asarray(abs(reaches[:, 0] - reaches[:, 1]) < SYMMETRIC)


def _record(stems: _Stems, table: Array) -> None:
    """Give the track its ends. Those that are unclear are left out, or where most are, all are doubted."""
    track, unclear = stems.track, stems.unclear(table)
    ends = stems.points[:, stems.axis, None] + table[:, :2] * WAYS
    found = np.isfinite(ends)
    if (found & ~unclear).any(axis=1).sum() < MOSTLY_CLEAR * found.any(axis=1).sum():
        track.doubts.append(TANGLED)
    elif unclear.any():
        ends[unclear] = np.nan
        track.notes = (*track.notes, LEFT_OUT)
    track.points = stems.points
    setattr(track, "xy"[stems.axis] + "_errors", ends)


def _all_stems(view: View, tracks: list[Track], axis: int, horizontal: bool) -> list[_Stems]:
    found = []
    for track in tracks:
        lengthwise = axis != horizontal or track.mark not in ("bar", "line")
        if lengthwise and track.mark != "box" and not track.guide and len(track.points) <= MOST_POINTS:
            points = stemmed(view, track.points, track.size) if track.mark == "line" else track.points
            if points is not None:
                others = [other for other in tracks if other is not track]
                found.append(_Stems(view, track, others, points if track.exact is None else track.points, axis))
    return found


def measure_error_bars(view: View, tracks: list[Track], horizontal: bool) -> None:
    """Fill in `x_errors` and `y_errors`, which here mean across and down the picture.

    Once one series has error bars, fewer and fainter strokes count in all of them.
    """
    for axis in (0, 1):
        series = _all_stems(view, tracks, axis, horizontal)
        tables = [stems.measured(CONTRAST, USUAL) for stems in series]
        if any(stems.are_error_bars(table[:, :2], USUAL) for stems, table in zip(series, tables, strict=True)):
            for stems, table in zip(series, tables, strict=True):
                if (bare := np.isnan(table[:, :2]).all(axis=1)).any():
                    faint = stems.measured(FAINT, 0)
                    table = np.where((bare & _symmetric(faint))[:, None], faint, table)
                if stems.are_error_bars(table[:, :2], USUAL / 2):
                    _record(stems, table)
