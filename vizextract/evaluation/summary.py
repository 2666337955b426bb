"""The metrics of many charts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from vizextract.evaluation.scoring import Score, score_image
from vizextract.evaluation.truth import Truth, truth_path
from vizextract.model.chart import Chart
from vizextract.model.result import Result
from vizextract.relations.report import Functions

SCHEMA = 1  # of the JSON
_POINTWISE = {"precision": "precision", "recall": "recall", "mae_x": "MAE x", "mae_y": "MAE y"}
TITLES = {
    "axis": "Axis",
    "series": "Series",
    "total": "Total",
    "series_no_ocr": "Series without OCR",
    "axis_exact": "Axis labels exactly right",
    "point_f1": "Point F1",
    "error_bars": "Error bars",
    "details": "Details F1",
    "accept_precision": "Accepting: precision",
    "accept_recall": "Accepting: recall",
    "accepted_right": "Accepted and right",
    **{
        f"per_{of}_{key}": f"Pointwise per {of}: {title}"
        for of in ("plot", "point")
        for key, title in _POINTWISE.items()
    },
    "interpolation_mae_y": "Interpolation: MAE y",
    "interpolation_mae_dx": "Interpolation: MAE of the ends",
}


def percent(name: str, metrics: dict[str, float]) -> str:
    return f"{metrics[name]:.{2 if 'mae' in name else 1}%}" if name in metrics else "-"


@dataclass
class Means:
    """`counts` says how many charts each metric applies to."""

    charts: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    _totals: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    _weights: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, score: Score) -> None:
        self.charts += 1
        self.counts.update(score.shares.keys())
        for name, share in score.shares.items():
            self._totals[name] += float(share.total)
            self._weights[name] += share.weight

    @property
    def metrics(self) -> dict[str, float]:
        """From 0 to 1, in the order of `TITLES`."""
        means = {name: total / self._weights[name] for name, total in self._totals.items()}
        if "axis" in means:
            means["total"] = (means["axis"] + means["series"]) / 2
        return {name: round(means[name], 6) for name in (*TITLES, *sorted(means)) if name in means}

    def to_dict(self) -> dict[str, Any]:
        return {"charts": self.charts, "metrics": self.metrics, "counts": dict(self.counts)}


def goodness(score: Score) -> float:
    """What charts are ranked by. A wrong chart that was accepted is worse than any other."""
    parts = [
        part
        for name in ("point_f1", "series", "axis", "error_bars", "details")
        if (part := score.get(name)) is not None
    ]
    return (sum(parts) / len(parts) if parts else 1.0) - 2 * (score.get("accepted_right") == 0)


@dataclass(frozen=True)
class Case:
    """`chart` is the one of the result's that was scored."""

    result: Result
    chart: Chart | None
    truth: Truth
    score: Score


@dataclass
class Evaluation:
    """Takes results one by one, and keeps only the `kept` worst whole."""

    kept: int
    functions: Functions = field(default_factory=dict)
    overall: Means = field(default_factory=Means)
    tags: dict[str, Means] = field(default_factory=lambda: defaultdict(Means))
    files: list[dict[str, Any]] = field(default_factory=list)
    worst: list[Case] = field(default_factory=list)

    def add(self, result: Result) -> None:
        truth = Truth.read(truth_path(result.source or ""))
        chart, score = score_image(result.charts, truth, self.functions)
        alone = Means()
        for means in (alone, self.overall, *(self.tags[tag] for tag in set(truth.tags))):
            means.add(score)
        facts = {"source": result.source, "error": result.error, "status": chart and chart.status}
        self.files.append(facts | {"metrics": alone.metrics})
        if goodness(score) < 1:
            cases = [*self.worst, Case(result, chart, truth, score)]
            self.worst = sorted(cases, key=lambda case: goodness(case.score))[: self.kept]

    def to_dict(self) -> dict[str, Any]:
        tags = {tag: means.to_dict() for tag, means in sorted(self.tags.items())}
        worst = [case.result.source for case in self.worst]
        return {"schema": SCHEMA, **self.overall.to_dict(), "tags": tags, "worst": worst, "files": self.files}
