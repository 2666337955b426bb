"""What a query found, as lines of text or as JSON values."""

import math
import os
from collections.abc import Iterable, Iterator
from sqlite3 import Row
from typing import Any

from vizextract.catalog.database import Database
from vizextract.catalog.schema import CHANGED

MOST_CAPTION = 200  # letters
_TRENDLESS = {"pie": "pie", "cell": "heat map"}


def value_of(cell: Any) -> Any:
    """A cell as a value that JSON can hold."""
    if isinstance(cell, float) and not math.isfinite(cell):
        return str(cell)
    return os.fsdecode(cell) if isinstance(cell, bytes) else cell


def record_of(names: Iterable[str], cells: Iterable[Any]) -> dict[str, Any]:
    """A name that comes twice, as `id` does in a join, gets an underscore more each time."""
    record: dict[str, Any] = {}
    for name, cell in zip(names, cells, strict=True):
        while name in record:
            name += "_"
        record[name] = value_of(cell)
    return record


def place_of(row: Row) -> str:
    parts = (f"{name} {row[name]}" for name in ("page", "figure", "panel") if row[name])
    return ", ".join([os.fsdecode(row["path"]), *parts])


def _axes(row: Row) -> str:
    return f"{row['y_label'] or '(no label)'} against {row['x_label'] or '(no label)'}"


def chart_lines(db: Database, chart: Row) -> Iterator[str]:
    checked = ", corrected by a person" if chart["reader"] == "person" else ", reviewed" if chart["done"] else ""
    yield f"{place_of(chart)}: {chart['status']}{checked} (chart {chart['id']})"
    for text in filter(None, (chart["title"], chart["caption"])):
        yield f"  {text[:MOST_CAPTION]}..." if len(text) > MOST_CAPTION else f"  {text}"
    yield f"  {_axes(chart)}"
    for series in db.execute("SELECT * FROM series WHERE chart_id = ? ORDER BY number", [chart["id"]]):
        name, axis = series["name"] or f"Series {series['number']}", series["axis"]
        if series["guide"]:
            name += " (guide)"
        if axis != "y":
            name += f" ({axis}: {chart[f'{axis}_label'] or 'no label'})"
        yield f"  - {name}: {_TRENDLESS.get(series['mark'], series['relation'])}"
    if chart["replaced"]:
        yield f"  ! {CHANGED}"
    yield ""


def pair_lines(pair: tuple[Row, Row]) -> Iterator[str]:
    for row in pair:
        name = f" ({row['name']})" if row["name"] else ""
        yield f"{row['relation']}: {_axes(row)}{name} in {place_of(row)}: {row['status']} (chart {row['chart_id']})"
    yield ""


def pair_record(pair: tuple[Row, Row]) -> dict[str, Any]:
    return {row["relation"]: record_of(row.keys(), row) for row in pair}
