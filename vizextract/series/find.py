"""From a panel's pixels to its series."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from vizextract.facets.panel import Panel
from vizextract.geometry import Array
from vizextract.networks import Models
from vizextract.series import bars, lines, maps, markers
from vizextract.series.bar_series import bar_tracks
from vizextract.series.error_bars import measure_error_bars
from vizextract.series.joining import join
from vizextract.series.legend import with_whole_legend
from vizextract.series.track import Track
from vizextract.series.view import View, look_at

SMALL_MARKER, GOOD_MARKER, LARGE_MARKER = 6.5, 9.0, 17.0  # pixels of the view
FEWEST_DOTS = 25
WIDEST_BAR = 0.92  # of the plot area; what fills it from side to side is a picture, such as a heat map
FEWEST_BAR_PIXELS = 100
MOSTLY_BARS = 0.15  # of the plot area; so much is worth a try on the facet network's word alone


@dataclass(frozen=True)
class Drawing:
    """What a panel shows, in the image's pixels. `flat` says that its bars are horizontal."""

    tracks: list[Track]
    flat: bool
    view: View

    @property
    def baseline(self) -> float | None:
        """Where most bars start."""
        feet = Counter(foot for t in self.tracks if t.bases is not None for foot in t.bases[:, int(not self.flat)])
        return max(feet, key=feet.__getitem__, default=None)


def _bar_chart(image: Array, view: View, models: Models) -> Drawing | None:
    size = np.array(image.shape[1::-1])
    expected, lying = bars.expected_bars(view, size)
    barred, lined, marked = (
        ((view.masks[kind] > 0.5) & view.plotted).sum() for kind in (maps.BAR, maps.LINE, maps.MARKER)
    )
    wide = (expected > 0.5)[view.plotted].sum()
    agreed = np.sqrt(float(barred) * (wide + 0.1 * barred))  # what both networks call bars
    if agreed < max(lined + marked, FEWEST_BAR_PIXELS) and wide < MOSTLY_BARS * view.plotted.sum():
        return None
    flat = bool(np.average(lying, weights=(expected + view.masks[maps.BAR]) * view.plotted) > 0.5)
    found = bars.find_bars(view, expected, flat)
    width = bars.usual_width(found) if found else 0
    if width > WIDEST_BAR * (view.area.height if flat else view.area.width):
        return None
    if width < bars.THIN:
        closer = min(1.3 * bars.THIN / max(width, 1), 3)
        view = look_at(image, view.panel, models, (1, closer) if flat else (closer, 1))
        found = bars.find_bars(view, np.zeros_like(view.ink), flat)
    tracks = bar_tracks(view, found, flat) if found else []
    drawn = sum(np.abs(track.points - track.bases).sum() * track.size for track in tracks if track.bases is not None)
    return Drawing(tracks, flat, view) if drawn > max(lined + marked, 0.3 * barred) else None


def _point_chart(image: Array, view: View, models: Models) -> Drawing:
    found = markers.detect(view, models)
    plotted = markers.in_plot(view, found)
    size = float(np.median(plotted.sizes)) if len(plotted) >= 3 else GOOD_MARKER
    if not SMALL_MARKER < size < LARGE_MARKER:
        closer = float(np.clip(size, GOOD_MARKER, 0.8 * LARGE_MARKER) / size)
        view = look_at(image, view.panel, models, (closer, closer))
        found = markers.detect(view, models)
    view = with_whole_legend(view, found.points[found.convincing])
    plotted = markers.in_plot(view, found)
    strokes = lines.find_strokes(view)
    marker_swatches, line_swatches = markers.in_legend(view, found), lines.lines_in_legend(view, strokes)
    marked, traced = (
        markers.marker_tracks(view, plotted, marker_swatches),
        lines.line_tracks(view, strokes, line_swatches),
    )
    dotted = markers.dotted_entries(view, found)
    for track in [track for track in marked if track.entry in dotted and len(track.points) > FEWEST_DOTS]:
        marked.remove(track)
        if lines.share_on(view, track.points, [line.points for line in traced], track.size / 2) < 0.8:
            traced = [line for line in traced if line.entry != track.entry] + [replace(track, mark="line", cloud=None)]
    return Drawing(join(view, marked, traced, set(marker_swatches) - dotted, set(line_swatches)), False, view)


def find_series(image: Array, panel: Panel, models: Models) -> Drawing:
    """The series in the legend's order, then the others from the top down, then guides."""
    view = look_at(image, panel, models)
    drawing = _bar_chart(image, view, models) or _point_chart(image, view, models)
    for track in drawing.tracks:
        measure_error_bars(drawing.view, track, drawing.flat)
    zoom = float(drawing.view.zoom[int(drawing.flat)])
    tracks = [replace(track.moved(drawing.view.to_image), size=track.size / zoom) for track in drawing.tracks]
    tracks.sort(key=lambda track: (track.guide, track.entry is None, track.entry, track.points[:, 1].mean()))
    return replace(drawing, tracks=tracks)
