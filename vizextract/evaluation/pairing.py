"""Decides which found series stands for which true one."""

from dataclasses import dataclass

import numpy as np
from PIL import ImageColor

from vizextract.evaluation.details import cells_right
from vizextract.evaluation.points import point_f1
from vizextract.evaluation.space import Space
from vizextract.evaluation.texts import edits
from vizextract.evaluation.truth import TrueSeries, Truth
from vizextract.geometry import Array, distances
from vizextract.matching import match
from vizextract.model.chart import Chart, Series

NAME_EDITS = 2  # as in the VizExtract paper
PROBES = 200  # points of a series by which its nearness to another is judged
WEIGHTS = (1, 0.1, 0.01, 1e-4, 1e-6)  # of F1, nearness, colour, name and relation in the likeness of two series
NEAR = 0.25  # of the range


@dataclass(frozen=True, eq=False)
class Pairing:
    """A found series held against a true one. `places` are the points of both in that order, where both have some."""

    found: Series
    true: TrueSeries
    related: bool
    named: bool
    f1: float
    places: tuple[Array, Array] | None

    @property
    def likeness(self) -> float:
        """Points decide. Each of the rest only breaks the ties of those before it."""
        nearness = 0.0
        if self.places:
            found, true = (one[:: len(one) // PROBES + 1] for one in self.places)
            nearness = max(0.0, 1 - float(distances(true, found).min(axis=1).mean()) / NEAR)
        same_name = self.true.name is not None and 1 / (1 + edits(self.found.name, self.true.name)) * self.named
        colored = _color_likeness(self.found.color, self.true.color)
        return float(np.dot(WEIGHTS, (self.f1, nearness, colored, same_name, self.related)))


def _color_likeness(one: str, other: str | None) -> float:
    try:
        colors = [ImageColor.getrgb(color or "")[:3] for color in (one, other)]
        return 1 - float(np.ptp(colors, axis=0).mean()) / 255
    except ValueError:
        return 0.0


def _held(found: Series, space: Space) -> Pairing:
    truth, true = space.truth, space.series
    if true.mark == "cell":
        return Pairing(found, true, True, True, cells_right(found, true, truth), None)
    places = (space.compared(found.points), space.true) if found.points and true.points else None
    f1 = point_f1(*places, true.mark, truth.tolerance, truth.sampled) if places else 0.0
    named = true.name is None or (found.name is not None and edits(found.name, true.name) <= NAME_EDITS)
    return Pairing(found, true, found.relation == truth.relation(true), named, f1, places)


def paired(chart: Chart | None, truth: Truth) -> list[Pairing]:
    """One to one; the longer side has series left over."""
    if chart is None:
        return []
    table = [[_held(found, space) for found in chart.series] for space in (Space(truth, t) for t in truth.series)]
    likeness = np.reshape([[one.likeness for one in row] for row in table], (len(truth.series), len(chart.series)))
    return [table[row][column] for row, column in sorted(match(-likeness, 1).items())]
