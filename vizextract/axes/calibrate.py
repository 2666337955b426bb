"""The axes of a panel."""

from dataclasses import dataclass, replace

import numpy as np

from vizextract.axes.numbers import parse_number
from vizextract.axes.scales import Scale, fit_scale
from vizextract.axes.ticks import Side, Tick, find_ticks
from vizextract.facets.maps import Role
from vizextract.facets.panel import Panel
from vizextract.text.captions import Captions
from vizextract.text.reader import Reader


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


def _ruler(panel: Panel, side: Side, label: str | None, reader: Reader) -> Ruler:
    ticks = find_ticks(panel, side, reader)
    scale = fit_scale(ticks)
    return Ruler(label, ticks, scale and replace(scale, factor=_multiplier(panel, side, reader)))


def _repeats(first: Scale, second: Scale) -> bool:
    return bool(np.allclose(first.values(second.pixels), second.values(second.pixels), atol=3 * first.precision))


def calibrate(panel: Panel, captions: Captions, reader: Reader) -> Rulers:
    across = _ruler(panel, "bottom", captions.bottom or captions.top, reader)
    if len(across.ticks) < 2:
        top = _ruler(panel, "top", captions.top or captions.bottom, reader)
        across = top if len(top.ticks) > len(across.ticks) else across
    left, right = _ruler(panel, "left", captions.left, reader), _ruler(panel, "right", captions.right, reader)
    if left.scale and right.scale and right.scale.agreeing * 2 > len(right.ticks) + 1 and not _repeats(left.scale, right.scale):
        return Rulers(across, left, right)
    upright = right if right.scale and len(left.ticks) < 2 else left
    return Rulers(across, replace(upright, label=captions.left or captions.right), None)
