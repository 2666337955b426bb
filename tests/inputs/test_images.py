import numpy as np
import pytest
from inputs.samples import FILES, GREY, RGB, image_of, pictures, saved
from PIL import Image, TiffImagePlugin

from vizextract import InputError, extract
from vizextract.geometry import Box
from vizextract.inputs import images, pixels
from vizextract.inputs.documents import open_document

SOURCES = FILES | {
    "Pillow": Image.fromarray(GREY),
    "floats": RGB / 255,
    "integers": RGB.astype(int),
    "one channel": GREY[..., None],
}


def tiff(*frames):
    return saved(frames[0], "TIFF", save_all=True, append_images=[Image.fromarray(frame) for frame in frames[1:]])


@pytest.mark.parametrize("name", SOURCES)
def test_every_form_gives_the_same_picture(name, monkeypatch):
    monkeypatch.setattr(pixels, "STRIP", 5)
    assert np.abs(image_of(SOURCES[name]).astype(int) - RGB).max() <= 3


def test_a_file_is_told_by_content_and_not_by_name(tmp_path):
    (tmp_path / "figure.pdf").write_bytes(FILES["WebP"])
    assert (image_of(tmp_path / "figure.pdf") == RGB).all()


def test_white_ink_on_a_transparent_page_stays_visible():
    alpha = (GREY == 0) * np.uint8(255)
    assert (image_of(np.dstack([np.full_like(RGB, 255), alpha]))[..., 0] == alpha).all()


def test_each_page_of_a_tiff_is_read_with_its_own_size_and_mode():
    found = pictures(tiff(RGB, GREY[:20], GREY > 200))
    assert [(picture.page, picture.image.shape) for picture in found] == [
        (1, RGB.shape),
        (2, (20, 48, 3)),
        (3, RGB.shape),
    ]


def test_the_thumbnail_in_a_tiff_is_no_page(tmp_path):
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tif", True) as file:
        for frame, reduced in ((RGB[::2, ::2], 1), (RGB, 0)):
            Image.fromarray(frame).save(file, "TIFF", tiffinfo={254: reduced})
            file.newFrame()
    assert (image_of(tmp_path / "a.tif") == RGB).all()


def test_a_tiff_that_is_cut_short_keeps_its_first_pages_and_names_the_lost_one():
    whole = tiff(RGB, RGB, RGB)
    assert extract(whole[: len(whole) * 2 // 3 + 20], pages=[3]).error.startswith("page 3: the image is damaged")
    with open_document(whole[: len(whole) * 2 // 3 + 20]) as document:
        assert (document.pictures(2, None)[0].image == RGB).all()


def test_a_poster_is_shrunk_to_be_read_but_a_region_of_it_is_not(monkeypatch):
    monkeypatch.setattr(images, "FULL_SIZE", 500)
    [whole], [part] = pictures(RGB), pictures(RGB, Box(16, 0.2, 32, 16))
    assert (whole.zoom, whole.region) == (0.5, (0, 0, 48, 32)) and (whole.image == RGB[::2, ::2]).all()
    assert (part.zoom, part.region) == (1, (16, 0, 32, 16)) and not part.image.any()
    with open_document(RGB) as document:
        assert (document.render(1, whole.region, whole.zoom) == whole.image).all()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("no/such/file.png", "No such file"),
        (".", "directory"),
        (np.zeros((4, 4, 7)), "shape"),
        (np.zeros((0, 4)), "empty"),
        (np.full((4, 4), np.nan), "missing values"),
        *((FILES[name][: len(FILES[name]) * 3 // 4], "cut short") for name in FILES if name != "animation"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_sources_name_their_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        pictures(source)


def test_a_region_outside_the_image_is_refused():
    with pytest.raises(InputError, match="outside the image of 48 by 32"):
        pictures(RGB, Box(50, 0, 60, 10))
