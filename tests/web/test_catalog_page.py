"""A catalog on the page, in Chromium."""

import re
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner
from web.driving import drag, enter, field, press

from vizextract.catalog.corrections import awaiting_review, stored_chart
from vizextract.cli.app import app as command

POLLS = "**/api/catalog/revisions*"


@pytest.fixture
def db(plain, tmp_path):
    for title in "First", "Second", "Third", "Fourth":
        plain.shelve(tmp_path / "charts.db", f"{title}.png", plain.chart(title=title, status="review"))
    return tmp_path / "charts.db"


@pytest.fixture
def address(serving, db):
    with serving("--db", db) as own:
        yield own


@pytest.fixture
def two_pages(page, other_page, address):
    """The second does not hear of the first's edits until it saves one of its own."""
    other_page.route(POLLS, lambda route: route.fulfill(status=500, json={}))
    for own in page, other_page:
        own.goto(address)
        expect(field(own, "Title")).to_have_value("First")
    enter(page, "y of point 1", "15")
    expect(page.locator("#saving")).to_contain_text("Saved in")
    return page, other_page


def ys(db):
    return [y for _, y in stored_chart(db, 1).result.charts[0].series[0].points]


def test_two_people_edit_different_points_and_both_edits_last(two_pages, db):
    first, second = two_pages
    enter(second, "y of point 3", "35")
    expect(second.locator("#saving")).to_contain_text("Saved in")
    assert ys(db) == [15, 20, 35]
    expect(field(first, "y of point 3")).to_have_value("35")
    expect(first.locator("#saving")).to_contain_text("Someone else has changed")


def test_finishing_a_chart_does_not_undo_anothers_edit(two_pages, db):
    _, second = two_pages
    press(second, "Done, next")
    expect(field(second, "Title")).to_have_value("Second")
    assert (ys(db), stored_chart(db, 1).done) == ([15, 20, 30], True)


def test_who_is_overwritten_is_told_and_gets_their_work_back(two_pages, db):
    first, second = two_pages
    enter(first, "y of point 2", "22")
    expect(field(first, "y of point 2")).to_have_value("22")
    expect(first.locator("#saving")).to_contain_text("Saved in")
    enter(second, "y of point 1", "11")
    expect(second.locator("#saving")).to_contain_text("someone else has changed point 1")
    press(second, "Overwrite")
    expect(first.locator("#queue")).to_contain_text("Changed elsewhere")
    assert ys(db) == [11, 22, 30]
    with first.expect_response(lambda answer: answer.request.method == "PUT"):
        press(first, "Go back to mine")
    assert ys(db) == [15, 22, 30]


def test_a_chart_that_is_not_saved_is_marked_in_the_list_and_warns_on_reload(two_pages):
    _, second = two_pages
    enter(second, "y of point 1", "11")
    expect(second.locator("#saving")).to_contain_text("Not saved")
    second.locator("#queue .entry").nth(1).click()
    expect(field(second, "Title")).to_have_value("Second")
    expect(second.locator("#queue li").first).to_contain_text("Not saved")
    second.unroute(POLLS)
    asked = []
    second.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    second.reload()
    expect(second.locator("#queue li").first).to_contain_text("Not saved")
    assert asked == ["beforeunload"]


def test_a_held_key_finishes_one_chart_which_is_reviewed_and_can_be_put_back(page, address, db):
    page.goto(address)
    expect(field(page, "Title")).to_have_value("First")
    page.keyboard.down("Control")
    page.keyboard.down("Enter")
    expect(field(page, "Title")).to_have_value("Second")
    for _ in range(5):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.up("Control")
    field(page, "Charts to list").select_option("done")
    expect(page.locator("#queue li")).to_have_text([re.compile("First.*Finished")])
    said = CliRunner().invoke(command, ["query", "--db", str(db), "first"]).stdout
    assert "review, reviewed" in said and "corrected" not in said
    page.locator("#queue li button").click()
    press(page, "Put back")
    expect(page.locator("#queue")).to_contain_text("0 found")
    assert awaiting_review(db).total == 4


def test_the_whole_catalog_is_listed_and_searched_with_whole_names(page, address, db, plain):
    for number in range(30):
        plain.shelve(
            db, f"a-very-long-name-that-many-files-share-{number}.png", plain.chart(title=None, status="review")
        )
    plain.shelve(db, "sure.png", plain.chart(title="Ozone by month"))
    page.goto(address)
    expect(page.locator("#queue .entry")).to_have_count(25)
    press(page, "Show more")
    expect(page.locator("#queue .entry")).to_have_count(34)
    assert page.locator("#queue b").last.evaluate("(name) => name.scrollWidth <= name.clientWidth")
    field(page, "Search the catalog").fill("share-29")
    expect(page.locator("#queue .entry")).to_have_count(1)
    field(page, "Search the catalog").fill("ozone")
    press(page, "Look in all charts")
    page.get_by_role("button", name=re.compile("Ozone by month.*Verified")).click()
    expect(field(page, "Title")).to_have_value("Ozone by month")


def test_another_catalog_on_the_same_port_shows_only_its_charts(page, serving, db, plain, tmp_path):
    with serving("--db", db) as address:
        page.goto(address)
        enter(page, "y of point 1", "15")
        expect(page.locator("#saving")).to_contain_text("Saved in")
        page.goto("about:blank")
    plain.shelve(other := tmp_path / "other.db", "new.png", plain.chart(title="New", status="review"))
    with serving("--db", other, "--port", urlsplit(address).port) as address:
        page.goto(address)
        expect(field(page, "Title")).to_have_value("New")
        expect(page.locator("#rail .entry")).to_have_count(1)


def test_a_part_of_a_catalogs_chart_is_read_and_the_wrong_chart_removed(page, serving, plain, tmp_path, example):
    sheet = Image.new("RGB", (700, 600), "white")
    sheet.paste(Image.open(example), (30, 100))
    sheet.save(tmp_path / "sheet.png")
    plain.shelve(db := tmp_path / "charts.db", "sheet.png", plain.chart(status="review"))
    with serving("--db", db) as address:
        page.goto(address)
        press(page, "Read part")
        drag(page, (20, 90), (690, 560))
        expect(field(page, "Title")).to_have_value("Seedling growth")
        page.locator("#queue .entry").first.click()
        expect(field(page, "Title")).to_have_value("Plain")
        press(page, "Remove the chart from the catalog")
        expect(page.locator("#toast")).to_contain_text("removed")
        assert awaiting_review(db).ids == [2]
        press(page, "Bring it back")
        expect(field(page, "Title")).to_have_value("Plain")
        assert [stored_chart(db, own).result.charts[0].title for own in (2, 3)] == ["Seedling growth", "Plain"]
