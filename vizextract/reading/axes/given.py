"""Axes that the user gives, as a range or as another chart's."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Axis, Chart
from vizextract.model.doubts import Doubt
from vizextract.model.hints import Hints, Range
from vizextract.reading.axes.calibrate import AxisFit, AxisFits, repeats
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import scale_of
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.layout.panel import Panel
from vizextract.reading.layout.rules import framed_ends
from vizextract.reading.text.reader import Reading

SHIFT = 0.02  # of the plot area's size: the most that it may differ from the calibration's


def given_areas(picture: Picture, hints: Hints) -> list[Box]:
    """The plot areas that the user gives, in the picture's pixels."""
    boxes = [Box(*hints.area)] if hints.area else [c.layout.to_source(c.layout.area) for c in hints.calibration]
    return [picture.from_source(box) for box in boxes if picture.region.contains(box.centre)]


def _overruled(fit: AxisFit, scale: Scale, doubts: list[str]) -> AxisFit:
    if fit.scale and not fit.scale.doubts and not repeats(scale, fit.scale):
        doubts = [*doubts, "was given, and differs from what its tick labels seem to say"]
    return replace(
        fit,
        scale=replace(
            scale, agreeing=len(scale.pixels), doubts=tuple(Doubt("given_axis", text) for text in doubts[:1])
        ),
    )


def _ranged(fit: AxisFit, given: Range, image: Array, panel: Panel, axis: int, area_given: bool) -> AxisFit:
    rough = panel.area[axis::2]
    ends = rough if area_given else framed_ends(image, panel, axis)
    pixels = np.array([guess if end is None else end for end, guess in zip(ends, rough, strict=True)])
    scale = Scale(given.scale, pixels, np.array(given.levels[:: -1 if axis else 1]))
    return _overruled(fit, scale, ["has no frame or tick at an end of its given range"] * (None in ends))


def _copied(fit: AxisFit, given: Axis, like: Chart, picture: Picture, axis: int, moved: bool) -> AxisFit:
    def here(pixel: float) -> float:
        return (pixel / like.layout.zoom + like.layout.region[axis] - picture.region[axis]) * picture.zoom

    given = replace(given, ticks=tuple((here(pixel), value) for pixel, value in given.ticks))
    fit, scale = replace(fit, label=fit.label or given.label), scale_of(given)
    if isinstance(scale, Scale):
        return _overruled(fit, scale, ["was copied from a chart whose plot area lies elsewhere"] * moved)
    if scale and len(fit.ticks) < 2:
        return replace(fit, ticks=[Tick(at, (Reading(str(text), 1.0),)) for at, text in given.ticks if text])
    return fit


def with_hints(fits: AxisFits, hints: Hints, picture: Picture, panel: Panel, horizontal: bool) -> AxisFits:
    sides = [fits.across, fits.upright]
    second, place = fits.second, panel.area.centre / picture.zoom + picture.region[:2]
    for like in [c for c in hints.calibration if c.layout.to_source(c.layout.area).contains(place)][:1]:
        slack = SHIFT * (panel.area.width + panel.area.height) / 2
        moved = panel.found_area is None or bool(abs(np.subtract(panel.found_area, panel.area)).max() > 2 * slack)
        axes = (like.x_axis, like.y_axis)[:: -1 if like.layout.horizontal else 1]
        sides = [_copied(sides[axis], axes[axis], like, picture, axis, moved) for axis in (0, 1)]
        if like.y2_axis:
            second = _copied(second or AxisFit(None, [], None), like.y2_axis, like, picture, 1, moved)
    for axis, given in enumerate((hints.x, hints.y)[:: -1 if horizontal else 1]):
        if given:
            sides[axis] = _ranged(sides[axis], given, picture.image, panel, axis, hints.area is not None)
    return replace(fits, across=sides[0], upright=sides[1], second=second)
