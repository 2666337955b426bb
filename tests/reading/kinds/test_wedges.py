import io

import numpy as np
import pytest
from charts import picture, read
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import colormaps
from matplotlib.figure import Figure

from vizextract import Hints, Result, extract
from vizextract.reading.kinds.wedges.disc import Disc, Wedge
from vizextract.reading.kinds.wedges.propose import find_pies
from vizextract.reading.kinds.wedges.wording import Wording, with_amount, with_percentage

NAMES, SIZES = ["Coal", "Wind", "Solar", "Nuclear", "Hydro"], [34, 22, 9, 20, 15]
CLOCKWISE = dict(startangle=90, counterclock=False)


def codes(chart):
    return {doubt.code for doubt in chart.doubts}


def slices(chart):
    (series,) = chart.series
    assert series.mark == "pie"
    return dict(series.points)


def expected(slack=0.3):
    return pytest.approx(dict(zip(NAMES, SIZES, strict=True)), abs=slack)


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"autopct": "%.0f%%"},
        {"wedgeprops": {"width": 0.4, "edgecolor": "white", "linewidth": 2}},
        {"autopct": "%.1f%%", "wedgeprops": {"edgecolor": "black"}},
        {"autopct": "%.1f%%", "explode": [0.1, 0, 0, 0, 0]},
        {"autopct": "%.1f%%", "shadow": True},
    ],
    ids=["plain", "values", "donut", "outlined", "exploded", "shadow"],
)
def test_slices_are_read_clockwise_from_the_top(style):
    chart = read(lambda axes: axes.pie(SIZES, labels=NAMES, **CLOCKWISE, **style))
    assert (list(slices(chart)), slices(chart)) == (NAMES, expected())
    assert (chart.status, chart.series[0].printed) == ("verified", tuple(SIZES) if "autopct" in style else None)


def test_a_legend_names_the_slices_by_their_colours():
    def draw(axes):
        axes.legend(axes.pie(SIZES, startangle=40)[0], NAMES, loc="center left", bbox_to_anchor=(1, 0.5))
        axes.set_title("Power by source")

    chart = read(draw)
    assert (slices(chart), chart.title, chart.status) == (expected(), "Power by source", "verified")


def test_counts_are_values_where_they_are_in_proportion_and_names_where_they_are_not():
    labels = [f"{name} {7 * size}" for name, size in zip(NAMES, SIZES, strict=True)]
    counted = read(lambda axes: axes.pie(SIZES, labels=labels, **CLOCKWISE))
    assert (slices(counted), counted.series[0].printed) == (expected(), tuple(7 * size for size in SIZES))
    wards = [f"Ward {number}" for number in (11, 12, 13, 14, 15)]
    assert list(slices(read(lambda axes: axes.pie(SIZES, labels=wards, **CLOCKWISE)))) == wards


def test_a_slice_that_contradicts_its_number_keeps_its_drawn_share():
    labels = [f"{name} {size}%" for name, size in zip(NAMES, [44, 12, 9, 20, 15], strict=True)]
    chart = read(lambda axes: axes.pie(SIZES, labels=labels, **CLOCKWISE))
    assert (slices(chart), codes(chart), chart.status) == (expected(), {"printed_value"}, "review")


def test_two_slices_of_one_colour_are_not_verified_as_one():
    colors = ["C0", "C1", "C1", "C2", "C3"]
    assert (
        read(lambda axes: axes.pie(SIZES, labels=NAMES, colors=colors, wedgeprops={"antialiased": False})).status
        == "review"
    )


def test_thin_slices_whose_colours_lie_between_their_neighbours_are_kept():
    colors, sizes = ["#dedbc8", "#b8c0c0", "#90a5ab", "#456a83"], [65, 2, 2, 31]
    image = picture(lambda axes: axes.pie(sizes, colors=colors, radius=0.5, **CLOCKWISE))
    (fit,) = find_pies(np.array(image), np.full(3, 255.0))
    assert sorted(100 * fit.disc.shares) == pytest.approx(sorted(sizes), abs=0.4)


