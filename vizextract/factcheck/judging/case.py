"""A linked chart, and what its series say about each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.linking.candidates import FEWEST, LIKELY, Fit
from vizextract.factcheck.linking.link import Linking
from vizextract.factcheck.linking.places import nearest, path_of, placed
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
            confirmed |= {axis for axis, span in zip(("x", fit.drawn.series.axis), spans, strict=True) if span > SPREAD}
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
        if not inks or fit.drawn.series.mark == "bar":
            return np.zeros(len(x), bool)
        return np.asarray(nearest(self.placed(fit.drawn, x, y), np.vstack(inks))[0] <= reach)

    def x_name(self, x: float) -> str:
        """An x as the chart would write it; the source's own, if it has one there."""
        chart, key = self.chart, self.linking.search.key
        if key.slots is None:
            known = np.concatenate([fit.candidate.data[0] for fit in self.linking.fits] or [np.array([x])])
            near = known[abs(known - x).argmin()]
            gauge = self.linking.drawn[0].x_gauge
            x = near if gauge and np.ptp(gauge(np.array([x, near]))) <= 1 else x
            return iso_date(x, 1) if chart.x_axis.scale == "date" else f"{x:.6g}"
        slots = np.flatnonzero(key.slots == x)
        label = categories(chart)[slots[0]] if len(slots) else None
        return label or key.column.labels[key.column.codes[np.argmax(key.values == x)]]
