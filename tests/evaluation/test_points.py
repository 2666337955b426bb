"""Each case is worked out from the definition in the PlotExtract paper, or that of point F1."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.evaluation.points import interpolated, point_f1, pointwise
from vizextract.evaluation.space import category_places
from vizextract.evaluation.texts import edits

DIAGONAL = np.array([[0, 0], [0.5, 0.5], [1, 1]])


def test_pointwise_pairs_the_nearest_first_and_not_at_the_least_total():
    true, found = np.array([[0, 0], [0.4, 0], [1, 1]]), np.array([[0.3, 0], [0.6, 0], [1, 1]])
    assert pointwise(found, true) == pytest.approx(np.array([[0, 0], [0.1, 0], [0.6, 0]]))


def test_pointwise_measures_distance_in_the_combined_ranges():
    """Unscaled, (0, 0.3) is the nearer to the origin; the far point makes x's range 5, and (1, 0) wins."""
    errors = pointwise(np.array([[0, 0.3], [1, 0], [5, 1]]), np.array([[0.0, 0.0]]))
    assert errors.tolist() == [[1, 0]]


def test_pointwise_does_not_pair_the_beginning_of_one_set_with_the_end_of_the_other():
    shifted = np.array([[0.5, 0.5], [1, 1], [1.5, 1.5]])
    assert len(pointwise(shifted, DIAGONAL)) == len(pointwise(DIAGONAL, shifted)) == 2


def test_interpolation_averages_the_gap_over_the_overlap_and_the_misses_of_the_ends():
    """The gap grows evenly from 0 to 0.2 between x = 0.1 and 0.7, and the ends miss by 0.1 and 0.3."""
    assert interpolated(np.array([[0.7, 0.9], [0.1, 0.1]]), DIAGONAL) == pytest.approx((0.1, 0.2))
    assert interpolated(DIAGONAL + (2, 0), DIAGONAL) == (None, 2)


LOOP = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


@pytest.mark.parametrize(
    ("found", "true", "mark", "f1"),
    [
        (DIAGONAL + 0.019, DIAGONAL, "scatter", 1),
        (DIAGONAL + (0, 0.021), DIAGONAL, "scatter", 0),
        (DIAGONAL[:2], DIAGONAL, "scatter", 0.8),  # precision 1, recall 2/3
        (DIAGONAL[[0, 0, 1, 2]], DIAGONAL, "line+marker", 6 / 7),  # a point counts once
        (DIAGONAL + (0.2, 0), DIAGONAL, "bar", 1),
        (DIAGONAL + (0.2, 0), DIAGONAL, "box", 1),
        (DIAGONAL + (0.3, 0), DIAGONAL, "bar", 0),
        (DIAGONAL[::2], DIAGONAL, "line", 1),
        (DIAGONAL[:2], DIAGONAL, "line", 2 * 0.52 / 1.52),  # half of it, and the tolerance
        (DIAGONAL + 3, DIAGONAL, "line", 0),
        (LOOP[::-1], LOOP, "line", 1),
        (LOOP[:2], LOOP, "line", 2 * 0.34 / 1.34),
        (np.empty((0, 2)), DIAGONAL, "line", 0),
    ],
)
def test_point_f1(found, true, mark, f1):
    assert point_f1(found, true, mark, 0.02) == pytest.approx(f1, abs=0.005)


def test_a_sampled_line_is_judged_at_its_samples_alone():
    wavy = np.array([[0, 0], [0.25, 1], [0.5, 0.5], [0.75, 0], [1, 0.5]])
    assert point_f1(wavy, DIAGONAL, "line", 0.02, sampled=True) == pytest.approx(2 / 3)


clouds = st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=12).map(np.array)


@given(clouds, clouds, st.sampled_from(["line", "scatter", "bar"]))
def test_a_series_agrees_with_itself_and_scores_stay_in_bounds(one, other, mark):
    assert point_f1(one, one, mark, 0.02) == 1
    assert 0 <= point_f1(one, other, mark, 0.02) <= 1
    assert not pointwise(one, one).any() and 1 <= len(pointwise(one, other)) <= min(len(one), len(other))


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [("kitten", "sitting", 3), (None, "abc", 3), ("CO₂ (−1)", "CO2(-1)", 0), (2020.0, "2020", 0)],
)
def test_edits(one, other, count):
    assert edits(one, other) == edits(other, one) == count


@pytest.mark.parametrize(
    ("found", "places"),
    [
        (["Chile", "Peru", "Cuba", "Mali"], [0, 1, 2, 3]),
        (["Peru", "Chile", "Cuba", "Mali"], [1, 0, 2, 3]),
        (["?", "?", None, "?"], [0, 1, 2, 3]),
        (["Pevu", None, "Mali"], [1, 2, 3]),
    ],
)
def test_categories_go_by_label_and_failing_that_by_order(found, places):
    assert category_places(found, ["Chile", "Peru", "Cuba", "Mali"]).tolist() == places


def test_years_that_were_read_as_numbers_find_their_categories():
    assert category_places([2000.0, 2015.0], ["2000", "2010", "2020"]).tolist() == [0, 1.5]
