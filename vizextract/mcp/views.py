"""What an assistant is shown of a reading: summaries short enough for its context, and pictures."""

import io
from itertools import islice
from typing import Any

from vizextract.errors import VizExtractError
from vizextract.export.closeup import cut_out, enlarged, panel_box
from vizextract.export.tables import Table
from vizextract.geometry import Box
from vizextract.model.chart import Chart, Series
from vizextract.model.describing import axes_of, details_of, series_names
from vizextract.model.result import Result
from vizextract.model.stored import plain
from vizextract.overlay import draw_overlay

MOST_POINTS = 40  # of a series that a summary lists
MOST_TICKS = 30  # of an axis that a summary lists
MOST_DETAILED = 12  # charts of one file whose summaries have points and ticks
LONGEST_SIDE = 1500  # pixels, beyond which providers shrink an image anyway
SURROUNDINGS = 0.1  # of the plot area's longer side, which is shown round a doubt


def _series(series: Series, name: str, detailed: bool) -> dict[str, Any]:
    facts = {key: getattr(series, key) for key in ("mark", "color", "axis", "guide", "relation", "status")}
    count = max(len(series.points), len(series.pixels))
    facts = {"name": name, **facts, "count": count, "beside_the_points": details_of(series)}
    if detailed and count <= MOST_POINTS:
        listed = {key: plain(getattr(series, key)) for key in ("points", "y_errors", "boxes") if getattr(series, key)}
        facts |= listed | {"pixels": series.pixels.round(1).tolist()}
    return facts


def chart_summary(chart: Chart, number: int, detailed: bool = True) -> dict[str, Any]:
    axes = {
        f"{name}_axis": {"label": axis.label, "scale": axis.scale, "unit": axis.unit}
        | ({"ticks": plain(axis.ticks[:MOST_TICKS])} if detailed else {})
        for name, axis in axes_of(chart).items()
    }
    keys = ("status", "page", "figure", "panel", "title", "caption", "error_bars", "sample_size", "notes")
    return {
        "chart": number,
        **{key: plain(value) for key in keys if (value := getattr(chart, key))},
        "doubts": [{"doubt": number, **plain(doubt)} for number, doubt in enumerate(chart.doubts, 1)],
        "box": plain(tuple(chart.box)),
        "plot_area_pixels": plain(tuple(chart.layout.area)),
        **axes,
        "series": [_series(*pair, detailed) for pair in zip(chart.series, series_names(chart), strict=True)],
    }


def summary(result: Result) -> dict[str, Any]:
    detailed = len(result.charts) <= MOST_DETAILED
    charts = [chart_summary(chart, number, detailed) for number, chart in enumerate(result.charts)]
    return {"source": result.source, "error": result.error, "doi": result.doi, "charts": charts}


def doubt_box(chart: Chart, doubt: int) -> Box | None:
    """A doubt's place with its surroundings. None for one that is about the whole chart."""
    if not 1 <= doubt <= len(chart.doubts):
        raise VizExtractError(f"the chart has {len(chart.doubts)} doubts, which count from 1")
    box, area = chart.doubts[doubt - 1].box, chart.layout.area
    return box and box.grown(SURROUNDINGS * max(area.width, area.height))


def picture_of(result: Result, chart: Chart, box: Box | None, overlay: bool) -> tuple[bytes, str]:
    """A PNG of a part of the chart's picture, by default its panel, and a sentence on which pixels it shows."""
    picture = result.picture(chart)
    box = Box(*map(round, (box or panel_box(picture, chart)).clipped(Box(0, 0, *picture.shape[1::-1]))))
    if min(box.width, box.height) < 1:
        raise VizExtractError(f"the box lies outside the picture of {picture.shape[1]} by {picture.shape[0]} pixels")
    part, moved = cut_out(picture, chart, box)
    image = draw_overlay(part, [moved]) if overlay else enlarged(part)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(file := io.BytesIO(), "PNG")
    zoom = image.width / box.width
    where = f"The spot (u, v) here is the chart's pixel ({box.left} + u / {zoom:.4g}, {box.top} + v / {zoom:.4g})."
    return file.getvalue(), where


def page_of(table: Table, offset: int, limit: int) -> dict[str, Any]:
    """Some rows of one chart's table. A column that is alike throughout is given once, or if empty not at all."""
    names, contents = table.contents()
    parts, same, columns = list(contents), {}, []
    for name in (name for name in names if name != "chart"):  # which counts from 1, unlike the tools
        cells = {cell for part in parts for cell in part.column(name)}
        if len(cells) > 1 or any(name in part.own for part in parts):
            columns.append(name)
        elif cells - {None}:
            same[name] = cells.pop()
    total = sum(map(len, parts))
    rows = islice(
        (row for part in parts for row in part.cells(columns)), min(offset, total), min(offset + limit, total)
    )
    return {"same": same, "columns": columns, "rows": [*map(list, rows)], "total": total, "missing": table.messages}
