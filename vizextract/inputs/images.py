"""Raster images of any usual kind as documents."""

import ctypes
import logging
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION, TiffImageFile

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.inputs.pixels import TOO_LARGE, check_size, from_array, rgb_bytes

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
FULL_SIZE = 40_000_000  # pixels, above which an image is shrunk to be read; an A4 page at 600 dpi has 35 million
_DECODERS_ERRORS = (
    OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, ArithmeticError, RuntimeError, struct.error,
)  # fmt: skip
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", *_TIFF_SIGNATURES)
_BLACK_IS_ZERO = 1  # as a TIFF's photometric interpretation

logging.getLogger("PIL").addHandler(logging.NullHandler())  # or it prints some flaws besides raising them


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes that are checked here
            yield
    except (Image.DecompressionBombError, MemoryError):
        raise InputError(TOO_LARGE) from None
    except _DECODERS_ERRORS as error:
        raise InputError(getattr(error, "strerror", None) or f"the image is damaged or cut short: {error}") from error


def _is_deep(image: Image.Image) -> bool:
    """Whether Pillow would get an image of over 8 bits a channel wrong. It reads plain grey ones well."""
    if isinstance(image, TiffImageFile):
        bits, meaning = image.tag_v2.get(BITSPERSAMPLE, (1,)), image.tag_v2.get(PHOTOMETRIC_INTERPRETATION)
        return bool(max(bits) > 8 and (len(bits) > 1 or meaning != _BLACK_IS_ZERO))
    return isinstance(image, PngImageFile) and image.mode != "I;16" and any(";16" in str(t.args) for t in image.tile)


def _starts_as_tiff(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(4) in _TIFF_SIGNATURES


def open_image(file: BinaryIO) -> Image.Image:
    """Only its header is read."""
    with _decoding():
        try:
            return Image.open(file, formats=FORMATS)
        except UnidentifiedImageError:
            file.seek(0)
            if file.read(8).startswith(_SIGNATURES):
                raise InputError("the image is damaged or cut short") from None
            raise InputError(f"not a file of a known format ({', '.join(FORMATS)}, PDF, SVG)") from None


def is_image(file: BinaryIO) -> bool:
    with suppress(InputError):
        return bool(open_image(file))
    return False


def _tiff_pages(image: Image.Image, most: int) -> list[int]:
    """The frames that are pages, and not thumbnails. One that cannot be reached is the last page."""
    with suppress(OSError, AttributeError):  # libtiff prints each flaw, besides the error that Pillow raises
        ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)
    frames, reached = [], 0
    try:
        with _decoding():
            for reached, frame in enumerate(islice(ImageSequence.Iterator(image), 2 * most + 2)):
                frames += [] if frame.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1 else [reached]
    except InputError:
        frames.append(reached + 1)
    return frames or [0]


class Raster:
    """An image as a document. Only a TIFF has further pages; of an animation, the first frame is read."""

    doi: str | None = None

    def __init__(self, source: BinaryIO | Image.Image | Array, most_pages: int) -> None:
        self._frames: list[int] = []
        self._file: BinaryIO | None = None
        self._image: Image.Image | None = None  # None for a TIFF that Pillow cannot open
        if isinstance(source, Image.Image | np.ndarray):
            self._image = source if isinstance(source, Image.Image) else from_array(source)
        else:
            self._file = source
            self._open(source, most_pages)
        self.pages = len(self._frames) or 1

    def _open(self, file: BinaryIO, most_pages: int) -> None:
        try:
            self._image = open_image(file)
            self._frames = _tiff_pages(self._image, most_pages) if self._image.format == "TIFF" else []
        except InputError:
            if not _starts_as_tiff(file):
                raise
            from vizextract.inputs.deep import tiff_frames

            with _decoding():
                self._frames = tiff_frames(file, most_pages) or [0]

    def _upright(self, page: int) -> Image.Image:
        """A file of one image is opened afresh, so that its pixels are not kept."""
        image = open_image(self._file) if self._file and not self._frames else self._image
        frame = self._frames[page - 1 if self.pages > 1 else 0] if self._frames else 0
        with _decoding():
            if image and self._frames:
                image.seek(0)  # or a frame that failed to load passes for the one before it
                image.seek(frame)
            if image:
                check_size(*image.size)
            if self._file and (image is None or _is_deep(image)):
                from vizextract.inputs.deep import png_image, tiff_image

                return png_image(self._file, image) if image and not self._frames else tiff_image(self._file, frame)
            assert image
            image.load()
            turned = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
            return ImageOps.exif_transpose(image) if turned else image

    def _part(self, page: int, region: Box | None, zoom: float | None) -> Picture:
        image = self._upright(page)
        whole = Box(0, 0, *image.size)
        box = Box(*map(round, region)).clipped(whole) if region else whole
        if min(box.width, box.height) <= 0:
            raise InputError(f"the region lies outside the image of {image.width} by {image.height} pixels")
        shrink = max(round(1 / zoom), 1) if zoom else math.ceil(math.sqrt(box.width * box.height / FULL_SIZE))
        with _decoding():
            return Picture(rgb_bytes(image, box, shrink), box, 1 / shrink, page if self.pages > 1 else None)

    def size(self, page: int) -> tuple[float, float]:
        return self._upright(page).size

    def render(self, page: int, region: Box, zoom: float) -> Array:
        return self._part(page, region, zoom).image

    def pictures(self, page: int, region: Box | None) -> list[Picture]:
        return [self._part(page, region, None)]

    def close(self) -> None:
        """The file is its opener's to close."""
