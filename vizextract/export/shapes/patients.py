"""The table for a survival analysis: a row for each patient of each survival curve."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vizextract.export.shapes.guyot import reconstruct
from vizextract.export.shapes.rows import PLACE, Columns, Rows, Say, reasons_for, significant
from vizextract.export.shapes.shape import RiskTable, Shape, risk_table_fault
from vizextract.export.shapes.sizes import given_sizes
from vizextract.geometry import Array
from vizextract.model.chart import Chart, Series
from vizextract.model.describing import series_names

COLUMNS: Columns = {
    **PLACE, "arm": "string", "time": "float64", "event": "Int64", "method": "string", "x_label": "string",
    "x_unit": "string", "y_label": "string", "status": "string", "reasons": "string", "doi": "string",
}  # fmt: skip
START_SLACK = 0.1  # of all patients, by which the first curve may start away from everybody or nobody
HIDDEN_START = 0.35  # and by which another may, whose start lies under that one
TURN_SLACK = 0.08  # of all patients, by which a curve may run backwards, as where it was traced up a censor mark
UPRIGHT = 0.005  # of a curve's time span, within which a stretch is one step
AT_START = 0.02  # of that span, within which a number at risk is the one at the curve's start
STEPPED = 0.6  # of a curve's fall that must be in steps, where nothing else says that it is a survival curve
LARGEST_FRACTION = 1.5  # an axis with a value above this is in percent
MISMATCH = 0.03  # of an arm's patients, from which the curve contradicts the numbers at risk
_ABOUT_SURVIVAL = re.compile(
    r"surviv|incidence|probabilit|proportion|patients|mortality|event|[- ]free|alive|\b(OS|PFS|DFS|RFS|EFS)\b",
    re.IGNORECASE,
)


class Arm(NamedTuple):
    """`survival` falls from 1, also where the chart shows a cumulative incidence."""

    series: Series
    name: str
    times: Array
    survival: Array


def _survival(chart: Chart, series: Series, heights: Array) -> Array:
    if heights[-1] <= heights[0] and heights[0] > 0:
        return heights / (100 if heights[0] > LARGEST_FRACTION else 1)
    axis = chart.axis_of(series)
    largest = max([heights.max(), *(value for _, value in axis.ticks if isinstance(value, float | int))])
    in_percent = largest > LARGEST_FRACTION or re.search("%|percent", axis.label or "", re.IGNORECASE)
    return 1 - heights / (100 if in_percent else 1)


def _arm(chart: Chart, series: Series, name: str) -> Arm | None:
    """None for a series that is not a survival curve."""
    scales = {chart.x_axis_of(series).scale, chart.axis_of(series).scale}
    if not series.mark.startswith("line") or len(series.points) < 2 or not scales <= {"linear", "log"}:
        return None
    times, heights = np.array(series.points, float).T
    survival = _survival(chart, series, heights)
    turn = (survival - np.minimum.accumulate(survival)).max()
    if turn > TURN_SLACK or survival.min() < -TURN_SLACK or times[-1] <= times[0]:
        return None
    if not 1 - HIDDEN_START <= survival[0] <= 1 + START_SLACK:
        return None
    falls = -np.diff(survival)
    stepped = falls[np.diff(times) <= UPRIGHT * np.ptp(times)].sum() > STEPPED * falls.sum()
    stepped = stepped and heights[-1] < heights[0]  # too many other things rise in steps from 0
    labelled = _ABOUT_SURVIVAL.search(f"{chart.axis_of(series).label} {chart.title}")
    return Arm(series, name, times, survival) if series.at_risk or series.censored or stepped or labelled else None


def _from_the_origin(arm: Arm, origin: float, say: Say) -> Arm:
    """Arms start together, where one may be drawn over another."""
    if arm.times[0] <= origin:
        return arm
    if arm.survival[0] < 1 - TURN_SLACK:
        say(f"{arm.name!r} is first seen at time {arm.times[0]:g}, so its earlier events are spread evenly.")
    return arm._replace(times=np.insert(arm.times, 0, origin), survival=np.insert(arm.survival, 0, 1))


def _arms(chart: Chart, say: Say) -> list[Arm]:
    named = list(zip(chart.series, series_names(chart), strict=True))
    arms = [arm for series, name in named if (arm := _arm(chart, series, name))]
    if any(arm.series.mark == "line" for arm in arms):  # beside which unnamed markers are only censor marks
        arms = [arm for arm in arms if arm.series.mark == "line" or arm.series.name]
    origin = min((float(arm.times[0]) for arm in arms if arm.survival[0] >= 1 - START_SLACK), default=None)
    arms = [] if origin is None else [_from_the_origin(arm, origin, say) for arm in arms]
    curves = [arm.series for arm in arms]
    if others := [repr(name) for series, name in named if series.points and not series.guide and series not in curves]:
        say(f"No rows for {', '.join(others)}: not a survival curve, which falls from 1 or 100% or rises from 0.")
    return arms


def _risk_table(arm: Arm, table: RiskTable | None, size: int | None, say: Say) -> RiskTable | None:
    """The numbers at risk from the curve's start on, or None where that first number is not known."""
    if table and (fault := risk_table_fault(table)):
        say(f"The numbers at risk of {arm.name!r} {fault}, so they are not used; give --at-risk.")
        table = None
    start = max(float(arm.times[0]), 0.0)
    known = [*table] if table else []
    has_start = bool(known) and known[0][0] <= start + AT_START * np.ptp(arm.times)
    if has_start and size and size != known[0][1]:
        say(f"The numbers at risk of {arm.name!r} start at {known[0][1]}, so --n {size} is not used.")
    if has_start:
        return known
    if not size or (known and size < known[0][1]):
        say(f"No rows for {arm.name!r}: its number of patients is not known; give --at-risk, or --n.")
        return None
    return [(start, size), *known]


