"""Results as tidy tables, a row for each point."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import time
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from vizextract.export.places import moment_of
from vizextract.model.chart import Series
from vizextract.model.result import Result

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = {
    "file": "string", "page": "Int64", "figure": "string", "chart": "Int64", "panel": "string", "title": "string",
    "x_label": "string", "y_label": "string", "series_number": "Int64", "series": "string", "mark": "string",
    "guide": "bool", "relation": "string", "status": "string", "x_scale": "string", "x": "object", "y": "float64",
    "x_low": "float64", "x_high": "float64", "y_low": "float64", "y_high": "float64", "y_q1": "float64",
    "y_q3": "float64", "error_bars": "string", "sample_size": "string", "doi": "string",
}  # fmt: skip
SHEET_ROWS = 1_048_575  # Excel's limit, less the header
FIRST_YEAR = 1900  # of Excel's dates
_X, _X_SCALE = map(list(COLUMNS).index, ("x", "x_scale"))
_FORMULA = re.compile(r"(?![-+]?\d[\d.]*%?\Z)(\s*[=+\-@＝＋－＠]|[\t\r\n])")
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def spreads(series: Series, index: int) -> tuple[float | None, ...]:
    """A point's x_low, x_high, y_low, y_high, y_q1 and y_q3. A box has its whiskers as y_low and y_high."""
    x, y = ((bars and bars[index]) or (None, None) for bars in (series.x_errors, series.y_errors))
    low, q1, _, q3, high = series.boxes[index] if series.boxes else (y[0], None, None, None, y[1])
    return *x, low, high, q1, q3


def writable(text: str) -> str:
    """Text without what files cannot hold, such as the stray bytes of a file's name."""
    return _UNWRITABLE.sub("\ufffd", text)


def rows(results: Iterable[Result]) -> Iterator[tuple[Any, ...]]:
    for result in results:
        for number, chart in enumerate(result.charts, 1):
            place = result.source, chart.page, chart.figure, number, chart.panel, chart.title, chart.x_axis.label
            stated = chart.error_bars, chart.sample_size, result.doi
            for rank, series in enumerate(chart.series, 1):
                facts = chart.axis_of(series).label, rank, series.name, series.mark, series.guide, series.relation
                for index, point in enumerate(series.points):
                    row = *place, *facts, series.status, chart.x_axis.scale, *point, *spreads(series, index), *stated
                    yield tuple(writable(cell) if isinstance(cell, str) else cell for cell in row)


def frame(results: Iterable[Result]) -> "DataFrame":
    """x holds numbers or dates where every chart's does, and text otherwise."""
    import pandas as pd

    table = pd.DataFrame(rows(results), columns=list(COLUMNS), dtype=object).astype(COLUMNS)
    scales = set(table["x_scale"])
    if scales == {"date"}:
        return table.assign(x=np.array([moment_of(x) for x in table["x"]], "datetime64[us]"))
    return table.astype({"x": "float64" if scales <= {"linear", "log"} else "string"})


def write_rows(table: Iterable[Iterable[Any]], file: BinaryIO) -> None:
    """As CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = io.TextIOWrapper(file, "utf-8", newline="")
    try:
        csv.writer(text).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in table
        )
    finally:
        text.detach()


def write_csv(results: Iterable[Result], file: BinaryIO) -> None:
    write_rows(chain([tuple(COLUMNS)], rows(results)), file)


def write_xlsx(results: Iterable[Result], file: BinaryIO) -> None:
    """Text is stored as text, even where it looks like a formula or an error, and dates as dates."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)

    def new_sheet() -> Any:
        sheet = book.create_sheet("points")
        sheet.freeze_panes = "A2"
        sheet.append(list(COLUMNS))
        return sheet

    def as_text(text: str) -> Any:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    sheet = new_sheet()
    try:
        for count, row in enumerate(rows(results)):
            sheet = new_sheet() if count and count % SHEET_ROWS == 0 else sheet
            cells = [as_text(cell) if isinstance(cell, str) and cell.startswith(("=", "#")) else cell for cell in row]
            if row[_X_SCALE] == "date" and (moment := moment_of(row[_X])).year >= FIRST_YEAR:
                cells[_X] = moment.date() if moment.time() == time.min else moment
            sheet.append(cells)
    finally:
        book.save(file)  # even after an error, as nothing else closes its scratch files


def write_parquet(results: Iterable[Result], file: BinaryIO) -> None:
    frame(results).to_parquet(file, index=False)
