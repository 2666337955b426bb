"""A chart redrawn on plain axes, with the source drawn over it."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vizextract.export.bar_layout import stands
from vizextract.export.places import moment_of
from vizextract.export.replot import SIZE, draw_chart, replot, x_places
from vizextract.factcheck.findings import Link
from vizextract.factcheck.verdict import Verdict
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
    if any(one.mark in ("pie", "cell") or one.x_axis == "x2" for one in chart.series):
        return replot(chart)
    sides = [side for side in ("y", "y2", "y3") if any(one.axis == side and one.points for one in chart.series)]
    figure, links = Figure(SIZE, layout="constrained"), list(verdict.links)
    names = {one: series_name(one, number) for number, one in enumerate(chart.series, 1)}
    for side, axes in zip(sides, figure.subplots(len(sides), sharex=True, squeeze=False)[:, 0], strict=True):
        own = {replace(one, axis="y"): names[one] for one in chart.series if one.axis == side}
        y_axis = getattr(chart, f"{side}_axis") or chart.y_axis
        part = replace(
            chart,
            series=tuple(own),
            y_axis=y_axis,
            y2_axis=None,
            y3_axis=None,
            title=chart.title if side == "y" else None,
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
