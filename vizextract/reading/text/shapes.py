"""Tells apart the letters that differ only in size or width, where no word round them tells the recogniser."""

import re

import cv2
import numpy as np

from vizextract.geometry import Array
from vizextract.reading.layout.panel import TextBox
from vizextract.reading.text.glyphs import glyph_boxes
from vizextract.reading.text.reader import Reading

INK = 150  # grey level
SAME_SHAPE = set("cosuvwxzCOSUVWXZ")  # in both cases
CAPITAL = 0.86  # of a capital's height: the least of another
NARROW, ROUND = 0.78, 0.88  # width over height: the most of a zero, and the least of an O
_CODE = re.compile(r"(?<![^\s+/-])(?:[A-Z][0O]|[0O][A-Z])(?![^\s+/-])")  # such as N0 or CO


def as_shaped(letters: list[str], places: Array, grey: Array) -> list[str]:
    """The letters, with 0 and O in a short code as wide as their ink. `places` are their columns in the strip."""
    codes = list(_CODE.finditer(text)) if len(text := "".join(letters)) == len(letters) else []
    left, _, width, height, _ = cv2.connectedComponentsWithStats((grey < INK).view(np.uint8))[2][1:].T
    letters = list(letters)
    for index in (index for code in codes for index in range(*code.span()) if letters[index] in "0O" and len(left)):
        own = abs(left + width / 2 - places[index]).argmin()
        if height[own] > CAPITAL * height.max():
            aspect = width[own] / height[own]
            letters[index] = "0" if aspect < NARROW else "O" if ROUND < aspect < 1.2 else letters[index]
    return letters


def cased(lines: list[TextBox], readings: list[Reading], image: Array) -> list[Reading]:
    """The readings of an axis' level labels, with each lone letter's case by its height among the others."""

    def tallest(line: TextBox) -> float:
        return max((box.height for box in glyph_boxes(image, line.box.grown(0.3 * line.em))), default=0.0)

    lone = [reading.text in SAME_SHAPE and reading.confidence < 1 for reading in readings]
    if not any(lone) or any(line.frame[0, 0] < 0.98 for line in lines):
        return readings
    heights = [tallest(line) for line in lines]
    known = [
        height for height, own in zip(heights, readings, strict=True) if re.match("[ABD-NPRTY\\d]|[A-Z][a-z]", own.text)
    ]
    if not known:
        return readings
    return [
        Reading(own.text.upper() if height > CAPITAL * np.median(known) else own.text.lower(), own.confidence**0.5)
        if alone and height
        else own
        for own, height, alone in zip(readings, heights, lone, strict=True)
    ]
