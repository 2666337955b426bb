"""The whole pipeline, on charts drawn here."""

import runpy

import numpy as np
import pytest
from charts import FALLING, RISING, X, picture, read, ys
from PIL import Image

from data_gen import generate
from vizextract import extract
from vizextract.evaluation.scoring import score_chart
from vizextract.evaluation.truth import Truth

LEGIBLE = dict(
    right_axis=False, steps=False, notes=0, errors=False, values=False, scan=False, text_share=0.026, tick_angle=0,
    marker_size=9.0, zoom=1.0, points=8, value_axis=True, boxes=False, loops=False, inset="none",
)  # fmt: skip


def two_series(first, second):
    def draw(axes):
        axes.plot(X, RISING, first, label="Treated", markersize=8)
        axes.plot(X, FALLING, second, label="Control", markersize=8)
        axes.legend(loc="center left")

    return draw


def test_the_example_is_read_from_every_kind_of_source(example):
    facts, image = runpy.run_path(example.with_name("draw_growth.py")), Image.open(example)
    for source in (example, str(example), example.read_bytes(), image, np.asarray(image)):
        (chart,) = extract(source).charts
        assert (chart.title, chart.x_axis.label, chart.y_axis.unit) == ("Seedling growth", "Time (days)", "cm")
        assert [series.name for series in chart.series] == list(facts["HEIGHTS"])
        for series, heights in zip(chart.series, facts["HEIGHTS"].values(), strict=True):
            assert np.array(series.points) == pytest.approx(np.column_stack([facts["DAYS"], heights]), abs=0.2)


@pytest.mark.parametrize("styles", [("ro", "bo"), ("ko", "k^"), ("ks-", "ko-")])
def test_series_differ_by_colour_or_by_shape_alone(styles):
    treated, control = read(two_series(*styles)).series
    assert (treated.name, treated.relation, control.name, control.relation) == (
        "Treated",
        "increasing",
        "Control",
        "decreasing",
    )
    assert ys(treated) + ys(control) == pytest.approx([*RISING, *FALLING], abs=0.8)


def test_black_and_grey_lines_survive_their_crossing():
    chart = read(lambda axes: (axes.plot(X, RISING, "k"), axes.plot(X, FALLING, color="0.6")))
    assert sorted(ys(series)[-1] for series in chart.series) == pytest.approx([8, 66], abs=1.5)


@pytest.mark.parametrize(("turn", "tolerance"), [(0, 0.8), (1.2, 0.9)])
def test_dark_and_skewed_pages(turn, tolerance):
    image = Image.fromarray(255 - np.asarray(picture(two_series("ro-", "bs-")))).rotate(turn, Image.BICUBIC)
    assert ys(extract(image).charts[0].series[0]) == pytest.approx(RISING, abs=tolerance)


def test_log_axes_and_multipliers():
    chart = read(lambda axes: axes.semilogy(X * 1e7, 10.0 ** (X - 9), "o"))
    assert chart.y_axis.scale == "log"
    assert np.array(chart.series[0].points) == pytest.approx(np.column_stack([X * 1e7, 10.0 ** (X - 9)]), rel=0.08)


def test_an_offset_is_added():
    chart = read(lambda axes: axes.plot(X, 5000 + RISING / 1000, "o"))
    assert ys(chart.series[0]) == pytest.approx(5000 + RISING / 1000, abs=0.001)


def test_an_inverted_axis_does_not_flip_the_relation():
    assert read(lambda axes: (axes.plot(X, RISING, "o"), axes.invert_yaxis())).series[0].relation == "increasing"


def test_stacked_bars_have_their_own_heights_and_printed_values_are_exact():
    names, low, high = ["North", "South", "East"], [12.25, 30.5, 21.75], [40.0, 18.0, 9.0]

    def draw(axes):
        axes.bar_label(axes.bar(names, low, label="Coal", color="#aaccee"), label_type="center")
        axes.bar(names, high, bottom=low, label="Wind")
        axes.legend()

    coal, wind = read(draw).series
    assert list(coal.points) == list(zip(names, low, strict=True))
    assert ys(wind) == pytest.approx(high, abs=0.5)


def test_horizontal_and_negative_bars():
    chart = read(lambda axes: (axes.barh(["Rye", "Oats", "Wheat"], [-4, 3, 9]), axes.set_xlabel("Change")))
    assert ([x for x, _ in chart.series[0].points], chart.y_axis.label) == (["Wheat", "Oats", "Rye"], "Change")
    assert ys(chart.series[0]) == pytest.approx([9, 3, -4], abs=0.15)


def test_white_bars_under_a_thick_frame():
    def draw(axes):
        axes.bar(X[:4] - 0.2, RISING[:4], 0.3, color="k", label="May")
        axes.bar(X[:4] + 0.2, FALLING[:4], 0.3, color="w", edgecolor="k", linewidth=1.5, label="June")
        axes.spines[:].set_linewidth(3)
        axes.set(xticks=X[:4], ylim=(0, 110))
        axes.legend()

    may, june = read(draw).series
    assert ys(may) + ys(june) == pytest.approx([*RISING[:4], *FALLING[:4]], abs=1.5)


