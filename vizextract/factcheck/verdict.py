"""What a fact check says of one chart. The fields are the keys of its JSON."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from vizextract.factcheck.findings import Correlation, Difference, Finding, Link, Outcome
from vizextract.model.chart import Chart
from vizextract.model.result import Result
from vizextract.model.stored import plain

SCHEMA = 1  # of the JSON


@dataclass(frozen=True, eq=False)
class Verdict:
    """`source` is the chart's file and `table` names the data, never with a password.

    `summary` is the verdict in one sentence, and `reliability` says how far the reading can be trusted. `reasons` says
    what could not be settled. `reading` holds the one chart that was checked, or none, and `number` is its place from 1
    in a file that has several.
    """

    source: str | None
    table: str | None
    verdict: Outcome
    findings: tuple[Finding, ...]
    reasons: tuple[str, ...]
    notes: tuple[str, ...]
    links: tuple[Link, ...]
    correlations: tuple[Correlation, ...]
    reading: Result = field(repr=False)
    summary: str = ""
    reliability: str = ""
    differences: tuple[Difference, ...] = field(default=(), repr=False)
    number: int | None = None

    @property
    def chart(self) -> Chart | None:
        return self.reading.charts[0] if self.reading.charts else None

    @property
    def subject(self) -> str:
        page, panel = (self.chart.page, self.chart.panel) if self.chart else (None, None)
        places = {"chart": self.number, "page": page, "panel": panel}
        chart = ", ".join([self.source or "The chart", *(f"{name} {place}" for name, place in places.items() if place)])
        return chart if self.table is None else f"{chart} against {self.table}"

    def to_dict(self) -> dict[str, Any]:
        facts = {f.name: plain(getattr(self, f.name)) for f in fields(self) if f.name != "reading"}
        place = {name: plain(self.chart and getattr(self.chart, name)) for name in ("page", "panel", "box", "status")}
        return {"schema": SCHEMA} | facts | place

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def to_html(self) -> str:
        """A self-contained page: the chart with what differs marked on it, beside an honest replot."""
        from vizextract.factcheck.report import report

        return report([self])

    def save_report(self, path: str | os.PathLike[str]) -> None:
        save_report([self], path)


def save_report(verdicts: Sequence[Verdict], path: str | os.PathLike[str]) -> None:
    """Write one page with some verdicts."""
    from vizextract.export.files import atomically, refuse_to_overwrite
    from vizextract.factcheck.report import report

    refuse_to_overwrite(path, [name for verdict in verdicts for name in (verdict.source, verdict.table)])
    with atomically(path) as file:
        file.write(report(verdicts).encode())
