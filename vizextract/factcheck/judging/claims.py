"""A stated claim about a series' relation, against the chart and against the source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vizextract.errors import VizExtractError
from vizextract.factcheck import names
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.link_doubts import link_doubt
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.linking.candidates import FITS, LIKELY, Fit
from vizextract.factcheck.wording import listing, trend
from vizextract.model.chart import Series
from vizextract.relations.trend import RELATIONS, relation_of

MARGIN = 0.05  # of rho; a reading this near the claimed relation does not refute it

Expectations = str | Sequence[str] | Mapping[str, str]


@dataclass(frozen=True)
class Claim:
    """Without a name it is about every series."""

    name: str
    relation: str


def parse_claims(expect: Expectations) -> list[Claim]:
    texts = [expect] if isinstance(expect, str) else expect
    pairs = texts.items() if isinstance(texts, Mapping) else [text.rpartition("=")[::2] for text in texts]
    claims = [Claim(str(name).strip(), relation.strip().lower()) for name, relation in pairs]
    for claim in claims:
        if claim.relation not in RELATIONS:
            raise VizExtractError(f"a claim is NAME=increasing, decreasing or neutral, not {claim.relation!r}")
    return claims


def _subjects(claim: Claim, trust: Trust, fits: dict[Series, Fit]) -> list[Series]:
    """The series that a claim names: by its own name or its column's, or, if it is alone, by the axis or the title."""
    chart = trust.chart
    series = [one for one in chart.series if not one.guide]

    def alike(one: Series) -> float:
        texts = [one.name, fits[one].candidate.name if one in fits and fits[one].share >= LIKELY else None]
        texts += [chart.axis_of(one).label, chart.title] * (len(series) == 1)
        return max(names.likeness(text, claim.name) for text in texts)

    best = max(map(alike, series), default=0)
    return [one for one in series if not claim.name or alike(one) == best > 0]


def _against_chart(claim: Claim, series: Series, fit: Fit | None, trust: Trust, evidence: Evidence) -> None:
    name = repr(series.name or claim.name or "the series")
    backed = fit is not None and fit.share >= FITS
    unless = None if backed else trust.values(series)
    rho = fit.rho(*fit.among(fit.agreement.shown)) if fit and backed else series.spearman
    if relation_of(rho) != claim.relation:
        if not backed and claim.relation in (relation_of(rho - MARGIN), relation_of(rho + MARGIN), series.relation):
            unless = "that is within the reading's error of the claim"
        message = f"{name} is said to be {claim.relation}, but is drawn {trend(rho)}."
        evidence.add(Finding("claim_mismatch", series.name, message), unless)
    elif unless:
        evidence.doubts.append(f"{name} seems to be {claim.relation}, as claimed, but {unless}.")
    else:
        evidence.notes.append(f"As claimed, {name} is drawn {trend(rho)}.")


def _against_source(claim: Claim, fit: Fit, case: Case, evidence: Evidence) -> None:
    rho, name = fit.rho(*fit.data), repr(fit.drawn.series.name or claim.name or "the series")
    if relation_of(rho) != claim.relation:
        message = f"{name} is said to be {claim.relation}, but is {trend(rho)} in the source."
        evidence.add(Finding("claim_mismatch", fit.drawn.series.name, message), link_doubt(case, fit))
    else:
        evidence.notes.append(f"As claimed, {name} is {trend(rho)} in the source.")


def judge_claims(claims: list[Claim], trust: Trust, case: Case | None, evidence: Evidence) -> None:
    fits = {fit.drawn.series: fit for fit in (case.linking.fits if case else ()) if not fit.ambiguous}
    for claim in claims:
        subjects = _subjects(claim, trust, fits)
        if not subjects or (claim.name and len(subjects) > 1):
            known = listing([one.name or "(unnamed)" for one in trust.chart.series if not one.guide])
            evidence.doubts.append(f"The claim about {claim.name!r} fits no single one of the series {known}.")
            continue
        for series in subjects:
            _against_chart(claim, series, fits.get(series), trust, evidence)
            if case and series in fits:
                _against_source(claim, fits[series], case, evidence)
