"""The library's entry point."""

import os
from pathlib import Path
from typing import Literal

from vizextract.chart import Result
from vizextract.errors import VizExtractError
from vizextract.inputs.images import Source, load
from vizextract.networks import Models
from vizextract.pipeline import read_charts
from vizextract.text.ppocr import read_ppocr
from vizextract.text.reader import Engine
from vizextract.text.tesseract import tesseract_engine


def ocr_engine(name: str, language: str | None) -> Engine:
    if name == "tesseract":
        return tesseract_engine(language or "eng")
    if name != "ppocr":
        raise VizExtractError(f"unknown OCR engine {name!r}; choose ppocr or tesseract")
    if language:
        raise VizExtractError("a language can be chosen only for the tesseract engine")
    return read_ppocr


def extract(
    source: Source,
    *,
    ocr: Literal["ppocr", "tesseract"] = "ppocr",
    language: str | None = None,
    models: str | os.PathLike[str] | None = None,
) -> Result:
    """Read the charts in a path, the bytes of an image file, a Pillow image, or a grey, RGB or RGBA array.

    `language` is Tesseract's code for one, and `models` a folder of networks to use instead of the shipped ones.
    Raises `InputError` for a source that cannot be read. An image without a chart gives a result without charts.
    """
    engine, networks = ocr_engine(ocr, language), Models(None if models is None else Path(models))
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    return Result(path, read_charts(load(source), networks, engine))
