"""python -m benchmarks.tables: times each shape of table, from saved results, through Python, HTTP and the command."""

import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx
import numpy as np

from benchmarks.measure import command, median_seconds, print_head, print_row
from benchmarks.serving import served
from benchmarks.survival import Arm, Trial, exact_chart
from vizextract import Axis, Chart, MissingDataWarning, Result, Series, save
from vizextract.geometry import Box
from vizextract.model.chart import Layout

BOX = Box(0, 0, 600, 400)
NUMBERS = Axis("Level (m)", "linear", "m")


def _series(name: str, mark: Any, points: Any, **more: Any) -> Series:
    return Series(name, mark, "#000000", "neutral", 0.0, 1.0, tuple(points), np.empty((0, 2)), "verified", **more)


def _results(*series: Series, x_axis: Axis = NUMBERS, charts: int = 1, papers: int = 1) -> list[Result]:
    chart = Chart("A chart", x_axis, NUMBERS, series, "verified", (), BOX, Layout(BOX, 1.0, BOX))
    panels = tuple(replace(chart, error_bars="95% CI", sample_size="8") for _ in range(charts))
    return [Result(f"paper-{number}.pdf", panels) for number in range(papers)]


def spectra(points: int, traces: int = 3) -> list[Result]:
    places = np.sort(np.random.default_rng(0).uniform(200, 4000, (traces, points)).round(3))
    lines = [zip(x.tolist(), np.sin(x / 9).round(4).tolist(), strict=True) for x in places]
    return _results(*(_series(f"Trace {number}", "line", line) for number, line in enumerate(lines)))


def heat_map(side: int) -> list[Result]:
    z = np.random.default_rng(0).random(side * side).round(4).tolist()
    cells = [(float(x), float(y)) for y in range(side) for x in range(side)]
    return _results(_series("Map", "cell", cells, z=tuple(z)))


def bars(charts: int, papers: int) -> list[Result]:
    points, errors = [(f"Group {n}", 10.0 + n) for n in range(4)], tuple((9.0 + n, 11.0 + n) for n in range(4))
    series = (_series(name, "bar", points, y_errors=errors) for name in ("Control", "Treated"))
    return _results(*series, x_axis=Axis(None, "category"), charts=charts, papers=papers)


def trial(size: int) -> list[Result]:
    deaths, exits = np.random.default_rng(0).exponential(30, (2, 2, size)).round(2).clip(max=60)
    control, treated = (Arm(np.minimum(own, other), own < other) for own, other in zip(deaths, exits, strict=True))
    return [Result("trial.pdf", (exact_chart(Trial((control, treated), np.arange(0, 61, 12))),))]


class Case(NamedTuple):
    name: str
    make: Callable[[], list[Result]]
    table: str
    form: str = "csv"


CASES = [
    Case("3 spectra of 200 points", partial(spectra, 200), "wide"),
    Case("3 spectra of 20,000 points", partial(spectra, 20_000), "wide"),
    Case("3 spectra of 20,000 points", partial(spectra, 20_000), "wide", "xlsx"),
    Case("A heat map of 500 by 500", partial(heat_map, 500), "wide"),
    Case("A heat map of 500 by 500", partial(heat_map, 500), "tidy"),
    Case("One bar chart", partial(bars, 1, 1), "groups"),
    Case("100 papers of 12 bar charts", partial(bars, 12, 100), "groups"),
    Case("100 papers of 12 bar charts", partial(bars, 12, 100), "groups", "xlsx"),
    Case("100 papers of 12 bar charts", partial(bars, 12, 100), "wide", "xlsx"),
    Case("2 arms of 100 patients", partial(trial, 100), "patients"),
    Case("2 arms of 20,000 patients", partial(trial, 20_000), "patients"),
]


def _costs(case: Case, client: httpx.Client, scratch: Path) -> list[str]:
    results, saved, output = case.make(), scratch / "results.json", scratch / f"table.{case.form}"
    save(results, saved)

    def post() -> None:
        parts = {"result": (saved.name, saved.read_bytes())}
        client.post(f"export/{case.form}", files=parts, data={"table": case.table}).raise_for_status()

    inside, over_http = (
        median_seconds(partial(save, results, output, case.table)),
        median_seconds(post, time.perf_counter),
    )
    whole = command("convert", saved, "--table", case.table, "-o", output)
    return [f"{inside:.3f}", f"{over_http:.3f}", f"{whole.seconds:.2f}", f"{whole.megabytes:.0f}"]


def main() -> None:
    warnings.simplefilter("ignore", MissingDataWarning)
    print_head(["Saved result", "Table", "Python, CPU s", "HTTP, s", "Command, s", "Command, MB"])
    with (
        TemporaryDirectory() as scratch,
        served() as (address, _),
        httpx.Client(base_url=f"{address}api/", timeout=600, trust_env=False) as client,
    ):
        for case in CASES:
            print_row(case.name, f"{case.table}, {case.form}", *_costs(case, client, Path(scratch)))


if __name__ == "__main__":
    main()
