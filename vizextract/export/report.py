"""The HTML report: each chart's image beside its overlay and its replot, with its values; those for review first."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from tempfile import TemporaryFile
from typing import BinaryIO

from vizextract.errors import InputError
from vizextract.export import page
from vizextract.export.closeup import cut_out, enlarged, panel_box
from vizextract.export.shapes.shape import Shape
from vizextract.export.shapes.tidy import SPREADS, tidy_rows
from vizextract.geometry import Array
from vizextract.model.chart import Chart
from vizextract.model.describing import axis_words, details_of, has_trend, series_names
from vizextract.model.result import Result
from vizextract.overlay import AREA_COLOR, DOUBT_COLOR, GUIDE_COLOR, ROLE_COLORS, SERIES_COLORS, draw_overlay
from vizextract.reading.layout.maps import Role

STATUSES = {  # in the order of the report
    "review": "There are numbers, but something disagrees. Check what the listed reasons name.",
    "uncalibrated": "An axis could not be read, so there are no numbers. Give --x-range or --y-range.",
    "failed": "The file, or some of its pages, could not be read.",
    "verified": "The numbers were redrawn and agree with the image.",
    "no chart": "The file was read, and no chart was found in it.",
}
_ROLE_NAMES = {
    Role.TITLE: "the title",
    Role.X_LABEL: "the x label",
    Role.Y_LABEL: "the y label",
    Role.X_TICK: "x ticks",
    Role.Y_TICK: "y ticks",
    Role.LEGEND: "series' names",
    Role.VALUE: "printed values",
    Role.MULTIPLIER: "a multiplier",
}
MOST_VALUES = 2000  # rows of one series that are shown
OPEN_VALUES = 60  # rows of one chart up to which its values are shown without a click
_VALUES = ("x", "y_category", "y", "z", *SPREADS, "pooled", "samples", "outliers", "censored", "at_risk")


def key() -> str:
    """What the statuses and the colours of an overlay mean."""
    statuses = "".join(f"<p>{page.badge(status)} {page.text(meaning)}</p>" for status, meaning in STATUSES.items())
    colors = {"a doubt, by its number": DOUBT_COLOR, "the plot area": AREA_COLOR}
    colors |= {"a fitted or reference line, which is not data": GUIDE_COLOR}
    colors |= {name: ROLE_COLORS[role] for role, name in _ROLE_NAMES.items() if role in ROLE_COLORS}
    swatches = "; ".join(f"{page.swatch(color)} {name}" for name, color in colors.items())
    series = "".join(map(page.swatch, SERIES_COLORS[:3]))
    overlay = (
        f"<p>In “What was found”, each series' points have a colour of their own ({series} and so on), which the key "
        f"below that picture names. The other colours mark: {swatches}.</p>"
    )
    return f"<details open><summary>How to read this page</summary>{statuses}{overlay}</details>"


def _facts(result: Result, chart: Chart) -> str:
    facts = axis_words(chart) | {"error bars": chart.error_bars, "n": chart.sample_size, "DOI": result.doi}
    lines = chart.title, chart.caption, "; ".join(f"{name}: {fact}" for name, fact in facts.items() if fact)
    return "".join(f"<p>{page.text(line)}</p>" for line in lines if line)


def as_found(picture: Array, chart: Chart) -> page.Images:
    """The chart's own panel, without and with its overlay."""
    part, moved = cut_out(picture, chart, panel_box(picture, chart))
    return {"Image": enlarged(part), "What was found": draw_overlay(part, [moved])}


def _series_table(chart: Chart) -> str:
    rows: list[tuple[object, ...]] = []
    for name, series in zip(series_names(chart), chart.series, strict=True):
        mark, relation = "guide" if series.guide else series.mark, series.relation if has_trend(series) else None
        rows.append((name, mark, relation, len(series.points), series.status, ", ".join(details_of(series))))
    return page.table(("series", "mark", "relation", "points", "status", "beside the points"), rows)


def _values(chart: Chart) -> str:
    """The columns of the tidy table that the chart fills."""
    parts = list(tidy_rows(chart, Shape(), lambda _: None))
    filled = {name for part in parts for name, cells in part.own.items() if any(cell is not None for cell in cells)}
    columns, count = ("series", *(name for name in _VALUES if name in filled)), sum(map(len, parts))
    rows = [row for part in parts for row in islice(part.cells(columns), MOST_VALUES)]
    summary = f"Values: {count:,} points"
    if len(rows) < count:
        summary += f", of which the first {MOST_VALUES:,} of each series are shown; a .csv or .xlsx file has them all"
    opened = " open" if count <= OPEN_VALUES else ""
    return f"<details{opened}><summary>{summary}</summary>{page.table(columns, rows)}</details>" if rows else ""


def _section(result: Result, chart: Chart, picture: Array | None, *notes: str) -> str:
    from vizextract.export.replot import png_of, replot

    images = {} if picture is None else as_found(picture, chart)
    if any(series.points for series in chart.series):
        images["Redrawn from the numbers"] = png_of(replot(chart))
    parts = _facts(result, chart), page.listed(chart.reasons + chart.notes + notes), page.views(images)
    return page.section(chart.status, result.name_of(chart), *parts, _series_table(chart), _values(chart))


def _sections(result: Result) -> Iterator[tuple[str, str]]:
    """Each with its status. Charts whose source is gone are shown without it."""
    left = list(result.charts)
    try:
        for picture, charts in result.pictures():
            yield from ((chart.status, _section(result, chart, picture)) for chart in charts)
            del left[: len(charts)]
    except InputError as error:
        note = f"The image cannot be shown: {error}."
        yield from ((chart.status, _section(result, chart, None, note)) for chart in left)
    if result.error or not result.charts:
        kind = "failed" if result.error else "no chart"
        yield kind, page.section(kind, result.source or "image", page.text(result.error))


def notebook_html(result: Result) -> str:
    """The further classes keep a notebook from taking text between dollar signs for mathematics."""
    sections = "".join(html for _, html in _sections(result))
    return f'{page.STYLE}<div class="vizextract tex2jax_ignore mathjax_ignore">{sections}</div>'


def write_report(results: Iterable[Result], file: BinaryIO) -> None:
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        parts = {kind: stack.enter_context(TemporaryFile()) for kind in STATUSES}
        for kind, html in (section for result in results for section in _sections(result)):
            parts[kind].write(html.encode())
            counts[kind] += 1
        summary = ", ".join(f"{counts[kind]} {kind}" for kind in STATUSES if counts[kind])
        file.write(f"{page.opening('Charts read by vizextract')}<p>{summary}</p>{key()}".encode())
        for part in parts.values():
            part.seek(0)
            shutil.copyfileobj(part, file)
