"""Whether numbers that agree also mean the same: the same quantity, in the same units."""

import re
from collections.abc import Sequence

from vizextract.factcheck import names, units
from vizextract.factcheck.conversions import Conversion
from vizextract.factcheck.findings import Difference, Evidence, Finding
from vizextract.factcheck.tables.columns import Column
from vizextract.factcheck.tables.statistics import statistic_of

_QUANTITY_FIRST = re.compile(r"(?i)(\S+(?: \S+){0,2}?),? (?:by|per|over) ")


def _is_specific(text: str) -> bool:
    """Whether a label says what was measured, as `Count`, `(kg)` and `USD millions` do not."""
    subject = statistic_of(text)[1]
    money = units.unit_in(subject).symbol in units.CURRENCIES
    words = [word for word in subject.split() if not names.GENERIC.fullmatch(word) and not units.magnitude(word)]
    return len("".join(words)) >= names.SHORTEST_WORD and not (money and len(words) == 1)


def other_quantity(labels: Sequence[str | None], column: Column, title: str | None, heading: str = "") -> str | None:
    """A doubt where a chart and a column both say what they hold, and nothing ties the one to the other.

    Without `labels`, a `title` such as `Profit by site` says it. `heading` is the text above the table.
    """
    titled, titles = _QUANTITY_FIRST.match(title or ""), (title, heading)
    said = [label for label in labels if label and _is_specific(label)]
    if not said and titled and _is_specific(titled[1]) and not names.likeness(title, column.name):
        said = [titled[1]]
    if not said or not _is_specific(column.name):
        return None
    subject = statistic_of(column.name)[1]
    for label in said:
        own = statistic_of(label)[1]
        if units.label_likeness(label, column.name) or names.likeness(own, subject) or names.garbled(own, subject):
            return None
        if any(names.mentions(text, own) and names.mentions(text, subject) for text in titles if text):
            return None
    return (
        f"The chart is labelled {said[0]!r}, but was compared with the source's {column.name!r}; "
        f"if they are the same, add --y {column.name!r}."
    )


def judge_conversion(
    series: str | None,
    subject: str,
    conversion: Conversion,
    option: str,
    unless: str | None,
    evidence: Evidence,
    listed: Sequence[Difference] = (),
) -> None:
    """`subject` begins a sentence about the numbers, and `option` is the one that gives their factor."""
    factor, (ours, theirs) = conversion.factor, conversion.units
    times = f"{factor:,.10g} times" if factor >= 1 else f"1/{1 / factor:,.10g} of"
    if conversion.basis == "unexplained":
        evidence.doubts.append(
            f"{subject} are {times} the source's, and no unit explains that; if it is meant, add {option} {factor:g}."
        )
    elif conversion.basis == "conflict":
        evidence.units_conflict = True
        message = (
            f"{subject} are {times} the source's numbers"
            if conversion.changes
            else f"{subject} are the source's numbers"
        )
        message += f", but the units conflict: the chart says {ours!r} and the source {theirs!r}."
        doubt = conversion.doubt and f"{conversion.doubt} (if the numbers are right, add {option} {factor:g})"
        evidence.add(Finding("value_mismatch", series, message), doubt or unless, listed)
    elif conversion.basis == "shape":
        evidence.notes.append(f"{subject} have no scale, so only their shape was compared.")
    elif conversion.basis == "stated" and conversion.changes:
        shift = f" and adding {conversion.offset:.6g}" if conversion.offset else ""
        evidence.notes.append(f"{subject} were compared after multiplying the source's by {factor:.6g}{shift}.")
