"""Every export takes every kind of chart."""

import json
from functools import partial

import pandas as pd
import pytest
from export.built import result
from export.kinds import MORE_CHARTS, SAMPLES

from vizextract import InputError, Result, load
from vizextract.cli.terminal import print_result
from vizextract.export.formats import WRITERS


def tidy(kind):
    return result(MORE_CHARTS[kind]).to_dataframe()


def plotted(kind):
    return MORE_CHARTS[kind].plot().axes


@pytest.mark.filterwarnings("error::vizextract.MissingDataWarning")
@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_takes_them_all(tmp_path, suffix):
    everything = result(*MORE_CHARTS.values())
    everything.save(path := tmp_path / f"all{suffix}")
    if suffix.startswith(".json"):
        assert load(path)[0].to_dict() == everything.to_dict()
    elif read := {
        ".csv": pd.read_csv,
        ".xlsx": partial(pd.read_excel, engine="openpyxl"),
        ".parquet": pd.read_parquet,
    }.get(suffix):
        assert len(read(path)) == sum(len(one.points) for chart in everything.charts for one in chart.series)
    else:
        assert "Oslo" in path.read_bytes().decode(errors="replace")


def test_only_a_heat_map_may_have_words_for_y():
    record = result(MORE_CHARTS["heat map"]).to_dict()
    record["charts"][0]["series"][0]["mark"] = "scatter"
    with pytest.raises(InputError, match="'Oslo' is not a number"):
        Result.from_dict(record)


def test_a_tidy_table_holds_all_that_stands_beside_the_points():
    assert [tuple(json.loads(cell)) for cell in tidy("observations")["samples"]] == list(SAMPLES)
    assert list(tidy("outliers")["outliers"].fillna("")) == ["[40.0, 45.0]", "", "[1.0]"]
    assert list(tidy("forest")["pooled"]) == [False, False, True]
    survival = tidy("survival")
    assert survival["censored"].dropna().to_dict() == {2: "[4.0]", 5: "[9.0]"}
    assert survival["at_risk"].dropna().to_dict() == {0: "[[0.0, 4]]", 2: "[[5.0, 2]]"}


def test_a_heat_map_s_rows_do_not_turn_the_y_of_other_charts_into_text():
    table = result(MORE_CHARTS["heat map"], MORE_CHARTS["smooth map"]).to_dataframe()
    assert (table["y_category"][3], table["z"][3], table["z_unit"][3], table["y"][6]) == ("2020", 4, "°C", 45)
    assert table["y"].dtype == float and table["y"][:6].isna().all()


def test_each_series_has_the_labels_and_units_of_its_own_axes():
    rows = tidy("more axes").groupby("series")[["x_unit", "y_label"]].first()
    assert rows.to_numpy().tolist() == [["s", "Mass (µg)"], ["s", "Count"], ["s", "Depth (m)"], ["km", "Mass (µg)"]]


def test_stacked_areas_are_drawn_on_each_other():
    lower, upper = (fill.get_paths()[0].vertices[:, 1].round(6) for fill in plotted("stacked areas")[0].collections)
    assert (set(lower), set(upper)) == ({0, 10, 20, 50}, {10, 15, 20, 25, 50, 55})


def test_a_pie_runs_clockwise_from_the_top():
    [axes] = plotted("pie")
    assert [round(wedge.theta2) for wedge in axes.patches] == [90, -90, -198]
    assert [text.get_text() for text in axes.texts] == ["Rent 50%", "Food 30%", "20%"]


def test_a_heat_map_keeps_cells_without_labels_and_has_a_colour_bar():
    axes, bar = plotted("heat map")
    assert axes.collections[0].get_array().tolist() == [[1, 2, 3], [4, 5, None]]
    assert axes.yaxis_inverted() and bar.get_ylabel() == "Heat (°C)"
    assert plotted("smooth map")[0].collections[0].get_array().tolist() == [[4, 5, None], [1, 2, 3]]


def test_details_are_drawn_at_their_values():
    assert plotted("observations")[0].lines[-1].get_ydata().tolist() == [y for own in SAMPLES for y in own]
    assert plotted("outliers")[0].lines[-1].get_xydata().tolist() == [[0, 40], [0, 45], [2, 1]]
    assert plotted("forest")[0].lines[-1].get_xydata().tolist() == [[2, 31.6]]
    [survival] = plotted("survival")
    assert survival.lines[-1].get_xydata().tolist() == [[4, 0.75], [9, 0.375]]
    assert [text.get_text() for text in survival.texts] == ["4", "2"]


def test_further_axes_carry_their_own_series():
    labels = [(axes.get_xlabel(), axes.get_ylabel(), len(axes.lines)) for axes in plotted("more axes")]
    assert labels[2:] == [("", "Depth (m)", 1), ("Distance (km)", "", 1)]


@pytest.mark.parametrize("kind", [kind for kind in MORE_CHARTS if "map" not in kind])
def test_a_project_comes_back_with_its_details(tmp_path, kind):
    def details(charts):
        keys = ("name", "mark", "samples", "outliers", "z", "pooled", "censored", "at_risk")
        return [[getattr(one, key) for key in keys] + [c.axis_of(one).scale] for c in charts for one in c.series]

    result(MORE_CHARTS[kind]).save(tmp_path / "a.tar")
    [found] = load(tmp_path / "a.tar")
    assert details(found.charts) == details([MORE_CHARTS[kind]])
    before, after = tidy(kind), found.to_dataframe()
    assert list(after["y"]) == pytest.approx(list(before["y"]), abs=1e-3)
    assert list(after["x"].fillna(0 if before["x"].dtype == float else "")) == pytest.approx(
        list(before["x"].fillna(0 if before["x"].dtype == float else ""))
    )


def test_a_heat_map_s_values_are_in_a_project_by_their_labels(tmp_path):
    result(MORE_CHARTS["smooth map"]).save(tmp_path / "a.tar")
    [chart] = load(tmp_path / "a.tar")[0].charts
    assert chart.y_axis.label == "Heat (°C)" and chart.series[0].points[3] == ("2.5 / 15.0", pytest.approx(4))


def test_the_terminal_says_what_each_kind_has(capsys):
    print_result(result(*MORE_CHARTS.values()))
    shown = " ".join(capsys.readouterr().out.split())
    wanted = "Rent: 50%|z from 1 to 5|8 single observations|3 outliers|1 pooled estimate|2 censor marks|D (x2)|C (y3)"
    assert [words for words in [*wanted.split("|"), "z: Heat (°C) [log]", "[relative]"] if words not in shown] == []
