"""python -m training.words PP-OCRv6_rec_small.onnx FOLDER: convert PP-OCR's recogniser into the network `words`."""

import argparse
import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

from training.export import SHIPPED, register
from training.quantise import quantised

SMALLEST = 18_000  # weights of a layer that is worth converting
LETTERS = 1000  # outputs, which only the last layer exceeds


def _simplified(path: Path) -> onnx.ModelProto:
    """With each bias folded into its convolution."""
    with TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "simple.onnx"))
        onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def _mixes_channels(weights: TensorProto) -> bool:
    """Whether a convolution is one of the wide pointwise pairs, which take most of the time."""
    outputs, inputs, *kernel = weights.dims
    return kernel == [1, 1] and outputs * inputs >= SMALLEST and max(outputs, inputs) <= 2 * min(outputs, inputs)


def _as_product(conv: NodeProto, weights: TensorProto) -> list[NodeProto]:
    """ONNX Runtime has a fast integer product, but its convolutions need fixed ranges, which ruin this network."""
    weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights)[:, :, 0, 0].T.copy(), weights.name))
    turned, product, biased = (f"{conv.name}/{step}" for step in ("turned", "product", "biased"))
    return [
        helper.make_node("Transpose", conv.input[:1], [turned], perm=[0, 2, 3, 1]),
        helper.make_node("MatMul", [turned, weights.name], [product], conv.name),
        helper.make_node("Add", [product, conv.input[2]], [biased]),
        helper.make_node("Transpose", [biased], conv.output, perm=[0, 3, 1, 2]),
    ]


def _take_grey(graph: onnx.GraphProto, tensors: dict[str, TensorProto]) -> None:
    (image,) = graph.input
    (first,) = (node for node in graph.node if image.name in node.input)
    weights = tensors[first.input[1]]
    weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).sum(axis=1, keepdims=True), weights.name))
    image.name = first.input[0] = "input"
    image.type.tensor_type.shape.dim[1].dim_value = 1


def converted(path: Path) -> bytes:
    model = _simplified(path)
    graph, tensors = model.graph, {tensor.name: tensor for tensor in model.graph.initializer}
    _take_grey(graph, tensors)
    nodes: list[NodeProto] = []
    products: list[str] = []
    for node in graph.node:
        weights = tensors.get(node.input[1]) if node.op_type in ("Conv", "MatMul") else None
        mixing = weights is not None and node.op_type == "Conv" and _mixes_channels(weights)
        products += [node.name] * (mixing or (weights is not None and weights.dims[-1] > LETTERS))
        nodes += _as_product(node, weights) if weights and mixing else [node]
    del graph.node[:], graph.value_info[:]
    graph.node.extend(nodes)
    return quantised(quantize_dynamic, model, op_types_to_quantize=["MatMul"], nodes_to_quantize=products)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.words", description=__doc__.partition(": ")[2])
    parser.add_argument("source", type=Path, help="the file of that name in the package rapidocr 3.10.0")
    parser.add_argument("folder", type=Path, help="the models folder to write")
    given = parser.parse_args()
    facts = {"source": given.source.name, "source_sha256": hashlib.sha256(given.source.read_bytes()).hexdigest()}
    register("words", {"words.onnx": converted(given.source)}, given.folder, SHIPPED, facts)
