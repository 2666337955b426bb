"""Pixels of any depth, palette or transparency as opaque RGB bytes."""

import math
from collections.abc import Iterator

import numpy as np
from PIL import Image

from vizextract.errors import InputError
from vizextract.geometry import Array, Box

MOST_PIXELS, MOST_SIDE = 170_000_000, 100_000  # an A0 poster at 300 dpi has 140 million
TOO_LARGE = f"the image has more than {MOST_PIXELS:,} pixels, or more than {MOST_SIDE:,} along a side"
OVERSHOOT = 2.0  # below which the brightest of some floats is a white of 1 that a filter has pushed past it
WHITES = (1, 255, 1023, 4095, 16383, 65535)  # of the usual depths; cameras store 10 to 14 bits in 16
STRIP = 256  # rows that are converted at once, so that a poster is never held twice
OPAQUE = 128  # the alpha from which a pixel counts as ink
LIGHT_INK = 200  # the grey level from which ink would not show on white
# A transparent image was meant for a dark page where these shares of its ink are light and dark,
FEWEST_LIGHT, MOST_DARK = 0.1, 0.01
MOST_INK = 0.25  # and the ink covers no more than this share of it


def check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS or max(width, height) > MOST_SIDE:
        raise InputError(TOO_LARGE)
    if not width * height:
        raise InputError("the image has no pixels")


def _bytes(levels: Array, brightest: float) -> Array:
    if not np.isfinite(levels).all() or levels.min() < 0:
        raise InputError("the image has negative or missing values")
    white = 1 if brightest < OVERSHOOT else next((top for top in WHITES if brightest <= top), brightest)
    return (levels.astype(np.float32) * np.float32(255 / white)).round().clip(max=255).astype(np.uint8)


def scaled_bytes(levels: Array) -> Array:
    """Levels of any depth as bytes. White is the top of the least usual depth that holds them."""
    brightest = float(levels.max())
    return np.concatenate([_bytes(levels[top : top + STRIP], brightest) for top in range(0, len(levels), STRIP)])


def from_array(array: Array) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)) or array.dtype.kind not in "buif":
        raise InputError(f"an array must be grey, RGB or RGBA numbers, not {array.dtype} of shape {array.shape}")
    if not array.size:
        raise InputError("the array is empty")
    return Image.fromarray(array if array.dtype == np.uint8 else scaled_bytes(array))


def _strips(image: Image.Image, box: Box, rows: int) -> Iterator[Image.Image]:
    for top in range(int(box.top), int(box.bottom), rows):
        yield image.crop((box.left, top, box.right, min(top + rows, box.bottom)))


def _page_color(image: Image.Image) -> str:
    """What lies behind a transparent image: white, unless its ink is sparse and would not show on that."""
    opaque = image.getchannel("A").point(lambda alpha: 255 * (alpha >= OPAQUE))
    levels = np.array(image.convert("L").histogram(opaque))
    light, dark, ink = levels[LIGHT_INK + 1 :].sum(), levels[: 255 - LIGHT_INK].sum(), levels.sum()
    sparse = ink < MOST_INK * image.width * image.height
    return "black" if sparse and light > FEWEST_LIGHT * ink and dark < MOST_DARK * ink else "white"


def rgb_bytes(image: Image.Image, box: Box, shrink: int) -> Array:
    """A box of whole pixels as (height, width, 3) bytes, `shrink` times smaller."""
    if image.mode == "RGB" and not image.has_transparency_data and shrink == 1 and box == (0, 0, *image.size):
        return np.asarray(image)
    deep, rows = image.mode.startswith(("I", "F")), STRIP * shrink
    whole = _strips(image, Box(0, 0, *image.size), rows)
    brightest = max(float(np.asarray(strip).max()) for strip in whole) if deep else 255
    mode = "RGBA" if image.has_transparency_data and not deep else "RGB"
    sheet = Image.new(mode, (math.ceil(box.width / shrink), math.ceil(box.height / shrink)))
    for number, strip in enumerate(_strips(image, box, rows)):
        strip = Image.fromarray(_bytes(np.asarray(strip), brightest)) if deep else strip
        sheet.paste(strip.convert(mode).reduce(shrink), (0, number * STRIP))
    if mode == "RGBA":
        ink, sheet = sheet, Image.new("RGB", sheet.size, _page_color(sheet))
        sheet.paste(ink, mask=ink)
    return np.asarray(sheet)
