"""The fact check's entry point."""

import os
from dataclasses import replace
from pathlib import Path

from vizextract.api import Options, read
from vizextract.errors import InputError, VizExtractError
from vizextract.factcheck.drawn import Drawn, drawn_series
from vizextract.factcheck.findings import Evidence, Verdict
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.claims import Claim, Expectations, judge_claims, parse_claims
from vizextract.factcheck.judging.drawing import judge_axes
from vizextract.factcheck.judging.labels import judge_labels
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.judging.values import judge_values
from vizextract.factcheck.linking.link import link
from vizextract.factcheck.links import Links
from vizextract.factcheck.sources import Data, Table, masked
from vizextract.factcheck.summary import correlations, link_of
from vizextract.factcheck.tables.columns import Sheet
from vizextract.factcheck.wording import listing
from vizextract.inputs.documents import Source
from vizextract.model.chart import Chart
from vizextract.model.doubts import UNEVEN
from vizextract.model.result import Result

SAVED = (".json", ".jsonl", ".tar")


def _saved_result(path: str | os.PathLike[str]) -> Result | None:
    """The result in a file that `infer` or WebPlotDigitizer wrote; None for a file of another kind."""
    from vizextract.export.files import load

    if Path(path).suffix.lower() not in SAVED:
        return None
    if len(results := load(path)) != 1:
        raise InputError(f"{path} holds {len(results)} results, and a check takes one")
    return results[0]


def _reading(chart: Source | Result | Chart, page: int | None, options: Options) -> Result:
    if isinstance(chart, Chart | Result):
        return chart if isinstance(chart, Result) else Result(None, (chart,))
    saved = _saved_result(chart) if isinstance(chart, str | os.PathLike) else None
    try:
        return saved or read(chart, options if page is None else replace(options, pages=[page]))
    except InputError as error:
        name = masked(os.fspath(chart)) if isinstance(chart, str | os.PathLike) else "the chart"
        raise InputError(f"{name}: {error}") from None


def _place(number: int, chart: Chart) -> str:
    name = f"{number} ({chart.panel})" if chart.panel else str(number)
    return f"{name} on page {chart.page}" if chart.page else name


def _chosen(result: Result, page: int | None, panel: str | int | None) -> Chart | None:
    """`panel` is a panel's letter, or a chart's number from 1 among those of the page."""
    charts = [chart for chart in result.charts if page in (None, chart.page or 1)]
    if not charts and result.error:
        raise InputError(f"{result.source or 'the chart'}: {result.error}")
    wanted = str(panel).strip("() ").lower()
    lettered = [chart for chart in charts if (chart.panel or "").lower() == wanted]
    chosen = charts if panel is None else lettered or [c for n, c in enumerate(charts, 1) if str(n) == wanted]
    if charts and len(chosen) != 1:
        places = [_place(number, chart) for number, chart in enumerate(charts, 1)]
        raise VizExtractError(f"choose one chart with --page and --panel; there are {listing(places)}")
    return chosen[0] if chosen else None


def _linked(chart: Chart, drawn: list[Drawn], sheets: list[Sheet], links: Links, evidence: Evidence) -> Case | None:
    linking = link(chart, drawn, sheets, links)
    if linking is None:
        columns = listing([column.name for sheet in sheets for column in sheet.columns])
        evidence.doubts.append(f"None of the source's columns ({columns}) holds the chart's x values.")
        return None
    if len(sheets) > 1:
        evidence.notes.append(f"The sheet {linking.search.sheet.name!r} was used.")
    return Case(linking)


def _judge(chart: Chart, sheets: list[Sheet], links: Links, claims: list[Claim], evidence: Evidence) -> Case | None:
    drawn = drawn_series(chart)
    case = _linked(chart, drawn, sheets, links, evidence) if drawn and sheets else None
    trust = case.trust if case else Trust(chart)
    if case:
        judge_values(case, evidence)
    judge_axes(drawn, trust, evidence)
    fits = {fit.drawn: fit for fit in case.linking.fits} if case else {}
    for one in drawn:
        judge_labels(one, fits.get(one), trust, evidence)
    judge_claims(claims, trust, case, evidence)
    if not drawn or any(not one.points and not one.guide for one in chart.series):
        evidence.doubts.append("The chart's numbers could not be read.")
    if sheets:
        evidence.doubts += trust.general
        if guides := [one.name or "(unnamed)" for one in chart.series if one.guide]:
            evidence.notes.append(f"Fitted and reference lines were not checked: {listing(guides)}.")
    else:
        if not evidence.doubts and (doubt := trust.axis("y", excused=UNEVEN.code)):
            evidence.doubts.append(f"The axes were not checked, as {doubt}.")
        evidence.notes.append("No source was given, so the values were not checked.")
    return case


def check(
    chart: Source | Result | Chart,
    table: "Data | Table | None" = None,
    *,
    links: Links | None = None,
    expect: Expectations = (),
    page: int | None = None,
    panel: str | int | None = None,
    options: Options | None = None,
) -> Verdict:
    """Check a chart's drawing, and its numbers against `table` if there is one.

    `chart` is whatever `extract` takes, a result, a chart, or the path of a saved result. `table` is a path, a
    DataFrame or a `Table`. `expect` holds claims such as `Sales=increasing`. `page` and `panel` pick one chart,
    and `options` say how an image is read.

    Raises `InputError` for a file that cannot be read, and `VizExtractError` for an option that cannot work.
    """
    claims, evidence = parse_claims(expect), Evidence()
    data = table if table is None or isinstance(table, Table) else Table(table)
    if data is None and links not in (None, Links()):
        raise VizExtractError("links, filters and aggregates need a source")
    sheets = data.sheets() if data else []
    result = _reading(chart, page, options or Options())
    chosen = _chosen(result, page, panel)
    case = _judge(chosen, sheets, links or Links(), claims, evidence) if chosen else None
    if chosen is None:
        evidence.doubts.append("No line, scatter or bar chart was found.")
    return Verdict(
        source=os.fspath(chart) if isinstance(chart, str | os.PathLike) else result.source,
        table=str(data) if data else None,
        verdict=evidence.outcome,
        findings=tuple(dict.fromkeys(evidence.findings)),
        reasons=tuple(dict.fromkeys(evidence.doubts)),
        notes=tuple(dict.fromkeys(evidence.notes)),
        links=tuple(link_of(case, fit) for fit in case.linking.fits) if case else (),
        correlations=tuple(correlations(case)) if case else (),
        reading=result.only(*filter(None, [chosen])),
    )
