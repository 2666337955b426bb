"""Writes a trained network into a models folder, and fills the folder up so that it can be used at once."""

import hashlib
import io
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from torch import nn

from training.tasks import Task
from vizextract.errors import VizExtractError
from vizextract.export.files import atomically
from vizextract.networks import FORMAT, FORMAT_1_COPIES, MANIFEST, VERIFIER

SHIPPED = Path(__file__).parent.parent / "models"  # training runs from a clone, which need not be installed


def write(path: Path, content: bytes) -> None:
    with atomically(path) as file:
        file.write(content)


def listed(folder: Path, any_format: bool = False) -> dict[str, Any]:
    """The networks in a folder's manifest; none where it has no manifest yet."""
    if not (folder / MANIFEST).exists():
        return {}
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] == FORMAT or (any_format and manifest["format"] == 1):
            return dict(manifest["networks"])
    advice = f"choose another folder, or update an earlier one with: python -m training.update {folder}"
    raise VizExtractError(f"{folder / MANIFEST} is not a manifest of format {FORMAT}; {advice}")


def lasting(folder: Path) -> dict[str, Any]:
    """The networks of a folder that this version can run, without outdated copies of the shipped ones."""
    networks = listed(folder, any_format=True)
    if networks and json.loads((folder / MANIFEST).read_bytes())["format"] != FORMAT:
        networks.pop("marks", None)
        if networks.get("facets", {}).get("sha256", {}).get("facets.onnx", "").startswith(FORMAT_1_COPIES["facets"]):
            del networks["facets"]
    return networks


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two networks may be trained into one folder at once."""
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".lock", "w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _files(name: str, task: Task, network: nn.Module) -> dict[str, bytes]:
    onnx, weights = io.BytesIO(), io.BytesIO()
    state = network.state_dict()
    torch.save({key: value.half() if value.is_floating_point() else value for key, value in state.items()}, weights)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the newer exporter is slow, and writes local paths in
        torch.onnx.export(
            network.eval(),
            (torch.zeros(task.example),),
            onnx,  # type: ignore[arg-type]
            input_names=["input"],
            output_names=list(network.outputs),  # type: ignore[arg-type]
            dynamic_axes={"input": task.free_axes},
            opset_version=17,
            dynamo=False,
        )
    return {f"{name}.onnx": onnx.getvalue(), f"{name}.pt": weights.getvalue()}


def export(name: str, task: Task, network: nn.Module, folder: Path, base: Path, facts: dict[str, Any]) -> None:
    """Write `name`.onnx, and its weights `name`.pt in half precision."""
    register(name, _files(name, task, network), folder, base, facts)


def register(name: str, files: dict[str, bytes], folder: Path, base: Path, facts: dict[str, Any]) -> None:
    """Write a network's files and its entry in the manifest. `base` gives what the folder lacks."""
    hashes = {file: hashlib.sha256(content).hexdigest() for file, content in files.items()}
    entry = facts | {"sha256": facts.get("sha256", {}) | hashes}
    with _alone_in(folder):
        networks = listed(folder) | {name: entry}
        sources = dict.fromkeys(listed(SHIPPED), SHIPPED) | dict.fromkeys(lasting(base), base)
        lacking = {other: listed(home, True)[other] for other, home in sources.items() if other not in networks}
        copies = [sources[other] / file for other, own in lacking.items() for file in own["sha256"]]
        if not (folder / VERIFIER).exists():
            copies.append(sources["marks"] / VERIFIER)
        for path in (path for path in copies if path.exists()):
            write(folder / path.name, path.read_bytes())
        for file, content in files.items():
            write(folder / file, content)
        manifest = {"format": FORMAT, "networks": networks | lacking}
        write(folder / MANIFEST, json.dumps(manifest, indent=2, sort_keys=True).encode() + b"\n")
