"""Puts a panel's axes and marks together into a chart."""

from dataclasses import replace
from typing import Literal

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart, Layout, Series
from vizextract.model.doubts import about_series
from vizextract.networks import Models
from vizextract.reading.axes.breaks import settled
from vizextract.reading.axes.calibrate import AxisFit, AxisFits
from vizextract.reading.axes.fitting import NO_TICKS
from vizextract.reading.axes.numbers import Notation
from vizextract.reading.axes.relative import relative_scale
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.skew import find_skew
from vizextract.reading.axes.stored import axis_of
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import SLOTTED, Track
from vizextract.reading.text.caption_facts import figure_number
from vizextract.reading.text.captions import Captions
from vizextract.reading.text.reader import Reader
from vizextract.reading.text.unread import unread_text
from vizextract.reading.values.axis_doubts import axis_doubts, category_doubts
from vizextract.reading.values.bar_slots import doubt_unseen_bars, one_bar_each
from vizextract.reading.values.categories import find_categories
from vizextract.reading.values.category_labels import labelled
from vizextract.reading.values.limits import doubt_cut_off, floating_bars, turned_page
from vizextract.reading.values.measure import Frame, at_categories, measure, values_and_slack
from vizextract.reading.values.printed import (
    AGREES,
    printed_values,
    scale_from_printed,
    value_labels,
    without_misreadings,
)
from vizextract.reading.values.second_axis import axes_of
from vizextract.reading.values.whole import on_whole_numbers

AT_LABEL = 0.4  # ems
Y_NAMES: tuple[Literal["y", "y2", "y3"], ...] = "y", "y2", "y3"
X_NAMES: tuple[Literal["x", "x2"], ...] = "x", "x2"


def _confirmed_by_markers(scale: Scale, fit: AxisFit, tracks: list[Track]) -> Scale:
    """Markers that stand at nearly all the labels show where those point, as ticks would."""
    x = np.concatenate([[np.inf], *(track.points[:, 0] for track in tracks if track.mark != "line")])
    met = np.mean([abs(x - tick.pixel).min() < AT_LABEL * tick.em for tick in fit.ticks] or [0]) > 0.75
    return replace(scale, doubts=tuple(doubt for doubt in scale.doubts if not (met and doubt == NO_TICKS)))


def _along_bars(scale: Scale, baseline: float, horizontal: bool) -> Scale:
    """A scale of bars' lengths as one of places."""
    step = 1 if horizontal else -1
    return replace(scale, pixels=(baseline + step * scale.pixels)[::step], levels=scale.levels[::step])


def _in_axis_units(printed: Array, measured: Array, frame: Frame) -> Array:
    """Numbers are printed in full, or before the axis' multiplier."""
    scaled = printed * (frame.y.factor if frame.y else 1)
    return np.where(abs(abs(scaled) - abs(measured)) < abs(abs(printed) - abs(measured)), scaled, printed)


def _settled(fit: AxisFit, tracks: list[Track], axis: int) -> AxisFit:
    """The fit with its breaks settled by where the marks lie along one axis of the picture."""
    ends = [own[..., axis] for track in tracks for own in (track.points, track.boxes) if own is not None]
    ends += [own for track in tracks if (own := (track.x_errors, track.y_errors)[axis]) is not None]
    return replace(fit, scale=fit.scale and settled(fit.scale, np.concatenate([own.ravel() for own in ends])))


def _x_scale(fit: AxisFit, drawing: Drawing, reader: Reader) -> Scale | Categories | None:
    axis = int(drawing.horizontal)
    if categories := find_categories(fit, drawing.tracks, axis):
        return labelled(categories, fit.ticks, drawing.view.panel, axis, reader)
    return _confirmed_by_markers(fit.scale, fit, drawing.tracks) if fit.scale and not axis else fit.scale


def _without_values(
    image: Array, frame: Frame, fits: AxisFits, drawing: Drawing, tracks: list[Track], printed: list[Array]
) -> Frame:
    """The frame of a chart whose y axis gave no scale: by the numbers printed on its marks, or else a relative one."""
    if scale := scale_from_printed(tracks, printed, frame.axes[1], frame.slack):
        return replace(frame, y=scale, by_length=frame.baseline is not None)
    if isinstance(frame.x, Scale) and fits.across.ticks and all(track.mark not in SLOTTED for track in tracks):
        return replace(frame, y=relative_scale(image, drawing.view.panel, fits.upright, fits.across.ticks[0].em))
    return replace(frame, by_length=frame.baseline is not None)


def _at_whole_numbers(series: list[Series], tracks: list[Track], frames: list[Frame]) -> list[Series]:
    series = list(series)
    for scale in {frame.x for frame in frames if isinstance(frame.x, Scale)}:
        own = [index for index, frame in enumerate(frames) if frame.x is scale]
        exact = [tracks[index].exact is not None for index in own]
        for index, one in zip(own, on_whole_numbers([series[index] for index in own], exact, scale), strict=True):
            series[index] = one
    return series


