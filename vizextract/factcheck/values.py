"""Findings about the values and names of the drawn series."""

from dataclasses import replace

import numpy as np

from vizextract.factcheck import names
from vizextract.factcheck.agreement import FAR, is_bare
from vizextract.factcheck.case import Case, worst
from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.labels import printed_against
from vizextract.factcheck.linking import FEWEST, LIKELY, Pairing
from vizextract.factcheck.links import AGGREGATES
from vizextract.factcheck.offers import FITS, MOST_SEARCHED, Fit
from vizextract.factcheck.rows import listing
from vizextract.factcheck.selection import changed, judge_selection, rho_of, trend
from vizextract.geometry import Array

DERIVED = ("total", "all", "average", "mean", "median", "trend", "fit", "linear", "target", "forecast", "overall")
SWAY = 0.2  # errors to either side of a source point within which a line's height is taken
STEEP_MISS = 4.0  # errors by which a steep line may then pass above or below the point
MOST_DIGITS = 9  # decimals of a rounded value
NEAR_MISSES = 0.1  # of a series' points may lie between one error and `FAR`, as the tail of the reading's scatter


def _unsettled(case: Case, fit: Fit) -> str:
    market, offer, x = case.linking.market, fit.offer, fit.offer.repeats[0]
    rows = offer.rows[offer.key.values[offer.rows] == x]
    parting = [one.name for one in market.groups if one.kind == "text" and np.ptp(one.codes[rows])]
    said = f"The source has {len(rows):,} rows for {fit.drawn.name!r} at {case.x_name(x)}"
    said += f", which differ in {listing(parting)}" * bool(parting)
    for how in AGGREGATES:
        if (tried := market.fit(fit.drawn, replace(offer, aggregate=how))) and tried.share >= FITS:
            return f"{said}; their {how} matches the chart, so add --aggregate {how}."
    return f"{said}; add --where or --aggregate."


def _swapped(case: Case, pairing: Pairing) -> Pairing | None:
    """The other series under whose name this one's values are found, where that one's are misplaced too."""
    if pairing.double is None or pairing.double.share < FITS:
        return None
    others = [one for one in case.linking.pairings if one is not pairing and one.double]
    return next((one for one in others if one.fit and one.fit.offer.identity == pairing.double.offer.identity), None)


def _only_rounding(fit: Fit) -> bool:
    """Whether every difference lies within half of the last digit that the source gives."""
    found, stored = fit.found, fit.found.source / fit.factor
    digits = next(
        (n for n in range(MOST_DIGITS) if np.allclose(stored, stored.round(n), rtol=1e-12, atol=0)), MOST_DIGITS
    )
    slack = abs(fit.factor) * 10.0**-digits / 2
    gaps = fit.drawn.y_gauge(found.drawn) - fit.drawn.y_gauge(
        found.drawn.clip(found.source - slack, found.source + slack)
    )
    return bool((abs(gaps[found.misses > FAR]) <= 1).all()) and fit.drawn.series.mark != "scatter"


def _upright_misses(case: Case, fit: Fit) -> Array:
    """How far source points lie above or below a bare line. A steep one passes close beside nearly any value.

    Its ends have no flank to pass by, and count as 0.
    """
    x, y = case.placed(fit.drawn, fit.found.x, fit.found.source).T
    line = case.placed(fit.drawn, fit.drawn.x, fit.drawn.y)
    heights = np.interp(x[:, None] + np.linspace(-SWAY, SWAY, 9), *line.T)
    inner = (x > line[0, 0] + SWAY) & (x < line[-1, 0] - SWAY)
    return np.asarray(inner * abs(y - y.clip(heights.min(axis=1), heights.max(axis=1))))


def _mismatch(case: Case, pairing: Pairing, fit: Fit, evidence: Evidence) -> None:
    found, name, series = fit.found, fit.drawn.name, fit.drawn.series
    provable, off = case.provable(fit), found.misses > FAR
    witnessed = printed_against(fit)[1].any() and case.trust.axis(series.axis) is None
    unless = case.link_doubt(fit) or (None if witnessed else case.reading_doubt(fit))
    if _only_rounding(fit):
        unless = unless or "the source's values may be rounded"
    if not provable.any():
        unless = unless or "the reader may have mixed up marks or labels there"
    message = f"{name!r} differs from the source at {off.sum()} of {len(off)} points: "
    message += worst(case, fit, provable if provable.any() else off) + "."
    message += f" Its values are those of {pairing.double.offer}." if pairing.double else ""
    evidence.accuse(Finding("value_mismatch", series.name, message), unless)
    drawn, source = rho_of(fit, found.x, found.drawn), rho_of(fit, *(part[found.shown] for part in fit.data))
    if series.mark == "scatter":
        source = rho_of(fit, *fit.data)
    if changed(drawn, source) and unless is None:
        message = f"{name!r} is drawn {trend(drawn)}, but is {trend(source)} in the source."
        evidence.accuse(Finding("relation_mismatch", series.name, message), unless)


