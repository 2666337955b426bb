"""What a call or a command costs."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

REPEATS = 3  # of which the median counts


class Run(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    megabytes: float
    code: int
    output: str
    messages: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s and {self.megabytes:.0f} MB"


def run(module: str, *arguments: str | Path, most_bytes: int | None = None) -> Run:
    """One run of `python -m module`, perhaps with a cap on its address space."""
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (most_bytes, most_bytes)) if most_bytes else None
    line = [sys.executable, Path(__file__).with_name("watch.py"), sys.executable, "-m", module, *arguments]
    return Run(*json.loads(subprocess.check_output(list(map(str, line)), preexec_fn=cap)))


def succeeded(one: Run) -> Run:
    if one.code:
        sys.exit(f"a timed command ended with {one.code}:\n{one.messages}")
    return one


def command(*arguments: str | Path) -> Run:
    """The median run of a `vizextract` command, which must succeed."""
    return sorted(succeeded(run("vizextract", *arguments)) for _ in range(REPEATS))[REPEATS // 2]


def seconds_of(call: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """By default, CPU seconds of all this process' threads."""
    began = clock()
    call()
    return clock() - began


def median_seconds(call: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    return median(seconds_of(call, clock) for _ in range(REPEATS))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(headings: Sequence[str]) -> None:
    """Begins a Markdown table."""
    print()
    print_row(*headings)
    print_row(*["---"] * len(headings))
