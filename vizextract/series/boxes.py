"""Box plots: bars that stand on nothing, with a whisker at each end. Inside this module they are upright."""

from itertools import groupby

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.series import maps
from vizextract.series.bar_series import BASELINE_SLACK, labelled
from vizextract.series.bars import STACK_GAP, Bar, usual_width
from vizextract.series.colors import hex_color
from vizextract.series.error_bars import stem_ends
from vizextract.series.track import Track
from vizextract.series.view import View

WHISKERED = 0.6  # the share of the bars with two whiskers that makes them boxes
RIM = 3  # pixels of the view inside a box that its outline may take
CLEAR_MEDIAN = 30  # RGB levels from the fill


def _body(column: list[Bar]) -> list[Bar]:
    """The longest run of touching pieces."""
    runs: list[list[Bar]] = []
    for bar in column:
        if runs and bar.box.top - runs[-1][-1].box.bottom < STACK_GAP:
            runs[-1].append(bar)
        else:
            runs.append([bar])
    return max(runs, key=lambda run: run[-1].box.bottom - run[0].box.top)


def _median(view: View, box: Box, flat: bool) -> float | None:
    """The row inside a box that differs most from its fill."""
    image, edges = (part.swapaxes(0, 1) if flat else part for part in (view.image, view.masks[maps.BAR_EDGE]))
    rows, columns = box.grown(-RIM).slices
    if not image[rows, columns].size:
        return None
    profile = image[rows, columns].mean(axis=1)
    contrast = np.abs(profile - np.median(profile, axis=0)).max(axis=1)
    best = int((contrast * (0.3 + edges[rows, columns].mean(axis=1))).argmax())
    near = np.arange(max(best - 2, 0), min(best + 3, len(profile)))
    return rows.start + 0.5 + np.average(near, weights=contrast[near] ** 2) if contrast[best] > CLEAR_MEDIAN else None


def _five(view: View, box: Box, flat: bool) -> Array:
    """The (5, 2) places of a box from the top down; NaN for a whisker or median that is not seen."""
    order, levels = -1 if flat else 1, []
    for side, sign in ((box.top, -1), (box.bottom, 1)):
        ends = stem_ends(view, np.array([box.centre[0], side])[::order], np.array([0, sign])[::order], RIM / 2)
        levels.append(side + sign * (ends[0].reach if ends else np.nan))
    column = [levels[0], box.top, _median(view, box, flat) or np.nan, box.bottom, levels[1]]
    return np.column_stack([np.full(5, box.centre[0]), column])


def box_tracks(view: View, bars: list[Bar], flat: bool) -> list[Track]:
    """Empty where the bars are not boxes."""
    bodies = [_body(list(column)) for _, column in groupby(bars, key=lambda bar: bar.box.left)]
    boxes = [body[0].box.joined(body[-1].box) for body in bodies]
    ends = np.array([(box.top, box.bottom) for box in boxes])
    grounded = max((abs(ends - level).min(axis=1) < BASELINE_SLACK).mean() for level in ends.ravel())
    if grounded > 0.7 and len(boxes) > 2:
        return []
    fives = np.array([_five(view, box, flat) for box in boxes])
    if np.isfinite(fives[:, ::2, 1]).all(axis=1).mean() < WHISKERED:
        return []
    mains = [max(body, key=lambda bar: bar.box.height) for body in bodies]
    groups, labels, _ = labelled(view, [[bar] for bar in mains])
    tracks = []
    for label, entry in enumerate(groups.entries):
        if not (own := [index for index, bar in enumerate(mains) if labels[bar] == label]):
            continue
        seen, color = fives[own], hex_color(np.array([mains[index].color for index in own]))
        fallback = np.stack([seen[:, 1], seen[:, 1], seen[:, 1::2].mean(axis=1), seen[:, 3], seen[:, 3]], axis=1)
        whole = np.where(np.isnan(seen), fallback, seen)[..., :: -1 if flat else 1]
        track = Track("box", whole[:, 2].copy(), color, entry, usual_width(bars), boxes=whole)
        track.doubts = groups.doubts(label) + ["a box shows no median or whisker"] * bool(np.isnan(seen).any())
        tracks.append(track)
    return tracks
