"""What a font draws for a letter, which is not always what the text layer says."""

import re
from collections import defaultdict
from ctypes import create_string_buffer
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from vizextract.geometry import Array
from vizextract.inputs.pdf.objects import address_of, color_of, polylines
from vizextract.inputs.picture import Style

LONGEST_NAME = 128  # bytes
FEW_LETTERS = 8  # different ones; a font of no known family that writes no more may be one of Greek or signs
_GREEK = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ"
)
_SIGNS = str.maketrans("£¥¬®³´¸¹»Ö×", "≤∞←→≥×÷≠≈√⋅")
_PRIVATE = range(0xF020, 0xF100)  # where TrueType symbol fonts keep their codes
_SYMBOL = re.compile(r"(?:^|\+)(?:Standard)?Symbol", re.IGNORECASE)
_TEX_MATHS = re.compile(r"cm(?:mi|sy|ex)", re.IGNORECASE)
_DINGBATS = re.compile(r"dingbats|wingdings", re.IGNORECASE)
_TEXT_FAMILIES = re.compile(
    r"arial|helv|times|calibri|cambria|dejavu|liberation|nimbus|myriad|minion|stix|roboto|verdana|^cm|\+cm|lm|sans|serif",
    re.IGNORECASE,
)


class Font(NamedTuple):
    address: int
    name: str

    @property
    def drawn(self) -> bool:
        """Whether it may be a Type 3 font, whose letters are drawings of any scale."""
        return not _TEXT_FAMILIES.search(self.name)


def font_of(owner: Any) -> Font:
    handle, name = raw.FPDFTextObj_GetFont(owner), create_string_buffer(LONGEST_NAME)
    raw.FPDFFont_GetBaseFontName(handle, name, LONGEST_NAME)
    return Font(address_of(handle), name.value.decode(errors="replace"))


def as_drawn(font: Font, letter: str) -> str:
    """The Symbol font has no Latin letters: where its text layer says `m`, it draws `μ`."""
    if not _SYMBOL.search(font.name):
        return letter
    if ord(letter) in _PRIVATE:
        return chr(ord(letter) & 0xFF).translate(_GREEK).translate(_SIGNS)
    return letter.translate(_GREEK)


def _is_coded(font: Font, letter: str) -> bool:
    """Whether a letter of one of TeX's fonts for mathematics is stated by its place in the font, as `!` for `ω`."""
    return (
        bool(_TEX_MATHS.search(font.name))
        and letter < "Ā"
        and not (letter.isascii() and letter.isalnum())
        and letter not in ".,/<>|×±·µ°"
    )


def doubtful(fonts: list[Font], letters: list[str]) -> Array:
    """Which letters must be read from their glyphs: those without a meaning, and those of little-used, odd fonts."""
    written = defaultdict(set)
    for font, letter in zip(fonts, letters, strict=True):
        written[font].add(letter)
    odd = {font for font, own in written.items() if font.drawn and len(own) <= FEW_LETTERS}
    odd |= {font for font, own in written.items() if font.drawn and "\ufffd" in own}
    odd = {font for font in odd if not _SYMBOL.search(font.name)}
    drawn = map(as_drawn, fonts, letters)
    return np.array(
        [
            not letter.isspace()
            and (
                not letter.isprintable()
                or letter == "\ufffd"
                or (font in odd and letter < "Ā")
                or _is_coded(font, letter)
            )
            for font, letter in zip(fonts, drawn, strict=True)
        ],
        bool,
    )


def is_symbol(font: Font, letter: str) -> bool:
    """Whether a letter is a geometric shape, which some programs draw their markers with."""
    return "■" <= letter <= "◿" or letter in "★☆" or (bool(_DINGBATS.search(font.name)) and not letter.isspace())


def symbol_outlines(owner: Any, letter: str) -> list[Array]:
    """A letter's outlines, in ems from the start of its baseline."""
    path = raw.FPDFFont_GetGlyphPath(raw.FPDFTextObj_GetFont(owner), ord(letter), 1.0)
    count = raw.FPDFGlyphPath_CountGlyphSegments(path) if path else 0
    segments = (raw.FPDFGlyphPath_GetGlyphPathSegment(path, index) for index in range(count))
    return [np.array(points) for points, _ in polylines(segments) if len(points) > 2]


def symbol_style(owner: Any) -> Style:
    mode = raw.FPDFTextObj_GetTextRenderMode(owner)
    stroked = mode in (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
    fill = None if mode == raw.FPDF_TEXTRENDERMODE_STROKE else color_of(raw.FPDFPageObj_GetFillColor, owner)
    return Style(fill, color_of(raw.FPDFPageObj_GetStrokeColor, owner) if stroked else None, float(stroked), ())
