"""One chart as rows, and back."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from sqlite3 import Row
from typing import Any

from vizextract.catalog.database import Database
from vizextract.catalog.schema import CHANGED
from vizextract.catalog.words import is_time, quantity, searchable
from vizextract.export.places import spreads
from vizextract.export.tables import writable
from vizextract.model.chart import Chart, Series
from vizextract.model.describing import axes_of, has_trend
from vizextract.model.result import SCHEMA, Result


def _insert(db: Database, table: str, **cells: Any) -> int:
    values = [writable(cell) if isinstance(cell, str) else cell for cell in cells.values()]
    statement = f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({', '.join('?' * len(cells))})"
    return db.execute(statement, values).lastrowid or 0


def _categories(chart: Chart) -> list[str]:
    """Those of the x axis, and of a heat map's rows."""
    sides = [side for side, axis in enumerate((chart.x_axis, chart.y_axis)) if axis.scale == "category"]
    labels = (point[side] for side in sides for series in chart.series for point in series.points)
    return [str(label) for label in dict.fromkeys(labels) if label is not None]


def _quantities(chart: Chart, series: Series) -> str | None:
    """Equal for series of the same two quantities, either way round. A trend over categories depends on their order."""
    if not has_trend(series):
        return None
    axis = chart.x_axis_of(series)
    x = quantity(axis.label) or ("date" if axis.scale == "date" else "")
    if axis.scale == "category" and not is_time(axis.label):
        x += "".join(f", {quantity(name)}" for name in _categories(chart))
    y = quantity(chart.axis_of(series).label) or quantity(series.name)
    return " | ".join(sorted([x, y])) if x and y else None


def _point_rows(chart: Chart, series: Series) -> Iterator[tuple[Any, ...]]:
    labelled, pooled = chart.axis_of(series).scale in ("category", "date"), set(series.pooled or ())
    for index, point in enumerate(series.points):
        x, y = (writable(value) if isinstance(value, str) else value for value in point)
        z = series.z[index] if series.z else None
        yield (
            index + 1,
            x,
            None if labelled else y,
            *spreads(series, index),
            y if labelled else None,
            z,
            index in pooled,
        )


def _add_numbers(db: Database, series_id: int, chart: Chart, series: Series) -> None:
    observations = (
        (series_id, number, kind, y)
        for kind, lists in (("sample", series.samples), ("outlier", series.outliers))
        for number, values in enumerate(lists or (), 1)
        for y in values
    )
    points = ((series_id, *row) for row in _point_rows(chart, series))
    db.executemany("INSERT INTO points VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", points)
    db.executemany("INSERT INTO observations VALUES (?, ?, ?, ?)", observations)
    db.executemany("INSERT INTO censored VALUES (?, ?)", ((series_id, time) for time in series.censored or ()))
    db.executemany("INSERT INTO at_risk VALUES (?, ?, ?)", ((series_id, *entry) for entry in series.at_risk or ()))


def _add_series(db: Database, chart_id: int, number: int, chart: Chart, series: Series) -> None:
    names = "name", "mark", "axis", "x_axis", "guide", "status", "relation", "spearman", "confidence"
    series_id = _insert(
        db,
        "series",
        chart_id=chart_id,
        number=number,
        relations=json.dumps(series.relations),
        quantities=_quantities(chart, series),
        **{name: getattr(series, name) for name in names},
    )
    x_label, y_label = chart.x_axis_of(series).label, chart.axis_of(series).label
    timed = chart.x_axis_of(series).scale == "date" or is_time(x_label)
    words = dict(
        name=searchable(series.name or y_label), x=searchable(x_label, "time" if timed else None), y=searchable(y_label)
    )
    _insert(db, "series_words", rowid=series_id, **words)
    _add_numbers(db, series_id, chart, series)


def put_chart(db: Database, chart: Chart, chart_id: int | None, **facts: Any) -> None:
    """Add a chart, or replace the one with that id. `facts` are its file_id, number, models and done."""
    db.execute("DELETE FROM charts WHERE id = ?", [chart_id])
    axes = axes_of(chart)
    chart_id = _insert(
        db,
        "charts",
        id=chart_id,
        **facts,
        **{name: getattr(chart, name) for name in ("reader", "status", "page", "figure", "panel", "title", "caption")},
        **{f"box_{side}": float(place) for side, place in chart.box._asdict().items()},
        **{f"{name}_{part}": getattr(axis, part) for name, axis in axes.items() for part in ("label", "scale")},
    )
    _insert(db, "records", chart_id=chart_id, json=json.dumps(chart.to_dict(), separators=(",", ":")))
    _insert(
        db,
        "chart_words",
        rowid=chart_id,
        title=searchable(chart.title),
        caption=searchable(chart.caption),
        axes=searchable(*(axis.label for axis in axes.values()), *_categories(chart)),
        legend=searchable(*(series.name for series in chart.series)),
    )
    for number, series in enumerate(chart.series, 1):
        _add_series(db, chart_id, number, chart, series)


def _result(db: Database, rows: Sequence[Row]) -> Result:
    file, select = rows[0], "SELECT json FROM records WHERE chart_id = ?"
    charts = [json.loads(db.execute(select, [row["id"]]).fetchone()[0]) for row in rows]
    source = os.fsdecode(file["path"])
    if file["replaced"]:  # a table has no notes, and a report must not draw these charts on the new picture
        source += f"@{file['sha256'][:12]}"
        charts = [chart | {"notes": [*chart["notes"], CHANGED]} for chart in charts]
    facts = {"schema": SCHEMA, "source": source, "error": file["error"], "doi": file["doi"]}
    return Result.from_dict(facts | {"charts": charts})


def results_of(db: Database, rows: Iterable[Row]) -> Iterator[Result]:
    """A result for each file, from rows of charts joined with their files."""
    return (_result(db, list(own)) for _, own in groupby(rows, lambda row: row["file_id"]))
