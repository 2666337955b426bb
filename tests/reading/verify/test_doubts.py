"""Charts whose marks do not mean what they seem to. Each must be read right, or not be verified."""

import io

import numpy as np
import pytest
from charts import FALLING, RISING, X, picture, ys
from matplotlib.figure import Figure

from vizextract import extract


def charts(draw, kind, size=(5, 3.6)):
    figure = Figure(figsize=size, layout="constrained")
    draw(figure)
    figure.savefig(file := io.BytesIO(), format=kind, dpi=130)
    return extract(file.getvalue()).charts


def one(draw, kind):
    (chart,) = charts(lambda figure: draw(figure.subplots()), kind)
    return chart


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_a_bar_that_is_cut_off(kind):
    chart = one(lambda axes: (axes.bar(list("ABCD"), [3, 5, 40, 7]), axes.set_ylim(0, 10)), kind)
    assert "cut off" in " ".join(chart.reasons)


def test_a_vector_line_that_leaves_the_plot_keeps_what_is_shown():
    chart = one(lambda axes: (axes.plot(X, [1, 2, 3, 50, 3, 2, 1]), axes.set_ylim(0, 6)), "pdf")
    assert (chart.status, max(ys(chart.series[0]))) == ("review", pytest.approx(6, abs=0.15))


def test_floating_bars():
    chart = one(lambda axes: (axes.bar(list("ABCD"), [2, 3, 1, 2], bottom=[3, 5, 6, 3]), axes.set_ylim(0, 10)), "pdf")
    assert chart.status == "review"


def test_vector_bars_in_front_of_others_are_not_a_stack():
    back, front = [3, 5, 8, 7], [1, 2, 5, 4]
    chart = one(lambda axes: (axes.bar(list("ABCD"), back), axes.bar(list("ABCD"), front)), "pdf")
    assert [ys(series) for series in chart.series] == [pytest.approx(y, abs=0.01) for y in (back, front)]


def test_a_chart_on_its_side():
    image = picture(lambda axes: axes.plot(X * 100, RISING * 100, "o-")).rotate(90, expand=True)
    assert all(chart.status != "verified" for chart in extract(image).charts)


@pytest.mark.parametrize("ticks", [{"yticks": []}, {"yscale": "log"}])
def test_a_panel_whose_ticks_do_not_match_its_neighbour_s(ticks):
    def draw(figure):
        left, right = figure.subplots(1, 2)
        left.plot(X, RISING, "o-")
        right.plot(X, RISING**3, "o-")
        right.set(**ticks)
        right.tick_params(labelleft=False, which="both")

    assert charts(draw, "png", (8, 3.4))[1].status != "verified"


def test_a_row_of_panels_with_one_y_axis_at_each_end():
    def draw(figure):
        for number, axes in enumerate(figure.subplots(1, 2, sharey=True)):
            axes.plot(X, RISING, "ko-")
            twin = axes.twinx()
            twin.plot(X, FALLING / 10, "rs-")
            twin.tick_params(labelright=bool(number))

    assert [chart.status for chart in charts(draw, "pdf", (8, 3.4))] == ["review"] * 2


def test_a_vector_chart_of_few_strokes_is_found():
    assert ys(one(lambda axes: axes.plot([1, 3, 2, 4, 9]), "pdf").series[0]) == pytest.approx([1, 3, 2, 4, 9], abs=0.01)


def test_figures_in_two_columns_keep_their_own_labels_and_captions():
    page = Figure(figsize=(8.3, 11.7))
    for number, left in enumerate((0.1, 0.56), 1):
        page.add_axes((left, 0.7, 0.38, 0.2)).plot(X, RISING * number, "o-")
        page.text(left - 0.03, 0.65, f"Figure {number}. Mass in plot {number}.")
    page.savefig(file := io.BytesIO(), format="pdf")
    found = extract(file.getvalue()).charts
    assert [chart.figure for chart in found] == ["1", "2"]
    assert np.array([ys(chart.series[0]) for chart in found]) == pytest.approx(np.outer([1, 2], RISING), abs=0.05)


def test_markers_too_large_for_the_networks_are_read_or_doubted():
    chart = one(lambda axes: axes.plot(X, RISING, "o-", markersize=19), "png")
    assert chart.status == "review" or ys(chart.series[0]) == pytest.approx(RISING, abs=1)


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_a_line_with_missing_values_is_not_verified_across_them(kind):
    x = np.arange(30)
    chart = one(lambda axes: axes.plot(x, np.where((x > 10) & (x < 17), np.nan, x**1.5)), kind)
    assert chart.status == "review"


@pytest.mark.parametrize("floor", [0, 20])
def test_a_value_that_a_series_lacks_is_not_invented(floor):
    x, y = np.arange(9), np.array([60, 45, 20, 0, 0, 0, 0, 15, 40]) + floor

    def draw(axes):
        axes.plot(np.delete(x, 4), np.delete(y, 4), "o-", clip_on=False)
        axes.plot(x, 90 + x, "s-")
        axes.set_ylim(0, 110)

    chart = one(draw, "png")
    assert chart.status == "review" or [len(series.points) for series in chart.series] == [9, 8]
