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
from vizextract.factcheck.check import check
from vizextract.factcheck.findings import Link, Verdict
from vizextract.factcheck.links import Links
from vizextract.factcheck.sources import Table, masked
from vizextract.inputs.documents import read_all

STDIN = "-"
_STYLES = {"supported": "green", "inconclusive": "yellow", "misleading": "red", "contradicted": "red"}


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


def run(chart: str, options: Options, table: Table | None, report: Path | None, **settings: Any) -> Verdict:
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise VizExtractError(f"--report writes a page, so its name must end in .html, unlike {report}")
    verdict = check(read_all(sys.stdin.buffer) if chart == STDIN else chart, table, options=options, **settings)
    verdict = replace(verdict, source=chart)
    if report:
        verdict.save_report(report)
    return verdict


def _links(links: tuple[Link, ...]) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for heading in Link.HEADINGS:
        grid.add_column(heading, overflow="fold")
    for link in links:
        grid.add_row(*map(plain, link.row))
    return grid


def print_verdict(verdict: Verdict) -> None:
    console = Console(markup=False, emoji=False, highlight=False)

    def say(*lines: str) -> None:
        for line in lines:
            console.print(plain(line), soft_wrap=True)

    console.print(plain(verdict.subject), style="bold", end=": ", soft_wrap=True)
    console.print(verdict.verdict, style=_STYLES[verdict.verdict])
    say(*(f" ! {finding.kind}: {finding.message}" for finding in verdict.findings))
    say(*(f" ? {reason}" for reason in verdict.reasons))
    if verdict.links:
        console.print(_links(verdict.links))
    for pair in verdict.correlations:
        say(f" {' and '.join(pair.series)}: rho {pair.drawn:+.2f} as drawn, {pair.source:+.2f} in the source")
    say(*(f" {note}" for note in verdict.notes))
