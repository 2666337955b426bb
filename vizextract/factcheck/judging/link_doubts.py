"""Why a difference from the source may come of the link, and not of the chart."""

from dataclasses import replace

import numpy as np

from vizextract.factcheck import names, units
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.linking.agreement import agreement
from vizextract.factcheck.linking.candidates import FEWEST, FITS, HALF, LIKELY, UNLIKE, Fit

OTHER_QUANTITY = 5.0  # the ratio of sizes from which values that do not agree at all may measure something else
BENDLESS = 20  # points that a bare line may show without bending at them
FINER = 2.0  # times the drawn points, from which a source may have been aggregated for the chart


def _loosely_linked(case: Case, fit: Fit) -> bool:
    search, candidate = case.linking.search, fit.candidate
    agreeing = [one for one in case.linking.fits if one.share >= HALF and one.agreement.agreeing >= FEWEST - 1]
    x_plain = search.x_named >= names.SLIP or search.key.slots is not None or search.key.column.kind == "date"
    x_sure = x_plain or agreeing or search.links.x
    y_plain = (
        not candidate.picks or search.labelled(fit.drawn, candidate.y) or names.GENERIC.fullmatch(candidate.y.name)
    )
    y_sure = y_plain or any(one.candidate.y is candidate.y for one in agreeing)
    called = candidate.named >= (names.NEAR if len(search.measures) == 1 and candidate.by == "label" else names.SLIP)
    if fit.drawn.series.mark == "pie":  # which has no axis label to name its column
        called = called or (len(search.measures) == 1 and search.key.coverage >= FITS)
    return bool(case.linking.rivals) or not (fit in agreeing or (x_sure and y_sure and called))


def _other_measure(fit: Fit) -> str | None:
    """Why values that differ throughout may only be in other units."""
    found, conversion = fit.agreement, fit.conversion
    if conversion.suspect:
        return "the units of the chart and the source are not settled (give --factor)"
    if fit.share >= UNLIKE or conversion.basis in ("option", "shares", "shape") or not len(found.x):
        return None
    if conversion.doubt:
        return f"{conversion.doubt} (give --factor)"
    if units.derived(fit.drawn.label, fit.candidate.y.name):
        return "its axis label suggests values that were worked out from the source's"
    sizes = np.array([abs(found.drawn).mean(), abs(found.source).mean()])
    if not all(conversion.units) and sizes.max() > OTHER_QUANTITY * sizes.min():
        return "the source's values are of another size, so it may hold another quantity or unit (give --factor)"
    return None


def _finer(case: Case, fit: Fit) -> str | None:
    x, own = fit.candidate.data[0], fit.candidate.key.places(fit.drawn)
    if fit.drawn.cloud and fit.drawn.x_gauge is None and not len(fit.candidate.repeats):
        return "the chart has several points in a category and the source one, which may be their mean"
    within = ((x >= np.nanmin(own)) & (x <= np.nanmax(own))).sum()
    shown = max(len(own), BENDLESS * fit.drawn.bare)
    if fit.drawn.cloud or fit.share >= LIKELY or within < FINER * shown:
        return None
    return "the source is finer than the chart, which may show means or sums (give --period and --aggregate)"


def _other_axis(case: Case, fit: Fit) -> str | None:
    """Why a series that fits the source on the other y axis may have been read against the wrong one."""
    for other in (one for one in case.linking.drawn if one.series.axis != fit.drawn.series.axis):
        pixels = fit.drawn.y_gauge(fit.drawn.y) * fit.drawn.y_gauge.error / other.y_gauge.error
        moved = replace(fit.drawn, y=other.y_gauge.values(pixels), y_gauge=other.y_gauge)
        if agreement(moved, fit.candidate.key, *fit.data).share >= LIKELY:
            return "it matches the source when read against the other y axis"
    return None


def link_doubt(case: Case, fit: Fit) -> str | None:
    if _loosely_linked(case, fit):
        return f"its link to {fit.candidate} is loose (confirm it with --x and --link)"
    if case.linking.search.key.conversion.suspect:
        return "the units of the x values are not settled (give --x-factor)"
    return _other_measure(fit) or _finer(case, fit) or _other_axis(case, fit)
