"""Joins a model's reading with the local one, and puts the outcome through the local check."""

from dataclasses import replace

from vizextract.llm.axes import repair_axes
from vizextract.llm.crossings import uncrossed
from vizextract.llm.forms import Extraction
from vizextract.llm.names import name_tracks
from vizextract.llm.placing import Placing
from vizextract.llm.snapping import Snapped, snap
from vizextract.llm.tracks import left_over, track_of
from vizextract.llm.unanchored import unanchored
from vizextract.model.chart import Chart
from vizextract.model.doubts import Doubt
from vizextract.networks import Models
from vizextract.reading.pipeline import PanelReading, conclude
from vizextract.reading.scene.track import Track
from vizextract.reading.values.remeasure import remeasure


def doubted(chart: Chart, reasons: list[Doubt]) -> Chart:
    """The chart under review, with all its series, if there is any reason."""
    if not reasons:
        return chart
    series = tuple(replace(one, status="review") for one in chart.series)
    placed = (doubt.at(chart.layout.area) for doubt in reasons)
    return replace(chart, status="review", series=series, own_doubts=(*placed, *chart.own_doubts))


def _on_their_axes(chart: Chart, listed: list[tuple[Snapped, Track]], models: Models) -> Chart:
    """A series whose points lie on its marks by the other y axis is read against that one."""
    series, status = list(chart.series), chart.status
    for index, (one, track) in enumerate(listed):
        if one.read.axis != series[index].axis:
            doubt = Doubt("model_only", "its y axis was chosen on the model's word alone")
            track = replace(track, doubts=[*series[index].doubts, doubt])
            series[index], status = remeasure(chart, track, one.read.axis, models), "review"
    return replace(chart, series=tuple(series), status=status)


def merge(seen: PanelReading, local: Chart, read: Extraction, models: Models) -> Chart:
    """The model says which series there are and what the labels say. Numbers are measured wherever a mark was found."""
    fits, reasons = repair_axes(seen, read)
    captions = replace(seen.captions, title=seen.captions.title or read.title or None)
    seen = replace(seen, fits=fits, captions=captions)
    calibrated = conclude(seen, models)
    if calibrated.status == "uncalibrated":
        return unanchored(read, seen.picture, local, models)

    placing = Placing(calibrated, seen.drawing.baseline)
    found = uncrossed(seen.drawing.tracks, [placing.pixels(one) for one in read.series if one.mark == "line"], placing)
    snapped = snap(read.series, found, placing)
    listed = [(one, track) for one in snapped if (track := track_of(one, placing))]
    tracks = [track for _, track in listed] + left_over(found, snapped, placing)
    named = [(track, one.read.name) for one, track in listed if one.read.name]
    name_tracks(named, tracks, seen.drawing.view.panel.legend, seen.reader)
    chart = conclude(replace(seen, drawing=replace(seen.drawing, tracks=tracks)), models)
    if chart.status == "uncalibrated":
        return unanchored(read, seen.picture, local, models)

    if lost := len(snapped) - len(listed):
        reasons.append(
            Doubt(
                "model_disagrees",
                f"The model lists {lost} series with no place on these axes, which it may read differently.",
            )
        )
    landed, count = sum(one.landed for one in snapped), sum(len(one.points) for one in read.series)
    note = f"{landed} of the model's {count} points were snapped to marks found in the image."
    return replace(doubted(_on_their_axes(chart, listed, models), reasons), notes=(*chart.notes, note))
