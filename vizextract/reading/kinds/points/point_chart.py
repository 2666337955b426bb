"""Reads a plot area as markers and lines."""

from dataclasses import replace

import numpy as np

from vizextract.inputs.picture import Picture
from vizextract.networks import Models
from vizextract.reading.kinds.lines import lines
from vizextract.reading.kinds.lines.dashes import doubt_trades
from vizextract.reading.kinds.points.joining import join
from vizextract.reading.kinds.points.marker_series import marker_tracks
from vizextract.reading.scene import markers
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.legend import with_whole_legend
from vizextract.reading.scene.strokes import complete_lines, find_strokes, lines_in_legend
from vizextract.reading.scene.track import Track, same_hue
from vizextract.reading.scene.view import View, look_at
from vizextract.reading.vector.vectors import vector_tracks

SMALL_MARKER, GOOD_MARKER, LARGE_MARKER = 6.5, 9.0, 17.0  # pixels of the view
GOOD_LINE, THICK_LINE = 4.0, 5.5  # the same
LEAST_CLOSER = 0.55  # the enlargement of a second look at thick lines
SAME_SIZE = 0.3  # the log of two sizes' ratio
FEWEST_DOTS = 25
SURE_AMONG_SHAPES = 0.8


def _closer(view: View, found: markers.Markers) -> float:
    """The enlargement at which the marks have a size that the network knows well."""
    strokes = [swatch.height for swatch in view.swatches if swatch.width > 5 * swatch.height]
    if len(strokes) > 1 and (width := float(np.median(strokes))) > THICK_LINE:
        return max(GOOD_LINE / width, LEAST_CLOSER)
    plotted = markers.in_plot(view, found)
    size = float(np.median(plotted.sizes)) if len(plotted) >= 3 else GOOD_MARKER
    return 1.0 if SMALL_MARKER < size < LARGE_MARKER else float(np.clip(size, GOOD_MARKER, 0.7 * LARGE_MARKER) / size)


def _dots_as_lines(view: View, marked: list[Track], traced: list[Track], dotted: set[int]) -> None:
    """Many markers whose swatch is a row of them are a dotted line, unless they are heaped in a cloud."""
    for track in [track for track in marked if track.entry in dotted and track.cloud is None]:
        alike = (one for one in marked if one.entry is None and abs(np.log(one.size / track.size)) < SAME_SIZE)
        parts = [track, *(one for one in alike if same_hue(one, track, view.paper))]
        dots = np.array(sorted(np.vstack([part.points for part in parts]).tolist()))
        if len(dots) > FEWEST_DOTS:
            marked[:] = [one for one in marked if one not in parts]
            if lines.share_on(view, dots, [line.points for line in traced], track.size / 2) < 0.8:
                others = [line for line in traced if lines.share_on(view, line.points, [dots], track.size) < 0.8]
                others = [line for line in others if line.entry != track.entry]
                traced[:] = [*others, replace(track, mark="line", points=dots)]


def point_chart(picture: Picture, view: View, models: Models) -> Drawing:
    """A document's own shapes take the place of what the pixels would give."""
    found = markers.detect(view, models)
    if (closer := _closer(view, found)) != 1:
        view = look_at(picture.image, view.panel, view.prior, models, (closer, closer))
        found = markers.detect(view, models)
    view = with_whole_legend(view, found.points[found.convincing])
    complete_lines(view)
    strokes, dotted = find_strokes(view), markers.dotted_entries(view, found)
    key = {"markers": markers.in_legend(view, found), "lines": lines_in_legend(view, strokes)}
    (marked, marker_entries), (traced, line_entries) = vector_tracks(view, picture.shapes)
    exact_lines = bool(traced)
    if not exact_lines:
        traced, line_entries = lines.line_tracks(view, strokes, key["lines"]), set(key["lines"])
    if not marked:
        found = markers.vouched(found, {entry: look for entry, look in key["markers"].items() if entry not in dotted})
        marked = marker_tracks(view, markers.in_plot(view, found), key["markers"])
        marker_entries = set(key["markers"]) - dotted
        if exact_lines:  # then doubtful markers are only their dots and corners
            marked = [track for track in marked if track.confidence > SURE_AMONG_SHAPES and track.entry not in dotted]
        else:
            _dots_as_lines(view, marked, traced, dotted)
    tracks = join(view, marked, traced, marker_entries, line_entries)
    lines.doubt_stacked_areas(view, tracks)
    doubt_trades(view, tracks)
    return Drawing(tracks, False, view, key)
