import io

import numpy as np
import pytest
from charts import picture, read
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import colormaps
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from vizextract import Hints, Result, extract
from vizextract.geometry import Box
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.kinds.cells.colour_bar import bare_bar
from vizextract.reading.kinds.cells.edges import cell_edges
from vizextract.reading.kinds.cells.heat_map import odd_labels
from vizextract.reading.kinds.cells.panels import _short_of
from vizextract.reading.layout.panel import Panel
from vizextract.reading.text.reader import Reading

COLUMNS, ROWS = ["Jan", "Feb", "Mar", "Apr", "May"], ["Oslo", "Bern", "Lyon", "Porto"]
VALUES = np.random.default_rng(3).uniform(5, 95, (4, 5)).round(1)


def table(axes, values=VALUES, printed=None, bar=True, orientation="vertical", **style):
    image = axes.imshow(values, aspect="auto", **style)
    axes.set_xticks(range(5), COLUMNS)
    axes.set_yticks(range(4), ROWS)
    for (row, column), value in np.ndenumerate(printed) if printed is not None else ():
        dark = sum(image.to_rgba(values[row, column])[:3]) < 1.5
        axes.text(column, row, f"{value:.1f}", ha="center", va="center", color="white" if dark else "black")
    if bar:
        axes.figure.colorbar(image, label="Rain (mm)", orientation=orientation)


def grid(chart):
    (series,) = chart.series
    assert (series.mark, series.points) == ("cell", tuple((x, y) for y in ROWS for x in COLUMNS))
    return np.reshape(series.z, (4, 5))


def codes(chart):
    return {doubt.code for doubt in chart.doubts}


@pytest.mark.parametrize(
    "style", [{}, {"cmap": "RdBu"}, {"cmap": "jet", "orientation": "horizontal"}, {"cmap": "Blues"}], ids=str
)
def test_cells_are_read_through_the_colour_bar(style):
    chart = read(lambda axes: table(axes, **style))
    assert grid(chart) == pytest.approx(VALUES, abs=1)
    assert (chart.status, chart.z_axis.label, chart.z_axis.unit, chart.y2_axis) == ("verified", "Rain (mm)", "mm", None)


@pytest.mark.parametrize(
    ("labels", "odd"), [("QI Q2 Q3 Q4", ["QI"]), ("A B B", ["B", "B"]), ("S1 S2 S10 Control", []), ("Oslo Bern", [])]
)
def test_labels_that_may_be_misread_are_found(labels, odd):
    ticks = [Tick(0.0, (Reading(text, 0.9),)) for text in labels.split()]
    assert [tick.text for tick in odd_labels(ticks)] == odd


def test_a_log_colour_bar():
    values = 10 ** (VALUES / 20)
    chart = read(lambda axes: table(axes, values, norm=LogNorm()))
    assert (grid(chart), chart.z_axis.scale) == (pytest.approx(values, rel=0.08), "log")


def test_printed_numbers_are_given_where_the_colours_agree():
    chart = read(lambda axes: table(axes, printed=VALUES))
    assert (grid(chart).tolist(), chart.status) == (VALUES.tolist(), "verified")


def test_a_cell_that_contradicts_its_number_keeps_its_colour_and_is_doubted():
    printed = VALUES.copy()
    printed[1, 2] += 30
    chart = read(lambda axes: table(axes, printed=printed))
    assert (grid(chart), codes(chart)) == (pytest.approx(VALUES, abs=1), {"printed_value"})
    assert chart.doubts[0].box.contains(chart.series[0].pixels[7])


def test_a_missing_cell_is_left_out_and_one_of_a_foreign_colour_has_no_value():
    values = VALUES.copy()
    values[2, 1] = np.nan
    assert ("Feb", "Lyon") not in read(lambda axes: table(axes, values)).series[0].points
    chart = read(lambda axes: table(axes, values, cmap=colormaps["viridis"].with_extremes(bad="red")))
    assert (grid(chart)[2, 1], codes(chart)) == (None, {"off_ramp"})


