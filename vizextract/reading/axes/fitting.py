"""Fits a scale to ticks by consensus, so that a misread label is outvoted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array
from vizextract.model.doubts import UNEVEN, Doubt
from vizextract.reading.axes.dates import ORDERS, parse_dates, parse_times
from vizextract.reading.axes.numbers import Notation
from vizextract.reading.axes.scales import EXACT, Kind, Scale
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.text.reader import RAISED, SURE

SLACK_EMS, SLACK_SHARE = 0.15, 0.006  # a tick agrees within so many ems plus so much of the axis
TIGHT = 0.4  # pixels; a scale that every label fits so closely has no rival
NARROW = 0.15  # decades; over fewer, a log scale is all but straight, and nobody draws one
QUORUM = 0.6  # the share of the labels that must agree
NO_TICKS = Doubt("ticks_not_found", "has labels whose ticks were not found")
USUAL = Notation()
MOST_TICKS = 60  # of more, only so many are used to propose scales
FAINT_SIGNS = Doubt(
    "faint_signs", "has labels that seem to have a decimal point, a minus sign or a suffix, which the others lack"
)
MANY_UNREAD = Doubt("unread_tick_labels", "has many labels that could not be read")
TWO_TICKS = Doubt("two_ticks", "has only two readable ticks, so nothing confirms its scale")


def _mantissas(values: Array) -> Array:
    """The levels of rising labels such as 5, 1000, 2, 5, 10k, where a bare digit multiplies the decade before it."""
    levels = np.log10(np.where(values > 0, values, np.nan))
    whole, digit = levels % 1 == 0, np.isin(values, range(2, 10))
    if whole.any() and digit.any():
        decade = np.concatenate([levels[whole][:1] - 1, levels[whole]])[np.cumsum(whole)]
        levels = np.where(digit, decade + levels, levels)
    return np.column_stack([levels, levels])


class _Meaning(NamedTuple):
    """One way to understand the labels. `levels` is (n, 2): two readings a tick, and NaN for no number."""

    kind: Kind
    levels: Array
    notation: Notation
    clock: bool = False


def _interpretations(ticks: list[Tick], notation: Notation) -> Iterator[_Meaning]:
    """The likelier come first: `2.600` has the notation's decimal mark unless the other labels say otherwise."""
    texts = [[tick.readings[0].text, tick.readings[-1].text] for tick in ticks]
    if any(RAISED.search(text) for pair in texts for text in pair):  # then 10-5 is a power whose exponent was flattened
        texts = [[re.sub(r"10[-−~](?=\d\d?$)", "10^-", text) for text in pair] for pair in texts]
    marked = any("," in text or "." in text for pair in texts for text in pair)
    for point in dict.fromkeys(notation.point + ".," * marked):
        own = notation._replace(point=point)
        values = np.array([[own.parse(text) for text in pair] for pair in texts], float)
        yield _Meaning("linear", values, own)
        yield _Meaning("log", np.log10(np.where(values > 0, values, np.nan)), own)
        yield _Meaning("log", _mantissas(values[:, 0]), own)
        yield _Meaning("log", _mantissas(values[::-1, 0])[::-1], own)
    columns = [list(column) for column in zip(*texts, strict=True)]
    for order in ORDERS:
        yield _Meaning("date", np.array([parse_dates(column, order) for column in columns], float).T, notation)
    yield _Meaning("linear", np.array([parse_times(column) for column in columns], float).T, notation, clock=True)


