"""The HTML report: each chart's image beside its overlay and its replot, those for review first."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

from PIL import Image

from vizextract.chart import Chart
from vizextract.errors import InputError
from vizextract.export import page
from vizextract.geometry import Array
from vizextract.overlay import draw_overlay
from vizextract.result import Result

ORDER = ("review", "uncalibrated", "failed", "verified", "no chart")


def _section(result: Result, chart: Chart, picture: Array | None) -> str:
    from vizextract.export.replot import png_of, replot

    images: dict[str, Image.Image | bytes] = {}
    if picture is not None:
        images = {"Image": Image.fromarray(picture), "What was found": draw_overlay(picture, [chart])}
    if any(series.points for series in chart.series):
        images["Redrawn from the numbers"] = png_of(replot(chart))
    rows: list[tuple[object, ...]] = [
        (one.name or "(unnamed)", "guide" if one.guide else one.mark, one.relation, len(one.points), one.status)
        for one in chart.series
    ]
    return (
        f"<section><h2>{page.badge(chart.status)} {page.text(result.name_of(chart))}</h2>"
        f"<p>{page.text(chart.caption or chart.title)}</p>{page.listed(chart.reasons + chart.notes)}"
        f"{page.views(images)}{page.table(('series', 'mark', 'relation', 'points', 'status'), rows)}</section>"
    )


def _sections(result: Result) -> Iterator[tuple[str, str]]:
    """Each with its place in `ORDER`. Charts whose source is gone are shown without it."""
    left = list(result.charts)
    try:
        for picture, charts in result.pictures():
            yield from ((chart.status, _section(result, chart, picture)) for chart in charts)
            del left[: len(charts)]
    except InputError:
        yield from ((chart.status, _section(result, chart, None)) for chart in left)
    if result.error or not result.charts:
        kind = "failed" if result.error else "no chart"
        yield (
            kind,
            f"<section><h2>{page.badge(kind)} {page.text(result.source)}</h2>{page.text(result.error)}</section>",
        )


def notebook_html(result: Result) -> str:
    return f'{page.STYLE}<div class="vizextract">{"".join(html for _, html in _sections(result))}</div>'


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
