"""A tiny recogniser for numbers: many times faster than general OCR, and it knows exponents."""

import numpy as np

from vizextract.geometry import Array
from vizextract.networks import Models, softmax
from vizextract.reading.text.strips import decode, strip

HEIGHT = 24
STRETCH = 1.35  # widened, so that narrow digits get steps enough
OTHER = "?"  # stands for any run of letters outside the alphabet
ALPHABET = f"_{OTHER}0123456789.,-+%$×/: kKMeE⁰¹²³⁴⁵⁶⁷⁸⁹⁻"  # the first is CTC's blank


def numeral_input(image: Array, quad: Array) -> Array:
    return (1 - strip(image, quad, HEIGHT, STRETCH).astype(np.float32) / 255)[None]


def read_numeral(image: Array, quad: Array, models: Models) -> tuple[str, float]:
    """The text in `quad`, and how sure the reading is."""
    (logits,) = models.run("numerals", numeral_input(image, quad))
    letters, _, confidence = decode(softmax(logits.T))
    return "".join(ALPHABET[letter] for letter in letters).strip(), confidence
