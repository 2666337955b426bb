from dataclasses import replace

import numpy as np
import pytest
from export.built import BARS, CHARTS, FEET, KINDS, TIPS, chart, series
from export.kinds import MORE_CHARTS
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

ERRORS = ((8.0, 12.0), (None, 22.0), (28.0, None))


def bars(errors=ERRORS, samples=None, **caption):
    return chart(series(BARS, TIPS, "bar", None, y_errors=errors, samples=samples), x=KINDS, **caption)


@pytest.mark.parametrize(
    ("meaning", "method", "sd"),
    [
        ("SD", "SD", 2),
        ("s.e.m.", "SEM", 6),
        ("2 SEM", "2 SEM", 3),
        ("CI95", "95% CI", 6 / 2.306),
        ("90% CI", "90% CI", 6 / 1.8595),
    ],
)
def test_error_bars_of_one_or_two_arms_become_an_sd(table, meaning, method, sd):
    for frame, said in (
        table("groups", bars(), error_bars=meaning, n=9),
        table("groups", bars(error_bars=meaning, sample_size="9")),
    ):
        assert list(frame["group"]) == ["Oak", "Group 2", "007"] and list(frame["mean"]) == [10, 20, 30] and not said
        assert list(frame["sd"]) == pytest.approx([sd] * 3, rel=1e-4) and set(frame["method"]) == {method}


@pytest.mark.parametrize(
    ("caption", "remedy"),
    [
        ({"sample_size": "9"}, "--error-bars"),
        ({"error_bars": "SD or SEM", "sample_size": "9"}, "--error-bars"),
        ({"error_bars": "CI", "sample_size": "9"}, "--error-bars"),
        ({"error_bars": "IQR", "sample_size": "9"}, "--error-bars"),
        ({"error_bars": "SEM"}, "--n"),
        ({"error_bars": "SEM", "sample_size": "3–5"}, "--n"),
        ({"error_bars": "95% CI", "sample_size": "6 or 8"}, "--n"),
    ],
)
def test_nothing_is_guessed(table, caption, remedy):
    frame, said = table("groups", bars(**caption))
    assert frame["sd"].isna().all() and remedy in said and remedy in frame["note"][0]


def test_a_lopsided_or_missing_bar_gives_no_sd(table):
    frame, said = table("groups", bars(((9.0, 15.0), None, (28.0, 32.0))), error_bars="SD", n=5)
    assert list(frame["sd"].fillna(0)) == [0, 0, 2] and "unequal" in said and "No error bar" in said


def test_what_is_given_wins_over_the_caption_but_not_silently(table):
    frame, said = table("groups", bars(error_bars="SEM", sample_size="1,000"), error_bars="SD", n={"oak": 4, "Elm": 2})
    assert list(frame["sd"]) == [2] * 3 and list(frame["n"]) == [4, 1000, 1000]
    assert "caption says that the error bars are SEM" in said and "n = 1000" in said and "'Elm', which it lacks" in said


def test_sizes_go_by_order_series_or_category(table):
    assert list(table("groups", CHARTS["grouped"], n=np.arange(1, 7))[0]["n"]) == [1, 2, 3, 4, 5, 6]
    assert list(table("groups", CHARTS["grouped"], n={"A": 3, "B": 4, "B / Oak": 5})[0]["n"]) == [3, 3, 3, 5, 4, 4]
    frame, said = table("groups", CHARTS["grouped"], n=[3, 4])
    assert frame["n"].isna().all() and "2 sizes where 6" in said


def test_a_stacked_bar_s_error_is_measured_from_its_own_top(table):
    top = series(
        tuple((x, 4.0) for x, _ in BARS), TIPS - (0, 20), "bar", bases=TIPS, y_errors=((None, 15.0),) + (None,) * 2
    )
    frame, _ = table("groups", chart(top, series(BARS, TIPS, "bar", "B", bases=FEET), x=KINDS), error_bars="SD")
    assert (frame["mean"][0], frame["sd"][0]) == (4, 1)


def test_a_box_is_estimated_from_its_quartiles_and_its_outliers_are_no_observations(table):
    frame, _ = table("groups", MORE_CHARTS["outliers"], n=21)
    assert (frame["mean"][0], frame["n"][0], frame["method"][0]) == (9, 21, "box (Wan 2014)")
    assert frame["sd"][0] == pytest.approx(7 / (2 * stats.norm.ppf(15.625 / 21.25)), rel=1e-5)
    assert table("groups", MORE_CHARTS["outliers"])[0][["sd", "n"]].isna().all(axis=None)


def test_observations_come_first_unless_some_are_missing(table):
    drawn = bars(samples=((7.0, 10.0, 13.0), (19.0, 21.0), (10.0, 11.0, 12.0)), error_bars="SD", sample_size="3")
    frame, said = table("groups", drawn)
    assert frame[["mean", "sd", "n", "method"]].to_numpy().tolist() == [
        [10, 3, 3, "observations"],
        [20, 2, 3, "SD"],
        [11, 1, 3, "observations"],
    ]
    assert "is not n = 3" in frame["note"][1] and "not the mean of the observations" in said


def test_bare_dots_in_categories_are_observations(table):
    dots = series((("Oak", 1.0), ("007", 5.0), ("Oak", 3.0)), [(195, 0), (400, 0), (205, 0)], "scatter")
    assert table("groups", chart(dots, x=KINDS))[0][["mean", "n"]].to_numpy().tolist() == [[2, 2], [5, 1]]


def test_a_forest_plot_gives_estimates_without_its_diamond(table):
    frame, said = table("groups", MORE_CHARTS["forest"], error_bars="CI95", n=9)
    assert list(frame["y_high"]) == [20, 200] and frame["sd"].isna().all() and "pooled" in said


def test_guides_and_curves_are_no_groups(table):
    frame, said = table(
        "groups", replace(CHARTS["line"], series=(*CHARTS["line"].series, series(mark="line", name="C")))
    )
    assert set(frame["series"]) == {"A"} and "No rows for 'C'" in said


@given(st.lists(st.integers(0, 500), min_size=2, max_size=30), st.sampled_from(["SD", "SEM", "CI95"]))
def test_any_sample_s_sd_comes_back_from_its_error_bar(table, values, meaning):
    mean, sd, n = float(np.mean(values)), np.std(values, ddof=1), len(values)
    arm = sd * {"SD": 1, "SEM": n**-0.5, "CI95": stats.t.ppf(0.975, n - 1) * n**-0.5}[meaning]
    drawn = chart(series((("Oak", mean),), [], "bar", y_errors=((mean - arm, mean + arm),)), x=KINDS)
    assert table("groups", drawn, error_bars=meaning, n=n)[0]["sd"][0] == pytest.approx(sd, rel=1e-4)


def test_a_median_alone_is_not_called_a_mean(table):
    frame, said = table("groups", chart(series(BARS, TIPS, "box"), x=KINDS), n=9)
    assert frame["mean"].isna().all() and "Only its median, 20," in said
