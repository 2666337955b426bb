"""Gives the shared stages a document's own text, and has the recognisers read only what it does not state."""

from difflib import SequenceMatcher

import numpy as np

from vizextract.geometry import Array
from vizextract.inputs.picture import Picture
from vizextract.networks import Models
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import TextBox
from vizextract.reading.text.reader import Engine, Reader, Reading
from vizextract.reading.vector.words import Word

LONGEST_NUMBER = 5.0  # ems


def _is_misstated(stated: str, seen: str) -> bool:
    """A font of Greek or of signs states a plain letter or digit. Between two plain ones, the text layer is right."""
    unknown = not stated.isprintable() or stated == "\ufffd"
    return unknown or not (stated.isascii() and stated.isalnum() and seen.isascii() and seen.isalnum())


class WordReader(Reader):
    def __init__(self, picture: Picture, models: Models, engine: Engine) -> None:
        super().__init__(picture, models, engine)
        self._words: dict[bytes, Word] = {}
        self._turned: set[bytes] = set()

    def know(self, words: list[Word]) -> None:
        self._words |= {word.quad.tobytes(): word for word in words}
        self._turned |= {np.roll(word.quad, 2, axis=0).tobytes() for word in words}

    def recognise(self, image: Array, quad: Array) -> list[Reading]:
        """What a line says that has been drawn on its own."""
        length, em = np.hypot(*(quad[[1, 3]] - quad[0]).T)
        line = TextBox(quad, Role.X_TICK if length < LONGEST_NUMBER * em else Role.OTHER)
        reader = Reader(Picture.of(image), self._models, self._engine)
        readings = reader.readings(line)
        numeric = any(parse_number(readings[0].text, point) is not None for point in ".,")
        return readings if numeric else [reader.in_general(line)]

    def proofread(self, quad: Array, spelling: list[str], doubtful: list[bool]) -> list[Reading]:
        """A line with its doubtful letters replaced by what their glyphs look like."""
        stated, fixed = [letter.strip() for letter in spelling], list(spelling)
        seen = self.recognise(self.image, quad)[0]
        if all(doubtful) and "\ufffd" in stated:
            return self.recognise(self.image, quad)
        glyphs = list(seen.text.replace(" ", ""))
        for kind, start, end, first, last in SequenceMatcher(None, stated, glyphs, autojunk=False).get_opcodes():
            if kind == "replace" and end - start == last - first:
                for index, glyph in zip(range(start, end), glyphs[first:last], strict=True):
                    if doubtful[index] and _is_misstated(stated[index], glyph):
                        fixed[index] = spelling[index].replace(stated[index], glyph)
            elif kind == "replace" and all(doubtful[start:end]):
                fixed[start:end] = ["".join(glyphs[first:last]), *[""] * (end - start - 1)]
        text = "".join(fixed)
        return [Reading(text, 1.0) if text.replace("\ufffd", "\0").isprintable() else seen]

    def readings(self, line: TextBox, numeric: bool = False) -> list[Reading]:
        word = self._words.get(line.quad.tobytes())
        return word.readings if word else super().readings(line, numeric)

    def in_words(self, line: TextBox) -> Reading:
        return self.in_general(line)

    def in_general(self, line: TextBox) -> Reading:
        """Text that is drawn alone is read surely enough to need no second opinion, and its way up is known."""
        if word := self._words.get(line.quad.tobytes()):
            return word.readings[0]
        return Reading("", 0.0) if line.quad.tobytes() in self._turned else super().in_general(line)
