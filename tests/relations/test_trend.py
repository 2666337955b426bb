import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from data_gen.curves import cloud
from vizextract.networks import Models
from vizextract.relations.judge import judge
from vizextract.relations.trend import relation_of, spearman


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=3, max_size=30))
def test_rho_equals_scipys_even_with_ties(points):
    x, y = np.array(points).T
    assume(np.ptp(x) and np.ptp(y))
    assert spearman(x, y) == pytest.approx(spearmanr(x, y).statistic)


@pytest.mark.parametrize(("x", "y"), [([], []), ([1], [2]), ([1, 2, 3], [5, 5, 5])])
def test_rho_of_nothing_is_zero(x, y):
    assert spearman(np.array(x), np.array(y)) == 0


@pytest.mark.parametrize(("rho", "relation"), [(0.41, "increasing"), (0.4, "neutral"), (-0.41, "decreasing")])
def test_threshold(rho, relation):
    assert relation_of(rho) == relation


def test_the_cnn_decides_for_a_cloud_whose_rho_is_on_the_fence():
    rng = np.random.default_rng(0)
    clouds = [points for points in (cloud(rng, 2000) for _ in range(60)) if spearman(*points.T) > -0.2]
    clear = [points for points in clouds if abs(spearman(*points.T) - 0.4) > 0.2]
    verdicts = [judge(0.4, points, True, Models()).relation for points in clear]
    assert verdicts == [relation_of(spearman(*points.T)) for points in clear]
    assert len(set(verdicts)) == 2


def test_disagreement_and_a_near_threshold_lower_the_confidence():
    rising = np.column_stack([np.arange(50.0)] * 2)
    agreed, opposed = (judge(0.9, ink, False, Models()) for ink in (rising, rising * (1, -1)))
    assert agreed.relation == opposed.relation == "increasing"
    assert agreed.confidence > opposed.confidence
    assert agreed.confidence > judge(0.41, rising, False, Models()).confidence
