"""General text recognition with PP-OCR, which ships as the network `words`."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from vizextract.geometry import Array
from vizextract.networks import Models
from vizextract.reading.text.scripts import levelled
from vizextract.reading.text.shapes import as_shaped
from vizextract.reading.text.spelling import merged, tidied, with_runs, with_scripts
from vizextract.reading.text.strips import decode, strip

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

HEIGHT = 48
SQUEEZE = 0.75  # of a strip's width, and so of its time; words read as well
SHORT = 4.5  # ems; shorter text may be a number, and would lose one of two equal digits
LONGEST_SCRIPTED = 50  # ems; a longer line is a sentence
LEVELLED_TRUST = 0.5  # of the plain reading's confidence, from which that of the levelled one is taken
SETTLED = 0.7  # the confidence of a levelled reading, from which no other is tried
CLEARLY = 0.15  # the lead in confidence from which the levelled reading's other letters are taken too
FOREIGN = 0.25  # the share of East Asian letters from which a line is believed to have any


@lru_cache(maxsize=1)
def _alphabet(network: "InferenceSession") -> tuple[list[str], Array]:
    """Its letters, and which of them are shapes or East Asian."""
    alphabet = ["", *network.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]
    return alphabet, np.array(alphabet) >= "\u2300"


def _letters(models: Models, grey: Array) -> tuple[list[str], Array, float]:
    """The letters in a strip, their columns, and how sure the reading is."""
    alphabet, symbols = _alphabet(models.session("words"))
    (chances,) = models.run("words", grey[None].astype(np.float32) / 127.5 - 1)
    letters, steps, confidence = decode(chances)
    if 0 < symbols[letters].sum() < max(2, FOREIGN * len(letters)):  # a stray one is a swatch or a misread dash
        letters, steps, confidence = decode(chances * ~symbols)
    return [alphabet[letter] for letter in letters], (steps + 0.5) * grey.shape[1] / len(chances), confidence


def read_ppocr(models: Models, image: Array, quad: Array) -> tuple[str, float]:
    """The text in `quad`, and how sure the reading is."""
    length, em = np.hypot(*(quad[[1, 3]] - quad[0]).T)
    grey = strip(image, quad, HEIGHT, 1.0 if (short := length <= SHORT * em) else SQUEEZE)
    letters, places, confidence = _letters(models, grey)
    text = tidied(with_scripts(as_shaped(letters, places, grey) if short else letters, places, grey))
    best, sure = None, LEVELLED_TRUST * confidence
    for level in levelled(image, quad, HEIGHT) if length < LONGEST_SCRIPTED * em else ():
        letters, places, second = _letters(models, level.grey)
        if (scripted := with_runs(letters, places, level.runs)) and second > sure:
            best, sure = scripted, second
        if second > SETTLED:
            break
    if not best:
        return text, confidence
    whole = sure > confidence + CLEARLY and sum(map(str.isalpha, best)) >= sum(map(str.isalpha, text))
    return tidied(best if whole else merged(text, best)), max(sure, confidence)
