"""`vizextract convert`."""

from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli.messages import complain
from vizextract.cli.options import Output, one_line_errors


def convert(
    file: Annotated[Path, typer.Argument(help="A saved .json or .jsonl result, or a WebPlotDigitizer project.")],
    output: Output = None,
) -> None:
    """Write saved results, or a WebPlotDigitizer project, in another format. Without -o, print them as JSON."""
    from vizextract.export.files import load, refuse_to_overwrite, save

    with one_line_errors():
        results = load(file)
        for result in results:
            if result.error:
                complain(f"{result.source or file}: {result.error}")
            if not output:
                print(result.to_json())
        if output:
            refuse_to_overwrite(output, [file])
            save(results, output)
