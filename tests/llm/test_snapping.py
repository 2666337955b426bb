from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.geometry import Box
from vizextract.llm.crossings import DOUBT, uncrossed
from vizextract.llm.forms import ReadSeries
from vizextract.llm.placing import Placing
from vizextract.llm.snapping import snap
from vizextract.llm.tracks import left_over, track_of
from vizextract.model.chart import Axis, Chart, Layout
from vizextract.reading.scene.track import Track

AREA = Box(0, 0, 100, 100)
ACROSS = Axis(None, "linear", ticks=((0, 0), (100, 100)))
UP = Axis(None, "linear", ticks=((100, 0), (0, 100)))
CHART = Chart(None, ACROSS, UP, (), "review", (), AREA, Layout(AREA, 1, AREA))
PLACING = Placing(CHART, None)
MARKS = st.sampled_from(["line", "line+marker", "scatter"])


def track(points, mark="scatter", **fields):
    return Track(mark, np.array(points, float) * (1, -1) + (0, 100), "#000000", None, **fields)


def tracks_from(read, found, placing=PLACING):
    snapped = snap([ReadSeries.model_validate(one) for one in read], found, placing)
    return [*filter(None, (track_of(one, placing) for one in snapped)), *left_over(found, snapped, placing)]


def test_a_value_rounded_onto_a_pattern_goes_back_to_its_mark():
    found = track([(20, 10), (30, 20), (41, 30), (50, 40)])
    (snapped,) = tracks_from([{"mark": "scatter", "points": [(20, 10), (30, 20), (40, 30), (50, 40)]}], [found])
    assert snapped.points[2, 0] == 41 and not snapped.doubts


def test_a_shifted_row_of_dense_points_strands_none():
    found = track([(x, 50) for x in range(10, 90, 4)])
    (snapped,) = tracks_from([{"mark": "scatter", "points": [(x + 2.5, 50) for x in range(10, 90, 4)]}], [found])
    assert np.array_equal(snapped.points, found.points) and not snapped.doubts


def test_traces_that_took_each_others_way_are_exchanged():
    x = np.arange(0, 101, 10)
    falling, rising = track([(0, 90), (100, 10)], "line"), track([(0, 10), (100, 90)], "line")
    bouncing = [np.column_stack([x, 50 + sign * 0.8 * abs(x - 50)]) for sign in (-1, 1)]
    upper, lower = sorted(uncrossed([falling, rising], bouncing, PLACING), key=lambda one: one.points[0, 1])
    assert np.allclose([upper.points, lower.points], [[(0, y), (50, 50), (100, y)] for y in (10, 90)])
    assert upper.doubts == lower.doubts == [DOUBT]
    crossing = [np.column_stack([x, 50 + sign * 0.8 * (x - 50)]) for sign in (-1, 1)]
    assert uncrossed([falling, rising], crossing, PLACING) == [falling, rising]


def test_error_bars_stay_with_their_marks_when_a_point_is_added():
    found = track([(10, 10), (90, 90)], y_errors=np.array([[85.0, 95], [5, 15]]))
    (snapped,) = tracks_from([{"mark": "scatter", "points": [(10, 10), (50, 50), (90, 90)]}], [found])
    assert np.array_equal(snapped.y_errors, [[85, 95], [np.nan, np.nan], [5, 15]], equal_nan=True)


@pytest.mark.parametrize("flat", [False, True])
def test_stacked_bars_are_matched_by_category_and_their_own_height(flat):
    def bars(tips, feet):
        ends = [np.column_stack([[20, 50], own if flat else 100 - np.array(own)]) for own in (tips, feet)]
        points, bases = (own[:, :: -1 if flat else 1].astype(float) for own in ends)
        return Track("bar", points, "#000000", None, bases=bases)

    slots = Axis(None, "category", ticks=((20, "Apples"), (50, "Pears"), (80, "Plums")))
    chart = replace(CHART, x_axis=slots, y_axis=ACROSS if flat else UP, layout=Layout(AREA, 1, AREA, flat))
    lower, upper = bars([50, 60], [0, 0]), bars([70, 70], [50, 60])
    read = [[("apples", 21), ("Pear", 9)], [("Apples", 49), ("Pears", 61), ("Plums", 30)]]
    read = [{"mark": "bar", "points": points} for points in read]
    first, second = tracks_from(read, [lower, upper], Placing(chart, 0.0 if flat else 100.0))
    assert np.array_equal(first.points, upper.points) and not first.doubts
    assert np.allclose([second.points[2], second.bases[2]], [(30, 80), (0, 80)] if flat else [(80, 70), (80, 100)])
    assert second.doubts


def test_log_and_date_values_find_their_pixels():
    dates = Axis(None, "date", ticks=((0, "2020-01-01"), (100, "2020-04-10")))
    chart = replace(CHART, x_axis=dates, y_axis=Axis(None, "log", ticks=((100, 1), (0, 1e4))))
    read = ReadSeries(mark="line", points=[("2020-01-11", 10), ("2020-02", 1000), ("2020-03-01", -1)])
    assert np.allclose(Placing(chart, None).pixels(read), [(10, 75), (31, 25)])


def points(low, high):
    return st.lists(st.tuples(st.integers(low, high), st.integers(low, high)), min_size=2, max_size=8).map(sorted)


@given(
    st.lists(st.tuples(points(-30, 130), MARKS), min_size=1, max_size=3),
    st.lists(st.tuples(points(0, 100), MARKS), min_size=1, max_size=3),
)
def test_no_mark_is_lost_or_doubled_and_no_new_point_goes_undoubted(read, found):
    found = [track(*one) for one in found]
    result = tracks_from([{"points": points, "mark": mark} for points, mark in read], found)
    measured = [tuple(point) for one in found for point in one.points]
    given = [tuple(point) for one in result for point in one.points]
    assert all(given.count(point) >= measured.count(point) for point in measured)
    for one in (one for one in result if not one.doubts):
        assert any(np.array_equal(one.points, own.points) for own in found)


@pytest.mark.parametrize(
    ("axis", "xs", "pixels"),
    [
        (Axis(None, "linear", ticks=((0, 2020), (100, 2021))), ["2020-04-01", "2020.5"], [25, 50]),
        (Axis(None, "date", ticks=((0, "2020-01-01"), (100, "2021-01-01"))), ["2020.25", "2020-07"], [25, 50]),
        (Axis(None, "category", ticks=((10, "Q1"), (50, None), (90, "Q1"))), ["Q1", "Q2", "Q1"], [10, 50, 90]),
        (Axis(None, "category", ticks=((10, "2018"), (50, "2019"))), ["2019", "2018.0"], [50, 10]),
    ],
)
def test_years_and_repeated_or_missing_labels_find_their_places(axis, xs, pixels):
    read = ReadSeries(mark="scatter", points=[(x, 1) for x in xs])
    assert np.allclose(Placing(replace(CHART, x_axis=axis), None).pixels(read)[:, 0], pixels, atol=0.6)
