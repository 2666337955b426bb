"""Applies relation functions, the user's and the shipped ones, to a chart's series."""

import inspect
import math
import os
import runpy
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array
from vizextract.model.chart import Chart, Label, Pair, Series
from vizextract.networks import Models
from vizextract.reading.axes.stored import level_of
from vizextract.relations import THRESHOLD, shipped
from vizextract.relations.judge import chance_above
from vizextract.relations.learned import portrait, predicted
from vizextract.relations.trend import relation_of

Functions = Mapping[str, Callable[..., Any]]
MOST_PAIRED = 12  # series


def arity(function: Callable[..., Any]) -> int:
    """How many arguments it must be given."""
    parts = inspect.signature(function).parameters.values()
    return sum(
        part.default is part.empty and part.kind not in (part.VAR_POSITIONAL, part.VAR_KEYWORD) for part in parts
    )


def _defined(names: dict[str, Any]) -> Functions:
    own = {name: f for name, f in names.items() if inspect.isfunction(f) and f.__module__ == names["__name__"]}
    return {name: function for name, function in own.items() if not name.startswith("_")}


@cache
def _from_file(path: str, _changed: float) -> Functions:
    """What the file prints goes to standard error, away from the JSON."""
    return _defined(runpy.run_path(path, {"print": partial(print, file=sys.stderr)}))


def functions_in(file: str | os.PathLike[str]) -> Functions:
    """Runs a Python file, and takes the public functions that it defines."""
    try:
        functions = _from_file(os.fspath(file), os.path.getmtime(file))
    except (Exception, SystemExit) as error:  # the user's own code
        raise VizExtractError(f"the relations in {file} cannot be loaded: {type(error).__name__}: {error}") from error
    if not functions:
        raise VizExtractError(f"{file} defines no function")
    return functions


def label_of(name: str, function: Callable[..., Any], *arrays: Array) -> Label:
    """What a function says, as a value that JSON can hold."""
    try:
        label = function(*(array.copy() for array in arrays))
    except (Exception, SystemExit) as error:  # the user's own code
        raise ValueError(f"the relation {name} failed with {type(error).__name__}: {error}") from error
    label = label.item() if isinstance(label, np.generic | np.ndarray) and label.size == 1 else label
    if not isinstance(label, bool | int | float | str | None):
        raise ValueError(f"the relation {name} returned {type(label).__name__}, not a truth value, number or text")
    return None if isinstance(label, float) and not math.isfinite(label) else label


def arrays(chart: Chart, series: Series) -> tuple[Array, Array]:
    """x and y as numbers, in order of x. A date is its days since the year 1, and a category its place from 0."""
    if chart.x_axis.scale != "category":
        x = [level_of(value, "date" if chart.x_axis.scale == "date" else "linear") for value, _ in series.points]
    elif series.points and len(series.pixels) and chart.x_axis.ticks:
        slots = np.array([pixel for pixel, _ in chart.x_axis.ticks])
        x = abs(series.pixels[:, int(chart.layout.horizontal), None] - slots).argmin(axis=1).tolist()
    else:
        x = list(range(len(series.points)))
    order = np.argsort(x, kind="stable")
    return np.array(x, float)[order], np.array([y for _, y in series.points], float)[order]


def _predicted(chart: Chart, series: Series, models: Models) -> dict[str, tuple[Label, float]] | None:
    """Without values, x is taken to rise along the reading direction, and y upwards or to the right."""
    if not models.learned or max(len(series.points), len(series.pixels)) < 2:
        return None
    drawn = series.pixels[:, ::-1] if chart.layout.horizontal else series.pixels * (1, -1)
    x, y = arrays(chart, series) if series.points else drawn.T
    return predicted(portrait(x, y, series.mark), models)


@dataclass(frozen=True)
class Relations:
    """`own` is a Python file of functions, or the functions by name. `threshold` is that of Spearman's rho.

    A function of (x, y) is applied to each series, and one of (x1, y1, x2, y2) to each pair.
    """

    own: str | os.PathLike[str] | Functions | None = None
    threshold: float = THRESHOLD

    def functions(self) -> Functions:
        if not 0 <= self.threshold < 1:
            raise VizExtractError(f"the threshold must be from 0 to under 1, not {self.threshold}")
        own = functions_in(self.own) if isinstance(self.own, str | os.PathLike) else self.own or {}
        for name, function in own.items():
            if not callable(function) or arity(function) not in (2, 4):
                raise VizExtractError(
                    f"the relation {name} must take (x, y) or (x1, y1, x2, y2); name a helper _{name}"
                )
        return {**_defined(vars(shipped)), **own}

    def _judged(self, series: Series) -> Series:
        """The shipped CNN knows only the usual threshold, so at another one rho alone gives the confidence too."""
        if self.threshold == THRESHOLD:
            return series
        trend = chance_above(self.threshold, abs(series.spearman))
        confidence = round(max(trend, 1 - trend), 3)
        return replace(series, relation=relation_of(series.spearman, self.threshold), confidence=confidence)

    def applied(self, chart: Chart, models: Models) -> Chart:
        """The chart with its relations. A function that fails gives None there, and a note."""
        if any(one.mark == "cell" for one in chart.series):  # its y does not depend on its x
            return chart
        functions, notes = self.functions(), list(chart.notes)
        arities = {name: arity(function) for name, function in functions.items()}

        def labels(*values: Array) -> dict[str, Label]:
            found: dict[str, Label] = {}
            for name in (name for name in functions if arities[name] == len(values)):
                try:
                    found[name] = label_of(name, functions[name], *values)
                except ValueError as error:
                    found[name] = None
                    notes.append(str(error))
            return found

        data = {index: arrays(chart, one) for index, one in enumerate(chart.series) if len(one.points) > 1}
        series = [
            replace(
                self._judged(one),
                relations=labels(*data[index]) if index in data else {},
                predicted=_predicted(chart, one, models),
            )
            for index, one in enumerate(chart.series)
        ]
        paired = [index for index in data if not series[index].guide][:MOST_PAIRED]
        pairs = [Pair((a, b), labels(*data[a], *data[b])) for a, b in combinations(paired, 2)]
        for pair in (pair for pair in pairs if len({series[index].axis for index in pair.series}) > 1):
            pair.relations["crosses"] = None  # on two axes, that is the drawer's choice
        return replace(chart, series=tuple(series), pairs=tuple(pairs), notes=tuple(dict.fromkeys(notes)))
