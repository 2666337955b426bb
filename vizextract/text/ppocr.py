"""General text recognition with PP-OCR, whose ONNX file comes in the `rapidocr` package."""

from functools import cache
from pathlib import Path

import numpy as np

from vizextract.geometry import Array
from vizextract.networks import package_folder, session
from vizextract.text.spelling import tidied, with_scripts
from vizextract.text.strips import decode, strip

HEIGHT = 48
SQUEEZE = 0.75  # of a strip's width, and so of its time; words read as well
SHORT = 4.5  # ems; shorter text may be a number, and would lose one of two equal digits
FOREIGN = 0.25  # the share of East Asian letters from which a line is believed to have any


@cache
def _model() -> tuple[Path, list[str], Array]:
    """The network, its letters, and which of them are shapes or East Asian."""
    path = package_folder("rapidocr") / "models" / "PP-OCRv6_rec_small.onnx"
    alphabet = ["", *session(path).get_modelmeta().custom_metadata_map["character"].split("\n"), " "]
    return path, alphabet, np.array([letter >= "\u2300" for letter in alphabet])


def read_ppocr(image: Array, quad: Array) -> tuple[str, float]:
    """The text in `quad`, and how sure the reading is."""
    path, alphabet, symbols = _model()
    length, em = np.hypot(*(quad[[1, 3]] - quad[0]).T)
    grey = strip(image, quad, HEIGHT, SQUEEZE if length > SHORT * em else 1.0)
    (chances,) = session(path).run(None, {"x": np.stack([grey.astype(np.float32) / 127.5 - 1] * 3)[None]})
    letters, steps, sureness = decode(chances[0])
    if 0 < symbols[letters].sum() < max(2, FOREIGN * len(letters)):  # a stray one is a swatch or a misread dash
        letters, steps, sureness = decode(chances[0] * ~symbols)
    places = (steps + 0.5) * grey.shape[1] / len(chances[0])
    return tidied(with_scripts([alphabet[letter] for letter in letters], places, grey)), sureness
