"""What is claimed of a chart, from the words that a user types."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from vizextract.errors import VizExtractError

Expectations = str | Sequence[str] | Mapping[str, str]

_TRENDS = {
    "increasing": "increas(?:ing|e[sd]?)|ris(?:ing|es?)|rose|grow(?:ing|s)?|grew",
    "decreasing": "decreas(?:ing|e[sd]?)|fall(?:ing|s)?|fell|declin(?:ing|e[sd]?)|drop(?:ping|s|ped)",
    "neutral": "neutral|flat",
}
_CORRELATIONS = {"positive": "increasing", "negative": "decreasing", "none": "neutral"}
_MOMENT = r"(?:[-−]?\d[\w:./-]*|Q\d(?: \d+)?|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*(?: \d+)?|'[^']+')"
_PERIOD = re.compile(
    rf"(?i),?\s+(?:(?P<word>after|since|from|before|until|in|at) (?P<first>{_MOMENT})(?: to (?P<last>{_MOMENT}))?"
    rf"|between (?P<start>{_MOMENT}) and (?P<end>{_MOMENT}))$"
)
_TREND = re.compile(
    rf"(?i)(?:(?P<name>.*?)(?:\s*=\s*|\s+(?:(?:is|was|are|were)\s+)?))?(?P<word>{'|'.join(_TRENDS.values())})"
)
_COMPARISON = re.compile(
    r"(?i)(?P<name>.*?)(?:\s*(?P<sign>[<>]=?)\s*|(?: is| was)? (?P<word>above|below) )(?P<other>[^<>]+)"
)
_CORRELATION = re.compile(rf"(?i)(?P<name>.+?)\s*~\s*(?P<other>.+?)\s*=\s*(?P<word>{'|'.join(_CORRELATIONS)})")
_JOINTS = re.compile(r"(?i)(,? (?:while|whereas|but|and) |; ?)")
FORMS = "NAME=increasing, decreasing or neutral, A>B, or A~B=positive, negative or none, perhaps with a period after it"


@dataclass(frozen=True)
class Period:
    """Its ends as they were typed. One that is `strict` leaves them out, as `after` and `before` do."""

    text: str
    start: str | None
    end: str | None
    strict: bool = False


@dataclass(frozen=True)
class Claim:
    """`relation` is a trend for a `trend` or a `correlation`, and a sign such as `>` for a `comparison`.

    Without a `name` it is about every series. `other` is the second series, or a category or number to compare with.
    """

    text: str
    kind: Literal["trend", "comparison", "correlation"]
    name: str
    relation: str
    other: str = ""
    period: Period | None = None


def _period(found: re.Match[str]) -> Period:
    text, word = found[0].strip(", "), (found["word"] or "").lower()
    first, last = (
        (moment or "").strip("'") for moment in (found["first"] or found["start"], found["last"] or found["end"])
    )
    if last or word in ("in", "at"):
        return Period(text, first, last or first)
    if word in ("before", "until"):
        return Period(text, None, first, strict=word == "before")
    return Period(text, first, None, strict=word == "after")


def _claim(text: str) -> Claim | None:
    timed = _PERIOD.search(text)
    said, period = (text[: timed.start()], _period(timed)) if timed else (text, None)
    if found := _CORRELATION.fullmatch(said):
        return Claim(text, "correlation", found["name"], _CORRELATIONS[found["word"].lower()], found["other"], period)
    if found := _TREND.fullmatch(said):
        trend = next(name for name, words in _TRENDS.items() if re.fullmatch(words, found["word"].lower()))
        return Claim(text, "trend", found["name"] or "", trend, period=period)
    if found := _COMPARISON.fullmatch(said):
        sign = found["sign"] or {"above": ">", "below": "<"}[found["word"].lower()]
        return Claim(text, "comparison", found["name"], sign, found["other"], period)
    return None


def _sentence(text: str) -> list[Claim]:
    """A sentence's claims. A joining word that ends no claim is part of a name, and a last period holds for all."""
    claims, begun, parts = [], "", _JOINTS.split(" ".join(text.split()).rstrip("."))
    for part, joint in zip(parts[::2], [*parts[1::2], ""], strict=True):
        unfinished = joint.strip().lower() == "and" and re.search(rf"(?i)between {_MOMENT}$", part)
        if not unfinished and (claim := _claim(begun + part)):
            claims.append(claim)
            begun = ""
        else:
            begun += part + joint
    if begun and claims and (whole := _claim(" ".join(text.split()))):
        return [whole]
    if begun or not claims:
        raise VizExtractError(f"a claim is {FORMS}, not {text!r}")
    if shared := claims[-1].period:
        return [one if one.period else replace(one, text=f"{one.text} {shared.text}", period=shared) for one in claims]
    return claims


def parse_claims(expect: Expectations) -> list[Claim]:
    texts = [expect] if isinstance(expect, str) else expect
    if isinstance(texts, Mapping):
        texts = [f"{name}={relation}" for name, relation in texts.items()]
    return [claim for text in texts for claim in _sentence(text)]