def _uncompared(case: Case, fit: Fit) -> str:
    chart, drawn, count = case.linking.market.chart, fit.drawn, len(fit.found.foreign)
    first = drawn.x[fit.found.foreign[0]]
    place = case.x_name(first) if drawn.x_gauge else repr(categories(chart)[int(first)] or f"category {first + 1:.0f}")
    others = f", nor for {count - 1} more of its points" * (count > 1)
    return f"The source has no value for {drawn.name!r} at {place}{others}."


def _judge_fit(case: Case, pairing: Pairing, fit: Fit, evidence: Evidence) -> None:
    found, name = fit.found, fit.drawn.name
    if fit.unsettled:
        evidence.doubts.append(_unsettled(case, fit))
        return
    if other := _swapped(case, pairing):
        message = f"The series drawn as {name!r} has the source's values of {other.drawn.name!r}."
        unless = case.trust.values(fit.drawn.series) or case.trust.values(other.drawn.series)
        loose = "the two names are unlike the source's" if fit.offer.named < names.SLIP else None
        evidence.accuse(Finding("names_swapped", fit.drawn.series.name, message), unless or loose)
        return
    if (found.misses > FAR).any():
        _mismatch(case, pairing, fit, evidence)
    elif (near := found.misses > 1).sum() > NEAR_MISSES * max(
        len(near), sum(len(one.found.x) for one in case.linking.fits) / 2
    ):
        evidence.doubts.append(
            f"{name!r} is too near the source to call wrong, and too far to confirm: {worst(case, fit, near)}."
        )
    elif is_bare(fit.drawn) and (steep := _upright_misses(case, fit) > STEEP_MISS).any():
        evidence.doubts.append(f"{name!r} is too steep to confirm: {worst(case, fit, steep)}.")
    elif misprint := printed_against(fit)[0]:
        evidence.doubts.append(misprint)
    if len(found.foreign):
        evidence.doubts.append(_uncompared(case, fit))
    if len(found.misses):
        judge_selection(case, fit, evidence)
    if fit.factor != 1 and not case.linking.market.links.factor:
        evidence.notes.append(
            f"The source's values for {name!r} were multiplied by {fit.factor:g} to be in the chart's units."
        )


def _absence_doubt(case: Case, drawn: Drawn, kin: list[Fit]) -> str | None:
    """A name and values that are both new, in a series shaped like the well-read others, cannot be one misreading."""
    linking, name = case.linking, drawn.name
    taken = {fit.offer.identity for fit in linking.fits}
    if linking.market.links.where:
        return "the source's rows were filtered"
    if any(len(column.labels) > MOST_SEARCHED for fit in kin for column, _ in fit.offer.picks):
        return "the source has too many series to rule out a misread name"
    if set(names.words(name)) & set(DERIVED) or any(fit.drawn.series.mark != drawn.series.mark for fit in kin):
        return "it may be worked out from the other series"
    if any(names.garbled(name, one.name) for one in linking.market.everything(drawn) if one.identity not in taken):
        return "the source has a similar name"
    alike = any(is_bare(drawn) or len(drawn.x) == len(fit.drawn.x) > FEWEST for fit in kin)
    return None if alike and len(kin) == len(linking.pairings) - 1 else case.trust.values(drawn.series)


def _judge_missing(case: Case, drawn: Drawn, evidence: Evidence) -> None:
    """Only a table that has the chart's other series by name can be said to lack this one."""
    kin = [fit for fit in case.linking.fits if fit.offer.by != "values" and fit.offer.named >= names.SLIP]
    kin = [fit for fit in kin if fit.share >= LIKELY and fit.found.agreeing >= FEWEST - 1]
    if drawn.series.name is None or not any(fit.drawn.series.axis == drawn.series.axis for fit in kin):
        evidence.doubts.append(f"Nothing in the source has the name or the values of {drawn.name!r}; try --link.")
        return
    message = f"{drawn.name!r} is drawn, but the source has no series of that name."
    evidence.accuse(Finding("series_not_in_source", drawn.series.name, message), _absence_doubt(case, drawn, kin))


def judge_values(case: Case, evidence: Evidence) -> None:
    evidence.doubts += case.linking.rivals
    for pairing in case.linking.pairings:
        if pairing.fit:
            _judge_fit(case, pairing, pairing.fit, evidence)
        elif pairing.doubt:
            evidence.doubts.append(pairing.doubt)
        else:
            _judge_missing(case, pairing.drawn, evidence)
    fits = case.linking.fits
    agreeing, named = sum(fit.found.agreeing for fit in fits), all(fit.offer.by != "values" for fit in fits)
    if fits and not evidence.doubts and not evidence.findings and agreeing < FEWEST - named:
        evidence.doubts.append(f"Only {agreeing} value{'s' * (agreeing != 1)} could be compared with the source.")
