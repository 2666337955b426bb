"""Finds a heat map's columns, rows and values in a table, which may be long or laid out like the map."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

import numpy as np
import pandas as pd

from vizextract.factcheck import units
from vizextract.factcheck.conversions import Conversion, conversions
from vizextract.factcheck.gauges import Gauge, colour_gauge, gauge_of
from vizextract.factcheck.linking.candidates import HALF
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.places import closest
from vizextract.factcheck.linking.x_columns import on_categories, on_scale
from vizextract.factcheck.links import Links
from vizextract.factcheck.tables.columns import Column, Sheet
from vizextract.factcheck.tables.filters import Condition, kept_rows
from vizextract.factcheck.tables.tidy import turned
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series
from vizextract.reading.axes.stored import level_of

MOST_KEYS = 3  # columns that are tried for each axis
MOST_VALUES = 20  # columns that are tried as the values
ON_CENTRE = 0.15  # of the step between cells: a value this near a cell's centre belongs to that cell alone


@dataclass(frozen=True, eq=False)
class Side:
    """One axis of the map. `steps` are the cells' distinct places in order, and `index` is each cell's among them."""

    axis: Axis
    index: Array
    steps: Array
    labels: list[str]
    gauge: Gauge | None

    def keys(self, column: Column, links: Links) -> Iterator[Key]:
        if self.gauge is None:
            return on_categories(self.labels, column, links)
        return islice(on_scale(self.axis, self.gauge, self.steps, column, links), 1)

    def places(self, key: Key) -> Array:
        """Each row's place among the steps, which may be a fraction; NaN off the map."""
        if self.gauge is None:
            slots = np.asarray(key.slots)
            order = np.argsort(slots)[: np.isfinite(slots).sum()]
            near = order[closest(key.values, slots[order])]
            return np.where(slots[near] == key.values, near, np.nan)
        steps, own = self.gauge(self.steps), self.gauge(key.values)
        half = np.ptp(steps) / max(len(steps) - 1, 1) / 2 + 1
        inside = (own >= steps[0] - half) & (own <= steps[-1] + half)
        return np.where(inside, np.interp(own, steps, np.arange(len(steps))), np.nan)


def _side(chart: Chart, series: Series, name: str) -> Side:
    axis, own = getattr(chart, f"{name}_axis"), [point[name == "y"] for point in series.points]
    if axis.scale == "category":
        labelled = len(series.pixels) == len(own) and None in own  # unread labels are told apart by their pixels
        index, _ = pd.factorize(series.pixels[:, int(name == "y")].round() if labelled else pd.Series(own).fillna(""))
        labels = [str(own[at] or "") for at in np.unique(index, return_index=True)[1]]
        return Side(axis, index, np.arange(len(labels)), labels, None)
    values = np.array([level_of(one, "date") for one in own] if axis.scale == "date" else own, float)
    steps, index = np.unique(values, return_inverse=True)
    return Side(axis, index, steps, [], gauge_of(chart, name, steps))


@dataclass(frozen=True, eq=False)
class CellFit:
    """For each compared row of the source: its `cells` among the points, the `drawn` value, and its own as `stored`.

    `low` and `high` bound the cells round a row that lies between some. `unmatched` cells have no row, and a table with
    `repeated` rows has several for one cell.
    """

    keys: tuple[Key, Key]
    z: Column
    named: float
    gauge: Gauge
    cells: Array
    drawn: Array
    low: Array
    high: Array
    stored: Array
    unmatched: int
    repeated: bool
    conversion: Conversion = Conversion()

    @cached_property
    def source(self) -> Array:
        return self.conversion(self.stored)

    @cached_property
    def distances(self) -> Array:
        return self.gauge.beyond(self.source, self.low, self.high)

    @property
    def agreeing(self) -> int:
        return int((self.distances <= 1).sum())

    @property
    def share(self) -> float:
        return self.agreeing / len(self.cells)


def _unmatched(sides: tuple[Side, Side], z: Array, places: Array) -> int:
    """How many cells the rows leave out. Along a numeric axis a row stands for the cells up to the next one."""
    hit, spread = np.zeros(z.shape, bool), []
    hit[tuple(places.round().astype(int))] = True
    for side, own in zip(sides, places, strict=True):
        steps, known = np.arange(len(side.steps)), np.unique(own.round()).astype(int)
        reach = np.median(np.diff(known)) if side.gauge and len(known) > 1 else 1
        near = known[closest(steps, known)]
        spread.append(np.where((abs(near - steps) <= reach) & (reach > 1), near, steps))
    return int((np.isfinite(z) & ~hit[np.ix_(*spread)]).sum())


