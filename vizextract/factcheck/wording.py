"""Numbers, names and trends as the sentences of a verdict give them."""

from vizextract.model.chart import Series
from vizextract.relations.trend import relation_of

WRITTEN_OUT = 1e4, 1e15  # numbers between these are given whole, and others to four digits
MOST_LISTED = 12  # names
AXIS_TITLES = {"x": "x axis", "x2": "second x axis", "y": "y axis", "y2": "second y axis", "y3": "third y axis"}


def figure(value: float) -> str:
    """A number for a sentence."""
    return f"{value:,.0f}" if WRITTEN_OUT[0] <= abs(value) < WRITTEN_OUT[1] else f"{value + 0.0:.4g}"


def significant(value: float, digits: int = 5) -> float:
    return float(f"{value:.{digits}g}") + 0.0


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def series_name(series: Series, number: int) -> str:
    return series.name or f"series {number}"


def listing(names: list[str]) -> str:
    listed, more = ", ".join(map(repr, names[:MOST_LISTED])), len(names) - MOST_LISTED
    return f"{listed} and {more} more" if more > 0 else listed


def joined(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def trend(rho: float) -> str:
    return f"{relation_of(rho)} (rank correlation {rho:+.2f})"


def clause(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:].rstrip(".")
