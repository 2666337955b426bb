"""The options of `vizextract serve`."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli import options as shared
from vizextract.errors import VizExtractError
from vizextract.relations import THRESHOLD

PORT = 8765
MOST_JOBS = 4  # by default, since one person waits for them


def serve(
    db: Annotated[
        Path | None, typer.Option(help="A catalog whose doubtful charts to step through and correct.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1; 0 takes a free one.")] = PORT,
    browse: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
    relations: shared.RelationsFile = None,
    threshold: shared.Threshold = THRESHOLD,
    ocr: shared.Ocr = shared.Engine.ppocr,
    language: shared.Language = None,
    models: shared.ModelsFolder = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Files read at once. By default, the cores, up to 4.")] = None,
    timeout: Annotated[float, typer.Option(min=0.1, max=1e6, help="Seconds for one file.")] = shared.TIMEOUT,
) -> None:
    """Review and correct charts in the browser."""
    with shared.one_line_errors(), suppress(KeyboardInterrupt):
        if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
            raise VizExtractError('serve needs the extra web: pip install ".[web]" in the folder of vizextract')
        from vizextract.api import Options
        from vizextract.batch.workers import cores
        from vizextract.relations.report import Relations
        from vizextract.web.server import run

        options = Options(ocr.value, language, models, relations=Relations(relations, threshold))
        run(options, db, port, jobs or min(cores(), MOST_JOBS), timeout, browse)
