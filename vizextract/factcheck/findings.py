"""The parts of what a fact check says. Their fields are the keys of its JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, get_args

from vizextract.factcheck.wording import figure
from vizextract.model.chart import Point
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
Outcome = Literal["contradicted", "misleading", "inconclusive", "supported", "no_findings"]

HEADINGS = {
    "value_mismatch": "Wrong values",
    "relation_mismatch": "Wrong trend",
    "names_swapped": "Swapped names",
    "series_not_in_source": "A series without a source",
    "claim_mismatch": "False claim",
    "truncated_axis": "Bars that do not start at zero",
    "inverted_axis": "Reversed axis",
    "dual_axis": "Two scales in one plot",
    "uneven_ticks": "Uneven axis",
    "label_mismatch": "Marks that contradict their labels",
    "cherry_picked_range": "Misleading choice of range",
    "points_omitted": "Values left out",
}


@dataclass(frozen=True)
class Finding:
    kind: Contradiction | Distortion
    series: str | None
    message: str

    @property
    def heading(self) -> str:
        return HEADINGS[self.kind]


@dataclass(frozen=True)
class Difference:
    """A drawn number that is not the source's. Both are in the chart's units, and `margin` is the reading's error.

    `part` is `value`, or another number of the mark, such as `upper quartile`. `pixel` is where it is drawn, and
    `source_pixel` where it belongs. One that is not `certain` may come of a misreading or of a wrong link.
    """

    HEADINGS: ClassVar = ("series", "at", "what", "drawn", "in the source")

    series: str
    part: str
    x: str | float
    drawn: float
    source: float
    margin: float
    pixel: tuple[float, float] | None = None
    source_pixel: tuple[float, float] | None = None
    certain: bool = True

    @property
    def place(self) -> str:
        return self.x if isinstance(self.x, str) else f"{self.x:.7g}"

    @property
    def row(self) -> tuple[str, ...]:
        drawn = f"{figure(self.drawn)} ± {figure(self.margin)}" + ("" if self.certain else " (unsure)")
        return self.series, self.place, self.part, drawn, figure(self.source)


@dataclass(frozen=True)
class Link:
    """A drawn series, the source's numbers that it was compared with, and how that went.

    `where` holds the values that pick its rows, and `factor` and `offset` turn the source's units into the chart's.
    `by` is the evidence for the link. `points` are the source's, in the chart's units, thinned for drawing.
    """

    HEADINGS: ClassVar = ("series", "in the source", "linked by", "agree", "trend as drawn", "trend in the source")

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
    offset: float = 0.0

    @property
    def target(self) -> str:
        """The source's side, in words."""
        rows = " and ".join(f"{column} = {value}" for column, value in self.where.items())
        values = f"{self.aggregate} of {self.y}" if self.aggregate else self.y
        scaled = values if self.factor == 1 else f"{values} × {self.factor:g}"
        scaled += f" {self.offset:+g}" if self.offset else ""
        return f"{scaled} by {self.x} where {rows}" if rows else f"{scaled} by {self.x}"

    @property
    def row(self) -> tuple[str, ...]:
        counts = f"{self.agreeing:,} of {self.compared:,}"
        return self.series, self.target, self.by, counts, self.drawn_relation, self.source_relation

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
    differences: list[Difference] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    correlations: list[Correlation] = field(default_factory=list)
    units_conflict: bool = False

    def add(self, finding: Finding, unless: str | None, differences: Sequence[Difference] = ()) -> None:
        """The only way to a finding. `unless` says why what it rests on cannot be relied on, if it cannot."""
        if unless is None:
            self.findings.append(finding)
            self.differences += differences
        else:
            self.doubts.append(f"{finding.message} This is not held against the chart, as {unless}.")
            self.differences += [replace(one, certain=False) for one in differences]

    def outcome(self, compared: bool) -> Outcome:
        """`compared` says that there was a source or a claim."""
        if any(finding.kind in get_args(Contradiction) for finding in self.findings):
            return "contradicted"
        if self.findings:
            return "misleading"
        if self.doubts:
            return "inconclusive"
        return "supported" if compared else "no_findings"
