"""Draws one series of a replot: its marks, and whatever stands beside its points."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from vizextract.export.bar_layout import Stand
from vizextract.geometry import Array
from vizextract.model.chart import Series

OUTLINE = "#333333"
BOX_FILL = 0.85  # of a bar's width
SPREAD = 0.5  # of a bar's width, across which single observations are spread
CROWD = 200  # points, from which markers are drawn smaller
BAND_POINTS = 30  # of a line without markers, from which its errors are drawn as a band


@dataclass(frozen=True)
class Placed:
    """A series on its axes. `x` is where its points lie, and `feet` where their heights begin.

    `colors` maps z to a colour, where the markers are coloured by value.
    """

    axes: Axes
    series: Series
    x: Array
    feet: Array
    horizontal: bool
    marker: str
    stand: Stand | None = None
    colors: Normalize | None = None

    @property
    def heights(self) -> Array:
        return np.array([y for _, y in self.series.points], float)

    @property
    def y(self) -> Array:
        return self.heights + self.feet

    def plot(self, x: Any, y: Any, **look: Any) -> Any:
        return self.axes.plot(*((y, x) if self.horizontal else (x, y)), **look)[0]

    def fill(self, low: Array, high: Array, **look: Any) -> Any:
        fill = self.axes.fill_betweenx if self.horizontal else self.axes.fill_between
        return fill(self.x, low, high, color=self.series.color, linewidth=0, **look)


def _draw_slotted(placed: Placed, stand: Stand) -> Any:
    axes, series = placed.axes, placed.series
    look: dict[str, Any] = {"facecolor": series.color, "edgecolor": OUTLINE, "linewidth": 0.5}
    if not series.boxes:
        return (axes.barh if placed.horizontal else axes.bar)(
            placed.x, placed.heights, stand.widths, placed.feet, **look
        )
    numbers = [dict(zip(("whislo", "q1", "med", "q3", "whishi"), box, strict=True)) for box in series.boxes]
    return axes.bxp(
        numbers, placed.x, widths=BOX_FILL * stand.widths, patch_artist=True, boxprops=look, showfliers=False,
        orientation="horizontal" if placed.horizontal else "vertical", medianprops={"color": OUTLINE},
        manage_ticks=False,
    )["boxes"][0]  # fmt: skip


def _draw_points(placed: Placed) -> Any:
    series = placed.series
    size = 3 if len(series.points) > CROWD else 5
    if series.z and placed.colors:
        places: Any = (placed.y, placed.x) if placed.horizontal else (placed.x, placed.y)
        look: dict[str, Any] = {"norm": placed.colors, "marker": placed.marker, "plotnonfinite": True}
        look["cmap"] = colormaps["viridis"].with_extremes(bad=OUTLINE)
        return placed.axes.scatter(places[0], places[1], size**2, np.array(series.z, float), **look)
    style = "" if series.mark == "scatter" else "--" if series.guide else "-"
    marker = "" if series.mark == "line" else placed.marker
    return placed.plot(placed.x, placed.y, color=series.color, linestyle=style, marker=marker, markersize=size)


def _draw_errors(placed: Placed) -> None:
    axes, series, x, y = placed.axes, placed.series, placed.x, placed.y
    for bars, at, middle, along_y in ((series.y_errors, x, y, True), (series.x_errors, y, x, False)):
        if not bars:
            continue
        ends = np.array([bar or (None, None) for bar in bars], float).T
        low, high = np.where(np.isnan(ends), middle, ends)
        if along_y and series.mark == "line" and (len(x) > BAND_POINTS or not np.diff(x).all()):
            placed.fill(low, high, alpha=0.25)
        else:
            color = OUTLINE if series.mark == "bar" else series.color
            (axes.vlines if along_y != placed.horizontal else axes.hlines)(at, low, high, color, linewidth=1)


def _draw_values(placed: Placed, lists: tuple[tuple[float, ...], ...], spread: Array, **look: Any) -> None:
    """Each point's list of values, side by side in the order given."""
    x = [
        middle + width * ((place + 0.5) / len(values) - 0.5)
        for middle, width, values in zip(placed.x, spread, lists, strict=True)
        for place in range(len(values))
    ]
    placed.plot(x, [y for values in lists for y in values], linestyle="", marker="o", markersize=3, **look)


def _draw_details(placed: Placed) -> None:
    series, x, y = placed.series, placed.x, placed.y
    if series.samples:
        step = float(np.diff(np.unique(x)).min()) if len(np.unique(x)) > 1 else 1.0
        widths = placed.stand.widths if placed.stand else np.full(len(x), SPREAD * step)
        _draw_values(placed, series.samples, SPREAD * widths, color=OUTLINE, zorder=3)
    if series.outliers:
        _draw_values(placed, series.outliers, np.zeros(len(x)), color=OUTLINE, markerfacecolor="none")
    if pooled := [index for index in series.pooled or () if 0 <= index < len(x)]:
        placed.plot(x[pooled], y[pooled], color=series.color, linestyle="", marker="D", markersize=9)
    if series.censored:
        heights = np.interp(series.censored, np.maximum.accumulate(x), y)
        placed.plot(series.censored, heights, color=series.color, linestyle="", marker="|", markersize=8)


def draw_series(placed: Placed) -> Any:
    """Gives what stands for the series in a legend."""
    if placed.stand:
        drawn = _draw_slotted(placed, placed.stand)
    elif placed.series.mark == "area":
        drawn = placed.fill(placed.feet, placed.y, alpha=0.6)
    else:
        drawn = _draw_points(placed)
    _draw_errors(placed)
    _draw_details(placed)
    return drawn
