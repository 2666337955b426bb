"""Ways in which correcting a chart could give wrong numbers, in Chromium."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from web.driving import calibrate, click, enter, field, on_screen, points, press, settle, stored

from vizextract.model.chart import Axis


def by_hand(page, server, image):
    page.route("**/api/read", lambda route: route.fulfill(json={"schema": 1, "source": image.name, "charts": []}))
    page.goto(server)
    page.set_input_files("#chooser", image)
    press(page, "Digitise by hand")


def test_grouped_bars_on_a_whole_page_stand_on_the_baseline_until_they_are_stacked(page, server, tmp_path):
    Image.new("RGB", (1700, 2200), "white").save(path := tmp_path / "page.png")
    by_hand(page, server, path)
    calibrate(page, "x", {"0": (200, 1000), "10": (1200, 1000)})
    calibrate(page, "y", {"0": (200, 1000), "10": (200, 200)})
    page.get_by_role("tab", name="Data").click()
    for place in (400, 360), (420, 332):
        field(page, "New series").select_option("bar")
        click(page, place)
        settle(page)
    heights = pytest.approx([8, 8.35], abs=0.08)
    assert [y for [(_, y)] in points(page).values()] == heights
    field(page, "New series").select_option("stacked")
    click(page, (422, 280))
    assert points(page)["Series 3"][0][1] == pytest.approx(0.65, abs=0.08)
    page.get_by_label("Stacked").uncheck()
    assert points(page)["Series 3"][0][1] == pytest.approx(9, abs=0.08)


def test_error_bars_are_the_same_after_a_log_axis_was_linear_or_categories(page, opened, plain):
    axis = Axis("y", "log", None, 0.008, ((50.0, 1e4), (175.0, 1e3), (300.0, 100.0), (425.0, 10.0), (550.0, 1.0)))
    values = ((1.0, 1.234), (2.0, 47.1), (3.0, 3470.0))
    errors = (0.713, 1.87), (31.4, 59.9), (2210.0, None)
    pixels = np.array([(plain.at(x, 0)[0], 550 - 125 * np.log10(y)) for x, y in values]).round(3)
    series = plain.series(*values, pixels=pixels, y_errors=errors, x_errors=((0.5, 1.5), None, (None, 3.25)))
    opened(plain.chart(series, y_axis=axis))
    [before] = stored(page)["series"]
    page.get_by_role("tab", name="Axes").click()
    for axis, scale in ("y", "linear"), ("y", "log"), ("x", "category"), ("x", "linear"):
        field(page, f"{axis} axis scale").select_option(scale)
        settle(page)
    [after] = stored(page)["series"]
    assert [after[name] for name in ("points", "x_errors", "y_errors")] == [
        before[name] for name in ("points", "x_errors", "y_errors")
    ]


def test_guide_toggles(page, opened, plain):
    opened(plain.chart())
    page.get_by_label("Guide").check()
    assert stored(page)["series"][0]["guide"]
    page.get_by_label("Guide").uncheck()
    assert not stored(page)["series"][0]["guide"]


def test_what_is_no_number_or_has_no_place_is_refused(page, opened, plain):
    axis = replace(plain.Y, scale="log", ticks=((50.0, 1000.0), (550.0, 1.0)))
    series = plain.series((1.0, 10.0), pixels=np.array([[150.0, 383.333]]), y_errors=((8.0, 12.0),))
    opened(plain.chart(series, y_axis=axis))
    before = stored(page)
    for label, text, refusal in [
        ("y of point 1", "lol", "is not a number"),
        ("y of point 1", "1 2", "'1 2' is not a number"),
        ("y_low of point 1", "11", "would lie above its point"),
        ("y_low of point 1", "-3", "no place on a log axis"),
    ]:
        enter(page, label, text)
        expect(page.locator("#toast")).to_contain_text(refusal)
    expect(field(page, "y_low of point 1")).to_have_value("8")
    page.get_by_role("tab", name="Axes").click()
    enter(page, "y tick 2", "5m")
    expect(field(page, "y axis")).to_contain_text("could be milli, million or a unit")
    press(page, "Discard")
    assert stored(page) == before


def test_after_enter_down_goes_to_the_next_row_and_backspace_edits_the_text(page, opened, plain):
    opened(plain.chart())
    enter(page, "y of point 1", "15")
    page.keyboard.press("ArrowDown")
    expect(field(page, "y of point 2")).to_be_focused()
    page.keyboard.type("25\n")
    settle(page)
    page.keyboard.press("Backspace")
    page.keyboard.type("7\n")
    assert points(page) == {"a": [(1, 15), (2, 27), (3, 30)]}


def test_an_axis_that_is_calibrated_by_hand_brings_its_error_bars(page, server, plain, tmp_path):
    def draw(axes):
        axes.errorbar([2, 4, 6, 8], [20, 35, 50, 70], 8, fmt="o", capsize=5, color="black")
        axes.set(xlabel="Dose", ylabel="Response", xticklabels=[], yticklabels=[])

    page.goto(server)
    page.set_input_files("#chooser", plain.drawn(tmp_path / "bare.png", draw))
    expect(page.locator("#verdict")).to_contain_text("Uncalibrated")
    calibrate(page, "x", {"0": plain.at(0, 0), "10": plain.at(10, 0)})
    calibrate(page, "y", {"0": plain.at(0, 0), "100": plain.at(0, 100)})
    [series] = stored(page)["series"]
    assert np.allclose(series["y_errors"], [(12, 28), (27, 43), (42, 58), (62, 78)], atol=1)
    assert "unscaled" not in series


def test_the_tilt_of_a_scan_is_allowed_for_by_hand(page, server, plain, tmp_path):
    path = plain.drawn(tmp_path / "scan.png", lambda axes: axes.plot([9.5], [10], "o"))
    Image.open(path).convert("RGB").rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white").save(path)
    cos, sin = np.cos(np.radians(1.5)), np.sin(np.radians(1.5))

    def at(x, y):
        return (np.array([[cos, sin], [-sin, cos]]) @ np.subtract(plain.at(x, y), (350, 300)) + (350, 300)).tolist()

    by_hand(page, server, path)
    calibrate(page, "x", {"0": at(0, 0), "10": at(10, 0)})
    calibrate(page, "y", {"0": at(0, 0), "8000": at(0, 100)})
    page.keyboard.press("a")
    click(page, at(9.5, 10))
    [[(x, y)]] = points(page).values()
    assert (x, y) == (pytest.approx(9.5, abs=0.04), pytest.approx(800, abs=25))


def test_a_double_click_adds_one_point(page, opened, plain):
    opened(plain.chart())
    press(page, "Add")
    page.mouse.dblclick(*on_screen(page, plain.at(5, 50)))
    assert len(points(page)["a"]) == 4


def test_a_tick_at_zero_is_shown_as_zero(page, opened, plain):
    opened(plain.chart(y_axis=replace(plain.Y, ticks=((50.0, 100.0), (550.0, -1.4211e-14)))))
    page.get_by_role("tab", name="Axes").click()
    expect(field(page, "y tick 1")).to_have_value("0")
