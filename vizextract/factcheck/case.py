"""What a linked chart's series say about each other, and how far a difference from the source can be relied on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vizextract.axes.dates import iso_date
from vizextract.factcheck import names
from vizextract.factcheck.agreement import FAR, agreement, is_bare, nearest, path_of, placed
from vizextract.factcheck.drawn import Drawn, categories
from vizextract.factcheck.findings import figure
from vizextract.factcheck.linking import FEWEST, LIKELY, UNLIKE, Linking
from vizextract.factcheck.offers import Fit
from vizextract.factcheck.trust import Trust
from vizextract.geometry import Array

SPREAD = 10.0  # errors that agreeing points must span to bear out a scale
OTHER_QUANTITY = 5.0  # the ratio of sizes from which values that do not agree at all may measure something else
STRAYS = 0.15  # of a series' marks may be something else that was taken for one, such as a legend's key
BENDLESS = 20  # points that a bare line may show without bending at them
FINER = 2.0  # times the drawn points, from which a source may have been aggregated for the chart


@dataclass(frozen=True, eq=False)
class Case:
    """A linked chart, and what its series say about each other."""

    linking: Linking

    @cached_property
    def trust(self) -> Trust:
        confirmed = set()
        for fit in (fit for fit in self.linking.fits if fit.share >= LIKELY and fit.found.agreeing >= FEWEST):
            agree = fit.found.misses <= 1
            spans = np.ptp(self.placed(fit.drawn, fit.found.x[agree], fit.found.source[agree]), axis=0)
            confirmed |= {axis for axis, span in zip(("x", fit.drawn.series.axis), spans, strict=True) if span > SPREAD}
        return Trust(self.linking.market.chart, frozenset(confirmed))

    def placed(self, drawn: Drawn, x: Array, y: Array) -> Array:
        return placed(drawn, self.linking.market.key, x, y)

    def ink(self, drawn: Drawn) -> Array:
        """The places that a drawn series covers."""
        x = self.linking.market.key.places(drawn)
        points = self.placed(drawn, x[np.isfinite(x)], drawn.y[np.isfinite(x)])
        return path_of(points) if is_bare(drawn) else points

    def covered(self, fit: Fit, x: Array, y: Array, reach: float) -> Array:
        """Which of some points lie within `reach` of another drawn series' marks."""
        others = [one.drawn for one in self.linking.pairings if one.drawn is not fit.drawn]
        inks = [self.ink(one) for one in others if one.series.axis == fit.drawn.series.axis]
        if not inks or fit.drawn.series.mark == "bar":
            return np.zeros(len(x), bool)
        return np.asarray(nearest(self.placed(fit.drawn, x, y), np.vstack(inks))[0] <= reach)

    def borrowed(self, fit: Fit) -> Array:
        """Which compared points lie on the source of another drawn series, so that the two may have been mixed up."""
        others = [one for one in self.linking.fits if one is not fit and one.drawn.series.axis == fit.drawn.series.axis]
        lines = [self.placed(fit.drawn, *one.data) for one in others]
        lines = [path_of(line) if is_bare(fit.drawn) else line for line in lines]
        if not lines or fit.drawn.series.mark == "bar":
            return np.zeros(len(fit.found.x), bool)
        return np.asarray(nearest(self.placed(fit.drawn, fit.found.x, fit.found.drawn), np.vstack(lines))[0] <= 1)

    def x_name(self, x: float) -> str:
        """An x as the chart would write it; the source's own, if it has one there."""
        chart, key = self.linking.market.chart, self.linking.market.key
        if key.slots is None:
            known = np.concatenate([fit.offer.data[0] for fit in self.linking.fits] or [np.array([x])])
            near = known[abs(known - x).argmin()]
            gauge = self.linking.pairings[0].drawn.x_gauge
            x = near if gauge and np.ptp(gauge(np.array([x, near]))) <= 1 else x
            return iso_date(x, 1) if chart.x_axis.scale == "date" else f"{x:.6g}"
        slots = np.flatnonzero(key.slots == x)
        label = categories(chart)[slots[0]] if len(slots) else None
        return label or key.column.labels[key.column.codes[np.argmax(key.values == x)]]

    def _loosely_linked(self, fit: Fit) -> bool:
        market, offer = self.linking.market, fit.offer
        agreeing = [one for one in self.linking.fits if one.share >= 0.5 and one.found.agreeing >= FEWEST - 1]
        x_named = names.likeness(market.chart.x_axis.label, self.linking.x) >= names.SLIP
        x_sure = (
            agreeing or market.links.x or x_named or market.key.slots is not None or market.key.column.kind == "date"
        )
        y_plain = not offer.picks or market.labelled(fit.drawn, offer.y) or names.GENERIC.fullmatch(offer.y.name)
        y_sure = y_plain or any(one.offer.y is offer.y for one in agreeing)
        called = offer.named >= (names.NEAR if len(market.values) == 1 and offer.by == "label" else names.SLIP)
        return bool(self.linking.rivals) or not (fit in agreeing or (x_sure and y_sure and called))

    def _other_measure(self, fit: Fit) -> str | None:
        """Why values that differ throughout may only be in other units."""
        found, market = fit.found, self.linking.market
        if fit.share >= UNLIKE or market.links.factor or all(market.magnitudes(fit.drawn, fit.offer)):
            return None
        if names.other_units(fit.drawn.label, fit.offer.y.name):
            return "the chart and the source state different units (give --factor)"
        if names.derived(fit.drawn.label, fit.offer.y.name):
            return "its axis label suggests values that were worked out from the source's"
        sizes = np.array([abs(found.drawn).mean(), abs(found.source).mean()])
        if sizes.max() > OTHER_QUANTITY * sizes.min():
            return "the source's values are of another size, so it may hold another quantity or unit (give --factor)"
        return None

    def _finer(self, fit: Fit) -> str | None:
        x, own = fit.offer.data[0], fit.offer.key.places(fit.drawn)
        within = ((x >= np.nanmin(own)) & (x <= np.nanmax(own))).sum()
        shown = max(len(own), BENDLESS * is_bare(fit.drawn))
        if fit.drawn.series.mark == "scatter" or fit.share >= LIKELY or within < FINER * shown:
            return None
        return "the source is finer than the chart, which may show means or sums (give --period and --aggregate)"

    def _other_axis(self, fit: Fit) -> str | None:
        """Why a series that fits the source on the other y axis may have been read against the wrong one."""
        for other in (one.drawn for one in self.linking.pairings if one.drawn.series.axis != fit.drawn.series.axis):
            pixels = fit.drawn.y_gauge(fit.drawn.y) * fit.drawn.y_gauge.error / other.y_gauge.error
            moved = replace(fit.drawn, y=other.y_gauge.values(pixels), y_gauge=other.y_gauge)
            if agreement(moved, fit.offer.key, *fit.data).share >= LIKELY:
                return "it matches the source when read against the other y axis"
        return None

    def link_doubt(self, fit: Fit) -> str | None:
        if self._loosely_linked(fit):
            return f"its link to {fit.offer} is loose (confirm it with --x and --link)"
        return self._other_measure(fit) or self._finer(fit) or self._other_axis(fit)

    def provable(self, fit: Fit) -> Array:
        """Which compared points are wrong beyond what a stray mark or a mix-up of marks or categories explains."""
        found, key = fit.found, fit.offer.key
        wrong = (found.misses > FAR) & ~self.borrowed(fit)
        if key.slots is not None:
            wrong &= ~np.isin(found.x, key.slots[key.guessed])
        strays = (wrong.sum() < max(STRAYS * len(wrong), FEWEST + 1)) and not is_bare(fit.drawn)
        if fit.drawn.series.mark == "scatter":  # a point that was moved leaves its own place empty
            x, y = (part[~found.shown] for part in fit.data)
            return np.asarray(wrong & (not strays or not self.covered(fit, x, y, FAR).all()))
        if strays:
            marks = self.placed(fit.drawn, found.x, found.drawn)
            wrong &= nearest(self.placed(fit.drawn, found.x, found.source), marks)[0] > FAR
        return np.asarray(wrong & ~self.covered(fit, found.x, found.source, FAR))

    def reading_doubt(self, fit: Fit) -> str | None:
        """Bars share their edges, so one series of them is only as good as the others that differ from the source."""
        kin = [one for one in self.linking.fits if one.drawn.series.mark == fit.drawn.series.mark == "bar"]
        doubts = [self.trust.values(one.drawn.series) for one in (fit, *kin) if one is fit or one.share < 1]
        return next(filter(None, doubts), None)


def worst(case: Case, fit: Fit, among: Array) -> str:
    """The largest of some differences, in words."""
    found, gauge = fit.found, fit.drawn.y_gauge
    gaps = np.where(np.isfinite(found.misses), found.misses, abs(gauge(found.drawn) - gauge(found.source)))
    at = int(np.where(among, gaps, -1).argmax())
    drawn = f"{figure(found.drawn[at])} (± {figure(float(f'{gauge.margin(found.drawn[at]):.2g}'))})"
    theirs = "the source has"
    if fit.drawn.series.mark == "scatter":
        theirs = f"the source's nearest point, at {case.x_name(fit.offer.data[0][found.counterparts[at]])}, has"
    return f"at {case.x_name(found.x[at])} it is drawn at {drawn} and {theirs} {figure(found.source[at])}"
