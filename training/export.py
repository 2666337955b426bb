"""Writes a trained network into a models folder."""

import hashlib
import json
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import nn

from training.tasks import TASKS


def export(name: str, network: nn.Module, folder: Path, facts: dict[str, Any]) -> None:
    """Write `name`.onnx, its trainable weights `name`.pt in half precision, and its entry in the manifest."""
    task, onnx, weights = TASKS[name], folder / f"{name}.onnx", folder / f"{name}.pt"
    folder.mkdir(parents=True, exist_ok=True)
    state = network.state_dict()
    torch.save({key: value.half() if value.is_floating_point() else value for key, value in state.items()}, weights)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the newer exporter is slow, and writes local paths in
        torch.onnx.export(
            network.eval(),
            (torch.zeros(task.example),),
            onnx,
            input_names=["input"],
            output_names=list(task.network.outputs),
            dynamic_axes={"input": task.free_axes},
            opset_version=17,
            dynamo=False,
        )
    path = folder / "manifest.json"
    manifest = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    manifest[name] = {"sha256": {f.name: hashlib.sha256(f.read_bytes()).hexdigest() for f in (onnx, weights)}, **facts}
    path.write_text(json.dumps(manifest, indent=2, sort_keys=True) + "\n", encoding="utf-8")
