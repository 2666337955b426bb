"""Compares the model's reading of a text with the local one."""

from rapidfuzz import fuzz

from vizextract.reading.axes.numbers import parse_number

ALIKE = 0.6  # the likeness from which two readings are of one text
MOST_UNEQUAL = 0.99  # the highest likeness of texts that are not spellings of one label


def label_key(text: str) -> float | str:
    """Equal for two spellings of one label."""
    number = parse_number(text)
    return "".join(text.casefold().split()) if number is None else number


def likeness(a: str | None, b: str | None) -> float:
    """From 0 to 1, which only two spellings of one label reach."""
    if not a or not b:
        return 0.0
    return 1.0 if label_key(a) == label_key(b) else MOST_UNEQUAL * fuzz.ratio(a.casefold(), b.casefold()) / 100
