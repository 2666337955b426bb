"""Figures of several panels, and figures on a page."""

import io

import numpy as np
import pytest
from charts import FALLING, RISING, X, ys
from matplotlib.figure import Figure

from vizextract import extract


def saved(figure, kind="png"):
    figure.savefig(file := io.BytesIO(), format=kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_axes_legend_and_letters_are_carried_across_a_grid(kind):
    figure = Figure(figsize=(9, 7), layout="constrained")
    grid = figure.subplots(2, 2, sharex=True, sharey=True)
    for number, axes in enumerate(grid.flat):
        axes.plot(X, RISING / 2 + 5 * number, "ro-", label="Treated")
        axes.plot(X, FALLING / 2 + 60, "bs-", label="Control")
        axes.set_title(f"({'abcd'[number]})", loc="left")
        axes.set(xlabel="Week", ylabel="Mass (g)")
        axes.label_outer()
    grid[0, 0].legend(loc="center left")
    charts = extract(saved(figure, kind)).charts
    assert [chart.panel for chart in charts] == list("abcd")
    for number, chart in enumerate(charts):
        assert (chart.x_axis.label, chart.y_axis.label) == ("Week", "Mass (g)")
        assert [series.name for series in chart.series] == ["Treated", "Control"]
        assert np.array(chart.series[0].points) == pytest.approx(np.column_stack([X, RISING / 2 + 5 * number]), abs=0.8)


def test_a_panel_of_another_quantity_borrows_neither_axis_nor_name():
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(X, RISING, "o-", label="Treated")
    left.plot(X, FALLING, "s-", label="Control")
    left.set_ylabel("Mass (g)")
    left.legend(loc="center left")
    right.plot(X, RISING, "o-")
    right.set(ylabel="Intensity (a.u.)", yticks=[])
    _, second = extract(saved(figure)).charts
    assert (second.y_axis.scale, second.series[0].name) == ("relative", None)


def test_each_figure_of_a_page_has_its_own_caption_and_box():
    page, prose = Figure(figsize=(8.3, 11.7)), "The plants were watered daily and weighed at the end of every week."
    for number, (y, bottom) in enumerate(((RISING, 0.68), (FALLING, 0.2)), 1):
        page.add_axes((0.25, bottom, 0.5, 0.22)).plot(X, y, "o-")
        page.text(0.2, bottom - 0.06, f"Figure {number}. Mean mass ± SEM of the plants\nin plot {number} (n = 12).")
    page.text(0.15, 0.5, "\n".join([prose] * 5))
    first, second = extract(saved(page, "pdf")).charts
    assert (first.page, first.figure, first.error_bars, first.sample_size) == (1, "1", "SEM", "12")
    assert second.caption == "Figure 2. Mean mass ± SEM of the plants in plot 2 (n = 12)."
    assert second.box == pytest.approx((0.25 * 8.3 * 72, 0.58 * 11.7 * 72, 0.75 * 8.3 * 72, 0.8 * 11.7 * 72), abs=25)
    assert ys(first.series[0]) + ys(second.series[0]) == pytest.approx([*RISING, *FALLING], abs=0.02)


def test_panels_that_touch_are_parted_where_their_ticks_start_again():
    figure = Figure(figsize=(6, 7))
    for axes, y in zip(
        figure.subplots(3, sharex=True, gridspec_kw={"hspace": 0}), (RISING, FALLING, RISING), strict=True
    ):
        axes.plot(X, y, "o-")
        axes.set(ylim=(0, 100), yticks=[20, 50, 80])
    assert [ys(chart.series[0]) for chart in extract(saved(figure)).charts] == [
        pytest.approx(y, abs=1) for y in (RISING, FALLING, RISING)
    ]


def test_a_contour_plot_beside_a_chart_is_no_chart():
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(X, RISING, "o-")
    heights = np.add.outer(np.linspace(0, 1, 60) ** 2, np.linspace(0, 1, 60))
    right.contourf(heights, 60, cmap="rainbow", alpha=0.7)
    right.contour(heights, 8, colors="k")
    assert len(extract(saved(figure)).charts) == 1
