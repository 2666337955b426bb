"""What a person can change in a chart. Series and points count from 0, and places are pixels of its picture."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import Field

from vizextract.model.chart import ScaleKind

Pixel = tuple[float, float]
Typed = float | str | None  # a number or a date as a person writes it
End = Literal["x_low", "x_high", "y_low", "y_high", "y_q1", "y_q3", "samples", "outliers"]
AxisName = Literal["x", "y", "y2", "y3", "x2", "z"]

AXIS_NAMES: tuple[AxisName, ...] = get_args(AxisName)
BOX_PARTS = ("y_low", "y_q1", "y", "y_q3", "y_high")
LISTS = ("samples", "outliers")  # the ends of which a point has any number


@dataclass(frozen=True)
class MovePoint:
    """Error bars and a box go with it. A bar keeps its foot, and a bar stacked on it starts at its new end.

    With `end`, only that end of an error bar, or that part of a box, is moved or added. Of `samples` and
    `outliers`, the one at `entry` is moved; without `entry`, one is added.
    """

    series: int
    point: int
    to: Pixel
    end: End | None = None
    entry: int | None = None
    op: Literal["move_point"] = "move_point"


@dataclass(frozen=True)
class SetValue:
    """Gives a point an exact value and moves it there. No value takes away that end of an error bar.

    `samples` and `outliers` take a list with semicolons, or one value for the one at `entry`. On an axis of categories,
    a label that the axis lacks renames the point's category.
    """

    series: int
    point: int
    column: Literal["x", "y", "z"] | End
    value: Typed
    entry: int | None = None
    op: Literal["set_value"] = "set_value"


@dataclass(frozen=True)
class AddPoint:
    series: int
    at: Pixel
    op: Literal["add_point"] = "add_point"


@dataclass(frozen=True)
class AddDetail:
    """Adds an observation or an outlier to the nearest point, or a censor mark to a survival curve."""

    series: int
    what: Literal["samples", "outliers", "censored"]
    at: Pixel
    op: Literal["add_detail"] = "add_detail"


@dataclass(frozen=True)
class DeleteErrorBars:
    series: int
    points: tuple[int, ...]
    op: Literal["delete_error_bars"] = "delete_error_bars"


@dataclass(frozen=True)
class SetPooled:
    """Says whether points are the diamonds of a forest plot."""

    series: int
    points: tuple[int, ...]
    pooled: bool
    op: Literal["set_pooled"] = "set_pooled"


@dataclass(frozen=True)
class DeletePoints:
    """A series goes with its last point."""

    series: int
    points: tuple[int, ...]
    op: Literal["delete_points"] = "delete_points"


@dataclass(frozen=True)
class Merge:
    """Hands some points of a series, or all of them, to another. Without `into`, they begin a new series."""

    series: int
    into: int | None
    points: tuple[int, ...] | None = None
    op: Literal["merge"] = "merge"


@dataclass(frozen=True)
class AddSeries:
    """`at` is its first point. Unless `stacked` is given, bars are stacked only in a chart that has such bars."""

    mark: Literal["line", "line+marker", "scatter", "bar", "box", "area"]
    at: Pixel
    stacked: bool | None = None
    op: Literal["add_series"] = "add_series"


@dataclass(frozen=True)
class ChangeSeries:
    """What is left out stays as it is. `censored` is written like `3.5; 12`, and `at_risk` like `0: 120; 12: 85`."""

    series: int
    name: str | None = None
    mark: Literal["line", "line+marker", "scatter"] | None = None
    axis: Literal["y", "y2", "y3"] | None = None
    guide: bool | None = None
    x_axis: Literal["x", "x2"] | None = None
    stacked: bool | None = None
    censored: str | None = None
    at_risk: str | None = None
    op: Literal["change_series"] = "change_series"


@dataclass(frozen=True)
class DeleteSeries:
    series: int
    op: Literal["delete_series"] = "delete_series"


@dataclass(frozen=True)
class SetAxis:
    """`ticks` pair pixels with values, which are multiplied by `times`. One without a value gets it from the rest."""

    axis: AxisName
    scale: ScaleKind
    ticks: tuple[tuple[float, Typed], ...]
    times: Typed = 1.0
    op: Literal["set_axis"] = "set_axis"


@dataclass(frozen=True)
class SetText:
    """The title, or the label of an axis."""

    part: Literal["title"] | AxisName
    text: str
    op: Literal["set_text"] = "set_text"


@dataclass(frozen=True)
class Turn:
    """Makes x the upright axis, or the level one again, in a chart that has no series yet."""

    op: Literal["turn"] = "turn"


@dataclass(frozen=True)
class Accept:
    """A person has looked at the doubts and found the chart right."""

    op: Literal["accept"] = "accept"


@dataclass(frozen=True)
class Dismiss:
    """A person has looked at one doubt, which is named by its message and its box."""

    message: str
    box: tuple[float, float, float, float] | None = None
    op: Literal["dismiss"] = "dismiss"


PointEdit = MovePoint | SetValue | AddPoint | AddDetail | DeletePoints | DeleteErrorBars | SetPooled
SeriesEdit = Merge | AddSeries | ChangeSeries | DeleteSeries
Edit = Annotated[PointEdit | SeriesEdit | SetAxis | SetText | Turn | Accept | Dismiss, Field(discriminator="op")]
