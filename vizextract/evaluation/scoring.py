"""The metrics of one chart. docs/evaluating.md defines them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from vizextract.evaluation.details import details_f1, error_bars_right
from vizextract.evaluation.pairing import Pairing, paired
from vizextract.evaluation.points import CURVES, MOST_MARKERS, interpolated, pointwise
from vizextract.evaluation.space import Space
from vizextract.evaluation.texts import edits
from vizextract.evaluation.truth import TOLERANCE, Truth
from vizextract.export.places import days_of_year
from vizextract.geometry import Array
from vizextract.model.chart import Chart, Label
from vizextract.relations.report import Functions, arity, arrays, label_of

AXIS_EDITS = 5  # as in the VizExtract paper
RIGHT = 0.8  # the point F1 from which an accepted chart counts as right
DETAILS_RIGHT = 0.7  # and the share of its error bars, and the F1 of its details
WHOLLY_WRONG = 1.0  # no error counts for more than the whole range, or one chart could make up the mean


class Share(NamedTuple):
    """A metric's part in its mean over many charts."""

    total: float
    weight: float = 1


Shares = Iterator[tuple[str, Share]]


@dataclass(frozen=True)
class Score:
    """`shares` has only the metrics that apply. `series_f1` has the point F1 of each of the chart's series."""

    shares: dict[str, Share]
    series_f1: tuple[float, ...] = ()

    def get(self, metric: str) -> float | None:
        return self.shares[metric].total / self.shares[metric].weight if metric in self.shares else None


def _vizextract(chart: Chart | None, truth: Truth, pairs: list[Pairing]) -> Shares:
    if truth.labelled:
        labels = [(chart.x_axis.label, truth.x_label), (chart.y_axis.label, truth.y_label)] if chart else []
        worst = max((edits(*both) for both in labels), default=np.inf)
        yield from [("axis", Share(worst <= AXIS_EDITS)), ("axis_exact", Share(worst == 0))]
    yield "series", Share(sum(pair.related and pair.named for pair in pairs) / len(truth.series))
    yield "series_no_ocr", Share(sum(pair.related for pair in pairs) / len(truth.series))


def _pointwise(truth: Truth, pairs: list[Pairing], surplus_points: int) -> Shares:
    """A line without markers has no points to pair."""
    places = [pair.places for pair in pairs if pair.places and pair.true.mark not in CURVES]
    if not places:
        return
    errors = np.vstack([pointwise(*both) for both in places]).clip(max=WHOLLY_WRONG)
    shares = {
        "precision": Share(len(errors), sum(len(found) for found, _ in places) + surplus_points),
        "recall": Share(len(errors), sum(len(series.points) for series in truth.series if series.mark not in CURVES)),
        "mae_x": Share(errors[:, 0].sum(), len(errors)),
        "mae_y": Share(errors[:, 1].sum(), len(errors)),
    }
    for name, share in shares.items():
        yield from [(f"per_plot_{name}", Share(share.total / share.weight)), (f"per_point_{name}", share)]


def _beside_points(truth: Truth, pairs: list[Pairing]) -> Shares:
    partners = {id(pair.true): pair.found for pair in pairs}
    cases = [(partners.get(id(true)), Space(truth, true)) for true in truth.series]
    bars = [error_bars_right(*case) for case in cases if case[1].series.y_errors]
    if count := sum(drawn for _, drawn in bars):
        yield "error_bars", Share(sum(right for right, _ in bars) / count)
    if scores := [score for case in cases for score in details_f1(*case)]:
        yield "details", Share(float(np.mean(scores)))


def _loops(pair: Pairing) -> bool:
    steps = np.diff(pair.places[1][:, 0]) if pair.places and pair.true.mark.startswith("line") else np.zeros(1)
    return bool((steps > 0).any() and (steps < 0).any())


def _interpolation(pairs: list[Pairing]) -> Shares:
    compared = [interpolated(*pair.places)._asdict() for pair in pairs if pair.places and not _loops(pair)]
    for name in ("mae_y", "mae_dx"):
        if errors := [min(one[name], WHOLLY_WRONG) for one in compared if one[name] is not None]:
            yield f"interpolation_{name}", Share(float(np.mean(errors)))


def _label(name: str, function: Callable[..., Any], x: Array, y: Array) -> list[Label]:
    """The function's answer; none where it fails, or the series is too short to ask about."""
    try:
        return [label_of(name, function, x, y)] if len(x) > 1 else []
    except ValueError:
        return []


def _own_relations(chart: Chart, truth: Truth, pairs: list[Pairing], functions: Functions) -> Shares:
    """How often a function says of a found series what it says of the true one; and so for its CNN."""
    hits = defaultdict(list)
    for pair, (name, function) in product(pairs, functions.items()):
        values = truth.values(pair.true)
        x, y = values[np.argsort(values[:, 0], kind="stable")].T
        x = np.array([*map(days_of_year, x)]) if truth.x_scale == "date" else x
        if arity(function) == 2 and len(x) and (true := _label(name, function, x, y)):
            hits[name].append(_label(name, function, *arrays(chart, pair.found)) == true)
            if guess := (pair.found.predicted or {}).get(name):
                hits[f"{name} (CNN)"].append(guess[0] in true)
    return ((f"relation {name}", Share(sum(own), len(own))) for name, own in hits.items())


def score_chart(chart: Chart | None, truth: Truth, functions: Functions | None = None) -> Score:
    """`chart` is None where none was found. `functions` are relations of the user's to score too."""
    accepted = chart is not None and chart.status == "verified"
    shares = {"accept_precision": Share(truth.extractable)} if accepted else {}
    found = chart.series if chart else ()
    if not truth.extractable:
        return Score(shares | ({"accepted_right": Share(0)} if accepted else {}), (0.0,) * len(found))
    pairs = paired(chart, truth)
    f1 = {pair.found: pair.f1 for pair in pairs}
    surplus = [series for series in found if series not in f1 and not series.guide and truth.complete]
    shares.update([("accept_recall", Share(accepted)), *_vizextract(chart, truth, pairs)])
    shares.update(_own_relations(chart, truth, pairs, functions) if chart and functions else ())
    if all(one.points and (one.mark in (*CURVES, "cell") or len(one.points) <= MOST_MARKERS) for one in truth.series):
        shares["point_f1"] = Share(sum(f1.values()) / (len(truth.series) + len(surplus)))
        shares.update(_beside_points(truth, pairs))
        if accepted:
            details = [shares[name].total >= DETAILS_RIGHT for name in ("error_bars", "details") if name in shares]
            shares["accepted_right"] = Share(shares["point_f1"].total >= RIGHT and all(details))
        if accepted and truth.tolerance <= TOLERANCE and not truth.sampled:
            surplus_points = sum(len(series.points) for series in surplus if series.mark not in CURVES)
            shares.update([*_pointwise(truth, pairs, surplus_points), *_interpolation(pairs)])
    return Score(shares, tuple(f1.get(series, 0.0) for series in found))


def score_image(
    charts: Sequence[Chart], truth: Truth, functions: Functions | None = None
) -> tuple[Chart | None, Score]:
    """The chart of an image that its truth is about, with its score: the one whose points agree best."""

    def fit(case: tuple[Chart, Score]) -> tuple[float, int]:
        chart, score = case
        agreement = sum(score.series_f1) if truth.extractable else len(score.shares)
        return agreement, sum(len(series.points) for series in chart.series)

    scored = [(chart, score_chart(chart, truth, functions)) for chart in charts]
    return max(scored, key=fit) if scored else (None, score_chart(None, truth))
