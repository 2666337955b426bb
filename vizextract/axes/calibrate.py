"""The axes of a panel."""

from dataclasses import dataclass, replace

import numpy as np

from vizextract.axes.numbers import parse_number
from vizextract.axes.scales import Scale, fit_scale
from vizextract.axes.ticks import Side, Tick, find_ticks
from vizextract.facets.maps import Role
from vizextract.facets.panel import Panel
from vizextract.text.captions import Captions
from vizextract.text.reader import RAISED, Reader

SECOND_OPINIONS = 2  # labels of each axis


@dataclass(frozen=True)
class Ruler:
    """One side of the plot area, with its scale if its labels are numbers or dates."""

    label: str | None
    ticks: list[Tick]
    scale: Scale | None


@dataclass(frozen=True)
class Rulers:
    """`across` is the horizontal axis and `upright` the vertical one; `second` is a different one on the right."""

    across: Ruler
    upright: Ruler
    second: Ruler | None


def _multiplier(panel: Panel, side: Side, reader: Reader) -> float:
    """The factor, such as 1e6, printed at the far end of an axis."""
    x, y = panel.area.centre
    for line in panel.with_role(Role.MULTIPLIER):
        centre = line.box.centre
        if side == ("bottom" if centre[1] > y else "left" if centre[0] < x else "right"):
            for reading in reader.readings(line):
                factor = parse_number(reading.text)
                if factor and factor > 0 and not reading.text.isdigit() and np.log10(factor).round(9) % 1 == 0:
                    return factor
    return 1.0


def _confirmed(ticks: list[Tick], reader: Reader) -> Scale | None:
    """The ticks' scale, with a second opinion from the general engine.

    Consensus cannot catch a slip that every label shares, such as a faint decimal point or minus sign.
    """
    scale = fit_scale(ticks)
    plain = [(tick, tick.line) for tick in ticks if tick.line and not RAISED.search(tick.text)]
    probes = sorted(plain, key=lambda pair: -len(pair[0].text))[:SECOND_OPINIONS]
    if scale and all(parse_number(tick.text) == parse_number(reader.in_general(line).text) for tick, line in probes):
        return scale
    second = fit_scale([replace(tick, readings=(reader.in_general(line),)) for tick, line in plain])
    if not scale or not second or _repeats(scale, second):
        return scale or second
    doubt = "has labels that two readers read differently"
    return replace(second if second.agreeing >= scale.agreeing else scale, doubts=(doubt,))


def _ruler(panel: Panel, side: Side, label: str | None, reader: Reader) -> Ruler:
    ticks = find_ticks(panel, side, reader)
    scale = _confirmed(ticks, reader)
    return Ruler(label, ticks, scale and replace(scale, factor=_multiplier(panel, side, reader)))


def _repeats(first: Scale, second: Scale) -> bool:
    return (
        first.kind == second.kind
        and bool(
            np.allclose(
                first.level(second.pixels),
                second.levels,
                rtol=0,
                atol=0.015 * np.ptp(first.levels) + 2 * abs(first.slope),
            )
        )
        and first.factor == second.factor
    )


def calibrate(panel: Panel, captions: Captions, reader: Reader) -> Rulers:
    across = _ruler(panel, "bottom", captions.bottom or captions.top, reader)
    if len(across.ticks) < 2:
        top = _ruler(panel, "top", captions.top or captions.bottom, reader)
        across = top if len(top.ticks) > len(across.ticks) else across
    left, right = _ruler(panel, "left", captions.left, reader), _ruler(panel, "right", captions.right, reader)
    if (
        left.scale
        and right.scale
        and right.scale.agreeing * 2 > len(right.ticks) + 1
        and not _repeats(left.scale, right.scale)
    ):
        return Rulers(across, left, right)
    upright = right if right.scale and len(left.ticks) < 2 else left
    return Rulers(across, replace(upright, label=captions.left or captions.right), None)
