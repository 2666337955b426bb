"""Everything that was read from one source."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

from vizextract.errors import InputError
from vizextract.geometry import Array
from vizextract.inputs.documents import Source, open_document
from vizextract.model.chart import Chart
from vizextract.model.soundness import check_charts
from vizextract.model.stored import UNSTORED, plain, validated

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

SCHEMA = 1  # of the JSON


@dataclass(frozen=True, eq=False)
class Result:
    """The charts of one source, in reading order. `source` is the path, where there was one.

    `error` says what could not be read; the other pages' charts are still there.
    `numbers` are the charts' own, where some of the source's charts are left out.
    `content` is the source itself where no path leads to it.
    """

    source: str | None
    charts: tuple[Chart, ...]
    error: str | None = None
    doi: str | None = None
    content: Annotated[Source | None, UNSTORED] = field(default=None, repr=False)
    numbers: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if self.numbers is not None and len(self.numbers) != len(self.charts):
            raise ValueError("a result's charts and their numbers differ in number")

    def to_dict(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"schema": SCHEMA, "source": self.source, "error": self.error, "doi": self.doi}
        if self.numbers:
            facts["numbers"] = list(self.numbers)
        return facts | {"charts": plain(self.charts)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    @classmethod
    def from_dict(cls, record: Any) -> "Result":
        if not isinstance(record, dict) or "schema" not in record:
            raise InputError("not a result of vizextract: it has no schema version")
        if record["schema"] != SCHEMA:
            raise InputError(f"the result has schema {record['schema']!r}, and this vizextract reads {SCHEMA}")
        result = validated(cls, record, "result")
        check_charts(result.charts)
        return result

    @classmethod
    def from_json(cls, text: str | bytes) -> "Result":
        try:
            return cls.from_dict(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise InputError(f"not JSON: {error}") from None

    def only(self, *charts: Chart) -> "Result":
        return replace(self, charts=charts, numbers=None)

    def numbered(self) -> Iterator[tuple[int, Chart]]:
        """Each chart with its number in the source, from 1."""
        return zip(self.numbers or range(1, len(self.charts) + 1), self.charts, strict=True)

    def name_of(self, chart: Chart) -> str:
        """Where a chart is, in words."""
        is_alone = len(self.charts) == 1 and not self.numbers
        number = None if is_alone else next(number for number, own in self.numbered() if own is chart)
        parts = {"chart": number, "page": chart.page, "figure": chart.figure, "panel": chart.panel}
        return ", ".join([self.source or "image", *(f"{name} {part}" for name, part in parts.items() if part)])

    def pictures(self) -> Iterator[tuple[Array, list[Chart]]]:
        """The RGB images that the charts' pixels refer to, made again from the source, each with its charts."""
        source = self.source if self.content is None else self.content
        if not self.charts:
            return
        if source is None:
            raise InputError("the result does not say where its image is")
        with open_document(source) as document:
            for place, charts in groupby(self.charts, lambda c: (c.page or 1, c.layout.region, c.layout.zoom)):
                yield document.render(*place), list(charts)

    def picture(self, chart: Chart) -> Array:
        [(image, _)] = self.only(chart).pictures()
        return image

    def to_dataframe(self, table: str = "tidy", **facts: Any) -> "DataFrame":
        """A tidy, wide, groups or patients table. The further keywords are `step`, `error_bars`, `n` and `at_risk`."""
        from vizextract.export.tables import to_dataframe

        return to_dataframe(self, table, **facts)

    def plot(self) -> "Figure":
        """The extracted data of every chart, drawn afresh with matplotlib."""
        from vizextract.export.replot import replot

        return replot(*self.charts)

    def save(self, path: str | os.PathLike[str], table: str = "tidy", **facts: Any) -> None:
        """Write a file of the format that its extension names. A table takes the keywords of `to_dataframe`."""
        from vizextract.export.files import save

        save([self], path, table, **facts)

    def _repr_html_(self) -> str:
        from vizextract.export.report import notebook_html

        return notebook_html(self)
