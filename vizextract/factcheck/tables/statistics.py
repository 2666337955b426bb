"""The columns that describe another's spread, such as `SD`, `North lower` or `q3`."""

import re
from functools import lru_cache

from vizextract.factcheck import names, units
from vizextract.factcheck.tables.columns import Column, Sheet

STATISTICS = {
    "SEM": r"sem?|s e( m)?|(std|standard) ?err(or)?( of( the)? mean)?",
    "SD": r"sd|s d|st ?dev|std( ?dev)?|standard deviation|sigma",
    "Q1": r"q ?1|p ?25|25(?: th)?( percentile)?|(lower|first) quartile",
    "Q3": r"q ?3|p ?75|75(?: th)?( percentile)?|(upper|third) quartile",
    "low": r"low(er)?|lo|lwr|l(cl|ci|l)|whislo",
    "high": r"high|upper|hi|upr|u(cl|ci|l)|whishi",
    "min": r"y?min(imum)?",
    "max": r"y?max(imum)?",
    "CI": r"ci|confidence interval|moe|margin of error",
    "error": r"y?err(or)?|uncertainty",
    "n": r"n|sample size",
}
_FILLER = re.compile(r"\b(?:ci|conf(?:idence)?|interval|9[059]|bound|limit|whisker|of|mean|avg|average|median)\b")


def _subject(text: str) -> str:
    return " ".join(_FILLER.sub("", text).split())


@lru_cache(maxsize=4096)
def statistic_of(name: str) -> tuple[str | None, str]:
    """The statistic that a column's name speaks of, and the rest of the name, which says whose it is."""
    unit = units.unit_in(name)
    for text in (" ".join(names.words(form)) for form in ([name] if unit.implied else [unit.quantity, name])):
        for statistic, pattern in STATISTICS.items():
            if found := re.search(rf"^(?:{pattern})\b|\b(?:{pattern})$", text):
                return statistic, _subject(text[: found.start()] + text[found.end() :])
    return None, _subject(" ".join(names.words(unit.quantity)))


def measures_among(columns: list[Column]) -> list[Column]:
    """Those that do not give another's spread."""
    parts = [statistic_of(column.name) for column in columns]
    subjects = {"", *(subject for statistic, subject in parts if not statistic)}
    return [
        one
        for one, (statistic, subject) in zip(columns, parts, strict=True)
        if not statistic or subject not in subjects
    ]


def statistics_of(sheet: Sheet, column: Column, x: Column, drawn: list[Column]) -> dict[str, Column]:
    """The columns that describe `column`. One that names no other belongs to the nearest on its left.

    `drawn` are the columns that hold series, which a name such as `Low` or `SE` may be too.
    """
    numeric = [one for one in sheet.columns if one.kind == "number" and one is not x]
    measures = [one for one in numeric if one in drawn or not statistic_of(one.name)[0]]
    found, own = {}, {statistic_of(column.name)[1], " ".join(names.words(column.name))}
    owner = measures[0] if measures else column
    for one in numeric:
        statistic, subject = statistic_of(one.name)
        if one in measures:
            owner = one
        elif statistic and (subject in own if subject else owner is column or statistic == "n" and "n" not in found):
            found[statistic] = one
    return found
