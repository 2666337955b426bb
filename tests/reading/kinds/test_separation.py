"""Series that are hard to keep apart, or to keep whole."""

import numpy as np
import pytest
from charts import FALLING, RISING, X, read, ys


def data(chart):
    return [series for series in chart.series if not series.guide]


def test_lines_of_one_look_do_not_trade_places_at_their_labels():
    x = np.linspace(0, 10, 50)

    def draw(axes):
        for level, at in ((60, 3), (66, 4.5), (72, 6)):
            axes.plot(x, level - 4 * x, "k", lw=2)
            axes.text(at, level - 4 * at, f"{level} K", ha="center", va="center", backgroundcolor="w", size=9)

    lines = data(read(draw))
    assert [(ys(line)[0], ys(line)[-1]) for line in lines] == [pytest.approx((y, y - 40), abs=1) for y in (72, 66, 60)]


def test_a_leader_is_no_series():
    def draw(axes):
        axes.plot(X, RISING, "k")
        axes.annotate("Treated", (4.9, 46), (2.4, 60), arrowprops={"arrowstyle": "-"})

    assert len(read(draw).series) == 1


def test_an_arrow_s_head_is_no_marker():
    def draw(axes):
        axes.plot(X, RISING, "ks", markersize=8)
        axes.annotate("", (2, 40), (2, 55), arrowprops={"color": "k", "width": 0.3, "headwidth": 7, "headlength": 9})

    assert [ys(series) for series in data(read(draw))] == [pytest.approx(RISING, abs=0.8)]


def test_a_shape_that_the_legend_leaves_out_is_a_series_of_its_own():
    def draw(axes):
        axes.plot(X[:5], RISING[:5], "ko", label="Clay")
        axes.plot(X[:5], RISING[:5] + 20, "ko", fillstyle="none")
        axes.plot(X, FALLING + 60, "k^", label="Loam")
        axes.legend()

    assert [(one.name, len(one.points)) for one in read(draw).series] == [("Clay", 5), ("Loam", 7), (None, 5)]


def test_a_smooth_curve_through_markers_is_their_line():
    def draw(axes):
        axes.plot(fine := np.linspace(1, 7, 99), np.exp(-fine), "k")
        axes.plot(X[::2], np.exp(-X[::2]), "ko")

    (series,) = read(draw).series
    assert (series.mark, len(series.points)) == ("line+marker", 4)


def test_markers_on_the_frame_keep_their_colours():
    def draw(axes):
        for color, lift in (("k", 0), ("r", 20), ("b", 40)):
            axes.plot(X, RISING + lift, color + "o", fillstyle="none", markersize=9, clip_on=False, label=f"{lift} K")
        axes.set_xlim(1, 7)
        axes.spines[:].set(linewidth=2, zorder=9)
        axes.legend(loc="upper left")

    assert [len(series.points) for series in read(draw).series] == [7] * 3


def test_a_series_with_short_error_bars_keeps_them_beside_one_with_long():
    def draw(axes):
        axes.bar(X - 0.2, FALLING + 30, 0.4, yerr=12, capsize=4)
        axes.bar(X + 0.2, RISING + 30, 0.4, yerr=4, capsize=4)

    assert [np.diff(series.y_errors).mean() for series in read(draw).series] == pytest.approx([24, 8], abs=1.2)


def test_an_empty_part_of_a_stack_is_zero_and_an_empty_lane_is_doubted():
    lower, upper = np.array([5, 7, 6, 8, 4]), np.array([3, 0, 4, 2, 5])
    stack = read(lambda axes: (axes.bar(list("ABCDE"), lower), axes.bar(list("ABCDE"), upper, bottom=lower)))
    assert ys(stack.series[0]) == pytest.approx(upper, abs=0.1)
    assert "no bar is visible" not in " ".join(stack.reasons)
    assert "no bar is visible at 'B'" in " ".join(read(lambda axes: axes.bar(list("ABCDE"), upper)).reasons)


def test_series_that_take_turns_get_no_zeros():
    def draw(axes):
        axes.bar(list("ABCD"), [5, 7, 6, 8], label="Clay")
        axes.bar(list("EF"), [3, 4], label="Loam")
        axes.legend()

    assert [len(series.points) for series in read(draw).series] == [4, 2]


def test_a_cloud_of_one_colour_is_one_series():
    x, y = np.random.default_rng(3).normal(size=(2, 1000))
    (series,) = read(lambda axes: axes.scatter(x, x + y, c="g")).series
    assert (series.relation, series.status) == ("increasing", "review")


def test_a_lattice_of_coloured_markers_is_data():
    x = np.arange(12)

    def draw(axes):
        for lift in range(6):
            axes.plot(x, x / 4 + lift, "o", markersize=10, label=f"{lift} K")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    assert [len(series.points) for series in read(draw).series] == [12] * 6


def test_a_thick_grey_axis_between_bars_is_no_bar():
    def draw(axes):
        axes.barh(list("ABCDEFG"), FALLING, 0.5, color=[f"C{index}" for index in range(7)])
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines["left"].set(linewidth=2.5, color="#bbbbbb")

    assert [len(series.points) for series in read(draw).series] == [7]
