"""What a fact check says. The fields are the keys of its JSON."""

import json
import os
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, get_args

from vizextract.model.chart import Chart, Point
from vizextract.model.result import Result
from vizextract.model.stored import plain
from vizextract.relations.trend import Relation

Contradiction = Literal[
    "value_mismatch", "relation_mismatch", "names_swapped", "series_not_in_source", "claim_mismatch"
]
Distortion = Literal[
    "truncated_axis",
    "inverted_axis",
    "dual_axis",
    "uneven_ticks",
    "label_mismatch",
    "cherry_picked_range",
    "points_omitted",
]
Outcome = Literal["contradicted", "misleading", "inconclusive", "supported"]

SCHEMA = 1  # of the JSON


@dataclass(frozen=True)
class Finding:
    kind: Contradiction | Distortion
    series: str | None
    message: str


@dataclass(frozen=True)
class Link:
    """A drawn series, the source's numbers that it was compared with, and how that went.

    `where` holds the values that pick its rows, and `factor` turns the source's units into the chart's. `by` is the
    evidence for the link. `points` are the source's, in the chart's units, thinned for drawing.
    """

    HEADINGS: ClassVar = ("series", "in the source", "linked by", "agree", "as drawn", "source")

    series: str
    x: str
    y: str
    where: dict[str, str]
    aggregate: str | None
    factor: float
    by: Literal["option", "name", "values"]
    compared: int
    agreeing: int
    source_points: int
    drawn_relation: Relation
    drawn_spearman: float
    source_relation: Relation
    source_spearman: float
    points: tuple[Point, ...] = field(default=(), repr=False)

    @property
    def target(self) -> str:
        """The source's side, in words."""
        rows = " and ".join(f"{column} = {value}" for column, value in self.where.items())
        values = f"{self.aggregate} of {self.y}" if self.aggregate else self.y
        scaled = values if self.factor == 1 else f"{values} × {self.factor:g}"
        return f"{scaled} by {self.x} where {rows}" if rows else f"{scaled} by {self.x}"

    @property
    def row(self) -> tuple[str, ...]:
        drawn = f"{self.drawn_relation} {self.drawn_spearman:+.2f}"
        source = f"{self.source_relation} {self.source_spearman:+.2f}"
        return self.series, self.target, self.by, f"{self.agreeing:,} of {self.compared:,}", drawn, source

    def to_dict(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "points"}


@dataclass(frozen=True)
class Correlation:
    """Spearman's rho between two series, as drawn and over all of the source."""

    series: tuple[str, str]
    drawn: float
    source: float


@dataclass
class Evidence:
    """What the checks gather. `doubts` make a verdict inconclusive, and `notes` change none."""

    findings: list[Finding] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, finding: Finding, unless: str | None) -> None:
        """The only way to a finding. `unless` says why what it rests on cannot be relied on, if it cannot."""
        if unless is None:
            self.findings.append(finding)
        else:
            self.doubts.append(f"{finding.message} This is not held against the chart, as {unless}.")

    @property
    def outcome(self) -> Outcome:
        if any(finding.kind in get_args(Contradiction) for finding in self.findings):
            return "contradicted"
        return "misleading" if self.findings else "inconclusive" if self.doubts else "supported"


@dataclass(frozen=True, eq=False)
class Verdict:
    """`source` is the chart's file and `table` names the data, never with a password.

    `reasons` says what could not be settled. `reading` holds the one chart that was checked, or none.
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

    @property
    def chart(self) -> Chart | None:
        return self.reading.charts[0] if self.reading.charts else None

    @property
    def subject(self) -> str:
        chart = self.source or "The chart"
        return chart if self.table is None else f"{chart} against {self.table}"

    def to_dict(self) -> dict[str, Any]:
        facts = {f.name: plain(getattr(self, f.name)) for f in fields(self) if f.name != "reading"}
        place = {"page": self.chart and self.chart.page, "panel": self.chart and self.chart.panel}
        return {"schema": SCHEMA} | facts | place

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def to_html(self) -> str:
        """A self-contained page: the chart beside an honest replot, with the source drawn over it."""
        from vizextract.factcheck.report import report

        return report(self)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        from vizextract.export.files import atomically, refuse_to_overwrite

        refuse_to_overwrite(path, [self.source, self.table])
        with atomically(path) as file:
            file.write(self.to_html().encode())
