import numpy as np
import pytest

from vizextract import Result
from vizextract.geometry import Box
from vizextract.inputs.picture import Picture
from vizextract.reading.kinds.unreadable import unreadable_charts
from vizextract.reading.layout import maps
from vizextract.reading.layout.regions import Region, regions_of

PICTURE, BOX = Picture.of(np.full((400, 600, 3), 255, np.uint8)), Box(80, 40, 400, 320)


def coarse_with(kind, logit, area=-5.0):
    coarse = np.full((maps.COARSE_CHANNELS, 50, 75), -5.0)
    coarse[maps.REGIONS][maps.REGION_KINDS.index(kind), 5:40, 10:50] = logit
    coarse[maps.AREA] = area
    return coarse


def test_a_region_counts_where_the_network_is_sure_of_it():
    zoom = np.array([2.0, 2.0])
    assert regions_of(coarse_with("polar", 4), zoom) == [Region("polar", BOX)]
    assert regions_of(coarse_with("polar", 0.5), zoom) == []
    assert regions_of(coarse_with("3-D", 2, area=4), zoom) == []
    assert regions_of(coarse_with("polar", 4)[: maps.REGIONS.start], zoom) == []


@pytest.mark.parametrize(("kind", "code"), [("polar", "polar_plot"), ("ternary", "ternary_plot"), ("3-D", "3d_plot")])
def test_such_a_plot_is_named_and_has_no_numbers(kind, code):
    stored = Result(None, tuple(unreadable_charts(PICTURE, [Region(kind, BOX)], []))).to_json()
    (chart,) = Result.from_json(stored).charts
    assert (chart.status, chart.series, [(one.code, one.box) for one in chart.doubts]) == (
        "uncalibrated",
        (),
        [(code, BOX)],
    )


def test_a_pie_that_was_read_and_an_icon_are_not_named():
    assert unreadable_charts(PICTURE, [Region("pie", BOX), Region("3-D", Box(500, 0, 530, 30))], [BOX.grown(-9)]) == []
