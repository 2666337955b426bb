"""What every shape of table is made of."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from vizextract.model.chart import Chart, Series

Columns = dict[str, str]  # their names, each with its type in pandas
Say = Callable[[str], None]  # takes a sentence about what is missing from a chart's rows

PLACE: Columns = {"file": "string", "page": "Int64", "figure": "string", "chart": "Int64", "panel": "string"}


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, by column. `own` holds a cell for each row, and `shared` one cell for them all.

    `x_scale` is that of the column x, whose dates are ISO text.
    """

    own: Mapping[str, Sequence[Any]]
    shared: Mapping[str, Any] = field(default_factory=dict)
    x_scale: str | None = None

    def __len__(self) -> int:
        return len(next(iter(self.own.values())))

    def column(self, name: str) -> Iterable[Any]:
        return self.own[name] if name in self.own else repeat(self.shared.get(name), len(self))

    def cells(self, columns: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        return zip(*map(self.column, columns), strict=True)

    def with_texts(self, change: Callable[[str], Any]) -> "Rows":
        """The same rows, with each piece of text changed."""
        own = {
            name: [change(cell) if isinstance(cell, str) else cell for cell in cells]
            for name, cells in self.own.items()
        }
        shared = {name: change(cell) if isinstance(cell, str) else cell for name, cell in self.shared.items()}
        return Rows(own, shared, self.x_scale)


def reasons_for(chart: Chart, series: Series) -> str | None:
    """The doubts about a series, and those about the whole chart."""
    index = chart.series.index(series)
    return " ".join(doubt.message for doubt in chart.doubts if doubt.series in (None, index)) or None


def significant(number: float, digits: int = 6) -> float:
    """A computed number, without the digits that arithmetic alone gave it."""
    return float(f"{number:.{digits}g}")
