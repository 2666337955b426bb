"""Box plots: bars that stand on nothing, with a whisker at each end. Inside this module they are upright."""

from itertools import groupby

import numpy as np

from vizextract.geometry import Array, Box, opened, regions
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.bars.bar_series import BASELINE_SLACK, labelled
from vizextract.reading.kinds.bars.bars import STACK_GAP, Bar, fill_under, outlined, usual_width
from vizextract.reading.kinds.stems import CONTRAST, stem_ends
from vizextract.reading.layout.rules import ruled_at
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View

WHISKERED = 0.6  # the share of the bars with two whiskers that makes them boxes
RIM = 3  # pixels of the view inside a box that its outline may take
CLEAR_MEDIAN = 30  # RGB levels from the fill


def _bodies(view: View, bars: list[Bar], horizontal: bool) -> list[Bar]:
    """Each box whole, from the mask: its median and its whiskers' stems cut it into several bars."""
    inside = (np.maximum(view.masks[maps.BAR], view.masks[maps.BAR_EDGE]) > 0.4) | outlined(view)
    mask, ink = (part.T if horizontal else part for part in (opened(inside & view.plotted, (STACK_GAP,) * 2), view.ink))
    bodies = []
    for rows, columns in regions(mask):
        box = Box(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
        if box.width > 0.5 * usual_width(bars):
            profile = ink[:, box.grown(-RIM).slices[1]].mean(axis=1)
            top, bottom = (ruled_at(profile, side, RIM + 1) or side for side in (box.top + 1, box.bottom - 1))
            points = box.centre + np.dstack(np.meshgrid(*[np.linspace(-0.35, 0.35, 9)] * 2)).reshape(-1, 2) * (
                box.width,
                box.height,
            )
            bodies.append(
                Bar(box._replace(top=top, bottom=bottom), *fill_under(view, points[:, :: -1 if horizontal else 1]), 1.0)
            )
    return sorted(bodies, key=lambda body: body.box.left)


def _grounded(bars: list[Bar]) -> bool:
    """Whether most columns of bars end at one level."""
    columns = [np.array([bar.box[1::2] for bar in own]) for _, own in groupby(bars, key=lambda bar: bar.box.left)]
    ends = np.array([(column.min(), column.max()) for column in columns])
    return len(ends) > 2 and max((abs(ends - at).min(axis=1) < BASELINE_SLACK).mean() for at in ends.ravel()) > 0.7


def _median(view: View, box: Box, horizontal: bool) -> float | None:
    """The row inside a box that differs most from its fill."""
    image, edges = (part.swapaxes(0, 1) if horizontal else part for part in (view.image, view.masks[maps.BAR_EDGE]))
    rows, columns = box.grown(-RIM).slices
    if not image[rows, columns].size:
        return None
    profile = image[rows, columns].mean(axis=1)
    contrast = np.abs(profile - np.median(profile, axis=0)).max(axis=1)
    best = int((contrast * (0.3 + edges[rows, columns].mean(axis=1))).argmax())
    near = np.arange(max(best - 2, 0), min(best + 3, len(profile)))
    return rows.start + 0.5 + np.average(near, weights=contrast[near] ** 2) if contrast[best] > CLEAR_MEDIAN else None


def _five(view: View, box: Box, horizontal: bool) -> Array:
    """The (5, 2) places of a box from the top down; NaN for a whisker or median that is not seen."""
    order, levels = -1 if horizontal else 1, []
    for side, sign in ((box.top, -1), (box.bottom, 1)):
        ends = stem_ends(
            view, np.array([box.centre[0], side])[::order], np.array([0, sign])[::order], RIM / 2, CONTRAST
        )
        levels.append(side + sign * (ends[0].reach if ends else np.nan))
    column = [levels[0], box.top, _median(view, box, horizontal) or np.nan, box.bottom, levels[1]]
    return np.column_stack([np.full(5, box.centre[0]), column])


def box_tracks(view: View, bars: list[Bar], horizontal: bool) -> list[Track]:
    """Empty where the bars are not boxes."""
    if _grounded(bars) or not (mains := _bodies(view, bars, horizontal)):
        return []
    fives = np.array([_five(view, body.box, horizontal) for body in mains])
    if np.isfinite(fives[:, ::2, 1]).all(axis=1).mean() < WHISKERED:
        return []
    groups, labels, _ = labelled(view, [[bar] for bar in mains])
    tracks = []
    for label, entry in enumerate(groups.entries):
        if not (own := [index for index, bar in enumerate(mains) if labels[bar] == label]):
            continue
        seen, color = fives[own], hex_color(np.array([mains[index].color for index in own]))
        fallback = np.stack([seen[:, 1], seen[:, 1], seen[:, 1::2].mean(axis=1), seen[:, 3], seen[:, 3]], axis=1)
        whole = np.where(np.isnan(seen), fallback, seen)[..., :: -1 if horizontal else 1]
        track = Track("box", whole[:, 2].copy(), color, entry, usual_width(mains), boxes=whole)
        track.doubts = groups.doubts(label)
        for index in np.flatnonzero(np.isnan(seen).any(axis=(1, 2))):
            track.doubts.append(Doubt("incomplete_box", "a box shows no median or whisker", box=track.box_of(index)))
        tracks.append(track)
    return tracks
