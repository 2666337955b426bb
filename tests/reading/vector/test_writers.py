"""Vector PDFs, whose text and coordinates are taken from the document."""

import io
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from vizextract import extract

X = np.array([1.0, 2.1, 2.9, 4.05, 5.2, 6.0, 7.3])
RISING = np.array([12.34, 19.01, 24.77, 38.2, 45.55, 61.09, 66.6])
FALLING = np.array([85.15, 78.4, 70.03, 54.87, 31.31, 22.22, 8.9])
EXACT = 0.0005  # of the range


def pdf(draw, **settings):
    figure, file = Figure(figsize=(5, 3.6), layout="tight"), io.BytesIO()
    with rc_context(settings):
        draw(figure.subplots())
        figure.savefig(file, format="pdf")
    return file.getvalue()


def read(draw, **settings):
    (chart,) = extract(pdf(draw, **settings)).charts
    return chart


def assert_exact(series, x, y):
    assert np.array(series.points)[:, 0] == pytest.approx(x, abs=EXACT * np.ptp(x))
    assert np.array(series.points)[:, 1] == pytest.approx(y, abs=EXACT * np.ptp(y))


@pytest.mark.parametrize("styles", [("o-", "s-"), ("k^", "k+"), ("k-", "k--")])
def test_matplotlib(styles):
    def draw(axes):
        axes.plot(X, RISING, styles[0], label="Illinois")
        axes.plot(X, FALLING, styles[1], label="Iowa")
        axes.legend(loc="center left")

    chart = read(draw)
    assert ([series.name for series in chart.series], chart.status) == (["Illinois", "Iowa"], "verified")
    assert_exact(chart.series[0], X, RISING)
    assert_exact(chart.series[1], X, FALLING)


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="the program gnuplot is not installed")
@pytest.mark.parametrize("style", ["linespoints pt 8", "points pt 7", "points pt 3", "lines"])
def test_gnuplot(style):
    rows = "\n".join(f"{x} {y}" for x, y in zip(X, RISING, strict=True))
    script = f"set term pdfcairo; set xrange [0:8]; set key left; plot '-' with {style} title 'Wells'\n{rows}\ne\n"
    (chart,) = extract(subprocess.check_output("gnuplot", input=script.encode())).charts
    assert [series.name for series in chart.series] == ["Wells"]
    assert_exact(chart.series[0], X, RISING)


def test_bars_and_their_error_bars():
    heights = np.array([12.34, -5.67, 24.77])
    (series,) = read(lambda axes: axes.bar(["Ash", "Elm", "Oak"], heights, yerr=3.21, capsize=5)).series
    assert [y for _, y in series.points] == pytest.approx(heights, abs=EXACT * 30)
    assert np.array(series.y_errors) == pytest.approx(heights[:, None] + [-3.21, 3.21], abs=EXACT * 30)


@pytest.mark.parametrize("font", [3, 42])
def test_exponents_minus_signs_and_greek(font):
    def draw(axes):
        axes.semilogy(X - 5, 10 ** (-RISING / 10), "o")
        axes.set(xlabel="Δt (µs)", ylabel="CO$_2$ flux (m$^2$)")

    chart = read(draw, **{"pdf.fonttype": font})
    x, y = np.array(chart.series[0].points).T
    assert (x, np.log10(y)) == (pytest.approx(X - 5, abs=0.003), pytest.approx(-RISING / 10, abs=0.003))
    assert chart.y_axis.label == "CO₂ flux (m²)"


def test_markers_buried_in_a_cloud_are_all_there():
    points = np.random.default_rng(0).normal(size=(600, 2))
    (series,) = read(lambda axes: axes.scatter(*points.T)).series
    assert_exact(series, *points[np.argsort(points[:, 0])].T)


def test_markers_on_a_loop_keep_their_order_and_exponents_may_be_fractions():
    x, y = np.cos(np.arange(9) * 0.65), 10 ** (2 + np.sin(np.arange(9) * 0.65))

    def draw(axes):
        axes.semilogy(x, y, "o-")
        axes.set_yticks(10 ** np.arange(1, 3.1, 0.5), [f"$10^{{{power}}}$" for power in np.arange(1, 3.1, 0.5)])

    assert np.array(read(draw).series[0].points) == pytest.approx(np.column_stack([x, y]), rel=0.002, abs=0.001)
