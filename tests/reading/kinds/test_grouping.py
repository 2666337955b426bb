import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vizextract.reading.kinds.grouping import APART, group
from vizextract.reading.scene.colors import saturated
from vizextract.reading.scene.prior import Prior

WHITE = np.full(3, 255.0)


def blobs(count, seed):
    labels = np.arange(count).repeat(20)
    return np.eye(8)[labels] * 2 + np.random.default_rng(seed).normal(0, 0.1, (len(labels), 8)), labels


@given(st.integers(1, 8), st.integers(0, 99))
def test_k_is_found_without_a_legend(count, seed):
    features, labels = blobs(count, seed)
    found = group(features, {}, 3, Prior(), "markers").assign(features)
    assert len(set(found)) == len(set(zip(found, labels, strict=True))) == count


def test_groups_take_their_legend_entries_and_strangers_get_none():
    features, _ = blobs(3, 0)
    groups = group(features * 2, {7: np.eye(8)[1] * 3.5, 4: np.eye(8)[0] * 3.5}, 3, Prior(), "markers")
    assert [groups.entries[label] for label in groups.assign(features * 2)[::20]] == [4, 7, None]


def test_saturation_undoes_blurring_and_keeps_black_and_grey():
    colors = np.array([[255, 0, 0], [255, 110, 110], [0, 0, 0], [175, 175, 175], [0, 0, 255]], float)
    red, blurred_red, black, grey, blue = saturated(colors, WHITE)
    assert np.linalg.norm(red - blurred_red) < APART / 2
    assert min(np.linalg.norm(red - other) for other in (black, blue)) > APART
    assert np.linalg.norm(black - grey) > APART / 2
