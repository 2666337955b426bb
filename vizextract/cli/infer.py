"""The options of `vizextract infer`."""

from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli import options as shared


def infer(
    paths: shared.Paths,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a file, with every point.")] = False,
    output: shared.Output = None,
    overlay: Annotated[
        Path | None,
        typer.Option(help="Draw what was found over each image, into this folder; or, for one image, this .png file."),
    ] = None,
    pages: shared.Pages = None,
    region: shared.Region = None,
    area: shared.Area = None,
    x_range: shared.XRange = None,
    y_range: shared.YRange = None,
    series: shared.Count = None,
    calibration: shared.Calibration = None,
    relations: shared.RelationsFile = None,
    threshold: shared.Threshold = 0.4,
    ocr: shared.Ocr = shared.Engine.ppocr,
    language: shared.Language = None,
    models: shared.ModelsFolder = None,
    jobs: shared.Jobs = None,
    timeout: shared.Timeout = shared.TIMEOUT,
) -> None:
    """Read the charts in images and PDFs; - is standard input. Exits with 1 if any file could not be read."""
    from vizextract.api import Options
    from vizextract.cli.reading import Outputs, infer_files
    from vizextract.relations.report import Relations

    with shared.one_line_errors():
        hints = shared.parse_hints(region, area, x_range, y_range, series, calibration)
        options = Options(
            ocr.value, language, models, shared.parse_pages(pages), hints, Relations(relations, threshold)
        )
        outputs = Outputs(as_json, output, overlay, kept=(calibration, relations))
        succeeded = infer_files(paths, options, outputs, jobs, timeout)
    raise typer.Exit(0 if succeeded else 1)
