"""What is typed while the server has yet to answer an earlier edit."""

from contextlib import contextmanager

import pytest
from web.driving import enter, field, on_screen, points, settle

A, B, C = [(1, 10), (2, 20), (3, 30)], [(4, 40), (5, 50)], [(6, 60), (7, 70)]


@contextmanager
def unanswered(page):
    """The edits of the block are answered only after it."""
    page.route("**/api/correct", lambda route: route.fulfill(status=503, headers={"Retry-After": "0.1"}, json={}))
    yield
    page.unroute("**/api/correct")
    settle(page)


def finish(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


@pytest.fixture(autouse=True)
def three_series(opened, plain):
    opened(plain.chart(plain.series(*A), plain.series(*B, name="b"), plain.series(*C, name="c")))


def test_text_entered_behind_a_merge_stays_in_sight_and_reaches_its_series_or_point(page):
    with unanswered(page):
        field(page, "Merge into").select_option(label="c")
        enter(page, "y of point 2", "22")
        enter(page, "Name of series 2", "second")
        enter(page, "Title", "New")
        assert field(page, "Title").input_value() == "New"
    assert points(page) == {"second": B, "c": [(1, 10), (2, 22), (3, 30), *C]}


def test_a_half_typed_name_stays_with_its_series(page):
    with unanswered(page):
        field(page, "Delete the series").click()
        field(page, "Name of series 2").fill("sec")
    finish(page, "ond")
    assert points(page) == {"second": B, "c": C}


def test_a_half_typed_value_stays_with_its_point(page):
    with unanswered(page):
        field(page, "Delete point 1").dispatch_event("click")
        field(page, "y of point 2").fill("2")
    finish(page, "5")
    assert points(page)["a"] == [(2, 25), (3, 30)]


def test_a_half_typed_value_stays_with_its_tick(page, plain):
    page.get_by_role("tab", name="Axes").click()
    field(page, "y axis").get_by_role("button", name="Add a tick").click()
    ticks = [field(page, f"y tick {number}") for number in (1, 2, 3, 4)]
    page.mouse.click(*on_screen(page, plain.at(0, 25)))
    with unanswered(page):
        finish(page, "25")
        next(tick for tick in ticks if tick.input_value() == "50").fill("6")
    finish(page, "0")
    assert [tick.input_value() for tick in ticks] == ["0", "25", "60", "100"]


def test_typing_replaces_a_selected_value_that_an_answer_has_changed(page):
    page.get_by_role("tab", name="Axes").click()
    with unanswered(page):
        enter(page, "y axis to", "200")
        field(page, "y tick 2").select_text()
    finish(page, "50")
    assert field(page, "y tick 2").input_value() == "50"
