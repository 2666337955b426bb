"""Puts right what a general recogniser flattens or confuses: raised and lowered digits, and letters that look alike."""

import re

import cv2
import numpy as np

from vizextract.geometry import Array

RAISE = str.maketrans("0123456789-−+=()ni.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺⁼⁽⁾ⁿⁱ˙")
LOWER = str.maketrans("0123456789-−+=()", "₀₁₂₃₄₅₆₇₈₉₋₋₊₌₍₎")
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
# Lengths are in heights of a capital.
RAISED, LOWERED = 0.3, 0.13  # from the baseline to a digit's foot
SAME_LETTER = 0.45  # from where the recogniser places a letter to its ink
_SCRIPTED = re.compile(r"(?<=[^\W\d]|[)\]0])[-−⁻]?[\d⁰¹²³⁴-⁹₀-₉]")
_SLIPS = [
    (re.compile(pattern), better)
    for pattern, better in (
        (r"°?℃", "°C"),
        (r"(?<=\d)–(?=\d)", "-"),
        (r"(?<=[a-z]{2})I(?=[a-z]+\b)(?![dnt])|\bI(?=b[sf]?\b)|^I(?=n ?[(A-Z]\b|n ?\()", "l"),
        (r"\bl(?=[cdmnrstv][a-z]{2})|(?<=[A-Z]{2})l(?=[A-Z]{2})", "I"),
    )
]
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


def tidied(text: str) -> str:
    """Without the markup that PP-OCR sometimes writes, and with I and l as their neighbours suggest."""
    broken = "_{" in text or "^{" in text or text.count("{") != text.count("}")
    text = _MARKUP.sub(lambda part: (part[2] or part[4] or "").translate(RAISE if part[1] == "^" else LOWER), text)
    text = re.sub("[_^{}]", "", text) if broken else text
    for pattern, better in _SLIPS:
        text = pattern.sub(better, text)
    return " ".join(text.split())
