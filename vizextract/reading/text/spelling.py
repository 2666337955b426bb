"""Puts right what a general recogniser flattens or confuses: raised and lowered digits, and letters that look alike."""

import re
from difflib import SequenceMatcher

import cv2
import numpy as np

from vizextract.geometry import Array

RAISE = str.maketrans("0123456789-−+=()ni.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺⁼⁽⁾ⁿⁱ˙")
LOWER = str.maketrans("0123456789-−+=()x", "₀₁₂₃₄₅₆₇₈₉₋₋₊₌₍₎ₓ")
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
# Lengths are in heights of a capital.
RAISED, LOWERED = 0.3, 0.13  # from the baseline to a digit's foot
SAME_LETTER = 0.45  # from where the recogniser places a letter to its ink
_SCRIPTED = re.compile(r"(?<=[^\W\d]|[)\]0])[-−⁻]?[\d⁰¹²³⁴-⁹₀-₉]")
_AS_SCRIPT = str.maketrans("OolI|X×–—⁻", "00111xx---") | _LEVEL
_SCRIPT = re.compile(r"[-−]?\d{1,3}(\.\d)?[-−+]?|x")
_BASE = re.compile(r"(?:[^\W\d]0?|[)\]]|(?<![\d.])(?:10|2))$")  # what a script may follow
_UNSCRIPTED = _LEVEL | str.maketrans("⁻₋−⁺₊ₓ", "---++x")
_HAS_SCRIPT = re.compile("[⁰¹²³⁴-⁹₀-₉⁻⁺ₓ]")
_NO_SCRIPT = re.compile(r"[gjpqy°*%]|[^\W\d]{2}")  # these may be shaped like one
_SLIPS = [
    (re.compile(pattern), better)
    for pattern, better in (
        (r"°?℃", "°C"),
        (r"(?<=\d)–(?=\d)", "-"),
        ("∑", "Σ"),
        ("∆", "Δ"),
        (r"(?<=[₀-₉])0(?!\d)|(?<![\d.])0(?=[₀-₉])|(?<=[A-Z][a-z])0\b", "O"),
        (r"(?<=[AC])I(?=[₀-₉])", "l"),
        (r"[¯⁻−-]{1,2}(?=[⁰¹²³⁴-⁹])", "⁻"),
        (r"(?<=[a-z]{2})I(?=[a-z]+\b)(?![dnt])|\bI(?=b[sf]?\b)|^I(?=n ?[(A-Z]\b|n ?\()", "l"),
        (r"\bl(?=[cdmnrstv][a-z]{2})|(?<=[A-Z]{2})l(?=[A-Z]{2})", "I"),
    )
]
_UNIT_POWER = re.compile(r"(?<=[a-zA-Z])−[1-4](?![\d.])")  # with a true minus, which no hyphenated name has
_MARKUP = re.compile(r"([_^])\{([^{}]*)\}?|(?<=\b[A-Z])(_)(\d)(?!\d)|_(?=[₀-₉])")


def with_scripts(letters: list[str], places: Array, grey: Array) -> str:
    """The letters, with digits raised or lowered as their ink is. `places` are their columns in the strip `grey`."""
    found = list(_SCRIPTED.finditer("".join(letters))) if len("".join(letters)) == len(letters) else []
    if not found:
        return "".join(letters)
    left, top, width, height, _ = cv2.connectedComponentsWithStats((grey < 150).view(np.uint8))[2][1:].T
    foot, tall = top + height, height > 0.55 * height.max(initial=0)
    if tall.sum() < 2:
        return "".join(letters)
    baseline = np.quantile(foot[tall], 0.4, method="nearest")
    capital, letters = max(baseline - np.quantile(top[tall], 0.25), 1), list(letters)
    for index in (index for match in found for index in range(match.end() - 1, match.end() + 1)):
        if index >= len(letters) or not letters[index].translate(_LEVEL).isdecimal():
            continue
        gaps = np.where((height > 0.4 * capital) & (width < capital), abs(left + width / 2 - places[index]), np.inf)
        own, digit = int(gaps.argmin()), letters[index].translate(_LEVEL)
        if gaps[own] > SAME_LETTER * capital or height[own] > 0.85 * capital:
            continue
        if foot[own] < baseline - RAISED * capital:
            before = left[own] - left - width
            dash = (width > 1.4 * height) & (foot < foot[own]) & (before > -2) & (before < 0.3 * capital)
            signed = letters[index - 1] in "-−⁻"
            letters[index - 1] = "" if signed else letters[index - 1]
            letters[index] = "⁻" * bool(signed or dash.any()) + digit.translate(RAISE)
        elif foot[own] > baseline + LOWERED * capital:
            letters[index] = digit.translate(LOWER)
    return "".join(letters)


def with_runs(letters: list[str], places: Array, runs: list[tuple[float, float, int]]) -> str | None:
    """The letters, with those in each run of columns raised or lowered. None if no run holds a script."""
    letters, scripted = list(letters), False
    for start, end, shift in runs:
        own = np.flatnonzero((places > start) & (places < end))
        text = "".join(letters[index] for index in own).replace(" ", "")
        signs = text.translate(_AS_SCRIPT)
        before = "".join(letters[: own[0]]).rstrip() if len(own) else ""
        if _SCRIPT.fullmatch(signs) and (shift < 0 or "x" not in signs) and _BASE.search(before):
            text, scripted = signs.translate(RAISE if shift > 0 else LOWER), True
        for index in own:
            letters[index] = text if index == own[0] else ""
        if len(own) and own[0] and letters[own[0] - 1] == " ":
            letters[own[0] - 1] = ""
    return "".join(letters) if scripted else None


def merged(plain: str, scripted: str) -> str:
    """The plain reading of a line with the scripts of the levelled one, which may have damaged other letters."""
    plain_signs, signs = (text.translate(_UNSCRIPTED) for text in (plain, scripted))
    text = ""
    for kind, start, end, other_start, other_end in SequenceMatcher(None, plain_signs, signs, False).get_opcodes():
        ours, theirs = plain[start:end], scripted[other_start:other_end]
        if kind == "equal":
            text += "".join(new if _HAS_SCRIPT.match(new) else old for old, new in zip(ours, theirs, strict=True))
        elif (
            _HAS_SCRIPT.search(theirs)
            and not _NO_SCRIPT.search(ours)
            and not _NO_SCRIPT.search(_HAS_SCRIPT.sub("", theirs))
        ):
            text += theirs
        else:
            text += ours or (theirs if theirs.isupper() and _HAS_SCRIPT.match(text[-1:]) else "")
    return text


def tidied(text: str) -> str:
    """Without the markup that PP-OCR sometimes writes, and with I and l as their neighbours suggest."""
    broken = "_{" in text or "^{" in text or text.count("{") != text.count("}")
    text = _MARKUP.sub(lambda part: (part[2] or part[4] or "").translate(RAISE if part[1] == "^" else LOWER), text)
    text = re.sub("[_^{}]", "", text) if broken else text
    text = _UNIT_POWER.sub(lambda part: part[0].translate(RAISE), text)
    for pattern, better in _SLIPS:
        text = pattern.sub(better, text)
    return " ".join(text.split())
