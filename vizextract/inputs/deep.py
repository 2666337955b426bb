"""Images with more than 8 bits a channel, whose colours Pillow would cut to their high bytes or cannot read at all."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

import imagecodecs
import numpy as np
import tifffile
from PIL import ExifTags, Image, ImageOps

from vizextract.geometry import Array
from vizextract.inputs.pixels import check_size, scaled_bytes

_MODES = {
    tifffile.PHOTOMETRIC.MINISWHITE: "L",
    tifffile.PHOTOMETRIC.MINISBLACK: "L",
    tifffile.PHOTOMETRIC.RGB: "RGB",
    tifffile.PHOTOMETRIC.SEPARATED: "CMYK",
}
MOST_CHANNELS = 5  # CMYK and alpha

for name in ("tifffile", "imagecodecs"):  # or they print some flaws besides raising them
    logging.getLogger(name).addHandler(logging.NullHandler())


def _image(levels: Array, mode: str, has_alpha: bool, inverted: bool = False) -> Image.Image:
    """From (height, width, channels). Alpha is scaled apart, as it may use all 16 bits where the colours use 12."""
    colors = scaled_bytes(levels[..., : len(mode)])
    if inverted:
        colors = 255 - colors
    image = Image.frombytes(mode, levels.shape[1::-1], colors.tobytes())
    if has_alpha:
        image = image.convert("RGB")
        image.putalpha(Image.fromarray(scaled_bytes(levels[..., len(mode)])))
    return image


@contextmanager
def _tiff(file: BinaryIO) -> Iterator[Any]:
    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        yield tiff


def tiff_frames(file: BinaryIO, most: int) -> list[int]:
    """The frames that are pages, and not thumbnails."""
    with _tiff(file) as tiff:
        return [index for index, page in enumerate(islice(tiff.pages, 2 * most + 2)) if not page.is_reduced]


def tiff_image(file: BinaryIO, frame: int) -> Image.Image:
    with _tiff(file) as tiff:
        page = tiff.pages[frame]
        check_size(page.imagewidth, page.imagelength)
        if page.is_tiled:
            check_size(page.tilewidth, page.tilelength * page.tiledepth)
        mode = _MODES.get(page.photometric)
        if not mode or not len(mode) <= page.samplesperpixel <= MOST_CHANNELS or page.imagedepth > 1:
            raise ValueError("it is neither grey, RGB nor CMYK")
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]  # (planes, height, width, channels of each)
        levels = np.moveaxis(planes, 0, 2).reshape(page.imagelength, page.imagewidth, -1)
        has_alpha = any(page.extrasamples[:1]) and page.samplesperpixel > len(mode)
        image = _image(levels, mode, has_alpha, page.photometric == tifffile.PHOTOMETRIC.MINISWHITE)
        image.getexif()[ExifTags.Base.Orientation] = int(page.tags.valueof("Orientation", 1))
    return ImageOps.exif_transpose(image)


def png_image(file: BinaryIO, header: Image.Image) -> Image.Image:
    file.seek(0)
    levels = np.atleast_3d(imagecodecs.png_decode(file.read()))
    image = _image(levels, "L" if levels.shape[2] < 3 else "RGB", has_alpha=levels.shape[2] in (2, 4))
    image.info = {key: value for key, value in header.info.items() if key == "exif"}
    return ImageOps.exif_transpose(image)
