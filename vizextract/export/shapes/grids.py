"""Series on one grid of x. Places and heights are on their axes' straight form: logarithms on a log axis, or days."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array

MOST_ROWS = 1_000_000  # of one chart's grid
FEWEST_STEPS, MOST_STEPS = 500, 50_000  # across a chart, of an even grid that the user did not choose
FINE_SPACING = 10  # the percentile of the gaps between vertices that an even grid resolves
SAME_PLACE = 1.5  # pixels within which points of different series share a row
LEAST_TURN = 0.01  # of a curve's width, by which it must run back for a new branch to begin


@dataclass(frozen=True)
class Curve:
    """`joined` says that the chart draws values between the points. `log` is of the heights, here as printed."""

    name: str
    places: Array
    values: Array
    joined: bool
    log: bool

    def sorted(self) -> "Curve":
        order = np.argsort(self.places, kind="stable")
        return replace(self, places=self.places[order], values=self.values[order])

    def at(self, grid: Array, reach: float) -> Array:
        """Straight between the points, as drawn; at a step, the value after it. NaN further than `reach` outside."""
        logarithmic = self.log and bool((self.values > 0).all())
        heights = np.log10(self.values) if logarithmic else self.values
        found = np.interp(grid, self.places, heights)
        found[(grid < self.places[0] - reach) | (grid > self.places[-1] + reach)] = np.nan
        return np.asarray(10**found if logarithmic else found)


def branches(curve: Curve, pixel: float) -> list[Curve]:
    """A line that turns back, such as a voltammogram, as parts that each run from left to right."""
    places, least = curve.places.tolist(), max(LEAST_TURN * np.ptp(curve.places), 2 * pixel)
    turns, direction, furthest = [0], 0, 0
    for index, place in enumerate(places):
        moved = place - places[furthest]
        if not direction and abs(moved) > least:
            direction, furthest = (1 if moved > 0 else -1), index
        elif direction and moved * direction >= 0:
            furthest = index
        elif direction and abs(moved) > least:
            turns.append(furthest)
            direction, furthest = -direction, index
    parts = []
    for number, (start, end) in enumerate(zip(turns, [*turns[1:], len(places) - 1], strict=True), 1):
        order = np.arange(start, end + 1)[:: 1 if places[end] >= places[start] else -1]
        name = curve.name if len(turns) == 1 else f"{curve.name} (branch {number})"
        parts.append(replace(curve, name=name, places=curve.places[order], values=curve.values[order]).sorted())
    return parts


def round_step(curves: list[Curve], pixel: float) -> float:
    """1, 2 or 5 times a power of ten, and fine enough for the curves' sharpest peaks."""
    span = float(np.ptp(np.concatenate([curve.places for curve in curves])))
    gaps = np.concatenate([np.diff(curve.places) for curve in curves])
    finest = max(float(np.percentile(gaps[gaps > 0], FINE_SPACING)), pixel) * (1 + 1e-6)
    wanted = max(min(finest, span / FEWEST_STEPS), span / MOST_STEPS)
    decade = 10.0 ** math.floor(math.log10(wanted))
    return max(digit * decade for digit in (1, 2, 5) if digit == 1 or digit * decade <= wanted)


def even_grid(curves: list[Curve], step: float, reach: float) -> Array:
    """The multiples of `step` that some curve reaches."""
    low, high = min(float(c.places[0]) for c in curves) - reach, max(float(c.places[-1]) for c in curves) + reach
    if not (high - low) / step <= MOST_ROWS or not math.isfinite(high / step):
        raise VizExtractError(f"a step of {step:g} would give a chart more than {MOST_ROWS:,} rows")
    return (math.ceil(low / step) + np.arange(math.floor(high / step) - math.ceil(low / step) + 1, dtype=float)) * step


def merged_grid(curves: list[Curve], pixel: float) -> tuple[Array, list[Array]]:
    """A row wherever some curve has a point, and each curve's values there. Only joined curves are interpolated."""
    points = [(x, number, y) for number, c in enumerate(curves) for x, y in zip(c.places, c.values, strict=True)]
    points.sort(key=lambda point: point[0])
    rows: list[dict[int, tuple[float, float]]] = []
    first = 0  # of the rows that are still near enough to take a point
    starts: list[float] = []
    latest = [-1] * len(curves)  # the row of each curve's last point
    for place, number, value in points:
        while first < len(rows) and place - starts[first] > SAME_PLACE * pixel:
            first += 1
        is_step = curves[number].joined and latest[number] >= 0 and rows[latest[number]][number][0] == place
        row = latest[number] if is_step else max(first, latest[number] + 1)
        if row == len(rows):
            rows.append({})
            starts.append(place)
        rows[row][number], latest[number] = (place, value), row
    grid = np.maximum.accumulate([sorted(x for x, _ in row.values())[(len(row) - 1) // 2] for row in rows])
    columns = [curve.at(grid, 0) if curve.joined else np.full(len(grid), np.nan) for curve in curves]
    for index, cells in enumerate(rows):
        for number, (_, value) in cells.items():
            columns[number][index] = value
    return grid, columns
