"""Which parts of a reading an accusation may rest on. Each answer is None, or the reason why not."""

import re
from dataclasses import dataclass

from vizextract.chart import Chart, Series

UNEVEN = "unevenly stepped"
SECOND_UNREAD = "second label on the right"
_AXIS = re.compile(r"The (x|y|second y) axis ")
_NO_DOUBTS = ("Series ", "A person has gone over it")  # of the chart as a whole
_AXES = {"x": "x", "y": "y", "second y": "y2"}
_BESIDE_THE_POINT = re.compile(r"the mark labelled|some of its error bars")  # these leave the marks' places in no doubt


def clause(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:].rstrip(".")


@dataclass(frozen=True)
class Trust:
    """`confirmed` are the axes whose scales are borne out by other evidence, such as values that match the source."""

    chart: Chart
    confirmed: frozenset[str] = frozenset()

    def about(self, axis: str) -> list[str]:
        """The reader's doubts about the axis x, y or y2."""
        return [text for text in self.chart.reasons if (found := _AXIS.match(text)) and _AXES[found[1]] == axis]

    @property
    def general(self) -> list[str]:
        """Its doubts about neither an axis nor a series, such as a legend entry that was not found."""
        return [text for text in self.chart.reasons if not _AXIS.match(text) and not text.startswith(_NO_DOUBTS)]

    def axis(self, name: str, excused: str | None = None) -> str | None:
        if name in self.confirmed or self.chart.status == "verified":
            return None
        doubts = [text for text in self.about(name) if not excused or excused not in text]
        return clause(doubts[0]) if doubts else self._unexplained

    @property
    def _unexplained(self) -> str | None:
        vouched = self.chart.status == "verified" or (self.chart.reasons and self.chart.reader != "llm")
        return None if vouched else "the reading was not verified"

    def marks(self, series: Series) -> str | None:
        """Whether all of a series' marks, and no others, were found where they are drawn."""
        if series.status == "verified":
            return None
        own = [f"in the reading {reason}" for reason in series.reasons if not _BESIDE_THE_POINT.match(reason)]
        return next(iter(own + [clause(text) for text in self.general]), self._unexplained)

    def values(self, series: Series) -> str | None:
        if series.status == "verified":
            return None
        return self.marks(series) or self.axis("x") or self.axis(series.axis)
