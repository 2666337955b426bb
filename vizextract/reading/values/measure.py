"""Turns a track's pixels into a series' points and relation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vizextract.geometry import Array, along
from vizextract.model.chart import Interval, Point, Series
from vizextract.model.doubts import Doubt
from vizextract.model.stored import PIXEL_DIGITS
from vizextract.networks import Models
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.skew import Skew
from vizextract.reading.scene.track import Track
from vizextract.reading.values.details import with_details
from vizextract.reading.values.ranks import levelled, rho_of
from vizextract.relations.judge import judge

CONTRADICTS = 4  # times the slack within which a printed number agrees
BETWEEN = 0.07  # of the plot's height: how far a smoothed line may bow between two categories
UNSAMPLED = Doubt("category_labels", "it turns between the labelled categories, so it has points that are not given")
LENGTH_SLACK = 3  # times that slack, where rounded printed numbers are themselves the scale
DENSE = Doubt("dense_markers", "its markers are too dense to separate, so the points are only those that stand out")


@dataclass(frozen=True)
class Frame:
    """How to read one series. `y` measures bars' lengths instead of places when `by_length`."""

    x: Scale | Categories | None
    y: Scale | None
    horizontal: bool
    slack: float  # pixels within which a printed number agrees with its mark
    skew: Skew
    by_length: bool = False
    baseline: float | None = None  # where unstacked bars start

    @property
    def axes(self) -> tuple[int, int]:
        """Which coordinates of a pixel are x and y."""
        return int(self.horizontal), int(not self.horizontal)

    @property
    def printed_slack(self) -> float:
        return self.slack * (LENGTH_SLACK if self.by_length else 1)

    @property
    def coarse(self) -> "Frame":
        """The frame for marks that were measured in pixels, however exact its ticks are."""
        x = replace(self.x, grain=1.0) if isinstance(self.x, Scale) else self.x
        return replace(self, x=x, y=self.y and replace(self.y, grain=1.0))

    @property
    def signs(self) -> Array:
        """For x and y, 1 where values rise with pixels and -1 where they fall."""
        x = np.sign(self.x.slope) if isinstance(self.x, Scale) else 1
        return np.array([x, np.sign(self.y.slope) if self.y and not self.by_length else 1 if self.horizontal else -1])


def at_categories(track: Track, categories: Categories, height: float) -> Track:
    """A bare line with one point for each category that it passes. `height` is the plot area's."""
    (first, *_, last), reach = track.points[:, 0], np.diff(categories.pixels).min(initial=np.inf) * 0.3
    x = categories.pixels[(categories.pixels > first - reach) & (categories.pixels < last + reach)]
    spanning = len(categories.pixels) > 2 and abs(categories.pixels[[0, -1]] - (first, last)).max() < 2 * reach
    if spanning and any(abs(np.diff(categories.pixels, 2)) > reach / 3):  # slanted labels place their ticks roughly
        x = np.linspace(first, last, len(categories.pixels))
    if not len(x):
        return track
    errors = None if track.y_errors is None else track.y_errors[abs(x[:, None] - track.points[:, 0]).argmin(axis=1)]
    points = np.column_stack([x, np.interp(x, *track.points.T)])
    strays = abs(np.interp(track.points[:, 0], *points.T) - track.points[:, 1]) > BETWEEN * height
    doubts = [*track.doubts, UNSAMPLED.at(track.box_of(strays))] if strays.any() else track.doubts
    return replace(track, points=points, y_errors=errors, doubts=doubts)


def _straightened(track: Track, frame: Frame) -> Track:
    """The track as on a level page. Feet on the baseline stay on it."""
    level = track.moved(frame.skew.straightened)
    if level.bases is not None and frame.baseline is not None:
        level.bases[track.bases == frame.baseline] = frame.baseline
    return level


def _rises(track: Track, frame: Frame) -> Array:
    """Each point's height in pixels, rising with its value; for a stacked bar, its own."""
    axis, sign = frame.axes[1], frame.signs[1]
    if track.bases is None:
        return np.asarray(track.points[:, axis] * sign)
    lengths = (track.points - track.bases)[:, axis] * sign
    return np.asarray(abs(lengths) if frame.by_length or not frame.y and np.all(lengths < 0) else lengths)


def _y_values(track: Track, frame: Frame, scale: Scale) -> Array:
    if frame.by_length:
        return scale.values(_rises(track, frame))
    values = scale.values(track.points[:, frame.axes[1]])
    if track.bases is None:
        return values
    feet = track.bases[:, frame.axes[1]]
    return np.asarray(np.where(feet == frame.baseline, values, values - scale.values(feet)))


def values_and_slack(track: Track, frame: Frame) -> tuple[Array, Array]:
    """The measured values, and how far from each a printed number may be without contradicting it."""
    assert frame.y
    values = _y_values(_straightened(track, frame), frame, frame.y)
    return values, np.array([frame.y.step(value) for value in values]) * CONTRADICTS * frame.printed_slack


