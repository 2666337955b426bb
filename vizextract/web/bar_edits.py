"""Where bars start: on the baseline, or on the bar below them."""

from dataclasses import replace

import numpy as np

from vizextract.errors import InputError
from vizextract.export.bar_layout import TOUCHING
from vizextract.model.chart import Chart, Series
from vizextract.model.stored import PIXEL_DIGITS
from vizextract.networks import Models
from vizextract.reading.axes.stored import pixel_of
from vizextract.reading.values.measure import Frame
from vizextract.reading.values.remeasure import baseline_of
from vizextract.web.edits import Pixel
from vizextract.web.rows import Row, frame_for, rows_of, with_rows

ON_STACK = 0.05  # of the plot area: the furthest that a bar may be put from another's middle, to be stacked on it
OWN_COLUMN = 0.4  # of the least step between two columns of bars: the same limit, where the columns are close


def is_stacked(chart: Chart, series: Series) -> bool:
    """Whether any of its bars starts away from the baseline."""
    if series.bases is None:
        return False
    feet, baseline = series.bases[:, int(not chart.layout.horizontal)], baseline_of(chart)
    if baseline is None:
        others = [one.pixels for one in chart.series if one.bases is not None and one is not series]
        return any((abs(tips - foot).max(axis=1) < TOUCHING).any() for tips in others for foot in series.bases)
    return bool((abs(feet - baseline) > TOUCHING).any())


def baseline_for(chart: Chart, frame: Frame) -> float:
    """Where the other bars start, or else zero, or else the axis' low end."""
    if frame.baseline is not None:
        return frame.baseline
    if frame.y is None:
        raise InputError("calibrate the y axis before you add a bar, so that it has somewhere to start")
    zero, (low, high) = pixel_of(0, frame.y), chart.layout.area[frame.axes[1] :: 2]
    return round(zero if low <= zero <= high else float(frame.y.pixels[frame.y.levels.argmin()]), PIXEL_DIGITS)


def _reach(chart: Chart, across: int) -> float:
    places = np.concatenate([[], *(one.pixels[:, across] for one in chart.series if one.mark == "bar")])
    steps = np.diff(np.sort(places))
    closest = steps[steps > TOUCHING].min(initial=np.inf)
    return float(min(ON_STACK * np.ptp(chart.layout.area[across::2]), OWN_COLUMN * closest))


def _foot(chart: Chart, index: int, at: Pixel, frame: Frame, stacked: bool) -> Pixel:
    across, along = frame.axes
    foot, place, reach = baseline_for(chart, frame), at[across], _reach(chart, across)
    below = [one for number, one in enumerate(chart.series) if stacked and number != index and one.mark == "bar"]
    for tip in (tip for one in below for tip in one.pixels.tolist()):
        if abs(tip[across] - at[across]) < reach and min(foot, at[along]) < tip[along] < max(foot, at[along]):
            foot, place = tip[along], tip[across]
    return (foot, place) if frame.horizontal else (place, foot)


def new_bar(chart: Chart, index: int, at: Pixel, frame: Frame, stacked: bool | None = None) -> Row:
    """A bar that ends at a place. Unless told, it is stacked only in a chart that has stacked bars already."""
    if stacked is None:
        stacked = any(one.mark == "bar" and is_stacked(chart, one) for one in chart.series)
    foot = _foot(chart, index, at, frame, stacked)
    return Row((at[0], foot[1]) if frame.horizontal else (foot[0], at[1]), foot)


def area_foot(chart: Chart, index: int, at: Pixel, frame: Frame, stacked: bool) -> Pixel:
    """Where an area's own height is measured from at a place: the nearest edge of another below it, or the baseline."""
    across, along = frame.axes
    foot = baseline_for(chart, frame)
    below = [one for number, one in enumerate(chart.series) if stacked and number != index and one.mark == "area"]
    for one in below:
        edge = float(np.interp(at[across], one.pixels[:, across], one.pixels[:, along], np.nan, np.nan))
        if min(foot, at[along]) < edge < max(foot, at[along]):
            foot = round(edge, PIXEL_DIGITS)
    return (foot, at[1]) if frame.horizontal else (at[0], foot)


def with_stacking(chart: Chart, index: int, stacked: bool, models: Models) -> Chart:
    """The chart with a series' bars or area on what lies below them, or on the baseline."""
    series = chart.series[index]
    if series.mark not in ("bar", "area"):
        raise InputError("only bars and areas can be stacked")
    frame, rows = frame_for(chart, series), []
    find = _foot if series.mark == "bar" else area_foot
    for row in rows_of(series):
        foot = find(chart, index, row.pixel, frame, stacked)
        base = (foot[0], row.pixel[1]) if frame.horizontal else (row.pixel[0], foot[1])
        rows.append(row if base == row.base else replace(row.without("y"), base=base, printed=None))
    return with_rows(chart, index, rows, models)


def restacked(chart: Chart, index: int, old: Row, new: Row, models: Models) -> Chart:
    """The bars that stood on a bar's old end stand on its new one."""
    along = int(not chart.layout.horizontal)
    if old.base is None or abs(old.base[along] - old.pixel[along]) < TOUCHING or old.pixel[along] == new.pixel[along]:
        return chart
    for number, other in enumerate(chart.series):
        feet = np.empty((0, 2)) if other.bases is None else other.bases
        on_it = np.flatnonzero(abs(feet - old.pixel).max(axis=1) < TOUCHING)
        if number != index and len(on_it):
            rows = rows_of(other)
            for point in on_it:
                left, top = np.where(np.arange(2) == along, new.pixel, rows[point].base or new.pixel).tolist()
                rows[point] = replace(rows[point].without("y"), base=(left, top))
            chart = with_rows(chart, number, rows, models)
    return chart
