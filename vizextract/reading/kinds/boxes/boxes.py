"""Box plots, and violins with a box in them. Their whiskers are found with the error bars."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, sample
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.bars.bar_series import labelled, track_of
from vizextract.reading.kinds.bars.bars import Bar, fill_under, inside, rectangle, swatch_fills
from vizextract.reading.kinds.bars.outlines import Outlines
from vizextract.reading.kinds.kind import Kind, Scene
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene import maps
from vizextract.reading.scene.keypoints import FLOOR, Crossing, one_way
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import FAINT_FILL, View

IN_BOX = 0.3  # the chance of a box or a violin at a level that is a median
FILLED = 0.45  # the mean chance of a bar between the quartiles
IN_LANE = 0.3  # widths from a median's middle to its quartiles'
OVERLAP = 2.5  # pixels by which a quartile may seem to lie on the wrong side of its median
NO_QUARTILE = Doubt("incomplete_box", "a box shows no clear quartile")


def _is_median(view: View, level: Crossing) -> bool:
    return bool(max(sample(view.fills[kind], level.point[None] / 4)[0] for kind in (maps.BOX, maps.VIOLIN)) > IN_BOX)


def _quartile(outlines: Outlines, median: Crossing, tips: list[Crossing], step: int) -> tuple[float, bool]:
    """Where the box ends on one side, and whether a tip marks that place or only the mask does."""
    end = outlines.end(median, step)
    in_lane = [tip for tip in tips if abs(tip.across - median.across) < max(IN_LANE * median.width, 2.5)]
    beyond = [tip for tip in in_lane if (tip.along - median.along) * step > (-OVERLAP if tip.step == step else OVERLAP)]
    best = min(beyond, key=lambda tip: abs(tip.along - end) - 10 * tip.chance, default=None)
    return (best.along, True) if best else (end, abs(end - median.along) < 2 * OVERLAP)


def _body(view: View, median: Crossing, ends: tuple[float, float]) -> Bar:
    """A violin has its series' look, and the box in it has not."""
    box = rectangle(median.across, median.width, ends, median.horizontal)
    points, around = inside(box), inside(rectangle(median.across, 3 * median.width + 12, ends, median.horizontal))
    around = around[(sample(view.fills[maps.VIOLIN], around / 4) > 0.7) & ~box.grown(2).contains(around)]
    return Bar(
        median.across, median.width, *ends, median.chance, *fill_under(view, around if len(around) > 20 else points)
    )


def _propose(scene: Scene) -> None:
    view, medians = scene.view, list[Crossing]()
    for level in one_way([level for level in scene.levels if _is_median(view, level) and level.chance > FLOOR]):
        if all(abs(level.across - other.across) > IN_LANE * other.width for other in medians):
            medians.append(level)
    if not medians or sum(one.chance**2 for one in medians) < 0.1 * sum(tip.chance**2 for tip in scene.tips):
        return
    medians.sort(key=lambda level: level.across)
    horizontal = medians[0].horizontal
    tips, outlines = one_way(scene.tips, horizontal), Outlines(view, horizontal)
    medians = [outlines.fitted(median, median.width)[0] for median in medians]
    ends = np.array([[_quartile(outlines, median, tips, step) for step in (-1, 1)] for median in medians])
    filled = [
        outlines.filling(one, own[0]) + outlines.filling(one, own[1])
        for one, own in zip(medians, ends[..., 0], strict=True)
    ]
    labels_along = len(view.panel.with_role(Role.Y_TICK if horizontal else Role.X_TICK)) * any(view.panel.worded)
    if np.mean(filled) / 2 < FILLED or len(medians) < labels_along / 2:
        return
    scene.horizontal = horizontal
    bodies = [_body(view, median, (first, last)) for median, (first, last) in zip(medians, ends[..., 0], strict=True)]
    swatches = {entry: features for entry, (_, features) in swatch_fills(view, scene.taken_entries).items()}
    groups, labels = labelled(view, [[body] for body in bodies], swatches, horizontal)
    for label in range(len(groups.entries)):
        if not (own := [index for index, body in enumerate(bodies) if labels[body] == label]):
            continue
        track = track_of([bodies[index] for index in own], groups, label, horizontal)
        track.mark, track.bases, track.points = "box", None, np.array([medians[index].point for index in own])
        track.boxes = track.points[:, None].repeat(5, axis=1)
        track.boxes[:, [0, 1, 3, 4], int(not horizontal)] = ends[own][:, [0, 0, 1, 1], 0]
        track.doubts += [NO_QUARTILE.at(track.box_of(index)) for index in np.flatnonzero(~ends[own, :, 1].all(axis=1))]
        scene.tracks.append(track)
    scene.key["bars"] = swatches


def _redraw(mask: Array, view: View, track: Track, horizontal: bool) -> None:
    half = np.eye(2)[int(horizontal)] * track.size * 0.58
    for _, first, _, last, _ in np.asarray(track.boxes):
        mask[Box.around(np.array([first - half, last + half])).grown(1).slices] = 1
    if view.fills[maps.VIOLIN].max() > FAINT_FILL:
        parts = cv2.connectedComponents((view.tinted | mask.view(bool)).view(np.uint8))[1]
        mask |= np.isin(parts, sample(parts, track.points)) & (parts > 0)


BOXES = Kind("boxes", ("box",), _propose, _redraw)
