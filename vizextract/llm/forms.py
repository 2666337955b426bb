"""The JSON that a model answers with. It is only ever data."""

import json
import re
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from vizextract.model.chart import Mark, ScaleKind
from vizextract.reading.axes.stored import level_of

LARGEST, MOST_POINTS, MOST_SERIES, MOST_TICKS = 1e100, 5000, 100, 500
MOST_ERRORS = 3  # that are spelled out
HEX_COLOR = r"^#[0-9a-fA-F]{6}$"
NO_COLOR = "#000000"

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]


class Invalid(ValueError):
    """What is wrong with a reply, in words that the model can act on."""


class Form(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


Filled = TypeVar("Filled", bound=Form)


def _color_or_none(color: Any) -> str:
    return color.lower() if isinstance(color, str) and re.fullmatch(HEX_COLOR, color) else NO_COLOR


class ReadAxis(Form):
    """`ticks` are the labels as printed, from left to right or from bottom to top."""

    label: Text | None = None
    scale: ScaleKind = "linear"
    ticks: list[Text] = Field([], max_length=MOST_TICKS)
    multiplier: Annotated[float, Field(ge=1 / LARGEST, le=LARGEST)] | None = None


class ReadSeries(Form):
    """Each x is text, since its axis decides whether it is a number, a date or a label."""

    name: Text | None = None
    mark: Mark
    color: Annotated[str, BeforeValidator(_color_or_none)] = NO_COLOR
    axis: Literal["y", "y2"] = "y"
    points: list[tuple[Text, Number]] = Field(min_length=1)

    @property
    def own_mark(self) -> Mark:
        """What its points are on their own. Of a box, the model gives only the median."""
        return "scatter" if self.mark == "box" else self.mark


class Extraction(Form):
    """A model's reading of one chart."""

    title: Text | None = None
    horizontal: bool = False
    x_axis: ReadAxis
    y_axis: ReadAxis
    y2_axis: ReadAxis | None = None
    series: list[ReadSeries] = Field(min_length=1, max_length=MOST_SERIES)

    @model_validator(mode="after")
    def _points_fit_their_axes(self) -> Self:
        if sum(len(series.points) for series in self.series) > MOST_POINTS:
            raise ValueError(f"there may be at most {MOST_POINTS} points")
        for number, series in enumerate(self.series):
            y_axis = self.y2_axis if series.axis == "y2" else self.y_axis
            if y_axis is None or y_axis.scale not in ("linear", "log"):
                raise ValueError(f"series.{number} needs a linear or log {series.axis}_axis")
            for name, axis, values in zip("xy", (self.x_axis, y_axis), zip(*series.points, strict=True), strict=True):
                for value in () if axis.scale == "category" else values:
                    if not abs(level_of(value, axis.scale)) <= LARGEST:
                        raise ValueError(f"series.{number}: {value!r} has no place on a {axis.scale} {name} axis")
        return self


def json_in(text: str) -> dict[str, Any]:
    """The JSON object of a reply, which may be fenced or have words round it."""
    start = text.find("{", max(text.find("```json"), 0))
    if start < 0:
        raise Invalid("it holds no JSON object")
    try:
        record: dict[str, Any] = json.JSONDecoder().raw_decode(text, start)[0]
    except (ValueError, RecursionError) as error:
        raise Invalid(f"it is not valid JSON: {error}") from None
    return record


def filled(form: type[Filled], record: dict[str, Any]) -> Filled:
    try:
        return form.model_validate(record)
    except ValidationError as error:
        faults = [(".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors()[:MOST_ERRORS]]
        said = [(place and f"{place}: ") + message.removeprefix("Value error, ") for place, message in faults]
        raise Invalid("; ".join(said)) from None
