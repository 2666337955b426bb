"""Decides which of a table's series each drawn one stands for, or why that cannot be said."""

from dataclasses import dataclass

from vizextract.factcheck import names
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.market import Market
from vizextract.factcheck.linking.offers import FEWEST, FITS, LIKELY, Fit, Offer

TIE = 0.1  # of the share of agreeing points; two fits that differ by less are equal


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


def _ranked(market: Market, drawn: Drawn, offers: list[Offer]) -> list[Fit]:
    fits = [fit for offer in offers if (fit := market.fit(drawn, offer))]

    def merit(fit: Fit) -> tuple[float, ...]:
        return fit.share, fit.offer.named, market.labelled(drawn, fit.offer.y), -len(fit.offer.picks)

    return sorted(fits, key=merit, reverse=True)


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


def _pair_by_values(market: Market, drawn: Drawn, doubles: list[Fit]) -> Pairing:
    """For a series whose name is not in the table."""
    if len(doubles) > 1:
        return _tie(drawn, doubles)
    if doubles and not _nameless(market, doubles[0]):
        hint = f"if they are the same, add --link {f'{drawn.name}={doubles[0].offer.name}'!r}"
        doubt = f"{drawn.name!r} has the values of the source's {doubles[0].offer}, but another name; {hint}."
        return Pairing(drawn, None, doubt, doubles[0])
    if not doubles and market.alone and len(market.values) == 1 and not drawn.series.name:
        return Pairing(drawn, market.fit(drawn, market.offer(market.values[0])))
    return Pairing(drawn, doubles[0] if doubles else None)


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
    return _pair_by_values(market, drawn, doubles)


def pair_all(market: Market, drawn: list[Drawn]) -> list[Pairing]:
    offers = [market.named(one) for one in drawn]
    taken = {one.identity for own in offers for one in own if one.named >= names.SLIP}
    offers = [[one for one in own if one.named >= names.SLIP or one.identity not in taken] for own in offers]
    pairings = [_pair(market, one, own) for one, own in zip(drawn, offers, strict=True)]
    taken = {pairing.fit.offer.identity for pairing in pairings if pairing.fit and pairing.fit.share >= FITS}
    for index, pairing in enumerate(pairings):  # a tie is over when other series have taken all sides but one
        if len(left := [fit for fit in pairing.tied if fit.offer.identity not in taken]) == 1:
            pairings[index] = Pairing(pairing.drawn, left[0]) if _nameless(market, left[0]) else pairing
    return pairings
