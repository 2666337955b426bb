"""Which parts of a reading an accusation may rest on. Each answer is None, or the reason why not."""

from dataclasses import dataclass

from vizextract.factcheck.wording import clause
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import BY_A_PERSON, AxisName, Doubt

MARKS_IN_PLACE = "printed_value", "tangled_error_bars"  # doubts about a series that leave its marks' places in none


@dataclass(frozen=True)
class Trust:
    """`confirmed` are the axes whose scales are borne out by other evidence, such as values that match the source."""

    chart: Chart
    confirmed: frozenset[str] = frozenset()

    def about(self, axis: AxisName) -> list[Doubt]:
        """The reader's doubts about the axis x, y or y2."""
        return [doubt for doubt in self.chart.own_doubts if doubt.axis == axis]

    @property
    def general(self) -> list[str]:
        """Its doubts about neither an axis nor a series, such as a legend entry that was not found."""
        return [doubt.message for doubt in self.chart.own_doubts if doubt.axis is None and doubt != BY_A_PERSON]

    def axis(self, name: AxisName, excused: str | None = None) -> str | None:
        if name in self.confirmed or self.chart.status == "verified":
            return None
        doubts = [doubt.message for doubt in self.about(name) if doubt.code != excused]
        return clause(doubts[0]) if doubts else self._unexplained

    @property
    def _unexplained(self) -> str | None:
        vouched = self.chart.status == "verified" or (self.chart.reasons and self.chart.reader != "llm")
        return None if vouched else "the reading was not verified"

    def marks(self, series: Series) -> str | None:
        """Whether all of a series' marks, and no others, were found where they are drawn."""
        if series.status == "verified":
            return None
        own = [f"in the reading {doubt.message}" for doubt in series.doubts if doubt.code not in MARKS_IN_PLACE]
        return next(iter(own + [clause(text) for text in self.general]), self._unexplained)

    def values(self, series: Series) -> str | None:
        if series.status == "verified":
            return None
        return self.marks(series) or self.axis("x") or self.axis(series.axis)
