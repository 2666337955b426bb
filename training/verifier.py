"""python -m training.verifier: fit the weights that turn the redraw's checks into the chance of a wrong series."""

import argparse
import json
import shlex
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from data_gen import Figure, generate
from vizextract.batch.workers import cores
from vizextract.evaluation.pairing import paired
from vizextract.evaluation.truth import Truth
from vizextract.geometry import Array
from vizextract.inputs.picture import Picture
from vizextract.model.hints import Hints
from vizextract.networks import VERIFIER, Models, sigmoid
from vizextract.reading.pipeline import conclude, study
from vizextract.reading.text.reader import Engine
from vizextract.reading.verify.compare import CHECKS
from vizextract.reading.verify.status import FAMILIES, evidence
from vizextract.threads import one_thread

FIRST_SEED = 1 << 31  # above the tests' seeds, and below the networks'
RIGHT = 0.8  # the F1 from which a series counts as right
STEPS, RATE, SHRINKAGE = 20_000, 1.0, 3e-4
_PLAIN: dict[str, Any] = dict.fromkeys(("right_axis", "top_axis", "steps", "loops", "filled", "boxes"), False)
_PLAIN |= {"content": "chart", "inset": "none", "value_axis": True}


class Sample(NamedTuple):
    family: str
    inputs: Array
    wrong: bool


def fit(inputs: Array, wrong: Array) -> tuple[Array, float]:
    """Logistic regression with no negative weight, so that a sign of trouble can never count in favour."""
    weights, bias = np.zeros(inputs.shape[1]), 0.0
    for _ in range(STEPS):
        errors = sigmoid(inputs @ weights + bias) - wrong
        weights = np.maximum(weights - RATE * (errors @ inputs / len(inputs) + SHRINKAGE * weights), 0)
        bias -= RATE * errors.mean()
    return weights, float(bias)


def _figure(seed: int, fonts: Path | None) -> Figure:
    """Most are kept legible, as published charts are: the networks' own training charts are far harder."""
    rng = Random(seed)
    legible: dict[str, Any] = {"zoom": 1.0, "blur": 0.0, "tick_angle": 0, "opacity": 1.0, "mixed": False}
    legible |= {
        "series": rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 6]),
        "line_width": rng.uniform(1, 3),
        "marker_size": rng.uniform(6, 13),
        "text_share": rng.uniform(0.021, 0.038),
    }
    return generate(seed, fonts, **_PLAIN, **(legible if rng.random() < 0.75 else {}))


def _true_text(figure: Figure) -> Engine:
    """Stands in for OCR, whose slips the verifier does not judge."""
    centres = np.array([text.quad.mean(axis=0) for text in figure.labels.texts])
    return lambda _, quad: (figure.labels.texts[np.hypot(*(centres - quad.mean(axis=0)).T).argmin()].text, 1.0)


def samples(figure: Figure, models: Models) -> Iterator[Sample]:
    """The series that only the fitted model stands between `review` and `verified`.

    One is wrong if its points are, if it has another's name, or if the chart has lost a series.
    """
    truth = Truth.from_dict(figure.labels.charts[0])
    for seen in study(Picture.of(figure.image), models, _true_text(figure), Hints())[:1]:
        chart = conclude(seen, models)
        if chart.own_doubts:
            continue
        pairs = {pair.found: pair for pair in paired(chart, truth)}
        names, whole = (
            {true.name for true in truth.series} - {None},
            sum(not f.guide for f in pairs) == len(truth.series),
        )
        for series in chart.series:
            if series.checks and not series.guide and all(doubt.code in CHECKS for doubt in series.doubts):
                pair = pairs.get(series)
                right = pair and whole and pair.f1 >= RIGHT and series.name not in names - {pair.true.name}
                yield Sample(FAMILIES[series.mark], evidence(series.checks), not right)


@one_thread()
def _samples_of(seed: int, folder: Path, fonts: Path | None) -> list[Sample]:
    return list(samples(_figure(seed, fonts), Models(folder)))


def gathered(folder: Path, fonts: Path | None, charts: int) -> list[Sample]:
    seeds = range(FIRST_SEED, FIRST_SEED + charts)
    with ProcessPoolExecutor(min(cores(), charts), get_context("spawn")) as pool:
        return list(chain.from_iterable(pool.map(partial(_samples_of, folder=folder, fonts=fonts), seeds)))


def fitted(found: list[Sample]) -> dict[str, Any]:
    families = {}
    for family in dict.fromkeys(FAMILIES.values()):
        own = [sample for sample in found if sample.family == family] or found
        inputs, wrong = np.array([sample.inputs for sample in own]), np.array([sample.wrong for sample in own])
        weights, bias = fit(inputs, wrong)
        usual = inputs[~wrong].sum(axis=0) / max((~wrong).sum(), 1)
        families[family] = {
            "weights": dict(zip(CHECKS, weights.round(3).tolist(), strict=True)),
            "usual": dict(zip(CHECKS, usual.round(3).tolist(), strict=True)),
            "bias": round(bias, 3),
            "series": len(own),
            "wrong": sum(sample.wrong for sample in own),
        }
    return families


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("python -m training.verifier", description="Fit the verifier to a models folder.")
    parser.add_argument("models", type=Path, help=f"a whole models folder; its {VERIFIER} is rewritten")
    parser.add_argument("--charts", type=int, default=1500)
    parser.add_argument("--fonts", type=Path, help="a folder of fonts to use beside matplotlib's")
    options = parser.parse_args(arguments)
    found = gathered(options.models, options.fonts, options.charts)
    record = {"families": fitted(found), "command": f"python -m training.verifier {shlex.join(arguments)}"}
    (options.models / VERIFIER).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
