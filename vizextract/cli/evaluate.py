"""The options of `vizextract evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli import options as shared
from vizextract.cli.messages import complain
from vizextract.errors import VizExtractError


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Images, each with a truth file NAME.json beside it.")],
    results: Annotated[
        Path | None, typer.Option(help="Score these saved .jsonl or .json results; read nothing.")
    ] = None,
    by_tag: Annotated[bool, typer.Option("--by-tag", help="Add a row for each of the truths' tags.")] = False,
    gallery: Annotated[Path | None, typer.Option(help="Write the worst charts into this .html file.")] = None,
    worst: Annotated[int, typer.Option(min=1, help="How many of the worst to keep.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with each tag and each file.")] = False,
    relations: shared.RelationsFile = None,
    ocr: shared.Ocr = shared.Engine.ppocr,
    language: shared.Language = None,
    models: shared.ModelsFolder = None,
    jobs: shared.Jobs = None,
    timeout: shared.Timeout = shared.TIMEOUT,
) -> None:
    """Score the reading of images against their truth files. Exits with 1 if any could not be read."""
    from vizextract.api import Options
    from vizextract.batch.workers import cores
    from vizextract.cli.progress import progress
    from vizextract.cli.scores import print_evaluation
    from vizextract.evaluation.folder import fresh_results, images_in, saved_results
    from vizextract.evaluation.summary import Evaluation
    from vizextract.export.files import atomically, load
    from vizextract.relations.report import Relations, functions_in

    with shared.one_line_errors():
        if gallery and gallery.suffix.lower() not in (".html", ".htm"):
            raise VizExtractError(f"--gallery takes an .html file, not {gallery}")
        if results and (models or language or ocr != shared.Engine.ppocr):
            raise VizExtractError("--results are read already, so --models, --ocr and --language would do nothing")
        options = Options(ocr.value, language, models, relations=Relations(relations))
        options.tools()
        images, unscored = images_in(folder)
        if unscored:
            complain(f"{unscored} file(s) without a truth file are left out")
        evaluation = Evaluation(worst, functions_in(relations) if relations else {})
        saved = results and saved_results(images, load(results))
        with progress(len(images)) as advance:
            for result in saved or fresh_results(images, options, jobs or cores(), timeout):
                evaluation.add(result)
                advance()
                if result.error:
                    complain(f"{result.source}: {result.error}")
        if as_json:
            print(json.dumps(evaluation.to_dict()))
        else:
            print_evaluation(evaluation, by_tag)
        if gallery:
            from vizextract.evaluation.gallery import write_gallery

            with atomically(gallery) as file:
                write_gallery(evaluation, file)
    raise typer.Exit(int(any(file["error"] for file in evaluation.files)))
