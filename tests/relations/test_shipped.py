import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.relations import shipped

X = np.linspace(0, 1, 40)
NOISE = np.random.default_rng(0).normal(0, 0.01, len(X))
SHAPES = {  # y, then: peak, curvature, periodic, has_outliers
    "straight": (X, False, "neither", False, False),
    "flat": (0 * X, False, "neither", False, False),
    "noisy straight": (X + NOISE, False, "neither", False, False),
    "growth": (np.exp(3 * X), False, "convex", False, False),
    "saturation": (1 - np.exp(-4 * X), False, "concave", False, False),
    "hill": (np.sin(np.pi * X) + NOISE, True, "concave", False, False),
    "valley": ((X - 0.5) ** 2, False, "convex", False, False),
    "wave": (np.sin(8 * np.pi * X), False, "neither", True, False),
    "wave on a trend": (np.sin(8 * np.pi * X) + 4 * X, False, "neither", True, False),
    "sigmoid": (np.tanh(8 * (X - 0.5)), False, "neither", False, False),
    "one stray": (X + NOISE - 0.6 * (np.arange(40) == 25), False, "neither", False, True),
}
OF_ONE = shipped.peak, shipped.curvature, shipped.periodic, shipped.has_outliers


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("zoom", "shift"), [(1, 0), (1e-9, 0), (1e6, -1e9)])
def test_a_shape_has_its_relations_in_any_units(shape, zoom, shift):
    y, *expected = SHAPES[shape]
    assert [relation(X * zoom + shift, y * zoom + shift) for relation in OF_ONE] == expected


@pytest.mark.parametrize(
    ("x", "y", "crosses", "correlated"),
    [
        (X, 1 - X, True, "negatively"),
        (X, X**2 + 2, False, "positively"),
        (X, X + NOISE / 5, False, "positively"),
        (X[::3], (X[::3] - 0.5) ** 2, True, "not"),
        (X + 2, 1 - X, False, "not"),
    ],
)
def test_relations_between_two_series(x, y, crosses, correlated):
    assert (shipped.crosses(X, X, x, y), shipped.correlated(X, X, x, y)) == (crosses, correlated)
    assert (shipped.crosses(x, y, X, X), shipped.correlated(x, y, X, X)) == (crosses, correlated)


points = st.lists(st.tuples(st.integers(-5, 5), st.floats(-1e12, 1e12)), min_size=2, max_size=30).map(sorted)


@given(points, points)
def test_any_points_get_an_answer_without_a_warning(first, second):
    first, second = np.array(first, float).T, np.array(second, float).T
    with warnings.catch_warnings(action="error"):
        answers = [relation(*first) for relation in OF_ONE]
        answers += [shipped.crosses(*first, *second), shipped.correlated(*first, *second)]
    assert [type(answer) for answer in answers] == [bool, str, bool, bool, bool, str]
