"""Going from doubt to doubt, in Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect
from web.driving import click, drag, enter, field, on_screen, stored

from vizextract.geometry import Box
from vizextract.model.doubts import Doubt

CAMERA = "async () => (await import('./camera.js')).camera.scale"
FLAG = "async (n) => (await import('./handles.js')).flags[n].box"


@pytest.fixture(autouse=True)
def doubtful(opened, plain):
    own = (
        Doubt("two_ticks", "The y axis has only two ticks.", box=Box(60, 50, 100, 550), axis="y"),
        Doubt("unexplained_ink", "Some ink is not accounted for.", box=Box(440, 190, 460, 210)),
    )
    theirs = (
        Doubt("off_ink", "a point lies on paper", box=Box(240, 140, 260, 160)),
        Doubt("not_in_legend", "the legend does not list it", box=Box(150, 140, 450, 260)),
        Doubt("weak", "its marks are faint", box=Box(150, 140, 450, 260)),
    )
    second = replace(plain.series((1, 60), (3, 80), (7, 60), name=None), doubts=theirs, status="review")
    opened(plain.chart(plain.series((1, 10), (2, 20)), second, status="review", own_doubts=own))


def codes(page):
    return [doubt["code"] for doubt in stored(page)["doubts"] if doubt["code"] != "edited"]


def test_a_key_or_a_click_zooms_to_a_doubt_and_shows_its_row_and_one_is_dismissed_alone(page):
    expect(page.locator("#verdict")).to_contain_text("5 doubts")
    for item in page.locator("#verdict ol li").all():
        expect(item).to_be_in_viewport()
    whole, stage = page.evaluate(CAMERA), page.locator("#stage").bounding_box()
    page.keyboard.press("d")
    expect(field(page, "y axis")).to_be_visible()
    left, top, width, height = page.evaluate(FLAG, 2)
    page.mouse.click(stage["x"] + left + width / 2, stage["y"] + top + height / 2)
    expect(page.locator("[role=row][aria-selected=true]").get_by_label("y of point 2")).to_have_value("80")
    assert page.evaluate(CAMERA) > 2 * whole
    assert on_screen(page, (250, 150)) == pytest.approx(
        [stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2]
    )
    page.keyboard.press("x")
    expect(page.locator("#verdict [aria-current=true]")).to_contain_text("the legend does not list it")
    assert codes(page) == ["two_ticks", "unexplained_ink", "not_in_legend", "weak"]


def test_an_edit_settles_the_doubt_that_it_answers_and_no_other(page, plain):
    drag(page, plain.at(3, 80), plain.at(3, 79))
    assert codes(page) == ["two_ticks", "unexplained_ink", "not_in_legend", "weak"]
    page.keyboard.press("a")
    click(page, (450, 200))
    enter(page, "Name of series 2", "b")
    assert codes(page) == ["two_ticks", "weak"]
    page.keyboard.press("Control+z")
    expect(page.locator("#verdict")).to_contain_text("3 doubts")
