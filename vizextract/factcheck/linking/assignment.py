"""Decides which of a table's series each drawn one stands for, or why that cannot be said."""

from dataclasses import dataclass

from vizextract.factcheck import names
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.linking.candidates import FEWEST, FITS, LIKELY, Candidate, Fit
from vizextract.factcheck.linking.search import Search

TIE = 0.1  # of the share of agreeing points; two fits that differ by less are equal


@dataclass(frozen=True, eq=False)
class Assignment:
    """A drawn series with its `fit`, or the `doubt` that leaves it without one, or neither if the table lacks it.

    `twin` is another of the table's series, which has the drawn values.
    """

    drawn: Drawn
    fit: Fit | None = None
    doubt: str | None = None
    twin: Fit | None = None
    tied: tuple[Fit, ...] = ()


def _ranked(search: Search, drawn: Drawn, candidates: list[Candidate]) -> list[Fit]:
    fits = [fit for candidate in candidates if (fit := search.fit(drawn, candidate))]

    def score(fit: Fit) -> tuple[float, ...]:
        return (
            fit.share,
            not fit.conversion.suspect,
            fit.candidate.named,
            search.labelled(drawn, fit.candidate.y),
            -len(fit.candidate.picks),
        )

    return sorted(fits, key=score, reverse=True)


def _by_values(search: Search, drawn: Drawn) -> list[Fit]:
    """The table's series that have most of the drawn values. A scatter takes those that it shows most of."""
    scattered, fits = drawn.cloud, _ranked(search, drawn, list(search.everything(drawn)))
    fits = [fit for fit in fits if fit.share >= max(LIKELY, fits[0].share - TIE) and fit.agreement.agreeing >= FEWEST]
    fullest = max((fit.agreement.shown.mean() for fit in fits if scattered), default=0)
    fits = [fit for fit in fits if fit.agreement.shown.mean() > fullest - TIE]
    whole = [fit.candidate.y for fit in fits if not fit.candidate.picks]
    return [fit for fit in fits if not fit.candidate.picks or fit.candidate.y not in whole]


def _tie(drawn: Drawn, fits: list[Fit]) -> Assignment:
    which = " and ".join(str(fit.candidate) for fit in fits[:3])
    doubt = f"The source's {which} fit {drawn.name!r} equally well; choose with --link, --y or --where."
    return Assignment(drawn, None, doubt, fits[0], tuple(fits))


def _nameless(search: Search, fit: Fit) -> bool:
    """Whether no name in the table speaks against a link that was made by values."""
    name, candidate = fit.drawn.series.name, fit.candidate
    if name is None or names.GENERIC.fullmatch(candidate.name) or names.garbled(name, candidate.name):
        return True
    if candidate.picks:
        return search.alone and bool(names.likeness(name, candidate.y.name))
    return search.alone and (len(search.measures) == 1 or search.labelled(fit.drawn, candidate.y) > 0)


def _assign_by_values(search: Search, drawn: Drawn, twins: list[Fit]) -> Assignment:
    """For a series whose name is not in the table."""
    if len(twins) > 1:
        return _tie(drawn, twins)
    if twins and not _nameless(search, twins[0]):
        hint = f"if they are the same, add --link {f'{drawn.name}={twins[0].candidate.name}'!r}"
        doubt = f"{drawn.name!r} has the values of the source's {twins[0].candidate}, but another name; {hint}."
        return Assignment(drawn, None, doubt, twins[0])
    if not twins and search.alone and len(search.measures) == 1 and not drawn.series.name:
        return Assignment(drawn, search.fit(drawn, search.candidate(search.measures[0])))
    return Assignment(drawn, twins[0] if twins else None)


def _assign(search: Search, drawn: Drawn, candidates: list[Candidate]) -> Assignment:
    fits = _ranked(search, drawn, candidates)
    best = fits[0] if fits else None
    explained = best and (
        best.share >= LIKELY or (best.ambiguous and best.candidate.picks and best.candidate.by == "name")
    )
    twins = [] if explained else _by_values(search, drawn)
    if (
        best and best.ambiguous and best.candidate.by != "name"
    ):  # the values may tell which of the column's groups it is
        twins = [fit for fit in twins if fit.candidate.y is best.candidate.y]
        best = None if twins else best
    if best:
        equal = [fit for fit in fits if fit.candidate.named == best.candidate.named and fit.share > best.share - TIE]
        equal = [
            fit for fit in equal if search.labelled(drawn, fit.candidate.y) >= search.labelled(drawn, best.candidate.y)
        ]
        if len(equal) > 1 and not twins:
            return _tie(drawn, equal)
        return Assignment(drawn, best, None, twins[0] if twins else None)
    return _assign_by_values(search, drawn, twins)


def assign_all(search: Search, drawn: list[Drawn]) -> list[Assignment]:
    candidates = [search.named(one) for one in drawn]
    taken = {one.identity for own in candidates for one in own if one.named >= names.SLIP}
    candidates = [[one for one in own if one.named >= names.SLIP or one.identity not in taken] for own in candidates]
    assignments = [_assign(search, one, own) for one, own in zip(drawn, candidates, strict=True)]
    taken = {
        assignment.fit.candidate.identity
        for assignment in assignments
        if assignment.fit and assignment.fit.share >= FITS
    }
    for index, assignment in enumerate(assignments):  # a tie is over when other series have taken all sides but one
        if len(left := [fit for fit in assignment.tied if fit.candidate.identity not in taken]) == 1:
            assignments[index] = Assignment(assignment.drawn, left[0]) if _nameless(search, left[0]) else assignment
    return assignments
