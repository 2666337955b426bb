"""General text recognition with the Tesseract program, for scripts that PP-OCR lacks."""

import subprocess
from functools import cache

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array
from vizextract.reading.text.reader import Engine
from vizextract.reading.text.strips import strip

HEIGHT, BORDER = 48, 10
ONE_LINE = "--psm 7"


@cache
def tesseract_engine(language: str) -> Engine:
    """`language` is one of Tesseract's codes, or several joined by `+`."""
    try:
        import pytesseract
    except ModuleNotFoundError:
        raise VizExtractError(
            "the tesseract engine needs pytesseract: install vizextract's extra `tesseract`"
        ) from None
    try:
        # pytesseract's own list leaves out the models of whole scripts, such as Cyrillic.
        listing = subprocess.run([pytesseract.pytesseract.tesseract_cmd, "--list-langs"], capture_output=True)
    except OSError:
        raise VizExtractError("the program `tesseract` is not on PATH; on Debian, install tesseract-ocr") from None
    installed = listing.stdout.decode(errors="replace").splitlines()[1:]
    known = {spelling.casefold(): name for name in installed for spelling in (name.removeprefix("script/"), name)}
    if missing := [code for code in language.split("+") if code.casefold() not in known]:
        raise VizExtractError(f"Tesseract has no language {missing[0]!r}; it has {', '.join(installed)}")
    language = "+".join(known[code.casefold()] for code in language.split("+"))

    def read(image: Array, quad: Array) -> tuple[str, float]:
        line = np.pad(strip(image, quad, HEIGHT), BORDER, constant_values=255)
        table = pytesseract.image_to_data(line, language, ONE_LINE, output_type=pytesseract.Output.DICT)
        words = [
            (str(text), sure) for text, sure in zip(table["text"], table["conf"], strict=True) if str(text).strip()
        ]
        return " ".join(text for text, _ in words), min((sure for _, sure in words), default=0) / 100

    return read
