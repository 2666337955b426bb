"""Matches a model's series to the tracks that were found locally, and its points to their marks.

Distances are in units of a model's usual error, so that it may be further off in x than in y.
"""

from dataclasses import dataclass, field

import numpy as np

from vizextract.geometry import Array, along, distances
from vizextract.llm.forms import ReadSeries
from vizextract.llm.placing import Placing
from vizextract.llm.texts import likeness
from vizextract.matching import match
from vizextract.reading.scene.track import Track

REACH = 3.5  # from a point to its mark
APART = 0.7  # of that reach: the mean distance from which a series and a track are strangers
OTHER_NAME, OTHER_KIND = 0.08, 0.15  # what these add to that share
OTHER_TRACK = 2.0  # what a mark of another series' track is further away by
NAMESAKES = 0.99  # of `APART`: the most that two series of one name are apart, so that they can always be paired
STEP = 0.2  # between the samples of a line
MOST_COMPARED = 2000  # points of a series or a track, when the two are only being compared


@dataclass(eq=False)
class Snapped:
    """One series of the model's. `marks` are those that it has, each as a track and a place in it."""

    read: ReadSeries
    pixels: Array
    track: Track | None = None
    marks: list[tuple[Track, int]] = field(default_factory=list)
    new: list[int] = field(default_factory=list)  # its points that stand where nothing was found
    landed: int = 0  # how many of its points lie on a mark or a line

    @property
    def is_curve(self) -> bool:
        """Whether either reader sees a bare line, whose points are only samples."""
        marks = {self.read.mark, *([self.track.mark] if self.track else [])}
        return "line" in marks and marks <= {"line", "line+marker"}


def _ink(points: Array, mark: str) -> Array:
    ink = along(points, STEP) if mark.startswith("line") and len(points) > 1 else points
    return ink[:: len(ink) // MOST_COMPARED + 1]


def on_line(points: Array, track: Track, placing: Placing) -> Array:
    """Which of a model's points can be meant to lie on a traced line."""
    return np.asarray(distances(points / placing.error, _ink(track.points / placing.error, "line")).min(axis=1) < REACH)


def _kind(mark: str) -> str:
    return "marker" if mark in ("scatter", "line+marker") else mark


def _strangeness(series: Snapped, track: Track, placing: Placing) -> float:
    if (series.read.mark == "bar") != (track.mark == "bar"):
        return np.inf
    ours, theirs = placing.comparable(track) / placing.error, series.pixels / placing.error
    there = distances(_ink(theirs, "scatter"), _ink(ours, track.mark)).min(axis=1)
    back = distances(_ink(ours, "scatter"), _ink(theirs, series.read.mark)).min(axis=1)
    gap = float(there.clip(max=REACH).mean() + back.clip(max=REACH).mean()) / 2 / REACH
    named_alike = likeness(series.read.name, track.name) == 1
    gap += OTHER_NAME * (not named_alike) + OTHER_KIND * (_kind(series.read.mark) != _kind(track.mark))
    return min(gap, NAMESAKES * APART) if named_alike else gap


def _pair(series: list[Snapped], tracks: list[Track], placing: Placing) -> None:
    cost = np.reshape([_strangeness(one, track, placing) for one in series for track in tracks], (-1, len(tracks)))
    only_pair = len(series) == 1 == sum(not track.guide for track in tracks)
    for row, column in match(cost, np.inf if only_pair else APART).items():
        series[row].track = tracks[column]


def _snap_curve(series: Snapped, placing: Placing) -> None:
    """The traced line stands, as it has the bends that the model rounds off. Only its ends can be continued."""
    if series.track is None:
        series.new = list(range(len(series.pixels)))
        return
    trace, x = series.track.points, series.pixels[:, placing.x]
    near = on_line(series.pixels, series.track, placing)
    beyond = (x < trace[:, placing.x].min()) | (x > trace[:, placing.x].max())
    series.landed, series.new = int(near.sum()), np.flatnonzero(beyond & ~near).tolist()
    series.marks = [(series.track, index) for index in range(len(trace))]


def _snap_marks(series: list[Snapped], tracks: list[Track], placing: Placing) -> None:
    """One point to one mark. A marker may go to another series than it was grouped with; a bar may not."""
    points = [(one, index) for one in series for index in range(len(one.pixels))]
    marks = [(track, index) for track in tracks for index in range(len(track.points))]
    theirs = np.vstack([np.empty((0, 2)), *(one.pixels for one in series)]) / placing.error
    ours = np.vstack([np.empty((0, 2)), *map(placing.comparable, tracks)]) / placing.error

    def extra(one: Snapped, track: Track) -> float:
        movable = _kind(one.read.mark) == _kind(track.mark) == "marker"
        return 0 if one.track is track else OTHER_TRACK**2 if movable else np.inf

    extras = np.reshape([extra(one, track) for one in series for track in tracks], (len(series), len(tracks)))
    extras = extras.repeat([len(one.pixels) for one in series], 0).repeat([len(one.points) for one in tracks], 1)
    pairs = match(distances(theirs, ours) ** 2 + extras, REACH**2)
    loose = [row for row in range(len(points)) if row not in pairs]
    free = sorted(set(range(len(marks))) - set(pairs.values()))
    # Where its own track has a mark to spare, the nearest loose point is a misreading of that, and no new point.
    gaps = abs(theirs[loose, placing.x, None] - ours[free, placing.x])
    misread = {loose[row] for row in match(np.where(extras[np.ix_(loose, free)], np.inf, gaps))}
    for row, (one, index) in enumerate(points):
        if row in pairs:
            one.marks.append(marks[pairs[row]])
            one.landed += 1
        elif row not in misread:
            one.new.append(index)
    for one in series:
        one.marks += [marks[column] for column in free if marks[column][0] is one.track]


def snap(read: list[ReadSeries], tracks: list[Track], placing: Placing) -> list[Snapped]:
    series = [Snapped(one, placing.pixels(one)) for one in read]
    placed = [one for one in series if len(one.pixels)]
    _pair(placed, tracks, placing)
    curves = [one for one in placed if one.is_curve or (one.track and one.track.mark == "line")]
    for one in curves:
        _snap_curve(one, placing)
    traced = {one.track for one in curves}
    marked = [track for track in tracks if track.mark != "line" and track not in traced]
    if rest := [one for one in placed if one not in curves]:
        _snap_marks(rest, marked, placing)
    return series
