"""The rarer kinds of chart, drawn here."""

import numpy as np
import pytest
from charts import FALLING, RISING, X, read, ys
from matplotlib.ticker import NullFormatter

from vizextract.geometry import along, distances


def strays(series, x, y):
    """How far the series and a true curve lie from each other, as a share of the ranges."""
    true = np.column_stack([x, y])
    gaps = distances(*(along(np.divide(points, np.ptp(true, axis=0)), 0.003) for points in (series.points, true)))
    return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())


@pytest.mark.parametrize("orientation", ["vertical", "horizontal"])
@pytest.mark.parametrize("filled", [False, True])
def test_a_box_plot_gives_five_numbers(orientation, filled):
    fives = [[4, 15, 22, 34, 50], [20, 31, 45, 52, 66], [35, 52, 60, 78, 95]]
    boxes = [dict(zip(("whislo", "q1", "med", "q3", "whishi"), five, strict=True)) for five in fives]
    boxes = [box | {"label": name, "fliers": []} for box, name in zip(boxes, ["Clay", "Loam", "Sand"], strict=True)]
    (series,) = read(lambda axes: axes.bxp(boxes, widths=0.5, orientation=orientation, patch_artist=filled)).series
    found = dict(zip([x for x, _ in series.points], series.boxes, strict=True))
    assert (series.mark, ys(series)) == ("box", [box[2] for box in series.boxes])
    assert np.array([found[box["label"]] for box in boxes]) == pytest.approx(np.array(fives), abs=1)


def test_a_curve_that_loops_back_is_one_series():
    turn = np.linspace(0, 5.5, 200)
    x, y = -np.cos(turn), np.sin(turn) - 0.5 * np.cos(turn)
    (series,) = read(lambda axes: axes.plot(x, y)).series
    assert strays(series, x, y) < 0.02


def test_lines_that_fan_out_are_not_a_loop():
    assert len(read(lambda axes: [axes.plot([0, 10], [0, end], "k") for end in (30, 80)]).series) == 2


def test_a_step_chart():
    (series,) = read(lambda axes: axes.step(X, FALLING, where="post")).series
    assert strays(series, X.repeat(2)[1:], FALLING.repeat(2)[:-1]) < 0.025


def test_an_area_chart_gives_its_upper_edge():
    (series,) = read(lambda axes: (axes.plot(X, RISING), axes.fill_between(X, RISING, alpha=0.4))).series
    assert strays(series, X, RISING) < 0.025


def test_a_histogram_gives_the_middles_of_its_bins():
    counts = [3, 11, 26, 38, 30, 17, 6]
    (series,) = read(lambda axes: axes.hist(X * 10 - 5, np.arange(8) * 10, weights=counts)).series
    assert np.array(series.points) == pytest.approx(np.column_stack([X * 10 - 5, counts]), abs=0.6)


def test_a_log_axis_with_one_labelled_decade():
    def draw(axes):
        axes.semilogy(X, RISING / 2, "o")
        axes.set_ylim(1.5, 80)
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.tick_params(which="minor", length=3)

    chart = read(draw)
    assert (chart.y_axis.scale, ys(chart.series[0])) == ("log", pytest.approx(RISING / 2, rel=0.03))


def test_one_label_on_a_linear_axis_gives_no_numbers():
    def draw(axes):
        axes.plot(X, RISING, "o")
        axes.set_yticks([10])
        axes.set_yticks(range(0, 70, 5), minor=True)

    assert read(draw).status == "uncalibrated"


def test_error_bars_on_a_line_without_markers():
    (series,) = read(lambda axes: axes.errorbar(X, FALLING, 7, capsize=4)).series
    bars = [bar for bar in series.y_errors if bar]
    assert np.array(bars) == pytest.approx(FALLING[:, None] + [-7, 7], abs=1.2)


def test_overlapping_error_bars_are_told_apart_by_colour():
    def draw(axes):
        axes.errorbar(X, RISING, 12, fmt="ro", capsize=5)
        axes.errorbar(X, RISING + 7, 10, fmt="bs", capsize=5)

    upper, lower = read(draw).series
    assert np.array(lower.y_errors) == pytest.approx(RISING[:, None] + [-12, 12], abs=1)
    assert np.array(upper.y_errors) == pytest.approx(RISING[:, None] + [-3, 17], abs=1)


def test_an_inset_is_left_out():
    def draw(axes):
        axes.plot(X, RISING, "o")
        axes.inset_axes([0.1, 0.6, 0.35, 0.35]).plot(X * 100, FALLING * 10, "o")

    chart = read(draw)
    assert [ys(series) for series in chart.series] == [pytest.approx(RISING, abs=0.8)]
    assert "inset" in " ".join(chart.reasons)


def test_black_lines_are_named_by_their_dashes():
    def draw(axes):
        for lift, (style, name) in enumerate(((":", "Dotted"), ("-", "Solid"), ("--", "Dashed"))):
            axes.plot(X, RISING + 25 * lift, "k" + style, label=name)
        axes.legend(handlelength=3)

    assert {s.name: ys(s)[-1] for s in read(draw).series} == pytest.approx(
        {"Dotted": 66, "Solid": 91, "Dashed": 116}, abs=2
    )


