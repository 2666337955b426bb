"""A linked chart, and what its series say about each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.linking.candidates import FEWEST, LIKELY, Fit
from vizextract.factcheck.linking.link import Linking
from vizextract.factcheck.linking.places import nearest, path_of, placed
from vizextract.factcheck.tables.columns import Column
from vizextract.factcheck.tables.statistics import statistics_of
from vizextract.factcheck.wording import significant
from vizextract.geometry import Array
from vizextract.model.chart import Chart
from vizextract.reading.axes.dates import iso_date

SPREAD = 10.0  # errors that agreeing points must span to bear out a scale


@dataclass(frozen=True, eq=False)
class Case:
    linking: Linking

    @property
    def chart(self) -> Chart:
        return self.linking.search.chart

    @cached_property
    def trust(self) -> Trust:
        """Values that agree over much of an axis confirm its scale."""
        confirmed = set()
        for fit in (fit for fit in self.linking.fits if fit.share >= LIKELY and fit.agreement.agreeing >= FEWEST):
            agree = fit.agreement.distances <= 1
            spans = np.ptp(self.placed(fit.drawn, fit.agreement.x[agree], fit.agreement.source[agree]), axis=0)
            axes = {"x": self.linking.search.key.conversion, fit.drawn.series.axis: fit.conversion}
            for (axis, conversion), span in zip(axes.items(), spans, strict=True):
                if span > SPREAD and not conversion.suspect:
                    confirmed.add(axis)
        return Trust(self.chart, frozenset(confirmed))

    def placed(self, drawn: Drawn, x: Array, y: Array) -> Array:
        return placed(drawn, self.linking.search.key, x, y)

    def ink(self, drawn: Drawn) -> Array:
        """The places that a drawn series covers."""
        x = self.linking.search.key.places(drawn)
        points = self.placed(drawn, x[np.isfinite(x)], drawn.y[np.isfinite(x)])
        return path_of(points) if drawn.bare else points

    def covered(self, fit: Fit, x: Array, y: Array, reach: float) -> Array:
        """Which of some points lie within `reach` of another drawn series' marks."""
        others = [one for one in self.linking.drawn if one is not fit.drawn]
        inks = [self.ink(one) for one in others if one.series.axis == fit.drawn.series.axis]
        if not inks or fit.drawn.filled:
            return np.zeros(len(x), bool)
        return np.asarray(nearest(self.placed(fit.drawn, x, y), np.vstack(inks))[0] <= reach)

    def statistics(self, fit: Fit) -> dict[str, Column]:
        """The columns that give the spread of a series' values."""
        search, drawn = self.linking.search, [one.candidate.y for one in self.linking.fits]
        return statistics_of(search.sheet, fit.candidate.y, search.key.column, drawn)

    @cached_property
    def _known_x(self) -> Array:
        return np.unique(np.concatenate([fit.data[0] for fit in self.linking.fits] or [np.zeros(0)]))

    def x_value(self, x: float) -> str | float:
        """An x as the chart would give it; the source's own, if it has one there."""
        chart, key = self.chart, self.linking.search.key
        if key.slots is None:
            known, gauge = self._known_x, self.linking.drawn[0].x_gauge
            after = int(np.searchsorted(known, x))
            near = min(known[max(after - 1, 0) : after + 1], key=lambda one: abs(one - x), default=x)
            x = near if gauge and (near == x or np.ptp(gauge(np.array([x, near]))) <= 1) else x
            return iso_date(x, 1) if chart.x_axis.scale == "date" else significant(x, 7)
        slots = np.flatnonzero(key.slots == x)
        label = self._categories[slots[0]] if len(slots) else None
        return label or key.column.labels[key.column.codes[np.argmax(key.values == x)]]

    @cached_property
    def _categories(self) -> list[str | None]:
        return categories(self.chart)

    def x_name(self, x: float) -> str:
        value = self.x_value(x)
        return value if isinstance(value, str) else f"{value:.7g}"
