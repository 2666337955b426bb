"""The options of `vizextract infer`."""

import gc
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli import llm_options as llm
from vizextract.cli import options as shared
from vizextract.llm import defaults
from vizextract.relations import THRESHOLD


def infer(
    paths: shared.Paths,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a file, with every point.")] = False,
    output: shared.Output = None,
    table: shared.Table = None,
    step: shared.Step = None,
    error_bars: shared.ErrorBars = None,
    n: shared.Sizes = None,
    at_risk: shared.AtRisk = None,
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
    kind: shared.Kind = None,
    no_guides: shared.NoGuides = False,
    calibration: shared.Calibration = None,
    relations: shared.RelationsFile = None,
    threshold: shared.Threshold = THRESHOLD,
    ocr: shared.Ocr = shared.Engine.ppocr,
    language: shared.Language = None,
    models: shared.ModelsFolder = None,
    jobs: shared.Jobs = None,
    timeout: shared.Timeout = shared.TIMEOUT,
    reader: llm.Reader = llm.Mode.local,
    provider: llm.Provider = None,
    model: llm.Model = None,
    max_requests: llm.MaxRequests = defaults.MAX_REQUESTS,
    concurrency: llm.Concurrency = defaults.CONCURRENCY,
    request_timeout: llm.RequestTimeout = defaults.TIMEOUT,
    max_tokens: llm.MaxTokens = defaults.MAX_TOKENS,
    cache: llm.CacheFolder = None,
    no_cache: llm.NoCache = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Say what each stage decides, on standard error.")] = False,
) -> None:
    """Read the charts in images and PDFs; - is standard input. Exits with 1 if any file could not be read."""
    from vizextract.api import Options
    from vizextract.cli.reading import Outputs, infer_files
    from vizextract.logs import log_if_verbose
    from vizextract.option_text import parse_hints, parse_pages, parse_shape
    from vizextract.relations.report import Relations

    log_if_verbose(verbose)
    gc.freeze()  # or the collector walks all that was imported, now and again at exit
    with shared.one_line_errors():
        hints = parse_hints(region, area, x_range, y_range, series, calibration, kind, not no_guides)
        chosen_pages, own_relations = parse_pages(pages), Relations(relations, threshold)
        limits = dict(
            max_requests=max_requests, concurrency=concurrency, timeout=request_timeout, max_tokens=max_tokens
        )
        second = llm.llm_reader(reader, provider, model, cache=not no_cache and (cache or True), **limits)
        options = Options(ocr.value, language, models, chosen_pages, hints, own_relations, second)
        shape = parse_shape(table, step, error_bars, n, at_risk)
        outputs = Outputs(as_json, output, overlay, shape, kept=(calibration, relations))
        with second or nullcontext():
            succeeded = infer_files(paths, options, outputs, jobs, timeout)
    raise typer.Exit(0 if succeeded else 1)
