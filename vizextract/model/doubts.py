"""Reasons not to trust a reading. `docs/doubts.md` lists their codes."""

from dataclasses import dataclass, replace
from typing import Literal, cast

from vizextract.geometry import Box

AxisName = Literal["x", "y", "y2", "y3", "x2", "z"]
AXES: dict[AxisName, str] = {"x": "The x axis", "y": "The y axis", "y2": "The second y axis"}
_AXIS_WORDS: dict[AxisName, str] = AXES | {"y3": "The third y axis", "x2": "The second x axis", "z": "The colour bar"}


@dataclass(frozen=True)
class Doubt:
    """One reason not to trust a reading. Programs read `code`, and people `message`.

    `series` is a place in the chart's list, `box` is where to look in its picture, and `axis` is a name such as `y2`.
    On a chart the message is a sentence. On a series or a scale it is a clause, which `of_series` or `of_axis`
    completes.
    """

    code: str
    message: str
    series: int | None = None
    box: Box | None = None
    axis: str | None = None

    def __post_init__(self) -> None:
        if self.box is not None:
            object.__setattr__(self, "box", Box(*(round(float(side), 1) for side in self.box)))

    def at(self, box: Box | None) -> "Doubt":
        """The doubt with this box, unless it has one already."""
        return self if self.box else replace(self, box=box)


BY_A_PERSON = Doubt("edited", "A person has gone over it; only the reader's own check makes a chart verified.")
UNEVEN = Doubt("uneven_axis", "is broken or unevenly stepped, so it was read piece by piece between its ticks")


def of_axis(axis: str, doubt: Doubt) -> Doubt:
    """A scale's doubt as its chart's."""
    return replace(doubt, message=f"{_AXIS_WORDS[cast(AxisName, axis)]} {doubt.message}.", axis=axis)


def about_series(name: str | None, index: int, clause: str) -> str:
    return f"Series {repr(name) if name else index + 1}: {clause}."


def of_series(name: str | None, index: int, doubt: Doubt) -> Doubt:
    """A series' doubt as its chart's."""
    return replace(doubt, message=about_series(name, index, doubt.message), series=index)