def test_areas_that_may_be_stacked_are_never_verified():
    def draw(axes):
        axes.stackplot(X, RISING, FALLING / 2)
        axes.plot(X, RISING, X, RISING + FALLING / 2)

    assert read(draw).status == "review"


def test_thin_parts_of_a_stack_with_faint_edges():
    parts = {"#f8766d": [40, 55, 70], "#a3a500": [1.5, 3, 2], "#00bf7d": [20, 12, 25], "#00b0f6": [2, 1.5, 4]}

    def draw(axes):
        for index, (color, heights) in enumerate(parts.items()):
            feet = np.sum([[0, 0, 0], *list(parts.values())[:index]], axis=0)
            axes.bar(["Ash", "Elm", "Oak"], heights, bottom=feet, color=color, label=f"Layer {index + 1}")
        axes.legend()

    assert np.array([ys(series) for series in read(draw).series]) == pytest.approx(np.array([*parts.values()]), abs=0.6)


def test_end_labels_that_are_flush_with_the_axis_do_not_bend_it():
    def draw(axes):
        axes.plot(X * 1000 + 500, RISING, "o")
        axes.set(xlim=(1000, 8000))
        labels = axes.get_xticklabels()
        labels[0].set_ha("left"), labels[-1].set_ha("right")

    chart = read(draw)
    assert [x for x, _ in chart.series[0].points] == pytest.approx(X * 1000 + 500, abs=20)
    assert "axis" not in " ".join(chart.reasons)


def test_categories_of_one_letter_and_of_two_lines():
    assert [x for x, _ in read(lambda axes: axes.bar(list("DEFGH"), RISING[:5])).series[0].points] == list("DEFGH")
    names = ["Housing and\nwater", "Food", "Health and\neducation"]
    chart = read(lambda axes: axes.barh(names, RISING[:3]))
    assert [x for x, _ in chart.series[0].points] == [name.replace("\n", " ") for name in names[::-1]]


def test_a_jagged_line_without_antialiasing_has_few_vertices():
    (series,) = read(lambda axes: axes.plot(X, RISING, antialiased=False, linewidth=3)).series
    assert len(series.points) < 25 and strays(series, X, RISING) < 0.015


def test_headings_name_the_parts_of_horizontal_stacks():
    def draw(axes):
        axes.barh(["Adults", "Teens", "Children"], [30, 45, 52], 0.6, color="#436983")
        axes.barh(["Adults", "Teens", "Children"], [60, 50, 40], 0.6, left=[30, 45, 52], color="#d1a730")
        axes.text(26, 2.38, "Agree", ha="center"), axes.text(72, 2.38, "Disagree", ha="center")
        axes.set_ylim(-0.5, 2.8)

    assert {s.name: ys(s)[0] for s in read(draw).series} == pytest.approx({"Agree": 52, "Disagree": 40}, abs=1)


def test_error_bars_on_a_bare_line_over_categories():
    (series,) = read(lambda axes: axes.errorbar(list("ABCDEFG"), FALLING, 7, capsize=4)).series
    assert np.array(series.y_errors) == pytest.approx(FALLING[:, None] + [-7, 7], abs=1.2)


def test_grouped_bars_of_one_look_are_told_apart_by_their_places():
    def draw(axes):
        for shift, heights in ((-0.15, RISING), (0.15, FALLING)):
            axes.bar(X[:3] + shift, heights[:3], 0.27, color="w", edgecolor="k")
        axes.set_xticks(X[:3], ["Clay", "Loam", "Sand"])

    assert [ys(series) for series in read(draw).series] == [pytest.approx(y[:3], abs=1) for y in (FALLING, RISING)]


@pytest.mark.parametrize("style", ["-", "o-", "bar"])
def test_steep_lines_and_thin_bars_have_no_error_bars(style):
    x, y = np.arange(70), np.random.default_rng(0).normal(size=70)
    chart = read(lambda axes: axes.bar(x, y, 0.4) if style == "bar" else axes.plot(x, y, style))
    assert {(series.x_errors, series.y_errors) for series in chart.series} == {(None, None)}


def test_two_jagged_lines_that_end_together_are_not_a_loop():
    x, y = np.arange(40), np.random.default_rng(1).normal(size=40)
    chart = read(
        lambda axes: (axes.plot(x, y + np.linspace(14, 0.3, 40), "k"), axes.plot(x, y[::-1] - y[0] + y[-1], "k"))
    )
    assert all((np.diff([x for x, _ in series.points]) > -0.5).all() for series in chart.series)


def test_crossing_lines_that_look_alike_are_never_verified():
    assert read(lambda axes: (axes.plot(X, RISING, "k"), axes.plot(X, FALLING, "k"))).status == "review"


def test_a_lone_legend_entry_is_no_data_point():
    def draw(axes):
        axes.plot(X, RISING, "o", label="Wells")
        axes.legend(loc="upper left", frameon=False, markerfirst=False)

    (series,) = read(draw).series
    assert (series.name, ys(series)) == ("Wells", pytest.approx(RISING, abs=0.6))


def test_wrapped_labels_of_horizontal_bars_stay_whole():
    names = ["Parts and\nfittings for\npianos", "Millet", "Bran and\nother\ncereal\nwaste"]
    (series,) = read(lambda axes: axes.barh(names, [4, 9, 6], 0.4)).series
    assert [x for x, _ in series.points] == [name.replace("\n", " ") for name in names[::-1]]
