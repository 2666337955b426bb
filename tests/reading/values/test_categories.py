import io

import numpy as np
import pytest
from charts import FALLING, RISING, X, read, ys
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from vizextract import extract
from vizextract.reading.values.category_labels import _partition


def xs(series):
    return [x for x, _ in series.points]


@pytest.mark.parametrize("style", ["o-", "o"])
def test_points_on_whole_years_get_exactly_those(style):
    years = np.arange(2003, 2016)
    [series] = read(lambda axes: axes.plot(years, np.sin(years) + years / 9, style)).series
    assert xs(series) == [*years]


def test_points_beside_whole_numbers_stay_where_they_are():
    [series] = read(lambda axes: axes.plot(X + 0.1, RISING, "o")).series
    assert xs(series) == pytest.approx(X + 0.1, abs=0.03)


def test_grouped_bars_at_numbers_share_their_x():
    first, second = read(lambda axes: (axes.bar(X - 0.2, RISING, 0.4), axes.bar(X + 0.2, FALLING, 0.4))).series
    assert [*map(float, xs(first))] == [*map(float, xs(second))] == [*X]


@pytest.mark.parametrize("count", [7, 24])
@pytest.mark.parametrize("style", ["o-", "-"])
def test_numbered_categories_between_their_ticks_are_not_shifted(count, style):
    x = np.arange(1, count + 1)
    y = 10 + x + 5 * (x % 2)

    def draw(axes):
        axes.plot(x, y, style)
        axes.set_xticks(np.arange(count + 1) + 0.5, [])
        axes.set_xticks(x, x, minor=True)
        axes.tick_params(axis="x", which="minor", length=0, pad=7)
        axes.set_xlim(0.5, count + 0.5)

    [series] = read(draw).series
    assert np.interp(x, [*map(float, xs(series))], ys(series)) == pytest.approx(y, abs=0.8)


def test_bars_without_labels_give_their_values():
    chart = read(lambda axes: (axes.bar(X, RISING), axes.set_xticks([])))
    assert (xs(chart.series[0]), ys(chart.series[0])) == ([None] * 7, pytest.approx(RISING, abs=0.6))
    assert chart.own_doubts == ()


def test_labels_of_one_and_two_letters():
    labels = ["Control", "N", "P", "NP", "K", "+P", "C"]
    assert xs(read(lambda axes: axes.bar(labels, RISING)).series[0]) == labels


def test_two_levels_are_joined_from_the_outer():
    def draw(axes):
        axes.bar(range(5), RISING[:5], tick_label=["Oak", "Ash", "Elm", "Oak", "Ash"])
        for x, name in (1, "Upland"), (3.5, "Lowland"):
            axes.text(x, -0.12, name, ha="center", transform=axes.get_xaxis_transform())

    expected = ["Upland / Oak", "Upland / Ash", "Upland / Elm", "Lowland / Oak", "Lowland / Ash"]
    assert xs(read(draw).series[0]) == expected


@given(st.lists(st.integers(1, 6), min_size=2, max_size=6))
def test_groups_are_found_from_their_middles(sizes):
    ends = np.cumsum(sizes)
    starts = ends - sizes
    assert _partition(np.arange(ends[-1]) * 10.0, (starts + ends - 1) * 5.0) == ([*starts], 0)


def test_a_table_under_the_axis_is_not_its_labels():
    def draw(axes):
        axes.bar(["2019", "2020", "2021", "2022"], RISING[:4])
        for row, values in enumerate((RISING, FALLING)):
            for x in range(4):
                axes.text(x, -0.13 - 0.08 * row, values[x], ha="center", transform=axes.get_xaxis_transform())

    assert xs(read(draw).series[0]) == ["2019", "2020", "2021", "2022"]


def test_a_line_with_more_turns_than_labels_is_doubted():
    x = np.arange(25)
    chart = read(
        lambda axes: (axes.plot(x, np.sin(x)), axes.set_xticks(x[::8], ["Spring", "Summer", "Fall", "Winter"]))
    )
    assert "category_labels" in [doubt.code for doubt in chart.doubts]


def test_text_in_a_script_that_the_recogniser_lacks_is_doubted():
    chart = read(lambda axes: (axes.bar(["Север", "Юг", "Восток", "Запад"], RISING[:4]), axes.set_xlabel("Регион")))
    doubt = next(doubt for doubt in chart.doubts if doubt.code == "unread_text")
    assert (chart.status, "--ocr tesseract --language" in doubt.message, bool(doubt.box)) == ("review", True, True)


def test_axis_labels_in_a_script_that_the_recogniser_lacks_are_doubted():
    chart = read(lambda axes: (axes.plot(X, RISING, "o-"), axes.set(xlabel="Время (сутки)", ylabel="Длина")))
    assert [doubt.code for doubt in chart.own_doubts] == ["unread_text"] * 2


def test_labels_that_run_into_each_other_are_not_verified():
    labels = [f"03-01 {hour}" for hour in range(10, 20)]
    chart = read(lambda axes: axes.plot(labels, np.arange(10) ** 1.5, "o-"))
    assert chart.status != "verified" or chart.x_axis.scale == "linear" or xs(chart.series[0]) == labels


def test_a_letter_over_a_bar_is_no_panel_letter():
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes in figure.subplots(1, 2):
        axes.bar_label(axes.bar(["Oak", "Ash", "Elm", "Fir"], [80, 72, 40, 30]), list("abcc"), padding=3)
        axes.set(ylim=(0, 100), ylabel="Mass (g)")
    figure.savefig(file := io.BytesIO(), format="png")
    assert [chart.panel for chart in extract(file.getvalue()).charts] == [None, None]