def _intervals(ends: Array | None, scale: Scale | Categories | None) -> tuple[Interval | None, ...] | None:
    if ends is None or not isinstance(scale, Scale) or scale.kind == "date":
        return None
    pairs = scale.values(ends)[:, :: 1 if scale.slope > 0 else -1]
    lows, highs = ([None if np.isnan(end) else scale.number(end) for end in column] for column in pairs.T)
    return tuple(None if pair == (None, None) else pair for pair in zip(lows, highs, strict=True))


def _boxes(track: Track, frame: Frame) -> tuple[Any, ...] | None:
    if track.boxes is None or frame.y is None:
        return None
    return tuple(tuple(map(frame.y.number, sorted(five))) for five in frame.y.values(track.boxes[..., frame.axes[1]]))


def _unscaled(track: Track, frame: Frame) -> tuple[Any, ...] | None:
    """For each point, the pixels from it to the ends of its error bars and its box, for a person to calibrate."""
    (across, upright), errors = frame.axes, (track.x_errors, track.y_errors)
    boxes = None if track.boxes is None else np.sort(track.boxes[..., upright])
    parts = ("x_errors", errors[across], across), ("y_errors", errors[upright], upright), ("boxes", boxes, upright)
    found: list[dict[str, Any]] = [{} for _ in track.points]
    for name, ends, axis in parts:
        for own, reaches in zip(found, () if ends is None else ends - track.points[:, axis, None], strict=False):
            if np.isfinite(reaches).any():
                own[name] = tuple(None if np.isnan(end) else round(end, PIXEL_DIGITS) for end in reaches.tolist())
    return tuple(own or None for own in found) if any(found) else None


def _with_printed(measured: Array, printed: Array, scale: Scale, slack: float) -> tuple[Array, Array, dict[int, str]]:
    """The values to report, which of them are printed ones, and what to say of each that is far from its mark."""
    miss = np.abs(np.abs(printed) - np.abs(measured)) / [scale.step(value) + 1e-300 for value in measured]
    rounded = np.array([scale.number(value) for value in measured])
    signs = np.where(np.abs(measured) < slack * scale.precision, np.sign(printed), np.sign(measured))
    wrong = np.flatnonzero(miss > CONTRADICTS * slack).tolist()
    doubts = {index: f"the mark labelled {printed[index]:g} is drawn at {rounded[index]:g}" for index in wrong}
    return np.where(miss < slack, np.abs(printed) * signs, rounded), miss < slack, doubts


def measure(track: Track, printed: Array, frame: Frame, models: Models) -> Series:
    drawn, track = track, _straightened(track, frame)
    frame = frame if track.exact is not None else frame.coarse
    x_pixels, doubts = track.points[:, frame.axes[0]], list(drawn.doubts)
    if track.cloud is not None:
        doubts.append(DENSE)
    points: list[Point] = []
    ranked = heights = levelled(_rises(track, frame))
    if frame.x and frame.y:
        ys, exact, contradictions = _with_printed(
            _y_values(track, frame, frame.y), printed, frame.y, frame.printed_slack
        )
        ranked = ys if exact.any() else heights
        doubts += [Doubt("printed_value", text, box=drawn.box_of(index)) for index, text in contradictions.items()]
        xs: list[float | str | None]
        if isinstance(frame.x, Categories):
            xs = [frame.x.labels[slot] for slot in frame.x.slots(x_pixels)]
        else:
            xs = [frame.x.written(x) for x in frame.x.values(x_pixels)]
        points = list(zip(xs, ys.tolist(), strict=True))

    places, rho = (
        np.column_stack([x_pixels * frame.signs[0], heights]),
        rho_of(track, x_pixels, ranked) * frame.signs[0],
    )
    ink = along(places) if track.mark.startswith("line") else places
    verdict = judge(rho, ink if track.cloud is None else track.cloud * frame.signs, track.cloud is not None, models)
    errors = (track.x_errors, track.y_errors)
    series = Series(
        name=track.name,
        mark=track.mark,
        color=track.color,
        relation=verdict.relation,
        spearman=round(float(rho), 3) + 0.0,
        confidence=verdict.confidence,
        points=tuple(points),
        pixels=drawn.points.round(PIXEL_DIGITS),
        bases=None if drawn.bases is None else drawn.bases.round(PIXEL_DIGITS),
        status="review" if points else "uncalibrated",
        doubts=tuple(doubt.at(drawn.box_of()) for doubt in doubts),
        guide=track.guide,
        x_errors=_intervals(errors[frame.axes[0]], frame.x) if points else None,
        y_errors=_intervals(errors[frame.axes[1]], frame.y) if points and not frame.by_length else None,
        boxes=_boxes(track, frame) if points else None,
        unscaled=None if points else _unscaled(track, frame),
        printed=tuple(None if np.isnan(n) else n for n in printed.tolist()) if np.isfinite(printed).any() else None,
    )
    return with_details(series, track, frame.x, frame.y, frame.axes[1]) if points and frame.y else series
