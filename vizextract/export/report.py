"""The HTML report: each chart's image beside its overlay and its replot, those for review first."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

from PIL import Image

from vizextract.errors import InputError
from vizextract.export import page
from vizextract.geometry import Array
from vizextract.model.chart import Chart
from vizextract.model.result import Result
from vizextract.overlay import draw_overlay

ORDER = ("review", "uncalibrated", "failed", "verified", "no chart")


def _facts(result: Result, chart: Chart) -> str:
    axes = {"x": chart.x_axis, "y": chart.y_axis, "y2": chart.y2_axis}
    facts = {name: axis and f"{axis.label or '(no label)'} [{axis.scale or 'not read'}]" for name, axis in axes.items()}
    facts |= {"error bars": chart.error_bars, "n": chart.sample_size, "DOI": result.doi}
    lines = chart.title, chart.caption, "; ".join(f"{name}: {fact}" for name, fact in facts.items() if fact)
    return "".join(f"<p>{page.text(line)}</p>" for line in lines if line)


def as_found(picture: Array, chart: Chart) -> page.Images:
    return {"Image": Image.fromarray(picture), "What was found": draw_overlay(picture, [chart])}


def _section(result: Result, chart: Chart, picture: Array | None, *notes: str) -> str:
    from vizextract.export.replot import png_of, replot

    images = {} if picture is None else as_found(picture, chart)
    if any(series.points for series in chart.series):
        images["Redrawn from the numbers"] = png_of(replot(chart))
    rows: list[tuple[object, ...]] = [
        (one.name or "(unnamed)", "guide" if one.guide else one.mark, one.relation, len(one.points), one.status)
        for one in chart.series
    ]
    remarks = page.listed(chart.reasons + chart.notes + notes)
    table = page.table(("series", "mark", "relation", "points", "status"), rows)
    return page.section(chart.status, result.name_of(chart), _facts(result, chart), remarks, page.views(images), table)


def _sections(result: Result) -> Iterator[tuple[str, str]]:
    """Each with its place in `ORDER`. Charts whose source is gone are shown without it."""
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
        parts = {kind: stack.enter_context(TemporaryFile()) for kind in ORDER}
        for kind, html in (section for result in results for section in _sections(result)):
            parts[kind].write(html.encode())
            counts[kind] += 1
        summary = ", ".join(f"{counts[kind]} {kind}" for kind in ORDER if counts[kind])
        file.write(f"{page.opening('Charts read by vizextract')}<p>{summary}</p>".encode())
        for part in parts.values():
            part.seek(0)
            shutil.copyfileobj(part, file)