def _method(arm: Arm, table: RiskTable, say: Say) -> str:
    if len(table) > 1:
        return "Guyot, numbers at risk" + (" and censor marks" if arm.series.censored else "")
    if arm.series.censored:
        say(f"{arm.name!r} has no numbers at risk, so each censor mark counts as one patient; give --at-risk.")
        return "Guyot, censor marks"
    say(f"{arm.name!r} has no numbers at risk or censor marks, so nobody is censored before its end; give --at-risk.")
    return "Guyot, no censoring"


def _rows(chart: Chart, arm: Arm, table: RiskTable, say: Say) -> Rows:
    patients = reconstruct(arm.times, arm.survival, table, np.array(arm.series.censored or (), float))
    if patients.shortfall > max(MISMATCH * table[0][1], 1):
        say(f"The curve of {arm.name!r} leaves up to {patients.shortfall} fewer than its numbers at risk; check both.")
    fates = [(time, 1) for time in patients.events] + [(time, 0) for time in patients.censored]
    fates.sort(key=lambda fate: fate[0])
    x_axis = chart.x_axis_of(arm.series)
    shared = {
        "arm": arm.name, "method": _method(arm, table, say), "x_label": x_axis.label, "x_unit": x_axis.unit,
        "y_label": chart.axis_of(arm.series).label, "status": arm.series.status,
        "reasons": reasons_for(chart, arm.series),
    }  # fmt: skip
    return Rows({"time": [significant(time) for time, _ in fates], "event": [event for _, event in fates]}, shared)


def patient_rows(chart: Chart, shape: Shape, say: Say) -> Iterator[Rows]:
    """A caption's n is not used, as it may count one arm or all."""
    arms = _arms(chart, say)
    if not arms:
        return
    tables: list[RiskTable | None] = [
        [(max(time, 0.0), count) for time, count in arm.series.at_risk or ()] for arm in arms
    ]
    if shape.at_risk and len(shape.at_risk) == len(arms):
        tables = [*shape.at_risk]
    elif shape.at_risk:
        say(f"--at-risk is given for {len(shape.at_risk)} arms, and the chart has {len(arms)}, so it is not used.")
    sizes = given_sizes(shape.n, [[arm.name] for arm in arms], say)
    for arm, table, size in zip(arms, tables, sizes, strict=True):
        if known := _risk_table(arm, table, size, say):
            yield _rows(chart, arm, known, say)
