"""Findings about drawn series that the source lacks."""

from vizextract.factcheck import names
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.findings import Evidence, Finding
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.linking.candidates import FEWEST, LIKELY, Fit
from vizextract.factcheck.linking.search import MOST_SEARCHED

DERIVED = ("total", "all", "average", "mean", "median", "trend", "fit", "linear", "target", "forecast", "overall")


def _absence_doubt(case: Case, drawn: Drawn, siblings: list[Fit]) -> str | None:
    """A name and values that are both new, in a series shaped like the well-read others, cannot be one misreading."""
    linking, name = case.linking, drawn.name
    taken = {fit.candidate.identity for fit in linking.fits}
    if linking.search.links.where:
        return "the source's rows were filtered"
    if any(names.likeness(name, heading) for heading in linking.search.sheet.empty):
        return "the source has an empty column of that name"
    if any(len(column.labels) > MOST_SEARCHED for fit in siblings for column, _ in fit.candidate.picks):
        return "the source has too many series to rule out a misread name"
    if set(names.words(name)) & set(DERIVED) or any(fit.drawn.series.mark != drawn.series.mark for fit in siblings):
        return "it may be worked out from the other series"
    if any(names.garbled(name, one.name) for one in linking.search.everything(drawn) if one.identity not in taken):
        return "the source has a similar name"
    alike = any(drawn.bare or len(drawn.x) == len(fit.drawn.x) > FEWEST for fit in siblings)
    return None if alike and len(siblings) == len(linking.assignments) - 1 else case.trust.values(drawn.series)


def judge_missing(case: Case, drawn: Drawn, evidence: Evidence) -> None:
    """Only a table that has the chart's other series by name can be said to lack this one."""
    siblings = [fit for fit in case.linking.fits if fit.candidate.by != "values" and fit.candidate.named >= names.SLIP]
    siblings = [fit for fit in siblings if fit.share >= LIKELY and fit.agreement.agreeing >= FEWEST - 1]
    if drawn.series.name is None or not any(fit.drawn.series.axis == drawn.series.axis for fit in siblings):
        evidence.doubts.append(f"Nothing in the source has the name or the values of {drawn.name!r}; try --link.")
        return
    message = f"{drawn.name!r} is drawn, but the source has no series of that name."
    evidence.add(Finding("series_not_in_source", drawn.series.name, message), _absence_doubt(case, drawn, siblings))
