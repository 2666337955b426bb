import shutil
import subprocess

import pytest

from vizextract import VizExtractError, extract
from vizextract.reading.text.captions import unit_of
from vizextract.reading.text.tesseract import tesseract_engine

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="the program tesseract is not installed")


@needs_tesseract
def test_tesseract_reads_the_example(example):
    (chart,) = extract(example, ocr="tesseract").charts
    assert chart.title == "Seedling growth"
    assert [series.name for series in chart.series] == ["Sunlight", "Shade", "Dark"]


@needs_tesseract
def test_a_missing_language_is_named(example):
    with pytest.raises(VizExtractError, match="no language 'xyz'"):
        extract(example, ocr="tesseract", language="eng+xyz")


def test_a_missing_program_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(VizExtractError, match="not on PATH"):
        tesseract_engine("deu")


@pytest.mark.parametrize(
    ("label", "unit"),
    [("Mass (kg)", "kg"), ("T [K]", "K"), ("Time / s", "s"), ("Flux (mol/(m² s))", "mol/(m² s)"), ("Year", None),
     ("1000/T", None), (None, None)],
)  # fmt: skip
def test_units(label, unit):
    assert unit_of(label) == unit


@needs_tesseract
@pytest.mark.parametrize("name", ["Cyrillic", "script/Cyrillic"])
def test_the_model_of_a_whole_script_can_be_chosen(example, tmp_path, monkeypatch, name):
    """The English model stands in for it."""
    folder = subprocess.check_output(["tesseract", "--list-langs"], text=True).split('"')[1]
    (tmp_path / "script").mkdir()
    (tmp_path / f"{name}.traineddata").symlink_to(f"{folder}/eng.traineddata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    tesseract_engine.cache_clear()
    assert extract(example, ocr="tesseract", language="Cyrillic").charts[0].title == "Seedling growth"
