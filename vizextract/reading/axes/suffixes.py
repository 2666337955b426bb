"""Whether the letters after an axis' numbers are a unit or a magnitude: `50 K` of temperature, `50K` of revenue."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from vizextract.model.doubts import Doubt
from vizextract.reading.axes.numbers import MAGNITUDES, parse_number, split_suffix
from vizextract.reading.text.captions import unit_of

PREFIXES = {"f": 1e-15, "p": 1e-12, "n": 1e-9, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9}
SECONDS = {"ms": 1e-3, "s": 1.0, "sec": 1.0, "min": 60.0, "h": 3600.0, "hr": 3600.0, "d": 86400.0}
MOST = 0.5  # the share of an axis' labels that must bear a unit for it to be the axis'
_ORDINALS = "st", "nd", "rd", "th"
# The quantities that a letter is the unit of.
_QUANTITIES = {
    letter: re.compile(words, re.IGNORECASE)
    for letter, words in {
        "K": r"temp|kelvin|thermal|(?-i:^Δ?T[a-z]?\b)|温度",
        "M": r"conc|molar|\[[A-Z]",
        "T": r"field|magnet|induction|flux density|tesla|(?-i:^(μ.?)?[BH]\b)",
        "G": r"field|magnet|gauss|accelerat|(?-i:^[BH]\b)",
        "B": r"byte|(file|packet|block|message|payload|buffer|cache) size|memory",
        "m": r"depth|height|length|distance|altitude|elevation|width|thickness|radius|diameter|level|range|position"
        r"|met(re|er)s|tiefe|höhe|länge|profond|hauteur|time|duration|minute|month|\bage\b|latency|delay|zeit|dauer",
    }.items()
}
_COUNTED = re.compile(
    r"[$€£¥₹]|\b(usd|eur|gbp|n)\b|dollar|euro|pound|revenue|sales|income|profit|cost|price|budget|spend|gdp|debt|fund|"
    r"salar|earning|export|import|population|people|inhabitant|user|visit|view|subscriber|customer|passenger|"
    r"number|count|total|units|cases|death|download|step|token|param|sample|read|iteration|million|billion|thousand",
    re.IGNORECASE,
)
_SI_UNIT = re.compile(r"(?:A|V|W|s|F|H|Ω|Ω|[Oo]hms?|Hz|J|N|Pa|S|C|T|m|g|[lL]|eV|mol)(?:[/ ·√].*)?")


class Suffixes(NamedTuple):
    """What each suffix multiplies by, and the unit that they give. It is `named` where the axis' words bear it out."""

    factors: Mapping[str, float] = MAGNITUDES
    unit: str | None = None
    named: bool = False
    doubt: Doubt | None = None


def _of_one_letter(letter: str, texts: list[str], label: str, title: str) -> Suffixes:
    """One of the letters that are both a unit and a magnitude."""
    own_unit, as_unit = unit_of(label), Suffixes({letter: 1.0}, letter, True)
    if any(re.search("[$€£¥₹]", text) for text in texts):
        return Suffixes()
    if own_unit == letter and (letter != "m" or not _COUNTED.search(label)):
        return as_unit
    if own_unit and _SI_UNIT.fullmatch(own_unit) and letter in PREFIXES:
        return Suffixes(PREFIXES)
    for words in label, title:
        measured, counted = _QUANTITIES[letter].search(words), _COUNTED.search(words)
        if measured and not counted and words is label:
            return as_unit
        if counted and not measured:
            return Suffixes()
    spaced = any(text.rstrip().endswith(f" {letter}") for text in texts)
    hinted = _QUANTITIES[letter].search(f"{label} {title}")
    bare_zero = "0" in texts  # a unit is written after zero too
    if letter != "m" and not hinted and (bare_zero or (not spaced and (label or title))):
        return Suffixes()
    unit = bool(spaced or hinted) and not bare_zero
    taken = "a unit" if unit else f"{MAGNITUDES[letter]:,.0f} times the number"
    doubt = Doubt(
        "suffix", f"has labels that end in {letter!r}, which may be a unit or a magnitude; it was taken as {taken}"
    )
    return as_unit._replace(named=False, doubt=doubt) if unit else Suffixes(doubt=doubt)


def _of_several(found: list[str]) -> list[Suffixes]:
    """Suffixes that change along the axis, as in `500 Hz, 1 kHz`. The ticks' places choose among these meanings."""
    meanings = [Suffixes(), Suffixes(PREFIXES)]
    if set(found) <= SECONDS.keys() and len(set(found)) > 1:
        unit = min(found, key=SECONDS.__getitem__)
        meanings.append(Suffixes({name: size / SECONDS[unit] for name, size in SECONDS.items()}, unit))
    for unit in sorted({suffix[1:] for suffix in found if suffix[0] in PREFIXES} - {""}):
        if all(suffix in (unit, suffix[0] + unit) for suffix in found) and len(set(found)) > 1:
            meanings.append(
                Suffixes({unit: 1.0} | {prefix + unit: size for prefix, size in PREFIXES.items()}, unit, True)
            )
    return meanings


def meanings_of_suffixes(texts: list[str], label: str | None, title: str | None) -> list[Suffixes]:
    """What the suffixes of an axis' tick labels may mean, likeliest first."""
    found = [suffix for _, suffix in map(split_suffix, texts) if suffix and suffix not in _ORDINALS]
    if not found:
        return [Suffixes()]
    [(suffix, count)] = Counter(found).most_common(1)
    numbered = sum(
        bool(parse_number(split_suffix(text)[0]) or parse_number(split_suffix(text)[0], ",")) for text in texts
    )
    if count <= MOST * numbered or count < 2:
        return _of_several(found)
    if suffix in _QUANTITIES:
        meaning = _of_one_letter(suffix, texts, label or "", title or "")
    elif suffix in MAGNITUDES:
        meaning = Suffixes()
    elif suffix in PREFIXES and (suffix == "μ" or _SI_UNIT.fullmatch(unit_of(label) or "")):
        meaning = Suffixes(PREFIXES)
    else:
        meaning = Suffixes({suffix: 1.0}, suffix)
    return [meaning, *_of_several(found)] if count < numbered else [meaning]
