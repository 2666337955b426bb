"""Decides which of a table's series each drawn one stands for, or why that cannot be said."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from vizextract.chart import Chart
from vizextract.errors import VizExtractError
from vizextract.factcheck import names
from vizextract.factcheck.columns import Sheet
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.keys import MOST_KEYS, keys_for
from vizextract.factcheck.links import Links
from vizextract.factcheck.offers import FITS, Fit, Market, Offer, chosen_for
from vizextract.factcheck.rows import filtered, listing
from vizextract.factcheck.tidy import turned

LIKELY = 0.6  # the share of agreeing points from which values alone suggest a link
UNLIKE = 0.3  # and below which they speak against one
FEWEST = 3  # agreeing points that count as evidence
TIE = 0.1  # of that share
MOST_TURNED = 5_000_000  # cells


@dataclass(frozen=True, eq=False)
class Pairing:
    """A drawn series with its `fit`, or the `doubt` that leaves it without one, or neither if the table lacks it.

    `double` is another of the table's series, which has the drawn values.
    """

    drawn: Drawn
    fit: Fit | None = None
    doubt: str | None = None
    double: Fit | None = None
    tied: tuple[Fit, ...] = ()


@dataclass(frozen=True, eq=False)
class Linking:
    market: Market
    pairings: list[Pairing]
    rivals: list[str] = field(default_factory=list)

    @property
    def fits(self) -> list[Fit]:
        return [pairing.fit for pairing in self.pairings if pairing.fit]

    @property
    def merit(self) -> tuple[float, float]:
        """Agreeing values count most, and then names. Several rows for one point neither agree nor differ."""
        total = self.market.key.coverage / 2
        for pairing in self.pairings:
            if fits := [fit for fit in (pairing.fit, pairing.double) if fit]:
                total += max(0.5 if fit.unsettled else fit.share for fit in fits) + fits[0].offer.named / 2
        return round(total, 1), names.likeness(self.market.chart.x_axis.label, self.x)

    @property
    def x(self) -> str:
        return self.market.key.column.name

    @property
    def settled(self) -> bool:
        named = names.likeness(self.market.chart.x_axis.label, self.x) >= names.SLIP
        return len(self.fits) == len(self.pairings) and all(
            fit.share >= LIKELY or (fit.unsettled and named) for fit in self.fits
        )


def _ranked(market: Market, drawn: Drawn, offers: list[Offer]) -> list[Fit]:
    fits = [fit for offer in offers if (fit := market.fit(drawn, offer))]
    fits.sort(
        key=lambda fit: (-fit.share, -fit.offer.named, -market.labelled(drawn, fit.offer.y), len(fit.offer.picks))
    )
    return fits


def _by_values(market: Market, drawn: Drawn) -> list[Fit]:
    """The table's series that have most of the drawn values. A scatter takes those that it shows most of."""
    scattered = drawn.series.mark == "scatter"
    fits = _ranked(market, drawn, [one for one in market.everything(drawn) if scattered or not len(one.repeats)])
    fits = [fit for fit in fits if fit.share >= max(LIKELY, fits[0].share - TIE) and fit.found.agreeing >= FEWEST]
    fullest = max((fit.found.shown.mean() for fit in fits if scattered), default=0)
    fits = [fit for fit in fits if fit.found.shown.mean() > fullest - TIE]
    whole = [fit.offer.y for fit in fits if not fit.offer.picks]
    return [fit for fit in fits if not fit.offer.picks or fit.offer.y not in whole]


def _tie(drawn: Drawn, fits: list[Fit]) -> Pairing:
    which = " and ".join(str(fit.offer) for fit in fits[:3])
    doubt = f"The source's {which} fit {drawn.name!r} equally well; choose with --link, --y or --where."
    return Pairing(drawn, None, doubt, fits[0], tuple(fits))


def _nameless(market: Market, fit: Fit) -> bool:
    """Whether no name in the table speaks against a link that was made by values."""
    name, offer = fit.drawn.series.name, fit.offer
    if name is None or names.GENERIC.fullmatch(offer.name) or names.garbled(name, offer.name):
        return True
    if offer.picks:
        return market.alone and bool(names.likeness(name, offer.y.name))
    return market.alone and (len(market.values) == 1 or market.labelled(fit.drawn, offer.y) > 0)


