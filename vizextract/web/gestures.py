"""What a person can point at, for the reader to read. Places are pixels of the chart's picture.

`series` is the one that they are working on, which is taken where the picture leaves the choice open.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from vizextract.model.hints import Kind
from vizextract.web.edits import Pixel


@dataclass(frozen=True)
class FindMarkers:
    """Finds the marker at a place, and all like it."""

    at: Pixel
    series: int | None = None
    op: Literal["find_markers"] = "find_markers"


@dataclass(frozen=True)
class TraceCurve:
    """Traces a curve between two places. If either lies on a line that was read, that line takes the stretch."""

    start: Pixel
    at: Pixel
    series: int | None = None
    op: Literal["trace_curve"] = "trace_curve"


@dataclass(frozen=True)
class SnapBar:
    """Finds the end of the bar at a place, and those of all the bars with its fill."""

    at: Pixel
    series: int | None = None
    op: Literal["snap_bar"] = "snap_bar"


@dataclass(frozen=True)
class SnapErrorBar:
    """Finds the end of the error bar at a place, and the ends like it that its series lacks."""

    at: Pixel
    series: int | None = None
    op: Literal["snap_error_bar"] = "snap_error_bar"


@dataclass(frozen=True)
class ReadAgain:
    """Reads the chart again as one of that kind."""

    kind: Kind
    op: Literal["read_again"] = "read_again"


Click = FindMarkers | TraceCurve | SnapBar | SnapErrorBar
Gesture = Annotated[Click | ReadAgain, Field(discriminator="op")]
