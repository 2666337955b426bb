"""python -m training.verifier: fit the weights that turn the redraw's checks into the chance of a wrong series."""

import argparse
import json
import shlex
import sys
from pathlib import Path

import numpy as np

from data_gen import generate
from training.scoring import score
from vizextract import extract
from vizextract.geometry import Array
from vizextract.networks import VERIFIER, sigmoid
from vizextract.verify.compare import CHECKS
from vizextract.verify.status import evidence

FIRST_SEED = 1 << 31  # above the tests' seeds, and below the networks'
RIGHT = 0.85  # the F1 from which a series counts as right
STEPS, RATE, SHRINKAGE = 20_000, 1.0, 2e-4


def fit(inputs: Array, wrong: Array) -> tuple[Array, float]:
    """Logistic regression with no negative weight, so that a sign of trouble can never count in favour."""
    weights, bias = np.zeros(inputs.shape[1]), 0.0
    for _ in range(STEPS):
        errors = sigmoid(inputs @ weights + bias) - wrong
        weights = np.maximum(weights - RATE * (errors @ inputs / len(inputs) + SHRINKAGE * weights), 0)
        bias -= RATE * errors.mean()
    return weights, float(bias)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("python -m training.verifier", description="Fit the verifier to a models folder.")
    parser.add_argument("models", type=Path, help=f"a whole models folder; its {VERIFIER} is rewritten")
    parser.add_argument("--charts", type=int, default=600)
    parser.add_argument("--fonts", type=Path, help="a folder of fonts to use beside matplotlib's")
    options = parser.parse_args(arguments)
    inputs, wrong = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + options.charts):
        figure = generate(seed, options.fonts, content="chart", right_axis=False, steps=False)
        for chart in extract(figure.image, models=options.models).charts[:1]:
            data = [series for series in chart.series if not series.guide]
            for series, f1 in zip(data, score(chart, figure.labels.charts[0]).series, strict=True):
                if series.checks and chart.reasons == tuple(
                    reason for reason in chart.reasons if reason.startswith("Series")
                ):
                    inputs.append(evidence(series.checks))
                    wrong.append(f1 < RIGHT)
    weights, bias = fit(np.array(inputs), np.array(wrong))
    fitted = {
        "weights": dict(zip(CHECKS, weights.round(3).tolist(), strict=True)),
        "bias": round(bias, 3),
        "series": len(wrong),
        "wrong": int(np.sum(wrong)),
        "command": f"python -m training.verifier {shlex.join(arguments)}",
    }
    (options.models / VERIFIER).write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
