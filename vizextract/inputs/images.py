"""Raster images of any usual kind as RGB bytes."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MOST_PIXELS = 80_000_000  # an A4 page at 600 dpi has 35 million
_TOO_LARGE = f"the image has more than {MOST_PIXELS:,} pixels"
_DECODERS_ERRORS = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, OverflowError, struct.error)
LIGHT_INK = 200  # a transparent image with nothing darker than this was meant for a dark page


def _from_array(array: Array) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)) or array.dtype.kind not in "buif":
        raise InputError(f"an array must be grey, RGB or RGBA numbers, not {array.dtype} of shape {array.shape}")
    if not array.size or not np.isfinite(array).all() or array.min() < 0:
        raise InputError("the array is empty, or has negative or missing values")
    if array.dtype != np.uint8:
        white = next((top for top in (1, 255, 65535) if array.max() <= top), array.max())
        array = (array.astype(np.float32) * (255 / white)).round().astype(np.uint8)
    return Image.fromarray(array)


def _flattened(image: Image.Image) -> Array:
    if image.width * image.height > MOST_PIXELS:
        raise InputError(_TOO_LARGE)
    if not image.width * image.height:
        raise InputError("the image has no pixels")
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        image = _from_array(np.asarray(image))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        opaque = np.asarray(image.convert("L"))[np.asarray(image.getchannel("A")) > 127]
        dark_page = opaque.size and np.mean(opaque > LIGHT_INK) > 0.1 and opaque.size < image.width * image.height / 4
        dark_page = dark_page and np.mean(opaque < 255 - LIGHT_INK) < 0.01
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black" if dark_page else "white"), image)
    return np.asarray(image.convert("RGB"))


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes that are checked here
            yield
    except UnidentifiedImageError:
        raise InputError(f"not a file of a known format ({', '.join(FORMATS)}, PDF, SVG)") from None
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except _DECODERS_ERRORS as error:
        raise InputError(getattr(error, "strerror", None) or f"the image is damaged: {error}") from error


def is_image(file: BinaryIO) -> bool:
    with suppress(InputError), _decoding():
        return bool(Image.open(file, formats=FORMATS))
    return False


class Raster:
    """An image as a document. Only a TIFF has further pages; of an animation, the first frame is read."""

    doi: str | None = None

    def __init__(self, source: BinaryIO | Image.Image | Array, most_pages: int) -> None:
        self.pages = 1
        with _decoding():
            if isinstance(source, Image.Image | np.ndarray):
                self._image = source if isinstance(source, Image.Image) else _from_array(source)
                return
            self._image = Image.open(source, formats=FORMATS)
            if self._image.format == "TIFF":
                self.pages = sum(1 for _ in islice(ImageSequence.Iterator(self._image), most_pages + 1))

    def render(self, page: int, region: Box | None, zoom: float = 1.0) -> Array:
        """(height, width, 3) RGB bytes, upright and opaque."""
        with _decoding():
            if self.pages > 1:
                self._image.seek(page - 1)
            image = _flattened(self._image)
        part = image if region is None else np.ascontiguousarray(image[region.slices])
        if not part.size:
            raise InputError(f"the region lies outside the image of {image.shape[1]} by {image.shape[0]} pixels")
        return part

    def pictures(self, page: int, region: Box | None) -> list[Picture]:
        image = self.render(page, region)
        top, left = (cut.start for cut in region.slices) if region else (0, 0)
        shown = Box(left, top, left + image.shape[1], top + image.shape[0])
        return [Picture(image, shown, page=page if self.pages > 1 else None)]

    def close(self) -> None:
        """The file is its opener's to close."""
