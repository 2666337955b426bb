"""Takes from a picture the charts that are read as a whole, and leaves the panels that hold ordinary marks."""

from dataclasses import dataclass, replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart
from vizextract.model.hints import Hints
from vizextract.networks import Models
from vizextract.reading.axes.calibrate import calibrate
from vizextract.reading.axes.given import with_hints
from vizextract.reading.axes.shared import share_axes
from vizextract.reading.kinds.cells.colour_bar import ColourBar, read_bar
from vizextract.reading.kinds.cells.grid import map_area
from vizextract.reading.kinds.cells.heat_map import read_heat_map
from vizextract.reading.kinds.cells.strips import exact_strip, find_strips
from vizextract.reading.kinds.grounds import differences, paper_of
from vizextract.reading.kinds.wedges.pie_chart import read_pies
from vizextract.reading.kinds.wedges.propose import POOR, find_pies
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.text.captions import read_captions
from vizextract.reading.text.reader import Engine, Reader

FILLED = 0.3  # the share of a heat map that has colours of its bar other than its commonest one
PROBES = 60  # places each way at which that is measured
SAME_COLOR = 6  # levels
LARGER = 2.0  # a plot area so many times a pie's size is a chart that holds the pie as an inset
UNUSUAL_SIDE = 4.0  # a colour bar on the left of a plot area counts as so much further off


@dataclass(frozen=True)
class Wholes:
    """`panels` are those that are left, and `bars` holds the colour bar of each that has one, by its area."""

    charts: list[Chart]
    panels: list[Panel]
    bars: dict[Box, ColourBar]

    def covers(self, panel: Panel) -> bool:
        """Whether a panel is only a part of one of the charts, or a colour bar."""
        area = panel.area
        taken = (
            own.contains(area.centre) and area.width * area.height < LARGER**2 * own.width * own.height
            for own in (*(chart.layout.area for chart in self.charts), *(bar.box for bar in self.bars.values()))
        )
        return any(taken)

    def bar_of(self, panel: Panel) -> ColourBar | None:
        return next((bar for area, bar in self.bars.items() if area.contains(panel.area.centre)), None)


def _colour_bars(panels: list[Panel], paper: Array, reader: Reader) -> list[ColourBar]:
    """Strips with numbers of their own. A bar chart's shaded bar is in the plot area, beside the axis' numbers."""
    texts, bars = [text for panel in panels for text in panel.texts], []
    for box in filter(None, (exact_strip(reader.image, rough) for rough in find_strips(reader.image, paper))):
        bar = read_bar(box, texts, panels[0], reader)
        inside = any(p.area.contains(box.centre) and box.right < p.area.left + 0.85 * p.area.width for p in panels)
        if len(bar.fit.ticks) > 1 and (not inside or any(line.role == Role.Z_TICK for line in bar.lines)):
            bars.append(bar)
    return bars


def _distance(bar: ColourBar, area: Box) -> float:
    return (area.gap(bar.box) + 1) * (UNUSUAL_SIDE if bar.box.right < area.left else 1)


def _fills(image: Array, area: Box, bar: ColourBar) -> bool:
    """Whether an area is covered with the bar's colours."""
    part = image[area.slices]
    part = np.ascontiguousarray(part[:: len(part) // PROBES + 1, :: part.shape[1] // PROBES + 1])
    if not part.size:
        return False
    on_ramp = bar.lookup(part).on_ramp
    usual = differences(part, np.median(part, axis=(0, 1))) < SAME_COLOR
    return bool((on_ramp & ~usual).mean() > FILLED and (on_ramp | usual).mean() > 2 * FILLED)


def _without(panel: Panel, bars: list[ColourBar]) -> Panel:
    taken = {line for bar in bars for line in bar.lines}
    return replace(panel, texts=tuple(text for text in panel.texts if text not in taken))


def _heat_maps(picture: Picture, panels: list[Panel], models: Models, engine: Engine, hints: Hints) -> Wholes:
    reader, paper = Reader(picture, models, engine), paper_of(picture.image)
    bars = _colour_bars(panels, paper, reader) if panels else []
    panels = [_without(p, bars) for p in panels if not any(bar.box.grown(5).contains(p.area.centre) for bar in bars)]
    maps, rest = {}, []
    nearest: dict[Box, ColourBar] = {}
    for panel in panels:
        near = sorted(bars, key=lambda bar: _distance(bar, panel.area))
        own = [bar for bar in near if _fills(picture.image, panel.area, bar)] or near * (hints.kind == "heatmap")
        if own and hints.kind in (None, "heatmap"):
            area = panel.area if hints.area else map_area(picture.image, panel.area, paper, [bar.box for bar in bars])
            maps[replace(panel, area=Box(*np.round(area).tolist()))] = own[0]
        else:
            rest.append(panel)
            nearest |= {panel.area: near[0]} if near else {}
    figure = [line for panel in panels for line in panel.texts if len(panels) > 1]
    captions = [read_captions(panel, reader, figure) for panel in maps]
    fits = share_axes(picture.image, list(maps), [calibrate(*own, reader) for own in zip(maps, captions, strict=True)])
    charts = [
        read_heat_map(picture, panel, words, with_hints(axes, hints, picture, panel, False), bar, paper, models, engine)
        for (panel, bar), words, axes in zip(maps.items(), captions, fits, strict=True)
    ]
    return Wholes(charts, rest, nearest)


def may_hold_wholes(image: Array) -> bool:
    """A quick look for a pie or a colour bar."""
    paper = paper_of(image)
    return bool(find_strips(image, paper)) or any(fit.misfit < POOR for fit in find_pies(image, paper))


def read_wholes(picture: Picture, panels: list[Panel], models: Models, engine: Engine, hints: Hints) -> Wholes:
    found = _heat_maps(picture, panels, models, engine, hints)
    wanted = hints.kind == "pie" or not (hints.kind or hints.area or hints.calibration)
    maps = [chart.layout.area for chart in found.charts]
    pies = read_pies(picture, [panel.area for panel in panels], models, engine) if wanted else []
    pies = [pie for pie in pies if not any(area.contains(pie.layout.area.centre) for area in maps)]
    found = replace(found, charts=found.charts + pies)
    charts = [chart for chart in found.charts if picture.owns(chart.layout.area)]
    return Wholes(charts, [panel for panel in found.panels if not found.covers(panel)], found.bars)
