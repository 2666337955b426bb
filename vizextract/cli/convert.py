"""`vizextract convert`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vizextract.cli import options as shared
from vizextract.cli.messages import complain

if TYPE_CHECKING:
    from vizextract.model.result import Result


def _loaded(files: list[Path]) -> Iterator["Result"]:
    from vizextract.export.files import load

    for file in files:
        for result in load(file):
            if result.error:
                complain(f"{result.source or file}: {result.error}")
            yield result


def convert(
    files: Annotated[list[Path], typer.Argument(help="Saved .json or .jsonl results, or WebPlotDigitizer projects.")],
    output: shared.Output = None,
    table: shared.Table = None,
    step: shared.Step = None,
    error_bars: shared.ErrorBars = None,
    n: shared.Sizes = None,
    at_risk: shared.AtRisk = None,
) -> None:
    """Write saved results, or WebPlotDigitizer projects, in another format. Without -o or --table, print JSON."""
    from vizextract.cli.writing import write_results
    from vizextract.option_text import parse_shape

    with shared.one_line_errors():
        shape = parse_shape(table, step, error_bars, n, at_risk)
        if not (output or shape):
            for result in _loaded(files):
                print(result.to_json())
        elif not write_results(_loaded(files), output, shape, files):
            raise typer.Exit(1)
