"""How alike a chart's words and a table's are."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

EXACT, SLIP, NEAR = 0.95, 0.9, 0.7  # likenesses: the same name, but for an OCR slip, and one within the other
LETTERS_A_SLIP = 6
SHORTEST_WORD = 3  # letters, from which a word or the start of one says something
FULLNESS = 0.1  # the likeness that a name within another gains by filling it
MOST_SLIPS = 3
LETTERS_A_GARBLE = 4  # for each that is wrong in a badly read name
GENERIC = re.compile(  # names that say nothing about what was measured
    r"(?i)(obs_?)?val(ue)?s?|[yzvn]|amount|number|count|frequency|total|data|rows|result|mean|median|average|estimate"
    r"|%|per ?cent(age)?|share|proportion|(column|series) ?\d+|\d"
)
TOTAL = re.compile(r"(?i)(grand |sub)?totals?:?|sum|all|average|overall|world")
REST = re.compile(r"(?i)(all )?others?|(the )?rest( of .*)?|misc(ellaneous)?\.?")
_LOOKALIKES = str.maketrans("01i|58", "olllsb")


def _money(letter: str) -> str:
    """A letter beside a currency, as in `$m`, `USD m` and `mUSD`."""
    return rf"(?:(?<=[$€£])|(?<=usd|eur|gbp)) ?{letter}\b|\b{letter} ?(?=[$€£]|usd\b|eur\b|gbp\b)"


MAGNITUDES = {
    r"\btrillions?\b|\btn\b": 1e12,
    r"\bbillions?\b|\bbn\b|" + _money("b"): 1e9,
    r"\bmillions?\b|\b(mn|mln|mio)\b|" + _money("m"): 1e6,
    r"\bthousands?\b|(?<![\d,])'?000s?\b|" + _money("k"): 1e3,
    r"\bhundreds\b": 1e2,
}
PER = r"\bper (?:1((?:[, ]?0){2,})(?!\d)|1?(00k)\b|(thousand|million)\b)"
PERCENT = r"%|\bper ?cent(age)?\b|\bpct\b"


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKD", text)).casefold()
    text = "".join(letter for letter in text if not unicodedata.combining(letter)).replace("&", " and ")
    return tuple(re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?|[^\W\d_]+|(?<=\w)\+", text)) or tuple(text.split())


def _forms(text: str) -> list[str]:
    """The whole name, the name without a magnitude, and the name without anything in brackets too."""
    plain = re.sub("|".join([PER, *MAGNITUDES, PERCENT]), " ", text.replace("_", " "), flags=re.IGNORECASE)
    return ["".join(words(form)) for form in (text, plain, re.sub(r"[(\[].*?[)\]]", " ", plain))]


def _folded(form: str) -> str:
    return form.replace("rn", "m").translate(_LOOKALIKES)


def _tags(text: str) -> list[str]:
    """The numbers and single letters, which tell siblings apart: `Diet 2` is no slip for `Diet 3`."""
    return [word for word in words(text) if len(word) == 1 or not word.isalpha()]


def _within(part: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    def same(a: str, b: str) -> bool:
        return a == b or (
            min(len(a), len(b)) >= SHORTEST_WORD and (a + b).isalpha() and (a.startswith(b) or b.startswith(a))
        )

    return all(any(same(word, other) for other in whole) for word in part)


def likeness(drawn: str | None, stored: str | None) -> float:
    """From 0 for another name to 1 for the same."""
    if not drawn or not stored or not words(drawn) or not words(stored):
        return 0.0
    (a, plain_a, bare_a), (b, plain_b, bare_b) = _forms(drawn), _forms(stored)
    if a == b:
        return 1.0
    if (plain_a and plain_a in (plain_b, bare_b)) or (plain_b and bare_a == plain_b):
        return EXACT
    slips = Levenshtein.distance(_folded(a), _folded(b))
    if not slips or (slips <= min(min(len(a), len(b)) // LETTERS_A_SLIP, MOST_SLIPS) and _tags(drawn) == _tags(stored)):
        return SLIP
    short, long = sorted((words(drawn), words(stored)), key=len)
    initials = len(long) > 1 and "".join(short) == "".join(word[0] for word in long if word not in ("of", "and"))
    return NEAR + FULLNESS * len(short) / len(long) if initials or _within(short, long) else 0.0


def garbled(drawn: str, stored: str) -> bool:
    """Whether a badly read name may be this one."""
    a, b = (_folded("".join(words(text))) for text in (drawn, stored))
    rivals = len(_tags(drawn)) == len(_tags(stored)) and _tags(drawn) != _tags(stored)
    return not rivals and abs(len(a) - len(b)) <= 1 and Levenshtein.distance(a, b) <= len(b) / LETTERS_A_GARBLE


def mentions(text: str, name: str) -> bool:
    own, all_words = words(name), words(text)
    return bool(own) and any(all_words[start : start + len(own)] == own for start in range(len(all_words)))
