"""Decides between `verified` and `review`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import Doubt
from vizextract.networks import Models
from vizextract.reading.axes.calibrate import AxisFits
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import block_box
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import SLOTTED
from vizextract.reading.text.reader import Reader
from vizextract.reading.verify.compare import CHECKS, compare
from vizextract.reading.verify.ledger import doubts_of
from vizextract.reading.verify.risk import FAMILIES, risk_of

# The fitted chance of a wrong series, above which it goes to review. Generated charts are harder than most real ones,
# so the real chance is far lower.
MOST_RISK = {"lines": 0.25, "markers": 0.5, "bars": 0.45}
# What the networks have never seen, the fit has not seen either. So the plainest signs have limits of their own.
LIMITS = {
    "lines": {"gap": 0.04, "off_color": 0.35, "off_ink": 0.08, "unsteady": 0.2},
    "markers": {"doubled": 0.1, "overlap": 0.55, "unexplained_ends": 0.8, "unsteady": 0.2},
    "bars": {"unsteady": 0.2},
}
MOST_OFF_INK = 0.1  # the share of a guide; it has no data to lose or to mix up, so it need only lie on its line
LONE_MARKERS = 2
MOST_AXIS_ERROR = 0.02  # of the data's range
UNREAD_LEGEND = Doubt("not_in_legend", "It has a legend whose entries could not be matched with the series.")
LOOSE_AXIS = Doubt("axis", "The ticks fit their scale too loosely for the range of the data.")


def _failed_checks(mark: str, checks: dict[str, float], models: Models) -> list[str]:
    risk, cause = risk_of(mark, checks, models)
    if risk > MOST_RISK[FAMILIES[mark]]:
        return [cause]
    return [name for name, most in LIMITS[FAMILIES[mark]].items() if checks[name] > most][:1]


def _axis_error(fits: AxisFits, drawing: Drawing) -> float:
    """How far off the scales may be at the marks, as a share of the marks' range. It grows beyond the ticks."""
    points = np.vstack(
        [track.points if track.bases is None else np.vstack([track.points, track.bases]) for track in drawing.tracks]
    )
    errors = [0.0]
    for axis, scale in enumerate((fits.across.scale, fits.upright.scale)):
        if scale and (drawing.tracks[0].mark not in SLOTTED or axis != drawing.horizontal):
            extent = max(np.ptp(points[:, axis]), 0.1 * np.ptp(scale.pixels))
            reach = np.abs(points[:, axis] - scale.pixels.mean()).max() / np.ptp(scale.pixels) * 2
            errors.append((scale.residual + 0.3 * scale.grain) * max(reach, 1) / extent)
    return float(max(errors))


def legend_doubts(drawing: Drawing, reader: Reader) -> list[Doubt]:
    legend, used = drawing.view.panel.legend, {track.entry for track in drawing.tracks}
    return [
        Doubt(
            "legend_entry_unused",
            f"The legend lists {name!r}, but no such series was found.",
            box=entry.swatch.joined(block_box(entry.text)),
        )
        for index, entry in enumerate(legend)
        if index not in used and (name := reader.text(entry.text))
    ]


def odd_series_doubts(series: Sequence[Series]) -> list[Doubt]:
    """Series that do not fit in with the others: one or two markers beside curves, or one without a name."""
    data = [one for one in series if not one.guide]
    doubts = []
    if any(one.mark == "line" for one in series):  # such markers are often the heads of arrows
        lone = [one for one in data if one.mark == "scatter" and len(one.points) <= LONE_MARKERS]
        doubts += [Doubt("few", "Lone markers may belong to a note, not to the data.", box=o.extent) for o in lone]
    unnamed = [one for one in data if one.name is None]
    if len(unnamed) == 1 and len(data) > 2:
        doubts.append(Doubt("not_in_legend", "Every series but one has a name.", box=unnamed[0].extent))
    return doubts


def _judged(series: Series, checks: dict[str, float], trusted_chart: bool, listed: bool, models: Models) -> Series:
    doubts = list(series.doubts)
    if series.guide:
        failed = ["off_ink"] if checks["off_ink"] > MOST_OFF_INK else []
    else:
        if listed and series.name is None:
            doubts.append(Doubt("not_in_legend", "the legend does not list it", box=series.extent))
        failed = _failed_checks(series.mark, checks, models)
    doubts += [Doubt(name, CHECKS[name], box=series.extent) for name in failed]
    verified = trusted_chart and not doubts
    return replace(series, status="verified" if verified else "review", doubts=tuple(doubts), checks=checks)


def verify(chart: Chart, fits: AxisFits, drawing: Drawing, reader: Reader, models: Models) -> Chart:
    """A chart is verified when nothing is in doubt about its axes, its legend or any series."""
    if chart.status == "uncalibrated":
        return chart
    doubts = [*chart.own_doubts, *legend_doubts(drawing, reader)]
    listed = [line.box for line in drawing.view.panel.with_role(Role.LEGEND)]
    if listed and sum(one.name is None and not one.guide for one in chart.series) > 1 >= len(drawing.view.panel.legend):
        doubts.append(UNREAD_LEGEND.at(listed[0].joined(listed[-1])))
    if len(drawing.view.panel.legend) <= 1:  # otherwise the legend says which series there are
        doubts += odd_series_doubts(chart.series)
    if inset := drawing.view.panel.inset:
        doubts.append(Doubt("inset", "It has an inset, which was left out with anything behind it.", box=inset))
    if _axis_error(fits, drawing) > MOST_AXIS_ERROR:
        doubts.append(LOOSE_AXIS.at(drawing.view.panel.area))
    all_checks, pieces = compare(drawing)
    doubts += doubts_of(drawing.view, pieces)
    pairs = zip(chart.series, all_checks, strict=True)
    series = [_judged(one, checks, not doubts, len(drawing.view.panel.legend) > 1, models) for one, checks in pairs]
    chart = replace(chart, series=tuple(series), own_doubts=tuple(doubts))
    return replace(chart, status="review" if chart.doubts else "verified")
