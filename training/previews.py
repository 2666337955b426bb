"""Sample predictions: what each network makes of a validation batch, as pictures with captions."""

from collections.abc import Iterator, Sequence

import numpy as np

from vizextract.geometry import Array, resized
from vizextract.networks import sigmoid, softmax
from vizextract.reading.layout import maps as facet_maps
from vizextract.reading.scene import glyphs as glyph_maps
from vizextract.reading.scene import maps as mark_maps
from vizextract.reading.text.numerals import ALPHABET
from vizextract.reading.text.strips import decode
from vizextract.relations.trend import RELATIONS

Tile = tuple[Array, str]  # an RGB image from 0 to 1
_COLORS = {"blue": (0, 0.4, 1), "orange": (1, 0.6, 0), "green": (0, 0.7, 0), "black": (0, 0, 0), "red": (1, 0, 0)}


def _image(sample: Array) -> Array:
    return np.asarray(1 - sample.transpose(1, 2, 0) * (128 / 255))


def _painted(sample: Array, layers: dict[str, Array]) -> Tile:
    """The faded input with maps of chances over it."""
    image = _image(sample) * 0.25 + 0.75
    for chances, color in zip(layers.values(), _COLORS.values(), strict=False):
        cover = resized(chances, *image.shape[1::-1]).clip(0, 1)[..., None]
        image = image * (1 - cover) + cover * color
    return image, "\n".join(f"{color}: {name}" for name, color in zip(layers, _COLORS, strict=False))


def facets(outputs: list[Array], batch: dict[str, Array]) -> Iterator[Tile]:
    for sample, fine, coarse in zip(batch["input"], *map(sigmoid, outputs), strict=True):
        ticks = np.maximum(fine[facet_maps.X_TICKS], fine[facet_maps.Y_TICKS])
        layers = {"plot area": coarse[facet_maps.AREA] / 5, "text": fine[facet_maps.TEXT]}
        yield _image(sample), "input"
        yield _painted(sample, layers | {"swatches": fine[facet_maps.SWATCHES], "ticks": ticks})


def marks(outputs: list[Array], batch: dict[str, Array]) -> Iterator[Tile]:
    named = {"lines": mark_maps.LINE, "markers": mark_maps.MARKER, "bars": mark_maps.BAR, "errors": mark_maps.ERROR_BAR}
    for sample, masks, fine in zip(batch["input"], *map(sigmoid, outputs[:2]), strict=True):
        layers = {name: masks[channel] for name, channel in named.items()}
        yield _image(sample), "input"
        yield _painted(sample, layers | {"centres": fine[mark_maps.CENTRE]})


def _said(found: object, true: object) -> str:
    return str(found) if found == true else f"{found} (truly {true})"


def glyphs(outputs: list[Array], batch: dict[str, Array]) -> Iterator[Tile]:
    for sample, traits, (real, _, shape, _) in list(zip(batch["input"], outputs[0], batch["facts"], strict=True))[::13]:
        found = glyph_maps.SHAPES[traits[glyph_maps.SHAPE].argmax()] if traits[glyph_maps.REAL] > 0 else "none"
        yield _image(sample), _said(found, glyph_maps.SHAPES[int(shape)] if real else "none")


def numerals(outputs: list[Array], batch: dict[str, Array]) -> Iterator[Tile]:
    for strip, logits, letters in list(zip(batch["input"], outputs[0], batch["letters"], strict=True))[::8]:
        texts = ("".join(ALPHABET[i] for i in one if i) for one in (decode(softmax(logits.T))[0], letters))
        yield np.dstack([1 - strip[0]] * 3), _said(*texts)


def sketch_tile(picture: Array, said: Sequence[tuple[str, object, object]]) -> Tile:
    """`said` holds a name, the predicted value and the true one for each relation."""
    return np.dstack([1 - picture[0, ::-1]] * 3), "\n".join(f"{name}: {_said(*values)}" for name, *values in said)


def relations(outputs: list[Array], batch: dict[str, Array]) -> Iterator[Tile]:
    for picture, logits, true in list(zip(batch["input"], outputs[0], batch["relation"], strict=True))[::4]:
        yield sketch_tile(picture, [("trend", RELATIONS[logits.argmax()], RELATIONS[true])])
