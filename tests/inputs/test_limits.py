import contextlib
import io
import logging
import random

import pytest
from inputs.samples import FILES, RGB, pictures, saved
from PIL import Image

from benchmarks.bad_files import BAD, DRAWING, drawn, embedded, pdf, stream, text
from vizextract import InputError
from vizextract.inputs import documents
from vizextract.inputs.documents import open_document
from vizextract.inputs.svg import document as svg
from vizextract.inputs.svg import tree

MUTANTS = 40  # of each file, and more of a TIFF, whose decoder has the most ways to fail
_PLAIN = DRAWING + text("Figure 1. Growth, doi:10.1000/x", 100, 70)
VALID = FILES | {
    "pages of TIFF": saved(RGB, "TIFF", save_all=True, append_images=[Image.fromarray(RGB)]),
    "PDF": pdf([stream(DRAWING), b"<</Length %d>>stream\n%s\nendstream" % (len(_PLAIN), _PLAIN)], info=b"/Title(A)"),
    "PDF of an image": saved(RGB, "PDF", resolution=20),
    "SVG": drawn('<path id="a" d="M1 2L30 40" stroke="red"/><use href="#a" x="9"/>' + embedded(FILES["PNG"])),
}


def mutated(content, seed):
    chance, content = random.Random(seed), bytearray(content)
    for _ in range(chance.choice([1, 1, 4])):
        start = chance.randrange(min(len(content), chance.choice([200, len(content)])) or 1)
        filling = chance.choice([chance.randbytes(1), b"9", b"\xff" * 4, b"\0" * 4])
        content[start : start + chance.choice([len(filling)] * 8 + [0, 30, len(content)])] = filling
    return bytes(content)


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_in_one_line(name, capfd):
    make, words = BAD[name]
    with pytest.raises(InputError, match=words) as refusal:
        pictures(make())
    assert "\n" not in str(refusal.value) and not capfd.readouterr().err


def test_too_many_bytes_are_refused_in_a_file_or_a_stream(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MOST_BYTES", 50)
    monkeypatch.setattr(tree, "MOST_BYTES", 10)
    (tmp_path / "a.png").write_bytes(FILES["PNG"])
    for refused in (tmp_path / "a.png", FILES["PNG"], b"<svg>    </svg>"):
        with pytest.raises(InputError, match="more than .* MB"):
            pictures(refused)
    with open("/dev/zero", "rb") as endless, pytest.raises(InputError, match="more than"):
        documents.read_all(endless)
    assert documents.read_all(io.BytesIO(b"fits")) == b"fits"


@pytest.mark.parametrize("name", VALID)
def test_a_mutated_file_is_read_or_refused_without_other_noise(name, capfd, monkeypatch):
    monkeypatch.setattr(svg, "SIDE", 50)
    monkeypatch.setattr(logging.root, "handlers", [])  # as outside pytest, where a library's log goes to the terminal
    assert pictures(VALID[name])
    for seed in range(MUTANTS * (5 if "TIFF" in name else 1)):
        with contextlib.suppress(InputError), open_document(mutated(VALID[name], seed)) as document:
            assert document.doi is None or document.doi.startswith("10.")
            for page in range(1, document.pages + 1):
                assert all(picture.image.shape[2] == 3 for picture in document.pictures(page, None))
    assert not capfd.readouterr().err
