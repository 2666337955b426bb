"""A page's own text: its lines, and the letters in a figure."""

import re
from ctypes import c_double
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfTextPage, raw

from vizextract.geometry import Array, Box
from vizextract.inputs.pdf.fonts import Font, as_drawn, doubtful, font_of, is_symbol, symbol_outlines, symbol_style
from vizextract.inputs.pdf.objects import Texts, address_of, mapped
from vizextract.inputs.picture import Letters, Shape

MOST_LETTERS = 100_000  # of a page
WIDE_GAP = 2.0  # ems; a line is cut there, as columns and labels may share a row
MINUS = 0.4, 0.11  # ems: the least length and the most thickness of one
CAPITAL = 0.7  # ems
_HYPHEN = "\x02"  # PDFium's mark for one that ends a line


class Line(NamedTuple):
    text: str
    box: Box


class Glyph(NamedTuple):
    """`axes` are the vectors along its baseline and up its height, one em long, as the page is shown."""

    place: int  # among the page's letters
    letter: str
    run: int  # its object's number
    owner: Any  # its text object
    font: Font
    axes: Array
    origin: tuple[float, float]


class Words:
    def __init__(self, text: PdfTextPage, matrix: Array, texts: Texts) -> None:
        self._page, self._matrix, self._texts = text, matrix, texts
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

    def _glyphs(self, region: Box, foreign: tuple[Box, ...]) -> list[Glyph]:
        """The visible letters of a region, outside the `foreign` boxes. A scan's hidden text is only another OCR's."""
        x, y, turn, glyphs = c_double(), c_double(), raw.FS_MATRIX(), []
        owners: dict[int, tuple[Font, Array] | None] = {}
        windows: dict[int, Box] = {}
        centres = self._corners.mean(axis=1)
        wanted = region.contains(centres)
        for box in foreign:
            wanted &= ~box.contains(centres)
        for index in np.flatnonzero(wanted).tolist():
            owner = raw.FPDFText_GetTextObject(self._page, index)
            if address_of(owner) not in self._texts or raw.FPDFText_IsGenerated(self._page, index) == 1:
                continue
            run, clip = self._texts[address_of(owner)]
            if run not in owners:
                windows[run] = clip().window
                raw.FPDFText_GetMatrix(self._page, index, turn)
                axes = np.array([[turn.a, turn.b], [turn.c, turn.d]]) @ self._matrix[:2]
                axes *= raw.FPDFText_GetFontSize(self._page, index)
                hidden = raw.FPDFTextObj_GetTextRenderMode(owner) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
                owners[run] = None if hidden or not axes.any(axis=1).all() else (font_of(owner), axes)
            if (setting := owners[run]) and windows[run].grown(1).contains(centres[index]):
                raw.FPDFText_GetCharOrigin(self._page, index, x, y)
                letter = self._text[index]
                letter = "-" if letter == _HYPHEN and not setting[0].drawn else letter if letter >= " " else "\ufffd"
                glyphs.append(Glyph(index, letter, run, owner, *setting, (x.value, y.value)))
        return glyphs

    def _ink(self, glyph: Glyph) -> Array:
        """Two corners of a letter's ink."""
        left, right, bottom, top = c_double(), c_double(), c_double(), c_double()
        raw.FPDFText_GetCharBox(self._page, glyph.place, left, right, bottom, top)
        return mapped(np.array([(left.value, top.value), (right.value, bottom.value)]), self._matrix)

    def _sizes(self, glyphs: list[Glyph]) -> Array:
        """In points. A Type 3 font may have any scale of its own, so its tallest letters tell its size."""
        sizes = np.hypot(*np.reshape([glyph.axes[1] for glyph in glyphs], (-1, 2)).T)
        for font in {glyph.font for glyph in glyphs if glyph.font.drawn}:
            own = [index for index, glyph in enumerate(glyphs) if glyph.font == font]
            heights = np.array([abs(np.diff(self._ink(glyphs[index]), axis=0)).max() for index in own]) / sizes[own]
            scale = np.quantile(heights, 0.8) / CAPITAL
            sizes[own] *= 1 if 0.5 < scale < 1.6 or not scale else scale
        return sizes

    def objects(self, region: Box, zoom: float, foreign: tuple[Box, ...]) -> tuple[Letters, list[Shape]]:
        """The letters in the pixels of a picture of `region`, and as shapes those that are symbols such as ●."""
        glyphs, symbols = [], list[Shape]()
        for glyph in self._glyphs(region, foreign):
            origin = mapped(np.array(glyph.origin), self._matrix)
            outlines = symbol_outlines(glyph.owner, glyph.letter) if is_symbol(glyph.font, glyph.letter) else []
            for outline in outlines:
                points = (outline @ glyph.axes + origin - region[:2]) * zoom
                symbols.append(Shape(points, symbol_style(glyph.owner), True, glyph.run))
            if not outlines:
                glyphs.append(glyph)
        centres = self._corners[[glyph.place for glyph in glyphs]].mean(axis=1)
        origins = mapped(np.reshape([glyph.origin for glyph in glyphs], (-1, 2)), self._matrix)
        along = np.reshape([glyph.axes[0] for glyph in glyphs], (-1, 2))
        text, sizes = [as_drawn(glyph.font, glyph.letter) for glyph in glyphs], self._sizes(glyphs)
        unsure = doubtful([glyph.font for glyph in glyphs], [glyph.letter for glyph in glyphs])
        for index in np.flatnonzero(unsure):
            length, thickness = (
                abs(
                    np.diff(self._ink(glyphs[index]), axis=0)[0]
                    @ np.array([along[index], along[index][::-1] * (-1, 1)]).T
                )
                / np.hypot(*along[index])
                / sizes[index]
            )
            if 0 < thickness < MINUS[1] and length > MINUS[0] and text[index] not in "-–—_":
                text[index], unsure[index] = "−", False
        letters = Letters(
            "".join(text),
            (centres - region[:2]) * zoom,
            (origins - region[:2]) * zoom,
            sizes * zoom,
            along / np.hypot(*along.T)[:, None],
            np.array([glyph.run for glyph in glyphs], int),
            unsure,
        )
        return letters, symbols


def joined(lines: list[Line]) -> str:
    return " ".join(line.text for line in lines).replace(f"{_HYPHEN} ", "").replace(_HYPHEN, "")
