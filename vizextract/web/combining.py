"""Combines two charts that were each made from a third, so that the changes of both last.

The changes may be two people's, or a person's and a new reading's. They are found point by point.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

import numpy as np

from vizextract.errors import InputError
from vizextract.geometry import Array, along, distances
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import Doubt
from vizextract.networks import Models
from vizextract.web.axis_edits import axis_named, is_same_scale, with_axis, with_axis_replaced
from vizextract.web.edits import AXIS_NAMES
from vizextract.web.rows import Row, placed, rows_of, with_rows

Side = Literal["mine", "theirs"]
Thing = TypeVar("Thing")

SAME_PLACE = 3.0  # pixels within which two readings or two people mean the same point
SAME_SERIES = 0.3  # the share of its places that a series keeps at least, if it is still the same one
MOST_COMPARED = 500  # places of a series
SERIES_FIELDS = ("name", "mark", "guide", "axis", "x_axis", "censored", "at_risk")


class Clash(InputError):
    """Both have changed the same thing, each in their own way."""


def _sample(series: Series) -> Array:
    places = along(series.pixels, SAME_PLACE) if series.mark in ("line", "area") else series.pixels
    return places[:: len(places) // MOST_COMPARED + 1]


def _likeness(old: Series, new: Series) -> float:
    """Mostly the share of the smaller series' places that the other has too. The same name and colour add to it."""
    few, many = sorted((old, new), key=lambda one: len(one.pixels))
    if not len(few.pixels):
        return 0.0
    places = along(many.pixels, SAME_PLACE) if many.mark in ("line", "area") else many.pixels
    shared = np.mean([np.hypot(*(places - place).T).min() < SAME_PLACE for place in _sample(few)])
    return float(shared + SAME_SERIES * (old.color == new.color) + SAME_SERIES / 3 * (old.name == new.name))


def _successors(base: Sequence[Series], after: Sequence[Series]) -> dict[int, int]:
    """For each series of the base that is still there, its place among the later ones."""
    found: dict[int, int] = {}
    for old, one in enumerate(base):  # most are untouched, and need no search
        same = (new for new, other in enumerate(after) if np.array_equal(one.pixels, other.pixels))
        if (new := next((new for new in same if new not in found.values()), -1)) >= 0:
            found[old] = new
    pairs = [
        (_likeness(one, other), old, new)
        for old, one in enumerate(base)
        for new, other in enumerate(after)
        if old not in found and new not in found.values()
    ]
    for likeness, old, new in sorted(pairs, reverse=True):
        if likeness >= SAME_SERIES and old not in found and new not in found.values():
            found[old] = new
    return found


def _row_changes(base: list[Row], after: list[Row], across: int) -> tuple[dict[int, Row | None], list[Row]]:
    """What each changed row of the base has become, and the rows that are new."""
    left = Counter(after)
    gone = []
    for point, row in enumerate(base):
        left[row] -= 1
        if left[row] < 0:
            gone.append(point)
    new = list(left.elements())
    if len(gone) == len(new) == 1:
        return {gone[0]: new[0]}, []
    changes: dict[int, Row | None] = dict.fromkeys(gone)
    places = np.array([row.pixel for row in new]).reshape(-1, 2)
    free = np.ones(len(new), bool)
    for point in gone:  # a point that was moved is nearly always moved along y
        steps = abs(places - base[point].pixel)
        costs = np.where(free & (steps[:, across] < SAME_PLACE), steps.sum(axis=1), np.inf)
        if np.isfinite(costs.min(initial=np.inf)):
            changes[point], free[costs.argmin()] = new[costs.argmin()], False
    added = [row for row, is_free in zip(new, free, strict=True) if is_free]
    unpaired = [point for point in gone if changes[point] is None]
    if len(unpaired) == len(added):
        return changes | dict(zip(unpaired, added, strict=True)), []
    return changes, added


def _doubts(base: tuple[Doubt, ...], mine: tuple[Doubt, ...], theirs: tuple[Doubt, ...]) -> tuple[Doubt, ...]:
    """Those that neither has removed, and those that either has added."""
    return tuple(one for one in dict.fromkeys(theirs + mine) if one not in base or (one in mine and one in theirs))


def _content(series: Series) -> tuple[Any, ...]:
    return rows_of(series), *(getattr(series, name) for name in SERIES_FIELDS)