def _consensus(kind: Kind, ticks: list[Tick], levels: Array) -> tuple[Scale, Array] | None:
    """The straight scale that most ticks lie on, and which ticks those are."""
    pixels, anchored = np.array([tick.pixel for tick in ticks]), np.array([tick.anchored for tick in ticks])
    slack = (SLACK_EMS * ticks[0].em + SLACK_SHARE * np.ptp(pixels)) * np.where(anchored, 1, 1.6)
    known = np.argwhere(np.isfinite(levels) & ((levels != levels[:, :1]) | [True, False]))
    known = known[:: len(known) // MOST_TICKS + 1]
    at, level = pixels[known[:, 0]], levels[tuple(known.T)]
    a, b = np.nonzero((at[:, None] < at - 2) & (level[:, None] != level))
    if not len(a):
        return None
    reach = (at[b] - at[a]) / (level[b] - level[a])
    misses = np.abs(at[a, None, None] + (levels - level[a, None, None]) * reach[:, None, None] - pixels[:, None])
    misses = np.nan_to_num(misses, nan=np.inf) / slack[:, None]
    best = misses[(np.minimum(misses + [0, 0.3], 1) ** 2).min(axis=2).sum(axis=1).argmin()]
    agree = best.min(axis=1) < 1
    at, level = pixels[agree], levels[agree, best[agree].argmin(axis=1)]
    if not np.ptp(level):
        return None
    unit = (level - level[0]) / np.ptp(level)
    line = np.polyfit(unit, at, 1, w=np.where(anchored[agree], 1, 0.4))
    residual = float(np.sqrt(np.mean((np.polyval(line, unit) - at) ** 2)))
    knots, first = np.unique(np.polyval(line, unit), return_index=True)
    exact = residual < EXACT and all(tick.exact for tick, kept in zip(ticks, agree, strict=True) if kept)
    scale = Scale(kind, knots, level[first], 1.0, int(agree.sum()), residual, grain=EXACT if exact else 1.0)
    return (scale, agree) if len(knots) > 1 else None


def _merit(scale: Scale) -> float:
    """More ticks win; among equals a linear scale does, unless another fits clearly better or runs in whole decades."""
    decades = scale.kind == "log" and bool(np.allclose(scale.levels, scale.levels.round()))
    narrow = scale.kind == "log" and np.ptp(scale.levels) < NARROW
    likelier = 0.2 if decades else 0.1 if scale.kind == "linear" else 0
    return scale.agreeing - 1.5 * narrow - min(scale.residual, 3) / 4 + likelier


def _piecewise(kind: Kind, ticks: list[Tick], levels: Array) -> Scale | None:
    """A scale through every tick, where all are clearly read and in order."""
    pixels, steps = np.array([tick.pixel for tick in ticks]), np.diff(levels[:, 0])
    if not ((steps > 0).all() or (steps < 0).all()) or not np.diff(pixels).all():
        return None
    return Scale(kind, pixels, levels[:, 0], doubts=(UNEVEN,))


def _one_odd_step(ticks: list[Tick], levels: Array, clear: Array) -> bool:
    """Whether the labels step evenly, so that none is misread, although their tick marks do not."""
    steps = np.diff(levels[:, 0])
    return bool(clear.all() and np.allclose(steps, steps[0])) and all(tick.anchored for tick in ticks)


def _outvoted(tick: Tick, level: float, scale: Scale, dissent: Array) -> bool:
    """Whether an odd label is surely misread. One that is in order beyond all the others may stand after a break."""
    side = int(tick.pixel > scale.pixels[-1]) - int(tick.pixel < scale.pixels[0])
    beyond = side * np.sign(scale.slope) * (level - scale.levels[-1 if side > 0 else 0]) > 0
    return scale.agreeing >= max(4, 3 * dissent.sum()) and not beyond


def _faint_signs(ticks: list[Tick], scale: Scale) -> list[float]:
    """The factors by which labels differ from a linear scale by a point, a minus or a suffix alone.

    Readers miss such faint signs far more often than they invent them, so here the few may be right.
    """
    factors, pointed = [], all("." in tick.text or "," in tick.text for tick in ticks)
    for tick, expected in zip(ticks, scale.level(np.array([tick.pixel for tick in ticks])), strict=True):
        for text in {reading.text for reading in tick.readings} if scale.kind == "linear" else ():
            value, slack = scale.notation.parse(text), abs(scale.slope) * tick.em / 2
            if (
                abs((scale.notation._replace(point=",").parse(text) or np.inf) - expected) < slack
            ):  # its point parts thousands
                continue
            shorter = text if pointed else text.replace(".", ""), text.lstrip("-−"), text.rstrip("kKM")
            for bare in map(scale.notation.parse, shorter):
                if value and bare and abs(bare - expected) < slack < abs(value - expected):
                    factors.append(round(value / bare, 9))
    return factors


def fit_scale(ticks: list[Tick], notation: Notation = USUAL) -> Scale | None:
    """The scale of these ticks; None where they are too few, are not numbers or contradict each other."""
    if len(ticks) < 2:
        return None
    fits = []
    for meaning in _interpretations(ticks, notation):
        if fit := _consensus(meaning.kind, ticks, meaning.levels):
            fits.append((replace(fit[0], notation=meaning.notation, worded=meaning.clock), fit[1], meaning.levels))
            if fit[0].agreeing == len(ticks) > 3 and fit[0].residual < TIGHT:
                break
    if not fits:
        return None
    scale, agree, levels = max(fits, key=lambda fit: round(_merit(fit[0]), 4))  # the first of equals
    numeric = np.isfinite(levels[:, 0])
    clear = numeric & np.array([tick.readings[0].confidence > SURE for tick in ticks])
    twice = (levels[:, 0] == levels[:, 1]) & np.array([len(tick.readings) > 1 for tick in ticks])
    for end in (0, -1):
        agree[end] |= scale.agreeing >= 3 and any(map(ticks[end].covers, scale.place(levels[end])))
    scale, dissent = replace(scale, agreeing=int(agree.sum())), clear & ~agree
    if dissent.sum() >= 2 or (dissent.any() and (scale.agreeing < 3 or _one_odd_step(ticks, levels, clear))):
        kept = clear | (agree & numeric)
        if uneven := _piecewise(
            scale.kind, [tick for tick, keep in zip(ticks, kept, strict=True) if keep], levels[kept]
        ):
            return replace(uneven, notation=scale.notation, worded=scale.worded)
        expected = scale.level(np.array([tick.pixel for tick in ticks])[~agree])
        if (np.abs(levels[dissent, :1] - expected) < abs(scale.slope) * ticks[0].em / 2).any(axis=1).sum() >= 2:
            return None  # labels that stand in each other's places
    if (
        scale.agreeing < QUORUM * numeric.sum()
        or scale.agreeing < 0.4 * len(ticks)
        or (scale.agreeing < 3 and (dissent.any() or not (clear | twice).any()))
    ):
        return None
    odd = [index for index in np.flatnonzero(dissent) if not _outvoted(ticks[index], levels[index, 0], scale, dissent)]
    doubts = [
        Doubt(
            "odd_tick_label",
            f"has the label {ticks[index].text!r}, which does not fit the others",
            box=ticks[index].box,
        )
        for index in odd
    ]
    if factors := _faint_signs(ticks, scale):
        doubts.insert(0, FAINT_SIGNS)
        scale = replace(scale, levels=scale.levels * factors[0]) if factors.count(factors[0]) > 1 else scale
    if scale.agreeing < 0.7 * len(ticks):
        doubts.append(MANY_UNREAD)
    if np.mean([tick.anchored for tick in ticks]) < (0.7 if any(tick.slanted for tick in ticks) else 0.3):
        doubts.append(NO_TICKS)
    if scale.agreeing < 3:
        doubts.append(TWO_TICKS)
    return replace(scale, doubts=tuple(doubts[:1]))
