"""Gives each end of an error bar or a whisker to one mark, in one assignment. Lengths are in pixels of the view."""

from dataclasses import dataclass

import cv2
import numpy as np

from vizextract.geometry import Array, Box, brightest, dilated, distances, sample
from vizextract.matching import match
from vizextract.model.doubts import Doubt
from vizextract.networks import sigmoid
from vizextract.reading.kinds.kind import Scene
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import APART, hues, rgb
from vizextract.reading.scene.keypoints import bumps
from vizextract.reading.scene.track import SLOTTED, Track
from vizextract.reading.scene.view import View

MOST_POINTS = 300  # among more, error bars cannot be told apart
FAINTEST, SURE = 0.12, 0.5  # chances of an end: from which it may be used, and must be
RULED = 0.6  # of the plot area: a stroke so long is a rule, unless the network says otherwise
CERTAIN = 0.65  # the chance of an end that counts in a series which has few
FAINT_STEM = 0.35
DARK = 110  # the RGB level under which a fill may hide a stem
SHORT_BAR = 30  # the error bar of a shorter bar may be too small to see
STOP = 0.2  # the chance of an end where only the picture shows one
FLANK, CONTRAST = 3, 18.0  # from a stem to its sides, and the RGB levels by which it differs from both
OFF_LINE, OFF_SLOT = 2.0, 0.15  # how far an end usually is to the side of its mark: in pixels, or in a bar's widths
REACH_ERROR = 0.6  # the usual error in the logarithm of the reach that the network expects
SYMMETRIC = 2.0  # by which the two sides of a symmetric error bar may differ
MOST_COST = 5.5  # of a pair that is made
CLEAR = 0.7  # the cost by which a pair must beat a swap with another mark's end
EXPECTED = 0.85  # the chance of an end from which a mark that has none is doubted
FEWEST = 0.25  # the share of a series' marks with faint ends, below which they are chance
TANGLED = Doubt("tangled_error_bars", "an error bar overlaps others, so its end is uncertain")
MISSING = Doubt("missing_error_bar", "a mark seems to have an error bar whose end was not found")


@dataclass(frozen=True)
class _Marks:
    """The marks of all tracks in one table."""

    points: Array
    slack: Array  # how far an end may be to the side
    hidden: Array  # how much of a stem the mark covers
    hues: Array
    traits: Array

    @classmethod
    def of(cls, view: View, tracks: list[Track]) -> "_Marks":
        counts, points = [len(track.points) for track in tracks], np.vstack([track.points for track in tracks])
        slack = [max(OFF_LINE, OFF_SLOT * track.size) for track in tracks]
        hidden = [1 if track.mark in SLOTTED or track.levels else track.size / 2 for track in tracks]
        looks = hues(np.array([rgb(track.color) for track in tracks]), view.paper)
        each = np.repeat(np.arange(len(tracks)), counts)
        return cls(points, np.take(slack, each), np.take(hidden, each), looks[each], view.traits(points))


def _ends(view: View, side: int) -> tuple[Array, Array]:
    return bumps(view, maps.ENDS.start + side, FAINTEST)


def _end_hues(view: View, ends: Array, direction: Array) -> Array:
    probes = (ends[:, None] - np.outer([0, 1, 2], direction))[:, :, None] + np.outer([-1, 0, 1], direction[::-1])
    probes = probes.reshape(len(ends), -1, 2)
    darkest = probes[np.arange(len(ends)), sample(view.ink, probes).argmax(axis=1)]
    return hues(sample(view.image, darkest), view.paper)


def _is_capped(view: View, ends: Array, direction: Array) -> Array:
    """Whether a cap stands out on both sides of each end, even past a marker that lies on it."""
    wings = ends[:, None, None] + np.outer([-1, 0, 1], direction)[:, None] + np.outer([-8, 8], direction[::-1])
    return np.asarray(sample(view.masks[maps.ERROR_BAR], wings).max(axis=1).min(axis=1) > 0.3)


def _runs_on(view: View, ends: Array, direction: Array, stems: Array) -> Array:
    """How much the stem goes on past each end that has no cap."""
    past = sample(stems, ends[:, None] + np.outer(np.arange(3, 8), direction)).min(axis=1)
    wings = ends[:, None, None] + np.outer([-1, 0, 1], direction)[:, None] + np.outer([-3, 3], direction[::-1])
    capped = sample(view.masks[maps.ERROR_BAR], wings).max(axis=1).min(axis=1)
    return np.asarray(past * (1 - 2 * capped).clip(0, 1))


