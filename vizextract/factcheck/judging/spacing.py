"""Whether an axis' labels are spaced as their values are."""

import re
from dataclasses import dataclass

import numpy as np

from vizextract.factcheck.drawn import categories
from vizextract.factcheck.gauges import UNEVEN, unevenness
from vizextract.factcheck.judging.labels import misreadings
from vizextract.factcheck.judging.trust import Trust
from vizextract.factcheck.tables.days import is_year
from vizextract.factcheck.wording import AXIS_TITLES, figure, significant
from vizextract.geometry import Array
from vizextract.model.chart import Axis, Chart
from vizextract.reading.axes.breaks import is_probability
from vizextract.reading.axes.dates import ORDERS, iso_date, parse_dates
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Categories, Scale
from vizextract.reading.axes.stored import scale_of

FEWEST_TICKS = 4  # that can show uneven steps or a reversed order of years
EVEN = 1.1  # the ratio of tick steps below which they are the same
LEAP = 2.5  # times the largest other step, from which one step is a break
LONG_WEEKEND = 4  # days; a time axis with no longer gaps only leaves out the days without trading
MANY_REPEATS = 1 / 3  # of the steps between labels; so many that change nothing are no misreading
_SEASON = re.compile(r"(?:FY ?)?(\d{4}) ?[-–/] ?(?:\d\d)?(\d\d)")
_EXCUSED = "uneven_axis", "second_axis_unread"


@dataclass(frozen=True)
class Unevenness:
    message: str
    unless: str | None


def _number(label: str | None) -> float:
    """A label's value. A season such as 2004-05 counts as its first year."""
    if (season := _SEASON.fullmatch(label or "")) and (int(season[1]) + 1) % 100 == int(season[2]):
        return float(season[1])
    number = parse_number(label or "")
    return np.nan if number is None else number


def _in_order(numbers: Array) -> bool:
    return len(numbers) >= FEWEST_TICKS and abs(np.sign(np.diff(numbers)).sum()) == len(numbers) - 1


def numbered_categories(chart: Chart) -> Array:
    """The categories as numbers, where all are numbers in order."""
    numbers = np.array([_number(label) for label in categories(chart)])
    return numbers if _in_order(numbers) else np.empty(0)


def _linear(pixels: Array, numbers: Array) -> Scale | None:
    """The scale through some numbers, unless they grow like those of a log axis."""
    logarithmic = numbers.min() > 0 and unevenness(Scale("log", pixels, np.log10(numbers))) < UNEVEN
    return None if logarithmic else Scale("linear", pixels, numbers)


def _implied(chart: Chart, slots: Categories) -> Scale | None:
    """The scale of categories that are all numbers or dates in order."""
    if len(numbers := numbered_categories(chart)):
        return _linear(slots.pixels, numbers)
    readings = [np.array(parse_dates([label or "" for label in slots.labels], order), float) for order in ORDERS]
    scales = [Scale("date", slots.pixels, days) for days in readings if _in_order(days)]
    scale = min(scales, key=unevenness, default=None)
    return scale if scale and abs(np.diff(scale.levels)).max() > LONG_WEEKEND else None


def _as_labelled(axis: Axis) -> Scale | None:
    """The scale through every label as it was read, where they are all numbers in order."""
    labels = sorted(axis.tick_labels)
    pixels, numbers = np.array([pixel for pixel, _ in labels]), np.array([_number(text) for _, text in labels])
    return _linear(pixels, numbers) if _in_order(numbers) and np.diff(pixels).all() and axis.scale != "log" else None


def _words(name: str, scale: Scale) -> str:
    slopes, values = abs(np.diff(scale.levels) / np.diff(scale.pixels)), scale.values(scale.pixels)
    texts = [iso_date(value, 1) if scale.kind == "date" else figure(value) for value in values]
    order = 1 if scale.slope > 0 else -1
    wide, tight = (" to ".join(texts[at : at + 2][::order]) for at in (slopes.argmin(), slopes.argmax()))
    return f"The {AXIS_TITLES[name]} is uneven: {tight} is drawn {unevenness(scale):.1f} times as tightly as {wide}."


