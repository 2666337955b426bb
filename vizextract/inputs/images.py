"""Raster images of any usual kind as RGB bytes."""

import io
import os
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vizextract.errors import InputError
from vizextract.geometry import Array

Source = str | os.PathLike[str] | bytes | Image.Image | Array

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MOST_PIXELS = 80_000_000  # an A4 page at 600 dpi has 35 million
_TOO_LARGE = f"the image has more than {MOST_PIXELS:,} pixels"
LIGHT_INK = 200  # a transparent image with nothing darker than this was meant for a dark page


def _open(file: Path | BinaryIO) -> Image.Image:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes that are checked here
        return Image.open(file, formats=FORMATS)


def is_image(path: Path) -> bool:
    """Whether a file is meant as an image, by its name or its content, even if it is damaged."""
    if Image.registered_extensions().get(path.suffix.lower()) in FORMATS:
        return True
    try:
        _open(path).close()
    except UnidentifiedImageError:
        return False
    except Exception:  # unreadable: worth the error that loading it will give
        return True
    return True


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


def load(source: Source) -> Array:
    """A source as (height, width, 3) RGB bytes, upright and opaque. Of several frames, the first."""
    if not isinstance(source, str | os.PathLike | bytes | Image.Image | np.ndarray):
        raise TypeError(f"expected a path, bytes, a Pillow image or an array, not {type(source).__name__}")
    try:
        if isinstance(source, np.ndarray):
            return _flattened(_from_array(source))
        if isinstance(source, Image.Image):
            return _flattened(source)
        if source == b"" or (not isinstance(source, bytes) and Path(source).is_file() and not os.path.getsize(source)):
            raise InputError("the file is empty")
        with _open(io.BytesIO(source) if isinstance(source, bytes) else Path(source)) as image:
            return _flattened(image)
    except UnidentifiedImageError:
        raise InputError(f"not an image of a known format ({', '.join(FORMATS)})") from None
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, EOFError, TypeError) as error:  # what Pillow's decoders raise
        raise InputError(getattr(error, "strerror", None) or f"the image is damaged: {error}") from error
