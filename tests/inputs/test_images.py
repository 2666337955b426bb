import contextlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vizextract import InputError
from vizextract.inputs.images import load

GREY = np.kron(np.array([[255, 0, 255], [255, 255, 120]], np.uint8), np.ones((16, 16), np.uint8))
RGB = np.dstack([GREY] * 3)


def saved(image, form="PNG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(Image.fromarray(np.rot90(RGB)), "JPEG", exif=exif, quality=100)


SOURCES = {
    **{form: saved(Image.fromarray(RGB), form) for form in ("PNG", "GIF", "BMP", "TIFF")},
    "webp": saved(Image.fromarray(RGB), "WEBP", lossless=True),
    "cmyk": saved(Image.fromarray(RGB).convert("CMYK"), "JPEG", quality=100),
    "16 bits": saved(Image.fromarray(GREY.astype(np.uint16) * 257)),
    "transparent": saved(Image.fromarray(np.dstack([RGB * 0, 255 - GREY]))),
    "exif": turned(),
    "pillow": Image.fromarray(GREY),
    "floats": RGB / 255,
    "integers": RGB.astype(int),
    "one channel": GREY[..., None],
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_form_gives_the_same_picture(name):
    assert np.abs(load(SOURCES[name]).astype(int) - RGB).max() <= 3


def test_white_ink_on_a_transparent_page_stays_visible():
    alpha = (GREY == 0) * np.uint8(255)
    assert (load(np.dstack([np.full_like(RGB, 255), alpha]))[..., 0] == alpha).all()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"not a picture", "not an image"),
        (SOURCES["PNG"][:70], "damaged"),
        ("no/such/file.png", "No such file"),
        (np.zeros((4, 4, 7)), "shape"),
        (np.zeros((0, 4)), "empty"),
        (np.full((4, 4), np.nan), "missing values"),
        (saved(Image.new("1", (10_000, 9_000))), "more than"),
        (saved(Image.new("1", (20_000, 20_000))), "more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_sources_name_their_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        load(source)


@given(st.sampled_from(["PNG", "GIF", "BMP", "TIFF", "webp", "exif"]), st.integers(0, 150), st.integers(0, 255))
def test_a_mutated_file_is_read_or_refused_cleanly(name, place, byte):
    data = bytearray(SOURCES[name])
    data[place % len(data)] = byte
    with contextlib.suppress(InputError):
        assert load(bytes(data)).shape[2] == 3
