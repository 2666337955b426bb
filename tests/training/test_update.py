"""Models folders of format 1."""

import hashlib
import json
import shutil

import pytest
import torch

from training.export import listed
from training.networks import MarkNet, adopt
from training.update import EARLIER, main
from vizextract import VizExtractError, extract
from vizextract.networks import Models


@pytest.fixture
def earlier(root, tmp_path):
    """A folder whose mark network is some user's own, and which has learned relations."""
    folder = shutil.copytree(root / "models", tmp_path / "own")
    manifest = json.loads((folder / "manifest.json").read_text()) | {"format": 1}
    (folder / "marks.onnx").write_bytes(b"earlier outputs")
    manifest["networks"]["marks"]["sha256"]["marks.onnx"] = hashlib.sha256(b"earlier outputs").hexdigest()
    shutil.copy(folder / "relations.onnx", folder / "learned.onnx")
    digest = manifest["networks"]["relations"]["sha256"]["relations.onnx"]
    manifest["networks"]["learned"] = {"sha256": {"learned.onnx": digest}, "classes": {"rebounds": [False, True]}}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "verifier.json").write_text("{}")
    return folder


def test_the_shipped_networks_stand_in_for_copies_of_earlier_ones(earlier, root, monkeypatch):
    monkeypatch.setattr(
        "vizextract.networks.FORMAT_1_COPIES", {"marks": hashlib.sha256(b"earlier outputs").hexdigest()}
    )
    models = Models(earlier)
    assert models.learned == {"rebounds": [False, True]} and models.verifier == Models().verifier
    assert models.session("marks").get_outputs()[0].name == "masks"


def test_a_tuned_mark_network_names_the_command_that_updates_its_folder(earlier, example):
    with pytest.raises(VizExtractError, match=r"python -m training\.update .*own"):
        extract(example, models=earlier)
    main([str(earlier)])
    assert Models(earlier).learned == {"rebounds": [False, True]} and Models(earlier).verifier == Models().verifier
    assert (earlier / EARLIER / "marks.onnx").read_bytes() == b"earlier outputs"
    assert "marks" in listed(earlier / EARLIER, any_format=True)


def test_weights_with_fewer_blocks_and_outputs_serve_as_a_start(root):
    weights = torch.load(root / "models" / "marks.pt")
    fewer = {name: own for name, own in weights.items() if not name.startswith(("body.down.3.5", "body.down.3.6"))}
    fewer |= {name: weights[name][:3] for name in ("fine.weight", "fine.bias")}
    adopt(network := MarkNet(), fewer)
    assert torch.equal(network.fine.weight[:3], fewer["fine.weight"].float())
