"""Puts a panel's axes and marks together into a chart."""

from dataclasses import replace

from vizextract.axes.calibrate import Ruler, Rulers
from vizextract.axes.scales import Scale
from vizextract.axes.skew import find_skew
from vizextract.chart import Axis, Chart
from vizextract.facets.panel import Panel
from vizextract.geometry import Array
from vizextract.networks import Models
from vizextract.series.find import Drawing
from vizextract.text.captions import unit_of
from vizextract.text.reader import Reader
from vizextract.values.bar_slots import one_bar_each
from vizextract.values.categories import Categories, find_categories
from vizextract.values.measure import Frame, at_categories, measure
from vizextract.values.printed import AGREES, printed_values, scale_from_printed
from vizextract.values.second_axis import on_second_axis


def _axis(ruler: Ruler, scale: Scale | Categories | None) -> Axis:
    if isinstance(scale, Scale):
        return Axis(ruler.label, scale.kind, unit_of(ruler.label), float(f"{scale.precision:.2g}"))
    return Axis(ruler.label, "category" if scale else None, unit_of(ruler.label))


def _axis_doubts(name: str, ruler: Ruler, scale: Scale | Categories | None) -> list[str]:
    if isinstance(scale, Scale):
        return [f"The {name} axis {doubt}." for doubt in scale.doubts]
    if scale:
        return []
    cause = "has tick labels that are not numbers in order" if len(ruler.ticks) > 1 else "has no readable tick values"
    return [f"The {name} axis {cause}."]


def digitise(
    image: Array, panel: Panel, title: str | None, rulers: Rulers, drawing: Drawing, reader: Reader, models: Models
) -> Chart:
    flat, tracks = drawing.flat, drawing.tracks
    x_ruler, y_ruler = (rulers.upright, rulers.across) if flat else (rulers.across, rulers.upright)
    x = find_categories(x_ruler, tracks, int(flat)) or x_ruler.scale
    baseline = drawing.baseline
    if isinstance(x, Categories):
        tracks = tracks if baseline is None else one_bar_each(tracks, x, int(flat), baseline)
        tracks = [at_categories(track, x) if track.mark == "line" else track for track in tracks]
    printed = printed_values(panel, tracks, flat, reader)
    slack = 1 + AGREES * (panel.area.width if flat else panel.area.height)
    y = y_ruler.scale if y_ruler.scale and y_ruler.scale.kind != "date" else None
    frame = Frame(x, y, flat, slack, find_skew(image, panel.area), baseline=baseline)
    if y is None:
        frame = replace(
            frame, y=scale_from_printed(tracks, printed, int(not flat), slack), by_length=baseline is not None
        )

    second = None if flat else rulers.second
    sides = on_second_axis(image, panel, replace(rulers, second=second), tracks)
    series = [
        replace(measure(track, numbers, replace(frame, y=second.scale), models), axis="y2")
        if second and right
        else measure(track, numbers, frame, models)
        for track, numbers, right in zip(tracks, printed, sides, strict=True)
    ]
    reasons = _axis_doubts("x", x_ruler, x) + _axis_doubts("y", y_ruler, frame.y)
    return Chart(
        title,
        _axis(x_ruler, x),
        _axis(y_ruler, frame.y),
        _axis(second, second.scale) if second else None,
        tuple(series),
        "review" if x and frame.y else "uncalibrated",
        tuple(reasons + (_axis_doubts("second y", second, second.scale) if second else [])),
        panel,
    )
