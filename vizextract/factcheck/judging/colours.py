"""Values that are drawn as colours, in a heat map or on markers, against the source."""

from dataclasses import replace
from typing import Literal

import numpy as np

from vizextract.factcheck import units
from vizextract.factcheck.conversions import conversions
from vizextract.factcheck.findings import Difference, Evidence, Link
from vizextract.factcheck.gauges import Gauge, colour_gauge
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.judging.differences import differences, report
from vizextract.factcheck.judging.link_doubts import link_doubt
from vizextract.factcheck.judging.meaning import judge_conversion, other_quantity
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.linking.candidates import FEWEST, HALF, LIKELY, Fit
from vizextract.factcheck.linking.cells import CellFit, best_cell_fit
from vizextract.factcheck.linking.places import FAR, NEAR_MISSES
from vizextract.factcheck.links import Links
from vizextract.factcheck.tables.columns import Sheet
from vizextract.factcheck.wording import series_name, significant
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart, Series


def _saturated(gauge: Gauge, everything: Array, drawn: Array, source: Array) -> Array:
    """Which values lie beyond an end of the colour bar, and are drawn in that end's colour."""
    low, high = gauge(np.array([np.nanmin(everything), np.nanmax(everything)]))
    places, beyond = gauge(drawn), gauge(source)
    return np.asarray(((places <= low + 1) & (beyond < low)) | ((places >= high - 1) & (beyond > high)))


def _differences(name: str, series: Series, fit: CellFit, wrong: Array) -> list[Difference]:
    listed = []
    for at in np.flatnonzero(wrong):
        cell, drawn = int(fit.cells[at]), fit.drawn[at]
        place = ", ".join(f"{part:.6g}" if isinstance(part, float) else str(part) for part in series.points[cell])
        x, y = series.pixels[cell].round(1).tolist() if len(series.pixels) else (None, None)
        numbers = significant(drawn), significant(fit.source[at], 10), significant(fit.gauge.margin(drawn), 2)
        listed.append(Difference(name, "value", place, *numbers, None if x is None or y is None else (x, y)))
    return listed


def _link(name: str, fit: CellFit, links: Links) -> Link:
    by: Literal["option", "name", "values"] = "option" if links.y else "name" if fit.named else "values"
    x, counts = " and ".join(key.column.name for key in fit.keys), (len(fit.cells), fit.agreeing, len(fit.cells))
    factor, offset = fit.conversion.factor, fit.conversion.offset
    return Link(
        name, x, fit.z.name, {}, links.aggregate, factor, by, *counts, "neutral", 0, "neutral", 0, offset=offset
    )


def judge_heat_map(chart: Chart, series: Series, sheets: list[Sheet], links: Links, evidence: Evidence) -> None:
    axis, trust = chart.z_axis or Axis(None, "linear"), Trust(chart)
    name = series.name or axis.label or series_name(series, chart.series.index(series) + 1)
    if not (fit := best_cell_fit(chart, series, sheets, links)):
        evidence.doubts.append("No columns of the source hold the heat map's rows, columns and values.")
        return
    if fit.repeated:
        evidence.doubts.append("The source has several rows for one cell of the heat map; add --where or --aggregate.")
        return
    evidence.links.append(_link(name, fit, links))
    wrong = fit.distances > FAR
    unless = trust.values(series) or trust.axis("z")
    placed = all(
        chosen or key.slots is not None or units.label_likeness(own.label, key.column.name)
        for key, own, chosen in zip(fit.keys, (chart.x_axis, chart.y_axis), (links.x, links.group), strict=True)
    )
    if fit.share < LIKELY and not (placed and (fit.named or links.y)):
        unless = unless or "its link to the source's columns is loose (confirm it with --x, --group and --y)"
    if _saturated(fit.gauge, np.array(series.z, float), fit.drawn, fit.source)[wrong].all():
        unless = unless or "the colour bar may end short of the source's values"
    said = f"{name!r} differs from the source in {wrong.sum():,} of {len(wrong):,} cells"
    report(series.name, said, _differences(name, series, fit, wrong), unless, evidence)
    if not wrong.any() and (fit.distances > 1).mean() > NEAR_MISSES:
        evidence.doubts.append(f"{name!r} is too near the source to call wrong, and too far to confirm.")
    if fit.unmatched and not links.where:
        evidence.doubts.append(f"The source has no value for {fit.unmatched:,} of the heat map's cells.")
    elif fit.agreeing < FEWEST and not wrong.any():
        evidence.doubts.append("Too few of the heat map's cells could be compared with the source.")
    if not links.y and (doubt := other_quantity([axis.label], fit.z, chart.title)):
        evidence.doubts.append(doubt)
    judge_conversion(series.name, f"The values of {name!r}", fit.conversion, "--factor", trust.axis("z"), evidence)
    for key in fit.keys:
        subject = f"The positions in {key.column.name!r}"
        judge_conversion(None, subject, key.conversion, "--x-factor", trust.values(series), evidence)


def judge_marker_colours(case: Case, fit: Fit, evidence: Evidence) -> None:
    series, axis, name = fit.drawn.series, case.chart.z_axis, fit.drawn.name
    if not series.z or axis is None:
        return
    everything, ours = np.array(series.z, float), units.axis_unit(axis)
    drawn, gauge, options = fit.drawn_at(everything), colour_gauge(axis, everything), []
    for column in case.linking.search.values if not fit.candidate.aggregate else ():
        source = conversions(ours, units.unit_in(column.name))[0](fit.stored_at(column))
        wrong, named = abs(gauge(drawn) - gauge(source)) > FAR, units.label_likeness(axis.label, column.name)
        if named or (column is not fit.candidate.y and wrong.mean() < HALF):
            options.append((named, -wrong.sum(), source, wrong))
    if not options:
        evidence.doubts.append(f"No column of the source has the values that the colours of {name!r} stand for.")
        return
    *_, source, wrong = max(options, key=lambda option: option[:2])
    placed = differences(case, fit, "colour", fit.agreement.drawn, fit.agreement.drawn, wrong)
    listed = [
        replace(one, drawn=significant(own), source=float(stored), margin=significant(gauge.margin(own), 2))
        for one, own, stored in zip(placed, drawn[wrong], source[wrong], strict=True)
    ]
    unless = link_doubt(case, fit) or case.trust.values(series) or case.trust.axis("z")
    if _saturated(gauge, everything, drawn, source)[wrong].all():
        unless = unless or "the colour bar may end short of the source's values"
    report(series.name, f"The colours of {name!r} differ from the source", listed, unless, evidence)
