"""The options that several commands share. Heavy imports wait until a command runs."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from vizextract.cli.messages import complain
from vizextract.errors import VizExtractError

TIMEOUT = 900.0  # seconds for one file
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.EIO)


class Engine(StrEnum):
    ppocr = "ppocr"
    tesseract = "tesseract"


Paths = Annotated[list[str], typer.Argument(help="Images, SVGs and PDFs, or folders to search for them.")]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="Write .csv, .xlsx, .parquet, .json, .jsonl, an .html report or a WebPlotDigitizer .tar.",
    ),
]
Table = Annotated[
    str | None,
    typer.Option(metavar="SHAPE", help="tidy, wide, groups or patients. Without -o, the table is printed as CSV."),
]
Step = Annotated[str | None, typer.Option(metavar="NUMBER", help="The spacing of x in a wide table.")]
ErrorBars = Annotated[
    str | None, typer.Option(metavar="SD|SEM|CI95", help="What the error bars show, for a table of groups.")
]
Sizes = Annotated[
    str | None, typer.Option("--n", metavar="SIZES", help="Of groups or arms: 8, or 8,7, or Control=8,Drug=7.")
]
AtRisk = Annotated[
    list[str] | None,
    typer.Option(metavar="TIME:N,...", help="The numbers at risk, for a table of patients. Give it once for each arm."),
]
Ocr = Annotated[Engine, typer.Option(case_sensitive=False, help="The engine that reads words.")]
Language = Annotated[
    str | None, typer.Option(metavar="CODE", help="Tesseract's language code, such as rus or eng+ell.")
]
ModelsFolder = Annotated[Path | None, typer.Option(help="A folder of networks to use instead of the shipped ones.")]
Pages = Annotated[str | None, typer.Option(metavar="LIST", help="The pages of a document, such as 2,5-8 or 10-.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Files read at once. By default, one for each core.")]
Timeout = Annotated[float, typer.Option(min=0.1, max=1e6, help="Seconds after which one file among several fails.")]
RelationsFile = Annotated[Path | None, typer.Option(help="A Python file of your own relation functions. It is run.")]
Threshold = Annotated[float, typer.Option(help="The Spearman's rho from which a series increases or decreases.")]
Region = Annotated[str | None, typer.Option(metavar="L,T,R,B", help="Read only this box: pixels, or a PDF's points.")]
Area = Annotated[str | None, typer.Option(metavar="L,T,R,B", help="The plot area, in the same units.")]
XRange = Annotated[str | None, typer.Option(metavar="A,B[,log]", help="The x values at the plot area's two ends.")]
YRange = Annotated[str | None, typer.Option(metavar="A,B[,log]", help="The y values at its bottom and top.")]
Count = Annotated[int | None, typer.Option("--series", help="The number of series.")]
Kind = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="What the chart is: points, lines, bars, boxes, areas, pie or heatmap."),
]
NoGuides = Annotated[
    bool, typer.Option("--no-guides", help="Take every line for data, and none for a fit or reference.")
]
Calibration = Annotated[
    Path | None, typer.Option(help="Take plot area and axes from this saved .json result or WebPlotDigitizer project.")
]


@contextmanager
def one_line_errors(code: int = 2) -> Iterator[None]:
    """Ends the command with `code` and a line on standard error, for anything that the user can put right."""
    try:
        yield
        sys.stdout.flush()
    except VizExtractError as error:
        complain(str(error))
        raise typer.Exit(code) from None
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        complain(f"cannot write the output: {error.strerror}")
        with suppress(OSError):  # or what is still buffered fails again as Python ends
            sys.stdout.close()
        raise typer.Exit(code) from None