def test_a_bar_of_few_steps_is_not_verified():
    assert codes(read(lambda axes: table(axes, cmap=colormaps["viridis"].resampled(5)))) == {"vague_color"}


def test_without_a_colour_bar_only_printed_numbers_are_given():
    hints = Hints(kind="heatmap")
    (bare,) = extract(picture(lambda axes: table(axes, bar=False)), hints=hints).charts
    assert (bare.status, bare.series, codes(bare)) == ("uncalibrated", (), {"no_colour_bar"})
    (chart,) = extract(picture(lambda axes: table(axes, printed=VALUES, bar=False)), hints=hints).charts
    assert (grid(chart).tolist(), chart.status) == (VALUES.tolist(), "review")


def test_a_smooth_map_is_sampled_on_an_even_grid():
    def field(x, y):
        return 50 + 20 * np.sin(x / 8) + 10 * np.cos(y)

    def draw(axes):
        x, y = np.meshgrid(np.linspace(0, 40, 300), np.linspace(-2, 4, 300))
        axes.figure.colorbar(axes.imshow(field(x, y), extent=(0, 40, -2, 4), origin="lower", aspect="auto"))

    chart = read(draw)
    (series,) = chart.series
    assert np.array(series.z) == pytest.approx(field(*np.transpose(series.points)), abs=1)
    assert (len(series.z), chart.status) == (64 * 64, "verified")


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_a_vector_file_is_read_and_stored(form):
    figure, file = Figure(layout="tight"), io.BytesIO()
    table(figure.subplots())
    figure.savefig(file, format=form)
    (chart,) = Result.from_json(extract(file.getvalue()).to_json()).charts
    assert grid(chart) == pytest.approx(VALUES, abs=1)


def test_markers_coloured_by_value_are_one_series_with_z():
    x, y, z = np.arange(1, 21), VALUES.ravel(), VALUES.ravel()[::-1] / 10
    chart = read(lambda axes: axes.figure.colorbar(axes.scatter(x, y, c=z, s=80), label="Depth"))
    (series,) = chart.series
    assert np.array(series.points) == pytest.approx(np.column_stack([x, y]), abs=0.5)
    assert (series.z, chart.z_axis.label, chart.y2_axis) == (pytest.approx(z, abs=0.15), "Depth", None)


def test_a_colour_bar_is_cut_from_a_plot_area_that_has_taken_it_in():
    image = colormaps["viridis"](np.linspace(0, 1, 300), bytes=True)[:, None, :3].repeat(500, axis=1)
    area, nowhere = Box(40, 0, 480, 300), np.empty((0, 2))
    panel = Panel(area, area, (), nowhere, nowhere, (), nowhere)
    assert _short_of(panel, [bare_bar(image, Box(460, 0, 480, 300))]).area == Box(40, 0, 450, 300)
    assert _short_of(panel, [bare_bar(image, Box(100, 0, 120, 300))]).area == area


@settings(max_examples=25)
@given(st.sampled_from(["viridis", "jet", "coolwarm", "hot", "gray"]), st.floats(0.02, 0.98), st.integers(80, 400))
def test_a_colour_leads_back_to_its_place_on_the_bar(name, share, length):
    image = colormaps[name]((np.arange(length) + 0.5) / length, bytes=True)[None, :, :3].repeat(12, axis=0)
    found = bare_bar(image, Box(0, 0, length, 12)).lookup(np.array([colormaps[name](share, bytes=True)[:3]]))
    assert (found.on_ramp[0], found.pixels[0] / length) == (True, pytest.approx(share, abs=0.015))


@settings(max_examples=25)
@given(st.integers(2, 40), st.integers(300, 600), st.integers(0, 99))
def test_the_columns_of_a_map_are_counted(count, width, seed):
    colors = colormaps["viridis"](np.random.default_rng(seed).random((8, count)), bytes=True)[..., :3]
    image = np.ascontiguousarray(colors[:, np.arange(width) * count // width].repeat(10, axis=0))
    assert cell_edges(image, np.zeros(image.shape[:2], bool)) == pytest.approx(
        np.linspace(0, width, count + 1), abs=1.1
    )
