"""What a person does on the page."""

import csv
import json

ON_SCREEN = """async (pixel) => {
  const [x, y] = (await import("./camera.js")).toScreen(pixel);
  const stage = document.getElementById("stage").getBoundingClientRect();
  return [x + stage.x, y + stage.y];
}"""
GIVE = """([kind, name, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], name));
  const init = { bubbles: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
}"""


def on_screen(page, pixel):
    return page.evaluate(ON_SCREEN, list(pixel))


def drag(page, start, end):
    page.mouse.move(*on_screen(page, start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, end), steps=3)
    page.mouse.up()


def click(page, pixel):
    page.mouse.click(*on_screen(page, pixel))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def settle(page):
    """Waits until the open chart's edits are answered."""
    page.evaluate("async () => (await import('./state.js')).state.sheet.settled()")


def field(page, label):
    return page.get_by_label(label, exact=True)


def enter(page, label, text):
    field(page, label).fill(text)
    page.keyboard.press("Enter")


def download(page, ending):
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as coming:
        page.locator("#downloads").get_by_text(ending, exact=True).click()
    return coming.value.path().read_text("utf-8-sig")


def rows(page):
    return list(csv.DictReader(download(page, ".csv").splitlines()))


def stored(page):
    """The first chart, as the JSON has it."""
    return json.loads(download(page, ".json"))[0]["charts"][0]


def calibrate(page, axis, places):
    """`places` are pixels by the values that are typed for them."""
    field(page, f"{axis} axis").get_by_role("button", name="Calibrate by hand").click()
    for value, pixel in places.items():
        click(page, pixel)
        page.keyboard.type(value)
    page.keyboard.press("Enter")


def points(page):
    """By the series' names, as the CSV has them."""
    found = {}
    for row in rows(page):
        found.setdefault(row["series"], []).append((float(row["x"]), float(row["y"])))
    return found
