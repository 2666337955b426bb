"""Puts a panel's axes and marks together into a chart."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart, Layout, Series
from vizextract.model.doubts import Doubt, about_series, of_axis
from vizextract.networks import Models
from vizextract.reading.axes.calibrate import AxisFit, AxisFits
from vizextract.reading.axes.fitting import NO_TICKS
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.skew import find_skew
from vizextract.reading.axes.stored import axis_of
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import Track
from vizextract.reading.text.caption_facts import error_bar_meaning, figure_number, sample_size
from vizextract.reading.text.captions import Captions
from vizextract.reading.text.reader import Reader
from vizextract.reading.values.bar_slots import doubt_unseen_bars, one_bar_each
from vizextract.reading.values.categories import find_categories
from vizextract.reading.values.limits import doubt_cut_off, floating_bars, turned_page
from vizextract.reading.values.measure import Frame, at_categories, measure, values_and_slack
from vizextract.reading.values.printed import (
    AGREES,
    printed_values,
    scale_from_printed,
    value_labels,
    without_misreadings,
)
from vizextract.reading.values.second_axis import on_second_axis

AT_LABEL = 0.4  # ems
UNEVEN_SLOTS = 2.2  # the widest step between categories over the narrowest


def _axis_doubts(name: str, fit: AxisFit, scale: Scale | Categories | None, place: Box) -> list[Doubt]:
    if isinstance(scale, Scale):
        doubts = list(scale.doubts)
    elif scale:
        doubts = [] if any(scale.labels) else [Doubt("category_labels", "has categories whose labels were not found")]
    else:
        cause = "has tick labels that are not numbers in order" if len(fit.ticks) > 1 else "has no readable tick values"
        doubts = [Doubt("axis_unread", cause)]
    return [of_axis(name, doubt.at(place)) for doubt in doubts]


def _category_doubts(categories: Categories, series: list[Series], place: Box) -> list[Doubt]:
    """Signs that labels were split or missed, where no marker or bar confirms them."""
    steps = np.diff(categories.pixels)
    if any(one.mark == "line" for one in series) and len(steps) and steps.max() > UNEVEN_SLOTS * steps.min():
        clause = "has categories that are unevenly spaced, so a label may be split or missing"
        return [of_axis("x", Doubt("category_labels", clause, box=place))]
    used = {label for one in series for label, _ in one.points}
    empty = [label for label in categories.labels if label not in used and label and series[0].mark == "box"]
    return [Doubt("missing_mark", f"No box was found at {label!r}.", box=place) for label in empty]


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


def digitise(
    picture: Picture, captions: Captions, fits: AxisFits, drawing: Drawing, reader: Reader, models: Models
) -> Chart:
    horizontal, tracks, panel = drawing.horizontal, drawing.tracks, drawing.view.panel
    x_fit, y_fit = (fits.upright, fits.across) if horizontal else (fits.across, fits.upright)
    x = find_categories(x_fit, tracks, int(horizontal)) or x_fit.scale
    x = _confirmed_by_markers(x, x_fit, tracks) if isinstance(x, Scale) and not horizontal else x
    baseline = drawing.baseline
    if isinstance(x, Categories):
        tracks = tracks if baseline is None else one_bar_each(tracks, x, int(horizontal), baseline)
        tracks = [at_categories(track, x) if track.mark == "line" else track for track in tracks]
    labels = value_labels(panel, tracks, horizontal)
    printed = printed_values(labels, tracks, reader)
    slack = 1 + AGREES * (panel.area.width if horizontal else panel.area.height)
    y = y_fit.scale if y_fit.scale and y_fit.scale.kind != "date" else None
    frame = Frame(x, y, horizontal, slack, find_skew(picture.image, panel.area), baseline=baseline)
    if y is None:
        frame = replace(
            frame, y=scale_from_printed(tracks, printed, int(not horizontal), slack), by_length=baseline is not None
        )

    second = None if horizontal else fits.second
    sides = on_second_axis(picture.image, panel, replace(fits, second=second), tracks)
    frames = [replace(frame, y=second.scale) if second and right else frame for right in sides]
    if labels and frame.y:
        measured, slacks = zip(*map(values_and_slack, tracks, frames), strict=True)
        printed = [_in_axis_units(*own) for own in zip(printed, measured, frames, strict=True)]
        printed = without_misreadings(printed, list(measured), list(slacks), labels, reader)
    doubt_cut_off(picture.image, drawing, tracks, printed)
    if isinstance(x, Categories) and baseline is not None:
        doubt_unseen_bars(tracks, printed, x, drawing)
    series = [
        replace(measure(track, numbers, own, models), axis="y" if own is frame else "y2")
        for track, numbers, own in zip(tracks, printed, frames, strict=True)
    ]
    x_place, y_place = x_fit.place(panel.area, int(horizontal)), y_fit.place(panel.area, int(not horizontal))
    doubts = _axis_doubts("x", x_fit, x, x_place) + _axis_doubts("y", y_fit, frame.y, y_place)
    doubts += _category_doubts(x, series, x_place) if isinstance(x, Categories) and frame.y else []
    doubts += floating_bars(drawing, y) + turned_page(panel, fits)
    doubts += _axis_doubts("y2", second, second.scale, second.place(panel.area, 1)) if second else []
    y = _along_bars(frame.y, baseline, horizontal) if frame.by_length and frame.y and baseline is not None else frame.y
    lean, rise = frame.skew.slopes.round(5).tolist()
    layout = Layout(picture.region, picture.zoom, Box(*np.round(panel.area, 1).tolist()), horizontal, (lean, rise))
    return Chart(
        title=captions.title,
        x_axis=axis_of(x_fit, x),
        y_axis=axis_of(y_fit, y),
        y2_axis=axis_of(second, second.scale) if second else None,
        series=tuple(series),
        status="review" if x and y else "uncalibrated",
        own_doubts=tuple(doubts),
        box=layout.to_source(panel.box),
        layout=layout,
        page=picture.page,
        panel=captions.letter,
        figure=figure_number(picture.caption or ""),
        caption=picture.caption,
        error_bars=error_bar_meaning(picture.caption or ""),
        sample_size=sample_size(picture.caption or ""),
        notes=tuple(about_series(t.name, index, note) for index, t in enumerate(tracks) for note in t.notes),
        facets=panel,
    )
