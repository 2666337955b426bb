"""The options of `vizextract mcp`."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli import options as shared
from vizextract.errors import VizExtractError
from vizextract.relations import THRESHOLD


def mcp(
    folders: Annotated[list[Path], typer.Argument(help="The only folders in which the assistant may read and write.")],
    relations: shared.RelationsFile = None,
    threshold: shared.Threshold = THRESHOLD,
    ocr: shared.Ocr = shared.Engine.ppocr,
    language: shared.Language = None,
    models: shared.ModelsFolder = None,
    timeout: Annotated[float, typer.Option(min=0.1, max=1e6, help="Seconds for one file.")] = shared.TIMEOUT,
) -> None:
    """Let an assistant read, correct, check and export charts, over the Model Context Protocol."""
    with shared.one_line_errors(), suppress(KeyboardInterrupt):
        if not find_spec("mcp"):
            raise VizExtractError('mcp needs the extra mcp: pip install ".[mcp]" in the folder of vizextract')
        from vizextract.api import Options
        from vizextract.mcp.folders import Folders
        from vizextract.mcp.server import run
        from vizextract.relations.report import Relations

        options = Options(ocr.value, language, models, relations=Relations(relations, threshold))
        run(Folders(folders), options, timeout)