def test_error_bars_are_reported_and_a_fit_is_a_guide():
    def draw(axes):
        axes.errorbar(X, FALLING, 9, fmt="o", capsize=4)
        axes.plot([1, 7], [125, 45], "k--")

    points, fit = read(draw).series
    assert np.array(points.y_errors) == pytest.approx(np.column_stack([FALLING - 9, FALLING + 9]), abs=1.2)
    assert (points.guide, fit.guide) == (False, True)


def test_a_marker_hidden_under_another_is_recovered():
    def draw(axes):
        axes.plot(X, [50, 44, 37, 31, 24, 15, 9], "ro-")
        axes.plot(X, [50, 58, 66, 71, 80, 88, 95], "bo-")

    assert [ys(series)[0] for series in read(draw).series] == pytest.approx([50, 50], abs=0.8)


def test_a_second_axis_follows_its_colour():
    def draw(axes):
        axes.plot(X, RISING, "ko-")
        right = axes.twinx()
        right.plot(X, FALLING * 100, "rs-")
        right.tick_params(colors="r")

    firsts = {series.axis: ys(series)[0] for series in read(draw).series}
    assert firsts == pytest.approx({"y": 12, "y2": 8500}, rel=0.04)


@pytest.mark.parametrize("angle", [90, -90, 45])
def test_turned_tick_labels(angle):
    chart = read(lambda axes: (axes.plot(X + 2003, RISING, "o-"), axes.tick_params("x", rotation=angle, labelsize=8)))
    assert [x for x, _ in chart.series[0].points] == pytest.approx(X + 2003, abs=0.1)


def test_a_level_line_is_neutral():
    chart = read(lambda axes: (axes.plot(X, RISING), axes.plot(X, [30.3] * 7, "--")))
    assert sorted(series.relation for series in chart.series) == ["increasing", "neutral"]


def test_a_second_axis_without_ticks_is_never_verified():
    def draw(axes):
        axes.plot(X, RISING, "ko-")
        axes.set_ylabel("Rainfall (mm)")
        right = axes.twinx()
        right.plot(X, FALLING * 100, "rs-")
        right.set(yticks=[], ylabel="Number of visitors")

    assert read(draw).status == "review"


def test_without_readable_tick_values_there_is_a_relation_but_no_number():
    chart = read(lambda axes: (axes.plot(X, RISING, "o-"), axes.set_yticks([20, 40, 60], ["low", "mid", "high"])))
    assert (chart.status, chart.series[0].points, chart.series[0].relation) == ("uncalibrated", (), "increasing")
    assert "y axis" in chart.reasons[0]


def test_a_cloud_has_a_relation_but_is_not_verified():
    points = np.random.default_rng(0).multivariate_normal([0, 0], [[1, -0.7], [-0.7, 1]], 1000)
    chart = read(lambda axes: axes.scatter(*points.T))
    assert (chart.status, chart.series[0].relation) == ("review", "decreasing")
    assert "too dense" in " ".join(chart.reasons)


def test_a_label_that_contradicts_its_bar_is_reported():
    chart = read(lambda axes: axes.bar_label(axes.bar(["Ash", "Elm", "Oak"], [20, 35, 50]), ["20", "65", "50"]))
    assert chart.status == "review" and "labelled 65" in " ".join(chart.reasons)


def test_panels_are_charts_in_reading_order():
    halves = [np.asarray(picture(lambda axes, y=y: axes.plot(X, y, "o-"))) for y in (RISING, FALLING)]
    assert [chart.series[0].relation for chart in extract(np.hstack(halves)).charts] == ["increasing", "decreasing"]


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (300, 400)])
def test_blank_and_noisy_images_give_no_numbers(shape):
    for image in (np.full(shape, 255, np.uint8), np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)):
        assert not any(series.points for chart in extract(image).charts for series in chart.series)


def test_a_heat_map_with_axes_gives_no_numbers():
    heat = np.add.outer(np.linspace(0, 1, 50), np.linspace(0, 0.1, 50))
    charts = extract(picture(lambda axes: axes.imshow(heat, "jet", aspect="auto"))).charts
    assert not any(series.points for chart in charts for series in chart.series)


def test_generated_non_charts_are_never_verified_and_seldom_give_numbers():
    charts = [chart for seed in range(16) for chart in extract(generate(seed, content="other").image).charts]
    assert not any(chart.status == "verified" for chart in charts)
    assert sum(any(series.points for series in chart.series) for chart in charts) <= 2


@pytest.mark.parametrize(("kind", "floor"), [("bar", 0.65), ("line", 0.75), ("line+marker", 0.85), ("scatter", 0.8)])
def test_accuracy_floors_on_fresh_charts(kind, floor):
    scores, trusted = [], []
    for seed in range(20):
        figure = generate(seed, content="chart", kind=kind, series=1 + seed % 3, **LEGIBLE)
        chart = next(iter(extract(figure.image).charts), None)
        scores.append(score_chart(chart, Truth.from_dict(figure.labels.charts[0])))
        trusted += [scores[-1].get("point_f1") >= 0.8] if chart and chart.status == "verified" else []
    assert np.mean([result.get("series_no_ocr") for result in scores]) >= floor
    assert np.mean([result.get("point_f1") for result in scores]) >= floor
    assert trusted and all(trusted)
