"""The user's say in how a chart is linked to its table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from vizextract.errors import VizExtractError

AGGREGATES = ("mean", "sum", "median", "min", "max", "count")
PERIODS = ("year", "quarter", "month", "week", "day")


@dataclass(frozen=True)
class Links:
    """Whatever is left out is worked out from names and values.

    `x` and `y` name columns, and `group` the column of a long table that holds the series' names. `series` maps a drawn
    series' name, or its number from 1, to a column or a group. `where` holds conditions on rows, such as
    `region=North|South` or `year>=2000`. `aggregate` combines the rows of one x, or of one `period` of dates. The
    source's values are multiplied by `factor`, and its x values by `x_factor`.
    """

    x: str | None = None
    y: str | None = None
    group: str | None = None
    series: Mapping[str, str] = field(default_factory=dict)
    where: Sequence[str] = ()
    aggregate: str | None = None
    period: str | None = None
    factor: float | None = None
    x_factor: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.where, str):
            object.__setattr__(self, "where", (self.where,))
        for name, chosen, known in (("aggregate", self.aggregate, AGGREGATES), ("period", self.period, PERIODS)):
            if chosen is not None and chosen not in known:
                raise VizExtractError(f"unknown {name} {chosen!r}; choose one of {', '.join(known)}")
        if self.period and not self.aggregate:
            raise VizExtractError("a period needs an aggregate, such as mean or sum")
        for factor in (self.factor, self.x_factor):
            if factor is not None and not (math.isfinite(factor) and factor):
                raise VizExtractError(f"a factor must be a number other than 0, not {factor}")
