"""A verdict as a page: the chart beside an honest replot, with the source drawn over it."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from vizextract.axes.dates import days_of
from vizextract.chart import Chart, Series
from vizextract.errors import InputError
from vizextract.export import page
from vizextract.export.replot import SIZE, draw_chart, png_of
from vizextract.factcheck.findings import Link, Verdict, series_name

MOST_MARKED = 150  # source points that are drawn as rings; more are dots
INK = "#111111"


def _draw_source(axes: Axes, chart: Chart, series: Series, link: Link) -> None:
    """Source points go to the middle of their bars, and to the top of their parts of a stack."""
    dated, flat = chart.x_axis.scale == "date", chart.layout.horizontal
    x = np.array([date2num(datetime.min + timedelta(days_of(str(x)))) if dated else x for x, _ in link.points], float)
    y = np.array([y for _, y in link.points])
    kin = [one for one in chart.series if one.mark == "bar" and one.points]
    if series in kin and len(bars := [bar.get_bbox() for bar in axes.containers[kin.index(series)]]):
        middles = np.array([np.mean(bar.intervaly if flat else bar.intervalx) for bar in bars])
        feet, width = np.array([bar.x0 if flat else bar.y0 for bar in bars]), bars[0].height if flat else bars[0].width
        own = abs(x[:, None] - middles).argmin(axis=1)
        drawn = abs(x - middles[own]) < max(width * len(kin) / 2, width)
        x, y = np.where(drawn, middles[own], x), y + np.where(drawn, feet[own], 0)
    few, place = len(x) <= MOST_MARKED, (y, x) if flat else (x, y)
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
        for series, name in own.items():
            if (link := next((link for link in links if link.series == name), None)) and link.points:
                links.remove(link)
                _draw_source(axes, part, series, link)
        if verdict.links:
            handles, labels = axes.get_legend_handles_labels()
            ring = Line2D([], [], color=INK, marker="o", fillstyle="none", linestyle="")
            axes.legend([*handles, ring], [*labels, "source"], fontsize="small")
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
