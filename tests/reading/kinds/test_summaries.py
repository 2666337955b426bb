"""The charts of experiments and trials, areas, and bars with a line."""

import numpy as np
import pytest
from charts import FALLING, RISING, X, read, ys

NAMES, MEANS = ["Control", "Low", "High"], np.array([3.0, 5.5, 4.2])
SPREAD = np.array([-1.1, -0.6, -0.25, 0.3, 0.7, 0.95])
JITTER = np.array([-0.1, 0.12, -0.16, 0.08, -0.07, 0.15])


@pytest.mark.parametrize("look", [dict(color="white"), dict(color="white", hatch="//"), dict(color="lightgrey")])
def test_pale_bars_with_error_bars_and_letters(look):
    def draw(axes):
        axes.bar(NAMES, MEANS, 0.6, yerr=0.4, capsize=6, edgecolor="k", **look)
        axes.set_ylim(0, 8)
        for place, (mean, letter) in enumerate(zip(MEANS, ["a", "b", "ab"], strict=True)):
            axes.text(place, mean + 0.55, letter, ha="center", fontsize=12)

    (series,) = read(draw).series
    assert ys(series) == pytest.approx(MEANS, abs=0.06)
    assert [high for _, high in series.y_errors] == pytest.approx(MEANS + 0.4, abs=0.06)


def test_bars_with_a_line():
    def draw(axes):
        axes.bar(list("ABCDEFG"), FALLING, color="lightsteelblue", label="Sales")
        axes.plot(RISING + 30, "o-", color="firebrick", label="Target")
        axes.legend(loc="upper center")

    found = {series.name: series for series in read(draw).series}
    assert ys(found["Sales"]) == pytest.approx(FALLING, abs=1) and found["Sales"].mark == "bar"
    assert ys(found["Target"]) == pytest.approx(RISING + 30, abs=1)


def test_stacked_areas_give_their_own_heights():
    def draw(axes):
        axes.stackplot(X, RISING, FALLING, RISING / 2 + 10, labels=["Coal", "Gas", "Wind"])
        axes.set_ylim(0, 170)
        axes.legend(loc="upper left")

    found = {series.name: np.interp(X, *np.transpose(series.points)) for series in read(draw).series}
    assert found["Gas"] == pytest.approx(FALLING, abs=2) and found["Wind"] == pytest.approx(RISING / 2 + 10, abs=2)


def test_observations_round_a_mean_line():
    def draw(axes):
        for place, mean in enumerate(MEANS):
            axes.plot(place + JITTER, mean + SPREAD, "o", color="teal")
            axes.plot([place - 0.3, place + 0.3], [mean, mean], color="k", linewidth=2)
        axes.set(xticks=range(3), xticklabels=NAMES, ylim=(0, 8), xlim=(-0.6, 2.6))

    (series,) = read(draw).series
    assert ys(series) == pytest.approx(MEANS, abs=0.08)
    assert np.array(series.samples) == pytest.approx(MEANS[:, None] + SPREAD, abs=0.08)


def test_a_box_s_outliers():
    groups = [[*np.linspace(mean - 1, mean + 1, 15), mean + 3] for mean in MEANS]
    (series,) = read(lambda axes: axes.boxplot(groups, tick_labels=NAMES, widths=0.5)).series
    assert np.array(series.outliers) == pytest.approx(MEANS[:, None] + 3, abs=0.08)


def test_a_forest_plot_s_rows():
    estimates, studies = np.array([0.4, -0.2, 0.9, 0.1, 0.5]), ["Lee", "Novak", "Smith", "Rossi", "Chen"]

    def draw(axes):
        axes.errorbar(estimates, range(5), xerr=0.35, fmt="s", color="k", capsize=3)
        axes.set(yticks=range(5), yticklabels=studies, ylim=(4.6, -0.6))

    (series,) = read(draw).series
    assert [name for name, _ in series.points] == studies
    assert np.array(series.y_errors) == pytest.approx(estimates[:, None] + (-0.35, 0.35), abs=0.02)


def test_a_survival_curve_never_turns_back_and_has_its_censor_marks():
    times, shares = [0, 4, 9, 15, 22, 30, 40], [1, 0.9, 0.78, 0.6, 0.5, 0.35, 0.35]

    def draw(axes):
        axes.step(times, shares, where="post")
        axes.plot([12, 26, 35], [0.78, 0.5, 0.35], "|", color="C0", markersize=9, markeredgewidth=1.5)
        axes.set_ylim(0, 1.05)

    (series,) = read(draw).series
    assert (np.diff(ys(series)) <= 0).all() and series.censored == pytest.approx([12, 26, 35], abs=0.3)


def test_a_band_gives_error_bars():
    def draw(axes):
        axes.plot(X, RISING)
        axes.fill_between(X, RISING - 8, RISING + 8, alpha=0.25, linewidth=0)

    (series,) = read(draw).series
    assert np.median(np.diff(series.y_errors)) == pytest.approx(16, abs=1)