def digitise(
    picture: Picture, captions: Captions, fits: AxisFits, drawing: Drawing, reader: Reader, models: Models
) -> Chart:
    horizontal, tracks, panel, baseline = drawing.horizontal, drawing.tracks, drawing.view.panel, drawing.baseline
    across, upright = _settled(fits.across, tracks, 0), _settled(fits.upright, tracks, 1)
    x_fit, y_fit = (upright, across) if horizontal else (across, upright)
    x = _x_scale(x_fit, drawing, reader)
    if isinstance(x, Categories):
        tracks = tracks if baseline is None else one_bar_each(tracks, x, int(horizontal), baseline)
        tracks = [at_categories(track, x, panel.area.height) if track.mark == "line" else track for track in tracks]
    y = y_fit.scale if y_fit.scale and y_fit.scale.kind != "date" else None
    labels, notation = value_labels(panel, tracks, horizontal), y.notation if y else Notation()
    printed = printed_values(labels, tracks, notation, reader)
    slack = 1 + AGREES * (panel.area.width if horizontal else panel.area.height)
    frame = Frame(x, y, horizontal, slack, find_skew(picture.image, panel.area), baseline=baseline)
    if y is None:
        frame = _without_values(picture.image, frame, fits, drawing, tracks, printed)

    more_y = [fit for fit in (fits.second, fits.third) if fit and not horizontal]
    more_x = [fits.top] if fits.top and isinstance(x, Scale) and not horizontal else []
    on_y = axes_of(picture.image, panel, [y_fit, *more_y], tracks, 1)
    on_x = axes_of(picture.image, panel, [x_fit, *more_x], tracks, 0)
    y_scales, x_scales = [frame.y, *(fit.scale for fit in more_y)], [x, *(fit.scale for fit in more_x)]
    frames = [replace(frame, x=x_scales[i], y=y_scales[j]) for i, j in zip(on_x, on_y, strict=True)]
    if labels and frame.y:
        measured, slacks = zip(*map(values_and_slack, tracks, frames), strict=True)
        printed = [_in_axis_units(*own) for own in zip(printed, measured, frames, strict=True)]
        printed = without_misreadings(printed, list(measured), list(slacks), labels, notation, reader)
    if frame.y and frame.y.kind == "relative":
        printed = [numbers * np.nan for numbers in printed]  # numbers at a spectrum's peaks are their places
    doubt_cut_off(picture.image, drawing, tracks, printed)
    if isinstance(x, Categories) and baseline is not None:
        doubt_unseen_bars(tracks, printed, x, drawing)
    series = [
        replace(measure(track, numbers, own, models), x_axis=X_NAMES[i], axis=Y_NAMES[j])
        for track, numbers, own, i, j in zip(tracks, printed, frames, on_x, on_y, strict=True)
    ]
    series = _at_whole_numbers(series, tracks, frames)

    more = dict(zip(("y2", "y3"), more_y, strict=False)) | dict(zip(("x2",), more_x, strict=False))
    x_place, y_place = x_fit.place(panel.area, int(horizontal)), y_fit.place(panel.area, int(not horizontal))
    doubts = axis_doubts("x", x_fit, x, x_place) + axis_doubts("y", y_fit, frame.y, y_place)
    doubts += category_doubts(x, series, x_place) if isinstance(x, Categories) and frame.y else []
    doubts += floating_bars(drawing, y) + turned_page(panel, fits) + unread_text(panel, reader)
    for name, fit in more.items():
        doubts += axis_doubts(name, fit, fit.scale, fit.place(panel.area, int(name != "x2")))
    axes = {name: axis_of(fit, fit.scale) for name, fit in more.items()}
    y = _along_bars(frame.y, baseline, horizontal) if frame.by_length and frame.y and baseline is not None else frame.y
    lean, rise = frame.skew.slopes.round(5).tolist()
    layout = Layout(picture.region, picture.zoom, Box(*np.round(panel.area, 1).tolist()), horizontal, (lean, rise))
    return Chart(
        title=captions.title,
        x_axis=axis_of(x_fit, x),
        y_axis=axis_of(y_fit, y),
        y2_axis=axes.get("y2"),
        y3_axis=axes.get("y3"),
        x2_axis=axes.get("x2"),
        series=tuple(series),
        status="review" if x and y else "uncalibrated",
        own_doubts=tuple(doubts),
        box=layout.to_source(panel.box),
        layout=layout,
        page=picture.page,
        panel=captions.letter,
        figure=figure_number(picture.caption or ""),
        caption=picture.caption,
        notes=tuple(about_series(t.name, index, note) for index, t in enumerate(tracks) for note in t.notes),
        facets=panel,
    )
