"""Where source data comes from."""

import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from vizextract.errors import InputError, VizExtractError

if TYPE_CHECKING:
    from pandas import DataFrame

    from vizextract.factcheck.tables.columns import Sheet
    from vizextract.factcheck.tables.grid import Grid

Data: TypeAlias = "str | os.PathLike[str] | bytes | DataFrame"

_URL = re.compile(r"\s*[A-Za-z][\w+.:-]+://")
_SQLITE = b"SQLite format 3\0"


def masked(text: str) -> str:
    """A path or URL, even a mistyped one, without anything that may be a password."""
    if os.path.exists(text):
        return text
    text = re.sub(r"(?is)(password|passwd|pwd)\s*=.*", r"\1=***", text)
    if "@" not in text:
        return re.sub(r"(?s)(://[^:/\[]*):(?!\d{1,5}(?:/|$)).*", r"\1:***", text)
    return re.sub(r"(?s)^((?:[\w+.:-]+://)?+[^:]*):.*@", r"\1:***@", text)


@dataclass(frozen=True, repr=False)
class Table:
    """`source` is a path, the bytes of a file with its `name`, a DataFrame, or a database URL with a `query`.

    `sheet` is a name, or a number from 1; without it the sheet that fits the chart is used. `encoding`, the `decimal`
    mark and the order of `dates` are needed only where the file leaves them open.
    """

    source: Data
    name: str | None = None
    sheet: str | int | None = None
    query: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise VizExtractError(f"the decimal mark is . or , and not {self.decimal!r}")
        if self.dates not in (None, "dmy", "mdy"):
            raise VizExtractError(f"the order of dates is dmy or mdy, not {self.dates!r}")

    def __str__(self) -> str:
        return self.name or (masked(os.fspath(self.source)) if isinstance(self.source, str | os.PathLike) else "table")

    def __repr__(self) -> str:
        return f"Table({str(self)!r})"

    def _grids(self) -> "dict[str | None, Grid]":
        from pandas import DataFrame

        from vizextract.factcheck.tables import database, formats, grid
        from vizextract.inputs.documents import read_all

        content = self.source
        if isinstance(content, str) and _URL.match(content):
            return {None: database.from_url(content.strip(), self.query)}
        if isinstance(content, str | os.PathLike):
            with open(content, "rb") as file:
                if file.peek(len(_SQLITE)).startswith(_SQLITE):
                    return {None: database.from_sqlite(os.fspath(content), self.query)}
                content = read_all(file)
        if self.query is not None:
            raise InputError("a query needs a database, and this is none")
        if isinstance(content, DataFrame):
            return {None: grid.from_frame(content)}
        if not isinstance(content, bytes):
            raise TypeError(f"expected a path, a URL, bytes or a DataFrame, not {type(content).__name__}")
        return formats.from_bytes(content, self.sheet, self.encoding)

    def sheets(self) -> "list[Sheet]":
        """The tables that it holds: one, unless it is a workbook. Raises `InputError`."""
        from vizextract.factcheck.tables.tidy import tidy

        try:
            sheets = [tidy(name, grid, self.decimal, self.dates) for name, grid in self._grids().items()]
            if not any(sheets):
                raise InputError("it holds no rows of data")
        except (OSError, InputError) as error:
            raise InputError(f"{self}: {getattr(error, 'strerror', None) or error}") from None
        return [sheet for sheet in sheets if sheet]