@dataclass(frozen=True)
class _Combiner:
    prefer: Side | None
    models: Models

    def choose(self, what: str, base: Thing, mine: Thing, theirs: Thing) -> Thing:
        if mine in (base, theirs):
            return theirs
        if theirs != base and self.prefer is None:
            raise Clash(f"someone else has changed {what} too")
        return mine if theirs == base or self.prefer == "mine" else theirs

    def on_same_axes(self, base: Chart, mine: Chart, theirs: Chart) -> list[Chart]:
        """The three charts, each measured by the axes that stand in the end."""
        charts = [base, mine, theirs]
        for name in AXIS_NAMES:
            axes = [axis_named(chart, name) for chart in charts]
            scales = [(axis.scale, axis.ticks) for axis in axes]
            final = axes[scales.index(self.choose(f"the {name} axis", *scales))]
            label, unit = self.choose(f"the label of the {name} axis", *((axis.label, axis.unit) for axis in axes))
            final = replace(final, label=label, unit=unit)
            if final.scale or final.ticks or final.label or name in ("x", "y"):
                charts = [
                    with_axis(chart, name, final)
                    if is_same_scale(axis, final)
                    else with_axis_replaced(chart, name, final, self.models)
                    for chart, axis in zip(charts, axes, strict=True)
                ]
        return charts

    def rows(self, what: str, base: list[Row], mine: list[Row], theirs: list[Row], across: int) -> list[Row]:
        if mine == base or theirs == base:
            return theirs if mine == base else mine
        (my_changes, my_new), (their_changes, their_new) = (_row_changes(base, own, across) for own in (mine, theirs))
        kept = [
            self.choose(f"point {point + 1} of {what}", row, my_changes.get(point, row), their_changes.get(point, row))
            for point, row in enumerate(base)
        ]
        if my_new and their_new:  # both may have added the same point
            my_places = np.array([row.pixel for row in my_new])
            their_new = [row for row in their_new if distances(my_places, np.array([row.pixel])).min() > SAME_PLACE]
        rows = [row for row in kept if row is not None]
        if np.all(np.diff([row.pixel[across] for row in base]) >= 0):
            return sorted(rows + my_new + their_new, key=lambda row: row.pixel[across])
        for row in my_new + their_new:  # a curve that loops keeps its order
            gaps = [np.hypot(*np.subtract(other.pixel, row.pixel)) for other in rows]
            rows.insert(int(np.argmin(gaps)) + 1 if rows else 0, row)
        return rows

    def with_series(self, chart: Chart, base: Series, mine: Series | None, theirs: Series | None) -> Chart:
        """The chart with what has become of one of the base's series after its others."""
        index, what = len(chart.series), f"the series {base.name!r}" if base.name else "a series"
        if mine is None or theirs is None:
            stays = self.choose(what, _content(base), *(one and _content(one) for one in (mine, theirs)))
            return placed(chart, index, (mine or theirs) if stays else None)
        three = base, mine, theirs
        fields = {name: self.choose(what, *(getattr(one, name) for one in three)) for name in SERIES_FIELDS}
        fields["doubts"] = _doubts(base.doubts, mine.doubts, theirs.doubts)
        own_rows = [rows_of(one) for one in three]
        if (mine.bases is None) != (theirs.bases is None):  # the rows of two marks cannot be mixed
            own_rows[1] = own_rows[2] = self.choose(what, *own_rows)
            fields["mark"] = (mine if own_rows[1] == rows_of(mine) else theirs).mark
        rows = self.rows(what, own_rows[0], own_rows[1], own_rows[2], int(chart.layout.horizontal))
        for one in theirs, mine:
            if rows == rows_of(one):
                return placed(chart, index, replace(one, **fields))
        return with_rows(placed(chart, index, replace(theirs, **fields)), index, rows, self.models)


def have_same_pixels(*charts: Chart) -> bool:
    """Whether a pixel means the same in all: they have one picture, one upright axis, and all or none is a pie."""
    is_pie = (any(one.mark == "pie" for one in chart.series) for chart in charts if chart.series)
    places = {(chart.layout.region, chart.layout.zoom, chart.layout.horizontal) for chart in charts}
    return len(places) == 1 and len(set(is_pie)) <= 1


def combined(base: Chart, mine: Chart, theirs: Chart, models: Models, prefer: Side | None = None) -> Chart:
    """Their chart with my changes too. Raises `Clash` where both changed one thing, unless one side is preferred."""
    combiner = _Combiner(prefer, models)
    if not have_same_pixels(base, mine, theirs):
        chosen = combiner.choose("the whole chart", *(chart.to_dict() for chart in (base, mine, theirs)))
        return mine if chosen == mine.to_dict() else theirs
    base, mine, theirs = combiner.on_same_axes(base, mine, theirs)
    title = combiner.choose("the title", base.title, mine.title, theirs.title)
    chart = replace(theirs, title=title, series=(), pairs=())
    chart = replace(chart, own_doubts=_doubts(base.own_doubts, mine.own_doubts, theirs.own_doubts))
    in_mine, in_theirs = _successors(base.series, mine.series), _successors(base.series, theirs.series)
    for old, series in enumerate(base.series):
        my_own = mine.series[in_mine[old]] if old in in_mine else None
        their_own = theirs.series[in_theirs[old]] if old in in_theirs else None
        chart = combiner.with_series(chart, series, my_own, their_own)
    my_new = [one for index, one in enumerate(mine.series) if index not in in_mine.values()]
    their_new = [one for index, one in enumerate(theirs.series) if index not in in_theirs.values()]
    twins = _successors(my_new, their_new)  # both may have added the same series
    for index, one in enumerate(my_new):
        if index in twins and (twin := their_new[twins[index]]).mark == one.mark:
            chosen_one = combiner.choose("a new series", None, _content(one), _content(twin))
            their_new[twins[index]] = one if chosen_one == _content(one) else twin
        else:
            their_new.append(one)
    return replace(chart, series=(*chart.series, *their_new))
