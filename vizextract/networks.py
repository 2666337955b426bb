"""Loading and running the trained networks."""

import hashlib
import json
import os
import shlex
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array, Box, rim

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FORMAT = 2  # of a models folder; it changes with what the networks' inputs and outputs mean
MANIFEST, VERIFIER = "manifest.json", "verifier.json"
NETWORKS = ("facets", "marks", "glyphs", "numerals", "relations", "words")
FORMAT_1_COPIES = {"facets": "38022ecac9ae46db", "marks": "ac3b2caed09b1e61"}  # how the shipped ones' hashes began
LEARNED = "learned"  # the optional network for a user's own relations
GRAIN = 32  # the convolutional networks' inputs have sides that are multiples of this
LIGHT = 195  # the grey level from which paper is left as it is
FAINT_SHADE = 25  # levels from a dark paper that are still paper, as in a gentle gradient


def network_input(image: Array) -> Array:
    """(height, width, 3) RGB bytes as (3, height, width) floats, with white at 0."""
    return np.multiply(np.stack(cv2.split(255 - image)), 1 / 128, dtype=np.float32)


def lightened(image: Array, paper: Box) -> Array:
    """The image as dark marks on white: where the box `paper` is dark or coloured, each pixel's distance from it."""
    part = image[paper.slices]
    if not part.size:
        return image
    edge = rim(part)
    if np.quantile(edge.mean(axis=1), 0.7) > LIGHT or np.median(part[::4, ::4].mean(axis=2)) > LIGHT + 30:
        return image
    color = np.median(edge, axis=0)
    ink = abs(np.arange(256)[:, None, None] - color) * (280 / np.maximum(color, 255 - color)) - FAINT_SHADE
    return cv2.LUT(image, (255 - ink.clip(0, 255)).astype(np.uint8))


def grained(length: float) -> int:
    return max(2, round(length / GRAIN)) * GRAIN


def sigmoid(logits: Array) -> Array:
    chances = np.tanh(logits / 2)  # which cannot overflow
    chances += 1
    chances /= 2
    return np.asarray(chances)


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


@lru_cache(maxsize=16)
def _session(path: Path, _version: str) -> "InferenceSession":
    """`_version` tells apart the networks that one path has held."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or its builds upload usage events
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more threads cost more CPU time than they save on networks this small
    options.enable_mem_pattern = False  # every image has another size
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise VizExtractError(f"the network {path} is {'damaged' if path.exists() else 'missing'}") from error


@cache
def _manifest(folder: Path, check_files: bool, _changed: float) -> dict[str, Any]:
    """A folder's networks by name, with their facts."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] not in (1, FORMAT):
            raise VizExtractError(f"the models in {folder} have format {manifest['format']}, and {FORMAT} is needed")
        networks: dict[str, Any] = manifest["networks"]
        for name in sorted({*NETWORKS, *networks}) if check_files else ():
            path = folder / f"{name}.onnx"
            if hashlib.sha256(path.read_bytes()).hexdigest() != networks[name]["sha256"][path.name]:
                raise VizExtractError(f"the network {path} is damaged, or not the one that {MANIFEST} lists")
        (folder / VERIFIER).stat()
    except OSError as error:
        raise VizExtractError(f"the models folder is incomplete: {error.filename}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise VizExtractError(f"{folder / MANIFEST} is damaged or incomplete") from None
    return networks if manifest["format"] == FORMAT else _still_used(folder, networks)


def _still_used(folder: Path, networks: dict[str, Any]) -> dict[str, Any]:
    """Those networks of a folder of format 1 that are the user's own, or have not changed since."""
    own = {
        name: facts
        for name, facts in networks.items()
        if name not in FORMAT_1_COPIES or not facts["sha256"][f"{name}.onnx"].startswith(FORMAT_1_COPIES[name])
    }
    if "marks" in own:
        raise VizExtractError(
            f"the mark network in {folder} lacks outputs that this version reads; update the folder with: "
            f"python -m training.update {shlex.quote(str(folder))}"
        )
    return own


@cache
def _shipped() -> Path:
    return package_folder("vizextract_models")


class Models:
    """A folder of trained networks; by default, those that ship with the package.

    The shipped networks stand in for outdated copies of them, and the verifier goes with the mark network.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or _shipped()
        changed = max((path.stat().st_mtime for path in folder.glob("*")), default=0) if folder else 0
        own, self._changed = _manifest(self.folder, folder is not None, changed), str(changed)
        shipped = _manifest(_shipped(), False, 0) if set(NETWORKS) - set(own) else {}
        self._networks = shipped | own
        self._homes = dict.fromkeys(shipped, _shipped()) | dict.fromkeys(own, self.folder) if shipped else {}
        self.verifier_path = self._homes.get("marks", self.folder) / VERIFIER

    @property
    def learned(self) -> dict[str, list[Any]]:
        """The values of each relation that a user has trained a network for."""
        return dict(self._networks.get(LEARNED, {}).get("classes", {}))

    @cached_property
    def verifier(self) -> Any:
        try:
            return json.loads(self.verifier_path.read_bytes())
        except (OSError, ValueError) as error:
            raise VizExtractError(f"{self.verifier_path} is missing or damaged") from error

    @property
    def version(self) -> str:
        """Changes with any network or the verifier."""
        hashes = [facts["sha256"][f"{name}.onnx"] for name, facts in sorted(self._networks.items())]
        return hashlib.sha256("".join(hashes).encode() + self.verifier_path.read_bytes()).hexdigest()[:12]

    def session(self, name: str) -> "InferenceSession":
        return _session(self._homes.get(name, self.folder) / f"{name}.onnx", self._changed)

    def run(self, name: str, sample: Array) -> list[Array]:
        """The outputs of one network for one input."""
        return [output[0] for output in self.run_batch(name, sample[None])]

    def run_batch(self, name: str, samples: Array) -> list[Array]:
        return list(self.session(name).run(None, {"input": np.ascontiguousarray(samples)}))
