"""Text that stands in rows with a chart: a forest plot's names and columns, and the numbers at risk."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import runs
from vizextract.reading.kinds.lines.at_risk import Cell, give_out_counts
from vizextract.reading.layout.maps import Role
from vizextract.reading.vector.plot import Plot
from vizextract.reading.vector.rulers import Ruler
from vizextract.reading.vector.words import Word

# Lengths are in ems.
IN_ROW, IN_COLUMN = 0.55, 0.6


def name_rows(plot: Plot, words: list[Word]) -> None:
    """Marks in rows without a scale are named by the leftmost column of words that has one for most of them."""
    heights = np.sort(np.concatenate([one.track.points[:, 1] for one in plot.found if not one.track.guide]))
    rows = np.array([run.mean() for run in runs(heights, plot.em / 4)])
    free = [word for word in words if word.level and word.role in (None, Role.Y_TICK)]
    level = [word for word in free if abs(rows - word.box.centre[1]).min() < IN_ROW * word.em]
    known = plot.frame.rulers["left"].labels
    left = sorted((word for word in level if word.box.right < plot.area.centre[0]), key=lambda word: word.box.left)
    firsts: dict[int, Word] = {}
    for word in (word for word in left if word.value is None):
        firsts.setdefault(int(abs(rows - word.box.centre[1]).argmin()), word)
    if len(firsts) < 0.7 * len(rows) or set(firsts.values()) <= set(known):
        return
    for word in [*known, *level]:
        word.role = Role.Y_TICK if word in firsts.values() else Role.TABLE
    places = sorted(firsts)
    ruler = Ruler("left", plot.area.left, tuple(firsts[place] for place in places))
    plot.frame = replace(plot.frame, rulers=plot.frame.rulers | {"left": ruler})
    plot.ticks["left"] = [float(rows[place]) for place in places]


def read_at_risk(plot: Plot, words: list[Word]) -> None:
    tracks, labels = [one.track for one in plot.found if one.is_survival], plot.frame.rulers["bottom"].labels
    if not tracks or not labels:
        return
    cells = {Cell(word.box, word.em, word.text): word for word in words if word.role in (None, Role.LEGEND)}
    used, doubts = give_out_counts(plot.image, plot.area, labels[0].box.bottom, plot.labelled(0), list(cells), tracks)
    plot.doubts += doubts
    for word in (cells[cell] for cell in used if cells[cell].role is None):
        word.role = Role.TABLE
