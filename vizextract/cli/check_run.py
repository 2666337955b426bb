"""What `vizextract check` does: reads its options, runs the check and prints the verdict."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from vizextract.api import Options
from vizextract.cli.messages import plain
from vizextract.errors import VizExtractError
from vizextract.factcheck.check import check_all
from vizextract.factcheck.explanation import NAMES
from vizextract.factcheck.findings import Difference, Link
from vizextract.factcheck.links import Links
from vizextract.factcheck.sources import Table, masked
from vizextract.factcheck.verdict import Verdict, save_report
from vizextract.inputs.documents import read_all

STDIN = "-"
MOST_PRINTED = 50  # differences
_STYLES = {
    "supported": "green",
    "no_findings": "bold",
    "inconclusive": "yellow",
    "misleading": "red",
    "contradicted": "red",
}


@contextmanager
def faults_as_errors() -> Iterator[None]:
    """Python ends a crash with the code 1, which here would say that the chart is not supported."""
    try:
        yield
    except VizExtractError:
        raise
    except Exception as error:
        raise VizExtractError(f"the check failed with {type(error).__name__}: {masked(str(error))}") from error


def parse_table(source: str | None, **settings: Any) -> Table | None:
    if source is None and (given := [name for name, value in settings.items() if value is not None]):
        raise VizExtractError(f"--{given[0]} needs a source after the chart")
    if source == STDIN:
        return Table(read_all(sys.stdin.buffer), "standard input", **settings)
    return None if source is None else Table(source, **settings)


def parse_links(pairs: list[str] | None, **settings: Any) -> Links:
    series = {}
    for pair in pairs or ():
        name, _, target = (part.strip() for part in pair.rpartition("="))
        if not name or not target:
            raise VizExtractError(f"--link takes SERIES=NAME, such as 'United States=USA', not {pair!r}")
        series[name] = target
    return Links(series=series, **settings)


def run(chart: str, options: Options, table: Table | None, report: Path | None, **settings: Any) -> list[Verdict]:
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise VizExtractError(f"--report writes a page, so its name must end in .html, unlike {report}")
    verdicts = check_all(read_all(sys.stdin.buffer) if chart == STDIN else chart, table, options=options, **settings)
    verdicts = [replace(verdict, source=chart) for verdict in verdicts]
    if report:
        save_report(verdicts, report)
    return verdicts


def _grid(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for heading in headings:
        grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*map(plain, row))
    return grid


def print_verdict(verdict: Verdict) -> None:
    console = Console(markup=False, emoji=False, highlight=False)

    def say(*lines: str) -> None:
        for line in lines:
            console.print(plain(line), soft_wrap=True)

    console.print(plain(verdict.subject), style="bold", end=": ", soft_wrap=True)
    console.print(NAMES[verdict.verdict].lower(), style=_STYLES[verdict.verdict])
    say(f" {verdict.summary}")
    say(*(f" ! {finding.heading}. {finding.message}" for finding in verdict.findings))
    say(*(f" ? {reason}" for reason in verdict.reasons))
    if verdict.differences:
        console.print(_grid(Difference.HEADINGS, [one.row for one in verdict.differences[:MOST_PRINTED]]))
    if (more := len(verdict.differences) - MOST_PRINTED) > 0:
        say(f" {more:,} more differ; --json lists them all.")
    if verdict.links:
        console.print(_grid(Link.HEADINGS, [link.row for link in verdict.links]))
    for pair in verdict.correlations:
        both = " and ".join(pair.series)
        say(f" {both}: rank correlation {pair.drawn:+.2f} as drawn, {pair.source:+.2f} in the source")
    say(*(f" {note}" for note in (*verdict.notes, verdict.reliability)))
