"""The results of reading a chart. Their fields are the keys of the JSON."""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.model.doubts import Doubt, of_series
from vizextract.model.stored import UNSTORED, ArrayOf, plain
from vizextract.reading.layout.panel import Panel
from vizextract.relations.trend import Relation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Status = Literal["verified", "review", "uncalibrated"]
ScaleKind = Literal["linear", "log", "date", "category", "relative"]
Mark = Literal["line", "line+marker", "scatter", "bar", "box", "area", "pie", "cell"]
Value = float | str | None
if TYPE_CHECKING:
    Point = tuple[Value, Any]  # y is a number, except in a heat map, whose rows may be categories or dates
else:
    Point = tuple[Value, Value]
Interval = tuple[float | None, float | None]
Beside = Literal["x_errors", "y_errors", "boxes", "outliers", "samples"]
Label = bool | int | float | str | None  # what a relation function returns

# The optional fields of a series: those with an entry for each point, and the rest.
PER_POINT = ("x_errors", "y_errors", "boxes", "printed", "outliers", "samples", "z", "unscaled")
PER_SERIES = ("pooled", "censored", "at_risk", "sample_size")
OPTIONAL_AXES = ("y2_axis", "y3_axis", "x2_axis", "z_axis")


@dataclass(frozen=True)
class Axis:
    """`scale` is None where the axis could not be read.

    `precision` is the least step that the picture shows: in days on a date axis, and in decades on a log axis.
    `ticks` pairs pixels with their values, and the axis is straight between them. Without a scale they hold the text
    as it was read. With a scale of numbers or dates, `tick_labels` holds that text, whether or not it fits the scale.
    """

    label: str | None
    scale: ScaleKind | None
    unit: str | None = None
    precision: float | None = None
    ticks: tuple[tuple[float, Value], ...] = ()
    tick_labels: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Series:
    """`points` are in axis units; x is an ISO date on a date axis and a label on a category axis.

    `pixels` is an (n, 2) array of the same points in the chart's picture, there even when `points` is empty, and
    `bases` holds the other ends of bars. `confidence` is that of the relation. `checks` says how far the redrawn series
    differs from the image. Where an axis has no numbers for a point's error bars or box, `unscaled` holds how many
    pixels from the point their ends lie, in rising order.
    """

    name: str | None
    mark: Mark
    color: str
    relation: Relation
    spearman: float
    confidence: float
    points: tuple[Point, ...]
    pixels: Annotated[Array, ArrayOf(2)]
    status: Status
    doubts: tuple[Doubt, ...] = ()
    axis: Literal["y", "y2", "y3"] = "y"
    guide: bool = False
    relations: dict[str, Label] = field(default_factory=dict)
    predicted: dict[str, tuple[Label, float]] | None = None
    bases: Annotated[Array | None, ArrayOf(2)] = None
    x_errors: tuple[Interval | None, ...] | None = None
    y_errors: tuple[Interval | None, ...] | None = None
    boxes: tuple[tuple[float, float, float, float, float], ...] | None = None
    printed: tuple[float | None, ...] | None = None
    x_axis: Literal["x", "x2"] = "x"
    outliers: tuple[tuple[float, ...], ...] | None = None
    samples: tuple[tuple[float, ...], ...] | None = None
    z: tuple[float | None, ...] | None = None
    unscaled: tuple[dict[Beside, tuple[float | None, ...]] | None, ...] | None = None
    pooled: tuple[int, ...] | None = None
    censored: tuple[float, ...] | None = None
    at_risk: tuple[tuple[float, int], ...] | None = None
    sample_size: str | None = None
    checks: Annotated[dict[str, float] | None, UNSTORED] = None

    def __post_init__(self) -> None:
        lists = [self.points, self.pixels, self.bases, *(getattr(self, name) for name in PER_POINT)]
        if len({len(entries) for entries in lists if entries is not None} - {0}) > 1:
            raise ValueError("a series' points, pixels and errors differ in number")

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(doubt.message for doubt in self.doubts)

    @property
    def extent(self) -> Box | None:
        """The box round its marks."""
        places = self.pixels if self.bases is None else np.vstack([self.pixels, self.bases])
        return Box.around(places) if len(places) else None

    def to_dict(self) -> dict[str, Any]:
        optional = [name for name in (*PER_POINT, *PER_SERIES, "bases", "predicted") if getattr(self, name) is None]
        names = [f.name for f in fields(self) if f.name not in (*optional, "checks")]
        return {name: plain(getattr(self, name)) for name in (*names, "reasons")}


@dataclass(frozen=True)
class Pair:
    """The relations between two series, which are given by their places in the chart's list."""

    series: tuple[int, int]
    relations: dict[str, Label]


@dataclass(frozen=True)
class Layout:
    """Where a chart's pixels are. Its picture is the source's `region`, at `zoom` pixels to the source's unit.

    `area` is the plot area in that picture. `skew` is how far a scan's upright axis leans and its level one rises.
    """

    region: Box
    zoom: float
    area: Box
    horizontal: bool = False
    skew: tuple[float, float] = (0.0, 0.0)

    def to_source(self, box: Box) -> Box:
        return Box.around(np.round(box.quad / self.zoom + self.region[:2], 1))


@dataclass(frozen=True, eq=False)
class Chart:
    """x is the independent axis, so horizontal bars have their categories in x.

    `own_doubts` are about the chart or its axes; each series holds those about itself, and `doubts` lists them all.
    `facets` holds where the chart's parts were found, for drawing; its fields may change between releases.
    """

    title: str | None
    x_axis: Axis
    y_axis: Axis
    series: tuple[Series, ...]
    status: Status
    own_doubts: tuple[Doubt, ...]
    box: Box
    layout: Layout
    y2_axis: Axis | None = None
    page: int | None = None
    panel: str | None = None
    figure: str | None = None
    caption: str | None = None
    error_bars: str | None = None
    sample_size: str | None = None
    reader: Literal["local", "llm", "person"] = "local"
    notes: tuple[str, ...] = ()
    pairs: tuple[Pair, ...] = ()
    y3_axis: Axis | None = None
    x2_axis: Axis | None = None
    z_axis: Axis | None = None
    facets: Annotated[Panel | None, UNSTORED] = field(default=None, repr=False)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        theirs = (of_series(one.name, index, doubt) for index, one in enumerate(self.series) for doubt in one.doubts)
        return (*self.own_doubts, *theirs)

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(doubt.message for doubt in self.doubts)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema as schema

        from vizextract.model.migration import chart_fields

        return schema.no_info_before_validator_function(chart_fields, handler(source))

    def axis_of(self, series: Series) -> Axis:
        return {"y2": self.y2_axis, "y3": self.y3_axis}.get(series.axis) or self.y_axis

    def x_axis_of(self, series: Series) -> Axis:
        return self.x2_axis if series.x_axis == "x2" and self.x2_axis else self.x_axis

    def to_dict(self) -> dict[str, Any]:
        left_out = ("facets", "own_doubts", *(name for name in OPTIONAL_AXES if getattr(self, name) is None))
        names = [f.name for f in fields(self) if f.name not in left_out]
        return {name: plain(getattr(self, name)) for name in (*names, "reasons", "doubts")}

    def plot(self) -> "Figure":
        """The extracted data, drawn afresh with matplotlib."""
        from vizextract.export.replot import replot

        return replot(self)
