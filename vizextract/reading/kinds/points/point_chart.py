"""Markers and lines as a kind of mark. They are read together, since a series may have both."""

from dataclasses import replace

import cv2
import numpy as np

from vizextract.geometry import Array, Box, along, distances, sample
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.kind import Kind, Scene
from vizextract.reading.kinds.lines import lines
from vizextract.reading.kinds.lines.dashes import doubt_trades
from vizextract.reading.kinds.points.joining import join
from vizextract.reading.kinds.points.marker_series import marker_tracks
from vizextract.reading.kinds.summaries.forest import propose_rows
from vizextract.reading.kinds.summaries.observations import is_dot_plot, observations, propose_means
from vizextract.reading.scene import maps, markers
from vizextract.reading.scene.legend import with_whole_legend
from vizextract.reading.scene.strokes import complete_lines, find_strokes, lines_in_legend
from vizextract.reading.scene.track import Track, same_hue
from vizextract.reading.scene.view import View

SAME_SIZE = 0.3  # the log of two sizes' ratio
FEWEST_DOTS = 25
SURE_POINT = 0.98  # the chance that a marker among single observations is none, from which it counts as a point
BURIED = 0.5  # the share of a guide that lies under markers, from which it may be nothing but those
IN_A_ROW = Doubt("overlap", "it may be a row of markers that overlap, so points may be hidden")
OVER_BARS = 0.6  # the confidence that a series needs where the chart has bars or boxes


def _dots_as_lines(view: View, marked: list[Track], traced: list[Track], dotted: set[int]) -> None:
    """Many markers whose swatch is a row of them are a dotted line, unless they are heaped in a cloud."""
    for track in [track for track in marked if track.entry in dotted and track.cloud is None]:
        alike = (one for one in marked if one.entry is None and abs(np.log(one.size / track.size)) < SAME_SIZE)
        parts = [track, *(one for one in alike if same_hue(one, track, view.paper))]
        dots = np.array(sorted(np.vstack([part.points for part in parts]).tolist()))
        if len(dots) > FEWEST_DOTS:
            marked[:] = [one for one in marked if one not in parts]
            if lines.share_on(view, dots, [line.points for line in traced], track.size / 2) < 0.8:
                others = [line for line in traced if lines.share_on(view, line.points, [dots], track.size) < 0.8]
                others = [line for line in others if line.entry != track.entry]
                traced[:] = [*others, replace(track, mark="line", points=dots)]


def _points(scene: Scene) -> markers.Markers:
    """The markers that are neither single observations nor censor marks."""
    found, singles = scene.markers, observations(scene)
    single = distances(found.points, singles.points).min(axis=1, initial=np.inf) < 0.1
    boxed = any(track.mark == "box" for track in scene.tracks)
    if boxed or len(singles) > np.count_nonzero(found.heat > markers.FLOOR) / 2:
        single |= boxed or found.roles[:, maps.MarkerRole.POINT] < SURE_POINT
    return found[~single & (found.roles[:, maps.MarkerRole.CENSOR] < 0.5)]


def _series(scene: Scene, slotted: bool) -> list[Track]:
    view, found = scene.view, _points(scene)
    lined = np.count_nonzero(view.masks[maps.LINE] > 0.5) > lines.SHORTEST * view.area.width / 3
    if slotted and not lined and len(markers.in_plot(view, found)) < 2:
        return []
    if not slotted:
        scene.view = view = with_whole_legend(view, found.points[found.convincing])
        complete_lines(view)
    strokes, dotted = find_strokes(view), markers.dotted_entries(view, found)
    key = {"markers": markers.in_legend(view, found), "lines": lines_in_legend(view, strokes)}
    key = {kind: {entry: own[entry] for entry in own if entry not in scene.taken_entries} for kind, own in key.items()}
    scene.key |= key
    traced = lines.line_tracks(view, strokes, key["lines"])
    found = markers.vouched(found, {entry: look for entry, look in key["markers"].items() if entry not in dotted})
    marked = marker_tracks(view, markers.in_plot(view, found), key["markers"])
    _dots_as_lines(view, marked, traced, dotted)
    tracks = join(view, marked, traced, set(key["markers"]) - dotted, set(key["lines"]))
    doubt_trades(view, tracks)
    for guide in (track for track in tracks if track.guide):
        if sample(view.masks[maps.MARKER], along(guide.points, 2)).mean() > BURIED:
            guide.doubts.append(IN_A_ROW.at(guide.box_of()))
    return tracks


def _goes_with_bars(track: Track, scene: Scene) -> bool:
    """Unlisted marks over bars or boxes are a series if they run along most of them, and brackets do not."""
    bars = scene.tracks[0]
    places, own = bars.points[:, int(scene.horizontal)], track.points[:, int(scene.horizontal)]
    spanning = np.ptp(own) > 0.7 * np.ptp(places) and (track.mark == "line" or len(own) >= 0.8 * len(places))
    level = np.ptp(track.points[:, int(not scene.horizontal)]) < 2 * track.size
    return track.entry is not None or bool(track.confidence > OVER_BARS and spanning and not level)


def _propose(scene: Scene) -> None:
    if any(track.mark == "area" for track in scene.tracks):
        return
    if scene.tracks:
        scene.tracks += [track for track in _series(scene, True) if _goes_with_bars(track, scene)]
        return
    if not any(level.chance > OVER_BARS for level in scene.levels) and not is_dot_plot(scene):
        propose_rows(scene)
        scene.tracks = scene.tracks or _series(scene, False)
        scene.horizontal |= scene.view.panel.in_rows and all(t.mark == "scatter" for t in scene.tracks)
    propose_means(scene)


def _redraw(mask: Array, view: View, track: Track, horizontal: bool) -> None:
    if track.mark != "scatter":
        width = track.size if track.mark == "line" else track.size / 3
        cv2.polylines(
            mask, [own.astype(np.int32) for own in (track.points, *track.curves)], False, (1,), round(width) + 3
        )
    if track.levels:
        half = np.eye(2)[int(horizontal)] * track.size * 0.58
        for point in track.points:
            mask[Box(*(point - half), *(point + half)).grown(2).slices] = 1
    elif track.mark != "line":
        for point in track.points.astype(int).tolist():
            cv2.circle(mask, point, round(track.size * 0.68) + 1, (1,), -1)
    if track.cloud is not None:
        mask[tuple(track.cloud.astype(int).T[::-1])] = 1
    for index in track.pooled or () if track.x_errors is not None else ():
        (left, right), row = np.nan_to_num(track.x_errors[index], nan=track.points[index, 0]), track.points[index, 1]  # type: ignore[index]
        mask[Box(left, row - view.em * 0.7, right, row + view.em * 0.7).slices] = 1


POINTS = Kind("points", ("scatter", "line+marker", "line"), _propose, _redraw)