def _fit(
    chart: Chart, series: Series, sides: tuple[Side, Side], keys: tuple[Key, Key], z: Column, rows: Array, links: Links
) -> CellFit | None:
    axis, values = chart.z_axis or Axis(None, "linear"), np.array(series.z, float)
    grid = np.full([len(side.steps) for side in sides], -1)
    grid[sides[0].index, sides[1].index] = np.arange(len(values))
    colours = np.append(values, np.nan)[grid]
    table = np.array([*(side.places(key) for side, key in zip(sides, keys, strict=True)), z.numbers])[:, rows]
    frame = pd.DataFrame(table.T).dropna().drop_duplicates()
    if links.aggregate:
        frame = pd.DataFrame(table.T).dropna().groupby([0, 1], as_index=False).agg(links.aggregate)
    frame = frame[np.isfinite(colours[tuple(frame[[0, 1]].to_numpy().T.round().astype(int))])]
    if frame.empty:
        return None
    places, stored = frame[[0, 1]].to_numpy().T, frame[2].to_numpy(float)
    ends = [(np.floor(own + ON_CENTRE).astype(int), np.ceil(own - ON_CENTRE).astype(int)) for own in places]
    around, cells = np.array([colours[corner] for corner in product(*ends)]), grid[tuple(places.round().astype(int))]
    repeated = bool(frame.duplicated([0, 1]).any()) and not any(side.gauge for side in sides)
    return CellFit(
        keys=keys,
        z=z,
        named=units.label_likeness(axis.label or chart.title, z.name),
        gauge=colour_gauge(axis, values),
        cells=cells,
        drawn=values[cells],
        low=np.fmin.reduce(around),
        high=np.fmax.reduce(around),
        stored=stored,
        unmatched=_unmatched(sides, colours, places),
        repeated=repeated,
    )


def _converted(fit: CellFit, chart: Chart, sheet: Sheet, links: Links) -> CellFit:
    if links.factor:
        return replace(fit, conversion=Conversion(links.factor, basis="option"))
    ours = units.axis_unit(chart.z_axis or Axis(None, None), title=chart.title)
    first, *others = (
        replace(fit, conversion=one) for one in conversions(ours, units.stated_unit(fit.z.name, title=sheet.title))
    )
    return first if first.share >= HALF else next((one for one in others if one.share > HALF), first)


def _fits(chart: Chart, series: Series, sides: tuple[Side, Side], sheet: Sheet, links: Links) -> Iterator[CellFit]:
    rows = kept_rows(sheet.length, [(one, sheet.column(one.column)) for one in map(Condition.parse, links.where)])
    options: list[list[Key]] = []
    for side, chosen in zip(sides, (links.x, links.group), strict=True):
        columns = [sheet.column(chosen)] if chosen else list(sheet.columns)
        alike = {column: units.label_likeness(side.axis.label, column.name) for column in columns}
        columns.sort(key=alike.__getitem__, reverse=True)
        options.append(list(islice((key for column in columns for key in side.keys(column, links)), MOST_KEYS)))
    numeric = [sheet.column(links.y)] if links.y else [column for column in sheet.columns if column.kind == "number"]
    for x, y, z in product(options[0], options[1], numeric[:MOST_VALUES]):
        if len({x.column, y.column, z}) == 3 and (fit := _fit(chart, series, sides, (x, y), z, rows, links)):
            yield _converted(fit, chart, sheet, links)


def best_cell_fit(chart: Chart, series: Series, sheets: list[Sheet], links: Links) -> CellFit | None:
    """The values that the colour bar names, or else those that agree best."""
    sides = _side(chart, series, "x"), _side(chart, series, "y")
    fits: list[CellFit] = []
    for sheet in sheets:
        long = None if links.x or links.y or links.group else turned(sheet, stub=1)
        for view in filter(None, (long, sheet)):
            fits += _fits(chart, series, sides, view, links)
            if view is long and any(fit.share >= HALF and not fit.unmatched for fit in fits):
                break
    named = {fit.z for fit in fits if fit.named}
    fits = [fit for fit in fits if fit.z in named] or fits
    return max(fits, key=lambda fit: (fit.share >= HALF, -fit.unmatched, fit.share), default=None)
