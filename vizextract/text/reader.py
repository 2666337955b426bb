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
        self._known: dict[TextBox, list[Reading]] = {}
        self._general: dict[TextBox, Reading] = {}

    def readings(self, line: TextBox) -> list[Reading]:
        """What a line may say, likeliest first. Numbers go to the general engine only when in doubt."""
        if line not in self._known:
            found = []
            if line.role in _NUMERIC:
                numeral = Reading(*read_numeral(self._image, line.quad, self._models))
                found = [numeral] if OTHER not in numeral.text and re.search(r"\d", numeral.text) else []
            if not found or found[0].sureness < SURE:
                general = self.in_general(line)
                raised = found and RAISED.search(found[0].text)  # general engines flatten exponents
                found.insert(1 if found and (raised or general.sureness < found[0].sureness) else 0, general)
            self._known[line] = found
        return self._known[line]

    def in_general(self, line: TextBox) -> Reading:
        """What the general engine alone makes of a line."""
        if line not in self._general:
            self._general[line] = Reading(*self._engine(self._image, line.quad))
        return self._general[line]

    def text(self, block: Block) -> str | None:
        return " ".join(self.readings(line)[0].text for line in block).strip() or None