def _stem_chances(view: View, axis: int, through: Array) -> Array:
    """The network's error bars, any other thin stroke that runs their way, and the marks that may hide them."""
    image, ridge = cv2.blur(view.image, (1, 3) if axis else (3, 1)), np.zeros_like(view.ink)
    before, after = (np.roll(image, shift, 1 if axis else 0) for shift in (-FLANK, FLANK))
    for one, other in ((cv2.min(before, after), image), (image, cv2.max(before, after))):  # darker, or lighter
        ridge = np.maximum(ridge, brightest(cv2.subtract(one, other)) / np.float32(CONTRAST))
    lanes = (ridge.T if axis else ridge)[:, view.area.slices[1 - axis]]
    ruled = dilated(((lanes > 1).mean(axis=1) > RULED)[None], 5)
    furniture = cv2.resize(view.fine[maps.TEXT], ridge.shape[::-1]) + (ruled if axis else ruled.T)
    others = np.maximum(np.maximum(furniture, view.masks[maps.LINE]), view.masks[maps.BAR_EDGE] - 0.3)
    chances = np.maximum(2 * np.maximum(view.masks[maps.ERROR_BAR], through), ridge.clip(0, 1) - 2 * others)
    return np.asarray(cv2.dilate(chances, np.ones((3, 3), np.uint8)).clip(0, 1))


def _with_stops(view: View, marks: _Marks, side: int, stems: Array) -> tuple[Array, Array]:
    """The network's ends, and as faint ones the other places where a stem from a mark stops."""
    (ends, chances), direction = _ends(view, side), np.array(maps.SIDES[side])
    steps = np.arange(int(abs(direction) @ (view.area.width, view.area.height) / 2))
    lines = marks.points[:, None] + np.outer(steps, direction)
    broken = (sample(stems, lines) < 0.4) & (steps > marks.hidden[:, None] + 1) | ~sample(view.plotted, lines)
    reach = (broken[:, 1:] & broken[:, :-1]).argmax(axis=1) - 2.0
    seen = (sample(view.masks[maps.ERROR_BAR], lines) * (steps < reach[:, None])).sum(axis=1)
    stops = (marks.points + reach[:, None] * direction)[
        (reach > marks.hidden + 4) & (seen > 0.1 * (reach - marks.hidden))
    ]
    stops = stops[distances(stops, ends).min(axis=1, initial=np.inf) > 4]
    stops = stops[~np.tril(distances(stops, stops) < 4, -1).any(axis=1)]
    return np.vstack([ends, stops]), np.r_[chances, np.full(len(stops), STOP)]


def _costs(view: View, marks: _Marks, side: int, ends: Array, chances: Array, stems: Array) -> tuple[Array, Array]:
    """For each mark and each end on one side: how badly they fit, and how far apart they are."""
    direction = np.array(maps.SIDES[side])
    steps = ends - marks.points[:, None]
    reach, aside = steps @ direction, abs(steps @ direction[::-1]) / marks.slack[:, None]
    cost = np.full(reach.shape, np.inf)
    shows = marks.hidden + (marks.hidden > 1)  # an end must stand out of a marker, and only off a tip
    rows, columns = np.nonzero((reach > shows[:, None]) & (aside < 2.2))
    if not len(rows):
        return cost, reach
    length, traits = reach[rows, columns], marks.traits[rows]
    bare = np.maximum(length - marks.hidden[rows], 0)
    probes = ends[columns, None] - (bare[:, None] * np.linspace(0, 1, 12))[..., None] * direction
    unlike = distances(marks.hues, _end_hues(view, ends, direction)) / APART
    surprise = abs(np.log(np.maximum(length, 1) / maps.USUAL_MARKER) - traits[:, maps.LOG_REACH.start + side])
    cost[rows, columns] = (
        aside[rows, columns] ** 2 / 2
        + np.minimum(surprise / REACH_ERROR, 1.5)
        - 0.7 * np.log(sigmoid(traits[:, maps.HAS_END.start + side]) + 0.1)
        + 1.5 * (sample(view.masks[maps.MARKER], ends - 2 * direction) * ~_is_capped(view, ends, direction))[columns]
        + 2.5 * _runs_on(view, ends, direction, stems)[columns]
        - np.log(chances[columns])
        + 8 * (1 - sample(stems, probes).mean(axis=1)) ** 2 * (bare > 4)
        + 1.5 * (unlike - unlike.min(axis=0)).clip(0, 1)[rows, columns] * (unlike.min(axis=0) < 0.6)[columns]
    )
    return cost, reach


