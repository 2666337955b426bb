"""Markers that belong to a slot of a category axis: outliers, single observations, and a forest plot's estimates."""

from collections import defaultdict

import numpy as np

from vizextract.geometry import Array
from vizextract.reading.scene.track import Track
from vizextract.reading.vector.markers import Marker
from vizextract.reading.vector.pieces import TOUCH, Owner, Piece, claim, color_of
from vizextract.reading.vector.plot import Found, Plot
from vizextract.reading.vector.rulers import pointer
from vizextract.reading.vector.traces import scatter_of

CENTRED = 1.0  # pixels
FEWEST_SAMPLES = 3  # in a usual slot


def _gather(series: list[Found], markers: list[Marker], axis: int) -> list[list[Array]] | None:
    """For each series and each of its marks, the markers in its lane. None if many are in no lane."""
    lanes = np.concatenate([one.track.points[:, 1 - axis] for one in series])
    reach = np.concatenate([np.full(len(one.track.points), 0.75 * one.track.size) for one in series])
    centres = np.array([marker.centre for marker in markers])
    offsets = abs(centres[:, 1 - axis, None] - lanes)
    own = offsets.argmin(axis=1)
    inside = offsets.min(axis=1) < np.maximum(reach[own], 0.45 * np.diff(np.unique(lanes)).min(initial=np.inf))
    if inside.mean() < 0.9:
        return None
    claim(
        (piece for marker, kept in zip(markers, inside, strict=True) if kept for piece in marker.pieces), Owner.MARKER
    )
    places = iter([centres[inside & (own == index)] for index in range(len(lanes))])
    return [[next(places) for _ in one.track.points] for one in series]


def _beside_boxes(boxes: list[Found], markers: list[Marker], axis: int) -> None:
    """They are outliers if all lie beyond the whiskers, and otherwise all the observations."""
    if (gathered := _gather(boxes, markers, axis)) is None:
        return
    beyond = []
    for one, own in zip(boxes, gathered, strict=True):
        ends = (
            np.full((len(own), 2), [-np.inf, np.inf]) if one.track.boxes is None else one.track.boxes[:, [0, -1], axis]
        )
        beyond.append(
            [
                places[(places[:, axis] < low - TOUCH) | (places[:, axis] > high + TOUCH)]
                for places, (low, high) in zip(own, ends, strict=True)
            ]
        )
    within = sum(map(len, sum(gathered, []))) - sum(map(len, sum(beyond, [])))
    for one, own, outliers in zip(boxes, gathered, beyond, strict=True):
        if within > 2 * sum(map(len, gathered)):
            one.track.samples = own
        else:
            one.track.outliers = outliers


def _category_places(plot: Plot, axis: int) -> Array:
    ruler = plot.frame.rulers["left" if axis else "bottom"]
    return np.array([pointer(word, axis) for word in ruler.labels])


