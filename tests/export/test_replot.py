from dataclasses import replace

import pytest
from export.built import BARS, CHARTS, FEET, KINDS, TIPS, chart, result, series
from matplotlib.dates import num2date

from vizextract.export.replot import png_of, x_places


def plotted(kind):
    return CHARTS[kind].plot().axes


def test_every_kind_of_chart_can_be_drawn():
    figure = result(*CHARTS.values()).plot()
    assert len(figure.axes) == len(CHARTS) + 1
    figure.set_layout_engine("none")
    figure.draw_without_rendering()


def test_lines_have_the_values_and_scales_of_the_chart():
    [axes] = plotted("log")
    assert axes.lines[0].get_xydata().tolist() == [[1, 10], [100, 100]]
    assert (axes.get_xscale(), axes.get_yscale(), axes.get_xlabel()) == ("log", "log", "Dose")
    assert str(num2date(plotted("date")[0].lines[0].get_xdata()[0]).date()) == "2020-01-31"
    assert [(len(axes.lines), axes.get_yscale()) for axes in plotted("two axes")] == [(1, "linear"), (1, "log")]


def test_stacked_bars_keep_their_order_whatever_the_legend_says():
    bars = [(bar.get_center()[0], bar.get_y(), bar.get_height()) for bar in plotted("stacked")[0].patches]
    assert bars == [(0, 10, 4), (1, 20, 4), (2, 30, 4), (0, 0, 10), (1, 0, 20), (2, 0, 30)]


def test_bars_that_only_share_a_place_are_not_stacked():
    behind = chart(*(series(BARS, TIPS, "bar", name, bases=FEET) for name in "AB"), x=KINDS)
    for [axes] in (behind.plot().axes, plotted("grouped")):
        assert {bar.get_y() for bar in axes.patches} == {0}
        assert axes.patches[0].get_x() + axes.patches[0].get_width() == pytest.approx(axes.patches[3].get_x())


def test_bars_on_a_log_axis_stay_on_it():
    assert min(bar.get_x() for bar in plotted("log bars")[0].patches) > 0


def test_horizontal_bars_run_from_the_top_with_their_errors():
    [axes] = plotted("horizontal")
    assert [bar.get_width() for bar in axes.patches] == [10, 20, 30] and axes.yaxis_inverted()
    assert [label.get_text() for label in axes.get_yticklabels()] == ["Oak", "", "007"]
    assert [bar[:, 0].tolist() for bar in axes.collections[0].get_segments()[:2]] == [[8, 12], [20, 25]]


def test_unlabelled_categories_without_pixels_keep_a_place_each():
    assert x_places(CHARTS["bars without pixels"]) == [[0, 1, 2, 3]]


def test_a_chart_without_numbers_says_so():
    assert [text.get_text() for text in plotted("uncalibrated")[0].texts] == ["No numbers were read"]


def test_text_is_shown_as_it_is_also_in_a_notebook():
    figure = replace(chart(series(name="_low"), series(name=r"$\oops$ \$ 日本")), title="$1 to $2^ \udcff").plot()
    assert [text.get_text() for text in figure.axes[0].get_legend().texts][0] == "_low"
    assert figure._repr_png_().startswith(b"\x89PNG") and png_of(result().plot())


def test_series_of_one_colour_are_told_apart_and_others_keep_theirs():
    for colors, kept in ((("#000000", "#080808"), False), (("#000000", "#cc0000"), True), (("#ffffff",), False)):
        [axes] = chart(*(replace(series(), color=color) for color in colors)).plot().axes
        drawn = tuple(line.get_color() for line in axes.lines)
        assert len(set(drawn)) == len(colors) and (drawn == colors) == kept
