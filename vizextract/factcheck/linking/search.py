"""Searches a table for the series that a drawn one may be."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.factcheck import names, units
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.agreement import agreement
from vizextract.factcheck.linking.candidates import FITS, HALF, Candidate, Fit, Pick
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.links import Links
from vizextract.factcheck.tables.columns import Column, Sheet
from vizextract.model.chart import Chart

MOST_GROUPS = 500_000  # distinct words of a column that may name series
MOST_LIKENED = 3000  # of more, only the very name is looked for; a column of numbers with more names none
MOST_SEARCHED = 300  # series of a table that are tried by their values alone
MOST_SEARCHED_ROWS = 6_000_000


@dataclass(frozen=True, eq=False)
class Search:
    """A table with one of its columns as x. `alone` says that the chart has a single series."""

    chart: Chart
    sheet: Sheet
    key: Key
    links: Links
    alone: bool
    _candidates: dict[tuple[Column, tuple[Pick, ...]], Candidate] = field(default_factory=dict)

    @cached_property
    def values(self) -> list[Column]:
        if self.links.y:
            return [self.sheet.column(self.links.y)]
        if self.links.aggregate == "count":
            return [Column("rows", self.key.column.cells.notna(), "number")]
        taken = [self.key.column, *(self.groups if self.links.group else ())]
        return [column for column in self.sheet.columns if column.kind == "number" and column not in taken]

    @cached_property
    def groups(self) -> list[Column]:
        if self.links.group:
            return [self.sheet.column(self.links.group)]
        return [column for column in self.sheet.columns if column is not self.key.column and _groups(column)]

    @property
    def x_named(self) -> float:
        """How like the x axis' label the name of the column of x is."""
        return names.likeness(self.chart.x_axis.label, self.key.column.name)

    def candidate(self, y: Column, *picks: Pick) -> Candidate:
        return self._candidates.setdefault((y, picks), Candidate(self.key, y, picks, self.links.aggregate))

    def labelled(self, drawn: Drawn, column: Column) -> float:
        """How well the axis label or the title names a column of values."""
        titled = names.NEAR * (names.mentions(self.chart.title or "", column.name) and len(column.name) > 2)
        return 1.0 if self.links.y else max(names.likeness(drawn.label, column.name), titled)

    def _measures(self, drawn: Drawn, group: Column) -> list[Column]:
        columns = [column for column in self.values if column is not group]
        return [column for column in columns if self.labelled(drawn, column)] or columns

    def _narrowed(self, drawn: Drawn, candidate: Candidate) -> Candidate:
        """The candidate within any further groups that the series' name, the axis label or the title mention."""
        if self.links.aggregate or not len(candidate.repeats):
            return candidate
        for text, column in product(filter(None, (drawn.series.name, drawn.label, self.chart.title)), self.groups):
            if not len(candidate.repeats) or column in (candidate.y, *dict(candidate.picks)):
                continue
            said = [code for code, label in _labels_like(column, text) if names.mentions(text, label)]
            if (
                len(said) == 1
                and len((narrow := replace(candidate, picks=(*candidate.picks, (column, said[0])))).rows) > 1
            ):
                candidate = narrow
        return candidate

    def _called(self, drawn: Drawn, name: str) -> Iterator[Candidate]:
        for column in () if self.links.group else self.values:
            if alike := names.likeness(name, column.name):
                yield replace(self.candidate(column), named=alike, by="name")
        for group in self.groups:
            for code, label in _labels_like(group, name):
                if alike := names.likeness(name, label):
                    for y in self._measures(drawn, group):
                        yield replace(self.candidate(y, (group, code)), named=alike, by="name")

    def named(self, drawn: Drawn) -> list[Candidate]:
        """What the user chose, or else what has the series' name, or else what the axis label names."""
        if chosen := chosen_for(drawn, self.links):
            candidates = [replace(one, by="option") for one in self._called(drawn, chosen) if one.named >= names.EXACT]
            if not candidates:
                raise VizExtractError(f"the table has no column of numbers and no group called {chosen!r}")
        else:
            candidates = list(self._called(drawn, drawn.series.name)) if drawn.series.name else []
        best = max((one.named for one in candidates), default=0)
        candidates = [one for one in candidates if one.named >= (best if best >= names.SLIP else 0)]
        if self.alone and not candidates:
            candidates = [replace(self.candidate(y), named=self.labelled(drawn, y), by="label") for y in self.values]
            candidates = [replace(one, by="option") if self.links.y else one for one in candidates if one.named]
        return [self._narrowed(drawn, one) for one in candidates[:MOST_SEARCHED]]

    def everything(self, drawn: Drawn) -> Iterator[Candidate]:
        """Each column, and each column within each group, as far as that can be searched quickly."""
        budget = MOST_SEARCHED_ROWS // self.sheet.length
        yield from map(self.candidate, self.values[: min(budget, MOST_SEARCHED) + 1])
        pairs = [(y, group) for group in self.groups for y in self._measures(drawn, group)]
        left = MOST_SEARCHED
        for y, group in sorted(pairs, key=lambda pair: len(pair[1].labels))[: budget + 1]:
            if 1 < len(group.labels) <= left:
                left -= len(group.labels)
                yield from (self.candidate(y, (group, code)) for code in range(len(group.labels)))

    def magnitudes(self, drawn: Drawn, candidate: Candidate) -> tuple[float | None, float | None]:
        """The units that the chart and the table state."""
        return units.magnitude(drawn.label, drawn.series.name), units.magnitude(candidate.y.name, candidate.name)

    def fit(self, drawn: Drawn, candidate: Candidate) -> Fit | None:
        """In the likeliest units, or in others in which most values agree. None for a candidate without values."""
        x, y = candidate.data
        if not len(x):
            return None
        first, *others = [self.links.factor] if self.links.factor else units.factors(*self.magnitudes(drawn, candidate))
        best, middle = Fit(drawn, candidate, first, agreement(drawn, self.key, x, y * first)), np.median(drawn.y)
        for factor in others if best.agreement.share < FITS else ():
            if y.min() * factor - abs(middle) / 2 <= middle <= y.max() * factor + abs(middle) / 2:
                other = Fit(drawn, candidate, factor, agreement(drawn, self.key, x, y * factor))
                best = other if other.agreement.share > max(best.agreement.share, HALF) else best
        return best


def _groups(column: Column) -> bool:
    """Whether a column may name series: it holds words, or few numbers that repeat."""
    if column.kind == "text":
        return column.variety <= MOST_GROUPS
    head = column.cells.iloc[: 10 * MOST_LIKENED]
    return bool(head.nunique() <= min(len(head) / 2, MOST_LIKENED) and column.variety <= MOST_LIKENED)


def _labels_like(column: Column, text: str) -> Iterable[tuple[int, str]]:
    """The codes and labels that may be, or be part of, a text."""
    if len(column.labels) <= MOST_LIKENED:
        return enumerate(column.labels)
    text = text.lower()
    return [(code, label) for code, label in enumerate(column.labels) if label.lower() in text]


def chosen_for(drawn: Drawn, links: Links) -> str | None:
    """The column or group that the user gave a series."""
    alike = {target: names.likeness(drawn.series.name, str(name)) for name, target in links.series.items()}
    best = max(alike, key=alike.__getitem__, default=None)
    numbered = [target for name, target in links.series.items() if str(name) in (str(drawn.number), drawn.name)]
    return best if best is not None and alike[best] >= names.SLIP else next(iter(numbered), None)
