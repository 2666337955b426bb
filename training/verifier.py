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
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from data_gen import Figure, generate
from vizextract.batch.workers import cores
from vizextract.evaluation.details import details_f1, error_bars_right
from vizextract.evaluation.pairing import Pairing, paired
from vizextract.evaluation.space import Space
from vizextract.evaluation.truth import Truth
from vizextract.geometry import Array
from vizextract.inputs.picture import Picture
from vizextract.model.hints import Hints
from vizextract.networks import VERIFIER, Models
from vizextract.reading.pipeline import conclude, study
from vizextract.reading.text.reader import Engine
from vizextract.reading.verify.compare import CHECKS
from vizextract.reading.verify.ledger import MESSAGES
from vizextract.reading.verify.risk import FAMILIES, evidence
from vizextract.threads import one_thread

FIRST_SEED = 1 << 31  # above the tests' seeds, and below the networks'
RIGHT, RIGHT_DETAILS = 0.9, 0.8  # the F1 of its points, and of all else, from which a series counts as right
FOLDS, FEWEST = 5, 5  # of the cross-validation; and the right and wrong series that a family needs for a fit of its own
STRENGTH = 3.0  # scikit-learn's C
_PLAIN: dict[str, Any] = dict.fromkeys(("right_axis", "top_axis", "loops", "two_levels", "band"), False)
_PLAIN |= {"content": "chart", "inset": "none", "value_axis": True, "category_labels": True}


class Sample(NamedTuple):
    family: str
    inputs: Array
    wrong: bool
    chart: int


def fit(inputs: Array, wrong: Array) -> tuple[Array, float]:
    """Logistic regression. Inputs that get a negative weight are left out, so that trouble never counts in favour."""
    weights, used = np.zeros(inputs.shape[1]), np.ones(inputs.shape[1], bool)
    while used.any() and len(set(wrong)) > 1:
        model = LogisticRegression(C=STRENGTH, max_iter=1000).fit(inputs[:, used], wrong)
        if model.coef_.min() >= 0:
            weights[used] = model.coef_[0]
            return weights, float(model.intercept_[0])
        used[np.flatnonzero(used)[model.coef_.argmin()]] = False
    return weights, float(np.log((wrong.sum() + 1) / ((~wrong).sum() + 1)))


def cross_validated(inputs: Array, wrong: Array, charts: Array) -> float | None:
    """The area under the ROC curve, with each chart's series judged by a fit to the other charts."""
    if len(set(charts)) < FOLDS or len(set(wrong)) < 2:
        return None
    risks = np.empty(len(wrong))
    for known, held_out in GroupKFold(FOLDS).split(inputs, wrong, charts):
        weights, bias = fit(inputs[known], wrong[known])
        risks[held_out] = inputs[held_out] @ weights + bias
    return round(float(roc_auc_score(wrong, risks)), 3)


def _figure(seed: int, fonts: Path | None) -> Figure:
    """Most are kept legible, as published charts are: the networks' own training charts are far harder."""
    rng = Random(seed)
    legible: dict[str, Any] = {"zoom": 1.0, "blur": 0.0, "tick_angle": 0, "opacity": 1.0, "mixed": False}
    legible |= {"scan": False, "notes": rng.randrange(2), "dark": False}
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


def _is_right(pair: Pairing, truth: Truth) -> bool:
    space, others = Space(truth, pair.true), {true.name for true in truth.series} - {None, pair.true.name}
    found, drawn = error_bars_right(pair.found, space)
    details = min([*details_f1(pair.found, space), found / drawn if drawn else 1])
    return pair.f1 >= RIGHT and details >= RIGHT_DETAILS and pair.found.name not in others


def samples(figure: Figure, models: Models, seed: int) -> Iterator[Sample]:
    """The series that nothing but the ledger and the fitted model can send to review.

    One is wrong if its points or their details are, if it has another's name, or if the chart has lost a series.
    """
    truth = Truth.from_dict(figure.labels.charts[0])
    for seen in study(Picture.of(figure.image), models, _true_text(figure), Hints())[:1]:
        chart = conclude(seen, models)
        if any(doubt.code not in MESSAGES for doubt in chart.own_doubts):
            continue
        pairs = {pair.found: pair for pair in paired(chart, truth)}
        whole = sum(not found.guide for found in pairs) == len(truth.series)
        for series in chart.series:
            if series.checks and not series.guide and all(doubt.code in CHECKS for doubt in series.doubts):
                right = whole and series in pairs and _is_right(pairs[series], truth)
                yield Sample(FAMILIES[series.mark], evidence(series.checks), not right, seed)


@one_thread()
def _samples_of(seed: int, folder: Path, fonts: Path | None) -> list[Sample]:
    return list(samples(_figure(seed, fonts), Models(folder), seed))


def gathered(folder: Path, fonts: Path | None, charts: int) -> list[Sample]:
    seeds = range(FIRST_SEED, FIRST_SEED + charts)
    with ProcessPoolExecutor(min(cores(), charts), get_context("spawn")) as pool:
        return list(chain.from_iterable(pool.map(partial(_samples_of, folder=folder, fonts=fonts), seeds)))


def fitted(found: list[Sample]) -> dict[str, Any]:
    families = {}
    for family in dict.fromkeys(FAMILIES.values()):
        own = [sample for sample in found if sample.family == family]
        own = own if np.bincount([sample.wrong for sample in own], minlength=2).min() >= FEWEST else found
        inputs, wrong = np.array([sample.inputs for sample in own]), np.array([sample.wrong for sample in own])
        weights, bias = fit(inputs, wrong)
        usual = inputs[~wrong].sum(axis=0) / max((~wrong).sum(), 1)
        families[family] = {
            "weights": dict(zip(CHECKS, weights.round(3).tolist(), strict=True)),
            "usual": dict(zip(CHECKS, usual.round(3).tolist(), strict=True)),
            "bias": round(bias, 3),
            "auc": cross_validated(inputs, wrong, np.array([sample.chart for sample in own])),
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
