"""Text that stands in rows with a chart: a forest plot's names and columns, and the numbers at risk."""

import re
from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, runs
from vizextract.matching import match
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.naming import tint_gaps
from vizextract.reading.layout.maps import Role
from vizextract.reading.vector.plot import Plot
from vizextract.reading.vector.rulers import Ruler
from vizextract.reading.vector.words import Word

# Lengths are in ems.
IN_ROW, IN_COLUMN = 0.55, 0.6
DEEPEST_TABLE = 14.0  # under the axis
_AT_RISK = re.compile(r"(\d[\d,]*)(?:\s*\(\d+\))?")
UNPLACED = Doubt("at_risk", "It has a table of numbers at risk, whose rows could not be matched with the curves.")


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


def _risk_rows(plot: Plot, words: list[Word]) -> list[list[Word]]:
    labels = plot.frame.rulers["bottom"].labels
    below = [
        word
        for word in words
        if word.role is None
        and labels
        and 0 < (word.box.centre[1] - labels[0].box.bottom) / plot.em < DEEPEST_TABLE
        and plot.area.left - 2 * plot.em < word.box.centre[0] < plot.area.right + 2 * plot.em
        and word.length < 6 * word.em
        and _AT_RISK.fullmatch(word.text)
    ]
    rows: list[list[Word]] = []
    for word in sorted(below, key=lambda word: word.box.top):
        if rows and word.box.top - rows[-1][0].box.top < IN_ROW * word.em:
            rows[-1].append(word)
        else:
            rows.append([word])
    rows = [sorted(row, key=lambda word: word.box.left) for row in rows if len(row) > 2]
    return [row for row in rows if (np.diff(_counts(row)) <= 0).all()]


def _counts(row: list[Word]) -> Array:
    return np.array([int(re.split(r"[\s(]", word.text)[0].replace(",", "")) for word in row])


def read_at_risk(plot: Plot, words: list[Word]) -> None:
    """A row goes to the curve whose name stands before it, or whose colour it has; failing that, they go in order."""
    tracks = [one.track for one in plot.found if one.is_survival]
    if not tracks or not (rows := _risk_rows(plot, words)):
        return
    costs = abs(np.subtract.outer(np.arange(len(rows)), np.arange(len(tracks)))) * 0.1
    told = len(tracks) == 1
    for index, row in enumerate(rows):
        heads = [
            word
            for word in words
            if word.role in (None, Role.LEGEND)
            and abs(word.box.centre - row[0].box.centre)[1] < IN_ROW * word.em
            and word.box.right < row[0].box.left
        ]
        head = max(heads, key=lambda word: word.box.right, default=None)
        named = np.array(
            [
                bool(head and track.name and (head.text.rstrip(":") in track.name or track.name in head.text))
                for track in tracks
            ]
        )
        tints = [gaps for word in [*row[:1], *heads] if (gaps := tint_gaps(plot.image, word.box, tracks)) is not None]
        costs[index] += 2.0 * ~named + (tints[0] if tints else 0)
        told |= bool(named.any() or tints)
        for word in [*row, *heads]:
            word.role = Role.TABLE if word.role is None else word.role
    if len(rows) != len(tracks) or not told:
        plot.doubts.append(UNPLACED.at(rows[0][0].box.joined(rows[-1][-1].box)))
    ticks = plot.labelled(0)
    for index, column in match(costs).items():
        places = np.array([word.box.centre[0] for word in rows[index]])
        if len(ticks):
            nearest = ticks[abs(places[:, None] - ticks).argmin(axis=1)]
            places = np.where(abs(nearest - places) < 1.5 * plot.em, nearest, places)
        tracks[column].at_risk = np.column_stack([places, _counts(rows[index])])
