"""Turns a track's pixels into a series' points and relation."""

from dataclasses import dataclass, replace

import numpy as np

from vizextract.axes.scales import Scale
from vizextract.axes.skew import Skew
from vizextract.chart import Interval, Point, Series
from vizextract.geometry import Array, along
from vizextract.networks import Models
from vizextract.relations.judge import judge
from vizextract.relations.trend import spearman
from vizextract.series.track import Track
from vizextract.values.categories import Categories

TIE = 0.6  # pixels; marks nearer than this in height are level with each other


@dataclass(frozen=True)
class Frame:
    """How to read one series. `y` measures bars' lengths instead of places when `by_length`."""

    x: Scale | Categories | None
    y: Scale | None
    flat: bool
    slack: float  # pixels within which a printed number agrees with its mark
    skew: Skew
    by_length: bool = False
    baseline: float | None = None  # where unstacked bars start

    @property
    def axes(self) -> tuple[int, int]:
        """Which coordinates of a pixel are x and y."""
        return int(self.flat), int(not self.flat)

    @property
    def signs(self) -> Array:
        """For x and y, 1 where values rise with pixels and -1 where they fall."""
        x = np.sign(self.x.slope) if isinstance(self.x, Scale) else 1
        return np.array([x, np.sign(self.y.slope) if self.y and not self.by_length else 1 if self.flat else -1])


def at_categories(track: Track, categories: Categories) -> Track:
    """A bare line with one point for each category that it passes."""
    (first, *_, last), reach = track.points[:, 0], np.diff(categories.pixels).min(initial=np.inf) * 0.3
    x = categories.pixels[(categories.pixels > first - reach) & (categories.pixels < last + reach)]
    return replace(track, points=np.column_stack([x, np.interp(x, *track.points.T)])) if len(x) else track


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


def _levelled(heights: Array) -> Array:
    """Heights with those that cannot be told apart made equal, so that noise does not rank them."""
    order, levelled, level = np.argsort(heights), heights.copy(), -np.inf
    for index in order:
        level = level if heights[index] - level < TIE else heights[index]
        levelled[index] = level
    return levelled


def _intervals(ends: Array | None, scale: Scale | Categories | None) -> tuple[Interval | None, ...] | None:
    if ends is None or not isinstance(scale, Scale) or scale.kind == "date":
        return None
    pairs = scale.values(ends)[:, :: 1 if scale.slope > 0 else -1]
    lows, highs = ([None if np.isnan(end) else scale.number(end) for end in column] for column in pairs.T)
    return tuple(None if pair == (None, None) else pair for pair in zip(lows, highs, strict=True))


def measure(track: Track, printed: Array, frame: Frame, models: Models) -> Series:
    pixels, track = track.points, _straightened(track, frame)
    x_pixels, heights, doubts = track.points[:, frame.axes[0]], _rises(track, frame), list(track.doubts)
    if track.cloud is not None:
        doubts.append("its markers are too dense to separate, so the points are only those that stand out")
    points: list[Point] = []
    values = heights = _levelled(heights)
    if frame.x and frame.y:
        measured = _y_values(track, frame, frame.y)
        printed = printed * frame.y.factor
        misses = np.abs(np.abs(printed) - np.abs(measured)) / [frame.y.step(value) for value in measured]
        exact = misses < frame.slack * (3 if frame.by_length else 1)
        ys = [float(a) if sure else frame.y.number(b) for a, b, sure in zip(printed, measured, exact, strict=True)]
        ys = [
            y if y * b >= 0 or abs(b) < frame.slack * frame.y.step(b) else -y for y, b in zip(ys, measured, strict=True)
        ]
        if exact.any():
            values = np.array(ys)
        if (off := np.flatnonzero(misses > 4 * frame.slack)).size:
            doubts.append(f"the mark labelled {printed[off[0]]:g} is drawn at {frame.y.number(measured[off[0]]):g}")
        if isinstance(frame.x, Categories):
            points = [(frame.x.labels[slot], y) for slot, y in zip(frame.x.slots(x_pixels), ys, strict=True)]
        else:
            points = [(frame.x.written(x), y) for x, y in zip(frame.x.values(x_pixels), ys, strict=True)]

    places = np.column_stack([x_pixels * frame.signs[0], heights])
    steps = np.diff(x_pixels)
    if (
        track.mark == "line" and len(steps) and np.ptp(steps) > 0.1 * steps.mean()
    ):  # bends are no fair sample of a curve
        even = np.linspace(x_pixels[0], x_pixels[-1], 100)
        rho = spearman(even * frame.signs[0], _levelled(np.interp(even, x_pixels, heights)))
    else:
        rho = spearman(_levelled(places[:, 0]), values)
    ink = along(places) if track.mark.startswith("line") else places
    verdict = judge(rho, ink if track.cloud is None else track.cloud * frame.signs, track.cloud is not None, models)
    errors = (track.x_errors, track.y_errors)
    return Series(
        name=track.name,
        mark=track.mark,
        color=track.color,
        relation=verdict.relation,
        spearman=round(rho, 3),
        confidence=verdict.confidence,
        points=tuple(points),
        pixels=pixels,
        status="review" if points else "uncalibrated",
        reasons=tuple(doubts),
        guide=track.guide,
        x_errors=_intervals(errors[frame.axes[0]], frame.x) if points else None,
        y_errors=_intervals(errors[frame.axes[1]], frame.y) if points and not frame.by_length else None,
    )
