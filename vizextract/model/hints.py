"""What a user can supply where a reading goes wrong."""

import math
import re
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, get_args

from vizextract.errors import VizExtractError
from vizextract.model.chart import Chart
from vizextract.reading.axes.dates import days_of

MOST_SERIES = 12  # that are told apart without a legend
Corners = tuple[float, float, float, float]
Kind = Literal["points", "lines", "bars", "boxes", "areas", "pie", "heatmap"]
MARKS_OF = {  # a chart of each kind has one of these marks
    "points": ("scatter", "line+marker"),
    "lines": ("line", "line+marker"),
    "bars": ("bar",),
    "boxes": ("box",),
    "areas": ("area",),
    "pie": ("pie",),
    "heatmap": ("cell",),
}


@dataclass(frozen=True)
class Range:
    """An axis' values at the ends of the plot area: left and right, or bottom and top. Dates are ISO text."""

    start: float | str
    end: float | str
    scale: Literal["linear", "log", "date"] = "linear"

    def __post_init__(self) -> None:
        try:
            start, end = self.levels
        except (TypeError, ValueError):
            need = {"linear": "two numbers", "log": "two numbers above zero", "date": "two ISO dates"}
            cause = f"a {self.scale} range needs {need[self.scale]}" if self.scale in need else "unknown scale"
            raise VizExtractError(f"{cause}: {self.start}, {self.end}, {self.scale}") from None
        if start == end or not math.isfinite(end - start):
            raise VizExtractError(f"a range needs two different ends, not {self.start} and {self.end}")

    @property
    def levels(self) -> tuple[float, float]:
        """The ends on the scale's straight form."""
        if self.scale == "date":
            return days_of(str(self.start)), days_of(str(self.end))
        if self.scale == "log":
            return math.log10(float(self.start)), math.log10(float(self.end))
        if self.scale != "linear":
            raise ValueError(self.scale)
        return float(self.start), float(self.end)


def _as_range(name: str, given: Any) -> Range | None:
    """From a pair of ends, perhaps with a scale after them."""
    if given is None or isinstance(given, Range):
        return given
    if isinstance(given, str) or not hasattr(given, "__len__") or len(given) not in (2, 3):
        raise VizExtractError(f"{name} takes a Range, or two values and perhaps a scale, such as (0, 1), not {given!r}")
    start, end, *scale = given
    if not scale and isinstance(start, date | str) and re.match(r"\d{4}-\d\d", str(start)):
        return Range(str(start).replace(" ", "T"), str(end).replace(" ", "T"), "date")
    return Range(start, end, *scale)


@dataclass(frozen=True)
class Hints:
    """Boxes are (left, top, right, bottom), in pixels of an image or points of a PDF's page.

    `region` is the part to read, and `area` the plot area. `series` is their number. `calibration` holds charts of an
    image with the same layout, whose plot areas and axes are taken over. `x` and `y` may be given as plain pairs.
    `kind` says what the chart is, and without `guides` no line is taken for a fit or a reference.
    """

    region: Corners | None = None
    area: Corners | None = None
    x: Range | None = None
    y: Range | None = None
    series: int | None = None
    calibration: tuple[Chart, ...] = ()
    kind: Kind | None = None
    guides: bool = True

    def __post_init__(self) -> None:
        for name in ("x", "y"):
            object.__setattr__(self, name, _as_range(name, getattr(self, name)))
        if self.kind not in (None, *get_args(Kind)):
            raise VizExtractError(f"unknown kind of chart {self.kind!r}; choose from {', '.join(get_args(Kind))}")
        for name, box in (("region", self.region), ("area", self.area)):
            if box is not None and not (len(box) == 4 and 0 <= box[0] < box[2] < 1e7 and 0 <= box[1] < box[3] < 1e7):
                raise VizExtractError(f"the {name} must be left, top, right and bottom, each end after its start")
        if self.series is not None and not 1 <= self.series <= MOST_SERIES:
            raise VizExtractError(f"the number of series must be from 1 to {MOST_SERIES}")
