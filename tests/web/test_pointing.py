"""Pointing at marks that the reading lacks, in Chromium, on pictures whose numbers are known."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect
from web.driving import click, enter, field, points, press, stored

from vizextract.geometry import Box
from vizextract.model.chart import Axis
from vizextract.model.doubts import Doubt

CIRCLES = [(1, 12), (2.5, 30), (4, 22), (5.5, 47), (7, 41), (8.5, 63)]
TRIANGLES = [(1.5, 70), (3, 85), (4.5, 66), (6, 90), (7.5, 79)]
SLOTS = Axis("kind", "category", ticks=((225.0, "p"), (475.0, "q")))


@pytest.fixture
def shown(opened, plain, tmp_path):
    return lambda chart, draw: opened(chart, image=plain.drawn(tmp_path / "drawn.png", draw))


def two_shapes(axes):
    axes.plot(*zip(*CIRCLES, strict=True), "ko", ms=8)
    axes.plot(*zip(*TRIANGLES, strict=True), "k^", ms=9, mfc="white")


def test_one_missed_marker_brings_the_others_settles_its_doubt_and_keeps_an_edit(page, shown, plain):
    doubt = Doubt("unexplained_markers", "A spot is not accounted for.", box=Box(440, 335, 460, 355))
    read = plain.series(*CIRCLES[:3], mark="scatter")
    shown(plain.chart(read, status="review", own_doubts=(doubt,)), two_shapes)
    enter(page, "y of point 1", "12.345")
    press(page, "Marker")
    click(page, plain.at(8.5, 63))
    click(page, plain.at(3, 85))
    found = points(page)
    assert found["a"][0] == (1, 12.345)
    assert np.allclose(found["a"], CIRCLES, atol=0.5) and np.allclose(found["Series 2"], TRIANGLES, atol=0.5)
    expect(page.locator("#verdict")).to_contain_text("Reviewed by a person")


def test_a_marker_in_a_series_of_two_looks_takes_its_like_to_a_new_one(page, shown, plain):
    shown(plain.chart(plain.series(*sorted(CIRCLES + TRIANGLES), mark="scatter")), two_shapes)
    page.keyboard.press("m")
    click(page, plain.at(6, 90))
    assert points(page) == {"a": CIRCLES, "Series 2": TRIANGLES}
    click(page, plain.at(5, 5))
    expect(page.locator("#toast")).to_contain_text("No marker was found there")


def test_a_curve_is_traced_across_another_and_mends_a_line(page, shown, plain):
    x = np.linspace(0.5, 9.5, 200)

    def draw(axes):
        axes.plot(x, 50 + 35 * np.sin(x), color="tab:red")
        axes.plot(x, 10 * x, color="tab:blue", ls="--")

    shown(plain.chart(plain.series((0.5, 5), (3, 30), (5, 15), mark="line")), draw)
    for ends in [(1, 50 + 35 * np.sin(1)), (9, 50 + 35 * np.sin(9))], [(3, 30), (9, 90)]:
        page.keyboard.press("c")
        for end in ends:
            click(page, plain.at(*end))
    straight, wave = map(np.array, points(page).values())
    inner = np.linspace(1.1, 8.9, 50)
    assert abs(np.interp(inner, *wave.T) - 50 - 35 * np.sin(inner)).max() < 1.5
    assert abs(np.interp(inner, *straight.T) - 10 * inner).max() < 1


def test_bars_of_any_fill_are_found_by_one_click_for_each_fill(page, shown, plain):
    def draw(axes):
        axes.bar([1.5, 6.5], [40, 62.5], 1, color="#1f77b4", yerr=6, capsize=6)
        axes.bar([2.5, 7.5], [55, 20], 1, color="white", edgecolor="black")
        axes.bar([3.5], [73], 1, color="white", edgecolor="black", hatch="////")

    first = plain.series(("p", 40.0), mark="bar", pixels=np.array([[175.0, 350]]), bases=np.array([[175.0, 550]]))
    shown(plain.chart(first, x_axis=SLOTS), draw)
    press(page, "Bar")
    for place in (1.5, 30), (2.4, 50), (3.5, 30):
        click(page, plain.at(*place))
    found = [one["points"] for one in stored(page)["series"]]
    assert [[label for label, _ in one] for one in found] == [["p", "q"], ["p", "q"], ["p"]]
    assert [y for one in found for _, y in one] == pytest.approx([40, 62.5, 55, 20, 73], abs=0.35)


def test_error_bars_in_y_and_x_are_added_by_one_click_each_and_removed(page, shown, plain):
    x, y, spread = [2, 5, 8], [30, 50, 60], np.array([8, 12, 6])
    series = plain.series(*zip(x, y, strict=True), mark="scatter")
    shown(plain.chart(series), lambda axes: axes.errorbar(x, y, spread, 0.8, "o", capsize=5, color="black"))
    press(page, "Error bar")
    click(page, plain.at(5.02, 61.5))
    click(page, plain.at(8.7, 60))
    [found] = stored(page)["series"]
    assert np.allclose(found["y_errors"], np.column_stack([y - spread, y + spread]), atol=0.3)
    assert np.allclose(found["x_errors"], np.add.outer(x, [-0.8, 0.8]), atol=0.03)
    press(page, "Done")
    click(page, plain.at(2.8, 30))
    page.keyboard.press("Delete")
    click(page, plain.at(5, 50))
    press(page, "Remove error bars")
    [found] = stored(page)["series"]
    assert (found["x_errors"][0][1], found["x_errors"][1], found["y_errors"][1]) == (None, None, None)
    assert len(found["points"]) == 3


def test_a_chart_is_read_again_as_its_kind_and_keeps_the_edits(page, shown, plain):
    def draw(axes):
        axes.bar([2, 4, 6, 8], [40, 62, 55, 20], 1.2)
        axes.set(xlabel="Dose", ylabel="Response", xticks=[2, 4, 6, 8])

    shown(plain.chart(replace(plain.series((2, 5), (8, 5), mark="line"), color="#000000"), status="review"), draw)
    enter(page, "Title", "Mine")
    page.get_by_role("tab", name="Axes").click()
    enter(page, "Multiply the y axis by", "10")
    page.get_by_role("tab", name="Data").click()
    field(page, "Read again as").select_option("bars")
    chart = stored(page)
    assert (chart["title"], chart["x_axis"]["label"], [one["mark"] for one in chart["series"]]) == (
        "Mine",
        "Dose",
        ["bar"],
    )
    assert [y for _, y in chart["series"][0]["points"]] == pytest.approx([400, 620, 550, 200], abs=5)
