import codecs
import csv
from dataclasses import replace
from datetime import datetime
from functools import partial

import openpyxl
import pandas as pd
import pytest
from export.built import CHARTS, KINDS, chart, result, series
from hypothesis import given
from hypothesis import strategies as st

from vizextract import MissingDataWarning, Result, save, to_dataframe
from vizextract.export import sheets, tables
from vizextract.export.shapes.tidy import COLUMNS
from vizextract.model.doubts import Doubt

read_excel = partial(pd.read_excel, engine="openpyxl")
pytestmark = pytest.mark.filterwarnings("ignore::vizextract.MissingDataWarning")
READERS = {".csv": pd.read_csv, ".xlsx": read_excel, ".parquet": pd.read_parquet}
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1", "-1\n"]


def saved(path, *charts):
    result(*charts).save(path)
    return path


def csv_rows(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("suffix", READERS)
def test_every_point_of_every_kind_of_chart_is_a_row(tmp_path, suffix):
    table = READERS[suffix](saved(tmp_path / f"all{suffix}", *CHARTS.values()))
    assert list(table["y"]) == [y for own in CHARTS.values() for one in own.series for _, y in one.points]
    assert list(table.columns) == list(COLUMNS) and table["y_label"][0] == "Mass (µg)"


@pytest.mark.parametrize("suffix", READERS)
def test_no_chart_gives_the_header_alone(tmp_path, suffix):
    table = READERS[suffix](saved(tmp_path / f"none{suffix}"))
    assert table.shape == (0, len(COLUMNS))


def test_a_row_says_where_its_point_is_from_and_how_sure_it_is():
    placed = replace(CHARTS["errors"], page=3, panel="b", figure="2")
    first, second, third = result(placed, doi="10.1000/x").to_dataframe().to_dict("records")
    assert first == first | {
        "file": "figure.png", "page": 3, "figure": "2", "panel": "b", "series": "A", "status": "verified", "x": 1,
        "y": 10, "x_low": 0.5, "x_high": 1.5, "y_low": 8, "y_high": 12, "error_bars": "SD", "sample_size": "6",
        "doi": "10.1000/x",
    }  # fmt: skip
    assert pd.isna([second["y_low"], third["y_high"]]).all() and second["y_high"] == 25


def test_boxes_and_second_axes_have_their_own_columns_and_labels():
    box = result(CHARTS["box"]).to_dataframe().loc[0, ["y_low", "y_q1", "y", "y_q3", "y_high"]]
    assert list(box) == [2, 5, 10, 12, 18]
    assert list(result(CHARTS["two axes"]).to_dataframe()["y_label"].unique()) == ["Mass (µg)", "Count"]


@pytest.mark.parametrize(
    ("kinds", "first"),
    [(["line", "log"], 1.0), (["date"], pd.Timestamp("2020-01-31")), (["box"], "Oak"), (["line", "date"], "1.0")],
)
def test_x_has_the_type_that_all_its_charts_share(kinds, first):
    assert result(*(CHARTS[kind] for kind in kinds)).to_dataframe()["x"][0] == first


def test_csv_defuses_formulas_and_leaves_numbers_alone(tmp_path):
    names = [*FORMULAS, "-5", "+2.5%", "a=b"]
    rows = csv_rows(saved(tmp_path / "a.csv", chart(*(series(((-1e-9, -2.0),), [], name=name) for name in names))))
    assert [row["series"] for row in rows] == [f"'{name}" for name in FORMULAS] + names[-3:]
    assert (rows[0]["x"], rows[0]["y"]) == ("-1e-09", "-2.0")


def test_xlsx_keeps_text_as_text_and_dates_as_dates(tmp_path):
    labels = ["=1+1", "#N/A", "007", "1-2", "-A1", "<r>&<</r>", "{=1}"]
    texts = chart(series(tuple((label, 1.0) for label in labels), [], "bar", "bell\x07"), x=KINDS)
    sheet = openpyxl.load_workbook(saved(tmp_path / "a.xlsx", texts, CHARTS["date"])).active
    cells = [(row[list(COLUMNS).index("x")]) for row in sheet.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells[:7]] == [(label, "s") for label in labels]
    assert cells[7].value == datetime(2020, 1, 31)


def test_xlsx_goes_on_in_a_new_sheet_when_one_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "SHEET_ROWS", 4)
    book = read_excel(saved(tmp_path / "a.xlsx", CHARTS["line"]), sheet_name=None)
    assert [len(sheet) for sheet in book.values()] == [4, 2, 1]


@given(name=st.text(st.characters(), min_size=1))
def test_any_name_comes_back_from_csv_and_starts_no_formula(tmp_path_factory, name):
    [row] = csv_rows(saved(tmp_path_factory.getbasetemp() / "any.csv", chart(series(((1.0, 2.0),), [], name=name))))
    assert row["series"] in (tables.writable(name), "'" + tables.writable(name))
    assert not row["series"].lstrip().startswith(("=", "@")) and row["y"] == "2.0"


def test_csv_tells_excel_that_it_is_utf_8(tmp_path):
    content = saved(tmp_path / "a.csv", CHARTS["line"], CHARTS["box"]).read_bytes()
    assert content.startswith(codecs.BOM_UTF8 + b"file,") and content.count(codecs.BOM_UTF8) == 1
    assert "µg".encode() in content


def test_an_unnamed_series_survives_grouping():
    assert result(CHARTS["line"]).to_dataframe().groupby("series").size().to_dict() == {"A": 3, "Series 2": 3}


def test_a_row_has_its_own_series_reasons_and_its_chart_s():
    doubted = series(name="B", doubts=(Doubt("gap", "it has a gap"),))
    drawn = replace(chart(series(), doubted), own_doubts=(Doubt("axis", "The axis is odd."),))
    reasons = result(drawn).to_dataframe().groupby("series")["reasons"].first().to_dict()
    assert reasons == {"A": "The axis is odd.", "B": "The axis is odd. Series 'B': it has a gap."}


def test_a_workbook_lists_every_chart_and_file_and_python_is_warned(tmp_path):
    results = [result(CHARTS["line"], CHARTS["uncalibrated"]), result(), Result("bad.png", (), "it is damaged")]
    with pytest.warns(MissingDataWarning, match="(?s)bad.png: it is damaged.*chart 2: No rows.*--y-range") as caught:
        save(results, tmp_path / "a.xlsx")
    listing = read_excel(tmp_path / "a.xlsx", sheet_name="charts")
    assert list(listing["status"]) == ["verified", "uncalibrated", "no chart", "failed"]
    assert list(listing["rows"]) == [6, 0, 0, 0] and "--y-range" in listing["missing"][1]
    assert caught[0].filename == __file__ and len(to_dataframe(results).attrs["messages"]) == 3


def test_no_remedy_is_offered_for_a_kind_that_cannot_be_read():
    polar = replace(chart(), own_doubts=(Doubt("polar_plot", "It is a polar plot."),))
    assert result(polar).to_dataframe().attrs["messages"] == ["figure.png: No rows. It is a polar plot."]
