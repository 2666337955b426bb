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
