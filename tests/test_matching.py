import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vizextract.matching import match


@given(st.integers(0, 7), st.integers(0, 7), st.integers(0, 999))
def test_pairs_are_one_to_one_under_the_limit_and_leave_no_pair_free(rows, columns, seed):
    cost = np.random.default_rng(seed).random((rows, columns))
    pairs = match(cost, 0.6)
    assert len(set(pairs.values())) == len(pairs)
    assert all(cost[pair] < 0.6 for pair in pairs.items())
    assert (np.delete(np.delete(cost, list(pairs), 0), list(pairs.values()), 1) >= 0.6).all()


def test_a_greedy_choice_is_undone_when_a_swap_is_cheaper():
    assert match(np.array([[1, 2], [2, 9]]), 10) == {0: 1, 1: 0}
