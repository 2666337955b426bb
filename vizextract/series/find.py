"""From a panel's pixels to its series."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from vizextract.facets.panel import Panel
from vizextract.geometry import Array, dilated
from vizextract.inputs.picture import Picture
from vizextract.networks import Models
from vizextract.series import bars, lines, maps, markers
from vizextract.series.bar_series import bar_tracks, bars_in_legend
from vizextract.series.boxes import box_tracks
from vizextract.series.dashes import doubt_trades
from vizextract.series.error_bars import measure_error_bars
from vizextract.series.joining import join
from vizextract.series.legend import with_whole_legend
from vizextract.series.marker_series import marker_tracks
from vizextract.series.prior import Key, Prior
from vizextract.series.strokes import complete_lines, find_strokes, lines_in_legend
from vizextract.series.track import Track
from vizextract.series.vector_ends import with_exact_ends
from vizextract.series.vectors import vector_tracks
from vizextract.series.view import View, look_at

SMALL_MARKER, GOOD_MARKER, LARGE_MARKER = 6.5, 9.0, 17.0  # pixels of the view
GOOD_LINE, THICK_LINE = 4.0, 5.5  # the same
FEWEST_DOTS = 25
SURE_AMONG_SHAPES = 0.8
WIDEST_BAR = 0.92  # of the plot area; what fills it from side to side is a picture, such as a heat map
FEWEST_BAR_PIXELS = 100
HATCHED = 0.15  # of the plot area
MOSTLY_BARS = 0.15  # of the plot area; so much is worth a try on the facet network's word alone


@dataclass(frozen=True)
class Drawing:
    """What a panel shows, in the image's pixels. `flat` says that its bars are horizontal."""

    tracks: list[Track]
    flat: bool
    view: View
    key: Key

    @property
    def baseline(self) -> float | None:
        """Where most bars start."""
        feet = Counter(foot for t in self.tracks if t.bases is not None for foot in t.bases[:, int(not self.flat)])
        return max(feet, key=feet.__getitem__, default=None)


def _bar_chart(image: Array, view: View, models: Models) -> Drawing | None:
    size = np.array(image.shape[1::-1])
    expected, lying = bars.expected_bars(view, size)
    near = dilated(expected > 0.5, 2 * bars.THIN + 1)
    if ((view.masks[maps.BAR] > 0.5) & view.plotted & ~near).sum() > HATCHED * view.plotted.sum():
        view.masks[maps.BAR] *= near  # only the facet network sees enough to tell a patterned background from bars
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
        view = look_at(image, view.panel, view.prior, models, (1, closer) if flat else (closer, 1))
        found = bars.find_bars(view, np.zeros_like(view.ink), flat)
    if found and (boxes := box_tracks(view, found, flat)):
        return Drawing(boxes, flat, view, {"bars": bars_in_legend(view)})
    tracks = bar_tracks(view, found, flat) if found else []
    drawn = sum(np.abs(track.points - track.bases).sum() * track.size for track in tracks if track.bases is not None)
    return (
        Drawing(tracks, flat, view, {"bars": bars_in_legend(view)})
        if drawn > max(lined + marked, 0.3 * barred)
        else None
    )


