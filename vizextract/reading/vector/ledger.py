"""What a plot's reading leaves unexplained."""

import numpy as np

from vizextract.model.doubts import Doubt
from vizextract.model.hints import MOST_SERIES
from vizextract.reading.layout.maps import Role
from vizextract.reading.text.reader import LEGIBLE
from vizextract.reading.vector.pieces import Piece, box_round, is_white
from vizextract.reading.vector.plot import Plot
from vizextract.reading.vector.words import Word

SPECK = 0.15  # ems; a smaller piece is not seen
FEWEST_SIGNS = 5  # lone signs of one kind in a plot area, from which they may be its markers
UNEXPLAINED = Doubt("unexplained_ink", "Something is drawn in it that belongs to no series, axis, legend or note.")
SIGNS = Doubt("unexplained_marks", "It has letters or signs that may be markers, and were not read as such.")
UNREAD = Doubt("unread_text", "Some of its text is drawn as shapes, and could not be read surely.")
STRAY = Doubt("unexplained_marks", "It has one or two marks of a kind of their own, which may be notes and not data.")
_RELIED_ON = Role.X_LABEL, Role.Y_LABEL, Role.LEGEND, Role.GROUP
CROWDED = Doubt("crowd", f"It has more than {MOST_SERIES} looks of marks, so their colours may stand for values.")


def unexplained(plot: Plot) -> list[Piece]:
    shown = plot.area.grown(plot.em / 2)
    visible = [piece for piece in plot.free() if not (is_white(piece.style.fill) and is_white(piece.style.stroke))]
    return [piece for piece in visible if piece.size > SPECK * plot.em and piece.box.gap(shown) == 0]


def ledger_doubts(plot: Plot, words: list[Word]) -> list[Doubt]:
    doubts = list(plot.doubts)
    if left := unexplained(plot):
        doubts.append(UNEXPLAINED.at(box_round(left).grown(plot.em / 4)))
    inside = [word for word in plot.words if word.role in (None, Role.OTHER) and plot.area.contains(word.box.centre)]
    signs = [word for word in inside if word.length < 1.3 * word.em and len(word.text) < 2]
    slotted = any(one.track.mark in ("bar", "box") for one in plot.found)
    signs = [word for word in signs if word.text not in "*∗†‡#§" and not slotted]
    if signs and np.unique([word.text for word in signs], return_counts=True)[1].max() >= FEWEST_SIGNS:
        doubts.append(SIGNS.at(signs[0].box))
    unsure = [word for word in words if word.role in _RELIED_ON and word.readings[0].confidence < LEGIBLE]
    doubts += [UNREAD.at(word.box) for word in unsure[:1]]
    data = [one.track for one in plot.found if not one.track.guide]
    for track in data if len(data) > 1 else ():
        if track.mark == "scatter" and len(track.points) < 3 and track.name is None and not track.samples:
            doubts.append(STRAY.at(track.box_of()))
            break
    return doubts
