"""What a person can change in a chart. Series and points count from 0, and places are pixels of its picture."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from vizextract.model.chart import ScaleKind
from vizextract.model.doubts import AxisName

Pixel = tuple[float, float]
Typed = float | str | None  # a number or a date as a person writes it
End = Literal["x_low", "x_high", "y_low", "y_high", "y_q1", "y_q3"]

BOX_PARTS = ("y_low", "y_q1", "y", "y_q3", "y_high")


@dataclass(frozen=True)
class MovePoint:
    """Error bars and a box go with it. A bar keeps its foot, and a bar stacked on it starts at its new end.

    With `end`, only that end of an error bar, or that part of a box, is moved.
    """

    series: int
    point: int
    to: Pixel
    end: End | None = None
    op: Literal["move_point"] = "move_point"


@dataclass(frozen=True)
class SetValue:
    """Gives a point an exact value and moves it there. No value takes away that end of an error bar."""

    series: int
    point: int
    column: Literal["x", "y"] | End
    value: Typed
    op: Literal["set_value"] = "set_value"


@dataclass(frozen=True)
class AddPoint:
    series: int
    at: Pixel
    op: Literal["add_point"] = "add_point"


@dataclass(frozen=True)
class DeletePoints:
    """A series goes with its last point."""

    series: int
    points: tuple[int, ...]
    op: Literal["delete_points"] = "delete_points"


@dataclass(frozen=True)
class Merge:
    """Hands some points of a series, or all of them, to another."""

    series: int
    into: int
    points: tuple[int, ...] | None = None
    op: Literal["merge"] = "merge"


@dataclass(frozen=True)
class AddSeries:
    """`at` is its first point."""

    mark: Literal["line", "line+marker", "scatter", "bar"]
    at: Pixel
    op: Literal["add_series"] = "add_series"


@dataclass(frozen=True)
class ChangeSeries:
    """What is left out stays as it is."""

    series: int
    name: str | None = None
    mark: Literal["line", "line+marker", "scatter"] | None = None
    axis: Literal["y", "y2"] | None = None
    guide: bool | None = None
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

    part: Literal["title", "x", "y", "y2"]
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


PointEdit = MovePoint | SetValue | AddPoint | DeletePoints
SeriesEdit = Merge | AddSeries | ChangeSeries | DeleteSeries
Edit = Annotated[PointEdit | SeriesEdit | SetAxis | SetText | Turn | Accept, Field(discriminator="op")]
