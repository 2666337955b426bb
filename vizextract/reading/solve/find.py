"""From a panel's pixels to its series."""

from dataclasses import replace

import numpy as np

from vizextract.inputs.picture import Picture
from vizextract.model.doubts import Doubt
from vizextract.model.hints import MARKS_OF, Hints
from vizextract.networks import Models
from vizextract.reading.kinds.bars.bar_chart import bar_chart
from vizextract.reading.kinds.error_bars import measure_error_bars
from vizextract.reading.kinds.points.point_chart import point_chart
from vizextract.reading.layout.panel import Panel
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.prior import Prior
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import look_at
from vizextract.reading.vector.vector_ends import with_exact_ends


def _as_many_as_given(tracks: list[Track], count: int | None) -> list[Track]:
    """The user's number of series: the largest ones, with guides promoted where there are too few."""
    if count is None:
        return tracks
    ranked = sorted(tracks, key=lambda t: (t.guide, t.entry is None, -np.ptp(t.points, axis=0).max() * t.confidence))
    kept = [replace(track, guide=False) for track in ranked[:count]]
    for track in kept if len(kept) < count else ():
        track.doubts.append(Doubt("series_count", f"only {len(kept)} of the {count} series were told apart"))
    return kept + [track for track in ranked[count:] if track.guide]


def _as_hinted(tracks: list[Track], prior: Prior) -> list[Track]:
    tracks = _as_many_as_given([replace(track, guide=track.guide and prior.guides) for track in tracks], prior.count)
    if prior.kind and tracks and not any(track.mark in MARKS_OF[prior.kind] for track in tracks):
        tracks[0].doubts.append(Doubt("other_kind", f"it could not be read as the given kind, {prior.kind}"))
    return tracks


def find_series(picture: Picture, panel: Panel, prior: Prior, models: Models) -> Drawing:
    view = look_at(picture.image, panel, prior, models)
    if view.is_picture:
        return Drawing([], False, view, {})
    drawing = bar_chart(picture.image, view, models) or point_chart(picture, view, models)
    zoom, tracks = float(drawing.view.zoom[int(drawing.horizontal)]), []
    measure_error_bars(drawing.view, wanted := _as_hinted(drawing.tracks, prior), drawing.horizontal)
    for track in wanted:
        track = replace(track.moved(drawing.view.to_image), size=track.size / zoom)
        tracks.append(
            with_exact_ends(track, picture.shapes, panel.area, drawing.horizontal) if picture.shapes else track
        )
    return replace(drawing, tracks=tracks)


def find_all_series(picture: Picture, panels: list[Panel], models: Models, hints: Hints) -> list[Drawing]:
    """A drawing for each panel. One without a legend may use that of the nearest panel which has one."""
    given = Prior(hints.series, kind=hints.kind, guides=hints.guides)
    keyed = {panel: find_series(picture, panel, given, models) for panel in panels if panel.legend}
    donors = [drawing for drawing in keyed.values() if drawing.view.panel.legend]

    def prior(panel: Panel) -> Prior:
        if not donors:
            return given
        donor = min(donors, key=lambda drawing: drawing.view.panel.area.gap(panel.area))
        legend, area = donor.view.panel.legend, donor.view.panel.area
        outside = len(donors) == 1 and not area.contains(legend[0].swatch.centre)
        return replace(given, legend=legend, key=donor.key, outside=outside)

    return [keyed.get(panel) or find_series(picture, panel, prior(panel), models) for panel in panels]
