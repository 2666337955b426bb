import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vizextract.geometry import places_of, runs, sample
from vizextract.threads import one_thread


@given(st.sets(st.integers(0, 60)), st.integers(1, 5))
def test_runs_keep_every_number_and_part_at_gaps(numbers, gap):
    parts = runs(np.array(sorted(numbers), int), gap)
    assert [number for part in parts for number in part] == sorted(numbers)
    assert all((np.diff(part) <= gap).all() for part in parts)
    assert all(after[0] - before[-1] > gap for before, after in zip(parts, parts[1:], strict=False))


@given(st.integers(0, 99))
def test_the_places_of_a_mask_sample_its_pixels(seed):
    image = np.random.default_rng(seed).integers(0, 255, (7, 9, 3))
    mask = image[..., 0] > 128
    assert np.array_equal(sample(image, places_of(mask)), image[mask])
    assert np.array_equal(sample(image, np.array([[-5, 50]])), image[-1:, 0])


def test_the_caller_gets_its_threads_back():
    before = cv2.getNumThreads()
    with one_thread():
        assert cv2.getNumThreads() == 1
    assert cv2.getNumThreads() == before
