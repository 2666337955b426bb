"""The stages of reading a picture, in order."""

from dataclasses import dataclass, replace

from vizextract.axes.calibrate import Rulers, calibrate
from vizextract.axes.given import given_areas, with_hints
from vizextract.axes.shared import share_axes
from vizextract.chart import Chart
from vizextract.facets.detect import find_panels
from vizextract.facets.rules import with_exact_ticks
from vizextract.hints import Hints
from vizextract.inputs.picture import Picture
from vizextract.networks import Models
from vizextract.series.find import Drawing, find_all_series
from vizextract.series.naming import name_series
from vizextract.text.captions import Captions, read_captions
from vizextract.text.reader import Engine, Reader
from vizextract.values.digitise import digitise
from vizextract.verify.status import verify


@dataclass(frozen=True)
class Study:
    """One panel as it was seen, in pixels. A second reader may change it before it is concluded."""

    picture: Picture
    drawing: Drawing
    captions: Captions
    rulers: Rulers
    reader: Reader


def study(picture: Picture, models: Models, engine: Engine, hints: Hints) -> list[Study]:
    reader = Reader(picture, models, engine)
    panels = find_panels(picture.image, models, given_areas(picture, hints))
    panels = [with_exact_ticks(panel, picture.shapes) for panel in panels]
    drawings = [drawing for drawing in find_all_series(picture, panels, models, hints.series) if drawing.tracks]
    panels = [drawing.view.panel for drawing in drawings]
    captions = [read_captions(panel, reader, lettered=len(panels) > 1 or bool(picture.caption)) for panel in panels]
    rulers = [calibrate(panel, own, reader) for panel, own in zip(panels, captions, strict=True)]
    rulers = share_axes([panel.area for panel in panels], rulers)
    for drawing in drawings:
        name_series(picture.image, drawing.view, drawing.tracks, reader)
    return [
        Study(picture, drawing, words, with_hints(axes, hints, picture, drawing.view.panel, drawing.flat), reader)
        for drawing, words, axes in zip(drawings, captions, rulers, strict=True)
    ]


def conclude(seen: Study, models: Models) -> Chart:
    drawing = replace(seen.drawing, tracks=[replace(track, doubts=[*track.doubts]) for track in seen.drawing.tracks])
    chart = digitise(seen.picture, seen.captions, seen.rulers, drawing, seen.reader, models)
    return verify(chart, seen.rulers, drawing, seen.reader, models)
