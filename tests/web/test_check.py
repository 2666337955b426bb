"""The fact check on the page, in Chromium."""

import re
from pathlib import Path

from playwright.sync_api import expect
from web.driving import GIVE, drag, enter, field, press

import vizextract.factcheck

MARKS = "async () => (await import('./state.js')).state.differences.map((one) => [one.pixel, one.expected])"
ONLY_FOR_FILES = {"page", "panel", "query"}  # the page has one chart open, and takes no database


def drop(page, table):
    page.evaluate(GIVE, ["drop", "source.csv", list(table)])


def test_a_check_marks_each_wrong_point_and_is_made_again_after_an_edit(page, opened, plain):
    opened(plain.chart())
    drop(page, b"x,a\n1,10\n2,20\n3,60\n")
    expect(page.locator("#check h2")).to_have_text("contradicted")
    expect(page.locator(".differences li")).to_have_text(["a at 3: 30, source 60"])
    assert page.evaluate(MARKS) == [[list(plain.at(3, 30)), list(plain.at(3, 60))]]
    page.get_by_role("tab", name="Data").click()
    expect(page.get_by_title("The source has 60").get_by_label("y of point 3")).to_be_visible()
    drag(page, plain.at(3, 30), plain.at(3, 60))
    expect(page.locator(".differences")).to_have_count(0)
    assert page.evaluate(MARKS) == []
    expect(page.locator("#check h2")).to_have_text("inconclusive")
    expect(page.locator("#check")).to_contain_text("A person edited the reading")


def test_a_check_belongs_to_its_chart_and_lasts_a_reload(page, opened, plain):
    opened(plain.chart(), plain.chart(plain.series((1, 70), (2, 50), (3, 30)), title="Other"))
    drop(page, b"x,a\n1,10\n2,20\n3,30\n")
    expect(page.locator("#check h2")).to_have_text("supported")
    page.keyboard.press("j")
    expect(page.locator("#check h2")).to_have_text("Drop the source table here")
    page.keyboard.press("k")
    page.reload()
    expect(page.locator("#check h2")).to_have_text("supported")
    expect(page.locator("#check")).to_contain_text("source.csv")


def test_a_message_leads_to_the_field_that_it_advises(page, opened, plain):
    opened(plain.chart())
    drop(page, b"x,a\n1,10000\n2,20000\n3,30000\n")
    expect(page.locator("#check h2")).to_have_text("inconclusive")
    page.get_by_role("button", name="Multiply the source by").first.click()
    expect(field(page, "Multiply the source by")).to_be_focused()
    enter(page, "Multiply the source by", "0.001")
    enter(page, "Link series to columns", "a=a")
    expect(page.locator("#check h2")).to_have_text("supported")


def test_every_option_that_a_message_can_advise_has_a_field(page, opened, plain):
    sources = " ".join(path.read_text("utf-8") for path in Path(vizextract.factcheck.__file__).parent.rglob("*.py"))
    advised = {name.replace("-", "_") for name in re.findall(r"--([a-z][a-z-]*)", sources)} - ONLY_FOR_FILES
    opened(plain.chart())
    page.get_by_role("tab", name="Fact-check").click()
    press(page, "Or check the drawing alone")
    expect(page.locator("#check h2")).to_have_text("no findings")
    assert len(advised) > 10 and [name for name in advised if not page.locator(f"#check-{name}").count()] == []
