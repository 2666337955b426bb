"""The record of each number that differs from the source, with its place in the picture."""

import numpy as np

from vizextract.factcheck.findings import Difference, Evidence, Finding
from vizextract.factcheck.judging.case import Case
from vizextract.factcheck.linking.candidates import Fit
from vizextract.factcheck.wording import figure, significant
from vizextract.geometry import Array

Pixel = tuple[float, float]


def _pixels(case: Case, fit: Fit, values: Array) -> list[Pixel | None]:
    """Where each comparison's mark would be if it had another value."""
    series, gauge = fit.drawn.series, fit.drawn.y_gauge
    if not len(series.pixels):
        return [None] * len(values)
    places = np.column_stack([fit.drawn_at(coordinates) for coordinates in series.pixels.T])
    if gauge.pictured:
        places[:, int(not case.chart.layout.horizontal)] += gauge.pixels(values) - gauge.pixels(fit.agreement.drawn)
    return [(x, y) if np.isfinite(x + y) else None for x, y in places.round(1).tolist()]


def differences(case: Case, fit: Fit, part: str, drawn: Array, source: Array, wrong: Array) -> list[Difference]:
    """`drawn` and `source` have a value for each comparison, and `wrong` tells those to record."""
    gauge, found = fit.drawn.y_gauge, fit.agreement
    ours, theirs = _pixels(case, fit, drawn), _pixels(case, fit, source)
    x = found.x if fit.drawn.cloud else fit.data[0][found.counterparts]
    return [
        Difference(
            series=fit.drawn.name,
            part=part,
            x=case.x_value(x[at]),
            drawn=significant(drawn[at]),
            source=significant(source[at], 10),
            margin=significant(gauge.margin(drawn[at]), 2),
            pixel=ours[at],
            source_pixel=theirs[at] if gauge.pictured else None,
        )
        for at in np.flatnonzero(wrong)
    ]


def largest(listed: list[Difference]) -> str:
    """The difference that is furthest beyond the reading's error, in words."""
    one = max(listed, key=lambda one: abs(one.drawn - one.source) / (one.margin or 1))
    subject = "it" if one.part == "value" else f"the {one.part}"
    return f"at {one.place} {subject} is drawn at {figure(one.drawn)} and the source has {figure(one.source)}"


def report(name: str | None, said: str, listed: list[Difference], unless: str | None, evidence: Evidence) -> None:
    """Adds the finding that some numbers differ. `said` is the start of its sentence."""
    if listed:
        evidence.add(Finding("value_mismatch", name, f"{said}: {largest(listed)}."), unless, listed)
