"""A verdict as a page: the chart beside an honest replot, with the source drawn over it."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from vizextract.errors import InputError
from vizextract.export import page
from vizextract.export.bar_layout import stands
from vizextract.export.places import moment_of
from vizextract.export.replot import SIZE, draw_chart, png_of, x_places
from vizextract.factcheck.findings import Link, Verdict
from vizextract.factcheck.wording import series_name
from vizextract.model.chart import Chart

MOST_MARKED = 150  # source points that are drawn as rings; more are dots
INK = "#111111"


def _draw_source(axes: Axes, chart: Chart, index: int, link: Link) -> None:
    """Source points go to the middle of their bars, and to the top of their parts of a stack."""
    series, dated, places = chart.series[index], chart.x_axis.scale == "date", x_places(chart)
    x = np.array([date2num(moment_of(x)) if dated else x for x, _ in link.points], float)
    y = np.array([y for _, y in link.points])
    if stand := stands(chart, places).get(index):
        gaps = abs(x[:, None] - places[index])
        own, drawn = gaps.argmin(axis=1), gaps.min(axis=1) < stand.widths.min() / 2
        x, y = np.where(drawn, stand.middles[own], x), y + np.where(drawn, stand.feet[own], 0)
    few, place = len(x) <= MOST_MARKED, (y, x) if chart.layout.horizontal else (x, y)
    if series.mark.startswith("line"):
        axes.plot(*place, color=series.color, linewidth=0.8, linestyle=":")
    axes.plot(*place, "o" if few else ".", markersize=7 if few else 2, color=INK, fillstyle="none", markeredgewidth=0.8)


def honest_replot(verdict: Verdict, chart: Chart) -> Figure:
    """Bars start at zero, axes are even and upright, two y axes become two plots, and all of the source is shown."""
    sides = [side for side in ("y", "y2") if any(one.axis == side and one.points for one in chart.series)]
    figure, links = Figure(SIZE, layout="constrained"), list(verdict.links)
    names = {one: series_name(one, number) for number, one in enumerate(chart.series, 1)}
    for side, axes in zip(sides, figure.subplots(len(sides), sharex=True, squeeze=False)[:, 0], strict=True):
        own = {replace(one, axis="y"): names[one] for one in chart.series if one.axis == side}
        y_axis = chart.y2_axis if side == "y2" and chart.y2_axis else chart.y_axis
        part = replace(
            chart, series=tuple(own), y_axis=y_axis, y2_axis=None, title=chart.title if side == "y" else None
        )
        draw_chart(axes, part)
        for index, name in enumerate(own.values()):
            if (link := next((link for link in links if link.series == name), None)) and link.points:
                links.remove(link)
                _draw_source(axes, part, index, link)
    if verdict.links:
        ring = Line2D([], [], color=INK, marker="o", fillstyle="none", linestyle="")
        figure.legend([ring], ["source"], loc="outside lower right", fontsize="small", frameon=False)
    return figure


def _views(verdict: Verdict, chart: Chart) -> str:
    images: dict[str, Image.Image | bytes] = {}
    try:
        images["The chart"], gone = Image.fromarray(verdict.reading.picture(chart)), ""
    except InputError:
        gone = "<p>The chart's image is not at hand.</p>"
    if any(series.points for series in chart.series):
        caption = "Redrawn on plain axes" + ", with the source" * bool(verdict.links)
        images[caption] = png_of(honest_replot(verdict, chart))
    return gone + page.views(images)


def _section(title: str, content: str) -> str:
    return f"<section><h2>{title}</h2>{content}</section>" if content else ""


def report(verdict: Verdict) -> str:
    links: list[tuple[object, ...]] = [link.row for link in verdict.links]
    pairs: list[tuple[object, ...]] = [
        (" and ".join(pair.series), f"{pair.drawn:+.2f}", f"{pair.source:+.2f}") for pair in verdict.correlations
    ]
    return "".join(
        [
            page.opening("Fact check"),
            f"<h2>{page.badge(verdict.verdict)} {page.text(verdict.subject)}</h2>",
            page.listed([f"{finding.kind}: {finding.message}" for finding in verdict.findings]),
            _views(verdict, verdict.chart) if verdict.chart else "",
            _section("Not settled", page.listed(verdict.reasons)),
            _section("Links", page.table(Link.HEADINGS, links) if links else ""),
            _section("Correlations", page.table(("series", "rho as drawn", "in the source"), pairs) if pairs else ""),
            _section("Notes", page.listed(verdict.notes)),
        ]
    )
