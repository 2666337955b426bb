"""The options of `vizextract index`."""

from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli import options as shared
from vizextract.relations import THRESHOLD

CATALOG = Path("charts.db")


def index(
    paths: shared.Paths,
    db: Annotated[Path, typer.Option(help="The catalog, a SQLite file. It is made if it is not there.")] = CATALOG,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster. Needs the extra dask.")
    ] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Read again every file that had an error.")] = False,
    relations: shared.RelationsFile = None,
    threshold: shared.Threshold = THRESHOLD,
    ocr: shared.Ocr = shared.Engine.ppocr,
    language: shared.Language = None,
    models: shared.ModelsFolder = None,
    jobs: shared.Jobs = None,
    timeout: shared.Timeout = shared.TIMEOUT,
) -> None:
    """Read images and PDFs into a searchable catalog, skipping what is unchanged. Exits with 1 if any has an error."""
    from vizextract.api import Options
    from vizextract.cli.index_run import run
    from vizextract.relations.report import Relations

    with shared.one_line_errors():
        own = Relations(relations and relations.absolute(), threshold)
        options = Options(ocr.value, language, models and models.absolute(), relations=own)
        succeeded = run(paths, db, options, scheduler, jobs, timeout, retry)
    raise typer.Exit(0 if succeeded else 1)
