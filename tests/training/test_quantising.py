import shutil

import numpy as np
import torch

from training.export import export, listed
from training.quantise import quantise
from training.tasks import TASKS
from vizextract.networks import Models, network_input


def test_a_network_in_integers_draws_the_same_masks(tmp_path, root):
    network, image = TASKS["marks"].network(), np.full((96, 160, 3), 255, np.uint8)
    network.load_state_dict(torch.load(root / "models" / "marks.pt"))
    for x in range(20, 140):
        image[20 + x // 3 : 23 + x // 3, x] = 200, 30, 30
    export("marks", TASKS["marks"], network, floats := tmp_path / "floats", root / "models", {})
    quantise("marks", integers := shutil.copytree(floats, tmp_path / "integers"), None, batches=2)
    before, after = (Models(folder).run("marks", network_input(image))[0] > 0.5 for folder in (floats, integers))
    assert (before != after).sum() < 0.1 * before.sum()
    assert (integers / "marks.onnx").stat().st_size < (floats / "marks.onnx").stat().st_size / 2.5  # heads stay floats
    entry = listed(integers)["marks"]
    quantise("marks", integers, None)
    assert listed(integers)["marks"] == entry
