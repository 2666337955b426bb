from itertools import permutations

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


def test_the_cheapest_pair_is_given_up_where_it_would_strand_another():
    assert match(np.array([[1, 2], [2, np.inf]])) == {0: 1, 1: 0}


@given(st.integers(1, 5), st.integers(0, 999), st.sampled_from([0.3, 0.6, 1e6]))
def test_no_pairing_is_cheaper(rows, seed, limit):
    cost = np.random.default_rng(seed).random((rows, 5))
    pairs = match(cost, limit)
    total = sum(cost[pair] for pair in pairs.items()) + limit * (rows - len(pairs))
    assert total <= min(cost.clip(max=limit)[range(rows), way].sum() for way in permutations(range(5), rows)) + 1e-9
