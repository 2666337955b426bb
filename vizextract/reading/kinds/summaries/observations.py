"""Single observations, with the bar, box, marker or mean line that sums them up, or with none."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, opened, runs, sample
from vizextract.reading.kinds.grouping import group
from vizextract.reading.kinds.kind import Scene
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.keypoints import Crossing, one_way
from vizextract.reading.scene.markers import FLOOR, REAL, Markers, in_legend
from vizextract.reading.scene.strokes import STRONG_INK
from vizextract.reading.scene.track import Track

CONVINCING = 0.45  # the chance of a mean line
FEWEST_SAMPLES = 3  # in a usual slot
IN_LANE = 0.8  # widths from the middle of a bar or a box
STROKE = 2.2  # marker sizes: the least width of a mean line
APART = 2.2  # marker sizes between the observations of two slots
PAST_WHISKER = 2.0  # pixels


def observations(scene: Scene) -> Markers:
    """All the markers beside boxes, and those that are heaped on bars or on an axis of words. The rest are points."""
    markers, view = scene.markers, scene.view
    markers = markers[sample(view.plotted, markers.points) & (markers.heat > FLOOR)]
    markers = markers[~sample(view.written, markers.points) | (markers.realness > REAL)]
    single, marks = markers.roles[:, maps.MarkerRole.OBSERVATION], {track.mark for track in scene.tracks}
    if "box" in marks or not len(markers):
        return markers
    slots = sum(len(track.points) for track in scene.tracks if track.mark == "bar")
    heaped = len(markers) >= FEWEST_SAMPLES * slots > 0 and not marks & {"line", "line+marker"}
    if not slots:
        labels = view.panel.with_role(Role.Y_TICK if view.panel.in_rows else Role.X_TICK)
        summed = any(level.chance > CONVINCING for level in scene.levels)
        lined = np.count_nonzero(view.masks[maps.LINE] > 0.5) > view.area.width
        if lined or not (summed or any(view.panel.worded)):
            return markers[np.zeros(len(markers), bool)]
        heaped = len(markers) >= FEWEST_SAMPLES * len(labels) * max(len(view.swatches), 1) and single.mean() > 0.15
    return markers[single > (0.03 if heaped else 0.6)]


def _by_look(scene: Scene, lanes: list[Markers], points: Array, size: float) -> list[Track]:
    """A series for each entry of the legend, or else one. `lanes` holds the observations at each of the points."""
    swatches, labels, entries = (
        in_legend(scene.view, scene.markers),
        np.zeros(len(points), int),
        list[int | None]([None]),
    )
    if swatches and all(map(len, lanes)):
        features = np.array([np.median(lane.features, axis=0) for lane in lanes])
        groups = group(features, swatches, 1, scene.view.prior, "markers")
        labels, entries = groups.assign(features), groups.entries
    tracks = []
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        colors = np.vstack([lanes[index].colors for index in own])
        color = hex_color(colors if len(colors) else sample(scene.view.image, points[own]))
        tracks.append(Track("scatter", points[own], color, entries[label], size))
    return tracks


def is_dot_plot(scene: Scene) -> bool:
    singles = observations(scene)
    return len(singles) >= max(2 * FEWEST_SAMPLES, 0.7 * np.count_nonzero(scene.markers.heat > FLOOR))


def _lanes(scene: Scene, singles: Markers) -> list[Markers]:
    """A lane is the observations nearest to one label, or a part of those that stands apart."""
    view, axis = scene.view, int(scene.horizontal)
    labels = [view.box(text.box).centre[axis] for text in view.panel.with_role((Role.X_TICK, Role.Y_TICK)[axis])]
    places, size = singles.points[:, axis], float(np.median(singles.sizes))
    slots = abs(places[:, None] - (labels or [0])).argmin(axis=1)
    apart = APART * size if len(view.swatches) > 1 or not labels else np.inf
    spans = [run for slot in np.unique(slots) for run in runs(np.sort(places[slots == slot]), apart) if len(run) > 1]
    return [singles[(places >= run[0]) & (places <= run[-1])] for run in sorted(spans, key=min)]


def _mean_line(scene: Scene, lane: Markers) -> Crossing | None:
    """The widest stroke across a lane's observations; of several as wide, the nearest to their mean."""
    view, order = scene.view, -1 if scene.horizontal else 1
    (across, along), size = np.median(lane.points, axis=0)[::order], float(np.median(lane.sizes))
    stroked = (view.ink > STRONG_INK) & (np.maximum(view.masks[maps.ERROR_BAR], view.masks[maps.MARKER]) > 0.15)
    stroked, strokes = opened(stroked.T.copy() if scene.horizontal else stroked, (1, round(STROKE * size) | 1)), []
    low, high = np.quantile(lane.points[:, int(not scene.horizontal)], [0, 1])
    for row in range(int(low), int(high) + 1):
        strokes += [(row + 0.5, run) for run in runs(np.flatnonzero(stroked[row]), 1) if run[0] < across < run[-1]]
    if not strokes:
        return None
    widest = max(len(run) for _, run in strokes)
    rows = min(
        runs(np.array([row for row, run in strokes if len(run) > 0.9 * widest]), 1),
        key=lambda own: abs(own.mean() - along),
    )
    run = next(run for row, run in strokes if row == rows[0] and len(run) > 0.9 * widest)
    point = np.array([run.mean() + 0.5, rows.mean()])[::order]
    return Crossing(point, CONVINCING * 2, 3 if scene.horizontal else 0, widest, 0)


