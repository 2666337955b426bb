"""Writes tables as CSV, as Excel workbooks and as Parquet."""

import codecs
import csv
import io
import re
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, time
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from vizextract.export.places import moment_of
from vizextract.export.shapes.rows import Rows
from vizextract.export.tables import LISTING, Table, wide_columns, writable

SHEET_ROWS = 1_048_575  # Excel's limit, less the header
SHEET_COLUMNS, CELL_LETTERS = 16_384, 32_767  # its other limits
COLUMN_WIDTH = 13  # letters, so that a date shows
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


def _excel_date(iso: str) -> datetime | str:
    moment = moment_of(iso)
    return iso if moment.year < FIRST_YEAR else moment


class _Workbook:
    """Text is stored as text, even where it looks like a formula or an error, and dates as dates."""

    def __init__(self, book: Any, say: Callable[[str], None]) -> None:
        self._book, self._say, self._has_cut = book, say, False
        self._day, self._moment = (book.add_format({"num_format": f"yyyy-mm-dd{end}"}) for end in ("", " hh:mm:ss"))

    def _write(self, sheet: Any, row: int, cells: Iterable[Any]) -> None:
        for column, cell in enumerate(cells):
            if cell is None:
                continue
            if isinstance(cell, str):
                if len(cell) > CELL_LETTERS and not self._has_cut:
                    self._has_cut = True
                    self._say(f"A cell is cut at Excel's limit of {CELL_LETTERS:,} letters; a .csv file has it whole.")
                # That library takes a text of this form for its own markup, unless it is given in pieces.
                if cell.startswith("<r>") and cell.endswith("</r>"):
                    sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
                else:
                    sheet.write_string(row, column, cell)
            elif isinstance(cell, bool):
                sheet.write_boolean(row, column, cell)
            elif isinstance(cell, datetime):
                sheet.write_datetime(row, column, cell, self._day if cell.time() == time.min else self._moment)
            else:
                sheet.write_number(row, column, cell)

    def _sheet(self, title: str, columns: list[str]) -> Any:
        sheet = self._book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, COLUMN_WIDTH)
        self._write(sheet, 0, map(writable, columns))
        return sheet

    def add(self, title: str, columns: list[str], parts: Iterable[Rows]) -> None:
        """A sheet, and further ones where the rows do not fit on it."""
        if len(columns) > SHEET_COLUMNS:
            self._say(f"The sheet {title!r} is cut at Excel's limit of {SHEET_COLUMNS:,} columns; write a .csv file.")
            columns = columns[:SHEET_COLUMNS]
        sheet, row, further = self._sheet(title, columns), 0, 0
        for part in parts:
            if part.x_scale == "date":
                part = Rows({**part.own, "x": [_excel_date(x) for x in part.own["x"]]}, part.shared)
            for cells in part.cells(columns):
                if row == SHEET_ROWS:
                    further += 1
                    sheet, row = self._sheet(f"{title}{further}", columns), 0
                row += 1
                self._write(sheet, row, cells)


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
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    is_wide = table.shape.table == "wide"
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Writing in constant memory keeps a file open for each sheet, and a wide table may have thousands.
        options = {"tmpdir": scratch, "constant_memory": not is_wide, "use_zip64": True, "nan_inf_to_errors": True}
        book = Workbook(packed := io.BytesIO(), options)
        try:
            workbook = _Workbook(book, table.messages.append)
            _add_data(workbook, table)
            names = [*LISTING, "sheet"] if is_wide else [*LISTING]
            listing = Rows({name: [entry.get(name) for entry in table.listing] for name in names})
            workbook.add("charts", names, [listing.with_texts(writable)])
            book.close()
        except FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # closes its archive, or that fails noisily at exit
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                if sheet.row_data_fh:  # its scratch file, which a failure leaves open
                    with suppress(OSError):
                        sheet.row_data_fh.close()
    file.write(packed.getbuffer())


def write_parquet(table: Table, file: BinaryIO) -> None:
    table.frame().to_parquet(file, index=False)
