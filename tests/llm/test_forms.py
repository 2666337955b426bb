import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vizextract.inputs.picture import Picture
from vizextract.llm.forms import Extraction, Invalid, filled, json_in
from vizextract.llm.replot import Description, draw
from vizextract.llm.unanchored import unanchored

RED = {"color": "#ff0000", "line": "dotted", "marker": "star", "hollow": False}


def extraction(points, x="linear", y="linear", **series):
    record = {"x_axis": {"scale": x}, "y_axis": {"scale": y}, "series": [{"mark": "line", "points": points} | series]}
    return filled(Extraction, record)


def red_pixels(chart, **description):
    image = Image.open(io.BytesIO(draw(chart, filled(Description, {"series": [RED]} | description))))
    return np.argwhere((np.array(image.convert("RGB")) == (255, 0, 0)).all(axis=2))


@pytest.fixture
def chart_of(models):
    return lambda read: unanchored(read, Picture.of(np.zeros((9, 9, 3), np.uint8)), None, models)


@pytest.mark.parametrize("text", ['{"a": 1}', 'A {b} first.\n```json\n{"a": 1}\n```\nDone {', 'So: {"a": 1}.'])
def test_json_is_found_among_words(text):
    assert json_in(text) == {"a": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "at least 1 item"),
        (([[1, float("nan")]],), "finite"),
        (([["inf", 1]],), "no place on a linear x axis"),
        (([[1, 0]], "linear", "log"), "no place on a log y axis"),
        (([["March", 1]], "date"), "no place on a date x axis"),
        (([[1, 1]], "linear", "category"), "needs a linear or log y_axis"),
        (([[1, 1]] * 5001,), "at most 5000 points"),
    ],
)
def test_an_unusable_reading_says_why(arguments, message):
    with pytest.raises(Invalid, match=message):
        extraction(*arguments)


KEYS = st.sampled_from(["x_axis", "y_axis", "series", "points", "mark", "scale", "color", "ticks"])
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text("a1", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.text('{}[]:,"a1 ', max_size=20) | JSON.map(json.dumps) | st.just('{"a":' * 5000))
def test_junk_is_only_ever_invalid(text):
    with pytest.raises(Invalid):
        filled(Extraction, json_in(text))


def test_a_range_can_turn_an_axis_but_hide_no_point(chart_of):
    chart = chart_of(extraction([[0, 0], [10, 10]], mark="scatter"))
    rows, columns = red_pixels(chart, x_range=[4, 6], y_range=[6, 4]).T
    assert np.ptp(columns) > 500 and np.corrcoef(rows, columns)[0, 1] > 0.9


def test_the_legend_is_drawn_where_the_model_asks(chart_of):
    chart = chart_of(extraction([[10, 10]], mark="scatter", name="Only"))
    red = red_pixels(chart, x_range=[0, 10], y_range=[0, 10], legend="lower left", series=[RED | {"marker": "square"}])
    assert (red[:, 1] < 150).sum() > 25 and red[red[:, 1] < 150, 0].min() > 400


@pytest.mark.parametrize(
    ("read", "description"),
    [
        (extraction([[2019, 1], ["2020-06", 100]], "date", "log"), {"x_range": [2018, "2021-01"], "y_range": [1, 1e3]}),
        (extraction([["$a$", 1], [r"$\b$", 2]], "category", mark="bar", name=r"$\bad{$"), {"legend": "upper left"}),
    ],
)
def test_dates_logs_categories_and_dollar_signs_are_drawn(chart_of, read, description):
    assert len(red_pixels(replace(chart_of(read), title=r"$\frac$"), **description))


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ({"y_range": [0, 10]}, "y_range needs two different values that a log axis can have"),
        ({"series": [RED | {"marker": "$x$"}]}, "marker must be"),
        ({"series": [RED | {"color": "red"}]}, "series.0.color"),
        ({"aspect": 1e6}, "aspect"),
    ],
)
def test_an_unusable_description_says_why(chart_of, description, message):
    with pytest.raises(Invalid, match=message):
        red_pixels(chart_of(extraction([[1, 1], [2, 5]], y="log")), **description)
