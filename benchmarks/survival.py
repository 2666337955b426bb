"""How near the hazard ratio of reconstructed patients is to that of the simulated trial which a chart shows.

python -m benchmarks.survival           from the exact curves
python -m benchmarks.survival --read    from pictures of them, through the reader
"""

import argparse
import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from benchmarks.measure import print_head, print_row
from vizextract import Axis, Chart, Result, Series, extract
from vizextract.export.shapes.shape import Shape
from vizextract.export.tables import Table
from vizextract.geometry import Array, Box
from vizextract.model.chart import Layout

CHARTS = 50
NAMES = ("Control", "Treatment")
PALETTES = (("#d62728", "#1f77b4"), ("#000000", "#e69f00"), ("#0072b2", "#009e73"), ("#7f7f7f", "#b2182b"))


class Arm(NamedTuple):
    times: Array
    events: Array

    def curve(self) -> Array:
        """The corners of its Kaplan-Meier curve."""
        corners, survival = [(0.0, 1.0)], 1.0
        for time, deaths in zip(*np.unique(self.times[self.events], return_counts=True), strict=True):
            corners.append((time, survival))
            survival *= 1 - deaths / (self.times >= time).sum()
            corners.append((time, survival))
        return np.array([*corners, (self.times.max(), survival)])

    def at_risk(self, times: Array) -> tuple[tuple[float, int], ...]:
        return tuple((float(time), int((self.times >= time).sum())) for time in times)


class Trial(NamedTuple):
    arms: tuple[Arm, Arm]
    ticks: Array


def simulated(seed: int) -> Trial:
    """Two arms of 100 to 400, with Weibull times to the event, staggered entry and some drop-out."""
    chance = np.random.default_rng(seed)
    length, size = chance.choice([24, 36, 60, 120]), chance.integers(100, 401)
    shape, scale, ratio = chance.uniform(0.8, 1.6), length * chance.uniform(0.35, 1.2), chance.uniform(0.45, 1.1)
    first_exit, drop_out = chance.uniform(0.3, 0.9), length * chance.uniform(2, 10)

    def arm(hazard: float) -> Arm:
        deaths = scale * (chance.exponential(size=size) / hazard) ** (1 / shape)
        exits = np.minimum(length * chance.uniform(first_exit, 1, size), chance.exponential(drop_out, size))
        return Arm(np.minimum(deaths, exits), deaths <= exits)

    return Trial((arm(1), arm(ratio)), np.linspace(0, length, chance.choice([5, 7])))


def hazard_ratio(control: Arm, treated: Arm) -> float:
    """Cox's estimate, with Efron's handling of ties as R has it."""
    times = np.unique(np.concatenate([arm.times[arm.events] for arm in (control, treated)]))
    risk = np.array([(arm.times >= times[:, None]).sum(axis=1) for arm in (control, treated)])
    deaths = np.array([(arm.times[arm.events] == times[:, None]).sum(axis=1) for arm in (control, treated)])
    tied = deaths.sum(axis=0)
    shares = np.concatenate([np.arange(count) / count for count in tied])
    others, ours = np.repeat(risk, tied, axis=1) - shares * np.repeat(deaths, tied, axis=1)
    log_ratio = 0.0
    for _ in range(20):
        chances = ours * np.exp(log_ratio) / (others + ours * np.exp(log_ratio))
        log_ratio += (deaths[1].sum() - chances.sum()) / (chances * (1 - chances)).sum()
    return float(np.exp(log_ratio))


def exact_chart(trial: Trial) -> Chart:
    box, series = Box(0, 0, 600, 400), []
    for name, arm in zip(NAMES, trial.arms, strict=True):
        points = tuple((x, y) for x, y in arm.curve().tolist())
        one = Series(name, "line", "#000000", "decreasing", -1.0, 1.0, points, np.empty((0, 2)), "verified")
        marks = tuple(np.sort(arm.times[~arm.events]).tolist())
        series.append(replace(one, censored=marks, at_risk=arm.at_risk(trial.ticks)))
    axes = Axis("Months", "linear"), Axis("Survival", "linear")
    return Chart(None, *axes, tuple(series), "verified", (), box, Layout(box, 1.0, box))


