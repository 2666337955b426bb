"""A page's own text: its lines, and the letters in a figure."""

import re
from ctypes import c_double
from typing import NamedTuple

import numpy as np
from pypdfium2 import PdfTextPage, raw

from vizextract.geometry import Array, Box
from vizextract.inputs.pdf.objects import mapped
from vizextract.inputs.picture import Letters

MOST_LETTERS = 100_000  # of a page
WIDE_GAP = 2.0  # ems; a line is cut there, as columns and labels may share a row
_HYPHEN = "\x02"  # PDFium's mark for one that ends a line


class Line(NamedTuple):
    text: str
    box: Box


class Words:
    def __init__(self, text: PdfTextPage, matrix: Array) -> None:
        self._page, self._matrix = text, matrix
        count, box = min(text.count_chars(), MOST_LETTERS), raw.FS_RECTF()
        codes = (raw.FPDFText_GetUnicode(text, index) for index in range(count))
        self._text = "".join(chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd" for code in codes)
        corners = np.zeros((count, 2, 2))
        for index in range(count):
            raw.FPDFText_GetLooseCharBox(text, index, box)
            corners[index] = (box.left, box.top), (box.right, box.bottom)
        self._corners = mapped(corners, matrix)

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for word in re.finditer(rf"[^\s{_HYPHEN}]+{_HYPHEN}?", self._text):
            box = Box.around(self._corners[word.start() : word.end()].reshape(-1, 2))
            last = lines[-1].box if lines else None
            if (
                last
                and last.top < box.centre[1] < last.bottom
                and -1 < (box.left - last.right) / (box.height + 1) < WIDE_GAP
            ):
                lines[-1] = Line(f"{lines[-1].text} {word[0]}", last.joined(box))
            else:
                lines.append(Line(word[0], box))
        return lines

    def letters(self, region: Box, zoom: float) -> Letters:
        """The visible letters in the pixels of a picture of `region`. A scan's hidden text is only another OCR's."""
        centres, x, y, turn = self._corners.mean(axis=1), c_double(), c_double(), raw.FS_MATRIX()
        chosen, origins, sizes = [], [], []
        for index in np.flatnonzero(region.contains(centres)).tolist():
            owner = raw.FPDFText_GetTextObject(self._page, index)
            if owner and raw.FPDFTextObj_GetTextRenderMode(owner) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                raw.FPDFText_GetCharOrigin(self._page, index, x, y)
                raw.FPDFText_GetMatrix(self._page, index, turn)
                chosen.append(index)
                origins.append((x.value, y.value))
                sizes.append(raw.FPDFText_GetFontSize(self._page, index) * np.hypot(turn.c, turn.d))
        places = (centres[chosen], mapped(np.reshape(origins, (-1, 2)), self._matrix))
        text = "".join(self._text[index] for index in chosen).replace(_HYPHEN, "-")
        middles, starts = ((place - region[:2]) * zoom for place in places)
        return Letters(text, middles, starts, np.array(sizes) * zoom)


def joined(lines: list[Line]) -> str:
    return " ".join(line.text for line in lines).replace(f"{_HYPHEN} ", "").replace(_HYPHEN, "")
