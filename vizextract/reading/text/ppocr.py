"""General text recognition with PP-OCR, which ships as the network `words`."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from vizextract.geometry import Array
from vizextract.networks import Models
from vizextract.reading.text.spelling import tidied, with_scripts
from vizextract.reading.text.strips import decode, strip

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

HEIGHT = 48
SQUEEZE = 0.75  # of a strip's width, and so of its time; words read as well
SHORT = 4.5  # ems; shorter text may be a number, and would lose one of two equal digits
FOREIGN = 0.25  # the share of East Asian letters from which a line is believed to have any


@lru_cache(maxsize=1)
def _alphabet(network: "InferenceSession") -> tuple[list[str], Array]:
    """Its letters, and which of them are shapes or East Asian."""
    alphabet = ["", *network.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]
    return alphabet, np.array(alphabet) >= "\u2300"


def read_ppocr(models: Models, image: Array, quad: Array) -> tuple[str, float]:
    """The text in `quad`, and how sure the reading is."""
    alphabet, symbols = _alphabet(models.session("words"))
    length, em = np.hypot(*(quad[[1, 3]] - quad[0]).T)
    grey = strip(image, quad, HEIGHT, SQUEEZE if length > SHORT * em else 1.0)
    (chances,) = models.run("words", grey[None].astype(np.float32) / 127.5 - 1)
    letters, steps, confidence = decode(chances)
    if 0 < symbols[letters].sum() < max(2, FOREIGN * len(letters)):  # a stray one is a swatch or a misread dash
        letters, steps, confidence = decode(chances * ~symbols)
    places = (steps + 0.5) * grey.shape[1] / len(chances)
    return tidied(with_scripts([alphabet[letter] for letter in letters], places, grey)), confidence
