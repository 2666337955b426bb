"""Numbers, names and trends as the sentences of a verdict give them."""

from vizextract.model.chart import Series
from vizextract.relations.trend import relation_of

MOST_LISTED = 12  # names


def figure(value: float) -> str:
    """A number for a sentence."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"


def series_name(series: Series, number: int) -> str:
    return series.name or f"series {number}"


def listing(names: list[str]) -> str:
    listed, more = ", ".join(map(repr, names[:MOST_LISTED])), len(names) - MOST_LISTED
    return f"{listed} and {more} more" if more > 0 else listed


def trend(rho: float) -> str:
    return f"{relation_of(rho)} (rho {rho:+.2f})"


def clause(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:].rstrip(".")
