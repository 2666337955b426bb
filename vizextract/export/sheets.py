"""Writes tables as CSV, as Excel workbooks and as Parquet."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable
from datetime import date, time
from typing import Any, BinaryIO

from vizextract.export.places import moment_of
from vizextract.export.shapes.rows import Rows
from vizextract.export.tables import LISTING, Table, wide_columns, writable

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
SHEET_COLUMNS, CELL_LETTERS = 16_384, 32_767  # its other limits
FIRST_YEAR = 1900  # of Excel's dates
_FORMULA = re.compile(r"(?![-+]?\d[\d.]*%?\Z)(\s*[=+\-@＝＋－＠]|[\t\r\n])")


def _defused(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    return f"'{text}" if _FORMULA.match(text) else text


def _write_lines(rows: Iterable[Iterable[Any]], file: BinaryIO, for_excel: bool) -> None:
    if for_excel:
        file.write(codecs.BOM_UTF8)  # without which Excel takes the file for the local code page
    text = io.TextIOWrapper(file, "utf-8", newline="")
    try:
        csv.writer(text).writerows(rows)
    finally:
        text.detach()


def write_rows(rows: Iterable[Iterable[Any]], file: BinaryIO) -> None:
    """Any rows as CSV."""
    _write_lines(([_defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows), file, True)


def write_csv(table: Table, file: BinaryIO, for_excel: bool = True) -> None:
    columns, parts = table.contents()
    _write_lines([[_defused(writable(name)) for name in columns]], file, for_excel)
    for part in parts:
        _write_lines(part.with_texts(_defused).cells(columns), file, False)


def _excel_date(iso: str) -> date | str:
    moment = moment_of(iso)
    return iso if moment.year < FIRST_YEAR else moment.date() if moment.time() == time.min else moment


class _Workbook:
    """Text is stored as text, even where it looks like a formula or an error, and dates as dates."""

    def __init__(self, say: Callable[[str], None]) -> None:
        from openpyxl import Workbook

        self.book, self._say, self._has_cut = Workbook(write_only=True), say, False

    def _cell(self, sheet: Any, text: str) -> Any:
        from openpyxl.cell import WriteOnlyCell

        if len(text) > CELL_LETTERS and not self._has_cut:
            self._has_cut = True
            self._say(f"A cell is cut at Excel's limit of {CELL_LETTERS:,} letters; a .csv file has it whole.")
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    def _append(self, sheet: Any, row: Iterable[Any]) -> None:
        sheet.append(
            [
                self._cell(sheet, cell)
                if isinstance(cell, str) and (cell[:1] in "=#" or len(cell) > CELL_LETTERS)
                else cell
                for cell in row
            ]
        )

    def _sheet(self, title: str, columns: list[str]) -> Any:
        sheet = self.book.create_sheet(title)
        sheet.freeze_panes = "A2"
        self._append(sheet, map(writable, columns))
        return sheet

    def add(self, title: str, columns: list[str], parts: Iterable[Rows]) -> None:
        """A sheet, and further ones where the rows do not fit on it."""
        if len(columns) > SHEET_COLUMNS:
            self._say(f"The sheet {title!r} is cut at Excel's limit of {SHEET_COLUMNS:,} columns; write a .csv file.")
            columns = columns[:SHEET_COLUMNS]
        sheet, count = self._sheet(title, columns), 0
        for part in parts:
            if part.x_scale == "date":
                part = Rows({**part.own, "x": [_excel_date(x) for x in part.own["x"]]}, part.shared)
            for row in part.cells(columns):
                if count == SHEET_ROWS:
                    sheet, count = self._sheet(title, columns), 0
                self._append(sheet, row)
                count += 1


def _add_data(workbook: _Workbook, table: Table) -> None:
    if table.shape.table != "wide":
        columns, parts = table.contents()
        workbook.add("points" if table.shape.table == "tidy" else table.shape.table, list(columns), parts)
        return
    for number, own in enumerate(table.charts(), 1):
        table.listing[-1]["sheet"] = f"wide {number}"
        workbook.add(f"wide {number}", list(wide_columns(own)), own)


def write_xlsx(table: Table, file: BinaryIO) -> None:
    """The last sheet lists every chart with its status. In a wide table each chart has a sheet of its own."""
    workbook = _Workbook(table.messages.append)
    try:
        _add_data(workbook, table)
        names = [*LISTING, "sheet"] if table.shape.table == "wide" else [*LISTING]
        listing = Rows({name: [entry.get(name) for entry in table.listing] for name in names})
        workbook.add("charts", names, [listing.with_texts(writable)])
    finally:
        workbook.book.save(file)  # even after an error, as nothing else closes its scratch files


def write_parquet(table: Table, file: BinaryIO) -> None:
    table.frame().to_parquet(file, index=False)
