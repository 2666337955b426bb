"""The wording of those reasons that code must recognise again.

Results store their reasons as sentences, so a stored one is known by these words: they are part of the JSON's schema.
"""

from typing import Literal, cast

AxisName = Literal["x", "y", "y2"]
AXES: dict[AxisName, str] = {"x": "The x axis", "y": "The y axis", "y2": "The second y axis"}
SERIES = "Series "
BY_A_PERSON = "A person has gone over it; only the reader's own check makes a chart verified."

# Of an axis. Those in MISREAD can be settled by a better reading of its labels.
UNEVEN = "is broken or unevenly stepped, so it was read piece by piece between its ticks"
ODD_LABEL = "has the label"
FAINT_SIGNS = "has labels that seem to have a decimal point, a minus sign or a suffix, which the others lack"
MANY_UNREAD = "has many labels that could not be read"
READERS_DIFFER = "has labels that two readers read differently"
TWO_TICKS = "has only two readable ticks, so nothing confirms its scale"
MULTIPLIER = "may have a multiplier"
MISREAD = UNEVEN, ODD_LABEL, FAINT_SIGNS, MANY_UNREAD, READERS_DIFFER, TWO_TICKS, MULTIPLIER
SECOND_UNREAD = "has a second label on the right, but no readable ticks there, so some series may be on another scale"

# Of a series. These leave its marks' places in no doubt.
MISLABELLED = "the mark labelled"
TANGLED_ERROR_BARS = "some of its error bars overlap other marks, so their ends are uncertain"


def of_axis(axis: str, doubt: str) -> str:
    return f"{AXES[cast(AxisName, axis)]} {doubt}."


def of_series(name: str | None, number: int, doubt: str) -> str:
    return f"{SERIES}{repr(name) if name else number}: {doubt}."
