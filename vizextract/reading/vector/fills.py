"""Filled outlines: a band round a line, or an area that is a series of its own."""

from dataclasses import dataclass

import numpy as np

from vizextract.geometry import Array
from vizextract.reading.scene.track import Track
from vizextract.reading.vector.pieces import TOUCH, Owner, Piece, claim, color_of, is_white, on_white
from vizextract.reading.vector.plot import Found, Plot

NARROWEST = 0.15  # of the plot area's width
WITHIN = 0.9  # of a line that lies in its band
ON_EDGE = 1.0  # pixels
NUDGE = 0.02  # pixels beside a step, at which its two levels are read


@dataclass(eq=False)
class Ribbon:
    """A filled outline as its upper and lower edge, each from left to right."""

    piece: Piece
    upper: Array
    lower: Array

    def edges_at(self, x: Array) -> Array:
        return np.column_stack([np.interp(x, *edge.T) for edge in (self.upper, self.lower)])


def _without_walls(edge: Array) -> Array:
    """An edge from its last point on the left side to its first on the right."""
    first = np.flatnonzero(edge[:, 0] < edge[0, 0] + TOUCH / 4)[-1]
    last = np.flatnonzero(edge[:, 0] > edge[-1, 0] - TOUCH / 4)[0]
    return edge[first : last + 1]


def _ribbon(piece: Piece) -> Ribbon | None:
    ring = np.roll(piece.points, -piece.points[:, 0].argmin(), axis=0)
    turn = int(ring[:, 0].argmax())
    edges = [ring[: turn + 1], np.vstack([ring[turn:], ring[:1]])[::-1]]
    if any((np.diff(edge[:, 0]) < -ON_EDGE).any() for edge in edges):
        return None
    x = np.linspace(*piece.span(0), 50)
    upper, lower = sorted(map(_without_walls, edges), key=lambda edge: np.interp(x, *edge.T).mean())
    return Ribbon(piece, upper, lower)


def ribbons_of(plot: Plot) -> list[Ribbon]:
    filled = [piece for piece in plot.free() if not is_white(piece.style.fill) and not piece.is_rectangle]
    wide = [piece for piece in filled if piece.box.width > max(NARROWEST * plot.area.width, 3 * plot.em)]
    return [ribbon for piece in wide if (ribbon := _ribbon(piece))]


def _probes(points: Array) -> Array:
    """The points' x; but those of a step lie just before and just after it."""
    steps = abs(np.diff(points[:, 0])) < TOUCH / 4
    return np.asarray(points[:, 0] + (np.r_[False, steps] * 1.0 - np.r_[steps, False]) * max(NUDGE, TOUCH))


def _fit(ribbon: Ribbon, line: Found) -> tuple[str, float] | None:
    """Whether a line is a ribbon's `edge` or its `middle`, and how unlike their colours are."""
    points = line.track.points
    own = (points[:, 0] > ribbon.piece.box.left - ON_EDGE) & (points[:, 0] < ribbon.piece.box.right + ON_EDGE)
    if own.sum() < 2 or np.ptp(points[own, 0]) < 0.6 * ribbon.piece.box.width:
        return None
    depths = (points[own, 1:] - ribbon.edges_at(_probes(points)[own])) * (1, -1)
    paint = (
        (line.pen and line.pen.stroke)
        or (line.marker and (line.marker.style.fill or line.marker.style.stroke))
        or (0, 0, 0, 255)
    )
    tints = [255 - on_white(one) for one in (paint, ribbon.piece.style.fill or paint)]
    tint = float(abs(tints[0] / (tints[0].max() + 1) - tints[1] / (tints[1].max() + 1)).max())
    if (abs(depths) < ON_EDGE).mean(axis=0).max() > WITHIN:
        return "edge", tint
    off_centre = abs(np.diff(depths)).sum() / (abs(depths).sum() + 1)
    return ("middle", tint + off_centre) if (depths > -ON_EDGE).all(axis=1).mean() > WITHIN else None


def _area(ribbon: Ribbon, baseline: float) -> Found:
    """Its points are on the edge that is further from the baseline."""
    far, near = sorted((ribbon.upper, ribbon.lower), key=lambda edge: -abs(edge[:, 1] - baseline).mean())
    feet = np.interp(_probes(far), *near.T)
    bases = np.column_stack([far[:, 0], np.where(abs(feet - baseline) < TOUCH, baseline, feet)])
    style = ribbon.piece.style
    return Found(Track("area", far, color_of(style), None, 1.0, bases, exact=far), [ribbon.piece], patch=style)


def _stands_on(ribbon: Ribbon, other: Ribbon) -> bool:
    gaps = [
        np.median(abs(np.interp(edge[:, 0], *base.T) - edge[:, 1]))
        for edge, base in ((ribbon.lower, other.upper), (ribbon.upper, other.lower))
    ]
    return bool(min(gaps) < ON_EDGE)


def read_fills(plot: Plot, ribbons: list[Ribbon]) -> None:
    """A band gives its line error bars. An area stands on a level line or on another area, and owns its outlines."""
    lines = [one for one in plot.found if one.track.mark in ("line", "line+marker", "scatter")]
    level = [
        (ribbon, edge[0, 1])
        for ribbon in ribbons
        for edge in (ribbon.lower, ribbon.upper)
        if np.ptp(edge[:, 1]) < TOUCH
    ]
    baseline = max((place for _, place in level), default=plot.area.bottom)
    areas = list(dict.fromkeys(ribbon for ribbon, _ in level))
    for area in areas:
        areas += [ribbon for ribbon in ribbons if ribbon not in areas and _stands_on(ribbon, area)]
    fits = [(fit, ribbon, line) for ribbon in ribbons for line in lines if (fit := _fit(ribbon, line))]
    for (kind, _), ribbon, line in sorted(fits, key=lambda one: (one[0][0] == "edge", one[0][1])):
        if kind == "middle" and ribbon not in areas and ribbon.piece.owner is None and line.track.y_errors is None:
            x = _probes(line.track.points)
            outside = (x < ribbon.piece.box.left - ON_EDGE) | (x > ribbon.piece.box.right + ON_EDGE)
            line.track.y_errors = np.where(outside[:, None], np.nan, ribbon.edges_at(x))
            ribbon.piece.owner = Owner.FILL
        elif (
            kind == "edge"
            and line.track.mark == "line"
            and (ribbon in areas or ribbon.piece.owner)
            and line in plot.found
        ):
            plot.found.remove(line)
    claim((area.piece for area in areas), Owner.FILL)
    plot.found += [_area(area, baseline) for area in areas]
