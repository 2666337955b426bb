"""Takes from a picture the charts that are read as a whole, and leaves the panels that hold ordinary marks."""

from dataclasses import dataclass

from vizextract.geometry import Array, Box
from vizextract.model.chart import Chart
from vizextract.model.hints import Hints
from vizextract.reading.kinds.cells.colour_bar import ColourBar
from vizextract.reading.kinds.cells.panels import read_heat_maps
from vizextract.reading.kinds.cells.strips import find_strips
from vizextract.reading.kinds.grounds import Sheet, paper_of
from vizextract.reading.kinds.unreadable import unreadable_charts
from vizextract.reading.kinds.wedges.pie_chart import read_pies
from vizextract.reading.kinds.wedges.propose import POOR, find_pies
from vizextract.reading.layout.panel import Panel
from vizextract.reading.layout.regions import Region

LARGER = 2.0  # a plot area so many times a pie's size is a chart that holds the pie as an inset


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


def may_hold_wholes(image: Array) -> bool:
    """A quick look for a pie or a colour bar."""
    paper = paper_of(image)
    return bool(find_strips(image, paper)) or any(fit.misfit < POOR for fit in find_pies(image, paper))


def read_wholes(sheet: Sheet, panels: list[Panel], regions: list[Region], hints: Hints) -> Wholes:
    charts, rest = read_heat_maps(sheet, panels, regions, hints)
    maps = [chart.layout.area for chart in charts]
    if hints.kind == "pie" or not (hints.kind or hints.area or hints.calibration):
        everywhere = Box(0, 0, *sheet.image.shape[1::-1])
        expected = [everywhere] if hints.kind else [box for kind, box in regions if kind == "pie"]
        pies = read_pies(sheet, maps + [panel.area for panel in rest], expected)
        charts += [pie for pie in pies if not any(area.contains(pie.layout.area.centre) for area in maps)]
    if not (hints.area or hints.calibration) and hints.kind in (None, "pie"):
        charts += unreadable_charts(sheet.picture, regions, [chart.layout.area for chart in charts])
    found = Wholes(charts, list(rest), {panel.area: bar for panel, bar in rest.items() if bar})
    owned = [chart for chart in charts if sheet.picture.owns(chart.layout.area)]
    return Wholes(owned, [panel for panel in rest if not found.covers(panel)], found.bars)
