"""Text as it is searched and compared."""

import re
import unicodedata

_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")  # Chinese and Japanese, whose letters are indexed as words
_NOT_TEXT = re.compile("[\x00-\x1f\ud800-\udfff]")
_UNIT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\s/\s.*")
_TIME = re.compile(r"\b(time|date|(decade|year|quarter|month|week|day|hour|minute|second)s?)\b", re.IGNORECASE)


def searchable(*texts: str | None) -> str:
    """CO₂ becomes CO2, and a ligature its letters."""
    text = unicodedata.normalize("NFKC", " ".join(filter(None, texts)))
    return _UNSPACED.sub(r" \g<0> ", _NOT_TEXT.sub(" ", text))


def expression(**columns: str) -> str:
    """An FTS5 query for all the words, each in its column or, under `anywhere`, in any. Only a final * is syntax."""
    terms = []
    for column, text in columns.items():
        for word in text.split():
            phrase = '"' + searchable(word).replace('"', " ") + '"' + ("*" if word.endswith("*") else "")
            terms.append(phrase if column == "anywhere" else f"{column}: {phrase}")
    return " ".join(terms)


def quantity(label: str | None) -> str:
    """What a label measures, without its unit, case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", searchable(label).casefold())
    text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"\w+", _UNIT.sub(" ", text)))


def is_time(label: str | None) -> bool:
    """Whether a label names time itself, as "Year" does and "Dose (mg/day)" and "Visits per day" do not."""
    return bool(_TIME.search(quantity(re.split(r"(?i)\bper\b|/", label or "")[0])))
