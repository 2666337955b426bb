"""Gives markers that are coloured by value their `z`."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box, sample
from vizextract.model.chart import PER_POINT, Chart, Series
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.cells.colour_bar import VAGUE, ColourBar
from vizextract.relations.trend import relation_of, spearman

ON_BAR = 0.6  # the share of a series' markers that must have a colour of the bar
VARIED = 0.15  # the share of the bar that all those markers must spread over
MOST_VAGUE = 0.1  # of the markers
# These say that series are hard to tell apart, which does not matter once they are one.
_ABOUT_GROUPING = {
    "mixed",
    "alike",
    "confusable",
    "crowd",
    "unlisted",
    "off_color",
    "doubled",
    "uneven",
    "unaligned",
    "few",
    "odd_one",
}


def _fills(image: Array, series: Series) -> Array:
    near = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
    return np.asarray(np.median(sample(image, series.pixels[:, None] + near), axis=1))


def _as_one(parts: list[Series]) -> Series:
    """Series that were told apart by their colours alone, in order from the left."""
    pixels = np.vstack([one.pixels for one in parts])
    order = np.argsort(pixels[:, 0], kind="stable")
    lists = {}
    for name in ("points", *PER_POINT):
        if any(getattr(one, name) for one in parts):
            entries = [entry for one in parts for entry in getattr(one, name) or [None] * len(one.pixels)]
            lists[name] = tuple(entries[index] for index in order)
    doubts = {doubt.code: doubt for one in parts for doubt in one.doubts if doubt.code not in _ABOUT_GROUPING}
    whole = replace(parts[0], pixels=pixels[order], doubts=tuple(doubts.values()), **lists)  # type: ignore[arg-type]
    if len(parts) == 1:
        return whole
    numeric = all(isinstance(x, float) for x, _ in whole.points)
    x = np.array([x for x, _ in whole.points]) if numeric else whole.pixels[:, 0]
    rho = spearman(x, np.array([y for _, y in whole.points]))
    return replace(
        whole, spearman=round(rho, 3), relation=relation_of(rho), confidence=min(one.confidence for one in parts)
    )


def with_colour_values(chart: Chart, image: Array, bar: ColourBar) -> Chart:
    """The chart with its markers' values, where their colours are the bar's. Series with a name stay apart."""
    marked = [one for one in chart.series if one.mark in ("scatter", "line+marker") and one.points]
    coloured = [one for one in marked if bar.lookup(_fills(image, one)).on_ramp.mean() > ON_BAR]
    places = [bar.lookup(_fills(image, one)).pixels for one in coloured]
    if not coloured or np.ptp(np.concatenate(places)) < VARIED * np.ptp(bar.ends):
        return chart
    loose = [one for one in coloured if one.name is None and one.mark == "scatter" and one.axis == "y"]
    groups = [[one] for one in coloured if one not in loose] + [loose] * bool(loose)
    series = []
    for one in map(_as_one, groups):
        found = bar.lookup(_fills(image, one))
        cases = (
            (~found.on_ramp, 0.0, "off_ramp", "have a colour that is not on the colour bar, so they have no value"),
            (found.spread > VAGUE, MOST_VAGUE, "vague_color", "have a colour that stands for a wide range of values"),
        )
        doubts = [
            Doubt(code, f"{chosen.sum()} of its markers {clause}", box=Box.around(one.pixels[chosen]).grown(5))
            for chosen, most, code, clause in cases
            if chosen.mean() > most
        ]
        series.append(
            replace(one, z=tuple(bar.numbers(found)) if bar.fit.scale else None, doubts=(*one.doubts, *doubts))
        )
    series += [one for one in chart.series if one not in coloured]
    own = (*chart.own_doubts, *bar.doubts)
    series = [replace(one, status="review" if own or one.doubts else "verified") for one in series]
    chart = replace(chart, series=tuple(series), own_doubts=own, z_axis=bar.axis)
    return replace(chart, status="review" if chart.doubts else "verified")
