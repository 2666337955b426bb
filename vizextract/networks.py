"""Loading and running the trained networks."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array, Box, rim

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

GRAIN = 32  # the convolutional networks' inputs have sides that are multiples of this
LIGHT = 195  # the grey level from which paper is left as it is


def network_input(image: Array) -> Array:
    """(height, width, 3) RGB bytes as (3, height, width) floats, with white at 0."""
    return ((255 - image).astype(np.float32) / 128).transpose(2, 0, 1)


def lightened(image: Array, paper: Box) -> Array:
    """The image as dark marks on white: where the box `paper` is dark or coloured, each pixel's distance from it."""
    part = image[paper.slices]
    if (
        not part.size
        or max(np.quantile(rim(part).mean(axis=1), 0.7), np.median(part[::4, ::4].mean(axis=2)) - 30) > LIGHT
    ):
        return image
    color = np.median(rim(part), axis=0).astype(np.float32)
    ink = np.abs(image - color) * (280 / np.maximum(color, 255 - color)) - 25  # the offset hides gentle gradients
    return np.asarray((255 - ink.clip(0, 255)).astype(np.uint8))


def grained(length: float) -> int:
    return max(2, round(length / GRAIN)) * GRAIN


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))


def softmax(logits: Array) -> Array:
    """Along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def package_folder(name: str) -> Path:
    """Where an installed package lies, found without running it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"the package {name} is not installed")
    return Path(spec.origin).parent


@cache
def session(path: Path) -> "InferenceSession":
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or its builds upload usage events
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more threads cost more CPU time than they save on networks this small
    options.enable_mem_pattern = False  # every image has another size
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise VizExtractError(f"the network {path} is {'damaged' if path.exists() else 'missing'}") from error


class Models:
    """A folder of trained networks; by default, those that ship with the package."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or package_folder("vizextract_models")

    def run(self, name: str, sample: Array) -> list[Array]:
        """The outputs of one network for one input."""
        return [output[0] for output in self.run_batch(name, sample[None])]

    def run_batch(self, name: str, samples: Array) -> list[Array]:
        return list(session(self.folder / f"{name}.onnx").run(None, {"input": np.ascontiguousarray(samples)}))