def _point_chart(picture: Picture, view: View, models: Models) -> Drawing:
    found = markers.detect(view, models)
    plotted = markers.in_plot(view, found)
    size = float(np.median(plotted.sizes)) if len(plotted) >= 3 else GOOD_MARKER
    closer = 1.0 if SMALL_MARKER < size < LARGE_MARKER else float(np.clip(size, GOOD_MARKER, 0.8 * LARGE_MARKER) / size)
    strokes_shown = [swatch.height for swatch in view.swatches if swatch.width > 5 * swatch.height]
    if len(strokes_shown) > 1 and (width := float(np.median(strokes_shown))) > THICK_LINE:
        closer = max(GOOD_LINE / width, 0.55)
    if closer != 1:
        view = look_at(picture.image, view.panel, view.prior, models, (closer, closer))
        found = markers.detect(view, models)
    view = with_whole_legend(view, found.points[found.convincing])
    complete_lines(view)
    plotted = markers.in_plot(view, found)
    strokes = find_strokes(view)
    marker_swatches, line_swatches = markers.in_legend(view, found), lines_in_legend(view, strokes)
    marked, traced = (
        marker_tracks(view, plotted, marker_swatches),
        lines.line_tracks(view, strokes, line_swatches),
    )
    dotted = markers.dotted_entries(view, found)
    for track in [track for track in marked if track.entry in dotted and len(track.points) > FEWEST_DOTS]:
        marked.remove(track)
        if lines.share_on(view, track.points, [line.points for line in traced], track.size / 2) < 0.8:
            traced = [line for line in traced if line.entry != track.entry] + [replace(track, mark="line", cloud=None)]
    drawn_markers, drawn_lines = vector_tracks(view, picture.shapes)
    marked, marker_entries = drawn_markers if drawn_markers[0] else (marked, set(marker_swatches) - dotted)
    traced, line_entries = drawn_lines if drawn_lines[0] else (traced, set(line_swatches))
    if drawn_lines[0] and not drawn_markers[0]:  # then doubtful markers are only its dots and corners
        marked = [track for track in marked if track.sureness > SURE_AMONG_SHAPES]
    tracks = join(view, marked, traced, marker_entries, line_entries)
    lines.doubt_stacked_areas(view, tracks)
    doubt_trades(view, tracks)
    return Drawing(tracks, False, view, {"markers": marker_swatches, "lines": line_swatches})


def _as_many_as_given(tracks: list[Track], count: int | None) -> list[Track]:
    """The user's number of series: the largest ones, with guides promoted where there are too few."""
    if count is None:
        return tracks
    ranked = sorted(tracks, key=lambda t: (t.guide, t.entry is None, -np.ptp(t.points, axis=0).max() * t.sureness))
    kept = [replace(track, guide=False) for track in ranked[:count]]
    for track in kept if len(kept) < count else ():
        track.doubts.append(f"only {len(kept)} of the {count} series were told apart")
    return kept + [track for track in ranked[count:] if track.guide]


def find_series(picture: Picture, panel: Panel, prior: Prior, models: Models) -> Drawing:
    view = look_at(picture.image, panel, prior, models)
    if view.is_picture:
        return Drawing([], False, view, {})
    drawing = _bar_chart(picture.image, view, models) or _point_chart(picture, view, models)
    zoom, tracks = float(drawing.view.zoom[int(drawing.flat)]), []
    measure_error_bars(drawing.view, wanted := _as_many_as_given(drawing.tracks, prior.count), drawing.flat)
    for track in wanted:
        track = replace(track.moved(drawing.view.to_image), size=track.size / zoom)
        tracks.append(with_exact_ends(track, picture.shapes, panel.area, drawing.flat) if picture.shapes else track)
    return replace(drawing, tracks=tracks)


def find_all_series(picture: Picture, panels: list[Panel], models: Models, count: int | None) -> list[Drawing]:
    """A drawing for each panel. One without a legend may use that of the nearest panel which has one."""
    keyed = {panel: find_series(picture, panel, Prior(count), models) for panel in panels if panel.legend}
    donors = [drawing for drawing in keyed.values() if drawing.view.panel.legend]

    def prior(panel: Panel) -> Prior:
        if not donors:
            return Prior(count)
        donor = min(donors, key=lambda drawing: drawing.view.panel.area.gap(panel.area))
        legend, area = donor.view.panel.legend, donor.view.panel.area
        return Prior(count, legend, donor.key, len(donors) == 1 and not area.contains(legend[0].swatch.centre))

    return [keyed.get(panel) or find_series(picture, panel, prior(panel), models) for panel in panels]
