"""The fact check's entry points."""

import os
from dataclasses import replace
from pathlib import Path

from vizextract.api import Options, read
from vizextract.errors import InputError, VizExtractError
from vizextract.factcheck import explanation
from vizextract.factcheck.claims import Claim, Expectations, parse_claims
from vizextract.factcheck.findings import Evidence
from vizextract.factcheck.judging.judge import judge
from vizextract.factcheck.links import Links
from vizextract.factcheck.sources import Data, Table, masked
from vizextract.factcheck.tables.columns import Sheet
from vizextract.factcheck.verdict import Verdict
from vizextract.factcheck.wording import listing
from vizextract.inputs.documents import Source
from vizextract.model.chart import Chart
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


def _choice_needed(charts: list[Chart]) -> VizExtractError:
    places = [f"{number} ({chart.panel})" if chart.panel else str(number) for number, chart in enumerate(charts, 1)]
    places = [
        f"{place} on page {chart.page}" if chart.page else place for place, chart in zip(places, charts, strict=True)
    ]
    return VizExtractError(f"choose one chart with --page and --panel; there are {listing(places)}")


def _chosen(result: Result, page: int | None, panel: str | int | None) -> list[Chart]:
    """`panel` is a panel's letter, or a chart's number from 1 among those of the page."""
    charts = [chart for chart in result.charts if page in (None, chart.page or 1)]
    if not charts and result.error:
        raise InputError(f"{result.source or 'the chart'}: {result.error}")
    if panel is None or not charts:
        return charts
    wanted = str(panel).strip("() ").lower()
    lettered = [chart for chart in charts if (chart.panel or "").lower() == wanted]
    if not (chosen := lettered or [chart for number, chart in enumerate(charts, 1) if str(number) == wanted]):
        raise _choice_needed(charts)
    return chosen


def _judged(charts: list[Chart], sheets: list[Sheet], links: Links, claims: list[Claim]) -> list[Evidence]:
    """An option that does not fit one chart leaves that one open. It is an error only if it fits none."""
    judged, errors = [], []
    for chart in charts:
        try:
            judged.append(judge(chart, sheets, links, claims))
        except VizExtractError as error:
            errors.append(error)
            judged.append(Evidence(doubts=[f"It could not be compared with the source: {error}."]))
    if errors and len(errors) == len(charts):
        raise errors[0]
    return judged


def _verdict(source: str | None, table: Table | None, reading: Result, evidence: Evidence, claims: int) -> Verdict:
    outcome = evidence.outcome(compared=table is not None or claims > 0)
    if explanation.nothing_agrees(evidence):
        evidence.doubts.append(explanation.WRONG_TABLE)
    return Verdict(
        source=source,
        table=str(table) if table else None,
        verdict=outcome,
        findings=tuple(dict.fromkeys(evidence.findings)),
        reasons=tuple(dict.fromkeys(evidence.doubts)),
        notes=tuple(dict.fromkeys(evidence.notes)),
        links=tuple(evidence.links),
        correlations=tuple(evidence.correlations),
        reading=reading,
        summary=explanation.summary(outcome, evidence, claims),
        reliability=explanation.reliability(reading.charts[0] if reading.charts else None),
        differences=tuple(evidence.differences),
    )


def check_all(
    chart: Source | Result | Chart,
    table: "Data | Table | None" = None,
    *,
    links: Links | None = None,
    expect: Expectations = (),
    page: int | None = None,
    panel: str | int | None = None,
    options: Options | None = None,
) -> list[Verdict]:
    """A verdict for each chart of a file, as `check` gives for one.

    A file without charts gets one that is inconclusive, and so do the pages of a document that could not be read.
    """
    claims = parse_claims(expect)
    data = table if table is None or isinstance(table, Table) else Table(table)
    if data is None and links not in (None, Links()):
        raise VizExtractError("links, filters and aggregates need a source")
    sheets = data.sheets() if data else []
    result = _reading(chart, page, options or Options())
    source = os.fspath(chart) if isinstance(chart, str | os.PathLike) else result.source
    charts, verdicts = _chosen(result, page, panel), []
    for one, evidence in zip(charts, _judged(charts, sheets, links or Links(), claims), strict=True):
        number = result.charts.index(one) + 1 if len(result.charts) > 1 else None
        verdicts.append(replace(_verdict(source, data, result.only(one), evidence, len(claims)), number=number))
    if not charts or (result.error and page is None and panel is None):
        doubt = f"A part of the file could not be read: {result.error}." if charts else "No chart was found."
        verdicts.append(_verdict(source, data, result.only(), Evidence(doubts=[doubt]), len(claims)))
    return verdicts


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
    DataFrame or a `Table`. `expect` holds claims such as `Sales=increasing`. `page` and `panel` pick one chart
    where there are several, and `options` say how an image is read.

    Raises `InputError` for a file that cannot be read, and `VizExtractError` for an option that cannot work.
    """
    verdicts = check_all(chart, table, links=links, expect=expect, page=page, panel=panel, options=options)
    if len(charts := [verdict.chart for verdict in verdicts if verdict.chart]) > 1:
        raise _choice_needed(charts)
    return verdicts[0]
