"""The page, in Chromium."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from web.driving import GIVE, download, drag, enter, field, on_screen, points

from vizextract.catalog.corrections import awaiting_review, stored_chart
from vizextract.model.doubts import Doubt


def test_upload_fix_a_tick_drag_a_point_reload_and_download(page, server, example):
    page.goto(server)
    page.set_input_files("#chooser", example)
    [read] = json.loads(download(page, ".json"))[0]["charts"]
    (top, high), *_, (bottom, low) = read["y_axis"]["ticks"]
    name, (x, y) = read["series"][0]["name"], read["series"][0]["pixels"][3]
    assert (low, high) == (0, 30)

    page.get_by_role("tab", name="Axes").click()
    enter(page, f"y tick {len(read['y_axis']['ticks'])}", "60")
    expect(page.locator("#verdict")).to_contain_text("unevenly stepped")
    page.get_by_role("button", name="Even out from the ends").click()
    expect(field(page, "y tick 2")).to_have_value("10")
    drag(page, (x, y), (x, bottom + (top - bottom) * 50 / 60))
    page.reload()

    expected = {one["name"]: np.array(one["points"]) * (1, 2) for one in read["series"]}
    expected[name][3, 1] = 50
    found = points(page)
    assert found.keys() == expected.keys()
    assert all(np.allclose(found[name], expected[name], atol=0.2) for name in expected)
    expect(page.locator("#verdict")).to_contain_text("Reviewed by a person")

    for _ in range(3):
        page.keyboard.press("Control+z")
    assert json.loads(download(page, ".json"))[0]["charts"] == [read]


def test_an_image_without_a_chart_is_digitised_by_hand(page, server, blank, plain):
    page.goto(server)
    page.evaluate(GIVE, ["drop", "blank.png", list(blank.read_bytes())])
    page.get_by_role("button", name="Digitise by hand").click()
    for axis, ends in (("x", {"0": (0, 0), "10": (10, 0)}), ("y", {"0": (0, 0), "1k": (0, 100)})):
        field(page, f"{axis} axis").get_by_role("button", name="Calibrate by hand").click()
        for value, place in ends.items():
            page.mouse.click(*on_screen(page, plain.at(*place)))
            page.keyboard.type(value)
        page.keyboard.press("Enter")
    page.keyboard.press("a")
    for place in (8, 20), (2, 80), (5, 50):
        page.mouse.click(*on_screen(page, plain.at(*place)))
    expect(field(page, "y tick 2")).to_have_value("1000")
    assert np.allclose(points(page)["Series 1"], [(2, 800), (5, 500), (8, 200)], rtol=0.02)
    expect(page.locator("#series")).to_contain_text("decreasing")


def test_keys_rename_merge_and_select(page, opened, plain):
    opened(plain.chart(plain.series((1, 10), (2, 20), (3, 30)), plain.series((5, 50), (6, 60), (7, 70), name="b")))
    for key in ".", "Delete", "]", ",", "Shift+ArrowUp", "Shift+ArrowUp":
        page.keyboard.press(key)
    assert points(page) == {"a": [(2, 20), (3, 30)], "b": [(5, 50), (6, 60), (7, 72)]}
    page.keyboard.press("b")
    drag(page, plain.at(4, 40), plain.at(5.5, 55))
    field(page, "Move to series").select_option(label="a")
    expect(field(page, "y of point 1")).to_have_value("60")
    enter(page, "y of point 1", "61,5")
    assert points(page) == {"a": [(2, 20), (3, 30), (5, 50)], "b": [(6, 61.5), (7, 72)]}
    field(page, "Merge into").select_option(label="a")
    enter(page, "Name of series 1", "both")
    assert points(page) == {"both": [(2, 20), (3, 30), (5, 50), (6, 61.5), (7, 72)]}


def test_edits_wait_out_a_busy_or_absent_server_and_a_reload_and_find_their_points(page, opened, plain):
    opened(plain.chart())
    page.route("**/api/correct", lambda route: route.fulfill(status=503, headers={"Retry-After": "0.1"}, json={}))
    page.keyboard.press(".")
    page.keyboard.press("Delete")
    drag(page, plain.at(2, 20), plain.at(2, 90))  # the second point here, and the first by the time it is sent
    page.reload()
    expect(field(page, "y of point 3")).to_have_value("30")
    page.route("**/api/*", lambda route: route.abort())
    expect(page.locator("#offline")).to_be_visible()
    page.unroute_all()
    assert np.allclose(points(page)["a"], [(2, 90), (3, 30)], atol=0.2)
    expect(page.locator("#offline")).to_be_hidden()


def test_ticks_out_of_order_wait_for_the_rest_and_are_not_downloaded(page, opened, plain):
    opened(plain.chart())
    page.get_by_role("tab", name="Axes").click()
    enter(page, "y tick 2", "500")
    expect(field(page, "y axis")).to_contain_text("Not applied")
    page.get_by_role("button", name="Download").click()
    page.get_by_text(".csv").click()
    expect(page.locator("#toast")).to_contain_text("half edited")
    enter(page, "y tick 3", "1000")
    assert points(page) == {"a": [(1, 100), (2, 200), (3, 300)]}


def test_an_error_bar_is_dragged_by_its_end(page, opened, plain):
    opened(plain.chart(plain.series((1, 10), (5, 50), y_errors=(None, (40.0, 60.0)))))
    drag(page, plain.at(5, 60), plain.at(6, 80))
    row = [*csv.DictReader(download(page, ".csv").splitlines())][1]
    assert [float(row[name]) for name in ("x", "y", "y_low", "y_high")] == [5, 50, 40, pytest.approx(80, abs=0.3)]


def test_a_part_is_read_as_a_further_chart_and_the_first_removed(page, opened, plain, blank, example):
    sheet = Image.open(blank)
    sheet.paste(Image.open(example), (30, 100))
    sheet.save(blank)
    opened(plain.chart())
    page.unroute("**/api/read")
    page.get_by_role("button", name="Read part").click()
    drag(page, (20, 90), (690, 560))
    expect(field(page, "Title")).to_have_value("Seedling growth")
    page.on("dialog", lambda dialog: dialog.accept())
    field(page, "Remove Plain").click()
    expect(field(page, "Remove Plain")).to_have_count(0)
    page.reload()
    assert points(page).keys() == {"Sunlight", "Shade", "Dark"}


def test_chart_text_stays_text(page, opened, plain):
    text = "<img src=x id=planted>"
    series = plain.series((1, 10), name=text)
    opened(
        plain.chart(
            series, title=text, x_axis=replace(plain.X, label=text), status="review", own_doubts=(Doubt("other", text),)
        ),
        name=text,
    )
    for part in "#verdict", "#rail", "#table":
        expect(page.locator(part)).to_contain_text(text)
    assert page.locator("#planted").count() == 0


def test_one_of_5000_points_is_edited_with_few_rows_in_the_page(page, opened, plain):
    cloud = np.random.default_rng(0).uniform((0, 0), (9, 80), (4999, 2)).round(6).tolist()
    opened(plain.chart(plain.series(*map(tuple, cloud), (10.0, 100.0), mark="scatter")))
    drag(page, plain.at(10, 100), plain.at(10, 90))
    expect(field(page, "y of point 5000")).to_be_in_viewport()
    *others, moved = points(page)["a"]
    assert others == [*map(tuple, cloud)] and moved == pytest.approx((10, 90), abs=0.2)
    assert page.get_by_role("row").count() < 60


def test_a_catalog_is_stepped_through(page, serving, plain, tmp_path):
    db = tmp_path / "charts.db"
    plain.shelve(db, "gone.png", plain.chart(title="Gone", status="review")).unlink()
    for title in "First", "Second":
        plain.shelve(
            db, f"{title}.png", plain.chart(title=title, status="review", own_doubts=(Doubt("other", "It is odd."),))
        )
    gone, first, second = awaiting_review(db).ids
    with serving("--db", db) as address:
        page.goto(address)
        expect(field(page, "Title")).to_have_value("First")
        assert "token" in address and "token" not in page.url
        enter(page, "y of point 1", "12.5")
        expect(page.locator("#saving")).to_contain_text("Saved in charts.db")
        assert awaiting_review(db).total == 3
        page.reload()
        expect(field(page, "y of point 1")).to_have_value("12.5")
        page.get_by_role("button", name="Done, next").click()
        expect(field(page, "Title")).to_have_value("Second")
        expect(page.locator("#queue")).to_contain_text("2 left")
    plain.shelve(db, "First.png", plain.chart(title="Read again"))
    [chart] = stored_chart(db, first).result.charts
    assert (chart.reader, chart.series[0].points[0], awaiting_review(db).ids) == ("person", (1, 12.5), [gone, second])