def picture(trial: Trial, seed: int, form: str = "png") -> bytes:
    """As a journal prints it: steps, the numbers at risk below, and censor marks in two charts of three."""
    chance = np.random.default_rng([seed, 1])
    figure = Figure((chance.uniform(5.5, 7.5), chance.uniform(4.4, 5.4)))
    axes, top, width = figure.add_axes((0.2, 0.3, 0.75, 0.64)), chance.choice([1, 100]), chance.uniform(1, 1.8)
    for row, (name, arm, color) in enumerate(zip(NAMES, trial.arms, PALETTES[seed % len(PALETTES)], strict=True)):
        x, y = arm.curve().T
        axes.plot(x, y * top, color=color, label=name, linewidth=width)
        if seed % 3:
            marks = arm.times[~arm.events]
            axes.plot(marks, np.interp(marks, x, y) * top, "|+"[seed % 2], color=color, markersize=6)
        height = -0.29 - 0.07 * row
        axes.text(-0.07, height, name, ha="right", transform=axes.transAxes)
        for time, count in arm.at_risk(trial.ticks):
            axes.text(time, height, str(count), ha="center", transform=axes.get_xaxis_transform())
    axes.text(-0.24, -0.22, "No. at risk", weight="bold", transform=axes.transAxes)
    label = "Overall survival (%)" if top == 100 else "Survival probability"
    axes.set(xticks=trial.ticks, xlim=(0, trial.ticks[-1]), ylim=(0, 1.04 * top), xlabel="Time (months)", ylabel=label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper right")
    figure.savefig(file := io.BytesIO(), format=form, dpi=chance.choice([100, 150, 200]))
    return file.getvalue()


def error_of(trial: Trial, result: Result, **facts: Any) -> float:
    """As a share of the true hazard ratio; infinite where the table lacks an arm."""
    table = Table([result], Shape("patients", **facts)).frame()
    found = [table[table["arm"] == name] for name in NAMES]
    if not all(len(rows) and rows["event"].any() for rows in found):
        return np.inf
    arms = [Arm(rows["time"].to_numpy(float), rows["event"].to_numpy(bool)) for rows in found]
    return abs(hazard_ratio(*arms) / hazard_ratio(*trial.arms) - 1)


def exact_error(trial: Trial, **left_out: Any) -> float:
    chart = exact_chart(trial)
    chart = replace(chart, series=tuple(replace(one, **left_out) for one in chart.series))
    return error_of(trial, Result(None, (chart,)), n=len(trial.arms[0].times))


def _print_errors(name: str, errors: list[float]) -> None:
    shares = np.quantile(errors, [0.5, 0.9, 1], method="higher")
    print_row(name, int(np.isfinite(errors).sum()), *(f"{share:.1%}" if share < np.inf else "none" for share in shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--read", action="store_true", help="draw each chart and read its picture")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first trial")
    options = parser.parse_args()
    trials = {seed: simulated(seed) for seed in range(options.first, options.first + CHARTS)}
    cases: dict[str, Callable[[int, Trial], float]] = {
        "Exact curves, numbers at risk and censor marks": lambda _, trial: exact_error(trial),
        "Exact curves and numbers at risk": lambda _, trial: exact_error(trial, censored=None),
        "Exact curves and censor marks": lambda _, trial: exact_error(trial, at_risk=None),
        "Exact curves and n alone": lambda _, trial: exact_error(trial, at_risk=None, censored=None),
    }
    if options.read:
        results = {seed: extract(picture(trial, seed)) for seed, trial in trials.items()}
        cases["Vector PDFs, with nothing given"] = lambda seed, trial: error_of(
            trial, extract(picture(trial, seed, "pdf"))
        )
        cases["Pictures, with nothing given"] = lambda seed, trial: error_of(trial, results[seed])
        cases["Pictures, with `--at-risk`"] = lambda seed, trial: error_of(
            trial, results[seed], at_risk=[arm.at_risk(trial.ticks) for arm in trial.arms]
        )
    print_head(["From", f"Tables, of {CHARTS}", "Median error", "90th percentile", "Worst"])
    for name, error in cases.items():
        _print_errors(name, [error(seed, trial) for seed, trial in trials.items()])


if __name__ == "__main__":
    main()
