"""Gives markers that are coloured by value their `z`."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from vizextract.geometry import Array, Box, opened, sample
from vizextract.model.chart import PER_POINT, Chart, Series
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of
from vizextract.reading.kinds.cells.colour_bar import OFF_RAMP, VAGUE, VAGUE_COLOR, ColourBar
from vizextract.reading.kinds.grounds import differences
from vizextract.relations.trend import relation_of, spearman

ON_BAR = 0.6  # the share of a series' markers that must have a colour of the bar
VARIED = 0.15  # the share of the bar that all those markers must spread over
INK = 15  # levels from the plot's background to a marker
SMALLEST = 4  # pixels across one
SAME_SIZE = 1.4  # the most by which markers differ in area
MOST_VAGUE = 0.1  # of the markers
# These say that series are hard to tell apart, which does not matter once they are one.
_ABOUT_GROUPING = (
    "mixed alike confusable crowd unlisted off_color doubled uneven unaligned few odd_one many_series".split()
)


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


def _lost(image: Array, chart: Chart, series: Series, bar: ColourBar) -> Array:
    """The centres of patches of a marker's size and the bar's colours that no series has.

    Grouping by colour drops a marker that is the only one of its shade.
    """
    area = chart.layout.area
    part = image[area.slices]
    solid = opened(differences(part, np.median(part[::8, ::8], axis=(0, 1))) > INK, (SMALLEST,) * 2)
    _, labels, stats, centres = cv2.connectedComponentsWithStats(solid.view(np.uint8))
    corner = np.array([area.slices[1].start, area.slices[0].start])
    own, sizes = sample(labels, series.pixels - corner), stats[:, 4]
    if not own.any():
        return np.empty((0, 2))
    alike = abs(np.log(sizes.clip(1) / np.median(sizes[own[own > 0]]))) < np.log(SAME_SIZE)
    alike &= abs(np.log(stats[:, 2].clip(1) / stats[:, 3].clip(1))) < np.log(SAME_SIZE)
    alike[[0, *sample(labels, np.vstack([one.pixels for one in chart.series]) - corner)]] = False
    places = centres[alike] + corner + 0.5
    return np.asarray(places[bar.lookup(sample(image, places)).on_ramp])


def _with_lost(image: Array, chart: Chart, parts: list[Series], bar: ColourBar) -> list[Series]:
    places = _lost(image, chart, _as_one(parts), bar)
    x, y = scale_of(chart.x_axis), scale_of(chart.y_axis)
    if not (len(places) and isinstance(x, Scale) and isinstance(y, Scale)):
        return parts
    points = zip(map(x.written, x.values(places[:, 0])), map(y.number, y.values(places[:, 1])), strict=True)
    blank: dict[str, Any] = dict.fromkeys(PER_POINT)
    return [*parts, replace(parts[0], points=tuple(points), pixels=places, doubts=(), **blank)]


def with_colour_values(chart: Chart, image: Array, bar: ColourBar) -> Chart:
    """The chart with its markers' values, where their colours are the bar's. Series with a name stay apart."""
    marked = [one for one in chart.series if one.mark in ("scatter", "line+marker") and one.points]
    coloured = [one for one in marked if bar.lookup(_fills(image, one)).on_ramp.mean() > ON_BAR]
    places = [bar.lookup(_fills(image, one)).pixels for one in coloured]
    if not coloured or np.ptp(np.concatenate(places)) < VARIED * bar.length:
        return chart
    loose = [one for one in coloured if one.name is None and one.mark == "scatter" and one.axis == "y"]
    groups = [[one] for one in coloured if one not in loose] + ([_with_lost(image, chart, loose, bar)] if loose else [])
    series = []
    for one in map(_as_one, groups):
        found = bar.lookup(_fills(image, one))
        doubts = [
            replace(
                doubt,
                message=f"{chosen.sum()} of its markers {doubt.message}",
                box=Box.around(one.pixels[chosen]).grown(5),
            )
            for chosen, most, doubt in ((~found.on_ramp, 0, OFF_RAMP), (found.spread > VAGUE, MOST_VAGUE, VAGUE_COLOR))
            if chosen.mean() > most
        ]
        z = (
            tuple(None if np.isnan(value) else value for value in bar.numbers(found).tolist())
            if bar.fit.scale
            else None
        )
        series.append(replace(one, z=z, doubts=(*one.doubts, *doubts)))
    series += [one for one in chart.series if one not in coloured]
    own = (*(doubt for doubt in chart.own_doubts if doubt.code not in _ABOUT_GROUPING), *bar.doubts)
    series = [replace(one, status="review" if own or one.doubts else "verified") for one in series]
    chart = replace(chart, series=tuple(series), own_doubts=own, z_axis=bar.axis)
    return replace(chart, status="review" if chart.doubts else "verified")
