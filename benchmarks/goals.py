"""The measures of speed that have a goal."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks import samples
from benchmarks.measure import command, median_seconds, run, seconds_of, succeeded
from vizextract import extract

MOST_MEDIAN, MOST_COMMAND, MOST_HELP = 0.3, 1.0, 0.2  # seconds
MOST_MEGABYTES = 350
MOST_SLOW, MOST_GROWTH, LEAST_LEAD = 5, 10, 50  # times the median, the smaller input's cost, and DePlot's speed
SAMPLE = 15  # charts that DePlot reads


class Measure(NamedTuple):
    name: str
    result: str
    goal: str
    met: bool


def _reading(file: str) -> float:
    return seconds_of(partial(extract, file))


def charts(files: list[str]) -> Iterator[Measure]:
    middle, slow = np.percentile([_reading(file) for file in files], [50, 99])
    name = f"Median CPU time of {len(files)} charts, once loaded"
    yield Measure(name, f"{middle:.2f} s", f"at most {MOST_MEDIAN} s", middle <= MOST_MEDIAN)
    result = f"{slow:.2f} s, {slow / middle:.1f} times the median"
    yield Measure("Their 99th percentile", result, f"at most {MOST_SLOW} times", slow <= MOST_SLOW * middle)


def spread(files: list[str], count: int) -> list[str]:
    """The middle one of each of so many equal parts."""
    count = min(count, len(files))
    return [files[(2 * part + 1) * len(files) // (2 * count)] for part in range(count)]


def deplot(files: list[str]) -> Iterator[Measure]:
    sample = spread(files, SAMPLE)
    peer = succeeded(run("benchmarks.deplot", *sample))
    theirs, ours = (
        median(json.loads(line)["seconds"] for line in peer.output.splitlines()),
        median(map(_reading, sample)),
    )
    name = f"Median CPU time against DePlot's, on {len(sample)} of the charts"
    result = f"1/{theirs / ours:.0f}: {ours:.2f} s against {theirs:.1f} s, for which it needs {peer.megabytes:,.0f} MB"
    yield Measure(name, result, f"at most 1/{LEAST_LEAD}", theirs >= LEAST_LEAD * ours)


def start_up() -> Iterator[Measure]:
    whole, usage = command("infer", samples.EXAMPLE), command("--help")
    met = whole.seconds <= MOST_COMMAND and whole.megabytes <= MOST_MEGABYTES
    yield Measure("The whole command on the example", str(whole), f"{MOST_COMMAND} s and {MOST_MEGABYTES} MB", met)
    yield Measure("`vizextract --help`", f"{usage.seconds:.2f} s", f"{MOST_HELP} s", usage.seconds <= MOST_HELP)


def growth(scratch: Path) -> Iterator[Measure]:
    """Time is that once loaded, since start-up would hide its growth."""
    for what, makers in samples.TENFOLD.items():
        paths = [make(scratch) for make in makers]
        costs = [(median_seconds(partial(extract, path)), command("infer", path).megabytes) for path in paths]
        time, memory = np.divide(costs[1], costs[0])
        result = f"{time:.1f} times the time, {memory:.1f} times the memory"
        yield Measure(f"Ten times the {what}", result, f"at most {MOST_GROWTH} times", max(time, memory) <= MOST_GROWTH)
