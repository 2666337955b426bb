"""The axes of a panel."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from vizextract.geometry import Box
from vizextract.model.doubts import UNEVEN, Doubt
from vizextract.reading.axes.fitting import FAINT_SIGNS, NO_TICKS, fit_scale
from vizextract.reading.axes.minor_ticks import scale_from_minor_ticks
from vizextract.reading.axes.multipliers import with_multiplier
from vizextract.reading.axes.numbers import Notation
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.separators import decimal_point
from vizextract.reading.axes.suffixes import meanings_of_suffixes
from vizextract.reading.axes.tick_marks import on_marks
from vizextract.reading.axes.ticks import Side, Tick, find_ticks
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.text.captions import Captions
from vizextract.reading.text.reader import RAISED, SURE, Reader

SECOND_OPINIONS, MOST_REREAD = 1, 3  # labels of each axis: that fit its scale, and that do not
BESIDE_AXIS = 0.04  # of the plot area's shorter side: the strip to look at along an axis with no labels
BESIDE_TOP = 1.5  # ems from the plot area to the labels of a second x axis; further ones are another panel's
OF_MEANING = "suffix", "separator"  # the doubts that the ticks' places cannot settle
LOOSE = 1.0  # pixels from the ticks to their scale, from which their marks are looked for
ROUGH, ROUGH_PIXELS = 0.003, 0.6  # ticks that scatter by this share of their span, and by this, need marks to go by
READERS_DIFFER = Doubt("readers_differ", "has labels that two readers read differently")
FIRST_UNREAD = Doubt(
    "second_axis_unread", "is the one on the right, and some series may be on the left one, which has no readable ticks"
)
SECOND_UNREAD = Doubt(
    "second_axis_unread",
    "has a second label on the right, but no readable ticks there, so some series may be on another scale",
)


@dataclass(frozen=True)
class AxisFit:
    """One side of the plot area, with its scale if its labels are numbers or dates."""

    label: str | None
    ticks: list[Tick]
    scale: Scale | None

    def place(self, area: Box, axis: int) -> Box:
        """Where to look at it: round its tick labels, or else along the left or the bottom of the plot area."""
        if boxes := [tick.box for tick in self.ticks if tick.box]:
            return reduce(Box.joined, boxes)
        edge = area._replace(right=area.left) if axis else area._replace(top=area.bottom)
        return edge.grown(BESIDE_AXIS * min(area.width, area.height))


@dataclass(frozen=True)
class AxisFits:
    """`across` is the horizontal axis and `upright` the vertical one.

    `second` and `third` are different ones on the right, from the inside out, and `top` is a different one on top.
    """

    across: AxisFit
    upright: AxisFit
    second: AxisFit | None
    third: AxisFit | None = None
    top: AxisFit | None = None


def _confirmed(ticks: list[Tick], notation: Notation, reader: Reader) -> Scale | None:
    """The ticks' scale, with a second opinion from the general engine.

    Consensus cannot catch a slip that every label shares, such as a faint decimal point or minus sign.
    """
    scale = fit_scale(ticks, notation)
    if scale and 0 < len(ticks) - scale.agreeing <= MOST_REREAD and scale.doubts:
        reread = [
            replace(tick, readings=(tick.readings[0], reader.in_general(tick.line)))
            if tick.line and abs(scale.pixels - tick.pixel).min() > tick.em / 2
            else tick
            for tick in ticks
        ]
        scale = fit_scale(reread, notation) or scale
    plain = [(tick, tick.line) for tick in ticks if tick.line and not RAISED.search(tick.text)]
    fitting = [pair for pair in plain if scale and abs(scale.pixels - pair[0].pixel).min() < pair[0].em / 2]
    probes = sorted(fitting, key=lambda pair: -len(pair[0].text))[:SECOND_OPINIONS]
    if scale and all(
        scale.notation.parse(tick.text) == scale.notation.parse(reader.in_general(line).text) for tick, line in probes
    ):
        return scale
    second = fit_scale([replace(tick, readings=(reader.in_general(line),)) for tick, line in plain], notation)
    if not scale or not second or repeats(scale, second):
        return scale or second
    return replace(second if second.agreeing >= scale.agreeing else scale, doubts=(READERS_DIFFER,))


def _on_marks(panel: Panel, side: Side, ticks: list[Tick], scale: Scale, reader: Reader) -> tuple[list[Tick], Scale]:
    """Ticks that fit badly, or whose labels slant, moved onto their marks. A slanted label points only roughly."""
    slanted = any(tick.slanted for tick in ticks)
    rough = slanted or scale.residual > max(ROUGH * np.ptp(scale.pixels), ROUGH_PIXELS)
    if not (scale.doubts or scale.residual > LOOSE or rough):
        return ticks, scale
    if not (moved := on_marks(reader.image, panel, side, ticks)):
        return ticks, replace(scale, doubts=scale.doubts or (NO_TICKS,) * bool(rough))
    new = _confirmed(moved, scale.notation, reader)
    bar = scale.agreeing, -len(scale.doubts), -scale.residual - LOOSE / 2
    return (moved, new) if new and (new.agreeing, -len(new.doubts), -new.residual) >= bar else (ticks, scale)


def _with_lost_minus(scale: Scale, ticks: list[Tick]) -> Scale:
    """Barely legible powers of ten that run the wrong way have most likely lost their exponents' signs."""
    backwards = scale.kind == "log" and (scale.slope > 0) == bool(ticks[0].axis) and scale.levels.min() > 0
    faint = [tick.readings[0].confidence < SURE for tick in ticks if RAISED.search(tick.text)]
    if backwards and sum(faint) > len(ticks) / 2:
        return replace(scale, levels=-scale.levels, doubts=(FAINT_SIGNS,))
    return scale


