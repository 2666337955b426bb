"""Searches a table for the series that a drawn one may be."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.factcheck import names, units
from vizextract.factcheck.conversions import Conversion, conversions, shape, shares
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.candidates import HALF, SURVIVAL, Candidate, Fit, Pick
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.survival import holds_events, is_curve
from vizextract.factcheck.links import Links
from vizextract.factcheck.tables.columns import Column, Sheet
from vizextract.factcheck.tables.statistics import measures_among
from vizextract.model.chart import Chart

MOST_GROUPS = 500_000  # distinct words of a column that may name series
MOST_LIKENED = 3000  # of more, only the very name is looked for; a column of numbers with more names none
MOST_SEARCHED = 300  # series of a table that are tried by their values alone
MOST_SEARCHED_ROWS = 6_000_000
MOST_FRACTION = 1.5  # a survival curve that reaches higher is in percent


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
    def measures(self) -> list[Column]:
        """The columns of values, without those that give another's spread."""
        return measures_among(self.values) or self.values

    @cached_property
    def groups(self) -> list[Column]:
        if self.links.group:
            return [self.sheet.column(self.links.group)]
        return [column for column in self.sheet.columns if column is not self.key.column and _groups(column)]

    @property
    def x_named(self) -> float:
        """How like the x axis' label the name of the column of x is."""
        return units.label_likeness(self.chart.x_axis.label, self.key.column.name)

    def candidate(self, y: Column, *picks: Pick) -> Candidate:
        return self._candidates.setdefault((y, picks), Candidate(self.key, y, picks, self.links.aggregate))

    def labelled(self, drawn: Drawn, column: Column) -> float:
        """How well the axis label or the title names a column of values."""
        titled = names.NEAR * (
            names.mentions(self.chart.title or "", column.name) and len(column.name) >= names.SHORTEST_WORD
        )
        return 1.0 if self.links.y else max(units.label_likeness(drawn.label, column.name), titled)

    def _columns_for(self, drawn: Drawn, group: Column) -> list[Column]:
        columns = [column for column in self.values if column is not group]
        events = [column for column in columns if holds_events(column) and is_curve(drawn)]
        measures = [column for column in columns if column in self.measures]
        labelled = ([column for column in some if self.labelled(drawn, column)] for some in (measures, columns))
        return events or next(filter(None, labelled), measures or columns)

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
            if alike := units.label_likeness(name, column.name):
                yield replace(self.candidate(column), named=alike, by="name")
        for group in self.groups:
            for code, label in _labels_like(group, name):
                if alike := names.likeness(name, label):
                    for y in self._columns_for(drawn, group):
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
        if any(one.picks for one in candidates):  # a name that is both a group and a column means that group's rows
            columns = [one.y for one in candidates if one.picks]
            candidates = [one for one in candidates if one.picks or one.y not in columns]
        if self.alone and not candidates:
            candidates = [replace(self.candidate(y), named=self.labelled(drawn, y), by="label") for y in self.values]
            candidates = [replace(one, by="option") if self.links.y else one for one in candidates if one.named]
        return [self._narrowed(drawn, one) for one in candidates[:MOST_SEARCHED]]

    def everything(self, drawn: Drawn) -> Iterator[Candidate]:
        """Each column, and each column within each group, as far as that can be searched quickly."""
        budget = MOST_SEARCHED_ROWS // self.sheet.length
        yield from map(self.candidate, self.values[: min(budget, MOST_SEARCHED) + 1])
        pairs = [(y, group) for group in self.groups for y in self._columns_for(drawn, group)]
        left = MOST_SEARCHED
        for y, group in sorted(pairs, key=lambda pair: len(pair[1].labels))[: budget + 1]:
            if 1 < len(group.labels) <= left:
                left -= len(group.labels)
                yield from (self.candidate(y, (group, code)) for code in range(len(group.labels)))

    def _conversions(self, drawn: Drawn, candidate: Candidate) -> list[Conversion]:
        x, y = candidate.data
        if drawn.series.mark == "pie":
            return shares(y, np.isin(x, self.key.places(drawn)))
        if drawn.axis.scale == "relative":
            own = self.key.places(drawn)
            known, within = np.isfinite(own), (x >= np.nanmin(own)) & (x <= np.nanmax(own))
            return [shape(y[within], np.interp(x[within], own[known], drawn.y[known]))]
        if self.links.factor:
            return [Conversion(self.links.factor, basis="option")]
        if candidate.aggregate == SURVIVAL:
            whole = 100.0 if drawn.y.max() > MOST_FRACTION else 1.0
            rising = drawn.y[-1] > drawn.y[0]
            return [Conversion(-whole, whole, "stated") if rising else Conversion(whole, basis="stated")]
        ours = units.axis_unit(drawn.axis, drawn.series.name, self.chart.title)
        return conversions(ours, units.stated_unit(candidate.y.name, *candidate.where.values(), title=self.sheet.title))

    def _converted(self, drawn: Drawn, candidate: Candidate) -> Fit:
        """In the likeliest units, or in others in which most values agree."""
        first, *others = self._conversions(drawn, candidate)
        best, middle, y = Fit(drawn, candidate, first), np.median(drawn.y), candidate.data[1]
        for conversion in others if not best.ambiguous and best.share < 1 else ():
            low, high = conversion(np.array([y.min(), y.max()]))
            if low - abs(middle) / 2 <= middle <= high + abs(middle) / 2:
                other = Fit(drawn, candidate, conversion)
                best = other if other.share > max(best.share, HALF) else best
        return best

    def _parted(self, candidate: Candidate) -> bool:
        """Whether a candidate's rows fall into groups, which may have to be told apart before they are combined."""
        columns = [one for one in self.groups if one.kind == "text" and one not in dict(candidate.picks)]
        counts = [len(np.unique(one.codes[candidate.rows])) for one in columns]
        return any(1 < count < len(candidate.rows) for count in counts)

    def fit(self, drawn: Drawn, candidate: Candidate) -> Fit | None:
        """None for a candidate without values. Raw rows are combined where the series shows that it summarises them."""
        if not len(candidate.rows):
            return None
        if not candidate.aggregate and holds_events(candidate.y) and is_curve(drawn):
            return self._converted(drawn, replace(candidate, aggregate=SURVIVAL))
        if drawn.summaries and len(candidate.repeats) and not (drawn.bare and candidate.is_staircase):
            fits = [self._converted(drawn, replace(candidate, aggregate=how)) for how in drawn.summaries]
            best = max(fits, key=lambda fit: fit.share)
            if best.share >= HALF or not (drawn.cloud or self._parted(candidate)):
                return best
        return self._converted(drawn, candidate)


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