def _one_slip(scale: Scale) -> bool:
    """Whether an axis is even but for one label: an inner one, or an outer one that looks like the right number."""
    last = len(scale.pixels) - 1
    if last + 1 < FEWEST_TICKS:
        return True
    for at in range(last + 1):
        rest = Scale("linear", np.delete(scale.pixels, at), np.delete(scale.levels, at))
        if unevenness(rest) < EVEN:
            step = abs(np.diff(rest.levels)).min()
            expected = rest.levels[0] + np.round((rest.level(scale.pixels[at : at + 1]) - rest.levels[0]) / step) * step
            alike = scale.kind == "linear" and np.isclose(misreadings(scale.levels[at]), expected).any()
            if 0 < at < last or alike:
                return True
    return False


def _repeats(name: str, axis: Axis) -> Unevenness | None:
    """Labels in order that repeat, as rounded ones do, give no scale at all."""
    labels = [text for _, text in sorted(axis.ticks if axis.scale is None else axis.tick_labels, key=lambda t: t[0])]
    steps = np.diff([_number(str(text)) for text in labels])
    if name == "x" or len(steps) < FEWEST_TICKS or not ((steps >= 0).all() or (steps <= 0).all()):
        return None
    if np.mean(steps == 0) < MANY_REPEATS or np.count_nonzero(steps) < 2:
        return None
    label = labels[int(np.argmax(steps == 0))]
    return Unevenness(f"The {AXIS_TITLES[name]} is uneven: {label} is printed at several places along it.", None)


def _break(name: str, scale: Scale) -> Unevenness | None:
    """One leap between two stretches of a value axis, which is honest where it is marked."""
    slopes = abs(np.diff(scale.levels) / np.diff(scale.pixels))
    at = int(slopes.argmax())
    if name.startswith("x") or not 0 < at < len(slopes) - 1 or slopes[at] < LEAP * np.delete(slopes, at).max():
        return None
    low, high = np.sort(scale.values(scale.pixels[at : at + 2]))
    message = (
        f"The {AXIS_TITLES[name]} leaps from about {figure(significant(low, 2))} to {figure(significant(high, 2))}."
    )
    return Unevenness(message, "a break that is clearly marked is honest, and only the picture shows whether it is")


def _is_groups(chart: Chart, name: str, scale: Scale) -> bool:
    """Whether numbers only name the groups of bars or boxes, as doses do. Over years, bars show a course in time."""
    slotted = name == "x" and all(one.mark in ("bar", "box") for one in chart.series if not one.guide)
    return slotted and scale.kind != "date" and not all(map(is_year, scale.levels))


def uneven_steps(name: str, axis: Axis, trust: Trust) -> Unevenness | None:
    """Under a line or an area, categories imply a scale too. Probability paper is uneven by convention."""
    chart, scale, excused = trust.chart, scale_of(axis), [*_EXCUSED]
    if repeats := _repeats(name, axis):
        return repeats
    if isinstance(scale, Categories):
        lined = any(one.mark in ("line", "line+marker", "area") and not one.guide for one in chart.series)
        scale = _implied(chart, scale) if lined and name == "x" else None
    elif scale and unevenness(scale) < UNEVEN and any(doubt.code == "odd_tick_label" for doubt in trust.about(name)):
        scale, excused = _as_labelled(axis), [*excused, "odd_tick_label"]
    if not scale or unevenness(scale) < UNEVEN or _is_groups(chart, name, scale) or is_probability(scale):
        return None
    if broken := _break(name, scale):
        return broken
    slip = "one misread label would explain it" if _one_slip(scale) and name not in trust.confirmed else None
    return Unevenness(_words(name, scale), trust.axis(name, excused) or slip)
