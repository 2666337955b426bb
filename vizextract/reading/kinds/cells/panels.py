"""Finds a picture's colour bars, and which of its panels are heat maps."""

from dataclasses import replace

import cv2
import numpy as np

from vizextract.geometry import Array, Box, opened, resized
from vizextract.model.chart import Chart
from vizextract.model.doubts import Doubt
from vizextract.model.hints import Hints
from vizextract.reading.axes.calibrate import calibrate
from vizextract.reading.axes.given import with_hints
from vizextract.reading.axes.shared import share_axes
from vizextract.reading.kinds.cells.colour_bar import ColourBar, bare_bar
from vizextract.reading.kinds.cells.edges import INK, map_area
from vizextract.reading.kinds.cells.heat_map import read_heat_map
from vizextract.reading.kinds.cells.scale import read_bar, without_bars
from vizextract.reading.kinds.cells.strips import exact_strip, find_strips
from vizextract.reading.kinds.grounds import Sheet, differences, overlap
from vizextract.reading.layout.detect import find_panels, find_text
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.layout.regions import Region
from vizextract.reading.text.captions import read_captions

FILLED = 0.3  # the share of a heat map that has colours of its bar other than its commonest one
PROBES = 60  # places each way at which that is measured
SAME_COLOR = 6  # levels
SEARCH_SIDE = 400  # pixels of the image in which masses of a bar's colours are looked for
RECTANGULAR = 0.85  # the share of its box that such a mass fills; a disc fills 0.79
SMALLEST_MAP = 0.3  # a map's shorter side over its bar's length
SAME_AREA = 0.93  # the share of a mass that a plot area must cover to be its map
UNUSUAL_SIDE = 4.0  # a colour bar on the left of a plot area counts as so much further off
MARGIN = 0.15  # of a plot area's width: the part on the right that may be a colour bar taken in by mistake
RIVAL = 1.5  # a second bar that is no more than so many times further off may be the map's too
WHICH_BAR = Doubt("which_axis", "is one of two that the map may belong to")


def _fills(image: Array, area: Box, bar: ColourBar) -> bool:
    """Whether an area is covered with the bar's colours."""
    part = image[area.slices]
    part = np.ascontiguousarray(part[:: len(part) // PROBES + 1, :: part.shape[1] // PROBES + 1])
    if not part.size:
        return False
    on_ramp = bar.lookup(part).on_ramp
    usual = differences(part, np.median(part, axis=(0, 1))) < SAME_COLOR
    return bool((on_ramp & ~usual).mean() > FILLED and (on_ramp | usual).mean() > 2 * FILLED)


def _masses(sheet: Sheet, bars: list[ColourBar]) -> list[Box]:
    """The rectangles that are filled with a bar's colours."""
    size = np.array(sheet.image.shape[1::-1])
    zoom = min(SEARCH_SIDE / size.max(), 1)
    small = resized(sheet.image, *np.maximum((size * zoom).round().astype(int), 1).tolist())
    solid = opened(differences(small, sheet.paper) > INK, (3, 3))
    for bar in bars:
        solid[Box.around(bar.box.quad * zoom).grown(2).slices] = False
    joined = opened(
        cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)).view(bool), (11, 11)
    )
    stats = cv2.connectedComponentsWithStats(joined.view(np.uint8), connectivity=4)[2][1:]
    boxes = [Box(*np.array([x, y, x + w, y + h]) / zoom) for x, y, w, h, count in stats if count > RECTANGULAR * w * h]
    return [
        box
        for box in boxes
        if any(min(box.width, box.height) > SMALLEST_MAP * bar.length and _fills(sheet.image, box, bar) for bar in bars)
    ]


def _is_bar(area: Box, bar: ColourBar) -> bool:
    """Whether a plot area is only a colour bar with its numbers."""
    return bool(area.contains(bar.box.centre)) and min(area.width, area.height) < SMALLEST_MAP * bar.length


def _with_masses(sheet: Sheet, panels: list[Panel], bars: list[ColourBar]) -> list[Panel]:
    """The panels again, where the network has missed a map or a part of one, or taken a bar for a plot."""
    maps = [
        panel.area
        for panel in panels
        if any(_fills(sheet.image, panel.area, bar) and not _in_a_plot(bar, [panel]) for bar in bars)
    ]
    masses = [
        mass for mass in _masses(sheet, bars) if all(overlap(mass, mass.clipped(area)) < SAME_AREA for area in maps)
    ]
    kept = [
        area
        for area in (panel.area for panel in panels)
        if not any(mass.contains(area.centre) or overlap(mass, area) > 0.5 for mass in masses)
        and not any(_is_bar(area, bar) for bar in bars)
    ]
    masses = [mass for mass in masses if not any(area.contains(mass.centre) for area in kept)]
    changed = masses or 0 < len(kept) < len(panels)
    return find_panels(sheet.image, sheet.models, kept + masses) if changed else panels


def _bare_bars(sheet: Sheet, regions: list[Region]) -> list[ColourBar]:
    """The network also finds bars that touch something, or lie on another ground than the paper."""
    boxes: list[Box] = []
    for rough in (*find_strips(sheet.image, sheet.paper), *(box for kind, box in regions if kind == "colour bar")):
        if not any(overlap(rough, box) > 0 for box in boxes) and (box := exact_strip(sheet.image, rough)):
            boxes.append(box)
    return [bare_bar(sheet.image, box) for box in boxes]


