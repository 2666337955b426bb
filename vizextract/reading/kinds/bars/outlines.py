"""Fits the outline of a bar to the picture's own edges, from the place that the network gives for its tip.

Bars are upright here: horizontal ones are transposed. Lengths are in pixels of the view.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vizextract.geometry import Array, brightest, opened, runs
from vizextract.reading.scene import maps
from vizextract.reading.scene.keypoints import Crossing
from vizextract.reading.scene.view import View

STEP = 14.0  # RGB levels of a step that is an edge with even chance
SIDES_OVER = 5, 30  # the least and the most rows behind a tip in which its sides are looked for
REACH = 1.6  # expected widths from a tip, within which its sides are
WIDTH_WEIGHT, CENTRE_WEIGHT, TOP_WEIGHT = 0.9, 0.8, 3.0  # against the clearness of two sides, which is 2 at best
TALLER = 0.7  # how well the wall of a taller neighbour shows a side
FROM_MASK = 0.3  # the chance of a tip that only the mask shows
BREAK = 3.0  # a gap that ends a bar


def _edges(image: Array, rows: int, columns: int) -> Array:
    """The chance of an edge within so many rows or columns."""
    step = brightest(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((rows, columns), np.uint8)))
    return np.asarray(step / (step + np.float32(STEP)))


@dataclass(frozen=True)
class Outlines:
    view: View
    horizontal: bool

    def _upright(self, image: Array) -> Array:
        return np.ascontiguousarray(image.swapaxes(0, 1)) if self.horizontal else image

    @cached_property
    def _image(self) -> Array:
        return self._upright(self.view.image)

    @cached_property
    def _learned(self) -> Array:
        return self._upright(self.view.masks[maps.BAR_EDGE])

    @cached_property
    def _filled(self) -> Array:
        return self._upright(self.view.masks[maps.BAR])

    @cached_property
    def _others(self) -> Array:
        """Ink that may stand on a bar."""
        return self._upright(np.maximum(self.view.masks[maps.ERROR_BAR], self.view.masks[maps.MARKER]))

    @cached_property
    def _tops(self) -> Array:
        hidden = self.view.written | (self.view.masks[maps.MARKER] > 0.5)
        return np.asarray(np.maximum((_edges(self._image, 5, 1) * 2 - 0.4).clip(0, 1), self._upright(hidden)))

    @cached_property
    def _walls(self) -> Array:
        return _edges(self._image, 1, 5) > 0.5

    def _side_profile(self, tip: Crossing, columns: slice) -> Array:
        """How much each column behind a tip is a side. The rows are averaged first, which evens out hatching."""
        depth = np.clip(0.8 * tip.length, *SIDES_OVER)
        first, last = sorted(max(round(tip.along - tip.step * reach), 0) for reach in (1.5, depth))
        rows = slice(min(first, len(self._image) - 1), max(last, first + 1))
        ahead = slice(*sorted(max(round(tip.along + tip.step * reach), 0) for reach in (1.5, 4.5)))
        strips = [self._image[own, columns] for own in (rows, ahead) if self._image[own].size]
        behind, *walls = (_edges(own.mean(axis=0, keepdims=True, dtype=np.float32), 1, 3)[0] for own in strips)
        seen = np.max([behind, *(TALLER * own for own in walls)], axis=0)
        learned = self._learned[rows, columns].mean(axis=0)
        seen = seen * (1 - cv2.dilate(self._others[rows, columns].mean(axis=0)[None], np.ones((1, 3)))[0])
        return np.asarray(cv2.blur((0.55 * seen + 0.45 * learned * (0.5 + seen))[None], (3, 1))[0])

    def fitted(self, tip: Crossing, width: float, firmness: float = 1.0) -> tuple[Crossing, float]:
        """The tip between its two sides, and how whole its outline is, from 0 to 1. `width` is expected."""
        start = max(int(tip.across - REACH * width) - 2, 0)
        columns, middle = slice(start, int(tip.across + REACH * width) + 3), tip.across - start
        sides, top = self._side_profile(tip, columns), self._tops[min(int(tip.along), len(self._tops) - 1), columns]
        lefts, rights = np.arange(int(middle))[:, None], np.arange(int(middle) + 1, len(sides))
        if not lefts.size or not rights.size:
            return tip, 0.0
        sums, widths = np.r_[0, top.cumsum()], rights - lefts
        covered = (sums[rights + 1] - sums[lefts]) / (widths + 1)
        scores = sides[lefts] + sides[rights] - TOP_WEIGHT * (1 - covered)
        scores -= WIDTH_WEIGHT * firmness * abs(np.log(widths / width))
        scores -= CENTRE_WEIGHT * abs((lefts + rights + 1) / 2 - middle) / width
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        left, right = int(lefts[row, 0]), int(rights[column])
        point = np.array([start + (left + right + 1) / 2, tip.along])[:: -1 if self.horizontal else 1]
        whole = min(covered[row, column] ** 3, 2 * min(sides[left], sides[right]), 1)
        return replace(tip, point=point, width=float(right - left)), float(whole)

    def steps(self, heading: int) -> list[Crossing]:
        """The level stretches of the bar mask's far edge, as faint tips. They show bars that touch without a line."""
        filled = opened((self._filled > 0.5) & self._upright(self.view.plotted), (3, 3))
        rising = heading % 2 == 1
        tops = len(filled) - filled[::-1].argmax(axis=0) if rising else filled.argmax(axis=0)
        columns, found = np.flatnonzero(filled.any(axis=0)), []
        breaks = (np.diff(columns) > 1) | (abs(np.diff(tops[columns])) > 1)
        for run in (run for run in np.split(columns, np.flatnonzero(breaks) + 1) if len(run) >= BREAK):
            point = np.array([run.mean() + 0.5, np.median(tops[run])])[:: -1 if self.horizontal else 1]
            found.append(Crossing(point, FROM_MASK, heading, len(run) + 1.0, float(filled[:, run].sum(axis=0).mean())))
        return found

    def _lane(self, start: Crossing) -> Array:
        first, last = (max(round(start.across + side * max(0.3 * start.width, 0.6)), 0) for side in (-1, 1))
        return np.asarray(self._filled[:, min(first, self._filled.shape[1] - 1) : last + 1].mean(axis=1))

    def filling(self, start: Crossing, end: float) -> float:
        """The network's mean chance of a bar from a tip to some place behind it."""
        first, last = sorted((int(start.along), int(end)))
        return float(self._lane(start)[max(first, 0) : last + 1].mean())

    def end(self, start: Crossing, step: int) -> float:
        """How far a bar runs on from a tip or a level: while it is filled, written on, or has both its sides."""
        sides = np.array([start.across - start.width / 2, start.across + start.width / 2]).astype(int)
        walled = self._walls[:, sides.clip(0, self._walls.shape[1] - 1)].all(axis=1)
        low, high = self.view.area[int(not self.horizontal) :: 2]
        worded = self._upright(self.view.written)[:, np.clip(int(start.across), 0, self._walls.shape[1] - 1)]
        places = np.flatnonzero((self._lane(start) > 0.5) | walled | worded) + 0.5
        places = (places[(places > low - BREAK) & (places < high + BREAK)] - start.along) * step
        first = runs(np.sort(np.r_[0, places[places > 0]]), BREAK)[0]
        return float(start.along + step * (first[-1] + 0.5 * (len(first) > 1)))
