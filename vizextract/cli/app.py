"""The command and its options. Heavy imports wait until a subcommand runs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from vizextract.errors import VizExtractError

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


class Ocr(StrEnum):
    ppocr = "ppocr"
    tesseract = "tesseract"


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


@app.command()
def infer(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Images, or folders to search for them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a file, with every point.")] = False,
    overlay: Annotated[
        Path | None,
        typer.Option(help="Draw what was found over each image, into this folder; or, for one image, this .png file."),
    ] = None,
    ocr: Annotated[Ocr, typer.Option(help="The engine that reads words.")] = Ocr.ppocr,
    language: Annotated[str | None, typer.Option(help="Tesseract's language code, such as rus or eng+ell.")] = None,
    models: Annotated[
        Path | None, typer.Option(help="A folder of networks to use instead of the shipped ones.")
    ] = None,
) -> None:
    """Read the charts in images. Exits with 1 if any file could not be read."""
    from vizextract.api import ocr_engine
    from vizextract.cli.infer import infer_files
    from vizextract.cli.terminal import complain
    from vizextract.networks import Models

    try:
        succeeded = infer_files(paths, Models(models), ocr_engine(ocr, language), as_json, overlay)
    except VizExtractError as error:
        complain(str(error))
        raise typer.Exit(2) from None
    raise typer.Exit(0 if succeeded else 1)
