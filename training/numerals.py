"""Batches and losses for the numeral recogniser."""

import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure
from data_gen.labels import Text
from training.losses import Batch
from vizextract.geometry import Array
from vizextract.reading.layout.maps import Role
from vizextract.reading.text.numerals import ALPHABET, OTHER, numeral_input

BATCH = 48
WIDTH_STEP, WIDEST = 24, 144
LONGEST = 18
SMALLEST_EM = 6.0  # pixels; below it, nobody can read the text


def _spelling(text: str) -> str:
    """`text` in the recogniser's alphabet. Words become one unknown, even where a few of their letters are known."""
    text = re.sub(r"[A-Za-z]{2,}|^[A-Za-z]", OTHER, text.replace("−", "-").replace("·", "."))
    text = "".join(letter if letter in ALPHABET[1:] else OTHER for letter in text)
    return re.sub(r"\?[? ]*\?", OTHER, text)


def _jittered(rng: Random, text: Text) -> Array:
    """The text's box as the facet detector might place it."""
    along, down = text.quad[1] - text.quad[0], text.quad[3] - text.quad[0]
    along = along / np.hypot(*along) * np.hypot(*down)
    left, right, top, bottom = (rng.gauss(0, 0.08) for _ in range(4))
    return np.asarray(
        text.quad + np.outer([left, right, right, left], along) + np.outer([top, top, bottom, bottom], down)
    )


def _samples(figure: Figure, rng: Random) -> Iterator[tuple[Array, str]]:
    frame = np.array(figure.image.shape[1::-1])
    for text in figure.labels.texts:
        spelling = _spelling(text.text)
        wanted = text.role in (Role.X_TICK, Role.Y_TICK, Role.VALUE, Role.MULTIPLIER) and len(spelling) <= LONGEST
        legible = (
            np.hypot(*(text.quad[3] - text.quad[0])) >= SMALLEST_EM
            and ((text.quad > -2) & (text.quad < frame + 2)).all()
        )
        if wanted and legible and (OTHER not in spelling or rng.random() < 0.5):
            yield numeral_input(figure.image, _jittered(rng, text)), spelling


def batches(figures: Iterator[Figure], rng: Random) -> Iterator[dict[str, Array]]:
    """Strips of about one width, shuffled across figures."""
    waiting: dict[int, list[tuple[Array, str]]] = defaultdict(list)
    for figure in figures:
        for strip, spelling in _samples(figure, rng):
            width = -(-strip.shape[2] // WIDTH_STEP) * WIDTH_STEP
            if width > WIDEST:
                continue
            pool = waiting[width]
            pool.append((np.pad(strip, ((0, 0), (0, 0), (0, width - strip.shape[2]))), spelling))
            if len(pool) == 3 * BATCH:
                rng.shuffle(pool)
                strips, spellings = zip(*(pool.pop() for _ in range(BATCH)), strict=True)
                letters = [
                    [ALPHABET.index(letter) for letter in text.ljust(LONGEST, ALPHABET[0])] for text in spellings
                ]
                yield {"input": np.stack(strips), "letters": np.array(letters)}


def losses(outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
    chances, letters = outputs[0].permute(2, 0, 1).log_softmax(2), batch["letters"]
    steps = torch.full((len(letters),), len(chances))
    return {"letters": F.ctc_loss(chances, letters, steps, (letters > 0).sum(1), zero_infinity=True)}
