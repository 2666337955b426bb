"""Reads text boxes on demand, each once."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.networks import Models
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, TextBox
from vizextract.reading.text.letters import spelled
from vizextract.reading.text.numerals import OTHER, read_numeral

Engine = Callable[[Array, Array], tuple[str, float]]  # an image and a quad to text and confidence
SURE, LEGIBLE = 0.9, 0.5  # confidences
WIDEST_DIGIT, SPARE = 0.7, 1.0  # ems: the most room that a number takes for each sign, and in all
RAISED = re.compile("[⁰¹²³⁴-⁹]")
_NUMERIC = (Role.X_TICK, Role.Y_TICK, Role.VALUE, Role.MULTIPLIER)


class Reading(NamedTuple):
    text: str
    confidence: float


class Reader:
    def __init__(self, picture: Picture, models: Models, engine: Engine) -> None:
        self.image, self._letters, self._models, self._engine = picture.image, picture.letters, models, engine
        filled = [Box.around(shape.points) for shape in picture.shapes if shape.style.fill and picture.letters.text]
        largest = np.median(picture.letters.sizes) if filled else 0
        self._outlines = np.reshape([box.centre for box in filled if max(box.width, box.height) < largest], (-1, 2))
        self._numerals: dict[TextBox, Reading] = {}
        self._general: dict[TextBox, Reading] = {}

    def readings(self, line: TextBox, numeric: bool = False) -> list[Reading]:
        """What a line may say, likeliest first. Numbers go to the general engine only when in doubt.

        `numeric` says that a number is expected, whatever the line's role.
        """
        if written := self._written(line):
            return [written]
        if not numeric and line.role not in _NUMERIC:
            return [self.in_general(line)]
        if line not in self._numerals:
            self._numerals[line] = Reading(*read_numeral(self.image, line.quad, self._models))
        numeral = self._numerals[line]
        if OTHER in numeral.text or not re.search(r"\d", numeral.text):
            return [self.in_general(line)]
        if line.seen_from(line).width > (WIDEST_DIGIT * len(numeral.text) + SPARE) * line.em:  # it left words out
            general = self.in_general(line)
            if len(general.text) > len(numeral.text) and general.confidence > LEGIBLE:
                return [general]
        if numeral.confidence >= SURE:
            return [numeral]
        general = self.in_general(line)  # which flattens exponents
        return (
            [numeral, general]
            if (RAISED.search(numeral.text) and "*" not in general.text) or general.confidence < numeral.confidence
            else [general, numeral]
        )

    def has_read(self, line: TextBox) -> bool:
        """Whether the general engine has been given a line."""
        return line in self._general

    def in_words(self, line: TextBox) -> Reading:
        """What a line says that is not expected to be a number."""
        return self._written(line) or self.in_general(line)

    def _written(self, line: TextBox) -> Reading | None:
        text = self._letters.text and spelled(line, self._letters, self._outlines)
        return Reading(text, 1.0) if text else None

    def in_general(self, line: TextBox) -> Reading:
        """What the general engine alone makes of a line."""
        if line not in self._general:
            self._general[line] = Reading(*self._engine(self.image, line.quad))
        return self._general[line]

    def text(self, block: Block) -> str | None:
        return " ".join(self.readings(line)[0].text for line in block).strip() or None