def _mean_lines(plot: Plot, centres: Array, axis: int) -> list[Piece]:
    """In each lane of dots, the widest line across it; of three equal ones, the middle one."""
    lanes: dict[int, list[Piece]] = defaultdict(list)
    for line in plot.lines(1 - axis):
        near = abs(centres[:, 1 - axis] - line.middle(1 - axis)) < max(line.size, 2 * plot.em)
        if near.sum() >= 2 and plot.em / 2 < line.size < 0.6 * (plot.area[3 - axis] - plot.area[1 - axis]):
            low, high = centres[near, axis].min(), centres[near, axis].max()
            lanes[round(line.middle(1 - axis) / 3)] += [line] * bool(low - plot.em < line.middle(axis) < high + plot.em)
    means = []
    for lane in filter(None, lanes.values()):
        widest = sorted(
            (line for line in lane if line.size > 0.95 * max(one.size for one in lane)),
            key=lambda line: line.middle(axis),
        )
        levels = np.unique([round(line.middle(axis)) for line in widest])
        means += [widest[len(widest) // 2]] if len(levels) % 2 else []
    return sorted(means, key=lambda line: line.middle(1 - axis))


def _dot_plot(plot: Plot, kinds: list[list[Marker]], axis: int) -> bool:
    """Dots in the slots of a category axis. Their summary is the line drawn through them, or else their mean."""
    slots, markers = _category_places(plot, 1 - axis), [marker for kind in kinds for marker in kind]
    centres = np.array([marker.centre for marker in markers])
    means = _mean_lines(plot, centres, axis)
    if not len(slots) or (plot.has_scale(1 - axis) and len(means) < max(len(slots), 2)):
        return False
    counts = [
        np.bincount(abs(np.array([m.centre[1 - axis] for m in kind])[:, None] - slots).argmin(axis=1)) for kind in kinds
    ]
    if max(np.median(own[own > 0]) for own in counts) < FEWEST_SAMPLES:
        return False
    summaries = [kind for kind, own in zip(kinds, counts, strict=True) if own.max() == 1 and len(kind) == len(slots)]
    if summaries and len(means) < len(slots):
        found = [scatter_of(kind) for kind in summaries]
        claim((piece for one in found for piece in one.pieces), Owner.MARKER)
        gathered = _gather(found, [marker for kind in kinds if kind not in summaries for marker in kind], axis)
        for one, dots in zip(found, gathered or [], strict=False):
            one.track.samples = dots
        plot.found += found
        return True
    drawn = len(means) >= len(slots)
    lanes = np.array([line.middle(1 - axis) for line in means]) if drawn else slots
    own = abs(centres[:, 1 - axis, None] - lanes).argmin(axis=1)
    looks = np.concatenate([np.full(len(kind), index) for index, kind in enumerate(kinds)])
    if drawn:
        claim(means, Owner.BOX)
        claim((line for line in plot.lines(1 - axis) if any(line.box.gap(mean.box) == 0 for mean in means)), Owner.BOX)
        looks = np.array(
            [np.bincount(looks[own == lane]).argmax() if (own == lane).any() else 0 for lane in range(len(lanes))]
        )[own]
    for look in np.unique(looks):
        used = np.unique(own[looks == look])
        samples = [centres[(own == lane) & (looks == look)] for lane in used]
        points = np.array(
            [means[lane].box.centre if drawn else one.mean(axis=0) for lane, one in zip(used, samples, strict=True)]
        )
        points[:, 1 - axis] = lanes[used]
        track = Track("scatter", points, color_of(kinds[look][0].style), None, kinds[look][0].size, exact=points)
        track.samples, track.summed = samples, drawn
        mine = [marker for marker, kind in zip(markers, looks, strict=True) if kind == look]
        plot.found.append(
            Found(track, [piece for marker in mine for piece in marker.pieces], marker=kinds[look][0], markers=mine)
        )
    claim((piece for marker in markers for piece in marker.pieces), Owner.MARKER)
    return True


def read_slots(plot: Plot, kinds: list[list[Marker]]) -> list[list[Marker]]:
    """Gives markers to the boxes, bars or mean lines that they stand with. Returns those that are left."""
    axis = int(not plot.horizontal)
    boxes, bars = ([one for one in plot.found if one.track.mark == mark] for mark in ("box", "bar"))
    markers = [marker for kind in kinds for marker in kind]
    if not markers:
        return []
    if boxes:
        lanes = sum(len(one.track.points) for one in boxes)
        means = [
            kind
            for kind in kinds
            if len(kind) == lanes > 1 and len(kinds) > 1 and len({round(m.centre[1 - axis]) for m in kind}) == lanes
        ]
        if rest := [marker for kind in kinds if kind not in means for marker in kind]:
            _beside_boxes(boxes, rest, axis)
    elif bars and len(markers) > 1.5 * sum(len(one.track.points) for one in bars):
        for one, own in zip(bars, _gather(bars, markers, axis) or [], strict=False):
            one.track.samples = own
    elif not plot.found:
        _dot_plot(plot, kinds, axis)
    return [free for kind in kinds if (free := [marker for marker in kind if marker.pieces[0].owner is None])]


def diamonds_of(pieces: list[Piece], plot: Plot) -> list[Piece]:
    """Shapes whose four corners lie left, right, above and below one point, and that are wider than a marker."""
    found = []
    for piece in (piece for piece in pieces if piece.closed and 4 <= len(piece.points) <= 6 and not piece.ruled):
        x, y = piece.points.T
        level = abs(y[x.argmin()] - y[x.argmax()]) < CENTRED and abs(y[x.argmin()] - piece.middle(1)) < CENTRED
        if level and abs(x[y.argmin()] - x[y.argmax()]) < CENTRED and abs(piece.fullness - 0.5) < 0.05:
            found.append(piece)
    stemmed = [
        piece
        for piece in found
        if any(
            line.box.grown(plot.em / 6).contains(piece.box.centre)
            and line.size > piece.box.width
            and line.size < 0.95 * plot.area.width
            for line in pieces
            if line.direction == 0
        )
    ]
    dots = [piece for piece in found if piece.size < plot.em / 2]
    return [piece for piece in found if piece not in stemmed + dots]


def add_diamonds(found: Found, diamonds: list[Piece]) -> None:
    """A pooled estimate is one more point, whose interval is the diamond's width."""
    track = found.track
    centres = np.array([(piece.points[piece.points[:, 1].argmin(), 0], piece.middle(1)) for piece in diamonds])
    known = np.full((len(track.points), 2), np.nan) if track.x_errors is None else track.x_errors
    points, errors = np.vstack([track.points, centres]), np.vstack([known, [piece.span(0) for piece in diamonds]])
    order = np.argsort(points[:, 1], kind="stable")
    track.points = track.exact = points[order]
    track.x_errors, track.y_errors = errors[order], None
    track.pooled = tuple(np.flatnonzero(order >= len(known)).tolist())
