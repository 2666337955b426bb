"""Signs that marks do not mean what they seem to: they are cut off, stand on nothing, or lie on a turned page."""

import numpy as np

from vizextract.geometry import Array, Box, along, runs, sample
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.calibrate import AxisFits
from vizextract.reading.axes.scales import Scale
from vizextract.reading.layout.panel import Panel, block_box
from vizextract.reading.layout.rules import framed_ends
from vizextract.reading.scene.colors import rgb
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import Track

AT_FRAME, AT_END = 0.005, 0.04  # of the plot area's length: from a mark to the frame, and from a baseline to an end
NEAR_FRAME = 0.03  # the same, from a line that has left it
SAME_COLOR = 70  # RGB levels
LEGEND_FRAME = 0.75  # ems round the entries of a legend
UNDER_LEGEND = Doubt("cut_off", "a bar ends at the legend, which may hide the rest of it")
OFF_ZERO = 0.008  # of the plot area: from a baseline to a zero that it should be on
NOT_AT_ZERO = Doubt("axis", "The bars start just beside the zero of their axis, so its labels may be out of place.")
CUT_OFF = Doubt("cut_off", "it reaches the edge of the plot area, so it may be cut off there")
FLOATING = Doubt("floating_bars", "The bars start neither at zero nor at the end of their axis, so they may be ranges.")
TURNED = Doubt("turned", "It seems to lie on its side, so x and y may be swapped. Turn it upright.")


def _outermost(track: Track, drawing: Drawing, printed: Array) -> Array:
    """The coordinates along the value axis at which a track would end if it were cut off."""
    axis, area = int(not drawing.horizontal), drawing.view.panel.area
    errors = (track.x_errors, track.y_errors)[axis]
    places = [np.empty(0) if errors is None else errors.ravel()]
    if track.bases is not None:  # a stack may add up to the whole
        grounded = (track.bases[:, axis] == drawing.baseline) & np.isnan(printed)
        places.append(track.points[grounded & (track.points != track.bases).any(axis=1), axis])
    elif track.mark == "line" and track.exact is None:
        ends = track.points[[0, -1]]
        places.append(ends[abs(ends[:, 0] - area.centre[0]) < (0.5 - 2 * AT_END) * area.width, 1])
    return np.concatenate(places)


def _leaves_frame(image: Array, track: Track, area: Box) -> Box | None:
    """Where a line runs along the top or the bottom of the frame without being drawn there."""
    path = along(track.points, 2)
    framed = abs(path[:, 1, None] - area[1::2]).min(axis=1) < NEAR_FRAME * area.height
    around = sample(image, path[:, None] + np.outer(np.arange(-2, 3), (0, 1)))
    drawn = np.linalg.norm(around - rgb(track.color), axis=2).min(axis=1) < SAME_COLOR
    bare = max(runs(np.flatnonzero(framed & ~drawn), 2), key=len, default=np.empty(0, int))
    unless_covered = len(bare) and path[bare[0], 1] < area.centre[1]  # lines on the bottom often hide each other
    return Box.around(path[bare]).grown(4) if unless_covered and 2 * len(bare) > AT_END * area.width else None


def _at_legend(track: Track, drawing: Drawing) -> Array:
    """Which bars end at a legend, which may hide the rest of them."""
    legend = drawing.view.panel.legend
    if not legend:
        return np.empty(0, int)
    box = Box.around(np.vstack([entry.swatch.joined(block_box(entry.text)).quad for entry in legend]))
    inside = drawing.view.panel.area.contains(box.centre)
    return np.flatnonzero(box.grown(LEGEND_FRAME * legend[0].text[0].em).contains(track.points) & inside)


def doubt_cut_off(image: Array, drawing: Drawing, tracks: list[Track], printed: list[Array]) -> None:
    axis, panel = int(not drawing.horizontal), drawing.view.panel
    slack, far = 1 + AT_FRAME * np.ptp(panel.area[axis::2]), int(drawing.horizontal)
    for track, numbers in zip(tracks, printed, strict=True):
        if track.mark == "line" and not track.guide and (place := _leaves_frame(image, track, panel.area)):
            track.doubts.append(CUT_OFF.at(place))
        if track.mark == "bar" and drawing.ledger is None:
            track.doubts += [UNDER_LEGEND.at(track.box_of(index)) for index in _at_legend(track, drawing)]
        places = _outermost(track, drawing, numbers)
        if drawing.ledger is None and not track.guide and (abs(places - panel.area[axis::2][far]) < 6 * slack).any():
            frame = framed_ends(image, panel, axis)[far] or panel.area[axis::2][far]
            if ((places - frame) * (1 if far else -1) > -slack).any() and abs(
                frame - (drawing.baseline or -1e9)
            ) > slack:
                track.doubts.append(CUT_OFF)


def floating_bars(drawing: Drawing, scale: Scale | None) -> list[Doubt]:
    """Ranges, waterfalls and boxes without a median pass for bars."""
    baseline, ends = drawing.baseline, np.array(drawing.view.panel.area[int(not drawing.horizontal) :: 2])
    if baseline is None or scale is None or scale.kind != "linear":
        return []
    levels = np.r_[ends, scale.place(np.zeros(1))]
    floating = abs(levels - baseline).min() > AT_END * np.ptp(ends)
    if floating:
        return [FLOATING.at(drawing.view.panel.area)]
    askew = OFF_ZERO < abs(levels[-1] - baseline) / np.ptp(ends) < AT_END
    return [NOT_AT_ZERO.at(drawing.view.panel.area)] if askew and drawing.ledger is None else []


def turned_page(panel: Panel, fits: AxisFits) -> list[Doubt]:
    """A quarter turn stands the numbers of one axis on end, and takes one axis to the right or to the top."""
    across, upright = ([tick.line for tick in fit.ticks if tick.line] for fit in (fits.across, fits.upright))
    if not across or not upright or np.median([abs(line.frame[1, 0]) for line in across]) < 0.98:
        return []
    moved = upright[0].box.left > panel.area.centre[0] or across[0].box.bottom < panel.area.centre[1]
    return [TURNED.at(panel.box)] if moved else []