def _understood(ticks: list[Tick], label: str | None, panel: Panel, captions: Captions, reader: Reader) -> Scale | None:
    """The ticks' scale, with their suffixes and separators taken as the chart's other text suggests."""

    def other_numbers() -> list[str]:
        own = {tick.line for tick in ticks}
        lines = [line for line in panel.with_role(Role.X_TICK, Role.Y_TICK, Role.VALUE) if line not in own]
        return [reader.readings(line)[0].text for line in lines]

    texts = [tick.text for tick in ticks]
    point, unsettled = decimal_point(texts, captions.words, other_numbers)
    meanings = meanings_of_suffixes(texts, label, captions.title)
    fits = [(scale, own) for own in meanings if (scale := _confirmed(ticks, Notation(point, own.factors), reader))]
    if not fits:
        return None
    scale, meaning = max(fits, key=lambda fit: fit[0].agreeing)
    doubts = [doubt for doubt in (meaning.doubt, unsettled if scale.kind != "date" else None) if doubt]
    worded = scale.worded or bool(meaning.unit and not meaning.named)
    return replace(scale, unit=meaning.unit, worded=worded, doubts=(*scale.doubts, *doubts))


def _axis_fit(
    panel: Panel, side: Side, label: str | None, captions: Captions, reader: Reader, rank: int = 0
) -> AxisFit:
    ticks = find_ticks(panel, side, reader, rank)
    scale = understood = _understood(ticks, label, panel, captions, reader)
    if scale and understood and len(ticks) > 2:
        ticks, scale = _on_marks(panel, side, ticks, scale, reader)
        meant = [doubt for doubt in understood.doubts if doubt.code in OF_MEANING and doubt not in scale.doubts]
        scale = replace(scale, unit=understood.unit, worded=understood.worded, doubts=(*scale.doubts, *meant))
    scale = scale and _with_lost_minus(scale, ticks)
    if 0 < len(ticks) < 3 and (ruled := scale_from_minor_ticks(reader.image, panel, side, ticks[0])):
        scale = ruled if len(ticks) == 1 else replace(scale, doubts=()) if scale and repeats(ruled, scale) else scale
    return AxisFit(label, ticks, scale and with_multiplier(scale, panel, side, ticks, reader))


def repeats(first: Scale, second: Scale) -> bool:
    """Whether two scales give the same values."""
    ours, theirs = first.level(second.pixels) * first.factor, second.levels * second.factor
    slack = (0.015 * np.ptp(first.levels) + 2 * abs(first.slope)) * first.factor
    return first.kind == second.kind and bool(np.allclose(ours, theirs, rtol=0, atol=slack))


def _differs(fit: AxisFit, *others: AxisFit) -> bool:
    """Whether it is a sound axis of its own."""
    if not fit.scale or fit.scale.agreeing < max(3, 0.6 * len(fit.ticks)) or UNEVEN in fit.scale.doubts:
        return False
    return all(other.scale and not repeats(other.scale, fit.scale) for other in others)


def _across(panel: Panel, captions: Captions, reader: Reader) -> tuple[AxisFit, AxisFit | None]:
    """The horizontal axis, and a different one on top."""
    bottom = _axis_fit(panel, "bottom", captions.bottom or captions.top, captions, reader)
    top = _axis_fit(panel, "top", captions.top or captions.bottom, captions, reader)
    if len(bottom.ticks) < 2:
        return top if len(top.ticks) > len(bottom.ticks) else bottom, None
    near = all(tick.box and tick.box.gap(panel.area) < BESIDE_TOP * tick.em for tick in top.ticks)
    return bottom, replace(top, label=captions.top) if near and _differs(top, bottom) else None


def calibrate(panel: Panel, captions: Captions, reader: Reader) -> AxisFits:
    across, top = _across(panel, captions, reader)
    left = _axis_fit(panel, "left", captions.left, captions, reader)
    right = _axis_fit(panel, "right", captions.right, captions, reader)
    weak = right.scale and (
        right.scale.agreeing < max(3, 0.6 * len(right.ticks))
        or not any(t.anchored for t in right.ticks)
        and right.scale.agreeing < len(right.ticks)
    )
    if left.scale and weak and not captions.right:
        right = replace(right, scale=None)  # icons or notes
    if left.scale and right.scale and not repeats(left.scale, right.scale):
        outer = _axis_fit(panel, "right", captions.far_right, captions, reader, rank=1)
        return AxisFits(across, left, right, outer if _differs(outer, left, right) else None, top)
    if left.scale and not right.scale and captions.left and captions.right not in (None, captions.left):
        left = replace(left, scale=replace(left.scale, doubts=(*left.scale.doubts, SECOND_UNREAD)))
    upright = right if right.scale and not left.scale and len(left.ticks) < 2 else left
    if upright is right and right.scale and captions.right and captions.left not in (None, captions.right):
        return AxisFits(
            across,
            replace(right, scale=replace(right.scale, doubts=(*right.scale.doubts, FIRST_UNREAD))),
            None,
            top=top,
        )
    return AxisFits(across, replace(upright, label=captions.left or captions.right), None, top=top)
