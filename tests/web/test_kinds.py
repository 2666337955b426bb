"""Every kind of chart is corrected on the page, in Chromium."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect
from web.driving import click, drag, enter, field, points, press, stored

from vizextract.model.chart import Axis

SLOTS = Axis("kind", "category", ticks=((200.0, "p"), (400.0, "q")))
COLOUR_BAR = Axis("heat", "linear", None, 0.02, ((50.0, 10.0), (550.0, 0.0)))


def multiply(page, axis, times):
    page.get_by_role("tab", name="Axes").click()
    enter(page, f"Multiply the {axis} axis by", times)
    page.get_by_role("tab", name="Data").click()


def test_selected_points_begin_a_new_series(page, opened, plain):
    opened(plain.chart(plain.series((1, 10), (2, 20), (3, 30), y_errors=(None, None, (25.0, 35.0)))))
    page.keyboard.press("b")
    drag(page, plain.at(1.5, 15), plain.at(4, 45))
    field(page, "Move to series").select_option("new")
    assert points(page) == {"a": [(1, 10)], "Series 2": [(2, 20), (3, 30)]}
    assert stored(page)["series"][1]["y_errors"] == [None, [25, 35]]


def test_observations_and_outliers_are_typed_dragged_added_deleted_and_rescaled(page, opened, plain):
    five = (10.0, 20.0, 30.0, 40.0, 50.0)
    box = plain.series(
        ("p", 30.0), mark="box", pixels=np.array([[200.0, 400]]), boxes=(five,), outliers=((70.0, 90.0),)
    )
    opened(plain.chart(box, x_axis=SLOTS))
    drag(page, plain.at(2, 70), plain.at(2, 60))
    click(page, plain.at(2, 90))
    page.keyboard.press("Delete")
    press(page, "Add")
    field(page, "What to add").select_option("samples")
    click(page, plain.at(2.3, 25))
    expect(field(page, "samples of point 1")).to_have_count(1)
    assert stored(page)["series"][0]["samples"] == [[pytest.approx(25, abs=0.3)]]
    enter(page, "samples of point 1", "25; 35,5")
    enter(page, "x of point 1", "renamed")
    multiply(page, "y", "10")
    [series] = stored(page)["series"]
    assert (series["points"], series["samples"]) == ([["renamed", 300]], [[250, 355]])
    assert (series["boxes"], series["outliers"]) == ([[100, 200, 300, 400, 500]], [[pytest.approx(600, abs=3)]])


def test_a_survival_curve_keeps_and_rescales_its_censor_marks_and_numbers_at_risk(page, opened, plain):
    corners = (0, 100), (2, 100), (2, 70), (9, 70)
    opened(plain.chart(plain.series(*corners, mark="line", censored=(1.5,), at_risk=((0.0, 20), (5.0, 9)))))
    enter(page, "y of point 4", "69")
    press(page, "Add")
    field(page, "What to add").select_option("censored")
    click(page, plain.at(6, 70))
    enter(page, "At risk", "0: 20; 5: 30")
    expect(page.locator("#toast")).to_contain_text("rise from 20 to 30")
    enter(page, "At risk", "0: 20; 5: 11")
    multiply(page, "x", "12")
    [series] = stored(page)["series"]
    assert (series["censored"], series["at_risk"]) == ([18, pytest.approx(72, abs=0.4)], [[0, 20], [60, 11]])


def test_a_forest_plots_diamond_stays_with_its_point(page, opened, plain):
    errors = (5.0, 15.0), (15.0, 25.0), (25.0, 35.0)
    opened(plain.chart(plain.series((1, 10), (2, 20), (3, 30), mark="scatter", y_errors=errors, pooled=(2,))))
    for key in ".", "Delete":
        page.keyboard.press(key)
    assert stored(page)["series"][0]["pooled"] == [1]
    click(page, plain.at(2, 20))
    page.get_by_label("Pooled").check()
    assert stored(page)["series"][0]["pooled"] == [0, 1]


def test_a_stacked_area_has_its_own_height(page, opened, plain):
    def area(name, foot, top):
        pixels, bases = (np.array([plain.at(1, y), plain.at(9, y)]) for y in (top, foot))
        return plain.series((1, top - foot), (9, top - foot), name=name, mark="area", pixels=pixels, bases=bases)

    opened(plain.chart(area("high", 20, 50), area("low", 0, 20)))
    page.keyboard.press("a")
    click(page, plain.at(5, 65))
    assert np.allclose(points(page)["high"], [(1, 30), (5, 45), (9, 30)], atol=0.3)


def test_a_spectrum_gets_a_relative_axis_and_a_series_further_axes(page, opened, plain):
    bare = replace(plain.series((2, 25), (8, 75), mark="line"), points=(), status="uncalibrated")
    further = {
        "x2_axis": replace(plain.X, ticks=((100.0, 0.0), (600.0, 1.0))),
        "y2_axis": plain.Y,
        "y3_axis": COLOUR_BAR,
    }
    opened(plain.chart(bare, y_axis=Axis(None, None), status="uncalibrated", **further))
    field(page, "y axis scale").select_option("relative")
    assert points(page) == {"a": [(2, 0.25), (8, 0.75)]}
    page.get_by_role("tab", name="Data").click()
    field(page, "Axis").select_option("y3")
    field(page, "x axis of the series").select_option("x2")
    assert points(page) == {"a": [(0.2, 2.5), (0.8, 7.5)]}


def test_a_pies_slices_are_typed_and_added_and_must_make_a_whole(page, opened, plain):
    pie = plain.series(("a", 60.0), ("c", 40.0), mark="pie", pixels=np.array([[450.0, 300], [250, 200]]))
    opened(plain.chart(pie, x_axis=Axis(None, "category"), y_axis=Axis(None, "linear", "%")))
    enter(page, "y of point 1", "45")
    expect(page.locator("#verdict")).to_contain_text("add up to 85%")
    press(page, "Add")
    click(page, (330, 420))
    expect(field(page, "y of point 2")).to_have_value("15")
    enter(page, "x of point 2", "b")
    assert stored(page)["series"][0]["points"] == [["a", 45], ["b", 15], ["c", 40]]
    expect(page.locator("#verdict")).to_contain_text("Reviewed by a person")


def test_a_heat_maps_cells_labels_and_colour_bar_are_corrected(page, opened, plain):
    pixels = np.array([[200.0, 200], [400, 200], [200, 400]])
    cells = plain.series(("p", "p"), ("q", "p"), ("p", "q"), mark="cell", pixels=pixels, z=(1.0, 2.5, 3.0))
    opened(plain.chart(cells, x_axis=SLOTS, y_axis=SLOTS, z_axis=COLOUR_BAR))
    enter(page, "y of point 3", "row")
    press(page, "Add")
    click(page, (420, 380))
    enter(page, "z of point 4", "4")
    multiply(page, "z", "100")
    [series] = stored(page)["series"]
    assert series["points"] == [["p", "p"], ["q", "p"], ["p", "row"], ["q", "row"]]
    assert series["z"] == [100, 250, 300, 400]
