"""Small valid files, and the cheapest way to open one."""

import io

import imagecodecs
import numpy as np
import tifffile
from PIL import Image

from vizextract.inputs.documents import open_document

GREY = np.kron(np.array([[255, 0, 255], [255, 255, 120]], np.uint8), np.ones((16, 16), np.uint8))
RGB = np.dstack([GREY] * 3)


def saved(image, form="PNG", **options):
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def pictures(source, region=None):
    with open_document(source) as document:
        return [picture for page in range(1, document.pages + 1) for picture in document.pictures(page, region)]


def image_of(source):
    [picture] = pictures(source)
    return picture.image


def _turned(form):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(np.rot90(RGB), form, exif=exif, **{"quality": 100} if form == "JPEG" else {})


def deep_tiff(levels, **options):
    tifffile.imwrite(file := io.BytesIO(), levels, **{"photometric": "rgb"} | options)
    return file.getvalue()


_TWELVE = RGB.astype(np.uint16) * 16
_INK = Image.fromarray(np.dstack([RGB * 0, 255 - GREY]))
_KEYED = Image.fromarray(np.where(GREY == 255, 7, GREY).astype(np.uint8)).convert("P")
FILES = {
    **{form: saved(RGB, form) for form in ("PNG", "GIF", "BMP", "TIFF")},
    **{f"turned {form}": _turned(form) for form in ("JPEG", "PNG", "TIFF")},
    "WebP": saved(RGB, "WEBP", lossless=True),
    "progressive": saved(RGB, "JPEG", quality=100, progressive=True),
    "packed TIFF": saved(RGB, "TIFF", compression="tiff_lzw"),
    "CMYK JPEG": saved(Image.fromarray(RGB).convert("CMYK"), "JPEG", quality=100),
    "CMYK TIFF": saved(Image.fromarray(RGB).convert("CMYK"), "TIFF"),
    "16 bits": saved(GREY.astype(np.uint16) * 257),
    "12 bits in 16": saved(GREY.astype(np.uint16) * 16, "TIFF"),
    "float TIFF": saved(GREY.astype(np.float32) / 255, "TIFF"),
    "12-bit colour PNG": imagecodecs.png_encode(_TWELVE),
    "12-bit colour, 16-bit alpha": imagecodecs.png_encode(np.dstack([_TWELVE, np.full(GREY.shape, 65535, np.uint16)])),
    "10-bit colour TIFF": deep_tiff(_TWELVE // 4, compression="lzw"),
    "packed 12 bits": deep_tiff(_TWELVE, bitspersample=12),
    "planes of 16 bits": deep_tiff(np.moveaxis(RGB.astype(np.uint16) * 257, 2, 0), planarconfig="separate"),
    "turned 12 bits": deep_tiff(np.rot90(_TWELVE), extratags=[(274, "H", 1, 6)]),
    "float colour": deep_tiff(RGB.astype(np.float32) / 254.5),
    "white is zero": deep_tiff((255 - GREY).astype(np.uint16) * 257, photometric="miniswhite"),
    "transparent": saved(_INK),
    "transparent grey": saved(_INK.convert("LA")),
    "transparent palette": saved(_KEYED, transparency=7),
    "animation": saved(RGB, "GIF", save_all=True, append_images=[Image.fromarray(255 - RGB)]),
}
