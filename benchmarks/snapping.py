"""python -m benchmarks.snapping FOLDER: how much of a language model's error snapping removes.

No model is asked. Each reply is a chart's truth (NAME.json beside NAME.png, on linear axes) plus random errors of the
size that the PlotExtract paper measured.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vizextract.api import Options
from vizextract.evaluation.pairing import paired
from vizextract.evaluation.points import interpolated, pointwise
from vizextract.evaluation.truth import Truth
from vizextract.inputs.documents import open_document
from vizextract.llm.forms import Extraction
from vizextract.llm.merge import merge
from vizextract.llm.unanchored import unanchored
from vizextract.model.chart import Chart
from vizextract.model.hints import Hints
from vizextract.reading.pipeline import conclude, study

MEAN_ERROR = np.array([0.03, 0.01])  # in x and y, as shares of the data's range
COLUMNS = ("x", "y", "lines", "found", "verified")


def noisy_reply(truth: Truth, wrong: float, random: np.random.Generator) -> Extraction:
    """`wrong` is the share of the points that are left out, and of those made up between two others."""
    values = [truth.values(one) for one in truth.series]
    spread, series = MEAN_ERROR * np.sqrt(np.pi / 2) * np.ptp(np.vstack(values), axis=0), []
    for one, points in zip(truth.series, values, strict=True):
        pool = np.vstack([points, (points[1:] + points[:-1]) / 2])
        chances = np.where(np.arange(len(pool)) < len(points), 1 - wrong, wrong)
        points = pool[(random.random(len(pool)) < chances) | (np.arange(len(pool)) == 0)]
        points = points[points[:, 0].argsort()] + random.normal(0, spread, points.shape)
        series.append({"name": one.name, "mark": one.mark, "points": points.tolist()})
    return Extraction.model_validate({"x_axis": {}, "y_axis": {}, "series": series})


def errors_of(chart: Chart, truth: Truth) -> Iterator[tuple[str, float]]:
    """The paper's measures of each true series, and the share of its markers that were found."""
    places = {id(pair.true): pair.places for pair in paired(chart, truth)}
    for true in truth.series:
        both = places.get(id(true))
        if true.mark != "line":
            errors = pointwise(*both) if both else np.empty((0, 2))
            yield from zip("xy", errors.mean(axis=0), strict=True) if both else ()
            yield "found", (errors.max(axis=1) < truth.tolerance).sum() / len(true.points)
        elif both and (gap := interpolated(*both).mae_y) is not None:
            yield "lines", gap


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
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number, path in list(enumerate(sorted(arguments.folder.glob("*.png"))))[:: arguments.every]:
        truth = Truth.read(path.with_suffix(".json"))
        if truth.extractable and truth.x_scale == truth.y_scale == "linear":
            reply = noisy_reply(truth, arguments.wrong, np.random.default_rng(number))
            for name, chart in readings(path, reply).items():
                for column, value in [*errors_of(chart, truth), ("verified", chart.status == "verified")]:
                    scores[name][column].append(value)
    print(f"{'percent':10}{'charts':>10}" + "".join(f"{name:>10}" for name in COLUMNS))
    for name, own in scores.items():
        means = "".join(f"{100 * np.mean(own[column] or np.nan):10.2f}" for column in COLUMNS)
        print(f"{name:10}{len(own['verified']):10}{means}")


if __name__ == "__main__":
    main()
