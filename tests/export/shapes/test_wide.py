from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from export.built import CHARTS, chart, result, series
from export.kinds import MORE_CHARTS, drawn
from hypothesis import given
from hypothesis import strategies as st

from vizextract import VizExtractError
from vizextract.export import tables
from vizextract.export.shapes.shape import SHAPES

EVERY = CHARTS | MORE_CHARTS
GAP = -1


def cells(frame):
    return frame.fillna(GAP).to_numpy().tolist()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", EVERY)
def test_every_kind_gives_rows_or_says_why_not(table, kind, shape):
    frame, said = table(shape, EVERY[kind])
    assert len(frame) or "No rows" in said


def test_spectra_share_an_even_grid_that_keeps_their_peaks(table):
    frame, said = table("wide", MORE_CHARTS["spectra"])
    assert list(frame) == ["x", "Fresh", "Aged"] and not said and np.allclose(np.diff(frame["x"]), 0.02)
    assert frame.set_index("x").idxmax().to_dict() == {"Fresh": 3, "Aged": 7} and frame["Fresh"].max() == 0.45


def test_a_step_interpolates_and_never_extrapolates(table):
    lines = drawn([(1, 10), (3, 30)], mark="line"), drawn([(2.5, 0), (4.5, 8)], mark="line", name=None)
    frame, _ = table("wide", chart(*lines), step=1)
    assert cells(frame) == [[1, 10, GAP], [2, 20, GAP], [3, 30, 2], [4, GAP, 6]] and list(frame)[2] == "Series 2"


def test_markers_share_a_row_where_they_differ_by_a_pixel_and_are_not_interpolated(table):
    frame, _ = table("wide", chart(drawn([(1, 5), (2, 6), (3, 7)]), drawn([(1.02, 8), (2.99, 9)], name="x")))
    assert list(frame) == ["x", "A", "x (2)"] and cells(frame) == [[1, 5, 8], [2, 6, GAP], [2.99, 7, 9]]


def test_interpolation_is_straight_as_drawn_on_log_axes(table):
    frame, said = table("wide", CHARTS["log"], step=1)
    assert np.allclose(frame, [[1, 10], [10, 1000**0.5], [100, 100]]) and "between separate marks" in said


def test_a_loop_gets_a_column_for_each_branch(table):
    frame, _ = table("wide", chart(drawn([(0, 0), (4, 8), (2, 0), (0, 0)], mark="line")), step=1)
    assert list(frame["A (branch 1)"]) == [0, 2, 4, 6, 8] and list(frame["A (branch 2)"]) == [0, 0, 0, 4, 8]


def test_a_staircase_has_the_value_after_each_step(table):
    assert cells(table("wide", MORE_CHARTS["survival"])[0]) == [[0, 1], [2, 0.75], [6, 0.375], [9, 0.375]]
    assert list(table("wide", MORE_CHARTS["survival"], step=2)[0]["A"]) == [1, 0.75, 0.75, 0.375, 0.375]


def test_dates_categories_slices_and_cells(table):
    assert table("wide", CHARTS["date"], step=1)[0]["x"][1] == pd.Timestamp("2020-02-01")
    assert table("wide", CHARTS["stacked"])[0].iloc[2].tolist() == ["007", 4, 30]
    assert list(table("wide", MORE_CHARTS["pie"])[0]["Series 1"]) == [50, 30, 20]
    heat, _ = table("wide", MORE_CHARTS["heat map"])
    assert cells(heat[["Oslo", "2020"]]) == [[1, 4], [2, 5], [3, GAP]]


def test_what_a_wide_table_cannot_hold_is_said(table):
    assert "error bars are not in a wide table" in table("wide", CHARTS["errors"])[1]
    assert "Not verified: 'A'" in table("wide", chart(replace(series(), status="review")))[1]
    assert "No column for 'A'" in table("wide", chart(drawn([(1, 1), (1, 2)], mark="scatter")), step=1)[1]
    assert "second x axis" in table("wide", MORE_CHARTS["more axes"])[1]
    assert "smaller --step" in table("wide", CHARTS["line"], step=100)[1]


def test_several_charts_stand_below_each_other_or_on_sheets_of_their_own(table, tmp_path, monkeypatch):
    charts = CHARTS["two axes"], MORE_CHARTS["spectra"]
    assert table("wide", *charts)[0].groupby("chart").size().to_dict() == {1: 3, 2: 501}
    monkeypatch.setattr(tables, "MOST_WIDE_CELLS", 100)
    with pytest.raises(VizExtractError, match="write .xlsx"):
        table("wide", *charts)
    result(*charts).save(tmp_path / "a.xlsx", "wide")
    book = pd.read_excel(tmp_path / "a.xlsx", sheet_name=None, engine="openpyxl")
    assert list(book["wide 2"]) == ["x", "Fresh", "Aged"] and list(book["charts"]["sheet"]) == ["wide 1", "wide 2"]


@pytest.mark.parametrize("step", [1e-7, 1e-320])
def test_too_fine_a_step_is_refused(table, step):
    with pytest.raises(VizExtractError, match="more than 1,000,000 rows"):
        table("wide", CHARTS["line"], step=step)


_POINTS = st.lists(st.tuples(st.integers(0, 200).map(lambda x: x / 100), st.integers(0, 60).map(float)), min_size=1)


@given(st.lists(_POINTS, min_size=1, max_size=3))
def test_no_marker_is_lost_invented_or_moved_far(table, clouds):
    frame, _ = table("wide", chart(*(drawn(own, mark="scatter", name=None) for own in clouds)))
    assert frame["x"].is_monotonic_increasing
    for points, name in zip(clouds, list(frame)[1:], strict=True):
        kept, points = frame[["x", name]].dropna().to_numpy(), np.array(sorted(points, key=lambda point: point[0]))
        assert list(kept[:, 1]) == list(points[:, 1]) and abs(kept[:, 0] - points[:, 0]).max() < 0.04
