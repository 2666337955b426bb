"""Findings about drawn series that the source lacks."""

from vizextract.factcheck import names
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.linking.market import MOST_SEARCHED
from vizextract.factcheck.linking.offers import FEWEST, LIKELY, Fit

DERIVED = ("total", "all", "average", "mean", "median", "trend", "fit", "linear", "target", "forecast", "overall")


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
    alike = any(drawn.bare or len(drawn.x) == len(fit.drawn.x) > FEWEST for fit in kin)
    return None if alike and len(kin) == len(linking.pairings) - 1 else case.trust.values(drawn.series)


def judge_missing(case: Case, drawn: Drawn, evidence: Evidence) -> None:
    """Only a table that has the chart's other series by name can be said to lack this one."""
    kin = [fit for fit in case.linking.fits if fit.offer.by != "values" and fit.offer.named >= names.SLIP]
    kin = [fit for fit in kin if fit.share >= LIKELY and fit.found.agreeing >= FEWEST - 1]
    if drawn.series.name is None or not any(fit.drawn.series.axis == drawn.series.axis for fit in kin):
        evidence.doubts.append(f"Nothing in the source has the name or the values of {drawn.name!r}; try --link.")
        return
    message = f"{drawn.name!r} is drawn, but the source has no series of that name."
    evidence.accuse(Finding("series_not_in_source", drawn.series.name, message), _absence_doubt(case, drawn, kin))
