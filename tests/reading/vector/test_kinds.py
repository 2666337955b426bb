"""Each kind of chart, from a PDF and from an SVG."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from matplotlib.cbook import boxplot_stats
from reading.vector.drawn import charts_of, heights, read, saved

X = np.arange(1.0, 9)
RISING = np.array([12.3, 19.0, 24.7, 38.2, 45.5, 61.1, 66.6, 80.4])
GROUPS = [np.r_[np.random.default_rng(n).normal(10 + 3 * n, 2, 15), 30 + n] for n in range(3)]
NAMES = ["Ash", "Elm", "Oak"]


def close(values, slack=0.02):
    return pytest.approx(np.array(values, float), abs=slack)


@pytest.fixture(params=["pdf", "svg"])
def form(request):
    return request.param


def test_bars_with_a_line_on_a_second_axis(form):
    def draw(axes):
        axes.bar(NAMES, [30, 52, 41], color="tan", label="Rain")
        axes.set_ylabel("Rain (mm)")
        twin = axes.twinx()
        twin.plot(NAMES, [3.1, 7.5, 5.2], "ro-", label="Heat")
        twin.set(ylabel="Heat (°C)", ylim=(0, 10))
        axes.figure.legend(loc=(0.16, 0.78))

    chart = read(draw, form)
    bars, line = chart.series
    assert (bars.name, bars.mark, line.name, line.mark, line.axis) == ("Rain", "bar", "Heat", "line+marker", "y2")
    assert (heights(bars), heights(line), chart.status) == (close([30, 52, 41]), close([3.1, 7.5, 5.2]), "verified")


def test_two_hundred_bars(form):
    values = np.random.default_rng(0).uniform(0.3, 90, 200)
    (series,) = read(lambda axes: axes.bar(np.arange(200), values), form).series
    assert heights(series) == close(values)


def test_white_and_hatched_bars_with_error_bars(form):
    def draw(axes):
        for index, hatch in enumerate(["", "///", "xx"]):
            places, look = np.arange(3) + 0.27 * (index - 1), {"color": "w", "edgecolor": "k", "hatch": hatch}
            axes.bar(places, RISING[index::2][:3], 0.27, yerr=2, capsize=3, label=NAMES[index], **look)
        axes.set_xticks(range(3), ["North", "East", "South"])
        axes.legend()

    chart = read(draw, form)
    assert [series.name for series in chart.series] == NAMES
    for index, series in enumerate(chart.series):
        assert np.array(series.y_errors) == close(RISING[index::2][:3, None] + [-2, 2])


@pytest.mark.parametrize("stack", ["bar", "barh"])
def test_stacked_bars(stack):
    def draw(axes):
        getattr(axes, stack)(NAMES, RISING[:3], label="Old")
        axes.yaxis.set_inverted(stack == "barh")
        getattr(axes, stack)(NAMES, RISING[3:6], 0.8, RISING[:3], label="New")
        axes.legend()

    assert np.array([heights(series) for series in read(draw).series]) == close([RISING[:3], RISING[3:6]])


def test_stacked_areas_give_their_own_heights(form):
    def draw(axes):
        axes.stackplot(X, RISING, RISING[::-1] / 2, labels=NAMES[:2])
        axes.legend(loc="upper left")

    chart = read(draw, form)
    assert [(series.name, series.mark) for series in chart.series] == [("Ash", "area"), ("Elm", "area")]
    assert np.array([heights(series) for series in chart.series]) == close([RISING, RISING[::-1] / 2])


@pytest.mark.parametrize("look", [{}, {"patch_artist": True, "notch": True}, {"orientation": "horizontal"}])
def test_boxes_with_outliers(form, look):
    def draw(axes):
        axes.boxplot(GROUPS, tick_labels=NAMES, **look)
        axes.yaxis.set_inverted("orientation" in look)

    chart = read(draw, form)
    (series,), stats = chart.series, boxplot_stats(GROUPS)
    assert np.array(series.boxes) == close(
        [[one[key] for key in ("whislo", "q1", "med", "q3", "whishi")] for one in stats]
    )
    assert [list(own) for own in series.outliers] == [close(sorted(one["fliers"])) for one in stats]
    assert ([x for x, _ in series.points], chart.status) == (NAMES, "verified")


def test_violins_with_a_median(form):
    def draw(axes):
        axes.violinplot(GROUPS, showmedians=True)
        axes.set_xticks([1, 2, 3], NAMES)

    (series,) = read(draw, form).series
    assert (series.mark, heights(series)) == ("box", close(np.median(GROUPS, axis=1)))


@pytest.mark.parametrize("summary", ["bar", "line", None])
def test_single_observations(form, summary):
    def draw(axes):
        for index, group in enumerate(GROUPS):
            axes.plot(index + np.linspace(-0.15, 0.15, len(group)), group, "ko", ms=3)
            if summary == "bar":
                axes.bar(index, group.mean(), color="tan")
            elif summary == "line":
                axes.hlines(group.mean(), index - 0.3, index + 0.3, "k")
        axes.set_xticks(range(3), NAMES)

    (series,) = read(draw, form).series
    assert (heights(series), np.array(series.samples)) == (close(np.mean(GROUPS, axis=1)), close(np.sort(GROUPS)))


def test_a_forest_plot(form):
    studies, ratios = ["Chen 1999", "Ito 2003", "Rossi 2004"], np.array([0.6, 1.3, 0.9])

    def draw(axes):
        axes.hlines([3, 2, 1], ratios - 0.3, ratios + 0.5, "k")
        axes.scatter(ratios, [3, 2, 1], [30, 120, 60], "k", marker="s")
        axes.fill([0.7, 0.85, 1.1, 0.85], [0, 0.2, 0, -0.2], "k")
        axes.axvline(1, color="k", ls=":")
        axes.set_yticks([3, 2, 1, 0], [*studies, "Total"])

    chart = read(draw, form)
    (series,) = chart.series
    assert ([x for x, _ in series.points], series.pooled, chart.status) == ([*studies, "Total"], (3,), "verified")
    assert heights(series) == close([*ratios, 0.85], 0.002)
    assert np.array(series.y_errors) == close([*(ratios[:, None] + [-0.3, 0.5]), (0.7, 1.1)], 0.002)


def test_survival_curves_with_censor_marks_and_numbers_at_risk(form):
    times = np.array([0, 2, 5, 7, 11, 14, 20.0])

    def draw(axes):
        for row, (name, counts) in enumerate({"Drug": (40, 31, 12), "Placebo": (38, 20, 5)}.items()):
            shares = 1 - np.array([0, 1, 2, 3, 4, 5, 5]) * (0.08 + 0.07 * row)
            (line,) = axes.step(times, shares, where="post", label=name)
            axes.plot([3, 9 + row], shares[[1, 3]], "|", color=line.get_color())
            for x, word in zip((-3.5, 0, 10, 20), (name, *counts), strict=True):
                axes.text(x, -0.25 - 0.08 * row, word, ha="center")
        axes.set(ylim=(0, 1.05), xticks=[0, 10, 20], xlabel="Months")
        axes.legend()

    chart = read(draw, form)
    drug, placebo = chart.series
    assert (drug.censored, placebo.censored, chart.status) == (close([3, 9]), close([3, 10]), "verified")
    assert (drug.at_risk, placebo.at_risk) == (((0, 40), (10, 31), (20, 12)), ((0, 38), (10, 20), (20, 5)))


def test_a_band_round_a_line(form):
    def draw(axes):
        axes.plot(X, RISING)
        axes.fill_between(X, RISING - 4, RISING + 7, alpha=0.3)

    (series,) = read(draw, form).series
    assert np.array(series.y_errors) == close(RISING[:, None] + [-4, 7])


def test_error_bars_both_ways_on_series_that_overlap(form):
    def draw(axes):
        axes.errorbar(X, RISING, 9, 0.2, "ko", capsize=3)
        axes.errorbar(X, RISING - 5, [RISING / 10, RISING / 5], fmt="rs-", mfc="w")

    upper, lower = read(draw, form).series
    assert (np.array(upper.x_errors), np.array(upper.y_errors)) == (
        close(X[:, None] + [-0.2, 0.2]),
        close(RISING[:, None] + [-9, 9]),
    )
    assert np.array(lower.y_errors) == close(RISING[:, None] * [0.9, 1.2] - 5)


def test_a_short_line_a_pale_hairline_and_a_gap(form):
    def draw(axes):
        axes.plot(X, np.where(X == 4, np.nan, RISING), label="Ash")
        axes.plot(X, RISING[::-1], color="#e8e8e8", lw=0.2, label="Elm")
        axes.plot([5, 5.4], [20, 24], label="Oak")
        axes.legend(loc="upper center")

    chart = read(draw, form)
    assert [(series.name, len(series.points)) for series in chart.series] == [("Ash", 7), ("Elm", 8), ("Oak", 2)]
    assert chart.reasons == ("Series 'Ash': its line has a gap, where no points are given.",)


def test_a_fit_is_a_guide_and_an_arrow_is_no_series(form):
    def draw(axes):
        axes.plot(X, RISING, "o")
        axes.plot(X, 9.8 * X, "k--")
        axes.annotate("Frost", (4, 40), (2, 65), arrowprops={"arrowstyle": "-|>"})

    chart = read(draw, form)
    assert ([(one.mark, one.guide) for one in chart.series], chart.status) == (
        [("scatter", False), ("line", True)],
        "verified",
    )


def test_a_shape_without_an_owner_is_a_doubt_with_its_place():
    def draw(axes):
        axes.plot(X, RISING, "o-")
        axes.fill([2, 4, 3, 4, 2], [50, 55, 62, 70, 75], "r")

    chart = read(draw)
    (doubt,) = chart.doubts
    assert (doubt.code, chart.status) == ("unexplained_ink", "review")
    assert doubt.box.right < chart.layout.area.centre[0]


def test_panels_with_shared_axes_and_an_inset():
    def draw(axes):
        figure = axes.figure
        axes.remove()
        for own, factor in zip(figure.subplots(1, 2, sharey=True), (1, 0.5), strict=True):
            own.plot(X, RISING * factor)
        own.inset_axes((0.25, 0.65, 0.5, 0.3)).plot(X, RISING / 10)

    charts = charts_of(saved(draw))
    assert sorted(heights(chart.series[0])[-1] for chart in charts) == close([8.04, 40.2, 80.4])
    assert [len(chart.series) for chart in charts] == [1, 1, 1]


@settings(max_examples=15, phases=[Phase.generate])
@given(st.permutations("osD^v<>p*+x"), st.integers(2, 6), st.booleans(), st.sampled_from(["", "-"]), st.integers(0, 99))
def test_black_markers_of_any_shapes_get_their_names_and_values(shapes, count, hollow, line, seed):
    values = np.random.default_rng(seed).uniform(1, 90, (count, len(X)))

    def draw(axes):
        for index, own in enumerate(values):
            axes.plot(X, own, f"k{shapes[index]}{line}", mfc="w" if hollow else "k", label=f"Plot {index}")
        axes.legend(loc=(1.02, 0.3))

    chart = read(draw)
    assert ([series.name for series in chart.series], chart.status) == ([f"Plot {n}" for n in range(count)], "verified")
    assert np.array([heights(series) for series in chart.series]) == close(values, 0.05)
