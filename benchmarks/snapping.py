"""python -m benchmarks.snapping FOLDER: how much of a language model's error snapping removes.

No model is asked. Each reply is a chart's truth (NAME.json beside NAME.png, on linear axes) plus random errors of the
size that the PlotExtract paper measured.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from vizextract.api import Options
from vizextract.chart import Chart
from vizextract.geometry import Array, distances
from vizextract.hints import Hints
from vizextract.inputs.documents import open_document
from vizextract.llm.assignment import assigned
from vizextract.llm.forms import Extraction
from vizextract.llm.merge import merge
from vizextract.llm.unanchored import unanchored
from vizextract.pipeline import conclude, study

MEAN_ERROR = np.array([0.03, 0.01])  # in x and y, as shares of the data's range
RIGHT = 0.02  # of that range
COLUMNS = ("x", "y", "curve", "precision", "recall")

Errors = dict[str, float]


def _all_points(truth: dict[str, Any]) -> Array:
    return np.vstack([series["points"] for series in truth["series"]])


def noisy_reply(truth: dict[str, Any], wrong: float, random: np.random.Generator) -> Extraction:
    """`wrong` is the share of the points that are left out, and of those made up between two others."""
    spread, series = MEAN_ERROR * np.sqrt(np.pi / 2) * np.ptp(_all_points(truth), axis=0), []
    for one in truth["series"]:
        points = np.array(one["points"])
        pool = np.vstack([points, (points[1:] + points[:-1]) / 2])
        chances = np.where(np.arange(len(pool)) < len(points), 1 - wrong, wrong)
        points = pool[(random.random(len(pool)) < chances) | (np.arange(len(pool)) == 0)]
        points = points[points[:, 0].argsort()] + random.normal(0, spread, points.shape)
        series.append({"name": one.get("name"), "mark": one["mark"], "points": points.tolist()})
    return Extraction.model_validate({"x_axis": {}, "y_axis": {}, "series": series})


def _series_errors(found: Array, true: Array, mark: str) -> Errors:
    """The paper's measures: interpolation for a bare line, and otherwise nearest pairs first, however far apart."""
    if mark == "line":
        grid = np.linspace(true[:, 0].min(), true[:, 0].max(), 1000)
        ours, theirs = (np.interp(grid, *points[points[:, 0].argsort()].T) for points in (found, true))
        return {"curve": float(abs(ours - theirs).mean())}
    gaps, misses = distances(found, true), []
    for _ in range(min(gaps.shape)):
        row, column = np.unravel_index(gaps.argmin(), gaps.shape)
        misses.append(abs(found[row] - true[column]))
        gaps[row, :] = gaps[:, column] = np.inf
    x, y = np.mean(misses, axis=0)
    right = (np.max(misses, axis=1) < RIGHT).sum()
    return {"x": x, "y": y, "precision": right / len(found), "recall": right / len(true)}


def chart_errors(chart: Chart, truth: dict[str, Any]) -> Errors:
    """Means over the true series, each against the series that fits it best. A missing one has no recall."""
    span = np.ptp(_all_points(truth), axis=0)
    found = [np.array(one.points, float) / span for one in chart.series if one.points and not one.guide]
    table = [[_series_errors(own, one["points"] / span, one["mark"]) for own in found] for one in truth["series"]]
    cost = [[e.get("curve", 0) + e.get("y", 0) + 1 - e.get("recall", 1) for e in row] for row in table]
    pairs = assigned(np.array(cost))
    rows = [row[pairs[index]] if index in pairs else {"recall": 0.0} for index, row in enumerate(table)]
    return {name: float(np.mean(own)) for name in COLUMNS if (own := [row[name] for row in rows if name in row])}


def readings(path: Path, reply: Extraction) -> dict[str, Chart]:
    models, engine = Options().tools()
    with open_document(path) as document:
        picture = next(iter(document.pictures(1, None)))
    alone = unanchored(reply, picture, None, models)
    for seen in study(picture, models, engine, Hints())[:1]:
        local = conclude(seen, models)
        return {"replies": alone, "snapped": merge(seen, local, reply, models), "local": local}
    return {"replies": alone, "snapped": alone}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use only every so many charts")
    parser.add_argument("--wrong", type=float, default=0.0, help="the share of points left out, and made up")
    arguments = parser.parse_args()
    scores: dict[str, list[Errors]] = defaultdict(list)
    for number, path in list(enumerate(sorted(arguments.folder.glob("*.png"))))[:: arguments.every]:
        truth = json.loads(path.with_suffix(".json").read_bytes())
        if truth["extractable"] and truth["x_scale"] == truth["y_scale"] == "linear":
            reply = noisy_reply(truth, arguments.wrong, np.random.default_rng(number))
            for name, chart in readings(path, reply).items():
                if chart.x_axis.scale == "linear" and chart.status != "uncalibrated":
                    scores[name].append(chart_errors(chart, truth) | {"verified": chart.status == "verified"})
    print(f"{'percent':10}{'charts':>10}" + "".join(f"{name:>10}" for name in (*COLUMNS, "verified")))
    for name, rows in scores.items():
        means = [np.mean([row[key] for row in rows if key in row] or np.nan) for key in (*COLUMNS, "verified")]
        print(f"{name:10}{len(rows):10}" + "".join(f"{100 * mean:10.2f}" for mean in means))


if __name__ == "__main__":
    main()