def propose_means(scene: Scene) -> None:
    """Series of mean lines, or of nothing but observations."""
    if any(track.mark != "line" for track in scene.tracks):
        return
    singles, scene.horizontal = observations(scene), scene.view.panel.in_rows and not scene.tracks
    lanes = _lanes(scene, singles) if len(singles) >= FEWEST_SAMPLES else []
    means = one_way([level for level in scene.levels if level.chance > CONVINCING], scene.horizontal)
    drawn = [line for lane in lanes if (line := _mean_line(scene, lane))]
    if means := sorted(
        drawn if len(drawn) > max(len(means) - 1, len(lanes) / 2) else means, key=lambda one: one.across
    ):
        points, axis = np.array([level.point for level in means]), int(scene.horizontal)
        own = abs(singles.points[:, axis, None] - points[:, axis]).argmin(axis=1)
        lanes = [singles[own == index] for index in range(len(means))]
        for track in _by_look(scene, lanes, points, float(np.median([level.width for level in means]))):
            track.levels, track.confidence = True, float(np.mean([level.chance for level in means]))
            scene.tracks.append(track)
    elif lanes:
        points, size = np.array([lane.points.mean(axis=0) for lane in lanes]), float(np.median(singles.sizes))
        scene.tracks += [replace(track, summed=False) for track in _by_look(scene, lanes, points, size)]


def give_out_observations(scene: Scene) -> None:
    """Each goes to the nearest lane. Those of boxes are outliers, unless many lie within the whiskers."""
    singles, axis = observations(scene), int(scene.horizontal)
    tracks = [track for track in scene.tracks if track.mark not in ("line", "area")]
    if not len(singles) or not tracks:
        return
    lanes = np.concatenate([track.points[:, axis] for track in tracks])
    offsets = abs(singles.points[:, axis, None] - lanes)
    reach = max(IN_LANE * tracks[0].size, np.diff(np.sort(lanes)).min(initial=scene.view.area.width) / 2)
    own = np.where(offsets.min(axis=1) < reach, offsets.argmin(axis=1), -1)
    places = iter([singles.points[own == index] for index in range(len(lanes))])
    for track in tracks:
        track.samples = [next(places) for _ in track.points]
    boxes = [track for track in tracks if track.boxes is not None]
    within = [
        np.count_nonzero((row[:, 1 - axis] > low + PAST_WHISKER) & (row[:, 1 - axis] < high - PAST_WHISKER))
        for track in boxes
        for row, (low, high) in zip(track.samples or [], np.asarray(track.boxes)[:, ::4, 1 - axis], strict=True)
    ]
    for track in boxes if within and np.mean(within) < FEWEST_SAMPLES / 2 else ():
        track.outliers, track.samples = track.samples, None
