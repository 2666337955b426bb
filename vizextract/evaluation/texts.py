"""Compares texts."""

from unicodedata import normalize

from rapidfuzz.distance import Levenshtein

from vizextract.model.chart import Value


def bare(text: Value) -> str:
    """Without what a picture does not show for sure: spacing, the kind of dash, and compatibility forms."""
    text = f"{text:.12g}" if isinstance(text, float) else text or ""
    return "".join(normalize("NFKC", text).replace("−", "-").split())


def edits(one: Value, other: Value) -> int:
    """The Levenshtein distance."""
    return Levenshtein.distance(bare(one), bare(other))
