"""The options of `vizextract query`."""

from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli import options as shared
from vizextract.cli.index import CATALOG

LISTED = 50  # charts or pairs that are printed as text, unless --limit says otherwise


def query(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="In title, caption, axes or legend; ozo* is a prefix."),
    ] = None,
    db: Annotated[Path, typer.Option(help="The catalog.")] = CATALOG,
    title: Annotated[str, typer.Option(metavar="WORDS", help="In the title.")] = "",
    caption: Annotated[str, typer.Option(metavar="WORDS", help="In the caption.")] = "",
    series: Annotated[str, typer.Option(metavar="WORDS", help="In a series' name.")] = "",
    x: Annotated[str, typer.Option("--x", metavar="WORDS", help="In the x label; time also finds dates.")] = "",
    y: Annotated[str, typer.Option("--y", metavar="WORDS", help="In the label of that series' y axis.")] = "",
    relation: Annotated[
        str, typer.Option(help="Of that series: increasing, decreasing, neutral, or a function's NAME[=VALUE].")
    ] = "",
    status: Annotated[str, typer.Option(help="Of the chart: verified, review or uncalibrated.")] = "",
    opposites: Annotated[
        bool, typer.Option("--opposites", help="List pairs of charts of the same quantities with opposite trends.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of charts.")] = False,
    sql: Annotated[str | None, typer.Option(help="Run this SQL instead. It may only read.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**12, help=f"At most so many. A list in text stops at {LISTED}.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a file, pair or row.")] = False,
    output: shared.Output = None,
    table: shared.Table = None,
    step: shared.Step = None,
    error_bars: shared.ErrorBars = None,
    n: shared.Sizes = None,
    at_risk: shared.AtRisk = None,
) -> None:
    """Find charts in a catalog by their words, relations and status."""
    from vizextract.catalog.search import Search
    from vizextract.cli.query_run import Request, run

    search = Search(" ".join(words or ()), title, caption, series, x, y, relation, status)
    if not (as_json or output or sql or table):
        limit = limit or LISTED
    with shared.one_line_errors():
        shape = None
        if table or step or error_bars or n or at_risk:
            from vizextract.option_text import parse_shape

            shape = parse_shape(table, step, error_bars, n, at_risk)
        if not run(db, Request(search, opposites, count, sql, limit, as_json, output, shape)):
            raise typer.Exit(1)
