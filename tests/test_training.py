import hashlib
import json

import numpy as np
import pytest

from training.__main__ import main
from training.tasks import TASKS
from training.verifier import fit
from vizextract import extract


def train(folder, network, *options):
    main([network, "--out", str(folder), "--workers", "0", *map(str, options)])
    return json.loads((folder / "manifest.json").read_text())["networks"][network]


def test_generate_train_export_and_infer(tmp_path, root, example):
    for network in TASKS:
        assert train(tmp_path, network, "--minutes", 0.0001, "--start", root / "models")["steps"] >= 1
    (chart,) = extract(example, models=tmp_path).charts
    assert [series.relation for series in chart.series] == ["increasing", "increasing", "decreasing"]


def test_the_verifier_weighs_only_what_foretells_trouble():
    inputs = np.random.default_rng(0).random((200, 2))
    weights, bias = fit(inputs, inputs[:, 0] - inputs[:, 1] > 0.2)
    assert weights[0] > 1 and weights[1] == 0 and bias < 0


def test_a_run_goes_on_from_its_checkpoint_until_its_budget_is_spent(tmp_path):
    first = train(tmp_path, "relations", "--minutes", 10, "--slice", 0.001)["steps"]
    second = train(tmp_path, "relations", "--minutes", 10, "--slice", 0.001)["steps"]
    assert 0 < first < second == train(tmp_path, "relations", "--minutes", 0.001)["steps"]


@pytest.mark.parametrize("network", TASKS)
def test_the_manifest_describes_the_shipped_files(root, network):
    entry = json.loads((root / "models" / "manifest.json").read_text())["networks"][network]
    files = [root / "models" / f"{network}.{suffix}" for suffix in ("onnx", "pt")]
    assert entry["sha256"] == {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
