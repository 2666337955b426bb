"""The options that several commands share, and their parsing. Heavy imports wait until a command runs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vizextract.cli.messages import complain
from vizextract.errors import VizExtractError

if TYPE_CHECKING:
    from vizextract.chart import Chart
    from vizextract.hints import Hints, Range

TIMEOUT = 900.0  # seconds for one file
_DATE = re.compile(r"\s*\d{4}[-/]\d\d")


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
Calibration = Annotated[
    Path | None, typer.Option(help="Take plot area and axes from this saved .json result or WebPlotDigitizer project.")
]


@contextmanager
def one_line_errors(code: int = 2) -> Iterator[None]:
    """Ends the command with `code` and a line on standard error, for anything that the user can put right."""
    try:
        yield
    except VizExtractError as error:
        complain(str(error))
        raise typer.Exit(code) from None


def _parts(text: str) -> list[str]:
    """The members of a list as people type one."""
    return re.findall(r"[^\s,;()\[\]]+", re.sub("[−–]", "-", text))


def _page_range(text: str, most: int) -> range:
    """From `2`, `5-8` or `10-`."""
    if found := re.fullmatch(r"(\d{1,9})(-(\d{1,9})?)?", text):
        first = int(found[1])
        last = int(found[3] or max(first, most)) if found[2] else first
        if 1 <= first <= last:
            return range(first, min(last, most) + 1)
    raise VizExtractError(f"--pages takes numbers from 1 and ranges, such as 2,5-8, not {text!r}")


def parse_pages(text: str | None) -> frozenset[int] | None:
    from vizextract.inputs.documents import MOST_PAGES

    if text is None:
        return None
    parts = _parts(re.sub(r"\s*[-–]\s*", "-", text)) or [text]
    return frozenset(page for part in parts for page in _page_range(part, MOST_PAGES))


def _box(option: str, text: str | None) -> tuple[float, float, float, float] | None:
    if text is None:
        return None
    try:
        left, top, right, bottom = map(float, _parts(text))
    except ValueError:
        raise VizExtractError(f"{option} takes four numbers, left,top,right,bottom, not {text!r}") from None
    return left, top, right, bottom


def _range(option: str, text: str | None) -> "Range | None":
    from vizextract.hints import Range

    if text is None:
        return None
    parts = _parts(re.sub(r"(?<=\d) (?=\d\d:)", "T", text).replace("/", "-") if _DATE.match(text) else text)
    scale = [part.lower() for part in parts[2:]]
    if len(parts) < 2 or scale not in ([], ["linear"], ["log"], ["date"]):
        raise VizExtractError(f"{option} takes two values and perhaps a scale, such as 0,50 or 1,1e4,log, not {text!r}")
    dated = _DATE.match(text) or scale == ["date"]
    return Range(parts[0].upper(), parts[1].upper(), "date" if dated else "log" if scale == ["log"] else "linear")


def parse_hints(
    region: str | None, area: str | None, x: str | None, y: str | None, series: int | None, calibration: Path | None
) -> "Hints":
    from vizextract.hints import Hints

    charts: tuple[Chart, ...] = ()
    if calibration:
        from vizextract.export.files import load

        charts = next((result.charts for result in load(calibration) if result.charts), ())
        if not any(chart.x_axis.scale or chart.y_axis.scale for chart in charts):
            raise VizExtractError(f"{calibration} holds no calibrated chart")
    boxes = _box("--region", region), _box("--area", area)
    return Hints(*boxes, _range("--x-range", x), _range("--y-range", y), series, charts)
