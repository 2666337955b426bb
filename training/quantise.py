"""python -m training.quantise FOLDER: turn a folder's U-Nets to 8-bit integers, for a quarter less time."""

import argparse
import logging
import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
from onnxruntime.quantization import QuantFormat, QuantType, quantize_static

from training.export import listed, register
from training.inputs import with_floats
from training.stream import Charts, Stream
from training.tasks import TASKS
from vizextract.errors import VizExtractError
from vizextract.geometry import Array
from vizextract.networks import Models

UNETS = {"facets": False, "marks": True}  # whether the ranges are averaged; the facets' rare large values all count
BATCHES = 8  # of validation charts, on which the ranges of the activations are measured


class _Feed:
    """Batches as ONNX Runtime's calibration takes them."""

    def __init__(self, batches: Iterable[dict[str, Array]]) -> None:
        self._feeds = ({"input": sample[None]} for batch in batches for sample in with_floats(batch)["input"])

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantised(method: Callable[..., None], model: onnx.ModelProto, **options: Any) -> bytes:
    """The weights keep to 7 bits, since processors without VNNI overflow on 8."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "network.onnx")
        method(model, path, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True, **options)
        return path.read_bytes()


def _suits_integers(node: onnx.NodeProto) -> bool:
    """The heads and the attention need the precision of floats."""
    return node.name.startswith("/body/") and not re.search(r"/stage\.[13]/|/down\.4\.[57]/", node.name)


def _unshare(graph: onnx.GraphProto) -> None:
    """The exporter stores equal weights once, but each layer's must be quantised with its own scale."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    for node in [node for node in graph.node if node.op_type == "Identity" and node.input[0] in stored]:
        copy = graph.initializer.add()
        copy.CopyFrom(stored[node.input[0]])
        copy.name = node.output[0]
        graph.node.remove(node)


def quantise(name: str, folder: Path, fonts: Path | None, batches: int = BATCHES) -> None:
    """The heads stay in floats, and so do the trainable weights. A network that is in integers is left as it is."""
    facts, model = listed(folder)[name], onnx.load(folder / f"{name}.onnx")
    if facts.get("quantised"):
        return
    _unshare(model.graph)
    network = quantised(
        quantize_static,
        model,
        calibration_data_reader=_Feed(islice(Stream(TASKS[name], Charts(fonts), None), batches)),
        quant_format=QuantFormat.QOperator,
        activation_type=QuantType.QUInt8,
        nodes_to_quantize=[node.name for node in model.graph.node if _suits_integers(node)],
        extra_options={"CalibMovingAverage": UNETS[name]},
    )
    register(name, {f"{name}.onnx": network}, folder, folder, facts | {"quantised": True})


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.quantise", description=__doc__.partition(": ")[2])
    parser.add_argument("models", type=Path, help="a whole models folder, which is changed")
    parser.add_argument("--fonts", type=Path, help="a folder of fonts to use beside matplotlib's")
    given = parser.parse_args()
    logging.disable(logging.WARNING)  # ONNX Runtime gives the same advice on every run
    try:
        Models(given.models)
        for unet in UNETS:
            quantise(unet, given.models, given.fonts)
    except VizExtractError as error:
        parser.exit(2, f"training: {error}\n")
