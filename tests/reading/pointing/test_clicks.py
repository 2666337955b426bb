"""The reader of clicks, on pictures of 640 by 480 whose plot area is known."""

import numpy as np
import pytest
from charts import picture
from hypothesis import given
from hypothesis import strategies as st

from vizextract.geometry import Box
from vizextract.networks import Models
from vizextract.reading.pointing.bars import find_bars
from vizextract.reading.pointing.error_bars import end_at, ends_like
from vizextract.reading.pointing.markers import find_alike
from vizextract.reading.pointing.scene import view_of

AREA = Box(64.0, 48.0, 576.0, 432.0)


def drawn(draw):
    def within(axes):
        axes.figure.set_layout_engine("none")
        axes.set_position((0.1, 0.1, 0.8, 0.8))
        draw(axes)
        axes.set(xlim=(0, 8), ylim=(-4, 4))

    return np.asarray(picture(within))


def at(x, y):
    return np.array([64 + 64 * x, 240 - 48 * y], float)


@pytest.fixture(scope="module")
def bars():
    return drawn(lambda axes: axes.bar([1, 3, 5, 7], [2, -3, 1, -1.5], color="tab:green", yerr=0.5, capsize=5))


def test_bars_below_zero_and_level_bars_are_found(bars):
    tips = [bar.tip for bar in find_bars(bars, at(3.2, -1), AREA, 240, False)]
    assert np.allclose(tips, [at(3, -3), at(7, -1.5)], atol=1)
    level = drawn(lambda axes: axes.barh([-2, 2], [3, 6.5], color="tab:green"))
    tips = [bar.tip for bar in find_bars(level, at(2, -2), AREA, 64, True)]
    assert np.allclose(tips, [at(3, -2), at(6.5, 2)], atol=1)


def test_neither_paper_nor_a_fill_is_a_mark(bars):
    assert find_bars(bars, at(2, 1), AREA, 240, False) == []
    filled = drawn(lambda axes: axes.fill_between([0, 8], -4, 3))
    assert find_alike(view_of(filled, AREA, at(4, 0)[None], Models()), at(4, 0), Models()) is None


def test_an_error_bars_end_is_found_inside_its_bar_too(bars):
    for end in 2.5, 1.5:
        assert end_at(bars, at(1, 2), at(1, end) + 1, 1, AREA.width).reach == pytest.approx(24, abs=1)


def test_a_thin_hatch_does_not_end_a_bar_and_its_outline_is_no_error_bar():
    def draw(axes):
        axes.bar([1, 3], [2, 3], 0.12, color="white", edgecolor="black", yerr=[[0, 0], [0.6, 0.6]])
        axes.bar([5, 7], [3, 3.5], color="white", edgecolor="black", hatch="/")

    image = drawn(draw)
    for height in np.linspace(0.5, 2.5, 9):
        assert find_bars(image, at(5, height), AREA, 240, False)[0].tip == pytest.approx(at(5, 3), abs=1.5)
    clicked = end_at(image, at(1, 2), at(1, 2.5), 1, AREA.width)
    assert 1 not in ends_like(image, at(3, 3), 1, -1, clicked, AREA.width)


@given(st.floats(0, 640), st.floats(0, 480), st.floats(-10, 650), st.booleans())
def test_whatever_any_click_finds_lies_in_the_picture(bars, x, y, baseline, horizontal):
    for bar in find_bars(bars, np.array([x, y]), AREA, baseline, horizontal):
        assert Box(0, 0, 640, 480).grown(1).contains(bar.tip)
    end = end_at(bars, at(1, 2), np.array([x, y]), int(not horizontal), AREA.width)
    assert end is None or 0 <= end.reach <= 640
