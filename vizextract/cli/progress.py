"""The progress bar and closing summary of a command that reads many files. Both go to standard error."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from vizextract.model.result import Result


@contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each file. Only a terminal shows the bar."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


class Tally:
    def __init__(self) -> None:
        self.files, self.failed, self._began = 0, 0, monotonic()
        self.unchanged, self.failed_earlier = 0, 0
        self.charts: Counter[str] = Counter()

    def add(self, result: Result) -> None:
        self.files, self.failed = self.files + 1, self.failed + bool(result.error)
        self.charts.update(chart.status for chart in result.charts)

    def skip(self, error: str | None) -> None:
        self.unchanged, self.failed_earlier = self.unchanged + 1, self.failed_earlier + bool(error)

    def __str__(self) -> str:
        statuses = ", ".join(f"{self.charts[status]} {status}" for status in ("verified", "review", "uncalibrated"))
        files = f"{self.files} file{'' if self.files == 1 else 's'} read in {monotonic() - self._began:.1f} s"
        summary = f"{files}, {self.failed} with errors; charts: {statuses}"
        if self.unchanged:
            summary += f"; {self.unchanged} unchanged"
        if self.failed_earlier:
            summary += f", {self.failed_earlier} with errors"
        return summary