def _assigned(cost: Array, reach: Array) -> Array:
    chosen = np.full(len(cost), np.nan)
    for row, column in match(cost, MOST_COST).items():
        chosen[row] = reach[row, column]
    return chosen


def _tangled(cost: Array, reach: Array) -> Array:
    """Which marks could as well have another end, far from their own."""
    pairs, unsure = match(cost, MOST_COST), np.zeros(len(cost), bool)
    owners = {column: row for row, column in pairs.items()}
    for row, column in pairs.items():
        for other in np.flatnonzero((cost[row] < MOST_COST) & (abs(reach[row] - reach[row, column]) > 3 * SYMMETRIC)):
            rival = owners.get(int(other))
            loss = 0 if rival is None else min(cost[rival, column], MOST_COST) - cost[rival, other]
            unsure[row] |= cost[row, other] - cost[row, column] + loss < CLEAR
    return unsure


def _add_mirrored(marks: _Marks, sides: tuple[int, int], reaches: Array, stems: Array) -> None:
    """Give a mark its second end where a stem, however faint, runs just as far the other way."""
    for index, side in enumerate(sides):
        reach, direction = reaches[:, 1 - index], np.array(maps.SIDES[side])
        for row in np.flatnonzero(np.isnan(reaches[:, index]) & (reach > marks.hidden + 2 * FLANK)):
            steps = np.arange(marks.hidden[row] + FLANK, reach[row] + 3 * FLANK)
            stem = sample(stems, marks.points[row] + np.outer(steps, direction)) > FAINT_STEM
            if stem[steps < reach[row] - 1].mean() > 0.85 and stem[steps > reach[row] + FLANK].mean() < 0.4:
                reaches[row, index] = reach[row]


def _reaches(view: View, marks: _Marks, sides: tuple[int, int], stems: Array) -> tuple[Array, Array, Array]:
    """For each mark on two opposite sides: the reach, the chance of that end, and whether it is uncertain.

    Where most error bars come out symmetric, the ends are shared out again so as to favour that.
    """
    found = [_with_stops(view, marks, side, stems) for side in sides]
    tables = [_costs(view, marks, side, *own, stems) for side, own in zip(sides, found, strict=True)]
    reaches = np.column_stack([_assigned(*table) for table in tables])
    gaps = abs(np.diff(reaches)[np.isfinite(reaches).all(axis=1)])
    if len(gaps) > 1 and np.mean(gaps < SYMMETRIC) > 0.5:
        for index, (cost, reach) in enumerate(tables):
            other_cost, other_reach = tables[1 - index]
            for row in np.flatnonzero(np.isfinite(cost).any(axis=1) & (other_cost < MOST_COST).any(axis=1)):
                mirrors = other_reach[row, other_cost[row] < MOST_COST]
                cost[row] -= 1.5 * (abs(reach[row, :, None] - mirrors).min(axis=1) < SYMMETRIC)
        reaches = np.column_stack([_assigned(*table) for table in tables])
    chances = [
        np.where(reach == own[:, None], heights, 0).max(axis=1, initial=0)
        for (_, reach), (_, heights), own in zip(tables, found, reaches.T, strict=True)
    ]
    _add_mirrored(marks, sides, reaches, stems)
    return reaches, np.column_stack(chances), np.column_stack([_tangled(*table) for table in tables])


def _at_stems(view: View, track: Track, stems: Array) -> None:
    """Give a line without markers a vertex wherever an error bar crosses it."""
    line, places = track.points, []
    if (np.diff(line[:, 0]) < -OFF_LINE).any():
        return
    for ends, chances in (_ends(view, side) for side in (0, 1)):
        ends = ends[(chances > SURE / 2) & (ends[:, 0] > line[0, 0] - 4) & (ends[:, 0] < line[-1, 0] + 4)]
        feet = np.column_stack([ends[:, 0], np.interp(ends[:, 0], *line.T)])
        places += list(feet[sample(stems, np.linspace(ends, feet, 12)).mean(axis=0) > 0.8])
    own = np.reshape(sorted(map(tuple, places)), (-1, 2))
    own = own[np.diff(own[:, 0], prepend=-np.inf) > 2 * OFF_LINE]
    if len(own) >= 2:
        bends = line[abs(line[:, :1] - own[:, 0]).min(axis=1) > 3 * OFF_LINE]
        between = (bends[:, 0] > own[0, 0]) & (bends[:, 0] < own[-1, 0])
        bends = bends[~between | (abs(np.interp(bends[:, 0], *own.T) - bends[:, 1]) > OFF_LINE)]
        track.points = np.array(sorted(np.vstack([own, bends]).tolist()))