def _in_a_plot(bar: ColourBar, panels: list[Panel]) -> bool:
    """A bar chart's shaded bar stands in the plot area, beside the axis' numbers."""
    inner = (panel.area._replace(right=panel.area.right - MARGIN * panel.area.width) for panel in panels)
    return any(area.contains(bar.box.centre) for area in inner)


def _merit(bar: ColourBar) -> tuple[bool, int]:
    return (not bar.doubts, bar.fit.scale.agreeing if bar.fit.scale else 0)


def _numbered(bars: list[ColourBar], panels: list[Panel], sheet: Sheet) -> list[ColourBar]:
    """The bars with labels of their own. Where those are unclear, they are looked for again without the bars."""
    texts = [text for panel in panels for text in panel.texts]
    numbers = [text.box for text in texts if text.role == Role.Z_TICK]
    bars = [
        bar for bar in bars if not _in_a_plot(bar, panels) or any(bar.box.gap(box) < 2 * box.height for box in numbers)
    ]
    if not (bars and panels):
        return []
    plain = without_bars(sheet, bars)
    bars = [read_bar(bar, sheet.image, texts, panels[0], plain.reader) for bar in bars]
    if any(bar.doubts for bar in bars):
        texts, _ = find_text(plain.image, sheet.models)
        bars = [max(bar, read_bar(bar, sheet.image, texts, panels[0], plain.reader), key=_merit) for bar in bars]
    return [bar for bar in bars if len(bar.fit.ticks) > 1]


def _short_of(panel: Panel, bars: list[ColourBar]) -> Panel:
    """The panel without a bar on the right that its area has taken in, which would pass for a bar chart's."""
    area = panel.area
    for bar in bars:
        if area.contains(bar.box.centre) and not _in_a_plot(bar, [panel]):
            area = area._replace(right=min(area.right, bar.box.left - bar.box.width / 2))
    return panel if area == panel.area else replace(panel, area=area)


def _distance(bar: ColourBar, area: Box) -> float:
    return (area.gap(bar.box) + 1) * (UNUSUAL_SIDE if bar.box.right < area.left else 1)


def _chosen(bars: list[ColourBar], area: Box) -> ColourBar | None:
    """The nearest bar, with a doubt where another with other numbers is about as near."""
    if not bars:
        return None
    first, *rest = sorted(bars, key=lambda bar: _distance(bar, area))
    texts = [tick.text for tick in first.fit.ticks]
    rivals = [bar for bar in rest if [tick.text for tick in bar.fit.ticks] != texts]
    if first.fit.scale and rivals and _distance(rivals[0], area) < RIVAL * _distance(first, area):
        scale = replace(first.fit.scale, doubts=(*first.fit.scale.doubts, WHICH_BAR))
        return replace(first, fit=replace(first.fit, scale=scale))
    return first


def _read_maps(sheet: Sheet, maps: dict[Panel, ColourBar | None], panels: list[Panel], hints: Hints) -> list[Chart]:
    figure = [line for panel in panels for line in panel.texts if len(panels) > 1]
    captions = [read_captions(panel, sheet.reader, figure) for panel in maps]
    fits = [calibrate(panel, words, sheet.reader) for panel, words in zip(maps, captions, strict=True)]
    shared = share_axes(sheet.image, list(maps), fits)
    hinted = [with_hints(axes, hints, sheet.picture, panel, False) for panel, axes in zip(maps, shared, strict=True)]
    return [
        read_heat_map(sheet, panel, words, axes, maps[panel])
        for panel, words, axes in zip(maps, captions, hinted, strict=True)
        if hints.kind
        or any(fit.scale or len(fit.ticks) > 1 for fit in (axes.across, axes.upright))  # else a micrograph
    ]


def read_heat_maps(
    sheet: Sheet, panels: list[Panel], regions: list[Region], hints: Hints
) -> tuple[list[Chart], dict[Panel, ColourBar | None]]:
    """The heat maps; and the other panels, without the text of colour bars, each with the bar that is nearest."""
    bars, found = _bare_bars(sheet, regions), panels
    if bars and hints.kind in (None, "heatmap") and not (hints.area or hints.calibration):
        panels = _with_masses(sheet, panels, bars)
    bars = _numbered(bars, panels, sheet)
    if not bars:
        panels = found
    taken, maps, rest = [line.box for bar in bars for line in bar.lines], {}, {}
    for panel in panels:
        if any(_is_bar(panel.area, bar) for bar in bars):
            continue
        texts = [text for text in panel.texts if not any(box.contains(text.box.centre) for box in taken)]
        panel = replace(panel, texts=tuple(texts))
        own = [bar for bar in bars if _fills(sheet.image, panel.area, bar)]
        mapped = any(kind == "heat map" and overlap(box, panel.area) > 0.5 for kind, box in regions)
        if hints.kind == "heatmap" or (hints.kind is None and (own or mapped)):
            area = (
                panel.area if hints.area else map_area(sheet.image, panel.area, sheet.paper, [bar.box for bar in bars])
            )
            area = Box(*np.round(area).tolist()).clipped(Box(0, 0, *sheet.image.shape[1::-1]))
            maps[replace(panel, area=area)] = _chosen(own or bars, area)
        else:
            rest[panel if hints.area else _short_of(panel, bars)] = _chosen(bars, panel.area)
    return _read_maps(sheet, maps, panels, hints), rest