def _pair(market: Market, drawn: Drawn, offers: list[Offer]) -> Pairing:
    fits = _ranked(market, drawn, offers)
    best = fits[0] if fits else None
    explained = best and (best.share >= LIKELY or (best.unsettled and best.offer.picks and best.offer.by == "name"))
    doubles = [] if explained else _by_values(market, drawn)
    if best and best.unsettled and best.offer.by != "name":  # the values may tell which of the column's groups it is
        doubles = [fit for fit in doubles if fit.offer.y is best.offer.y]
        best = None if doubles else best
    if best:
        equal = [fit for fit in fits if fit.offer.named == best.offer.named and fit.share > best.share - TIE]
        equal = [fit for fit in equal if market.labelled(drawn, fit.offer.y) >= market.labelled(drawn, best.offer.y)]
        if len(equal) > 1 and not doubles:
            return _tie(drawn, equal)
        return Pairing(drawn, best, None, doubles[0] if doubles else None)
    if len(doubles) > 1:
        return _tie(drawn, doubles)
    if doubles and not _nameless(market, doubles[0]):
        hint = f"if they are the same, add --link {f'{drawn.name}={doubles[0].offer.name}'!r}"
        doubt = f"{drawn.name!r} has the values of the source's {doubles[0].offer}, but another name; {hint}."
        return Pairing(drawn, None, doubt, doubles[0])
    if not doubles and market.alone and len(market.values) == 1 and not drawn.series.name:
        return Pairing(drawn, market.fit(drawn, market.offer(market.values[0])))
    return Pairing(drawn, doubles[0] if doubles else None)


def _link(market: Market, drawn: list[Drawn]) -> Linking:
    offers = [market.named(one) for one in drawn]
    taken = {one.identity for own in offers for one in own if one.named >= names.SLIP}
    offers = [[one for one in own if one.named >= names.SLIP or one.identity not in taken] for own in offers]
    pairings = [_pair(market, one, own) for one, own in zip(drawn, offers, strict=True)]
    taken = {pairing.fit.offer.identity for pairing in pairings if pairing.fit and pairing.fit.share >= FITS}
    for index, pairing in enumerate(pairings):  # a tie is over when other series have taken all sides but one
        if len(left := [fit for fit in pairing.tied if fit.offer.identity not in taken]) == 1:
            pairings[index] = Pairing(pairing.drawn, left[0]) if _nameless(market, left[0]) else pairing
    return Linking(market, pairings)


def _markets(chart: Chart, drawn: list[Drawn], sheet: Sheet, links: Links) -> Iterator[Market]:
    """The table with each likely column as x, and then with x along its header."""
    for key in islice(keys_for(chart, drawn, sheet, links), MOST_KEYS):
        yield Market(chart, sheet, key, links, len(drawn) == 1)
    small = sheet.length * len(sheet.columns) <= MOST_TURNED
    if small and not (links.x or links.y) and (long := turned(sheet)):
        for key in keys_for(chart, drawn, long, replace(links, x=long.columns[0].name)):
            yield Market(chart, long, key, links, len(drawn) == 1)


def _in_sheet(chart: Chart, drawn: list[Drawn], sheet: Sheet, links: Links) -> list[Linking]:
    """A linking for each view of a sheet, up to the first that leaves nothing open."""
    linkings, errors = [], []
    for market in _markets(chart, drawn, filtered(sheet, list(links.where)), links):
        try:
            linkings.append(_link(market, drawn))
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
    if errors and (len(errors) == len(sheets) or not linkings):
        raise errors[0]
    best = max(linkings, key=lambda one: one.merit, default=None)
    if best is None or not best.fits:
        return best
    equal = [one for one in linkings if one.merit == best.merit]
    if len(titles := list(dict.fromkeys(str(one.market.sheet.name) for one in equal))) > 1:
        return replace(best, rivals=[f"The sheets {listing(titles)} fit the chart equally well; choose with --sheet."])
    if len(equal) > 1 and not any(fit.share >= FITS for fit in best.fits):
        columns = listing([one.x for one in equal])
        return replace(best, rivals=[f"The columns {columns} fit the x axis equally well; choose with --x."])
    return best
