"""Axes that are more than one straight scale on the left and one below."""

import io

import numpy as np
import pytest
from charts import FALLING, RISING, X, read, ys
from matplotlib.figure import Figure

from vizextract import extract
from vizextract.model.doubts import UNEVEN
from vizextract.reading.axes.breaks import settled
from vizextract.reading.axes.scales import Scale

BROKEN = Scale("linear", np.arange(6) * 100.0, np.array([0.0, 10, 20, 80, 90, 100]), doubts=(UNEVEN,))


def xs(series):
    return [x for x, _ in series.points]


def test_a_break_is_no_doubt_where_no_mark_lies_in_it():
    assert settled(BROKEN, np.array([50.0, 200, 450])).doubts == ()


def test_a_mark_in_a_break_is_read_by_the_nearer_run_and_doubted():
    scale = settled(BROKEN, places := np.array([220.0, 290]))
    assert (scale.values(places).tolist(), scale.doubts) == (pytest.approx([22, 79]), (UNEVEN,))


def test_ticks_that_form_no_runs_stay_in_doubt():
    scale = Scale("linear", np.arange(5) * 100.0, np.array([0.0, 10, 20, 50, 100]), doubts=(UNEVEN,))
    assert settled(scale, np.array([50.0])).doubts == (UNEVEN,)


def test_axes_through_the_origin():
    def draw(axes):
        axes.plot(X - 4.4, RISING - 40, "o-")
        axes.spines[["left", "bottom"]].set_position("zero")
        axes.spines[["top", "right"]].set_visible(False)

    [series] = read(draw).series
    assert (xs(series), ys(series)) == (pytest.approx(X - 4.4, abs=0.05), pytest.approx(RISING - 40, abs=0.6))


def test_base_two():
    chart = read(lambda axes: (axes.plot(2**X, RISING, "o-"), axes.set_xscale("log", base=2)))
    assert (chart.x_axis.scale, xs(chart.series[0])) == ("log", pytest.approx(2**X, rel=0.02))


def test_a_series_on_a_second_x_axis():
    def draw(axes):
        axes.plot(X, RISING, "o-", color="C0")
        (top := axes.twiny()).plot(100 * X, FALLING, "s-", color="C1")
        for own, color, label in (axes, "C0", "Time (s)"), (top, "C1", "Distance (m)"):
            own.set_xlabel(label, color=color)
            own.tick_params(axis="x", colors=color)

    chart = read(draw)
    by_axis = {series.x_axis: xs(series) for series in chart.series}
    assert (by_axis, chart.x2_axis.label) == ({"x": [*X], "x2": pytest.approx(100 * X, abs=3)}, "Distance (m)")


def test_three_y_axes():
    values = {"y": RISING, "y2": FALLING * 10, "y3": np.array([5, 7, 9, 8, 6, 3, 1]) / 10}

    def draw(axes):
        for index, (own, y) in enumerate(zip((axes, axes.twinx(), axes.twinx()), values.values(), strict=True)):
            own.plot(X, y, "o-", color=f"C{index}")
            own.set_ylabel(["Mass", "Speed", "Share"][index], color=f"C{index}")
            own.tick_params(axis="y", colors=f"C{index}")
        own.spines.right.set_position(("axes", 1.2))

    chart = read(draw)
    assert {one.axis: ys(one) for one in chart.series} == {
        k: pytest.approx(v, abs=v.max() / 80) for k, v in values.items()
    }
    assert (chart.y2_axis.label, chart.y3_axis.label) == ("Speed", "Share")


def spectrum(axes):
    x = np.linspace(0, 10, 400)
    axes.plot(x, 0.1 + 0.7 * np.exp(-((x - 4) ** 2)))
    axes.set(ylim=(0, 1), ylabel="Intensity", yticks=[])


def test_an_axis_without_values_is_relative():
    chart = read(spectrum)
    assert chart.y_axis.scale == "relative"
    assert (min(heights := ys(chart.series[0])), max(heights)) == pytest.approx((0.1, 0.8), abs=0.015)


def test_an_axis_whose_values_cannot_be_read_is_not_relative():
    chart = read(lambda axes: (spectrum(axes), axes.set_yticks([0.2, 0.4, 0.6, 0.8], ["▒▒"] * 4)))
    assert (chart.status, chart.y_axis.scale) == ("uncalibrated", None)


def test_turned_labels_in_a_document_stand_for_their_ticks():
    axes = Figure().subplots()
    axes.plot(X, -RISING, "o-")
    axes.tick_params(axis="y", labelrotation=90)
    axes.figure.savefig(file := io.BytesIO(), format="pdf")
    assert ys(extract(file.getvalue()).charts[0].series[0]) == pytest.approx(-RISING, abs=0.05)
