"""Text that the recogniser could not read, as in a script that it lacks."""

import unicodedata

from vizextract.model.doubts import Doubt
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox
from vizextract.reading.text.reader import Reader, Reading

SHORTEST = 1.8  # ems: shorter text that reads as nothing is more often no text
WIDEST_LETTER = 1.15  # ems, on average over a line; a recogniser drops the letters that it does not know
GARBLED = 0.2  # the confidence below which letters are only guessed
SMALL = 11  # pixels of text height, under which known letters are unsure too
_RELIED_ON = Role.X_LABEL, Role.Y_LABEL, Role.X_TICK, Role.Y_TICK, Role.LEGEND, Role.GROUP, Role.TITLE
ADVICE = "If it is in another script, use --ocr tesseract --language with that language's code."


def _is_unread(line: TextBox, readings: list[Reading]) -> bool:
    text = max((own.text for own in readings), key=len)
    length = line.seen_from(line).width / line.em
    letters = sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
    garbled = max(own.confidence for own in readings) < GARBLED and line.em > SMALL
    return length > SHORTEST and (garbled or length > WIDEST_LETTER * (letters + 1))


def unread_text(panel: Panel, reader: Reader) -> list[Doubt]:
    """A doubt for each title, label and name that is garbled, or far longer than what was read of it."""
    return [
        Doubt("unread_text", f"Some text could not be read. {ADVICE}", box=line.box)
        for line in panel.with_role(*_RELIED_ON)
        if reader.has_read(line) and _is_unread(line, reader.readings(line))
    ]
