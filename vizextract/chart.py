"""The results of reading a chart."""

from dataclasses import dataclass, field
from typing import Any, Literal

from vizextract.facets.panel import Panel
from vizextract.geometry import Array, Box
from vizextract.relations.trend import Relation

Status = Literal["verified", "review", "uncalibrated"]
ScaleKind = Literal["linear", "log", "date", "category"]
Mark = Literal["line", "line+marker", "scatter", "bar"]
Point = tuple[float | str | None, float]
Interval = tuple[float | None, float | None]


@dataclass(frozen=True)
class Axis:
    """`scale` is None where the axis could not be read.

    `precision` is the value of one pixel: in days on a date axis, and in decades on a log axis.
    """

    label: str | None
    scale: ScaleKind | None
    unit: str | None = None
    precision: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "scale": self.scale, "unit": self.unit, "precision": self.precision}


@dataclass(frozen=True, eq=False)
class Series:
    """`points` are in axis units; x is an ISO date on a date axis and a label on a category axis.

    `pixels` is an (n, 2) array of the same points in the image, there even when `points` is empty.
    `confidence` is that of the relation. `checks` says how far the redrawn series differs from the image.
    """

    name: str | None
    mark: Mark
    color: str
    relation: Relation
    spearman: float
    confidence: float
    points: tuple[Point, ...]
    pixels: Array
    status: Status
    reasons: tuple[str, ...] = ()
    axis: Literal["y", "y2"] = "y"
    guide: bool = False
    x_errors: tuple[Interval | None, ...] | None = None
    y_errors: tuple[Interval | None, ...] | None = None
    checks: dict[str, float] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        errors = {"x_errors": self.x_errors, "y_errors": self.y_errors}
        return {
            "name": self.name,
            "mark": self.mark,
            "color": self.color,
            "axis": self.axis,
            "guide": self.guide,
            "status": self.status,
            "reasons": list(self.reasons),
            "relation": self.relation,
            "spearman": self.spearman,
            "confidence": self.confidence,
            "points": [list(point) for point in self.points],
            **{key: [bar and list(bar) for bar in bars] for key, bars in errors.items() if bars},
        }


@dataclass(frozen=True, eq=False)
class Chart:
    """x is the independent axis, so horizontal bars have their categories in x.

    `panel` holds where the chart's parts were found, for drawing; its fields may change between releases.
    """

    title: str | None
    x_axis: Axis
    y_axis: Axis
    y2_axis: Axis | None
    series: tuple[Series, ...]
    status: Status
    reasons: tuple[str, ...]
    panel: Panel

    @property
    def box(self) -> Box:
        """The chart with its text, in pixels."""
        return self.panel.box

    def to_dict(self) -> dict[str, Any]:
        return {
            "page": None,
            "box": [round(side) for side in self.box],
            "status": self.status,
            "reasons": list(self.reasons),
            "title": self.title,
            "x_axis": self.x_axis.to_dict(),
            "y_axis": self.y_axis.to_dict(),
            **({"y2_axis": self.y2_axis.to_dict()} if self.y2_axis else {}),
            "series": [series.to_dict() for series in self.series],
        }


@dataclass(frozen=True, eq=False)
class Result:
    """The charts of one image, in reading order. `source` is the path, where there was one."""

    source: str | None
    charts: tuple[Chart, ...]
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"source": self.source, "error": self.error, "charts": [chart.to_dict() for chart in self.charts]}
