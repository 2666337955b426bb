"""General text recognition with PP-OCR, whose ONNX file comes in the `rapidocr` package."""

from functools import cache
from pathlib import Path

import numpy as np

from vizextract.geometry import Array
from vizextract.networks import package_folder, session
from vizextract.text.strips import decode, strip

HEIGHT = 48


@cache
def _model() -> tuple[Path, list[str]]:
    path = package_folder("rapidocr") / "models" / "PP-OCRv6_rec_small.onnx"
    return path, ["", *session(path).get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


def read_ppocr(image: Array, quad: Array) -> tuple[str, float]:
    """The text in `quad`, and how sure the reading is."""
    path, alphabet = _model()
    grey = strip(image, quad, HEIGHT).astype(np.float32) / 127.5 - 1
    (chances,) = session(path).run(None, {"x": np.stack([grey] * 3)[None]})
    letters, _, sureness = decode(chances[0])
    return " ".join("".join(alphabet[letter] for letter in letters).split()), sureness
