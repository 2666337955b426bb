import json

import numpy as np
import pytest

from data_gen import drawings, generate
from data_gen.__main__ import truth
from vizextract.geometry import Box
from vizextract.reading.layout.maps import Role

REGIONS = {
    "pie": "pie",
    "cell map": "heat map",
    "smooth map": "heat map",
    "coloured markers": "colour bar",
    "chart with colour bar": "colour bar",
    "polar": "polar",
    "ternary": "ternary",
    "3-D": "3-D",
}


@pytest.mark.parametrize("name", drawings.CHARTS)
def test_each_kind_of_chart_records_its_region(name):
    for seed in range(4):
        figure = generate(seed, drawing=name)
        (quad,) = [region.quad for region in figure.labels.regions if region.kind == REGIONS[name]]
        assert Box(0, 0, *figure.image.shape[1::-1]).contains(quad.mean(axis=0))
        written = json.loads(json.dumps(truth(figure, seed), default=np.ndarray.tolist))
        assert written["extractable"] == (name not in ("polar", "ternary", "3-D"))


@pytest.mark.parametrize("name", drawings.NOT_CHARTS)
def test_what_is_no_chart_has_no_truth(name):
    figure = generate(3, drawing=name)
    assert figure.image.std() > 3
    assert (figure.labels.charts, figure.labels.areas) == ([], [])


def test_the_slices_of_a_pie_make_a_whole():
    for seed in range(10):
        (series,) = generate(seed, drawing="pie").labels.charts[0]["series"]
        assert sum(share for _, share in series["points"]) == pytest.approx(100)


def test_the_numbers_of_a_colour_bar_are_not_those_of_an_axis():
    labels = generate(1, drawing="coloured markers").labels
    assert sum(text.role == Role.Z_TICK for text in labels.texts) >= 2
    assert sum(text.role == Role.Y_TICK for text in labels.texts) == len(labels.y_ticks)
