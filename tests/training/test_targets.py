import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from data_gen.labels import Ink, Labels
from training import mark_targets as rows
from training import marks
from training.losses import bump_loss, embedding_loss, mask_loss
from vizextract.geometry import Box
from vizextract.reading.scene import maps

SIDE = 96


def targets(*inks, whole=True):
    return rows.targets(Labels(inks=list(inks), whole=whole), SIDE, np.random.default_rng(0))


def top_of(heat):
    return (np.array(np.unravel_index(heat.argmax(), heat.shape))[::-1] + 0.5) * 2


@settings(max_examples=20)
@given(st.floats(20, 70), st.floats(30, 60), st.floats(4, 25))
def test_a_bar_s_tip_knows_the_reach_of_its_error_bar(x, tip, reach):
    bar = Ink("bar", Box(x - 8, tip, x + 8, 90).quad[None])
    made = targets(bar, Ink("whisker", np.array([[[x, tip], [x, tip - reach]]])))
    assert top_of(made["fine"][maps.TIP]) == pytest.approx([x, tip], abs=1.3)
    assert top_of(made["fine"][maps.ENDS.start]) == pytest.approx([x, tip - reach], abs=1.3)
    assert made["anchors"][0, rows.REACH] == pytest.approx([reach, 0, 0, 0], abs=1e-3)


def test_a_cover_hides_the_marks_that_were_drawn_before_it():
    first, later = (Ink("marker", np.array([[x, 40.0]]), 8) for x in (30.0, 50.0))
    made = targets(first, Ink("cover", Box(20, 20, 70, 70).quad[None]), later)
    assert np.argwhere(made["fine"][maps.CENTRE] == 255).tolist() == [[20, 25]]


@pytest.mark.parametrize("whole", [True, False])
def test_only_whole_labels_say_that_the_other_kinds_of_ink_are_absent(whole):
    batch = {key: torch.as_tensor(array[None]) for key, array in targets(whole=whole).items()}
    sizes = (maps.MASK_CHANNELS, SIDE), (maps.FINE_CHANNELS, SIDE // 2), (maps.COARSE_CHANNELS, SIDE // 4)
    losses = marks.losses(tuple(torch.full((1, count, side, side), 3.0) for count, side in sizes), batch)
    assert [losses[name] > 0 for name in ("line", "ends", "furniture", "fills")] == [True, whole, whole, whole]


@pytest.mark.parametrize("loss", [bump_loss, mask_loss])
def test_a_loss_is_least_at_its_target(loss):
    target = torch.zeros(1, 1, 16, 16)
    target[..., 4:8, 4:8] = 1
    right, shifted = (loss(own * 16 - 8, target, torch.ones(1)) for own in (target, target.roll(3, 3)))
    assert right < shifted / 10


def test_an_embedding_that_parts_the_looks_has_no_loss():
    looks, kinds = torch.tensor([[0.0, 0, 1, 1]]), torch.ones(1, 4)
    parted, mixed = (embedding_loss(3 * own[..., None], kinds, looks) for own in (looks, looks.roll(1)))
    assert parted < 1e-4 < 1 < mixed
