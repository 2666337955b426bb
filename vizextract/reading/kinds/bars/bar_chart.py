"""Reads a plot area as bars or boxes, if that is what it holds."""

import numpy as np

from vizextract.geometry import Array, dilated
from vizextract.networks import Models
from vizextract.reading.kinds.bars import bars
from vizextract.reading.kinds.bars.bar_series import bar_tracks, bars_in_legend
from vizextract.reading.kinds.boxes.boxes import box_tracks
from vizextract.reading.scene import maps
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.view import View, look_at

WIDEST_BAR = 0.92  # of the plot area; what fills it from side to side is a picture, such as a heat map
FEWEST_BAR_PIXELS = 100
HATCHED = 0.15  # of the plot area
MOSTLY_BARS = 0.15  # of the plot area; so much is worth a try on the facet network's word alone
MOST_CLOSER = 3.0  # the enlargement of a second look at thin bars
READ = 0.3  # the least share of the bar mask that the bars which are found must fill


def _pixels(view: View, *kinds: int) -> int:
    return sum(int(np.count_nonzero((view.masks[kind] > 0.5) & view.plotted)) for kind in kinds)


def _clear_background(view: View, expected: Array) -> None:
    """Only the facet network sees enough to tell a patterned background from bars."""
    near = dilated(expected > 0.5, 2 * bars.THIN + 1)
    if ((view.masks[maps.BAR] > 0.5) & view.plotted & ~near).sum() > HATCHED * view.plotted.sum():
        view.masks[maps.BAR] *= near


def bar_chart(image: Array, view: View, models: Models) -> Drawing | None:
    if view.prior.kind in ("points", "lines"):
        return None
    told = view.prior.kind in ("bars", "boxes")
    expected, lying = bars.expected_bars(view, np.array(image.shape[1::-1]))
    _clear_background(view, expected)
    barred, others = _pixels(view, maps.BAR), _pixels(view, maps.LINE, maps.MARKER)
    wide = np.count_nonzero((expected > 0.5) & view.plotted)
    agreed = np.sqrt(barred * (wide + 0.1 * barred))  # what both networks call bars
    if not told and agreed < max(others, FEWEST_BAR_PIXELS) and wide < MOSTLY_BARS * view.plotted.sum():
        return None
    horizontal = bool(np.average(lying, weights=(expected + view.masks[maps.BAR]) * view.plotted) > 0.5)
    found = bars.find_bars(view, expected, horizontal)
    width = bars.usual_width(found) if found else 0
    if width > WIDEST_BAR * (view.area.height if horizontal else view.area.width):
        return None
    if width < bars.THIN:
        closer = min(1.3 * bars.THIN / max(width, 1), MOST_CLOSER)
        view = look_at(image, view.panel, view.prior, models, (1, closer) if horizontal else (closer, 1))
        found = bars.find_bars(view, np.zeros_like(view.ink), horizontal)
    if not found:
        return None
    boxes = [] if view.prior.kind == "bars" else box_tracks(view, found, horizontal)
    tracks = boxes or bar_tracks(view, found, horizontal)
    drawn = sum(abs(track.points - track.bases).sum() * track.size for track in tracks if track.bases is not None)
    convincing = told or boxes or drawn > max(others, READ * barred)
    return Drawing(tracks, horizontal, view, {"bars": bars_in_legend(view)}) if convincing else None
