from dataclasses import replace

import numpy as np
import pytest
from export.built import CHARTS, ERRORS, chart, series
from PIL import ImageColor

from vizextract import Doubt
from vizextract.geometry import Box
from vizextract.overlay import DOUBT_COLOR, SERIES_COLORS, draw_overlay

PAPER, ZOOM = np.full((400, 600, 3), 255, np.uint8), 1.5


def is_drawn(drawn, x, y, color=SERIES_COLORS[0], reach=3):
    column, row = round(x * ZOOM), round(y * ZOOM)
    patch = np.asarray(draw_overlay(PAPER, [drawn]))[row - reach : row + reach, column - reach : column + reach]
    return bool((patch == ImageColor.getrgb(color)).all(axis=2).any())


@pytest.mark.parametrize(
    ("more", "place"),
    [
        ({"y_errors": (None, (None, 30.0), None)}, (260, 200)),
        ({"x_errors": (None, None, (6.0, None))}, (340, 100)),
        ({"boxes": ((2.0, 5.0, 10.0, 12.0, 40.0),) * 3}, (140, 150)),
        ({"outliers": ((50.0,), (), ())}, (140, 97.5)),
        ({"samples": ((), (45.0,), ())}, (260, 125)),
        ({"censored": (2.5,)}, (200, 275)),
        ({"pooled": (1,)}, (265, 250)),
    ],
)
def test_what_a_series_has_beside_its_points_is_drawn_in_its_place(more, place):
    assert is_drawn(chart(series(mark="scatter", **more)), *place, reach=2)
    assert not is_drawn(chart(series(mark="scatter")), *place, reach=1)


def test_a_doubt_is_framed_and_listed():
    plain = chart(ERRORS)
    doubted = replace(plain, own_doubts=(Doubt("inset", "It has an inset.", box=Box(300, 250, 400, 320)),))
    assert is_drawn(doubted, 350, 322.5, DOUBT_COLOR) and not is_drawn(plain, 350, 322.5, DOUBT_COLOR)
    assert draw_overlay(PAPER, [doubted]).height > draw_overlay(PAPER, [plain]).height


@pytest.mark.parametrize("name", CHARTS)
def test_every_kind_is_drawn_at_its_points(name):
    drawn = CHARTS[name]
    assert draw_overlay(PAPER, [drawn]).width == 900
    assert all(
        is_drawn(replace(drawn, series=(replace(one, guide=False),)), *one.pixels[0])
        for one in drawn.series
        if len(one.pixels)
    )
