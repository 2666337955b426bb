"""Compares texts."""

from unicodedata import normalize

from vizextract.model.chart import Value


def bare(text: Value) -> str:
    """Without what a picture does not show for sure: spacing, the kind of dash, and compatibility forms."""
    text = f"{text:.12g}" if isinstance(text, float) else text or ""
    return "".join(normalize("NFKC", text).replace("−", "-").split())


def edits(one: Value, other: Value) -> int:
    """The Levenshtein distance."""
    second = bare(other)
    above = list(range(len(second) + 1))
    for letter in bare(one):
        row = [above[0] + 1]
        for place, against in enumerate(second):
            row.append(min(above[place] + (letter != against), above[place + 1] + 1, row[-1] + 1))
        above = row
    return above[-1]
