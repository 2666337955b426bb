"""The tick labels along one side of a plot area, and the ticks that they stand at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.reading.axes.ticks import Side
from vizextract.reading.vector.rules import Rules
from vizextract.reading.vector.words import Word

SIDES: tuple[Side, ...] = ("left", "bottom", "right", "top")
# Lengths are in ems.
REACH, OVERLAP = 3.0, 0.3  # from a side out to its labels, and in
OVERHANG = 0.8  # from the end of a side to the middle of its last label
IN_LINE = 0.3  # between the edges or the middles of labels in one row
AT_TICK = 0.5  # from the middle of a label to its tick
LONGEST_TICK = 1.3
MOST_LINES = 600  # beside an axis, that its ticks are looked for among
NUMERIC = 0.6  # the share of numbers among the labels of a scale


def axis_of(side: Side) -> int:
    """The axis of the picture that a side runs along."""
    return int(side in ("left", "right"))


def outward(side: Side) -> int:
    return 1 if side in ("right", "bottom") else -1


def pointer(word: Word, axis: int) -> float:
    """Where a label points: at its middle, or if it slants, with its upper end."""
    if axis or word.level or word.upright:
        return (word.box[axis] + word.box[axis + 2]) / 2
    return float(min(word.quad[[0, 3]].mean(axis=0), word.quad[[1, 2]].mean(axis=0), key=lambda end: end[1])[0])


@dataclass(frozen=True)
class Ruler:
    """The labels of one side, in order. `level` is the place of its line on the other axis."""

    side: Side
    level: float
    labels: tuple[Word, ...] = ()

    @cached_property
    def numbers(self) -> int:
        """How many labels are numbers, if they are most and run one way; else 0."""
        values = [word.value for word in self.labels if word.value is not None]
        if len(values) < max(2, NUMERIC * len(self.labels)):
            return 0
        steps = np.sign(np.diff(values))
        slips = len(steps) - max((steps > 0).sum(), (steps < 0).sum())
        misread = not all(word.own for word in self.labels) and slips <= len(values) // 5
        decades = [value for value in values if value not in range(2, 10)]  # a log axis may label 1, 2, 5, 10, 2, 5
        digits = 0 < len(decades) == len(set(decades)) and min(decades) > 0 and not (np.log10(decades) % 1).any()
        return len(values) if not slips or misread or digits else 0

    @cached_property
    def is_even(self) -> bool:
        """Whether its numbers lie on one linear or log scale."""
        places, values = np.reshape(
            [(pointer(word, axis_of(self.side)), word.value) for word in self.labels if word.value is not None], (-1, 2)
        ).T
        for levels in (values, np.log(values)) if (values > 0).all() else (values,):
            if len(levels) > 1 and levels[0] != levels[-1]:
                expected = places[0] + (levels - levels[0]) / (levels[-1] - levels[0]) * (places[-1] - places[0])
                if np.median(abs(expected - places)) < AT_TICK * self.labels[0].em:
                    return True
        return False

    def ticks(self, rules: Rules) -> list[float | None]:
        """For each label, the place of its tick; failing that, of its grid line or corner of the frame."""
        axis = axis_of(self.side)
        if not self.labels:
            return []
        em, crossing = float(np.median([word.em for word in self.labels])), rules.lines[1 - axis]
        near = crossing[
            (crossing[:, 1] < self.level + LONGEST_TICK * em) & (crossing[:, 2] > self.level - LONGEST_TICK * em)
        ]
        short = near[:, 2] - near[:, 1] < LONGEST_TICK * em
        marked, ruled = self._matched(near[short], em, by_length=True), self._matched(near, em, by_length=False)
        if 2 * marked.count(None) < len(marked):
            return [line if tick is None else tick for tick, line in zip(marked, ruled, strict=True)]
        return ruled if 2 * ruled.count(None) < len(ruled) else [None] * len(ruled)

    def _matched(self, lines: Array, em: float, by_length: bool) -> list[float | None]:
        """A label may stand nearer to a minor tick than to its own, which is longer, or starts a decade."""
        if not len(lines):
            return [None] * len(self.labels)
        lines = lines[np.argsort(abs(lines[:, 1:].mean(axis=1) - self.level))[:MOST_LINES]]
        offsets = lines[:, 0] - np.array([pointer(word, axis_of(self.side)) for word in self.labels])[:, None]
        centred = all(word.level or (word.upright and not axis_of(self.side)) for word in self.labels)
        reach = AT_TICK * em * (1 if centred else 2.5)
        costs = abs(offsets) / reach
        if by_length:  # its own is one of a row of equal lines, unlike a marker's stroke beside the axis
            alike = abs(lines[:, None, 1:] - lines[:, 1:]).max(axis=2) < 0.5 + 0.06 * em
            shares = ((costs < 1).astype(np.float32) @ alike > 0).mean(axis=0)
            costs = costs - 20 * (shares > 0.6) * (1 + (lines[:, 2] - lines[:, 1]) / em)
        values = np.array([word.value or 0 for word in self.labels])
        if len(values) > 1 and (values > 0).all() and np.allclose(np.log10(values), np.log10(values).round()):
            places, index = np.unique(lines[:, 0].round(), return_inverse=True)
            steps = np.diff(places, prepend=places[0] - 4 * em, append=places[-1] + 4 * em)
            room = (steps[1:] if values[-1] > values[0] else steps[:-1])[index] * (abs(offsets) < reach)
            costs -= 1.5 * room / (room.max(axis=1, keepdims=True) + 1e-9)
        chosen = np.where(abs(offsets) < reach, costs, np.inf).argmin(axis=1)
        return [
            float(lines[index, 0]) if abs(own[index]) < reach else None
            for own, index in zip(offsets, chosen, strict=True)
        ]


class Labels:
    """All the words of a figure, for asking which stand along a side."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self._boxes, self._ems = np.reshape([word.box for word in words], (-1, 4)), np.array([w.em for w in words])
        self._pointers = np.reshape([(pointer(word, 0), pointer(word, 1)) for word in words], (-1, 2))
        self._turns = np.array([round(2 * abs(word.direction[1])) for word in words])
        self._known: dict[tuple[Side, int, int, int, float], Ruler] = {}

    def beside(self, area: Box, side: Side, level: float | None = None, reach: float = REACH) -> Ruler:
        axis, level = axis_of(side), getattr(area, side) if level is None else level
        key = side, round(level), round(area[axis]), round(area[axis + 2]), reach
        if key not in self._known:
            self._known[key] = Ruler(side, level, self._row(area, side, level, reach))
        return self._known[key]

    def _row(self, area: Box, side: Side, level: float, reach: float) -> tuple[Word, ...]:
        """The nearest words that share an edge or their middles."""
        axis, sign, ems = axis_of(side), outward(side), self._ems
        inner, outer = self._boxes[:, 1 - axis :: 2].T[::sign]
        gaps, places = (inner - level) * sign / ems, self._pointers[:, axis]
        within = (places > area[axis] - OVERHANG * ems) & (places < area[axis + 2] + OVERHANG * ems) & (gaps > -OVERLAP)
        seeds = np.flatnonzero(within & (gaps < reach))
        if not len(seeds):
            return ()
        pool = np.flatnonzero(within)
        alike = (abs(np.log(ems[seeds, None] / ems[pool])) < 0.35) & (self._turns[seeds, None] == self._turns[pool])
        rows = np.vstack(
            [
                alike & (abs(edge[seeds, None] - edge[pool]) < IN_LINE * ems[seeds, None])
                for edge in (inner, (inner + outer) / 2, outer)
            ]
        )
        counts, nearness = rows.sum(axis=1), np.tile(gaps[seeds], 3)
        first = np.lexsort((-counts, nearness.round(1), counts < 2))[0]
        best = rows[np.where((rows & rows[first]).any(axis=1), counts, 0).argmax()]
        words = [self.words[index] for index in sorted(pool[best], key=places.__getitem__)]
        if axis:  # labels that are set by hand are only roughly flush
            loose = seeds[(gaps[seeds] < gaps[pool[best]].max() + 0.5) & ~np.isin(seeds, pool[best])]
            spread = [self.words[index] for index in loose if self.words[index].value is not None]
            more = sorted(words + spread, key=lambda word: pointer(word, axis))
            words = more if spread and Ruler(side, level, tuple(more)).numbers else words
        return _without_strays(words, area, side, level)


def _without_strays(words: list[Word], area: Box, side: Side, level: float) -> tuple[Word, ...]:
    """Among numbers, a word is the axis' name, and a number beyond the end may be the other axis' first."""
    numbers = [word for word in words if word.value is not None]
    if len(words) == 1 and not numbers:
        return ()
    if len(numbers) < max(3, NUMERIC * len(words)):
        return tuple(words)
    axis = axis_of(side)
    ordered = [word for word in words if word.value is not None or not word.own and word.length < 4 * word.em]
    inside = [w for w in ordered if area[axis] - 0.45 * w.em < pointer(w, axis) < area[axis + 2] + 0.45 * w.em]
    short = [word for word in words if word.length < 1.5 * max(number.length for number in numbers)]
    for kept in (ordered, inside):
        if Ruler(side, level, tuple(kept)).numbers:
            named = [word for word in short if word.value is None and word.own]
            return tuple(
                words if not axis and (len(named) > 1 or named and named[0] in (words[0], words[-1])) else kept
            )
    return tuple(words)
