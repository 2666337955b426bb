"""Whether `5.000` and `1,112` hold a decimal mark or part thousands, where their own axis does not say."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

from vizextract.model.doubts import Doubt
from vizextract.reading.axes.numbers import split_suffix

COMMA_LANGUAGES = "de fr es it pt nl sv da pl cs tr ru".split()  # which write a decimal comma
SURE_COMMA, SURE_ENGLISH = 0.85, 0.4  # the identifier's chances; short English spreads its chance over many languages
_EITHER = re.compile(r"\D*[1-9]\d{0,2}(?P<mark>[.,])(?P<after>\d{3})\D*")
_DECIMAL = re.compile(r"(?<![\d.,])(?:0([.,])\d+|\d+([.,])\d\d?)(?![\d.,])")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(["en", *COMMA_LANGUAGES])
    return identifier


def _point_of_language(words: str) -> str | None:
    if not re.search(r"[^\W\d]{3}", words):
        return None
    language, chance = _identifier().classify(words.lower())
    if language == "en":
        return "." if chance > SURE_ENGLISH else None
    return "," if chance > SURE_COMMA else None


def decimal_point(texts: list[str], words: str, others: Callable[[], list[str]]) -> tuple[str, Doubt | None]:
    """The likelier decimal mark of an axis' labels, with a doubt if nothing settles it.

    `words` are the chart's title and axis labels, and `others` reads the rest of its numbers.
    """
    numbers = [split_suffix(text)[0] for text in texts if re.search(r"\d", text)]
    either = [found for found in map(_EITHER.fullmatch, numbers) if found]
    if not either:
        return ".", None
    mark = Counter(found["mark"] for found in either).most_common(1)[0][0]
    grouping = "," if mark == "." else "."
    if any(_DECIMAL.search(number) or re.fullmatch(r"\D*[.,]\d+\D*", number) for number in numbers):
        return mark, None
    if "0" in numbers and all(found["after"].endswith("00") for found in either):
        return grouping, None  # three decimals would be written after zero too
    if len(either) < len(numbers) - ("0" in numbers):
        return ".", None  # the other labels' places decide
    shown = {"".join(marks) for text in (words, *others()) for marks in _DECIMAL.findall(text)}
    if len(shown) == 1:
        return shown.pop(), None
    if mark == "," and all(found["after"].endswith("00") for found in either):
        return grouping, None
    if point := _point_of_language(words):
        return point, None
    taken = "is a decimal point" if mark == "." else "parts thousands"
    clause = f"has labels such as {either[0][0]!r}, and nothing confirms that their {mark!r} {taken}"
    return ".", Doubt("separator", clause)