def test_nested_rings_and_uneven_radii_are_not_verified():
    def nested(axes):
        axes.pie(SIZES, labels=NAMES, wedgeprops={"width": 0.3})
        axes.pie([50, 30, 20], radius=0.7, colors=["C6", "C8", "C9"], wedgeprops={"width": 0.3})

    def uneven(axes):
        for wedge, radius in zip(axes.pie(SIZES, labels=NAMES)[0], [1, 0.85, 1, 0.8, 1], strict=True):
            wedge.set_radius(radius)

    assert not [chart for draw in (nested, uneven) for chart in extract(picture(draw)).charts if not chart.doubts]


def test_a_colour_wheel_is_no_chart():
    wheel = picture(lambda axes: axes.pie([1] * 12, colors=colormaps["hsv"](np.arange(12) / 12)))
    assert not any(series.points for chart in extract(wheel).charts for series in chart.series)


def test_a_pie_beside_a_bar_chart_in_a_pdf():
    figure, file = Figure(figsize=(9, 4), layout="tight"), io.BytesIO()
    left, right = figure.subplots(1, 2)
    left.pie(SIZES, labels=NAMES, **CLOCKWISE)
    right.bar(NAMES, SIZES)
    figure.savefig(file, format="pdf")
    result = extract(file.getvalue())
    pie, bars = Result.from_json(result.to_json()).charts
    assert (slices(pie), bars.series[0].mark) == (expected(), "bar")


def test_a_pie_without_words_is_read_when_it_is_said_to_be_one():
    (chart,) = extract(picture(lambda axes: axes.pie(SIZES, **CLOCKWISE)), hints=Hints(kind="pie")).charts
    assert [share for _, share in chart.series[0].points] == pytest.approx(SIZES, abs=0.3)


def test_another_kind_can_be_given():
    image = picture(lambda axes: axes.pie(SIZES, labels=NAMES))
    assert "pie" not in [one.mark for chart in extract(image, hints=Hints(kind="bars")).charts for one in chart.series]


@settings(max_examples=20)
@given(st.lists(st.integers(2, 20), min_size=2, max_size=8), st.floats(0, 0.99), st.sampled_from([0, 0.4, 0.7]))
def test_a_drawn_disc_is_measured_again(sizes, start, hole):
    shares, colors = np.divide(sizes, sum(sizes)), colormaps["tab10"](range(len(sizes)), bytes=True)[:, :3]
    wedges = map(Wedge, (start + np.cumsum(shares) - shares) % 1, shares, colors)
    disc = Disc(np.array([170.0, 150.0]), np.full(2, 120.0), hole, tuple(wedges))
    places = np.dstack(np.meshgrid(np.arange(340), np.arange(300))) + 0.5
    image = np.vstack([colors, [[255] * 3]]).astype(np.uint8)[disc.owners(places)]
    (fit,) = find_pies(image, np.full(3, 255.0))
    found = {tuple(wedge.color): wedge.share for wedge in fit.disc.wedges}
    assert found == pytest.approx(dict(zip(map(tuple, colors), shares, strict=True)), abs=0.003)


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("Coal 12.5%", ("Coal", 12.5, 0.1)),
        ("Coal: 12,5 %", ("Coal", 12.5, 0.1)),
        ("31% Yes, often", ("Yes, often", 31, 1)),
        ("• Wind (7%)", ("Wind", 7, 1)),
        ("Transport 11...", ("Transport", None, 1)),
        ("0%", ("", 0, 0.1)),
        ("", ("", None, 1)),
    ],
)
def test_a_label_is_parted_from_its_percentage(text, wording):
    assert with_percentage(text) == pytest.approx(Wording(*wording))


@pytest.mark.parametrize(
    ("text", "name", "number"),
    [("Coal 1,250", "Coal", 1250), ("Wind (n=12)", "Wind", 12), ("Gas $3.5M", "Gas", 3.5e6), ("CO2", "CO2", None)],
)
def test_a_label_is_parted_from_its_amount(text, name, number):
    assert with_amount(text)[:2] == (name, number)
