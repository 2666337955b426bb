"""Runs every test on one chart."""

from dataclasses import replace

from vizextract.factcheck import names
from vizextract.factcheck.claims import Claim
from vizextract.factcheck.drawn import Drawn, drawn_series
from vizextract.factcheck.findings import Evidence
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.claims import judge_claims
from vizextract.factcheck.judging.colours import judge_heat_map
from vizextract.factcheck.judging.drawing import judge_axes
from vizextract.factcheck.judging.labels import judge_labels
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.judging.values import judge_values
from vizextract.factcheck.linking.link import link
from vizextract.factcheck.linking.search import MOST_LIKENED
from vizextract.factcheck.links import Links
from vizextract.factcheck.summary import correlations, link_of
from vizextract.factcheck.tables.columns import Sheet
from vizextract.factcheck.wording import listing, series_name
from vizextract.model.chart import Chart


def _with_data_guides(chart: Chart, sheets: list[Sheet]) -> Chart:
    """A line that was taken for a fit or a reference is data, if the source has a series of its name."""
    taken = {one.name for one in chart.series if not one.guide}
    if not any(one.guide and one.name for one in chart.series):
        return chart
    columns = [column for sheet in sheets for column in sheet.columns]
    known = [column.name for column in columns if column.kind == "number"]
    known += [label for one in columns if one.kind == "text" and one.variety <= MOST_LIKENED for label in one.labels]

    def is_data(name: str | None) -> bool:
        return name not in taken and any(names.likeness(name, other) >= names.SLIP for other in known)

    return replace(
        chart,
        series=tuple(replace(one, guide=False) if one.guide and is_data(one.name) else one for one in chart.series),
    )


def _on_second_x_axis(chart: Chart) -> Chart | None:
    """The series on the second x axis, as a chart of their own in which the others keep their numbers."""
    if not any(one.x_axis == "x2" for one in chart.series):
        return None
    series = tuple(replace(one, x_axis="x" if one.x_axis == "x2" else "x2") for one in chart.series)
    doubts = tuple(replace(one, axis={"x": "x2", "x2": "x"}.get(one.axis or "", one.axis)) for one in chart.own_doubts)
    return replace(chart, x_axis=chart.x2_axis or chart.x_axis, x2_axis=chart.x_axis, series=series, own_doubts=doubts)


def _against_source(
    chart: Chart, drawn: list[Drawn], sheets: list[Sheet], links: Links, evidence: Evidence
) -> Case | None:
    if not drawn or not sheets:
        return None
    if not (linking := link(chart, drawn, sheets, links)):
        columns = listing([column.name for sheet in sheets for column in sheet.columns])
        evidence.doubts.append(
            f"None of the source's columns ({columns}) holds the chart's x values, so this may be the wrong table."
        )
        return None
    if len(sheets) > 1:
        evidence.notes.append(f"The sheet {linking.search.sheet.name!r} was used.")
    if sum(len(one.x) for one in linking.drawn) < sum(len(one.x) for one in drawn):
        evidence.notes.append(f"Only the part of the chart where {' and '.join(links.where)} was compared.")
    judge_values(case := Case(linking), evidence)
    evidence.links += [link_of(case, fit) for fit in linking.fits]
    evidence.correlations += correlations(case)
    return case


def _judge_reading(chart: Chart, sheets: list[Sheet], trust: Trust, evidence: Evidence) -> None:
    """What the reading lacks, and so no test has seen."""
    data = [one for one in chart.series if not one.guide]
    if not data or not all(one.points and (one.z or one.mark != "cell") for one in data):
        evidence.doubts.append("The chart's numbers could not be read.")
    evidence.doubts += trust.unread
    if trust.edited:
        edited = listing([series_name(one, n) for n, one in enumerate(chart.series, 1) if one.status != "verified"])
        evidence.doubts.append(
            f"A person edited the reading{f' of {edited}' if edited else ''}, so the numbers that were checked "
            "need not be the picture's."
        )
    if not sheets:
        if not evidence.doubts and (doubt := trust.axis("y", excused=["uneven_axis"])):
            evidence.doubts.append(f"The axes were not checked, as {doubt}.")
    elif guides := [one.name or "(unnamed)" for one in chart.series if one.guide]:
        evidence.notes.append(f"Fitted and reference lines were not checked: {listing(guides)}.")


def judge(chart: Chart, sheets: list[Sheet], links: Links, claims: list[Claim]) -> Evidence:
    chart, evidence = _with_data_guides(chart, sheets), Evidence()
    drawn = drawn_series(chart)
    case = _against_source(chart, drawn, sheets, links, evidence)
    if second := _on_second_x_axis(chart):
        _against_source(second, drawn_series(second), sheets, replace(links, x=None, series={}), evidence)
    for series in chart.series:
        if series.mark == "cell" and series.points and series.z and sheets:
            judge_heat_map(chart, series, sheets, links, evidence)
    trust = case.trust if case else Trust(chart)
    judge_axes(trust, evidence)
    fits = {fit.drawn.number: fit for fit in case.linking.fits} if case else {}
    for one in case.linking.drawn if case else drawn:
        judge_labels(one, fits.get(one.number), trust, evidence)
    judge_claims(claims, drawn, trust, case, evidence)
    _judge_reading(chart, sheets, trust, evidence)
    return evidence
