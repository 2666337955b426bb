"""One of a table's series, and how a drawn one fits it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from vizextract.factcheck.conversions import Conversion
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.agreement import Agreement, agreement
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.lines import is_stepped
from vizextract.factcheck.linking.places import placed
from vizextract.factcheck.linking.survival import kaplan_meier
from vizextract.factcheck.tables.columns import Column
from vizextract.geometry import Array
from vizextract.relations.trend import spearman

FITS = 0.9  # the share of agreeing points from which two series are the same
LIKELY = 0.6  # from which values alone suggest a link
HALF = 0.5  # from which they bear out a link or a unit that has other evidence
UNLIKE = 0.3  # and below which they speak against one
FEWEST = 3  # agreeing points that count as evidence
MOST_RANKED = 200_000  # points; rho is taken from an even sample of more
SURVIVAL = "Kaplan-Meier estimate"  # an aggregate

Pick = tuple[Column, int]  # a column and one of its codes


@dataclass(frozen=True, eq=False)
class Candidate:
    """The values of `y` in the rows that `picks` choose. `named` is how like the drawn series' name its own is."""

    key: Key
    y: Column
    picks: tuple[Pick, ...] = ()
    aggregate: str | None = None
    named: float = 0.0
    by: Literal["option", "name", "label", "values"] = "values"

    @property
    def identity(self) -> tuple[Column, frozenset[Pick]]:
        return self.y, frozenset(self.picks)

    @property
    def where(self) -> dict[str, str]:
        return {column.name: column.labels[code] for column, code in self.picks}

    @property
    def name(self) -> str:
        return " ".join(self.where.values()) or self.y.name

    def __str__(self) -> str:
        return repr(self.y.name) + "".join(f" for {value!r}" for value in self.where.values())

    @cached_property
    def rows(self) -> Array:
        rows = self.picks[0][0].rows(self.picks[0][1]) if self.picks else np.arange(len(self.key.values))
        for column, code in self.picks[1:]:
            rows = rows[column.codes[rows] == code]
        return np.asarray(rows[np.isfinite(self.key.values[rows] + self.y.numbers[rows])])

    @cached_property
    def rows_by_x(self) -> Array:
        return np.asarray(self.rows[np.argsort(self.key.values[self.rows], kind="stable")])

    @cached_property
    def data(self) -> tuple[Array, Array]:
        """x in order, and y."""
        x, y = self.key.values[self.rows_by_x], self.y.numbers[self.rows_by_x]
        if self.aggregate == SURVIVAL:
            return kaplan_meier(x, y == np.nanmax(self.y.numbers))
        if self.aggregate:
            combined = pd.Series(y).groupby(x).agg(self.aggregate)
            return combined.index.to_numpy(float), combined.to_numpy(float)
        return x, y

    @cached_property
    def observations(self) -> list[Array]:
        """The values behind each point of an aggregate."""
        x, y = self.key.values[self.rows_by_x], self.y.numbers[self.rows_by_x]
        return np.split(y, np.flatnonzero(np.diff(x)) + 1)

    @cached_property
    def repeats(self) -> Array:
        """The x that have several different values."""
        x, y = self.data
        return np.asarray(x[1:][(x[1:] == x[:-1]) & (y[1:] != y[:-1])])

    @cached_property
    def is_staircase(self) -> bool:
        """Whether its points are the corners of steps, as in a survival curve: nearly all are level with the next x."""
        runs, rises = np.diff(self.data)
        return bool(runs.any() and (rises[runs > 0] != 0).sum() <= (1 - FITS) * (runs > 0).sum())


@dataclass(frozen=True, eq=False)
class Fit:
    """A drawn series against a candidate, whose values are put in the chart's units by `conversion`."""

    drawn: Drawn
    candidate: Candidate
    conversion: Conversion

    @cached_property
    def data(self) -> tuple[Array, Array]:
        return self.candidate.data[0], self.conversion(self.candidate.data[1])

    @cached_property
    def agreement(self) -> Agreement:
        return agreement(self.drawn, self.candidate.key, *self.data)

    def among(self, chosen: Array) -> tuple[Array, Array]:
        """Some of the source's points."""
        return self.data[0][chosen], self.data[1][chosen]

    def drawn_at(self, values: Array) -> Array:
        """Numbers that the series has for each of its points, at each comparison."""
        own, marks = values[self.drawn.index], self.agreement.marks
        return np.asarray(np.interp(self._line_x, self.drawn.x, own) if marks is None else own[marks])

    @cached_property
    def _line_x(self) -> Array:
        """Where a bare line is measured. A step has two heights at its x, so there it is the middle of its tread."""
        x, at = self.data[0], self.agreement.counterparts
        if not is_stepped(placed(self.drawn, self.candidate.key, self.drawn.x, self.drawn.y)):
            return self.agreement.x
        before, after = x[(at - 1).clip(0)], x[(at + 1).clip(max=len(x) - 1)]
        return np.asarray((x[at] + np.where(after > x[at], after, np.where(at < len(x) - 1, before, x[at]))) / 2)

    def stored_at(self, column: Column) -> Array:
        """Another column's numbers at each comparison, for a candidate that is no aggregate."""
        return np.asarray(column.numbers[self.candidate.rows_by_x[self.agreement.counterparts]])

    def rho(self, x: Array, y: Array) -> float:
        """Spearman's rho of some points. Categories without an order of their own count in drawn order."""
        key, step = self.candidate.key, len(x) // MOST_RANKED + 1
        if key.slots is not None and not key.ordered:
            x, y = np.nonzero(x[:, None] == key.slots)[1], y[np.isin(x, key.slots)]
        return spearman(x[::step], y[::step])

    @property
    def ambiguous(self) -> bool:
        """Whether the table has several values where the chart has one."""
        if self.drawn.cloud or not len(self.candidate.repeats):
            return False
        return not (self.drawn.bare and self.candidate.is_staircase)

    @property
    def share(self) -> float:
        return 0.0 if self.ambiguous else self.agreement.share
