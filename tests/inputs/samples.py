"""Small valid files, and the cheapest way to open one."""

import io

import numpy as np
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
    "transparent": saved(_INK),
    "transparent grey": saved(_INK.convert("LA")),
    "transparent palette": saved(_KEYED, transparency=7),
    "animation": saved(RGB, "GIF", save_all=True, append_images=[Image.fromarray(255 - RGB)]),
}
