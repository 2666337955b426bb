"""The factor and offset printed at the end of an axis, such as `1e6`, `×10⁻³` or `1e-2+5`."""

import re
from dataclasses import replace

import numpy as np

from vizextract.model.doubts import Doubt
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.ticks import Side, Tick
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox
from vizextract.reading.text.reader import SURE, Reader

REACH, LONGEST = 3.5, 9.0  # ems: from the end of the axis, and of the text
_FACTOR = r"[1l][eE][-−]?\d{1,2}|1?[×xX*·⋅∙.]?10[⁻-]?[⁰¹²³⁴-⁹]{1,2}"
_MULTIPLIER = re.compile(
    rf"\(?(?P<factor>{_FACTOR})?(?P<offset>[-−+]\d[\d.]*(?:[eE][-−+]?\d+|[×xX·]10[⁻-]?[⁰¹²³⁴-⁹]{{1,2}})?)?\)?"
)
_FLATTENED = re.compile(r"\(?[×xX·⋅∙]10\S{1,3}")  # one whose exponent was read as ordinary digits


def _candidates(panel: Panel, side: Side, ticks: list[Tick]) -> list[TextBox]:
    """Short text at the far end of the axis. The facet network often takes it for a tick or a note."""
    corner = panel.area.quad[{"left": 0, "right": 1, "top": 1, "bottom": 2}[side]]
    labels = {tick.line for tick in ticks}
    return [
        text
        for text in panel.texts
        if np.hypot(*(np.clip(corner, text.box[:2], text.box[2:]) - corner)) < REACH * text.em
        and text.box.width < LONGEST * text.em
        and text.role != Role.LEGEND
        and (text not in labels or not panel.area.grown(text.em).top < text.box.centre[1])
        and (text.box.centre[1] < panel.area.top + text.em or side == "bottom")
        and not (side == "bottom" and text.box.centre[1] < panel.area.bottom - text.em)
    ]


def _doubt(reading: str, line: TextBox) -> Doubt:
    return Doubt("multiplier", f"may have a multiplier, which {reading}", box=line.box)


def _fits(tick: Tick, scale: Scale) -> bool:
    value = parse_number(tick.text)
    return value is not None and abs(scale.place(np.array([value]))[0] - tick.pixel) < 2 * tick.em


def with_multiplier(scale: Scale, panel: Panel, side: Side, ticks: list[Tick], reader: Reader) -> Scale:
    """The scale with its multiplier applied; with a doubt where there seems to be one that cannot be read."""
    if scale.kind != "linear" or sum(bool(re.search(_FACTOR, tick.text)) for tick in ticks) > 1:
        return scale
    fitting = [tick for tick in ticks if not re.search(_FACTOR, tick.text) or _fits(tick, scale)]
    for line in _candidates(panel, side, fitting):
        readings = reader.readings(line, numeric=True)
        texts = [
            re.sub("^-(?=10[⁻⁰¹²³⁴-⁹])", "·", reading.text.replace(" ", "")) for reading in readings
        ]  # a small dot
        for found in filter(None, map(_MULTIPLIER.fullmatch, texts)):
            factor, offset = (
                parse_number(re.sub("^[·⋅∙.X]", "×", found["factor"] or "1")),
                parse_number(found["offset"] or "0"),
            )
            stated = found["factor"] or found[0].startswith("+") or "e" in found[0]
            if stated and factor and offset is not None:
                sure = readings[0].confidence >= SURE
                doubts = scale.doubts + (() if sure else (_doubt(f"reads unsurely as {found[0]!r}", line),))
                return replace(scale, factor=factor, levels=scale.levels + offset / factor, doubts=doubts)
        if line.role == Role.MULTIPLIER and len(texts[0]) > 2 or any(map(_FLATTENED.fullmatch, texts)):
            return replace(scale, doubts=(*scale.doubts, _doubt(f"reads {texts[0]!r}", line)))
    return scale