def _record(
    track: Track, axis: int, reaches: Array, chances: Array, tangled: Array, expected: Array, on_dark: Array
) -> None:
    found = np.isfinite(reaches)
    best = chances.max(axis=1)
    usual = np.mean(best > SURE * 0.6) >= FEWEST or np.mean(found.all(axis=1) & (best > FAINTEST)) > 2 * FEWEST
    if track.mark != "box" and not usual:
        found &= (best > CERTAIN)[:, None]
        reaches = np.where(found, reaches, np.nan)
    ends = track.points[:, axis, None] + reaches * (-1, 1)
    missing = ~found & (expected > EXPECTED) & (track.mark != "line")
    if track.mark == "bar" and np.mean(found.all(axis=1)) >= 0.5:  # a lone side among two-sided ones
        missing |= ~found & found.any(axis=1, keepdims=True) & ~on_dark[:, None]
    for doubt, which in ((TANGLED, tangled & found), (MISSING, missing)):
        for index in np.flatnonzero(which.any(axis=1)):
            reach = np.eye(2)[axis] * np.nanmax([*reaches[index], maps.USUAL_MARKER])
            place = Box.around(np.array([track.points[index] - reach, track.points[index] + reach]))
            track.doubts.append(doubt.at(place.grown(min(track.size, 2 * maps.USUAL_MARKER) / 2)))
    if track.boxes is not None:
        quartiles = track.boxes[:, [1, 3], axis]
        track.boxes[:, 0, axis], track.boxes[:, 4, axis] = (
            np.fmin(ends, quartiles)[:, 0],
            np.fmax(ends, quartiles)[:, 1],
        )
    elif found.any():
        setattr(track, "xy"[axis] + "_errors", ends)


def _doubt_bare_bars(series: list[Track], axis: int) -> None:
    """Where most bars that stand side by side have an error bar, one without has probably lost it."""
    if len({foot for track in series for foot in np.asarray(track.bases)[:, axis]}) != 1:
        return
    ends = [(track.x_errors, track.y_errors)[axis] for track in series]
    bare = [
        np.ones(len(t.points), bool) if own is None else np.isnan(own).all(axis=1)
        for t, own in zip(series, ends, strict=True)
    ]
    if np.concatenate(bare).mean() > 0.5:
        return
    for track, own in zip(series, bare, strict=True):
        tall = abs(track.points - track.bases)[:, axis] > SHORT_BAR
        track.doubts += [MISSING.at(track.box_of(index)) for index in np.flatnonzero(own & tall)]


def measure_error_bars(scene: Scene) -> None:
    """Fill in whiskers, and `x_errors` and `y_errors`, which here mean across and down the picture."""
    view = scene.view
    if view.fine[maps.ENDS].max() < SURE / 2:
        return
    boxed = view.masks[maps.BAR] * any(track.mark == "box" for track in scene.tracks)
    hiding = np.maximum(view.masks[maps.MARKER], boxed)
    data = [track for track in scene.tracks if track.summed and not (track.guide or track.stepped)]
    data = [track for track in data if track.mark != "area"]
    if all(track.mark == "line" for track in data):
        for track in data:
            _at_stems(view, track, _stem_chances(view, 1, hiding))
    else:
        data = [track for track in data if track.mark != "line"]
    for axis, sides in ((0, (2, 3)), (1, (0, 1))):
        lengthwise = axis != scene.horizontal
        tracks = [
            t for t in data if len(t.points) <= MOST_POINTS and (lengthwise or t.mark in ("scatter", "line+marker"))
        ]
        if not tracks or view.fine[maps.ENDS][list(sides)].max() < SURE / 2:
            continue
        marks, stems = _Marks.of(view, tracks), _stem_chances(view, axis, hiding)
        tables = *_reaches(view, marks, sides, stems), sigmoid(marks.traits[:, maps.HAS_END][:, sides])
        probes = marks.points[:, None] + np.array([(4, 4), (-4, -4)])
        on_dark = brightest(sample(view.image, probes)).min(axis=1) < DARK
        cuts = np.cumsum([len(track.points) for track in tracks])[:-1]
        for track, *own in zip(tracks, *(np.split(table, cuts) for table in (*tables, on_dark)), strict=True):
            _record(track, axis, *own)
        _doubt_bare_bars([track for track in tracks if track.mark == "bar"], axis)
