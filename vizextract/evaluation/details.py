"""Scores what stands beside a series' points: error bars, boxes, observations, censor marks and heat maps' values."""

from collections.abc import Iterator

import numpy as np

from vizextract.evaluation.points import CURVES, point_f1
from vizextract.evaluation.space import Space, category_places
from vizextract.evaluation.truth import TrueSeries, Truth
from vizextract.export.places import number_or_year, numbered
from vizextract.geometry import Array
from vizextract.model.chart import Series

COLOR_TOLERANCE = 1.5  # times the truth's tolerance, as a share of the range of z
CELL_REACH = 0.05  # of an axis of numbers, within which a found cell stands for a true one
BAND_SAMPLES = 2000  # along a found band

Either = Series | TrueSeries


def _bar_ends(space: Space, series: Either) -> Array:
    """(n, 3): each error bar's x, low end and high end. An end that is not drawn lies at the point."""
    bars = [bar or (None, None) for bar in series.y_errors or ()]
    ends = [
        space.placed(
            [(x, y if bar[end] is None else bar[end]) for (x, y), bar in zip(series.points, bars, strict=True)]
        )
        for end in (0, 1)
    ]
    return np.column_stack([ends[0], ends[1][:, 1]])[[bar != (None, None) for bar in bars]]


def error_bars_right(found: Series | None, space: Space) -> tuple[int, int]:
    """How many true error bars have both ends found within the tolerance, and how many there are."""
    from scipy.spatial import KDTree

    true = _bar_ends(space, space.series) if space.series.y_errors else np.empty((0, 3))
    ours = _bar_ends(space, found) if len(true) and found and found.points and found.y_errors else ()
    if not len(ours):
        return 0, len(true)
    if space.series.mark in CURVES and space.truth.x_scale != "category":  # a band may be sampled anywhere
        steps = np.union1d(np.linspace(0, len(ours) - 1, BAND_SAMPLES), np.arange(len(ours)))
        ours = np.column_stack([np.interp(steps, np.arange(len(ours)), column) for column in np.transpose(ours)])
    return int((KDTree(ours).query(true, p=np.inf)[0] <= space.truth.tolerance).sum()), len(true)


def _details(space: Space, series: Either) -> Iterator[tuple[str, Array]]:
    """Each kind of detail as (n, 2) places that must agree within the tolerance."""
    x = space.placed(series.points)[:, 0]
    for name in ("boxes", "outliers", "samples"):
        owned = [(index, y) for index, values in enumerate(getattr(series, name) or ()) for y in values]
        if owned:
            yield name, np.column_stack([x[[index for index, _ in owned]], space.heights([y for _, y in owned])])
    bars = zip(series.points, series.x_errors or (), strict=False)
    if ends := [(end, y) for (_, y), bar in bars for end in bar or () if end is not None]:
        yield "x_errors", space.placed(ends)
    if series.censored:
        yield "censored", space.placed([(time, 1.0) for time in series.censored])
    if series.at_risk:  # whole numbers, so any difference is past the tolerance
        times = space.placed([(time, 1.0) for time, _ in series.at_risk])[:, 0]
        yield "at_risk", np.column_stack([times, [count for _, count in series.at_risk]])


def details_f1(found: Series | None, space: Space) -> list[float]:
    """An F1 for each kind of detail that the true series has."""
    if not space.series.points or space.series.mark == "cell":
        return []
    ours = dict(_details(space, found)) if found and found.points else {}
    return [
        point_f1(ours[name], true, "scatter", space.truth.tolerance) if name in ours else 0.0
        for name, true in _details(space, space.series)
    ]


def _cell_places(found: Series, true: TrueSeries, side: int, scale: str | None) -> list[Array]:
    """Along one axis, in units of the distance within which two cells are the same."""
    if scale == "category":  # cells without a label are told apart by their count along their row or column
        keys = [[(point[side], count) for point, count in numbered(series.points)] for series in (found, true)]
        ours, theirs = (list(dict.fromkeys(own)) for own in keys)
        places = category_places([label for label, _ in ours], [label for label, _ in theirs]), range(len(theirs))
        known = dict(zip(ours, places[0], strict=True)), dict(zip(theirs, places[1], strict=True))
        return [2.0 * np.array([place_of[key] for key in own]) for place_of, own in zip(known, keys, strict=True)]
    with np.errstate(all="ignore"):
        sides = [np.array([number_or_year(point[side]) for point in series.points]) for series in (found, true)]
        sides = [np.log10(own) for own in sides] if scale == "log" else sides
        return [np.nan_to_num(own / (CELL_REACH * (np.ptp(sides[1]) or 1)), nan=1e30, neginf=1e30) for own in sides]


def cells_right(found: Series, true: TrueSeries, truth: Truth) -> float:
    """The share of a heat map's true values that the found cell at their place has."""
    from scipy.spatial import KDTree

    if not (found.points and found.z and true.z):
        return 0.0
    (our_x, true_x), (our_y, true_y) = (
        _cell_places(found, true, side, scale) for side, scale in enumerate((truth.x_scale, truth.y_scale))
    )
    gaps, nearest = KDTree(np.column_stack([our_x, our_y])).query(np.column_stack([true_x, true_y]), p=np.inf)
    with np.errstate(all="ignore"):
        ours, theirs = (np.array(series.z, float) for series in (found, true))
        ours, theirs = (np.log10(ours), np.log10(theirs)) if truth.z_scale == "log" else (ours, theirs)
    known = np.isfinite(theirs)
    if not known.any():
        return 0.0
    right = abs(ours[nearest] - theirs) <= COLOR_TOLERANCE * truth.tolerance * np.ptp(theirs[known])
    return float((right & (gaps < 1))[known].mean())
