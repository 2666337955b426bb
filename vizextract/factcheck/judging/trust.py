"""Which parts of a reading a finding may rest on. Each answer is None, or the reason why not."""

from collections.abc import Collection
from dataclasses import dataclass

from vizextract.factcheck.wording import clause
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import Doubt

# Codes of doubts. These leave the places of a series' marks in none:
MARKS_IN_PLACE = "printed_value", "tangled_error_bars"
# These say who gave the numbers, and nothing against them:
BY_HAND = "edited", "imported"
# These are about a part of an axis, so that values which are right elsewhere on it do not settle them:
LOCAL = "uneven_axis", "odd_tick_label", "second_axis_unread"


def is_unread_ink(doubt: Doubt) -> bool:
    return doubt.code.startswith("unexplained_")


@dataclass(frozen=True)
class Trust:
    """`confirmed` are the axes whose scales are borne out by other evidence, such as values that match the source."""

    chart: Chart
    confirmed: frozenset[str] = frozenset()

    def about(self, axis: str) -> list[Doubt]:
        """The reader's doubts about an axis such as x or y2, as far as nothing has settled them."""
        doubts = [doubt for doubt in self.chart.own_doubts if doubt.axis == axis]
        return [doubt for doubt in doubts if doubt.code in LOCAL] if axis in self.confirmed else doubts

    @property
    def general(self) -> list[Doubt]:
        """Its doubts about neither an axis nor a series, such as a legend entry that was not found."""
        return [doubt for doubt in self.chart.own_doubts if doubt.axis is None and doubt.code not in BY_HAND]

    @property
    def unread(self) -> list[str]:
        """What the picture may hold beyond the reading, which no agreement with a source can rule out."""
        return [doubt.message for doubt in self.chart.doubts if doubt in self.general or is_unread_ink(doubt)]

    @property
    def edited(self) -> bool:
        """Whether a person has changed or vouched for numbers, which then need not be the picture's."""
        return any(doubt.code == "edited" for doubt in self.chart.own_doubts)

    def axis(self, name: str, excused: Collection[str] = ()) -> str | None:
        doubts = [doubt.message for doubt in self.about(name) if doubt.code not in excused]
        return clause(doubts[0]) if doubts else None if name in self.confirmed else self._unverified

    @property
    def _unverified(self) -> str | None:
        vouched = self.chart.status == "verified" or (self.chart.doubts and self.chart.reader != "llm")
        return None if vouched else "the reading was not verified"

    def marks(self, series: Series, excused: Collection[str] = MARKS_IN_PLACE) -> str | None:
        """Whether all of a series' marks, and no others, were found where they are drawn."""
        if series.status == "verified":
            return None
        own = [f"in the reading {doubt.message}" for doubt in series.doubts if doubt.code not in excused]
        general = [clause(doubt.message) for doubt in self.general if doubt.code not in excused]
        return next(iter(own + general), self._unverified)

    def values(self, series: Series, excused: Collection[str] = MARKS_IN_PLACE) -> str | None:
        if series.status == "verified":
            return None
        return self.marks(series, excused) or self.axis("x") or self.axis(series.axis)
