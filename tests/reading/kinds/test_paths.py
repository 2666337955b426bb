import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.geometry import along
from vizextract.reading.kinds.lines.jumps import relinked
from vizextract.reading.kinds.lines.paths import cheapest_path, meetings, untangle, vertices


@given(st.lists(st.integers(0, 59), min_size=2, max_size=8))
def test_the_cheapest_path_covers_a_drawn_line(heights):
    line = along(np.column_stack([np.arange(len(heights)) * 12 + 5, heights]), 0.3).round().astype(int)
    cost = np.full((60, 110), 0.5, np.float32)
    cost[line[:, 1], line[:, 0]] = -1
    path = cheapest_path(cost)
    assert np.abs(line[:, None] - path).max(axis=2).min(axis=1).max() <= 2
    assert (path[0, 0], path[-1, 0]) == (line[0, 0], line[-1, 0])


def test_no_path_where_nothing_pays():
    assert len(cheapest_path(np.ones((5, 5), np.float32))) == 0


def test_lines_that_bounce_off_each_other_are_made_to_cross():
    x = np.arange(101.0)
    bounced = [np.column_stack([x, 50 + sign * abs(x - 50)]) for sign in (1, -1)]
    assert sorted(path[-1, 1] - path[0, 1] for path in untangle(bounced, np.zeros_like)) == [-100, 100]


def test_a_polyline_gives_back_its_evenly_spaced_vertices():
    points = np.column_stack([np.arange(30) * 14.3, np.random.default_rng(1).uniform(0, 90, 30)])
    assert vertices(along(points).round()) == pytest.approx(points, abs=3)


@given(st.floats(-0.5, 0.5), st.integers(20, 60), st.permutations(range(4)))
def test_pieces_of_parallel_lines_are_linked_across_a_gap(slope, apart, order):
    x = np.r_[0:100, 130:230].astype(float)
    points = np.vstack([np.column_stack([x, slope * x + lift]) for lift in (0, apart)])
    parts = np.arange(400).reshape(4, 100)
    paths = relinked(points, [parts[index] for index in order])
    assert sorted(path.tolist() for path in paths) == [list(range(200)), list(range(200, 400))]


def test_paths_that_trade_places_in_one_step_have_met():
    x = np.arange(100.0)
    a, b = (np.column_stack([x, np.where(x < 50, *levels)]) for levels in ((0, 30), (30, 0)))
    assert [run.tolist() for run in meetings(a, b)] == [[49]]


def test_a_knee_keeps_its_own_height():
    points = np.column_stack([np.arange(16) * 36.3, np.resize([0, 4, 300, 290, 6, 0, 280], 16)])
    assert vertices(along(points).round())[:, 1] == pytest.approx(points[:, 1], abs=4)
