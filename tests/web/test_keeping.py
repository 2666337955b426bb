"""No work is lost: drafts, closed files, failed files, downloads and the released page's storage, in Chromium."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect
from web.driving import GIVE, enter, field, points, press, rows, settle

from vizextract.model.chart import Axis

STORE = """async ([things, bytes]) => {
  const { keep } = await import("./store.js");
  const blob = (key) => key.endsWith(":blob") && new File([new Uint8Array(bytes)], "blank.png");
  await keep(Object.fromEntries(Object.entries(things).map(([key, thing]) => [key, blob(key) || thing])));
}"""


def test_retyped_ticks_are_undone_one_by_one_and_outlast_another_chart_and_a_reload(page, opened, plain):
    unread = Axis("y", None, ticks=tuple((50.0 + 50 * n, "?!") for n in range(11)))
    bare = replace(plain.series((1, 10)), points=(), status="uncalibrated")
    opened(plain.chart(bare, y_axis=unread, status="uncalibrated"), plain.chart(title="Other"))
    for number in range(1, 10):
        enter(page, f"y tick {number}", str(10 * (number - 1)))
    page.keyboard.press("Control+z")
    expect(field(page, "y tick 9")).to_have_value("?!")
    expect(field(page, "y tick 8")).to_have_value("70")
    page.keyboard.press("j")
    expect(field(page, "Title")).to_have_value("Other")
    expect(page.locator("#rail")).to_contain_text("Axis half edited")
    page.reload()
    expect(field(page, "Title")).to_have_value("Other")
    page.keyboard.press("k")
    expect(field(page, "y tick 8")).to_have_value("70")
    page.keyboard.press("Control+Shift+z")
    expect(field(page, "y tick 9")).to_have_value("80")
    enter(page, "y tick 10", "90")
    enter(page, "y tick 11", "100")
    assert rows(page)[0]["y"] == "10.0"


def test_a_double_click_closes_one_file_which_comes_back_with_its_edits(page, opened, plain):
    opened(plain.chart(), name="a.png")
    enter(page, "y of point 1", "15")
    settle(page)
    opened(plain.chart(), name="b.png")
    field(page, "Close a.png").dblclick()
    expect(field(page, "Bring back a.png")).to_be_visible()
    page.reload()
    expect(field(page, "Close b.png")).to_be_visible()
    field(page, "Bring back a.png").click()
    expect(field(page, "y of point 1")).to_have_value("15")
    field(page, "Close b.png").click()
    field(page, "Forget b.png").click()
    expect(page.locator("#closed")).to_be_empty()


def test_a_removed_chart_comes_back(page, opened, plain):
    opened(plain.chart(), plain.chart(title="Other"))
    field(page, "Remove Other").click()
    assert {row["title"] for row in rows(page)} == {"Plain"}
    press(page, "Bring back 1 chart")
    assert {row["title"] for row in rows(page)} == {"Plain", "Other"}


def test_a_file_that_failed_is_still_listed_after_a_reload(page, server):
    page.goto(server)
    page.evaluate(GIVE, ["drop", "words.png", list(b"words")])
    expect(page.locator("#notice")).to_contain_text("not a file of a known format")
    page.reload()
    expect(page.locator("#notice")).to_contain_text("not a file of a known format")
    expect(page.locator("#rail")).to_contain_text("Cannot be read")


def test_a_dropped_folder_gives_its_images(page, server, blank, tmp_path):
    (inner := tmp_path / "figures" / "inner").mkdir(parents=True)
    for path in inner / "b.png", inner.parent / "a.png", inner.parent / "notes.doc":
        shutil.copy(blank, path)
    page.goto(server)
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(inner.parent)], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "dragOver", "drop":
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 400, "data": data})
    expect(page.locator("#files .name")).to_have_text(["a.png", "b.png"])


def test_one_chart_keeps_its_number_and_the_choice_resets_and_all_files_make_one_table(page, opened, plain):
    def choose(label, value):
        press(page, "Download")
        field(page, label).select_option(value)
        page.keyboard.press("Escape")

    def charts():
        return sorted({(row["file"], row["chart"]) for row in rows(page)})

    opened(plain.chart(), plain.chart(title="Other"), name="a.png")
    page.keyboard.press("j")
    expect(field(page, "Title")).to_have_value("Other")
    choose("Include", "chart")
    assert charts() == [("a.png", "2")]
    opened(plain.chart(), plain.chart(), name="b.png")
    assert charts() == [("b.png", "1"), ("b.png", "2")]
    choose("Include", "all")
    assert charts() == [("a.png", "1"), ("a.png", "2"), ("b.png", "1"), ("b.png", "2")]


def test_a_table_takes_a_shape_and_says_what_it_lacks(page, opened, plain):
    opened(plain.chart(plain.series((1.0, 10.0), mark="scatter", y_errors=((8.0, 12.0),))))
    press(page, "Download")
    field(page, "Table").select_option("groups")
    enter(page, "Error bars show", "SEM")
    page.keyboard.press("Escape")
    assert rows(page)[0]["sd"] == ""
    expect(page.locator("#toast")).to_contain_text("--n")
    press(page, "Download")
    enter(page, "Group sizes", "9")
    page.keyboard.press("Escape")
    assert [float(rows(page)[0][name]) for name in ("mean", "sd", "n")] == [10, 6, 9]


def test_what_the_released_page_stored_opens_with_its_history_and_its_waiting_edit(page, server, blank):
    things = json.loads((Path(__file__).parent / "storage-1.json").read_text())
    page.goto(server)
    page.evaluate(STORE, [things, list(blank.read_bytes())])
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("some ink in the plot is not accounted for")
    assert points(page) == {"a": [(1, 15), (2, 25), (3, 30)]}
    for _ in range(2):
        page.keyboard.press("Control+z")
    assert points(page) == {"a": [(1, 10), (2, 20), (3, 30)]}
    page.keyboard.press("d")
    page.keyboard.press("x")
    expect(page.locator("#verdict")).to_contain_text("Reviewed by a person")
