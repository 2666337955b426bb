"""Decides between `verified` and `review`."""

from dataclasses import replace

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import Doubt
from vizextract.networks import VERIFIER, Models, sigmoid
from vizextract.reading.axes.calibrate import AxisFits
from vizextract.reading.layout.panel import block_box
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import SLOTTED
from vizextract.reading.text.reader import Reader
from vizextract.reading.verify.compare import CHECKS, compare

# The fitted chance of a wrong series, above which it goes to review. Generated charts are harder than most real ones,
# so the real chance is far lower.
MOST_RISK = {"lines": 0.25, "markers": 0.35, "bars": 0.45}
# What the networks have never seen, the fit has not seen either. So the plainest signs have limits of their own.
_ANY = {"unexplained_ink": 0.2, "unexplained_marks": 0.5}
LIMITS = {
    "lines": _ANY | {"gap": 0.04, "off_color": 0.35},
    "markers": _ANY | {"doubled": 0.1, "uneven": 0.5, "overlap": 0.55},
    "bars": _ANY,
}
MOST_OFF_INK = 0.1  # the share of a guide; it has no data to lose or to mix up, so it need only lie on its line
FAMILIES = {"line": "lines", "line+marker": "markers", "scatter": "markers", "bar": "bars", "box": "bars"}


def evidence(checks: dict[str, float]) -> Array:
    """The inputs of the fitted model. A root, because the first sign of trouble says most."""
    return np.sqrt([checks[name] for name in CHECKS])


def _failed_checks(family: str, checks: dict[str, float], models: Models) -> list[str]:
    """Where the risk is too high: the check that adds most to it, beyond what it adds for a right series."""
    try:
        fitted = models.verifier["families"][family]
        weights, usual = (np.array([fitted[part][name] for name in CHECKS], float) for part in ("weights", "usual"))
        risk = sigmoid(np.array(weights @ evidence(checks) + float(fitted["bias"])))
    except (ValueError, KeyError, TypeError) as error:
        raise VizExtractError(f"{models.folder / VERIFIER} is damaged") from error
    if risk > MOST_RISK[family]:
        return [list(CHECKS)[(weights * (evidence(checks) - usual)).argmax()]]
    return [name for name, most in LIMITS[family].items() if checks[name] > most][:1]


def _axis_error(fits: AxisFits, drawing: Drawing) -> float:
    """How far off the scales may be at the marks, as a share of the marks' range. It grows beyond the ticks."""
    points = np.vstack(
        [track.points if track.bases is None else np.vstack([track.points, track.bases]) for track in drawing.tracks]
    )
    errors = [0.0]
    for axis, scale in enumerate((fits.across.scale, fits.upright.scale)):
        if scale and (drawing.tracks[0].mark not in SLOTTED or axis != drawing.horizontal):
            reach = np.abs(points[:, axis] - scale.pixels.mean()).max() / np.ptp(scale.pixels) * 2
            errors.append((scale.residual + 0.3 * scale.grain) * max(reach, 1) / max(np.ptp(points[:, axis]), 1))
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


def _judged(series: Series, checks: dict[str, float], trusted_chart: bool, listed: bool, models: Models) -> Series:
    doubts = list(series.doubts)
    if series.guide:
        failed = ["off_ink"] if checks["off_ink"] > MOST_OFF_INK else []
    else:
        if listed and series.name is None:
            doubts.append(Doubt("not_in_legend", "the legend does not list it", box=series.extent))
        failed = _failed_checks(FAMILIES[series.mark], checks, models)
    doubts += [Doubt(name, CHECKS[name], box=series.extent) for name in failed]
    verified = trusted_chart and not doubts
    return replace(series, status="verified" if verified else "review", doubts=tuple(doubts), checks=checks)


def verify(chart: Chart, fits: AxisFits, drawing: Drawing, reader: Reader, models: Models) -> Chart:
    """A chart is verified when nothing is in doubt about its axes, its legend or any series."""
    if chart.status == "uncalibrated":
        return chart
    doubts = [*chart.own_doubts, *legend_doubts(drawing, reader)]
    if inset := drawing.view.panel.inset:
        doubts.append(Doubt("inset", "It has an inset, which was left out with anything behind it.", box=inset))
    pairs = zip(chart.series, compare(drawing, _axis_error(fits, drawing)), strict=True)
    series = [_judged(one, checks, not doubts, len(drawing.view.panel.legend) > 1, models) for one, checks in pairs]
    chart = replace(chart, series=tuple(series), own_doubts=tuple(doubts))
    return replace(chart, status="review" if chart.doubts else "verified")
