import hashlib
import json
import shutil
from dataclasses import replace

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from relations.built import chart_of, series_of

from vizextract import Relations, VizExtractError, extract
from vizextract.networks import Models
from vizextract.relations.sketch import SIDE

RISING, FALLING = series_of([1, 2, 3], [1, 2, 4]), series_of([1, 2, 3], [5, 3, 0])


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.fixture
def folder(root, tmp_path):
    """The shipped models, with a learned network that looks at the two left corners of its picture."""
    folder = shutil.copytree(root / "models", tmp_path / "models", ignore=shutil.ignore_patterns("*.pt"))
    weights = np.zeros((SIDE, SIDE, 2), np.float32)
    weights[0, 0, 0] = weights[-1, 0, 1] = 20
    graph = helper.make_graph(
        [helper.make_node("Flatten", ["input"], ["flat"]), helper.make_node("MatMul", ["flat", "weights"], ["out"])],
        "corners",
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, [1, 1, SIDE, SIDE])],
        [helper.make_tensor_value_info("out", TensorProto.FLOAT, [1, 2])],
        [numpy_helper.from_array(weights.reshape(-1, 2), "weights")],
    )
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), folder / "learned.onnx"
    )
    hashes = {"learned.onnx": hashlib.sha256((folder / "learned.onnx").read_bytes()).hexdigest()}
    entry = {"sha256": hashes, "classes": {"starts": ["low", "high"]}}
    edit_manifest(folder, lambda manifest: manifest["networks"].update(learned=entry))
    return folder


def guesses(chart, folder):
    return [one.predicted and one.predicted["starts"][0] for one in Relations().applied(chart, Models(folder)).series]


def test_the_network_judges_values_or_failing_those_pixels(folder):
    unread, lone = [replace(one, points=()) for one in (RISING, FALLING)], series_of([1], [1])
    assert guesses(chart_of(RISING, FALLING, *unread, lone), folder) == ["low", "high", "low", "high", None]


def test_horizontal_bars_without_values_run_down_and_grow_to_the_right(folder):
    chart = chart_of(replace(RISING, mark="bar", points=(), pixels=np.array([[100.0, 10], [200, 20], [400, 30]])))
    assert guesses(replace(chart, layout=replace(chart.layout, horizontal=True)), folder) == ["low"]


def test_the_shipped_models_predict_nothing():
    assert "predicted" not in Relations().applied(chart_of(RISING), Models()).series[0].to_dict()


DAMAGE = {
    "incomplete.*marks.onnx": lambda folder: (folder / "marks.onnx").unlink(),
    "incomplete.*manifest.json": lambda folder: (folder / "manifest.json").unlink(),
    "incomplete.*verifier.json": lambda folder: (folder / "verifier.json").unlink(),
    "learned.onnx is damaged": lambda folder: (folder / "learned.onnx").write_bytes(b"half"),
    "manifest.json is damaged": lambda folder: (folder / "manifest.json").write_text("[]"),
    "format 3": lambda folder: edit_manifest(folder, lambda manifest: manifest.update(format=3)),
    "classes in": lambda folder: edit_manifest(folder, lambda m: m["networks"]["learned"]["classes"]["starts"].pop()),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_faulty_models_folder_is_refused(folder, example, message):
    DAMAGE[message](folder)
    with pytest.raises(VizExtractError, match=message):
        extract(example, models=folder)
