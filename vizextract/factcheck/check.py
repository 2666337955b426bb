"""The fact check's entry point."""

from collections.abc import Mapping, Sequence

from vizextract.api import extract
from vizextract.chart import Chart
from vizextract.factcheck.findings import Verdict
from vizextract.factcheck.links import Links
from vizextract.factcheck.sources import Data, Table
from vizextract.inputs.documents import Source
from vizextract.result import Result


def check(
    chart: Source | Result | Chart,
    table: "Data | Table | None" = None,
    *,
    links: Links | None = None,
    expect: str | Sequence[str] | Mapping[str, str] = (),
    page: int | None = None,
    panel: str | int | None = None,
) -> Verdict:
    result = (
        Result(None, (chart,)) if isinstance(chart, Chart) else chart if isinstance(chart, Result) else extract(chart)
    )
    data = table if table is None or isinstance(table, Table) else Table(table)
    if data:
        data.sheets()
    return Verdict(result.source, data and str(data), "inconclusive", (), ("Nothing was linked.",), (), (), (), result)
