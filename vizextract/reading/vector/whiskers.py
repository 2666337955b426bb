"""Error bars: lines through or from the marks of a series, with their caps."""

import numpy as np

from vizextract.geometry import Array
from vizextract.inputs.picture import Color
from vizextract.reading.vector.pieces import TOUCH, Owner, Piece, boxes_of, claim, color_of
from vizextract.reading.vector.plot import Found, Plot

ON_LANE = 0.8  # pixels, beside a share of a marker's size
LONGEST_CAP = 4.0  # ems, unless it is a bar's
FEWEST_ON_LINE = 0.25  # of a bare line's vertices; lines that meet fewer do so by chance
MOST_PAIRS = 4_000_000  # of marks and lines that are held against each other


def _costs(spans: Array, places: Array, radii: Array) -> tuple[Array, Array]:
    """For lines and their marks, in pixels: how far each is from being centred on its mark, or from starting at it.

    Also which sides of the mark the line covers: -1 or 1 for one, and 0 for both.
    """
    low, high = (spans - places[:, None]).T
    start = np.where(abs(low) < abs(high), low, -high)
    from_it = np.where(
        start < 0, -start, np.where(start < radii + 2, np.minimum(start, 0.5 + abs(start - radii) / 4), np.inf)
    )
    through = np.where((low < TOUCH) & (high > -TOUCH), abs(low + high) / 2, np.inf)
    through = np.minimum(through, np.where(np.isfinite(through), 1.5 + through / (high - low + TOUCH), np.inf))
    half = (from_it < through) & (from_it < 1.5)
    return np.where(half, from_it, through), np.where(half, np.sign(low + high), 0)


def _claim_caps(
    plot: Plot, series: list[Found], axis: int, tips: Array, radius: float, colors: set[Color | None] | None = None
) -> None:
    widest = max(LONGEST_CAP * plot.em, *(1.1 * one.track.size for one in series))
    reach = max(radius, ON_LANE + 0.06 * plot.em)
    caps = [
        piece
        for piece in plot.lines(1 - axis)
        if piece.size < widest and (colors is None or piece.style.stroke in colors)
    ]
    if not caps or not len(tips) or len(caps) * len(tips) > MOST_PAIRS:
        return
    boxes = boxes_of(caps)
    level = abs(boxes[:, axis::2].mean(axis=1)[:, None] - tips[:, axis]) < reach + np.array(
        [[cap.style.width / 2] for cap in caps]
    )
    sides = np.column_stack([boxes[:, 1 - axis :: 2], boxes[:, 1 - axis :: 2].mean(axis=1)])
    centred = (abs(sides[:, :, None] - tips[:, 1 - axis]) < ON_LANE + 0.2 * plot.em).any(axis=1)
    claim((caps[index] for index in np.flatnonzero((level & centred).any(axis=1))), Owner.ERROR)


def _read(plot: Plot, series: list[Found], axis: int) -> None:
    stems = [
        piece
        for piece in plot.lines(axis)
        if piece.pen not in plot.grid or piece.size < 0.8 * (plot.area[axis + 2] - plot.area[axis])
    ]
    points = np.vstack([one.track.points for one in series])
    owners = np.concatenate([np.full(len(one.track.points), index) for index, one in enumerate(series)])
    radii = np.array([one.track.size / 2 if one.marker else 0.0 for one in series])[owners]
    widths = np.array([one.track.size if one.track.mark == "bar" else 0.0 for one in series])[owners]
    slack = ON_LANE + np.maximum(np.maximum(0.35 * radii, 0.12 * widths), 0.08 * plot.em)
    if len(stems) * len(points) > MOST_PAIRS:
        return
    boxes, ends = boxes_of(stems), np.full((len(points), 2), np.nan)
    rows, columns = np.nonzero(abs(boxes[:, 1 - axis :: 2].mean(axis=1)[:, None] - points[:, 1 - axis]) < slack)
    costs, sides = _costs(boxes[rows][:, axis::2], points[columns, axis], radii[columns])
    tints = (
        np.array([color_of(stem.style) for stem in stems])[rows]
        != np.array([one.track.color for one in series])[owners[columns]]
    )
    costs += tints * 0.7 + abs(boxes[rows, 1 - axis] - points[columns, 1 - axis]) / 4
    taken: list[list[Piece]] = [[] for _ in series]
    for pair in np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()]:
        stem, mark, covered = stems[rows[pair]], columns[pair], {-1: [0], 0: [0, 1], 1: [1]}[int(sides[pair])]
        levels = np.array(stem.span(axis))[covered]
        known = ends[mark, covered]
        if stem.owner is None and (np.isnan(known) | (abs(known - levels) < ON_LANE)).all():
            ends[mark, covered], stem.owner = levels, Owner.ERROR
            taken[owners[mark]].append(stem)
    tips = np.stack([np.where(np.arange(2) == axis, ends[:, side, None], points) for side in (0, 1)], axis=1)
    for index, one in enumerate(series):
        own = ends[owners == index]
        if one.track.mark == "line" and np.isfinite(own).any(axis=1).mean() < FEWEST_ON_LINE:
            for stem in taken[index]:
                stem.owner = None
        elif np.isfinite(own).any():
            _claim_caps(
                plot,
                series,
                axis,
                tips[owners == index][np.isfinite(own)],
                0.0,
                {stem.style.stroke for stem in taken[index]},
            )
            setattr(one.track, "y_errors" if axis else "x_errors", own)


def read_whiskers(plot: Plot, series: list[Found], axes: tuple[int, ...]) -> None:
    """Along `axes` of the picture, in that order. Only markers have them both ways."""
    for axis in axes:
        own = [one for one in series if one.marker or axis != plot.horizontal]
        if own and (plot.lines(0) or plot.lines(1)):
            _read(plot, own, axis)
    for one in series:  # an error bar that is shorter than its marker may be only its caps
        if one.track.y_errors is not None or one.track.mark == "bar":
            radius = one.track.size / 2 if one.marker else 0.0
            _claim_caps(plot, series, int(not (plot.horizontal and one.track.mark == "bar")), one.track.points, radius)
