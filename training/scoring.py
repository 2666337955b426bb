"""Scores a reading against a generated chart's truth."""

from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from vizextract.chart import Chart
from vizextract.geometry import Array, along
from vizextract.matching import match

TOLERANCE = 0.02  # of the data's range on each axis


class Score(NamedTuple):
    """Shares of the series, counting missing and surplus ones as wrong. `series` has the F1 of each one found."""

    relation: float
    named: float
    data: float
    series: list[float]


def _coordinates(points: Any, truth: dict[str, Any]) -> Array:
    """Points in the space where both axes are linear. Categories go by their order."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    try:
        if truth["x_scale"] == "date":
            xs = [datetime.fromisoformat(x).toordinal() if isinstance(x, str) else (x - 1) * 365.2425 for x in xs]
        table = np.array([range(len(xs)) if truth["x_scale"] == "category" else xs, ys], float).T
    except ValueError:
        return np.empty((0, 2))
    logs = [truth["x_scale"] == "log", truth["y_scale"] == "log"]
    return np.nan_to_num(np.where(logs, np.log10(np.abs(table) + 1e-300), table), nan=1e9)


def _f1(found: Array, true: Array, mark: str) -> float:
    if not len(found) or np.abs(found - true.mean(axis=0)).max() > 5:
        return 0.0
    if mark == "line":
        found, true = (along(line, TOLERANCE / 2)[:3000] for line in (found, true))
    gaps = np.abs(found[:, None] - true).max(axis=2)
    if mark == "line":
        precision, recall = ((gaps.min(axis=side) < TOLERANCE).mean() for side in (1, 0))
        return float(2 * precision * recall / max(precision + recall, 1e-9))
    return 2 * len(match(gaps, TOLERANCE)) / (len(found) + len(true))


def score(chart: Chart | None, truth: dict[str, Any]) -> Score:
    found, true = [series for series in (chart.series if chart else ()) if not series.guide], truth["series"]
    targets = [_coordinates(series["points"], truth) for series in true]
    everything = np.vstack(targets)
    floor = np.abs(everything[:, 1]).max() * (1 if true[0]["mark"] == "bar" else 0.1) * (truth["y_scale"] != "log")
    span = np.maximum(np.ptp(everything, axis=0), (1e-12, floor))
    f1 = np.zeros((len(true), len(found)))
    for row, column in np.ndindex(f1.shape):
        f1[row, column] = _f1(_coordinates(found[column].points, truth) / span, targets[row] / span, true[row]["mark"])
    named = np.array([[a["name"] in (None, b.name) for b in found] for a in true]).reshape(f1.shape)
    pairs, count = match(-f1 - 0.01 * named, 1).items(), max(f1.shape)
    related = [pair for pair in pairs if true[pair[0]]["relation"] == found[pair[1]].relation]
    scores = [sum(float(f1[pair]) for pair in pairs if pair[1] == column) for column in range(len(found))]
    return Score(len(related) / count, float(sum(named[pair] for pair in related)) / count, sum(scores) / count, scores)
