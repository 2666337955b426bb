"""Truth files, as docs/evaluating.md describes them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vizextract.errors import InputError
from vizextract.export.files import reading
from vizextract.export.places import number_or_year
from vizextract.geometry import Array
from vizextract.model.chart import PER_POINT, Interval, Mark, Point, ScaleKind
from vizextract.model.stored import validated
from vizextract.relations.trend import Relation, relation_of, spearman

TOLERANCE = 0.02  # of the data's range on each axis
TOLERANCES = 0.002, 0.5  # the least and the most that a truth may ask for


@dataclass(frozen=True)
class TrueSeries:
    name: str | None = None
    mark: Mark = "line+marker"
    color: str | None = None
    relation: Relation | None = None
    points: tuple[Point, ...] = ()
    x_errors: tuple[Interval | None, ...] | None = None
    y_errors: tuple[Interval | None, ...] | None = None
    boxes: tuple[tuple[float, ...], ...] | None = None
    outliers: tuple[tuple[float, ...], ...] | None = None
    samples: tuple[tuple[float, ...], ...] | None = None
    z: tuple[float | None, ...] | None = None
    censored: tuple[float, ...] | None = None
    at_risk: tuple[tuple[float, int], ...] | None = None


@dataclass(frozen=True)
class Truth:
    """`labelled` says whether both axes' labels are known, if only to be absent."""

    series: tuple[TrueSeries, ...] = ()
    extractable: bool = True
    tags: tuple[str, ...] = ()
    x_label: str | None = None
    y_label: str | None = None
    x_scale: ScaleKind | None = "linear"
    y_scale: ScaleKind | None = "linear"
    z_scale: ScaleKind | None = "linear"
    complete: bool = True
    tolerance: float = TOLERANCE
    sampled: bool = False
    labelled: bool = False

    def values(self, series: TrueSeries) -> Array:
        """(n, 2) numbers in drawn order. A category is its place from 0, and a date its year."""
        if series.mark == "cell":  # whose values are judged on their own
            return np.empty((0, 2))
        x = [index if self.x_scale == "category" else number_or_year(x) for index, (x, _) in enumerate(series.points)]
        return np.column_stack([x, [number_or_year(y) for _, y in series.points]]).astype(float)

    def relation(self, series: TrueSeries) -> Relation | None:
        if series.mark == "cell":
            return None
        return relation_of(spearman(*self.values(series).T)) if series.points else series.relation

    @classmethod
    def from_dict(cls, record: Any) -> "Truth":
        truth = validated(cls, record, "truth")
        if truth.extractable and not truth.series:
            raise InputError('the truth has no series; for an image without numbers, say "extractable": false')
        if not TOLERANCES[0] <= truth.tolerance <= TOLERANCES[1]:
            raise InputError("the truth's tolerance must be from {} to {}".format(*TOLERANCES))
        for number, series in enumerate(truth.series, 1):
            if not series.points and not series.relation:
                raise InputError(f"series {number} of the truth has neither points nor a relation")
            if series.mark != "cell" and not all(isinstance(y, float | int) for _, y in series.points):
                raise InputError(f"series {number} of the truth has a y that is no number")
            if not np.isfinite(truth.values(series)).all():
                raise InputError(f"series {number} of the truth has an x that is no number or ISO date; set x_scale")
            for name in PER_POINT:
                if len(getattr(series, name, None) or series.points) != len(series.points):
                    raise InputError(f"series {number} of the truth needs one entry of {name} for each point")
        return replace(truth, labelled="x_label" in record and "y_label" in record)

    @classmethod
    def read(cls, path: Path) -> "Truth":
        with reading(path) as content:
            try:
                return cls.from_dict(json.loads(content))
            except (ValueError, RecursionError) as error:
                raise InputError(f"not JSON: {error}") from None


def truth_path(image: str) -> Path:
    return Path(image).with_suffix(".json")
