"""The links and correlations that a verdict shows."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from vizextract.factcheck.findings import Correlation, Link
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.linking.candidates import FEWEST, Fit
from vizextract.geometry import Array
from vizextract.model.chart import Point
from vizextract.reading.axes.dates import iso_date
from vizextract.relations.report import MOST_PAIRED
from vizextract.relations.trend import relation_of, spearman

MOST_DRAWN = 3000  # source points of a series in a report


def _points(case: Case, fit: Fit) -> tuple[Point, ...]:
    """The source's points. On a category axis x is a slot, with those that the chart lacks between or beyond them."""
    key, (x, y) = fit.candidate.key, fit.data
    if key.slots is not None:
        known = np.flatnonzero(np.isfinite(key.slots))
        order = known[np.argsort(key.slots[known])]
        slope = (order[-1] - order[0]) / (np.ptp(key.slots[known]) or 1)
        beyond = (x - x.clip(key.slots[order[0]], key.slots[order[-1]])) * slope
        kept = np.isin(x, key.slots) | (key.ordered and abs(np.sign(np.diff(order)).sum()) == len(order) - 1)
        x, y = (np.interp(x, key.slots[order], order) + beyond)[kept], y[kept]
    step, dated = len(x) // MOST_DRAWN + 1, case.chart.x_axis.scale == "date"
    places = [iso_date(day, 0) if dated else day for day in x[::step].tolist()]
    return tuple(zip(places, y[::step].tolist(), strict=True))


def link_of(case: Case, fit: Fit) -> Link:
    if fit.conversion.basis == "conflict" and fit.conversion.proper:
        fit = replace(fit, conversion=fit.conversion.proper)
    candidate, found = fit.candidate, fit.agreement
    drawn = fit.rho(found.x, found.drawn) if len(found.x) > 1 else fit.drawn.series.spearman
    source = fit.rho(*fit.data)
    return Link(
        series=fit.drawn.name,
        x=candidate.key.column.name,
        y=candidate.y.name,
        where=candidate.where,
        aggregate=candidate.aggregate,
        factor=fit.conversion.factor,
        offset=fit.conversion.offset,
        by="name" if candidate.by == "label" else candidate.by,
        compared=0 if fit.ambiguous else len(found.distances),
        agreeing=0 if fit.ambiguous else found.agreeing,
        source_points=len(candidate.data[0]),
        drawn_relation=relation_of(drawn),
        drawn_spearman=round(drawn, 3) + 0.0,
        source_relation=relation_of(source),
        source_spearman=round(source, 3) + 0.0,
        points=_points(case, fit),
    )


def _as_drawn(fit: Fit) -> tuple[Array, Array]:
    """The drawn values at the source's own x."""
    x, shown = fit.candidate.data[0], fit.candidate.data[0][fit.agreement.shown]
    if fit.drawn.bare:
        return shown, np.interp(shown, fit.drawn.x, fit.drawn.y)
    return x[np.searchsorted((x[1:] + x[:-1]) / 2, fit.agreement.x)], fit.agreement.drawn


def _between(first: tuple[Array, Array], second: tuple[Array, Array]) -> float | None:
    _, own, other = np.intersect1d(first[0], second[0], return_indices=True)
    return round(spearman(first[1][own], second[1][other]), 3) + 0.0 if len(own) >= FEWEST else None


def correlations(case: Case) -> list[Correlation]:
    """For each pair of series that share their x values."""
    fits = [fit for fit in case.linking.fits if not fit.drawn.cloud and not fit.ambiguous][:MOST_PAIRED]
    found = []
    for a, b in combinations(fits, 2):
        drawn, source = _between(_as_drawn(a), _as_drawn(b)), _between(a.data, b.data)
        if drawn is not None and source is not None:
            found.append(Correlation((a.drawn.name, b.drawn.name), drawn, source))
    return found
