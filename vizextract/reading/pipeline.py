"""The stages of reading a picture, in order."""

import logging
from dataclasses import dataclass, replace

from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart
from vizextract.model.hints import Hints
from vizextract.networks import Models
from vizextract.reading.axes.calibrate import AxisFits, calibrate
from vizextract.reading.axes.given import given_areas, with_hints
from vizextract.reading.axes.origin import crossed_area
from vizextract.reading.axes.shared import share_axes
from vizextract.reading.axes.touching import split_area
from vizextract.reading.captioned import name_from_caption, with_caption_facts
from vizextract.reading.kinds.cells.colour_bar import ColourBar
from vizextract.reading.kinds.cells.markers import with_colour_values
from vizextract.reading.kinds.grounds import Sheet
from vizextract.reading.kinds.lines.at_risk import read_at_risk
from vizextract.reading.kinds.naming import name_series
from vizextract.reading.kinds.whole import Wholes, may_hold_wholes, read_wholes
from vizextract.reading.layout.detect import find_layout, find_panels
from vizextract.reading.layout.panel import Panel
from vizextract.reading.layout.regions import Region
from vizextract.reading.layout.rules import with_exact_ticks
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.solve.find import find_all_series
from vizextract.reading.text.captions import Captions, read_captions
from vizextract.reading.text.reader import Engine, Reader
from vizextract.reading.values.digitise import digitise
from vizextract.reading.values.estimates import with_printed_estimates
from vizextract.reading.verify.objects import verify_objects
from vizextract.reading.verify.status import verify

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PanelReading:
    """One panel as it was seen, in pixels. A second reader may change it before it is concluded."""

    picture: Picture
    drawing: Drawing
    captions: Captions
    fits: AxisFits
    reader: Reader
    colour_bar: ColourBar | None = None


def _panels(picture: Picture, reader: Reader, models: Models, hints: Hints) -> tuple[list[Panel], list[Region]]:
    given = given_areas(picture, hints)
    panels, regions = find_layout(picture.image, models, given)
    if not given and (crossed := crossed_area(panels, reader)):
        panels = find_panels(picture.image, models, [crossed])
    elif not given and len(areas := [area for panel in panels for area in split_area(panel, reader)]) > len(panels):
        panels = find_panels(picture.image, models, areas)
    return [with_exact_ticks(panel, picture.shapes) for panel in panels], regions


def _has_axes(own: AxisFits, shared: AxisFits) -> bool:
    """A photograph or a diagram may pass for a plot area, but nothing is written along it."""
    written = any(fit.label or len(fit.ticks) > 1 for fit in (own.across, own.upright))
    confirmed = shared.upright.scale and not shared.upright.scale.doubts  # a facet whose x labels are not drawn
    return written or bool(confirmed or (shared.across.ticks and shared.upright.ticks))


def calibrated(picture: Picture, drawings: list[Drawing], reader: Reader, hints: Hints) -> list[PanelReading]:
    drawings = [drawing for drawing in drawings if drawing.tracks and picture.owns(drawing.view.panel.area)]
    studies = []
    panels = [drawing.view.panel for drawing in drawings]
    figure = [line for panel in panels for line in panel.texts if len(panels) > 1]
    captions = [read_captions(panel, reader, figure) for panel in panels]
    fits = [calibrate(panel, own, reader) for panel, own in zip(panels, captions, strict=True)]
    shared = share_axes(picture.image, panels, fits)
    for drawing, words, own, axes in zip(drawings, captions, fits, shared, strict=True):
        hinted = with_hints(axes, hints, picture, drawing.view.panel, drawing.horizontal)
        if _has_axes(own, axes) or hinted != axes or (len(drawings) == 1 and picture.page is None):
            studies.append(PanelReading(picture, drawing, words, hinted, reader))
    return studies


def _from_pixels(picture: Picture, models: Models, engine: Engine, hints: Hints) -> tuple[Wholes, list[PanelReading]]:
    reader = Reader(picture, models, engine)
    wholes = read_wholes(Sheet(picture, models, engine), *_panels(picture, reader, models, hints), hints)
    log.info("layout: %d plot area(s), and %d chart(s) read as a whole", len(wholes.panels), len(wholes.charts))
    drawings = find_all_series(picture.image, wholes.panels, reader, models, hints)
    studies = calibrated(picture, drawings, reader, hints)
    for seen in studies:
        name_series(picture.image, seen.drawing.view, seen.drawing.tracks, reader)
        read_at_risk(seen.drawing, seen.fits.across, reader)
    return wholes, studies


def _from_document(picture: Picture, models: Models, engine: Engine, hints: Hints) -> tuple[Wholes, list[PanelReading]]:
    """A document's objects come first. The networks read only the panels that those do not settle."""
    from vizextract.reading.vector.choice import from_objects, has_gradient, with_others

    drawings, reader, whole = from_objects(picture, models, engine, hints)
    exact = calibrated(picture, drawings, reader, hints)
    log.info("objects: %d chart(s); %s", len(exact), "nothing is left over" if whole else "the networks look too")
    if whole and not (has_gradient(picture) and may_hold_wholes(picture.image)):
        return Wholes([], [], {}), exact
    wholes, others = _from_pixels(picture, models, engine, hints)
    exact = [seen for seen in exact if not wholes.covers(seen.drawing.view.panel)]
    return wholes, with_others(exact, [] if whole else others, lambda seen: seen.drawing.view.panel.area)


def survey(picture: Picture, models: Models, engine: Engine, hints: Hints) -> tuple[list[Chart], list[PanelReading]]:
    """The charts that are read as a whole, such as pies and heat maps, and the other panels as they were seen."""
    wholes, studies = (_from_document if picture.shapes else _from_pixels)(picture, models, engine, hints)
    return wholes.charts, [replace(seen, colour_bar=wholes.bar_of(seen.drawing.view.panel)) for seen in studies]


def study(picture: Picture, models: Models, engine: Engine, hints: Hints) -> list[PanelReading]:
    return survey(picture, models, engine, hints)[1]


def conclude(seen: PanelReading, models: Models) -> Chart:
    drawing = replace(seen.drawing, tracks=[replace(track, doubts=[*track.doubts]) for track in seen.drawing.tracks])
    if caption := seen.picture.caption:
        name_from_caption(drawing.tracks, caption, seen.captions.letter, seen.picture.image, models)
    chart = with_caption_facts(digitise(seen.picture, seen.captions, seen.fits, drawing, seen.reader, models))
    if drawing.ledger is not None:
        chart = verify_objects(chart, drawing, seen.reader)
    else:
        chart = with_printed_estimates(chart, drawing.view.panel, seen.reader)
        chart = verify(chart, seen.fits, drawing, seen.reader, models)
    log.info("axes: x is %s, and y is %s", chart.x_axis.scale or "unread", chart.y_axis.scale or "unread")
    log.info("series: %s", ", ".join(f"{one.mark} of {len(one.pixels)} points" for one in chart.series))
    log.info("status: %s %s", chart.status, " ".join(dict.fromkeys(doubt.code for doubt in chart.doubts)))
    return with_colour_values(chart, seen.picture.image, seen.colour_bar) if seen.colour_bar else chart
