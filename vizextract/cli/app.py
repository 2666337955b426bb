"""The command. Each subcommand has a module, whose heavy imports wait until it runs."""

import os
from typing import Annotated

import typer

from vizextract.cli.check import check
from vizextract.cli.convert import convert
from vizextract.cli.evaluate import evaluate
from vizextract.cli.index import index
from vizextract.cli.infer import infer
from vizextract.cli.mcp import mcp
from vizextract.cli.query import query
from vizextract.cli.serve import serve

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("vizextract"))
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Read the title, axes, series and data points of charts."""
    # Before NumPy and OpenCV load it. Its threads take longer to start than they save on arrays this small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


for command in (infer, check, convert, index, query, serve, mcp, evaluate):
    app.command()(command)
