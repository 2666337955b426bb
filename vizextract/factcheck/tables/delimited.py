"""Text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import csv as arrow_csv

from vizextract.factcheck.tables.grid import TEXT, Grid, check_size, padded

SAMPLE = 100_000  # letters at the start of a text that tell its layout
SAMPLE_ROWS = 300
BLOCK = 1 << 24  # bytes that are parsed at once
# What a row that it splits counts for. A comma may be a decimal mark, and a space part of a name.
SEPARATORS = {"\t": 2.2, ";": 2.1, "|": 2.0, ",": 1.0, " ": 0.3}


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _layout(text: str) -> tuple[str, int]:
    """The separator that splits most rows alike, and their width. `csv.Sniffer` is misled by titles and notes."""
    merits = {(",", 1): 0.0}
    for separator, weight in SEPARATORS.items():
        widths = Counter(map(len, islice(_rows(io.StringIO(text[:SAMPLE], None), separator), SAMPLE_ROWS)))
        merits |= {(separator, width): weight * count for width, count in widths.items() if width > 1}
    return max(merits, key=merits.__getitem__)


def from_delimited(text: str) -> Grid:
    """Arrow reads the rows of the usual width. The others, such as titles and notes, are put back in their places."""
    separator, width = _layout(text)
    check_size(text.count("\n"), width)
    text = re.sub(r"(?m)^ +| +(?= |\r?$)", "", text) if separator == " " else text
    names, odd, content = [str(index) for index in range(width)], {}, (text + "\n").encode()

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = next(_rows([row.text], separator), [])
        check_size(len(odd), len(odd[row.number - 1]))
        return "skip"

    cells = arrow_csv.read_csv(
        io.BytesIO(content),
        arrow_csv.ReadOptions(use_threads=False, block_size=min(len(content) + 1, BLOCK), column_names=names),
        arrow_csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, "string")),
    ).to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    if odd:
        check_size(rows := len(cells) + len(odd), max(map(len, odd.values())))
        others = padded(odd.values()).set_axis(list(odd)).rename(columns=str)
        cells = pd.concat([cells.set_axis(pd.RangeIndex(rows).delete(list(odd))), others.astype(TEXT)])
        cells = cells.sort_index().astype(TEXT).fillna("")
    widths = np.full(len(cells), width)
    widths[list(odd)] = list(map(len, odd.values()))
    return Grid(cells, False, separator, widths, terminated=text.endswith(("\n", "\r")))
