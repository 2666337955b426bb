"""Tries each sheet, and each likely column as x, and keeps the best linking."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from vizextract.errors import VizExtractError
from vizextract.factcheck import names
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.assignment import Assignment, assign_all
from vizextract.factcheck.linking.candidates import FITS, HALF, LIKELY, Fit
from vizextract.factcheck.linking.key import Key
from vizextract.factcheck.linking.narrowing import narrowed
from vizextract.factcheck.linking.search import Search, chosen_for
from vizextract.factcheck.linking.x_columns import keys_for, with_levels
from vizextract.factcheck.links import Links
from vizextract.factcheck.tables.columns import Sheet
from vizextract.factcheck.tables.tidy import turned
from vizextract.factcheck.wording import listing
from vizextract.model.chart import Chart

MOST_KEYS = 4  # columns that are tried as x
SUSPECT = 0.2  # of a series' agreement: what x values lose for being in units that nothing explains
MOST_TURNED = 5_000_000  # cells


@dataclass(frozen=True, eq=False)
class Linking:
    search: Search
    assignments: list[Assignment]
    rivals: list[str] = field(default_factory=list)

    @property
    def drawn(self) -> list[Drawn]:
        return [assignment.drawn for assignment in self.assignments]

    @property
    def fits(self) -> list[Fit]:
        return [assignment.fit for assignment in self.assignments if assignment.fit]

    @property
    def score(self) -> tuple[float, float]:
        """Agreeing values count most, and then names. Several rows for one point neither agree nor differ."""
        key = self.search.key
        total = key.coverage / 2 - SUSPECT * key.conversion.suspect
        for assignment in self.assignments:
            if fits := [fit for fit in (assignment.fit, assignment.twin) if fit]:
                total += max(HALF if fit.ambiguous else fit.share for fit in fits) + fits[0].candidate.named / 2
        return round(total, 1), self.search.x_named

    @property
    def x(self) -> str:
        return self.search.key.column.name

    @property
    def settled(self) -> bool:
        named = self.search.x_named >= names.SLIP
        return len(self.fits) == len(self.assignments) and all(
            fit.share >= LIKELY or (fit.ambiguous and named) for fit in self.fits
        )


def _views(chart: Chart, drawn: list[Drawn], sheet: Sheet, links: Links) -> Iterator[tuple[Sheet, Key]]:
    """The table with each likely column as x, and then with x along its header."""
    levelled = sheet if links.x else with_levels(chart, sheet)
    for key in islice(keys_for(chart, drawn, levelled, links), MOST_KEYS):
        yield levelled, key
    small = sheet.length * len(sheet.columns) <= MOST_TURNED
    if small and not (links.x or links.y) and (long := turned(sheet)):
        for key in keys_for(chart, drawn, long, replace(links, x=long.columns[0].name)):
            yield long, key


def _in_sheet(chart: Chart, drawn: list[Drawn], sheet: Sheet, links: Links) -> list[Linking]:
    """A linking for each view of a sheet, up to the first that leaves nothing open."""
    linkings, errors = [], []
    for view in _views(chart, drawn, sheet, links):
        try:
            part, rows, key = narrowed(chart, drawn, *view, list(links.where))
            search = Search(chart, rows, key, links, len(drawn) == 1)
            linkings.append(Linking(search, assign_all(search, part)))
        except VizExtractError as error:  # another view may have what the options name
            errors.append(error)
        if linkings and linkings[-1].settled:
            break
    if errors and not linkings:
        raise errors[0]
    return linkings


def link(chart: Chart, drawn: list[Drawn], sheets: list[Sheet], links: Links) -> Linking | None:
    """The best linking, with any that are as good as its `rivals`. None where no column can be the x axis."""
    for name, target in links.series.items():
        if not any(chosen_for(one, replace(links, series={name: target})) for one in drawn):
            raise VizExtractError(f"the chart has no series {name!r}; it has {listing([one.name for one in drawn])}")
    linkings, errors = [], []
    for sheet in sheets:
        try:
            linkings += _in_sheet(chart, drawn, sheet, links)
        except VizExtractError as error:  # another sheet may have the columns that the options name
            errors.append(error)
    if errors and not linkings:
        raise errors[0]
    best = max(linkings, key=lambda one: one.score, default=None)
    if best is None or not best.fits:
        return best
    equal = [one for one in linkings if one.score == best.score]
    if len(titles := list(dict.fromkeys(str(one.search.sheet.name) for one in equal))) > 1:
        return replace(best, rivals=[f"The sheets {listing(titles)} fit the chart equally well; choose with --sheet."])
    if len(equal) > 1 and not any(fit.share >= FITS for fit in best.fits):
        columns = listing([one.x for one in equal])
        return replace(best, rivals=[f"The columns {columns} fit the x axis equally well; choose with --x."])
    return best
