"""Reads text boxes on demand, each once."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vizextract.facets.maps import Role
from vizextract.facets.panel import Block, TextBox
from vizextract.geometry import Array
from vizextract.networks import Models
from vizextract.text.numerals import OTHER, read_numeral

Engine = Callable[[Array, Array], tuple[str, float]]  # an image and a quad to text and sureness
SURE = 0.9
RAISED = re.compile("[⁰¹²³⁴-⁹]")
_NUMERIC = (Role.X_TICK, Role.Y_TICK, Role.VALUE, Role.MULTIPLIER)


class Reading(NamedTuple):
    text: str
    sureness: float


class Reader:
    def __init__(self, image: Array, models: Models, engine: Engine) -> None:
        self._image, self._models, self._engine = image, models, engine
        self._numerals: dict[TextBox, Reading] = {}
        self._general: dict[TextBox, Reading] = {}

    def readings(self, line: TextBox, numeric: bool = False) -> list[Reading]:
        """What a line may say, likeliest first. Numbers go to the general engine only when in doubt.

        `numeric` says that a number is expected, whatever the line's role.
        """
        if not numeric and line.role not in _NUMERIC:
            return [self.in_general(line)]
        if line not in self._numerals:
            self._numerals[line] = Reading(*read_numeral(self._image, line.quad, self._models))
        numeral = self._numerals[line]
        if OTHER in numeral.text or not re.search(r"\d", numeral.text):
            return [self.in_general(line)]
        if numeral.sureness >= SURE:
            return [numeral]
        general = self.in_general(line)  # which flattens exponents
        return (
            [numeral, general]
            if RAISED.search(numeral.text) or general.sureness < numeral.sureness
            else [general, numeral]
        )

    def in_general(self, line: TextBox) -> Reading:
        """What the general engine alone makes of a line."""
        if line not in self._general:
            self._general[line] = Reading(*self._engine(self._image, line.quad))
        return self._general[line]

    def text(self, block: Block) -> str | None:
        return " ".join(self.readings(line)[0].text for line in block).strip() or None
