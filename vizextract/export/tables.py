"""Results as a table of a chosen shape, with an account of all that it lacks."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from vizextract.errors import VizExtractError, warn_of_omissions
from vizextract.export.places import moment_of
from vizextract.export.shapes import groups, patients, tidy, wide
from vizextract.export.shapes.rows import PLACE, Columns, Rows, Say
from vizextract.export.shapes.shape import Shape
from vizextract.model.chart import Chart
from vizextract.model.describing import series_names
from vizextract.model.result import Result

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_WIDE_CELLS = 50_000_000  # of a wide table in which several charts stand below each other
LISTING = (*PLACE, "title", "status", "rows", "missing", "reasons")
_ROWS_OF: dict[str, Callable[[Chart, Shape, Say], Iterator[Rows]]] = {
    "tidy": tidy.tidy_rows,
    "wide": wide.wide_rows,
    "groups": groups.group_rows,
    "patients": patients.patient_rows,
}
_COLUMNS = {"tidy": tidy.COLUMNS, "groups": groups.COLUMNS, "patients": patients.COLUMNS}
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """Text without what files cannot hold, such as the stray bytes of a file's name."""
    return _UNWRITABLE.sub("\ufffd", text)


def _without_numbers(chart: Chart) -> str | None:
    """What a chart lacks before any table is made of it, and how to supply that."""
    empty = [repr(name) for name, series in zip(series_names(chart), chart.series, strict=True) if not series.points]
    if chart.series and not empty:
        return None
    lack = f"No rows for {', '.join(empty)}." if len(empty) < len(chart.series) else "No rows."
    if any(doubt.code.endswith("_plot") for doubt in chart.doubts):  # a kind that has no numbers to give
        return " ".join([lack, *chart.reasons])
    unread = [name for name, axis in (("x", chart.x_axis), ("y", chart.y_axis)) if axis.scale is None]
    remedy = "Add the numbers with vizextract serve."
    if unread and chart.series:
        options = " and ".join(f"--{name}-range" for name in unread)
        remedy = f"Give the values at the ends of the plot with {options}, or calibrate it with vizextract serve."
    return " ".join([lack, *chart.reasons, remedy])


class Table:
    """The rows of some results, which are made as they are asked for, and only once.

    As the rows go by, `messages` gathers what is missing from them, `errors` the files that failed, and `listing` a
    row of `LISTING` for each chart and each file without one.
    """

    def __init__(self, results: Iterable[Result], shape: Shape | None = None) -> None:
        self.results, self.shape = results, shape or Shape()
        self.messages: list[str] = []
        self.errors: list[str] = []
        self.listing: list[dict[str, Any]] = []

    @property
    def lacks_every_chart(self) -> bool:
        """Whether there were charts, and none gave a row."""
        counts = [entry["rows"] for entry in self.listing if entry.get("chart")]
        return bool(counts) and not any(counts)

    def _of_chart(self, result: Result, number: int, chart: Chart) -> list[Rows]:
        place = dict(zip(PLACE, (result.source, chart.page, chart.figure, number, chart.panel), strict=True))
        missing = [lack] if (lack := _without_numbers(chart)) else []
        parts = list(_ROWS_OF[self.shape.table](chart, self.shape, missing.append))
        if not parts and not missing:
            missing.append("No rows: it has only guides, which are not data. --no-guides takes them for data.")
        self.messages += [f"{result.name_of(chart)}: {message}" for message in missing]
        facts = {"title": chart.title, "status": chart.status, "reasons": " ".join(chart.reasons) or None}
        self.listing.append(place | facts | {"rows": sum(map(len, parts)), "missing": " ".join(missing) or None})
        return [
            replace(part, shared={**place, "doi": result.doi, **part.shared}).with_texts(writable) for part in parts
        ]

    def charts(self) -> Iterator[list[Rows]]:
        """The rows of each chart that has any."""
        for result in self.results:
            for number, chart in result.numbered():
                if parts := self._of_chart(result, number, chart):
                    yield parts
            if result.error:
                self.errors.append(f"{result.source or 'image'}: {result.error}")
                self.listing.append({"file": result.source, "status": "failed", "rows": 0, "missing": result.error})
            elif not result.charts:
                self.messages.append(f"{result.source or 'image'}: No rows, since no chart was found.")
                self.listing.append({"file": result.source, "status": "no chart", "rows": 0})

    def contents(self) -> tuple[Columns, Iterable[Rows]]:
        """The columns and the rows. A wide table says where a row is from only if there are several charts."""
        if self.shape.table in _COLUMNS:
            return _COLUMNS[self.shape.table], chain.from_iterable(self.charts())
        parts = [*chain.from_iterable(self.charts())]
        columns = (PLACE if len(self.listing) > 1 else {}) | wide_columns(parts)
        if len(self.listing) > 1 and len(columns) * sum(map(len, parts)) > MOST_WIDE_CELLS:
            raise VizExtractError(
                f"these charts make a wide table of more than {MOST_WIDE_CELLS:,} cells; "
                "write .xlsx, which gives each chart a sheet, or use --table tidy"
            )
        return columns, parts

    def frame(self) -> "DataFrame":
        """x holds numbers or dates where every chart's does, and text otherwise. `attrs` has the messages."""
        import pandas as pd

        columns, rows = self.contents()
        parts, cells = list(rows), {}
        scales = {part.x_scale for part in parts}
        for name, kind in columns.items():
            if name == "x" and scales == {"date"}:
                cells[name] = np.array([moment_of(x) for part in parts for x in part.own[name]], "datetime64[us]")
                continue
            if name == "x":
                kind = "float64" if scales <= {"linear", "log", "relative"} else "string"
            if any(name in part.own for part in parts):
                column = pd.Series([cell for part in parts for cell in part.column(name)], dtype=object).astype(kind)
            else:
                column = pd.Series([part.shared.get(name) for part in parts], dtype=object).astype(kind)
                column = column.repeat([len(part) for part in parts])
            cells[writable(name)] = column.array
        frame = pd.DataFrame(cells)
        frame.attrs["messages"] = [writable(message) for message in self.errors + self.messages]
        return frame


def wide_columns(parts: Iterable[Rows]) -> Columns:
    return {"x": "object"} | {name: "float64" for part in parts for name in part.own if name != "x"}


def to_dataframe(results: Result | Iterable[Result], table: str = "tidy", **facts: Any) -> "DataFrame":
    """One table of all the results. `table` and the further keywords are those of `Shape`.

    Whatever it lacks is raised as a `MissingDataWarning`, and listed in the frame's `attrs["messages"]`.
    """
    frame = Table([results] if isinstance(results, Result) else results, Shape(table, **facts)).frame()
    warn_of_omissions(frame.attrs["messages"])
    return frame
