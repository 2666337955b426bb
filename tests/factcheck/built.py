"""Charts as a faultless reading would give them, and a table for them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vizextract.geometry import Box
from vizextract.model.chart import Axis, Chart, Layout, Series
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.stored import level_of, scale_of
from vizextract.relations.trend import relation_of, spearman

AREA = Box(50, 20, 650, 420)
YEARS = list(range(2010, 2020))
NORTH = [12.5, 19.0, 24.25, 38.0, 35.5, 51.0, 66.0, 62.5, 80.0, 91.0]
SOUTH = [85.0, 78.5, 70.0, 74.0, 55.0, 41.5, 30.0, 33.0, 18.0, 8.5]
EAST = [5.0, 6.0, 9.0, 7.0, 15.0, 12.0, 16.0, 22.0, 45.0, 50.0]
TABLE = pd.DataFrame({"Year": YEARS, "North": NORTH, "South": SOUTH, "East": EAST})
LONG = TABLE.melt("Year", var_name="region", value_name="Sales")


def axis(label, values, upright=False, scale="linear"):
    """Its ticks are evenly spaced, whatever their values."""
    ends = (AREA.bottom, AREA.top) if upright else (AREA.left, AREA.right)
    pixels = np.linspace(*ends, len(values) + 2)[1:-1] if scale == "category" else np.linspace(*ends, len(values))
    return Axis(label, scale, ticks=tuple(sorted(zip(pixels.tolist(), values, strict=True), key=lambda tick: tick[0])))


def _pixels(own, values):
    if own.scale == "category":
        return np.array([pixel for pixel, _ in own.ticks])[: len(values)]
    return scale_of(own).place(np.array([level_of(value, own.scale) for value in values]))


def chart(series=None, x=YEARS, mark="line+marker", label="Sales", y_axis=None, x_axis=None, title=None, **more):
    """`series` maps names, or numbers for the unnamed, to values. Text x makes categories."""
    slotted = isinstance(x[0], str) and x_axis is None
    pad = 0 if slotted or x_axis else (max(x) - min(x)) / 50
    x_axis = x_axis or (axis("Year", x, scale="category") if slotted else axis("Year", [min(x) - pad, max(x) + pad]))
    y_axis, made = y_axis or axis(label, [0.0, 25.0, 50.0, 75.0, 100.0], upright=True), []
    for name, y in (series or {"North": NORTH, "South": SOUTH}).items():
        pixels, rho = (
            np.column_stack([_pixels(x_axis, x), _pixels(y_axis, y)]),
            spearman(np.arange(len(y)), np.array(y)),
        )
        bases = np.column_stack([pixels[:, 0], np.full(len(y), AREA.bottom)]) if mark == "bar" else None
        name, points = name if isinstance(name, str) else None, tuple(zip(x, map(float, y), strict=True))
        made.append(Series(name, mark, "#1f77b4", relation_of(rho), rho, 1.0, points, pixels, "verified", bases=bases))
    return Chart(title, x_axis, y_axis, tuple(made), "verified", (), AREA, Layout(AREA, 1.0, AREA), **more)


def with_series(drawn, index=0, **changes):
    return replace(drawn, series=tuple(replace(s, **changes) if n == index else s for n, s in enumerate(drawn.series)))


def doubted(drawn, reason=None):
    """The chart in review: for a reason of its own, or else because of each series' marks."""
    own = () if reason else (Doubt("unsure", "some of its marks are faint or oddly shaped"),)
    series = tuple(replace(one, status="review", doubts=own) for one in drawn.series)
    return replace(drawn, series=series, status="review", own_doubts=(reason,) if reason else ())


def altered(values, at, by):
    return [value + by * (index == at) for index, value in enumerate(values)]


def outcome(verdict):
    return verdict.verdict, {finding.kind for finding in verdict.findings}


SUPPORTED, INCONCLUSIVE, NO_FINDINGS = (("supported", set()), ("inconclusive", set()), ("no_findings", set()))
